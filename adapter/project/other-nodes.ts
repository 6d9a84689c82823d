import { didYouMean } from '../../core/suggest';
import { referenceIn } from '../context/parsing';
import type { Place } from '../jinja';
import { startOf } from '../problems';
import { hookTexts, tagsOf } from './config';
import { findFiles, fqnOf } from './find-files';
import type { ProjectFile } from './find-files';
import { genericTests } from './generic-tests';
import type { Analysis, DataTest, Exposure, Node, Operation, Seed, Snapshot } from './nodes';
import { configure, parseNode, readCode } from './parse-node';
import type { Draft, Loader } from './parse-node';
import type { Package } from './project-file';
import { byName } from './properties';
import type { Entry } from './properties';
import type { ExposureProperties, ModelProperties } from './property-schemas';
import { describeModel } from './versions';

type Entries = readonly Entry<ModelProperties>[];

function draftOf<Type extends Draft['resourceType']>(
  resourceType: Type,
  file: ProjectFile,
  name = file.stem,
  place: Place = startOf(file.shown),
): Draft & { resourceType: Type } {
  const id = `${resourceType}.${file.package.name}.${name}`;
  return { resourceType, id, name, fqn: fqnOf(file, name), file: file.file, path: file.path, place };
}

/** Each seed is followed by its generic tests. Its rows are read only when they are needed. */
export function loadSeeds(loader: Loader, pkg: Package, entries: Entries): Node[] {
  const files = findFiles(pkg, pkg.settings['seed-paths'], ['.csv']);
  const stems = files.map((file) => file.stem);
  const described = byName(entries, loader.problems);
  for (const [name, entry] of described) {
    if (stems.includes(name)) continue;
    loader.problems.warn(
      entry.placeOf(['name']),
      `there is no seed ${name}.csv to describe.${didYouMean(name, stems)}`,
    );
  }
  return files.flatMap((file) => {
    const entry = described.get(file.stem);
    const description = entry && describeModel(entry);
    const draft = draftOf('seed', file);
    const { code, template, ...parsed } = parseNode(
      loader,
      pkg,
      draft,
      { text: '', start: draft.place },
      description,
    );
    const seed: Seed = {
      ...draft,
      ...parsed,
      absolutePath: file.absolutePath,
      description: description?.description ?? '',
      columns: entry?.value.columns ?? [],
      patchFile: entry?.file.file,
    };
    return [seed, ...(description ? genericTests(loader, seed, description) : [])];
  });
}

export function loadSingularTests(loader: Loader, pkg: Package, entries: Entries): DataTest[] {
  const described = byName(entries, loader.problems);
  return findFiles(pkg, pkg.settings['test-paths'], ['.sql'])
    .filter(({ path }) => !/^(generic|fixtures)\//.test(path))
    .map((file) => {
      const entry = described.get(file.stem);
      const draft = draftOf('test', file);
      const parsed = parseNode(loader, pkg, draft, readCode(loader, file), entry && describeModel(entry));
      return { ...draft, ...parsed, description: entry?.value.description ?? '' };
    });
}

export function loadAnalyses(loader: Loader, pkg: Package): Analysis[] {
  return findFiles(pkg, pkg.settings['analysis-paths'], ['.sql']).map((file) => {
    const draft = draftOf('analysis', { ...file, path: `analysis/${file.path}` });
    return { ...draft, ...parseNode(loader, pkg, draft, readCode(loader, file)), description: '' };
  });
}

export function loadOperations(loader: Loader, pkg: Package): Operation[] {
  return (['on-run-start', 'on-run-end'] as const).flatMap((when) =>
    hookTexts(pkg.settings[when]).map((text, index) => {
      const name = `${pkg.name}-${when}-${index}`;
      const draft = {
        resourceType: 'operation',
        id: `operation.${pkg.name}.${name}`,
        name,
        fqn: [pkg.name, 'hooks', name],
        file: 'dbt_project.yml',
        path: `hooks/${name}.sql`,
        place: pkg.written.placeOf([when, index]),
      } satisfies Draft;
      const parsed = parseNode(loader, pkg, draft, { text, start: draft.place });
      return { ...draft, ...parsed, tags: [when], description: '', when, index };
    }),
  );
}

export function loadExposure(loader: Loader, entry: Entry<ExposureProperties>): Exposure {
  const { name, description, config, tags, depends_on: calls } = entry.value;
  const draft = draftOf('exposure', entry.file, name, entry.placeOf([]));
  const configured = configure(loader, entry.file.package, draft, { patches: [config] });
  const references = calls.flatMap((call, index) =>
    /^\s*metric\b/.test(call)
      ? []
      : (loader.problems.attempt(() => referenceIn(call, entry.placeOf(['depends_on', index]))) ?? []),
  );
  return { ...draft, ...configured, tags: tagsOf(configured.tags, tags), description, references };
}

export function loadSnapshots(loader: Loader, pkg: Package, entries: Entries): Snapshot[] {
  const inFiles = findFiles(pkg, pkg.settings['snapshot-paths'], ['.sql']).flatMap((file) => {
    const { text, start } = readCode(loader, file);
    return [...text.matchAll(/\{%-?\s*snapshot\s+(\w+)/g)].map((match) => {
      const line = start.line + text.slice(0, match.index).split('\n').length - 1;
      return draftOf('snapshot', file, match[1], { ...start, line });
    });
  });
  const inProperties = entries
    .filter((entry) => 'relation' in entry.written)
    .map((entry) => draftOf('snapshot', entry.file, entry.value.name, entry.placeOf([])));
  return [...inFiles, ...inProperties].map((draft) => ({
    ...draft,
    ...configure(loader, pkg, draft, {}),
    description: '',
    references: [],
  }));
}
