import { didYouMean } from '../../core/suggest';
import { referenceIn } from '../context/parsing';
import type { Place } from '../jinja';
import { startOf } from '../problems';
import { hookTexts } from './config';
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
import { describeModel, documentedBy } from './versions';

type Entries = readonly Entry<ModelProperties>[];

export function draftOf<Type extends Draft['resourceType']>(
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
      'NoNodeForYamlKey',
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
      ...documentedBy(description),
      details: { root_path: pkg.dir },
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
      const { columns, ...documented } = documentedBy(entry && describeModel(entry));
      return { ...draft, ...parsed, ...documented };
    });
}

export function loadAnalyses(loader: Loader, pkg: Package, entries: Entries): Analysis[] {
  const described = byName(entries, loader.problems);
  return findFiles(pkg, pkg.settings['analysis-paths'], ['.sql']).map((file) => {
    const draft = draftOf('analysis', { ...file, path: `analysis/${file.path}` });
    const entry = described.get(file.stem);
    const description = entry && describeModel(entry);
    return {
      ...draft,
      ...parseNode(loader, pkg, draft, readCode(loader, file), description),
      ...documentedBy(description),
    };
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
        file: './dbt_project.yml',
        path: `hooks/${name}.sql`,
        place: pkg.written.placeOf([when, index]),
      } satisfies Draft;
      const parsed = parseNode(loader, pkg, draft, { text, start: draft.place });
      return { ...draft, ...parsed, tags: [when], description: '', when, index };
    }),
  );
}

/** `metrics` are all that an exposure may depend on. */
export function loadExposure(
  loader: Loader,
  entry: Entry<ExposureProperties>,
  metrics: readonly Node[],
): Exposure {
  const {
    name,
    description,
    config,
    tags,
    meta,
    depends_on: calls,
    type = 'dashboard',
    label,
    maturity,
    url,
    owner,
  } = entry.value;
  const draft = draftOf('exposure', entry.file, name, entry.placeOf([]));
  const configured = configure(loader, entry.file.package, draft, {
    patches: [{ tags, meta }, config],
    unrenderedPatches: [config],
  });
  const named = calls.map((call) => /^\s*metric\b.*?(\w+)['"]\s*\)/.exec(call)?.[1]);
  const references = calls.flatMap((call, index) =>
    named[index]
      ? []
      : (loader.problems.attempt(() => referenceIn(call, entry.placeOf(['depends_on', index]))) ?? []),
  );
  return {
    ...draft,
    ...configured,
    description,
    references,
    parentIds: metrics.filter((metric) => named.includes(metric.name)).map(({ id }) => id),
    details: {
      type,
      label,
      maturity,
      url,
      owner,
      metrics: named.flatMap((metric) => (metric ? [[metric]] : [])),
    },
  };
}

const SNAPSHOT_BLOCK = /(\{%-?\s*snapshot\s+(\w+)\s*-?%\})(.*?)\{%-?\s*endsnapshot/gs;

/** Each snapshot is followed by its generic tests. */
export function loadSnapshots(loader: Loader, pkg: Package, entries: Entries): Node[] {
  const inFiles = findFiles(pkg, pkg.settings['snapshot-paths'], ['.sql']).flatMap((file) => {
    const { text, start } = readCode(loader, file);
    return [...text.matchAll(SNAPSHOT_BLOCK)].map(
      ({ index, 1: opening = '', 2: name = '', 3: body = '' }) => {
        const place = { ...start, line: start.line + text.slice(0, index).split('\n').length - 1 };
        const draft = { ...draftOf('snapshot', file, name, place), fqn: fqnOf(file, file.stem, name) };
        return { draft, code: { text: body, start: { ...place, column: opening.length + 1 } } };
      },
    );
  });
  const inProperties = entries.flatMap((entry) => {
    const { file, value } = entry;
    const { relation } = entry.written;
    if (typeof relation !== 'string') return [];
    const draft = draftOf('snapshot', file, value.name, entry.placeOf([]));
    return {
      draft: { ...draft, path: `${file.path}/${value.name}.sql` },
      code: { text: `select * from {{ ${relation} }}`, start: draft.place },
    };
  });
  const described = byName(entries, loader.problems);
  return [...inFiles, ...inProperties].flatMap(({ draft, code }) => {
    const entry = described.get(draft.name);
    const description = entry && describeModel(entry);
    const parsed = parseNode(loader, pkg, draft, code, description);
    const { target_database: database, target_schema: schema } = parsed.config;
    const snapshot: Snapshot = {
      ...parsed,
      ...draft,
      ...documentedBy(description),
      relation: {
        ...parsed.relation,
        ...(typeof database === 'string' && { database }),
        ...(typeof schema === 'string' && { schema }),
      },
    };
    return [snapshot, ...(description ? genericTests(loader, snapshot, description) : [])];
  });
}
