import type { Macros } from './definitions';

/** dbt's "cross-database" macros. A space at either end keeps a fragment apart from its neighbours, where dbt's does. */
export const SQL_FRAGMENTS: Macros = {
  'type_string()': 'TEXT',
  'type_timestamp()': 'timestamp',
  'type_float()': 'float',
  'type_numeric()': 'numeric(28,6)',
  'type_bigint()': 'bigint',
  'type_int()': 'integer',
  'type_boolean()': 'boolean',

  'cast(field, type)': `
    {%- set typed_nulls = {'map': 'NULL::map[text => text]', 'list': 'NULL::text list', 'record': '(SELECT row() WHERE false)'} -%}
    {{- (field | trim | lower == 'null' and typed_nulls.get(type | trim | lower)) or 'cast(%s as %s)' % (field, type) }}`,
  'safe_cast(field, type)': ' cast({{ field }} as {{ type }}) ',
  'cast_bool_to_text(field)': ' cast({{ field }} as TEXT) ',

  'string_literal(value)': "'{{ value }}'",
  'escape_single_quotes(expression)': `{{ (expression ~ '').replace("'", "''") }}`,
  'concat(fields)': "{{ fields | join(' || ') }}",
  'hash(field)': 'md5(cast({{ field }} as TEXT))',
  'length(expression)': ' length( {{ expression }} )',
  'position(substring_text, string_text)': ' position( {{ substring_text }} in {{ string_text }} )',
  'replace(field, old_chars, new_chars)': ' replace( {{ field }}, {{ old_chars }}, {{ new_chars }} ) ',
  'right(string_text, length_expression)': ' right( {{ string_text }}, {{ length_expression }} )',
  'split_part(string_text, delimiter_text, part_number)': ` split_part( {{ string_text }}, {{ delimiter_text }},
    {%- if part_number < 0 %} length({{ string_text }}) - length( replace({{ string_text }}, {{ delimiter_text }}, '') ) + 2 +
    {%- endif %} {{ part_number }} ) `,

  'any_value(expression)': 'min({{ expression }})',
  'bool_or(expression)': 'bool_or({{ expression }})',
  [`listagg(measure, delimiter_text="','", order_by_clause=none, limit_num=none)`]:
    "{{ exceptions.raise_compiler_error('listagg is not available on Materialize. Use string_agg() or list_agg().') }}",

  'array_append(array, new_element)': 'array_append({{ array }}, {{ new_element }})',
  'array_concat(array_1, array_2)': 'array_cat({{ array_1 }}, {{ array_2 }})',
  "array_construct(inputs=[], data_type='integer')":
    "{{ ' array[ %s ] ' % (inputs | join(' , ')) if inputs else ' array[]::%s[] ' % data_type }}",

  'equals(expr1, expr2)': '({{ expr1 }} = {{ expr2 }}) ',
  'except()': ' except ',
  'intersect()': ' intersect ',

  'get_powers_of_two(upper_bound)': `
    {%- if upper_bound <= 0 %}{{ exceptions.raise_compiler_error('the upper bound must be positive') }}{% endif %}
    {%- for power in range(1, 100) if 2 ** power >= upper_bound %}{{ return(power) }}{% endfor %}`,
  'generate_series(upper_bound)': `
    {%- set bits = range(dbt.get_powers_of_two(upper_bound)) %}
    with p as ( select 0 as generated_number union all select 1 ), unioned as (
      select {% for bit in bits %}p{{ bit }}.generated_number * power(2, {{ bit }}) + {% endfor %}1 as generated_number
      from {% for bit in bits %}{{ 'cross join ' if bit }}p as p{{ bit }} {% endfor %}
    )
    select * from unioned where generated_number <= {{ upper_bound }} order by generated_number `,
};
