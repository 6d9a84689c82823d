import { REAL } from '../support/real/settings';

const having = (fields: object) => expect.arrayContaining([expect.objectContaining(fields)]);
const IN_PUBLIC = 'database_name = "materialize"\nschema_name = "public"';
const PLACE = { database_name: 'materialize', schema_name: 'public' };

/** Each data source's type, its configuration, and what it must find among the resource cases once they are edited. */
export const DATA_SOURCE_CASES: [type: string, body: string, expected: () => object][] = [
  [
    'cluster',
    '',
    () => ({ clusters: having({ name: 'my_cluster', managed: true, size: '25cc', replication_factor: 2 }) }),
  ],
  [
    'cluster_replica',
    '',
    () => ({ cluster_replicas: having({ name: 'my_cluster_replica', cluster: 'unmanaged' }) }),
  ],
  [
    'connection',
    'connection_id = materialize_connection_kafka.it.id',
    () => ({ connections: [{ name: 'my_connection_kafka', type: 'kafka', ...PLACE }] }),
  ],
  ['current_cluster', '', () => ({ name: 'quickstart' })],
  ['current_database', '', () => ({ name: 'materialize' })],
  ['database', '', () => ({ databases: [{ name: 'materialize' }, { name: 'my_database' }] })],
  ['egress_ips', '', () => ({ egress_ips: REAL ? expect.any(Array) : ['127.0.0.1'] })],
  ['index', IN_PUBLIC, () => ({ indexes: [{ name: 'my_index', obj_name: 'my_view' }] })],
  [
    'materialized_view',
    IN_PUBLIC,
    () => ({ materialized_views: [{ name: 'my_materialized_view', ...PLACE }] }),
  ],
  [
    'network_policy',
    '',
    () => ({
      network_policies: having({ name: 'my_network_policy', rules: having({ address: '198.51.100.0/24' }) }),
    }),
  ],
  ['role', 'like_pattern = "my%"', () => ({ roles: [{ name: 'my_role' }] })],
  [
    'schema',
    'database_name = "my_database"',
    () => ({ schemas: [{ name: 'my_schema' }, { name: 'public' }] }),
  ],
  ['secret', IN_PUBLIC, () => ({ secrets: [{ name: 'my_secret', ...PLACE }] })],
  [
    'sink',
    IN_PUBLIC,
    () => ({
      sinks: having({ name: 'my_sink_kafka', type: 'kafka', connection_name: 'my_connection_kafka' }),
    }),
  ],
  [
    'source',
    IN_PUBLIC,
    () => ({ sources: having({ name: 'my_source_postgres', type: 'postgres', cluster_name: 'quickstart' }) }),
  ],
  [
    'source_reference',
    'source_id = materialize_source_postgres.it.id',
    () => ({ references: having({ name: 'orders', namespace: 'public', columns: ['id', 'note', 'extra'] }) }),
  ],
  [
    'source_table',
    IN_PUBLIC,
    () => ({
      tables: having({ name: 'my_source_table_mysql', upstream_name: 'users', source_type: 'mysql' }),
    }),
  ],
  [
    'system_parameter',
    'name = "max_tables"',
    () => ({ parameters: [{ name: 'max_tables', setting: '400' }] }),
  ],
  ['table', IN_PUBLIC, () => ({ tables: having({ name: 'my_table' }) })],
  ['type', IN_PUBLIC, () => ({ types: [{ name: 'my_type', category: 'list' }] })],
  ['view', IN_PUBLIC, () => ({ views: [{ name: 'gauges' }, { name: 'my_view', ...PLACE }] })],
];
