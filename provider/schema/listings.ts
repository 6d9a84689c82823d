import { z } from 'zod';
import { type Listing, listing, SESSION_DATA_SOURCES } from './data-sources';
import type { DataSourceDescription } from './description';
import { text } from './fields';

const strings = (...names: string[]): z.ZodObject =>
  z.object(Object.fromEntries(names.map((name) => [name, z.string()])));

const NAMED = { id: 'o.id', name: 'o.name' };

const PLACED = { ...NAMED, schema_name: 's.name', database_name: 'd.name' };

const IN_DATABASE = { database_name: [text('Only those in this database.').optional(), 'd.name ='] } as const;

const IN_SCHEMA = {
  ...IN_DATABASE,
  schema_name: [text('Only those in this schema.').optional(), 's.name ='],
} as const;

/** Joins the schema and database of `alias`, which leaves out what the system owns. */
const placeOf = (alias: string, schema = 's', database = 'd'): string =>
  `JOIN mz_catalog.mz_schemas ${schema} ON ${schema}.id = ${alias}.schema_id ` +
  `JOIN mz_catalog.mz_databases ${database} ON ${database}.id = ${schema}.database_id`;

const commentOn = (type: string): string =>
  `LEFT JOIN mz_internal.mz_comments m ON m.id = o.id AND m.object_sub_id IS NULL AND m.object_type IN (${type})`;

function items(type: string, more: Partial<Listing> = {}): Listing {
  return {
    type,
    list: `${type}s`,
    columns: { ...PLACED, ...more.columns },
    from: `mz_catalog.mz_${type}s o ${placeOf('o')} ${more.from ?? ''}`,
    filters: { ...IN_SCHEMA, ...more.filters },
  };
}

const RUNNING = {
  columns: {
    type: 'o.type',
    size: 'c.size',
    envelope_type: 'o.envelope_type',
    connection_name: 'n.name',
    cluster_name: 'c.name',
  },
  from: 'LEFT JOIN mz_catalog.mz_clusters c ON c.id = o.cluster_id LEFT JOIN mz_catalog.mz_connections n ON n.id = o.connection_id',
};

const UPSTREAMS = [
  ...['postgres', 'mysql', 'sql_server'].map(
    (type) => `SELECT id, schema_name, table_name FROM mz_internal.mz_${type}_source_tables`,
  ),
  'SELECT id, NULL, topic FROM mz_internal.mz_kafka_source_tables',
].join(' UNION ALL ');

const LISTINGS: readonly Listing[] = [
  { type: 'database', list: 'databases', columns: NAMED, from: 'mz_catalog.mz_databases o' },
  {
    type: 'schema',
    list: 'schemas',
    columns: { ...NAMED, database_name: 'd.name' },
    from: 'mz_catalog.mz_schemas o JOIN mz_catalog.mz_databases d ON d.id = o.database_id',
    filters: IN_DATABASE,
  },
  {
    type: 'role',
    list: 'roles',
    columns: NAMED,
    from: 'mz_catalog.mz_roles o',
    filters: { like_pattern: [text('Only those whose name is `LIKE` this.').optional(), 'o.name LIKE'] },
  },
  {
    type: 'cluster',
    list: 'clusters',
    columns: {
      ...NAMED,
      managed: ['o.managed', z.boolean()],
      size: 'o.size',
      replication_factor: ['o.replication_factor::int', z.number()],
      disk: ['o.disk', z.boolean()],
    },
    from: 'mz_catalog.mz_clusters o',
  },
  {
    type: 'cluster_replica',
    list: 'cluster_replicas',
    columns: {
      ...NAMED,
      cluster: 'c.name',
      size: 'o.size',
      availability_zone: 'o.availability_zone',
      disk: ['o.disk', z.boolean()],
    },
    from: 'mz_catalog.mz_cluster_replicas o JOIN mz_catalog.mz_clusters c ON c.id = o.cluster_id',
  },
  {
    type: 'network_policy',
    list: 'network_policies',
    columns: {
      ...NAMED,
      comment: 'm.comment',
      rules: ["coalesce(r.rules, '[]'::jsonb)", z.array(strings('name', 'action', 'direction', 'address'))],
    },
    from:
      `mz_internal.mz_network_policies o ${commentOn("'network-policy'")} LEFT JOIN (SELECT policy_id, ` +
      "jsonb_agg(jsonb_build_object('name', name, 'action', action, 'direction', direction, 'address', address) ORDER BY name) AS rules " +
      'FROM mz_internal.mz_network_policy_rules GROUP BY policy_id) r ON r.policy_id = o.id',
  },
  ...['secret', 'table', 'view', 'materialized_view'].map((type) => items(type)),
  items('type', { columns: { category: 'o.category' } }),
  items('connection', {
    columns: { type: 'o.type' },
    filters: { connection_id: [text('Only the one with this catalog id.').optional(), 'o.id ='] },
  }),
  items('source', RUNNING),
  items('sink', RUNNING),
  {
    type: 'index',
    list: 'indexes',
    columns: { ...NAMED, obj_name: 'r.name', obj_schema: 's.name', obj_database: 'd.name' },
    from: `mz_catalog.mz_indexes o JOIN mz_catalog.mz_objects r ON r.id = o.on_id ${placeOf('r')}`,
    filters: IN_SCHEMA,
  },
  {
    ...items('table', {
      columns: {
        source: [
          "jsonb_build_array(jsonb_build_object('name', r.name, 'schema_name', rs.name, 'database_name', rd.name))",
          z.array(strings('name', 'schema_name', 'database_name')),
        ],
        source_type: 'r.type',
        upstream_name: 'u.table_name',
        upstream_schema_name: 'u.schema_name',
        comment: 'm.comment',
        owner_name: 'w.name',
      },
      // A table that the server's migration made keeps the comment of the subsource that it was.
      from:
        `JOIN mz_catalog.mz_sources r ON r.id = o.source_id ${placeOf('r', 'rs', 'rd')} ` +
        `JOIN mz_catalog.mz_roles w ON w.id = o.owner_id LEFT JOIN (${UPSTREAMS}) u ON u.id = o.id ${commentOn("'table', 'source'")}`,
    }),
    type: 'source_table',
  },
  {
    type: 'source_reference',
    list: 'references',
    columns: {
      namespace: 'o.namespace',
      name: 'o.name',
      updated_at: 'o.updated_at',
      columns: ['to_jsonb(o.columns)', z.array(z.string())],
      source_name: 'r.name',
      source_schema_name: 's.name',
      source_database_name: 'd.name',
      source_type: 'r.type',
    },
    from: `mz_internal.mz_source_references o JOIN mz_catalog.mz_sources r ON r.id = o.source_id ${placeOf('r')}`,
    filters: { source_id: [text("The source's catalog id."), 'o.source_id ='] },
    order: 'o.namespace, o.name',
  },
];

const CATALOG_DATA_SOURCES: readonly DataSourceDescription[] = LISTINGS.map(listing);

/** Apart from the index, since only Terraform reads them and they take time to load. */
export const DATA_SOURCES: readonly DataSourceDescription[] = [
  ...CATALOG_DATA_SOURCES,
  ...SESSION_DATA_SOURCES,
];
