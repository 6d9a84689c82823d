import type { Macros } from './definitions';

/** Each selects the rows that fail. The column names are dbt's, since stored failures are read by them. */
export const GENERIC_TESTS: Macros = {
  'test_not_null(model, column_name)': `
select {{ '*' if should_store_failures() else column_name }} from {{ model }} where {{ column_name }} is null
`,
  'test_unique(model, column_name)': `
select {{ column_name }} as unique_field, count(*) as n_records
from {{ model }} where {{ column_name }} is not null
group by {{ column_name }} having count(*) > 1
`,
  'test_accepted_values(model, column_name, values, quote=true)': `
{%- set mark = "'" if quote else '' %}
with all_values as (
  select {{ column_name }} as value_field, count(*) as n_records from {{ model }} group by {{ column_name }}
)
select * from all_values where value_field not in ( {{ mark }}{{ values | join(mark ~ ',' ~ mark) }}{{ mark }} )
`,
  'test_relationships(model, column_name, to, field)': `
with child as ( select {{ column_name }} as from_field from {{ model }} where {{ column_name }} is not null ),
parent as ( select {{ field }} as to_field from {{ to }} )
select from_field from child left join parent on child.from_field = parent.to_field where parent.to_field is null
`,
  'get_where_subquery(relation)': `
{%- set condition = config.get('where') %}
{{- return('(select * from %s where %s) dbt_subquery' % (relation, condition) if condition else relation) }}`,
};
