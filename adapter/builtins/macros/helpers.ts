import type { Macros } from './definitions';

const configOrFlag = (name: string): string =>
  `{{ return(flags.${name.toUpperCase()} if config.get('${name}') is none else config.get('${name}')) }}`;

export const HELPERS: Macros = {
  'get_columns_in_relation(relation)': '{{ return(adapter.get_columns_in_relation(relation)) }}',
  'get_columns_in_query(select_sql)': `
    {%- set empty = run_query('select * from (\\n%s\\n) as __dbt_sbq limit 0' % select_sql) if execute %}
    {{- return(empty.column_names | list if execute else []) }}`,
};

export const PLAIN_HELPERS: Macros = {
  // Materialize keeps views up to date itself, so no model is ever incremental.
  'is_incremental()': '{{ return(false) }}',
  'should_full_refresh()': configOrFlag('full_refresh'),
  'should_store_failures()': configOrFlag('store_failures'),
  'load_cached_relation(relation)':
    '{{ return(adapter.get_relation(database=relation.database, schema=relation.schema, identifier=relation.identifier)) }}',
  'load_relation(relation)': '{{ return(load_cached_relation(relation)) }}',
  'get_quoted_csv(column_names)':
    "{% for name in column_names %}{{ ', ' if not loop.first }}{{ adapter.quote(name) }}{% endfor %}",
};
