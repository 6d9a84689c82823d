import type { Macros } from './definitions';

const configOrFlag = (name: string): string =>
  `{{ return(flags.${name.toUpperCase()} if config.get('${name}') is none else config.get('${name}')) }}`;

export const HELPERS: Macros = {
  'get_columns_in_relation(relation)': '{{ return(adapter.get_columns_in_relation(relation)) }}',
  'get_columns_in_query(select_sql)': `
    {%- set empty = run_query('select * from (\\n%s\\n) as __dbt_sbq limit 0' % select_sql) if execute %}
    {{- return(empty.column_names | list if execute else []) }}`,
  'get_empty_subquery_sql(select_sql, select_sql_header=none)':
    '{{ select_sql_header or "" }} select * from ( {{ select_sql }} ) as __dbt_sbq where false limit 0',
  'get_limit_subquery_sql(sql, limit)': "{{ sql }}{{ ' limit %s' % limit if limit is not none }}",
  'get_true_sql()': "{{ return('TRUE') }}",
  'information_schema_name(database)': 'information_schema',
  'list_schemas(database)': "{{ return(run_query('select distinct nspname from pg_namespace')) }}",
  'check_schema_exists(information_schema, schema)': `
    {%- set name = dbt.string_literal(dbt.escape_single_quotes(schema)) %}
    {{- return(run_query('select count(*) from pg_namespace where nspname = ' ~ name)) }}`,
  'get_or_create_relation(database, schema, identifier, type)': `
    {%- set found = adapter.get_relation(database, schema, identifier) %}
    {{- return([found is not none, found or api.Relation.create(database, schema, identifier, type)]) }}`,
  "make_temp_relation(base_relation, suffix='__dbt_tmp')": `
    {%- set ending = suffix ~ modules.datetime.datetime.now().strftime('%H%M%S%f') %}
    {{- return(base_relation.replace_path(database=none, schema=none, identifier=base_relation.name ~ ending)) }}`,
  'create_schema(relation)': '{% do adapter.create_schema(relation) %}',
  'drop_schema(relation)': '{% do adapter.drop_schema(relation) %}',
  'drop_relation(relation)': '{% do adapter.drop_relation(relation) %}',
  'truncate_relation(relation)': '{% do adapter.truncate_relation(relation) %}',
  'rename_relation(from_relation, to_relation)':
    '{% do adapter.rename_relation(from_relation, to_relation) %}',
};

export const PLAIN_HELPERS: Macros = {
  // Materialize keeps views up to date itself, so no model is ever incremental.
  'is_incremental()': '{{ return(false) }}',
  'is_core_v2()': '{{ return(false) }}',
  'py_current_timestring()': "{{ return(modules.datetime.datetime.now().strftime('%Y%m%d%H%M%S%f')) }}",
  'make_hook_config(sql, inside_transaction)': '{{ tojson(dict(sql=sql, transaction=inside_transaction)) }}',
  'before_begin(sql)': '{{ make_hook_config(sql, false) }}',
  'in_transaction(sql)': '{{ make_hook_config(sql, true) }}',
  'after_commit(sql)': '{{ make_hook_config(sql, false) }}',
  'drop_relation_if_exists(relation)': '{% do adapter.drop_relation(relation) if relation is not none %}',
  'default_last_day(date, datepart)':
    "cast( {{ dbt.dateadd('day', '-1', dbt.dateadd(datepart, '1', dbt.date_trunc(datepart, date))) }} as date)",
  'should_full_refresh()': configOrFlag('full_refresh'),
  'should_store_failures()': configOrFlag('store_failures'),
  'load_cached_relation(relation)':
    '{{ return(adapter.get_relation(database=relation.database, schema=relation.schema, identifier=relation.identifier)) }}',
  'load_relation(relation)': '{{ return(load_cached_relation(relation)) }}',
  'get_quoted_csv(column_names)':
    "{% for name in column_names %}{{ ', ' if not loop.first }}{{ adapter.quote(name) }}{% endfor %}",
};
