import type { Macros } from './definitions';

export const DATES: Macros = {
  'current_timestamp()': 'now()',
  'current_timestamp_backcompat()': ' current_timestamp::timestamp ',
  'current_timestamp_in_utc_backcompat()': " (current_timestamp at time zone 'utc')::timestamp ",
  'date(year, month, day)': "to_date('{{ modules.datetime.date(year, month, day) }}', 'YYYY-MM-DD')",
  'date_trunc(datepart, date)': "date_trunc('{{ datepart }}', {{ date }})",
  'dateadd(datepart, interval, from_date_or_timestamp)':
    " {{ from_date_or_timestamp }} + ((interval '1 {{ datepart }}') * ({{ interval }})) ",

  // There is no interval of a quarter.
  'last_day(date, datepart)': `
    {%- set unit, count = ('month', '3') if datepart == 'quarter' else (datepart, '1') -%}
    cast( {{ dbt.dateadd('day', '-1', dbt.dateadd(unit, count, dbt.date_trunc(datepart, date))) }} as date)`,

  // Counts the boundaries crossed: those of a larger unit, scaled, plus the difference in the unit's own field.
  'datediff(first_date, second_date, datepart)': `
    {%- set larger, scale, form = {
      'year': (none, 0, "date_part('{0}', ({1})::date)"),
      'quarter': ('year', 4, "date_part('{0}', ({1})::date)"),
      'month': ('year', 12, "date_part('{0}', ({1})::date)"),
      'week': ('day', 0, "date_part('dow', ({1})::timestamp)"),
      'day': (none, 0, "({1})::date"),
      'hour': ('day', 24, "date_part('{0}', ({1})::timestamp)"),
      'minute': ('hour', 60, "date_part('{0}', ({1})::timestamp)"),
      'second': ('minute', 60, "floor(date_part('{0}', ({1})::timestamp))"),
      'millisecond': ('minute', 60000, "floor(date_part('{0}', ({1})::timestamp))"),
      'microsecond': ('minute', 60000000, "floor(date_part('{0}', ({1})::timestamp))"),
    }.get(datepart) or exceptions.raise_compiler_error("datediff does not know the date part '%s'" % datepart) %}
    {%- set start, end = form.format(datepart, first_date), form.format(datepart, second_date) %} (
    {%- if larger %}{{ dbt.datediff(first_date, second_date, larger) }} {% endif %}
    {%- if datepart == 'week' -%}
      / 7 + case when {{ start }} <= {{ end }} then case when {{ first_date }} <= {{ second_date }} then 0 else -1 end
      else case when {{ first_date }} <= {{ second_date }} then 1 else 0 end end
    {%- else %}{{ '* %d + ' % scale if larger }}{{ end }} - {{ start }}{% endif %}) `,

  'get_intervals_between(start_date, end_date, datepart)': `
    {%- set counted = run_query('select ' ~ dbt.datediff(start_date, end_date, datepart)) if execute %}
    {{- return(counted.rows[0][0] if counted else 1) }}`,
  'date_spine(datepart, start_date, end_date)': `
    with rawdata as ( {{ dbt.generate_series(dbt.get_intervals_between(start_date, end_date, datepart)) }} ),
    all_periods as (
      select ( {{ dbt.dateadd(datepart, 'row_number() over (order by 1) - 1', start_date) }} ) as date_{{ datepart }} from rawdata
    ),
    filtered as ( select * from all_periods where date_{{ datepart }} <= {{ end_date }} )
    select * from filtered `,
};
