import { ServerError, type Session } from '../client/session';
import { quoteIdentifier } from '../sql';
import type { ColumnName } from './select';
import type { Shown } from './shown';

const userItems = (relation: string): string =>
  `mz_catalog.${relation} WHERE id LIKE 'u%' AND create_sql IS NOT NULL`;

/** Where the stored SQL is, by the item's type. */
export const DEFINING_RELATIONS = {
  connection: 'mz_connections',
  index: 'mz_indexes',
  'materialized-view': 'mz_materialized_views',
  sink: 'mz_sinks',
  source: 'mz_sources',
  table: 'mz_tables',
  type: 'mz_types',
  view: 'mz_views',
};

export const LIMITS = [
  'max_aws_privatelink_connections',
  'max_clusters',
  'max_databases',
  'max_kafka_connections',
  'max_materialized_views',
  'max_mysql_connections',
  'max_network_policies',
  'max_objects_per_schema',
  'max_postgres_connections',
  'max_replicas_per_cluster',
  'max_roles',
  'max_schemas_per_database',
  'max_secrets',
  'max_sinks',
  'max_sources',
  'max_sql_server_connections',
  'max_tables',
] as const;

export type Limit = (typeof LIMITS)[number];

export function definitionsIn(relations: readonly string[]): string {
  return `(${relations.map((name) => `SELECT id, create_sql FROM ${userItems(name)}`).join(' UNION ALL ')}) AS d`;
}

/** The `id` and `create_sql` of every user's item that has one. */
export const DEFINITIONS = definitionsIn(Object.values(DEFINING_RELATIONS));

/** The whole catalog. A read that has rows for each item must also be listed in `changes.ts`. */
export const READS = {
  session: {
    columns: [
      'current_role AS role',
      'current_database() AS database',
      "current_setting('search_path') AS search_path",
      "current_setting('cluster') AS cluster",
      '(mz_catalog.mz_is_superuser() OR NOT mz_internal.is_rbac_enabled()) AS unrestricted',
    ],
    from: '(SELECT 1) AS one',
  },
  limits: {
    columns: ['name', 'current_setting(name, true) AS value'],
    from: `(VALUES ${LIMITS.map((name) => `('${name}')`).join(', ')}) AS l (name)`,
  },
  databases: { columns: ['id', 'name', 'owner_id', 'privileges'], from: 'mz_catalog.mz_databases' },
  schemas: {
    columns: ['id', 'database_id', 'name', 'owner_id', 'privileges'],
    from: 'mz_catalog.mz_schemas WHERE database_id IS NOT NULL',
  },
  clusters: {
    columns: [
      ...(['id', 'name', 'owner_id', 'privileges', 'managed', 'size', 'replication_factor', 'disk'] as const),
      ...(['availability_zones', 'introspection_debugging', 'introspection_interval'] as const),
    ],
    from: 'mz_catalog.mz_clusters',
  },
  schedules: {
    columns: ['cluster_id', 'type', 'refresh_hydration_time_estimate'],
    from: 'mz_internal.mz_cluster_schedules',
  },
  resizes: {
    columns: ['cluster_id', 'target'],
    from: "mz_internal.mz_cluster_reconfigurations WHERE status = 'in-progress'",
    since: 2603500,
  },
  replicas: {
    columns: ['id', 'name', 'cluster_id', 'size', 'availability_zone', 'owner_id', 'disk'],
    from: 'mz_catalog.mz_cluster_replicas',
  },
  policies: { columns: ['id', 'name', 'owner_id', 'privileges'], from: 'mz_internal.mz_network_policies' },
  policyRules: {
    columns: ['name', 'policy_id', 'action', 'address', 'direction'],
    from: 'mz_internal.mz_network_policy_rules',
  },
  roles: { columns: ['id', 'name', 'rolcanlogin', 'rolsuper'], from: 'mz_catalog.mz_roles' },
  members: { columns: ['role_id', 'member'], from: 'mz_catalog.mz_role_members' },
  roleParameters: {
    columns: ['role_id', 'parameter_name', 'parameter_value'],
    from: 'mz_catalog.mz_role_parameters',
  },
  // As text, an array of privileges has the roles' ids. A single one has their names, through two dear joins.
  systemPrivileges: { columns: ['ARRAY[privileges] AS privileges'], from: 'mz_catalog.mz_system_privileges' },
  defaultPrivileges: {
    columns: ['role_id', 'database_id', 'schema_id', 'object_type', 'grantee', 'privileges'],
    from: 'mz_catalog.mz_default_privileges',
  },
  items: {
    columns: ['id', 'schema_id', 'name', 'type', 'owner_id', 'cluster_id', 'privileges'],
    from: "mz_catalog.mz_objects WHERE id LIKE 'u%' AND schema_id <> '0'",
  },
  definitions: {
    columns: ['id', 'create_sql'],
    from: DEFINITIONS,
  },
  dependencies: {
    columns: ['object_id', 'referenced_object_id'],
    from: "mz_internal.mz_object_dependencies WHERE object_id LIKE 'u%' AND referenced_object_id LIKE 'u%'",
  },
  columns: {
    columns: ['id', 'list'],
    from:
      '(SELECT id, jsonb_agg(jsonb_build_array(position::text, name, type, nullable)) AS list ' +
      "FROM mz_catalog.mz_columns WHERE id LIKE 'u%' GROUP BY id) AS c",
  },
  comments: {
    columns: ['id', 'object_type', 'object_sub_id', 'comment'],
    from: "mz_internal.mz_comments WHERE id LIKE 'u%'",
  },
  upstreamTables: {
    columns: ['source_id', 'namespace', 'name', 'to_jsonb(columns) AS column_names'],
    from: 'mz_internal.mz_source_references',
  },
} as const;

type Reads = typeof READS;

/** Every value is text, with NULL as the empty string. */
export type Row<Relation extends keyof Reads> = Readonly<
  Record<ColumnName<Reads[Relation]['columns'][number]>, string>
>;

/** The catalog as the server gave it: ids and stored SQL, before any parsing. */
export type CatalogRows = { readonly [Relation in keyof Reads]: readonly Row<Relation>[] } & {
  readonly version: number;
  readonly shown: readonly Shown[];
  /** The system's values of the variables that were asked for. */
  readonly variables: Readonly<Record<string, string>>;
};

export const FORCE_TABLES = 'force_source_table_syntax';

export function forcesTables({ variables }: CatalogRows): boolean {
  return variables[FORCE_TABLES] === 'on' || variables[FORCE_TABLES] === 'true';
}

/** Tells the dear query from the others, for those who count them. */
export function isWholeCatalogRead(sql: string): boolean {
  return sql.includes("SELECT 'roles' AS relation");
}

export async function readVariables(
  session: Session,
  names: readonly string[],
): Promise<Record<string, string>> {
  const variables: Record<string, string> = {};
  for (const name of new Set(names.map((name) => name.toLowerCase()))) {
    try {
      const [row = {}] = await session.query<Record<string, string>>(`SHOW ${quoteIdentifier(name)}`);
      variables[name] = Object.values(row)[0] ?? '';
    } catch (error) {
      // A variable that this role may not see, or that this version lacks, has no known value.
      if (!(error instanceof ServerError && ['42704', '42501'].includes(error.sqlState))) throw error;
    }
  }
  return variables;
}
