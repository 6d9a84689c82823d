import type { Namespace } from '../../../core/model';
import { quoteName } from '../../../core/sql';
import type { TextRow } from '../../clone/snapshot';
import type { OldSource } from './old-sources';

/** The rows that some ids had before the migration: in this relation, or in another. */
export type RowsOf = (ids: string | readonly string[], relation?: string) => TextRow[];

export interface Relation {
  /** The columns that tell its rows apart. The first is the id of what the row is about. `['id']` by default. */
  readonly key?: readonly [string, ...string[]];
  /** What its `id` is the id of. An item by default. */
  readonly namespace?: Namespace;
  readonly expectation?: string;
  /** All the rows that the ids of one old source are to have afterwards. Without it, they are to keep theirs. */
  readonly predict?: (old: OldSource, rows: RowsOf) => TextRow[];
}

/** Stands for a value that only the server can make up. */
export const ANYTHING = '(anything)';
/** Not a relation of the server's: the `create_sql` of all items, as `clausesOf` gives it. */
export const STORED_SQL = 'create_sql';

const SOURCES = 'mz_catalog.mz_sources';
const DEFAULT_RETENTION_MS = '1000';
const STAYS_WITH_ID = 'Rows stay with their ids, so those of a source and its progress may trade names.';

const amend = (rows: readonly TextRow[], changes: TextRow): TextRow[] =>
  rows.map((row) => ({ ...row, ...changes }));
const pick = (row: TextRow | undefined, ...columns: string[]): TextRow =>
  Object.fromEntries(columns.map((column) => [column, row?.[column] ?? null]));
const access = (row?: TextRow): TextRow => pick(row, 'id', 'owner_id', 'privileges');

/** Written from Materialize's `rewrite_sources_to_tables`, and sharing no code with the sandbox's version of it. */
export const RELATIONS: Readonly<Record<string, Relation>> = {
  'mz_catalog.mz_objects': {
    expectation:
      'Exports become tables, in no cluster. The progress id becomes the source. Owners and grants stay with ids.',
    predict: ({ source, progress, subsources, holdsData }, rows) => [
      ...amend(rows(source), { type: holdsData ? 'table' : 'view', cluster_id: null }),
      ...amend(rows(progress), pick(rows(source)[0], 'cluster_id')),
      ...amend(rows(subsources), { type: 'table', cluster_id: null }),
    ],
  },
  [SOURCES]: {
    expectation: 'Subsources and progress leave. The source stays, without a format or an envelope.',
    predict: ({ source, progress }, rows) =>
      amend(rows(source), {
        ...access(rows(progress)[0]),
        envelope_type: null,
        key_format: null,
        value_format: null,
      }),
  },
  'mz_catalog.mz_tables': {
    expectation: 'Each export arrives, with its owner and grants, as a table of its source.',
    predict: ({ source, progress, subsources, holdsData }, rows) =>
      amend(rows(holdsData ? source : subsources, SOURCES).map(access), { source_id: progress }),
  },
  'mz_catalog.mz_views': {
    expectation: 'The progress of each multi-output source arrives as a view.',
    predict: ({ source, holdsData }, rows) => (holdsData ? [] : rows(source, SOURCES).map(access)),
  },
  'mz_catalog.mz_columns': {
    key: ['id', 'position'],
    expectation: 'A multi-output source gains the columns of its progress. No other column changes.',
    predict: ({ source, progress, subsources, holdsData }, rows) => [
      ...rows([progress, ...subsources]),
      ...(holdsData ? rows(source) : amend(rows(progress), { id: source })),
    ],
  },
  [STORED_SQL]: {
    expectation:
      'Each clause goes to the source or to its table. Readers are not rewritten, so those of progress read the source.',
    predict: (old, rows) => [
      ...rows(old.source).flatMap((row) => splitSource(old, row)),
      ...amend(rows(old.subsources), { statement: 'TABLE', source_id: old.progress }),
    ],
  },
  'mz_internal.mz_object_dependencies': {
    key: ['object_id', 'referenced_object_id'],
    expectation: 'The source no longer depends on its progress. Readers keep the ids that they read.',
    predict: ({ source, progress, subsources, connection }, rows) => [
      ...rows(source).map((row) =>
        row.referenced_object_id === connection ? { ...row, object_id: progress } : row,
      ),
      ...amend(rows(subsources), { referenced_object_id: progress }),
    ],
  },
  'mz_internal.mz_comments': { key: ['id', 'object_type', 'object_sub_id'], expectation: STAYS_WITH_ID },
  'mz_internal.mz_source_references': { key: ['source_id', 'namespace', 'name'], expectation: STAYS_WITH_ID },
  'mz_internal.mz_history_retention_strategies': {
    expectation:
      "A source and each subsource keep their own retention. An old Kafka source's table gets none.",
    predict: ({ source, progress, subsources, holdsData }, rows) => [
      ...rows(subsources),
      ...amend(rows(source), { id: progress }),
      ...(holdsData ? amend(rows(source), { value: DEFAULT_RETENTION_MS }) : []),
    ],
  },
  'mz_internal.mz_postgres_sources': {
    expectation: 'None: each source keeps its replication slot.',
    predict: ({ source, progress }, rows) => amend(rows(source), { id: progress }),
  },
  'mz_catalog.mz_kafka_sources': {
    expectation: 'The topic goes with the source, whose consumer group is named after its new id.',
    predict: ({ source, progress }, rows) =>
      rows(source).map((row) => ({
        ...row,
        id: progress,
        group_id_prefix: row.group_id_prefix?.replace(/u\d+$/, progress) ?? null,
      })),
  },
  'mz_internal.mz_kafka_source_tables': {
    expectation: 'Each old Kafka source arrives as a table, with its topic, format and envelope.',
    predict: ({ source }, rows) =>
      amend(
        rows(source, 'mz_catalog.mz_kafka_sources').map((row) => pick(row, 'id', 'topic')),
        pick(rows(source, SOURCES)[0], 'envelope_type', 'key_format', 'value_format'),
      ),
  },
  'mz_internal.mz_postgres_source_tables': {},
  'mz_internal.mz_mysql_source_tables': {},
  'mz_internal.mz_sql_server_source_tables': {},
  'mz_catalog.mz_indexes': { expectation: 'An index stays on its id, so one on progress is on the source.' },
  'mz_catalog.mz_materialized_views': {},
  'mz_catalog.mz_sinks': {},
  'mz_catalog.mz_connections': {},
  'mz_catalog.mz_secrets': {},
  'mz_catalog.mz_databases': { namespace: 'database' },
  'mz_catalog.mz_schemas': { namespace: 'schema' },
  'mz_catalog.mz_clusters': { namespace: 'cluster' },
  'mz_catalog.mz_cluster_replicas': { namespace: 'replica' },
  'mz_catalog.mz_roles': { namespace: 'role' },
  'mz_catalog.mz_role_members': { key: ['member', 'role_id'] },
};

const DATA_CLAUSES = ['column_names', 'format', 'include', 'envelope'];
/** The exports have their own copies of the column options. A key is lost. */
const DROPPED_CLAUSES = ['TEXT COLUMNS', 'EXCLUDE COLUMNS', 'key', 'progress_id'];

function splitSource({ source, progress, holdsData, names }: OldSource, row: TextRow): TextRow[] {
  const ingestion = { ...row, ...pick(undefined, ...DATA_CLAUSES, ...DROPPED_CLAUSES), id: progress };
  const table = { statement: 'TABLE', source_id: progress, reference: ANYTHING, DETAILS: ANYTHING };
  const view = `CREATE VIEW ${quoteName(names.progress)} AS TABLE [${progress} AS ${quoteName(names.source)}]`;
  return [
    ingestion,
    { id: source, ...(holdsData ? { ...table, ...pick(row, ...DATA_CLAUSES) } : { sql: view }) },
  ];
}
