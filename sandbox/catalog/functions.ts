export interface BuiltinFunction {
  readonly id: string;
  readonly schema: string;
  readonly name: string;
}

const FIRST_ID = 2000;

const NAMES = {
  pg_catalog: `
    abs aclexplode aclitemin acos acosh age any_in anyarray_in anyarray_recv anycompatible_in
    anycompatiblearray_in anycompatiblearray_recv anycompatiblenonarray_in anycompatiblerange_in
    anyelement_in anynonarray_in anyrange_in array_agg array_cat array_fill array_in array_length
    array_lower array_position array_recv array_remove array_to_string array_upper ascii asin asinh atan
    atanh avg bit_count bit_length bool_and bool_or boolin boolrecv bpcharin bpcharrecv btrim byteain
    bytearecv cbrt ceil ceiling char_length charin charrecv chr col_description concat concat_ws
    convert_from cos cosh cot count current_catalog current_database current_role current_schema
    current_schemas current_setting current_timestamp current_user date date_bin date_bin_hopping date_in
    date_part date_recv date_trunc daterange decode degrees dense_rank digest encode exp extract first_value
    float4in float4recv float8in float8recv floor format_type generate_series generate_subscripts get_bit
    get_byte has_database_privilege has_schema_privilege has_table_privilege hmac initcap int2in int2recv
    int2vectorin int2vectorrecv int4in int4range int4recv int8in int8range int8recv internal_in interval_in
    interval_recv isempty jsonb_agg jsonb_array_elements jsonb_array_elements_text jsonb_array_length
    jsonb_build_array jsonb_build_object jsonb_each jsonb_each_text jsonb_in jsonb_object_agg
    jsonb_object_keys jsonb_pretty jsonb_recv jsonb_strip_nulls jsonb_typeof justify_days justify_hours
    justify_interval lag last_value lead left length like_escape ln log log10 lower lower_inc lower_inf lpad
    ltrim make_timestamp makeaclitem max md5 min mod mz_row_size namein namerecv normalize now numeric_in
    numeric_recv numrange obj_description octet_length oidin oidrecv parse_ident pg_backend_pid
    pg_column_size pg_encoding_to_char pg_function_is_visible pg_get_constraintdef pg_get_expr
    pg_get_indexdef pg_get_ruledef pg_get_userbyid pg_get_viewdef pg_has_role pg_is_in_recovery
    pg_postmaster_start_time pg_relation_size pg_size_pretty pg_stat_get_numscans pg_table_is_visible
    pg_tablespace_location pg_type_is_visible pg_typeof position pow power quote_ident radians range_in
    range_recv rank record_in record_recv regclassin regclassrecv regexp_match regexp_matches regexp_replace
    regexp_split_to_array regexp_split_to_table regprocin regprocrecv regtypein regtyperecv repeat replace
    reverse right round row_number rtrim session_user sha224 sha256 sha384 sha512 sin sinh split_part sqrt
    stddev stddev_pop stddev_samp string_agg string_to_array strpos substr substring sum tan tanh textin
    textrecv time_in time_recv timestamp_in timestamp_recv timestamptz_in timestamptz_recv timezone to_char
    to_jsonb to_timestamp translate trunc tsrange tstzrange upper upper_inc upper_inf user uuid_generate_v5
    uuid_in uuid_recv var_pop var_samp varcharin varcharrecv variance version`,
  information_schema: `
    _pg_expandarray`,
  mz_catalog: `
    avg_internal_v1 concat_agg constant_time_eq crc32 csv_extract datediff has_cluster_privilege
    has_connection_privilege has_role has_secret_privilege has_system_privilege has_type_privilege
    kafka_murmur2 list_agg list_append list_cat list_length list_length_max list_n_layers list_prepend
    list_remove map_agg map_build map_length mz_environment_id mz_is_superuser mz_logical_timestamp mz_now
    mz_uptime mz_version mz_version_num pretty_sql regexp_extract repeat_row_non_negative seahash
    starts_with timezone_offset try_parse_monotonic_iso8601_timestamp unnest`,
  mz_internal: `
    aclitem_grantee aclitem_grantor aclitem_privileges is_rbac_enabled make_mz_aclitem
    mz_acl_item_contains_privilege mz_aclexplode mz_aclitem_grantee mz_aclitem_grantor mz_aclitem_privileges
    mz_connection_oid mz_database_oid mz_format_privileges mz_global_id_to_name
    mz_minimal_name_qualification mz_name_rank mz_normalize_object_name mz_normalize_schema_name
    mz_render_typmod mz_resolve_object_name mz_role_oid mz_role_oid_memberships mz_schema_oid mz_secret_oid
    mz_session_id mz_type_name mz_validate_privileges mz_validate_role_privilege parse_catalog_create_sql
    parse_catalog_id parse_catalog_privileges redact_sql`,
  mz_unsafe: `
    mz_all mz_any mz_avg_promotion mz_avg_promotion_internal_v1 mz_error_if_null mz_panic mz_sleep`,
};

/** Stored SQL names a function without its id, so these may change between versions. */
export const BUILTIN_FUNCTIONS: readonly BuiltinFunction[] = Object.entries(NAMES)
  .flatMap(([schema, names]) =>
    names
      .trim()
      .split(/\s+/)
      .map((name) => ({ schema, name })),
  )
  .map((found, index) => ({ ...found, id: `s${FIRST_ID + index}` }));

const BY_NAME = new Map(BUILTIN_FUNCTIONS.map((found) => [`${found.schema}.${found.name}`, found]));

export function findBuiltinFunction(schema: string, name: string): BuiltinFunction | undefined {
  return BY_NAME.get(`${schema}.${name}`);
}

/** The functions whose results change without any input changing, each with the name that errors give it. */
export const UNMATERIALIZABLE: ReadonlyMap<string, string> = new Map([
  ...`current_database current_schema current_schemas current_timestamp current_user is_rbac_enabled
  mz_environment_id mz_is_superuser mz_role_oid_memberships mz_session_id mz_uptime mz_version mz_version_num
  pg_backend_pid pg_postmaster_start_time session_user version`
    .split(/\s+/)
    .map((name) => [name, name] as const),
  ['now', 'current_timestamp'],
  ['user', 'current_user'],
  ['current_role', 'current_user'],
  ['current_catalog', 'current_database'],
]);
