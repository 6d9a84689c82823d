import { DEFINITIONS } from '../../core/catalog/rows';
import type { Session } from '../../core/client/session';
import { quoteIdentifier } from '../../core/sql';
import { CAPTURED_ROWS, type CapturedRelation } from '../../sandbox/clone/capture';

/** Every value as the server casts it to text. */
export type TextRow = Readonly<Record<string, string | null>>;

export interface Read {
  readonly columns: readonly string[];
  readonly from: string;
}

const ours = (relation: string, column = 'id'): string => `${relation} WHERE ${column} LIKE 'u%'`;

/** Temporary items are in schema 0. */
const PERMANENT = `${ours('mz_catalog.mz_objects')} AND schema_id <> '0'`;

const CAPTURED_FROM: Readonly<Record<CapturedRelation, string>> = {
  mz_databases: ours('mz_catalog.mz_databases'),
  mz_schemas: ours('mz_catalog.mz_schemas'),
  mz_objects: PERMANENT,
  create_sql: `${DEFINITIONS} WHERE id IN (SELECT id FROM ${PERMANENT})`,
  mz_columns: `mz_catalog.mz_columns WHERE id IN (SELECT id FROM ${PERMANENT})`,
  mz_comments: ours('mz_internal.mz_comments'),
  mz_source_references: 'mz_internal.mz_source_references',
  mz_clusters: ours('mz_catalog.mz_clusters'),
  mz_cluster_schedules: ours('mz_internal.mz_cluster_schedules', 'cluster_id'),
  mz_cluster_replicas: `${ours('mz_catalog.mz_cluster_replicas')} AND cluster_id LIKE 'u%'`,
  mz_network_policies: 'mz_internal.mz_network_policies',
  mz_network_policy_rules: 'mz_internal.mz_network_policy_rules',
  mz_roles: 'mz_catalog.mz_roles',
  mz_role_members: 'mz_catalog.mz_role_members',
  mz_role_parameters: 'mz_catalog.mz_role_parameters',
  mz_system_privileges: 'mz_catalog.mz_system_privileges',
  mz_default_privileges: 'mz_catalog.mz_default_privileges',
};

/** What a clone is made from. */
export const CAPTURED_READS = Object.fromEntries(
  Object.entries(CAPTURED_FROM).map(([relation, from]): [string, Read] => [
    relation,
    { columns: Object.keys(CAPTURED_ROWS[relation as CapturedRelation].shape), from },
  ]),
) as Readonly<Record<CapturedRelation, Read>>;

/** Reads all the relations in one query, so that they are from one moment. */
export async function readSnapshot<Relation extends string>(
  session: Session,
  reads: Readonly<Record<Relation, Read>>,
): Promise<Record<Relation, TextRow[]>> {
  const relations = Object.entries<Read>(reads).map(([name, read]) => ({
    name,
    ...read,
    rows: [] as TextRow[],
  }));
  const selects = relations.map(({ columns, from }, index) => {
    const fields = columns.map((column) => `${quoteIdentifier(column)}::text`).join(', ');
    return `SELECT ${index} AS relation, jsonb_build_array(${fields})::text AS fields FROM ${from}`;
  });
  // In order, so that two captures of one catalog can be compared as files.
  const sql = `${selects.join('\nUNION ALL ')}\nORDER BY 1, 2`;
  for (const { relation, fields } of await session.query<{ relation: number; fields: string }>(sql)) {
    const values = JSON.parse(fields) as (string | null)[];
    const { columns = [], rows } = relations[relation] ?? {};
    rows?.push(Object.fromEntries(columns.map((column, index) => [column, values[index] ?? null])));
  }
  return Object.fromEntries(relations.map(({ name, rows }) => [name, rows])) as Record<Relation, TextRow[]>;
}
