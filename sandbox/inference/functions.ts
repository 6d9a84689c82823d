// How the server's functions treat NULL. One that is in no list gives NULL exactly when an argument is NULL.

const names = (list: string): ReadonlySet<string> => new Set(list.trim().split(/\s+/));

export const NEVER_NULL = names(`concat jsonb_build_array mz_now pg_typeof
  int4range int8range numrange daterange tsrange tstzrange list_append list_prepend list_cat array_cat`);

export const MAY_BE_NULL = names(`-> ->> #> #>> array_length array_lower array_upper array_position
  jsonb_array_length list_length_max jsonb_build_object regexp_match try_parse_monotonic_iso8601_timestamp`);

/** Aggregates that are NULL for a group only if all its values are. */
export const PLAIN_AGGREGATES = names('sum min max bool_and bool_or string_agg');

export const COLLECTING_AGGREGATES = names('array_agg list_agg map_agg jsonb_agg jsonb_object_agg');

/** They divide, and give NULL in place of dividing by zero. */
export const STATISTICS = names('avg stddev stddev_pop stddev_samp variance var_pop var_samp');

/** The columns of each, with a `?` after one that is nullable. One with no name takes the function's. */
export const TABLE_FUNCTIONS: ReadonlyMap<string, readonly string[]> = new Map(
  Object.entries({
    generate_series: [''],
    generate_subscripts: [''],
    regexp_matches: [''],
    regexp_split_to_table: ['?'],
    unnest: ['?'],
    jsonb_object_keys: [''],
    jsonb_array_elements: ['value'],
    jsonb_array_elements_text: ['value?'],
    jsonb_each: ['key', 'value'],
    jsonb_each_text: ['key', 'value?'],
  }),
);
