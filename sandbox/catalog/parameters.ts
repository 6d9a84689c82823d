import type { Catalog } from './catalog';
import { fail } from './sql-error';

export const DEFAULT_VERSION = 'v26.43.0';

/** As `mz_version_num()` gives it: 2604300 for `v26.43.0`. */
export function versionNumber(version: string): number {
  const [, major, minor, patch = '0'] =
    /^v?(\d+)\.(\d+)(?:\.(\d+))?/.exec(version) ?? fail(`invalid version '${version}'`);
  return Number(major) * 100_000 + Number(minor) * 100 + Number(patch);
}

const LIMITS = {
  max_aws_privatelink_connections: 0,
  max_clusters: 25,
  max_databases: 1000,
  max_kafka_connections: 1000,
  max_materialized_views: 500,
  max_mysql_connections: 1000,
  max_network_policies: 25,
  max_objects_per_schema: 1000,
  max_postgres_connections: 1000,
  max_replicas_per_cluster: 5,
  max_roles: 1000,
  max_rules_per_network_policy: 25,
  max_schemas_per_database: 1000,
  max_secrets: 100,
  max_sinks: 1000,
  max_sources: 200,
  max_sql_server_connections: 1000,
  max_tables: 200,
};

export type Limit = keyof typeof LIMITS;

/** Each feature flag: what its refusal calls the feature, and whether it is on by default. */
export const FEATURES = {
  enable_alter_set_cluster: ['ALTER ... SET CLUSTER syntax', false],
  enable_alter_swap: ['the ALTER SWAP feature for objects', true],
  enable_alter_table_add_column: ['Enable ALTER TABLE ... ADD COLUMN ...', false],
  enable_auto_scaling_strategy: ['`AUTO SCALING STRATEGY` cluster option', true],
  enable_cluster_schedule_refresh: ['`SCHEDULE = ON REFRESH` cluster option', false],
  enable_collection_partition_by: ['PARTITION BY', true],
  enable_connection_validation_syntax: [
    'CREATE CONNECTION .. WITH (VALIDATE) and VALIDATE CONNECTION syntax',
    true,
  ],
  enable_create_table_from_source: ['CREATE TABLE ... FROM SOURCE', true],
  enable_envelope_materialize: ['ENVELOPE MATERIALIZE', false],
  enable_iceberg_sink: ['Whether to enable the Iceberg sink.', true],
  enable_index_options: ['INDEX OPTIONS', false],
  enable_kafka_broker_matching_rules: [
    'MATCHING broker rules in BROKERS for Kafka PrivateLink connections',
    false,
  ],
  enable_kafka_sink_headers: ['Enable the HEADERS option for Kafka sinks', false],
  enable_load_generator_clock: ['Create a LOAD GENERATOR CLOCK', false],
  enable_load_generator_counter: ['Create a LOAD GENERATOR COUNTER', false],
  enable_load_generator_datums: ['Create a LOAD GENERATOR DATUMS', false],
  enable_load_generator_key_value: ['Create a LOAD GENERATOR KEY VALUE', false],
  enable_logical_compaction_window: ['RETAIN HISTORY', false],
  enable_managed_cluster_availability_zones: ['MANAGED, AVAILABILITY ZONES syntax', false],
  enable_metric_sink: ['CREATE METRIC SINK', false],
  enable_network_policies: ['ENABLE NETWORK POLICIES', true],
  enable_primary_key_not_enforced: ['PRIMARY KEY NOT ENFORCED', false],
  enable_refresh_every_mvs: ['REFRESH EVERY and REFRESH AT materialized views', false],
  enable_replacement_materialized_views: ['Whether to enable replacement materialized views.', true],
  enable_replica_targeted_materialized_views: ['replica-targeted materialized views', false],
  enable_sql_server_source: ['Creating a SQL SERVER source', true],
  enable_unlimited_retain_history: [
    'Disable limits on RETAIN HISTORY (below 1s default, and 0 disables compaction).',
    false,
  ],
  enable_zero_downtime_cluster_reconfiguration: [
    'Enable zero-downtime reconfiguration for alter cluster',
    true,
  ],
  unsafe_enable_table_keys: ['CREATE TABLE with a primary key or unique constraint', false],
  unsafe_enable_unstable_dependencies: ['depending on unstable objects', false],
} as const satisfies Record<string, readonly [string, boolean]>;

export type Feature = keyof typeof FEATURES;

export interface Parameter {
  readonly type: 'boolean' | 'integer' | 'duration' | 'delay' | 'string';
  readonly default: string;
  /** Whether users other than `mz_system` know of it. */
  readonly visible: boolean;
}

const PARAMETERS = new Map<string, Parameter>([
  ...Object.entries(LIMITS).map(([name, value]) => define(name, 'integer', String(value), true)),
  ...Object.entries(FEATURES).map(([name, [, on]]) => define(name, 'boolean', on ? 'on' : 'off', false)),
  define('allowed_cluster_replica_sizes', 'string', '', true),
  define('default_cluster_replication_factor', 'integer', '1', true),
  define('default_timestamp_interval', 'duration', '1s', false),
  define('enable_password_auth', 'boolean', 'on', false),
  define('enable_rbac_checks', 'boolean', 'on', true),
  define('force_source_table_syntax', 'boolean', 'off', true),
  define('max_connections', 'integer', '5000', true),
  define('max_copy_from_row_size', 'string', '128MB', true),
  define('max_credit_consumption_rate', 'string', '1024', true),
  define('max_result_size', 'string', '1GB', true),
  define('max_timestamp_interval', 'duration', '1s', false),
  define('min_timestamp_interval', 'duration', '1s', false),
  define('network_policy', 'string', 'default', true),
  // A minute on the server. Any wait at all shows up a client that relies on the statistics.
  define('storage_statistics_interval', 'duration', '1s', false),
  define('superuser_reserved_connections', 'integer', '3', true),
  define('sandbox_hydration_delay', 'delay', '0', true),
  define('sandbox_out_of_memory', 'string', '', true),
  define('sandbox_snapshot_delay', 'delay', '0', true),
]);

function define(name: string, type: Parameter['type'], value: string, visible: boolean): [string, Parameter] {
  return [name, { type, default: value, visible }];
}

export const PARAMETER_NAMES: readonly string[] = [...PARAMETERS.keys()].sort();

export function findParameter(name: string): Parameter | undefined {
  return PARAMETERS.get(name);
}

export function unrecognizedParameter(name: string): never {
  return fail(`unrecognized configuration parameter "${name}"`, { code: '42704' });
}

export function parameter(catalog: Catalog, name: string): string {
  return (
    catalog.find('parameter', name)?.value ?? findParameter(name)?.default ?? unrecognizedParameter(name)
  );
}

export function flag(
  catalog: Catalog,
  name: Feature | 'enable_rbac_checks' | 'force_source_table_syntax',
): boolean {
  return parameter(catalog, name) === 'on';
}

export function limit(catalog: Catalog, name: Limit): number {
  return Number(parameter(catalog, name));
}

export function requireFeature(catalog: Catalog, name: Feature): void {
  if (flag(catalog, name)) return;
  const unsafe = name.startsWith('unsafe_');
  fail(`${FEATURES[name][0]} is not ${unsafe ? 'supported' : 'available'}`, {
    detail: unsafe
      ? `The requested feature (${name}) is unsafe and is meant only for internal development and testing of Materialize.`
      : `The requested feature (${name}) is in private preview.`,
    hint: `If your environment has it, run ALTER SYSTEM SET ${name} = true in the sandbox as the user mz_system.`,
  });
}

/** Whether the cluster is the one whose replicas are to keep running out of memory. */
export function isOutOfMemory(catalog: Catalog, clusterId: string): boolean {
  return catalog.find('cluster', clusterId)?.name === parameter(catalog, 'sandbox_out_of_memory');
}
