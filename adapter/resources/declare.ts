import { item, sameName } from '../../core/model';
import type { CatalogObject, Name, Resource } from '../../core/model';
import { parseDataType, quoteName } from '../../core/sql';
import { didYouMean } from '../../core/suggest';
import type { Compiler } from '../compile/compiler';
import type { Database } from '../database/database';
import { readSeed } from '../files';
import { formatPlace } from '../jinja';
import { atPlace, errorAt } from '../problems';
import { NO_SNAPSHOTS } from '../project/graph';
import type { LoadedProject } from '../project/load';
import { catalogName } from '../project/nodes';
import type { DataTest, Model, Seed, Snapshot } from '../project/nodes';
import { columnCommentsOf, grantsOf, indexesOf } from './attachments';
import { withHooks } from './hooks';
import { ingestionObjects } from './ingestion';
import { asIdentifier, nameDefaults } from './names';
import { buildConfigOf, clusterFor } from './model-config';
import type { BuildConfig } from './model-config';
import { materializedViewOf, optionsOf, viewOf } from './views';

export type Buildable = Model | Seed | Snapshot | DataTest;

/** What one node wants to exist. */
export interface DeclaredNode {
  readonly node: Exclude<Buildable, Snapshot>;
  /** The object that has the node's name. */
  readonly main: CatalogObject;
  /** That object first, then all that belongs to it. */
  readonly resources: readonly Resource[];
  /** A seed's rows, as text. */
  readonly rows?: readonly (readonly (string | null)[])[];
}

export const MATERIALIZATIONS = [
  'view',
  'materialized_view',
  'table',
  'ephemeral',
  'source',
  'source_table',
  'sink',
];

export function declareNode(compiler: Compiler, node: Buildable, database: Database): DeclaredNode {
  if (node.resourceType === 'snapshot') throw errorAt(node.place, NO_SNAPSHOTS);
  const { project } = compiler;
  const config = buildConfigOf(node);
  if (node.resourceType === 'test') {
    const sql = compiler.compile(node, database);
    const main =
      node.config.store_failures_as === 'view'
        ? viewOf(node, sql)
        : materializedViewOf(node, sql, clusterFor(project, config.cluster));
    return declarationOf(node, [main]);
  }
  const { objects, rows } =
    node.resourceType === 'seed'
      ? seedTable(project, node, config)
      : { objects: modelObjects(compiler, node, config, database) };
  const name = catalogName(node.relation);
  const comment = config.persist_docs.relation && node.description ? { comment: node.description } : {};
  const described = objects.map((object, index) => (index === 0 ? { ...object, ...comment } : object));
  const isSink = node.config.materialized === 'sink';
  const resources = [
    ...(isSink ? [] : [...grantsOf(node, config), ...columnCommentsOf(node, config)]),
    ...withHooks(
      [...described, ...(isSink ? [] : indexesOf(project, name, config))],
      compiler.hooksOf(node, database),
      project,
    ),
  ];
  const pointer =
    node.resourceType === 'model' && node.pointer
      ? pointerTo(name, catalogName(node.pointer), resources)
      : [];
  return { ...declarationOf(node, [...resources, ...pointer]), rows };
}

function declarationOf(node: DeclaredNode['node'], unplaced: readonly Resource[]): DeclaredNode {
  const origin = formatPlace(node.place);
  const resources = unplaced.map((resource) => ({ ...resource, origin }));
  const name = catalogName(node.relation);
  const main = resources.find(
    (resource): resource is CatalogObject & { origin: string } =>
      'name' in resource && sameName(resource.name, name),
  );
  if (!main) throw new Error(`${node.id} declares no object of its own`);
  return { node, main, resources };
}

/** The model's own object comes first. */
export function modelObjects(
  compiler: Compiler,
  model: Model,
  config: BuildConfig,
  database: Database,
): CatalogObject[] {
  const { project } = compiler;
  const materialized = String(model.config.materialized);
  const sql = compiler.compile(model, database);
  if (materialized === 'materializedview') {
    project.invocation.reporter.warn(
      `${formatPlace(model.place)}: 'materializedview' is outdated; write 'materialized_view'`,
    );
  }
  switch (materialized) {
    case 'view':
      return [viewOf(model, sql)];
    case 'materializedview':
    case 'materialized_view':
    case 'table':
      return [materializedViewOf(model, sql, clusterFor(project, config.cluster), optionsOf(model, config))];
    case 'source':
    case 'source_table':
    case 'sink':
      return ingestionObjects(
        model,
        materialized,
        sql,
        clusterFor(project, config.cluster),
        nameDefaults(project),
      );
    case 'incremental':
      throw errorAt(
        model.place,
        "Materialize has no incremental models. Use materialized='materialized_view', which it keeps up to date incrementally",
      );
    case 'index':
      throw errorAt(
        model.place,
        "the materialization 'index' is outdated. Set indexes=[{'columns': […]}] in the config of the indexed model",
      );
    default: {
      const hint =
        didYouMean(materialized, MATERIALIZATIONS) || ` Use one of ${MATERIALIZATIONS.join(', ')}.`;
      throw errorAt(model.place, `there is no materialization '${materialized}'.${hint}`);
    }
  }
}

function seedTable(
  { invocation }: LoadedProject,
  seed: Seed,
  config: BuildConfig,
): { objects: CatalogObject[]; rows: DeclaredNode['rows'] } {
  const { columns, rows, warnings } = readSeed(seed.absolutePath, seed.place.file, {
    delimiter: config.delimiter,
    columnTypes: config.column_types,
  });
  for (const warning of warnings) invocation.reporter.warn(warning);
  const typed = columns.map(({ name, type }) => ({
    name: config.quote_columns ? name : asIdentifier(name),
    dataType: atPlace(seed.place, `the type of column ${name}`, () => parseDataType(type)),
    notNull: false,
  }));
  return {
    objects: [{ kind: 'table', name: catalogName(seed.relation), columns: typed, withOptions: [] }],
    rows,
  };
}

/** Whoever may read the latest version may read it under the bare name. */
function pointerTo(latest: Name, name: Name, resources: readonly Resource[]): Resource[] {
  const grants = resources.flatMap((resource) =>
    resource.kind === 'grant' && resource.on !== 'system' && sameName(resource.on.name, latest)
      ? { ...resource, on: item(name) }
      : [],
  );
  return [{ kind: 'view', name, columnNames: [], query: `SELECT * FROM ${quoteName(latest)}` }, ...grants];
}

export function storesFailures({ invocation }: LoadedProject, { config }: DataTest): boolean {
  if (config.store_failures_as) return config.store_failures_as !== 'ephemeral';
  return Boolean(config.store_failures ?? invocation.storeFailures);
}
