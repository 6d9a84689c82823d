import type { Config } from './config';

const unset = (keys: string): Config => Object.fromEntries(keys.split(' ').map((key) => [key, null]));

const ENABLED = { enabled: true, meta: {} };
const COMMON = { ...ENABLED, tags: [], ...unset('alias schema database group static_analysis') };
const BUILT = {
  ...COMMON,
  ...unset('incremental_strategy batch_size begin full_refresh unique_key event_time concurrent_batches'),
  materialized: 'view',
  lookback: 1,
  persist_docs: {},
  'pre-hook': [],
  'post-hook': [],
  quoting: {},
  column_types: {},
  on_schema_change: 'ignore',
  on_configuration_change: 'apply',
  grants: {},
  packages: [],
  docs: { show: true, node_color: null },
  contract: { enforced: false, alias_types: true },
};

/** All of dbt's, also those that change nothing here: `config.get()` gives its default only for a key that is absent. */
export const DEFAULT_CONFIGS = {
  model: { ...BUILT, access: 'protected', freshness: null },
  seed: { ...BUILT, materialized: 'seed', delimiter: ',', quote_columns: null },
  analysis: BUILT,
  operation: BUILT,
  snapshot: {
    ...BUILT,
    ...unset('strategy target_schema target_database updated_at check_cols dbt_valid_to_current'),
    materialized: 'snapshot',
    snapshot_meta_column_names: unset('dbt_valid_to dbt_valid_from dbt_scd_id dbt_updated_at dbt_is_deleted'),
  },
  test: {
    ...COMMON,
    ...unset('store_failures store_failures_as where limit'),
    schema: 'dbt_test__audit',
    materialized: 'test',
    severity: 'ERROR',
    fail_calc: 'count(*)',
    warn_if: '!= 0',
    error_if: '!= 0',
  },
  unit_test: { ...ENABLED, tags: [], static_analysis: null },
  source: { ...ENABLED, tags: [], ...unset('event_time loaded_at_field loaded_at_query static_analysis') },
  exposure: { ...ENABLED, tags: [] },
  semantic_model: { ...ENABLED, group: null },
  metric: { ...ENABLED, group: null },
  saved_query: { ...ENABLED, ...unset('group export_as schema'), cache: { enabled: false } },
} satisfies Record<string, Config>;

/** Of a test: each of `store_failures` and `store_failures_as` follows from the other. */
export function withStoredFailures(config: Config): Config {
  const { store_failures: stores, store_failures_as: kind } = config;
  if (typeof kind === 'string') return { ...config, store_failures: kind !== 'ephemeral' };
  return typeof stores === 'boolean'
    ? { ...config, store_failures_as: stores ? 'table' : 'ephemeral' }
    : config;
}
