import { z } from 'zod';
import { didYouMean } from '../../core/suggest';
import { isReferenceCall, referenceIn } from '../context/parsing';
import { errorAt, startOf } from '../problems';
import { isRecord } from './config';
import type { Config } from './config';
import { findFiles, fqnOf } from './find-files';
import type { ProjectFile } from './find-files';
import { genericTests } from './generic-tests';
import type { Model, Node, RelationName } from './nodes';
import { isPython, sameVersion } from './nodes';
import { parseNode, readCode } from './parse-node';
import type { Draft, Loader, Parsed } from './parse-node';
import type { Package } from './project-file';
import { byName } from './properties';
import type { Entry } from './properties';
import type { ModelProperties } from './property-schemas';
import { describeModel, describeVersions, documentedBy } from './versions';
import type { Description } from './versions';
import { check } from './yaml-file';

/** The models of a package, each followed by its generic tests. `others` are its seeds and snapshots. */
export function loadModels(
  loader: Loader,
  pkg: Package,
  entries: readonly Entry<ModelProperties>[],
  others: readonly Node[],
): Node[] {
  const { problems } = loader;
  const files = findFiles(pkg, pkg.settings['model-paths'], ['.sql', '.py']);
  const stems = new Set(files.map((file) => file.stem));
  const described = new Map<string, Description>();
  const misplaced: Node[] = [];
  for (const entry of byName(entries, problems).values()) {
    const descriptions =
      entry.value.versions.length > 0 ? describeVersions(entry, stems, problems) : [describeModel(entry)];
    for (const description of descriptions) {
      const { stem } = description;
      const other = others.find((node) => node.name === stem);
      if (stems.has(stem)) described.set(stem, description);
      else if (other?.resourceType === 'seed' || other?.resourceType === 'snapshot') {
        const { resourceType: type } = other;
        const message = `'${stem}' is a ${type}, so only its tests count here. Describe it under ${type}s`;
        problems.warn(description.place, message, 'WrongResourceSchemaFile');
        misplaced.push(...genericTests(loader, other, description, 'models'));
      } else
        problems.warn(
          description.place,
          `there is no model ${stem}.sql to describe.${didYouMean(stem, stems)}`,
          'NoNodeForYamlKey',
        );
    }
  }
  const loaded = files.map((file) => {
    const description = described.get(file.stem);
    return { description, model: loadModel(loader, file, description) };
  });
  const versions = loaded.map(({ model }) => model).filter(({ version }) => version !== undefined);
  const nodes = loaded.flatMap(({ model, description }) => {
    const pointer = problems.attempt(() => pointerOf(loader, pkg, model, versions));
    return [
      pointer ? { ...model, pointer } : model,
      ...(description ? genericTests(loader, model, description) : []),
    ];
  });
  return [...nodes, ...misplaced];
}

function loadModel(loader: Loader, file: ProjectFile, description: Description | undefined): Model {
  const name = description?.name ?? file.stem;
  const suffix = description?.version === undefined ? [] : [`v${description.version}`];
  const draft = {
    resourceType: 'model',
    id: ['model', file.package.name, name, ...suffix].join('.'),
    name,
    fqn: fqnOf(file, name, ...suffix),
    file: file.file,
    path: file.path,
    place: startOf(file.shown),
    version: description?.version,
    latestVersion: description?.latestVersion,
  } satisfies Draft;
  const parsed = (isPython(draft) ? parsePython : parseNode)(
    loader,
    file.package,
    draft,
    readCode(loader, file),
    description,
  );
  const documented = documentedBy(description);
  const constraints = description?.constraints ?? [];
  const foreignKeys = [...constraints, ...documented.columns.flatMap((column) => column.constraints)]
    .flatMap(({ to }) => (isReferenceCall(to) ? to : []))
    .flatMap(
      (call) => loader.problems.attempt(() => referenceIn(call, description?.place ?? draft.place)) ?? [],
    )
    .filter((reference) => reference.type === 'source' || reference.name !== name);
  return {
    ...draft,
    ...parsed,
    ...documented,
    references: [...parsed.references, ...foreignKeys],
    constraints,
    deprecationDate: description?.deprecationDate,
    details: {
      time_spine: description?.timeSpine ? { custom_granularities: [], ...description.timeSpine } : null,
    },
  };
}

/** A Python model has a name and parents like any other, so the rest of the project can run without it. */
function parsePython(...[loader, pkg, draft, { text, start }, layers]: Parameters<typeof parseNode>): Parsed {
  const calls = [...text.matchAll(/\bdbt\.((?:ref|source)\((?:\s*['"][\w.-]+['"]\s*,?)+\s*\))/g)];
  const code = { text: calls.map(([, call = '']) => `{{ ${call} }}`).join(''), start };
  return {
    ...parseNode(loader, pkg, draft, code, {
      ...layers,
      patches: [{ materialized: 'table' }, ...(layers?.patches ?? [])],
    }),
    code: text,
    template: undefined,
    refusal: errorAt(
      start,
      'Materialize cannot run Python models; write this one in SQL, or leave it out with --exclude',
    ).message,
  };
}

const pointerSchema = z
  .union([z.boolean(), z.object({ enabled: z.boolean().optional(), alias: z.string().optional() })], {
    error: 'expected true, false, or a mapping with enabled and alias',
  })
  .nullish();

function pointerOf(
  loader: Loader,
  pkg: Package,
  model: Model,
  versions: readonly Model[],
): RelationName | undefined {
  if (model.version === undefined || !sameVersion(model.version, model.latestVersion)) return undefined;
  const { materialized, latest_version_pointer: value } = model.config;
  const setting = check(
    pointerSchema,
    { value, placeOf: () => model.place },
    'config latest_version_pointer',
  );
  const { enabled, alias } = isRecord(setting) ? setting : { enabled: setting, alias: undefined };
  const flags: Config = loader.environment.root.settings.flags ?? {};
  const byDefault =
    materialized === 'source_table' || flags.latest_version_pointer_enabled_by_default === true;
  if (!(enabled ?? byDefault) || materialized === 'ephemeral' || materialized === 'sink') return undefined;
  const identifier = loader.namer.pointerAlias(pkg, model, alias);
  // A version may keep the bare name as its alias. Only a pointer that was asked for then clashes with it.
  const isTaken = versions.some(
    ({ name, relation }) => name === model.name && relation.identifier === identifier,
  );
  return isTaken && !enabled ? undefined : { ...model.relation, identifier };
}
