// Materialize's functions that Postgres lacks, or answers from its own catalog and session.
// They are installed again whenever this text changes, so each must be able to replace its former self.
import { BUILTIN_TYPES } from '../../catalog/types';
import { ELEMENT_TYPES, listType, mapType } from './types';

/** What a query may ask about its session. It reaches the engine as the setting `mz.session`. */
export interface SessionFacts {
  readonly user: string;
  readonly database: string;
  readonly databaseId?: string;
  readonly schemas: readonly string[];
  readonly connectionId: number;
  readonly superuser: boolean;
  /** Whether it has each system privilege. */
  readonly powers: Readonly<Record<string, boolean>>;
  readonly startedAt: string;
  readonly version: string;
  readonly versionNumber: number;
  readonly variables: Readonly<Record<string, string>>;
}

const fact = (name: keyof SessionFacts | 'now'): string =>
  `(pg_catalog.current_setting('mz.session')::jsonb ->> '${name}')`;

function scalar(signature: string, result: string, expression: string): string {
  return rows(signature, result, `SELECT (${expression})::${result}`);
}

function rows(signature: string, result: string, query: string): string {
  return `CREATE OR REPLACE FUNCTION mz.${signature} RETURNS ${result} LANGUAGE sql STABLE AS $$ ${query} $$;`;
}

function aggregate(signature: string, definition: string): string {
  return `CREATE OR REPLACE AGGREGATE mz.${signature} (${definition});`;
}

const SESSION = [
  scalar('now()', 'timestamptz', fact('now')),
  scalar('"current_timestamp"()', 'timestamptz', fact('now')),
  scalar('mz_now()', 'mz_timestamp', 'now()'),
  scalar('pg_postmaster_start_time()', 'timestamptz', fact('startedAt')),
  scalar('mz_uptime()', 'interval', 'now() - pg_postmaster_start_time()'),
  scalar('mz_version()', 'text', fact('version')),
  scalar('mz_version_num()', 'int4', fact('versionNumber')),
  scalar(
    'version()',
    'text',
    `'PostgreSQL 9.5 on wasm32 (Materialize ' || substring(mz_version(), '[0-9.]+') || ')'`,
  ),
  scalar('mz_environment_id()', 'text', `'local-sandbox-00000000-0000-0000-0000-000000000000-0'`),
  scalar('mz_is_superuser()', 'bool', fact('superuser')),
  scalar('pg_backend_pid()', 'int4', fact('connectionId')),
  ...['current_user', 'session_user', 'current_role', 'user'].map((name) =>
    scalar(`"${name}"()`, 'text', fact('user')),
  ),
  ...['current_database', 'current_catalog'].map((name) => scalar(`"${name}"()`, 'text', fact('database'))),
  scalar('current_database_id()', 'text', fact('databaseId')),
  scalar('"current_schema"()', 'text', `${fact('schemas')}::jsonb ->> 0`),
  scalar(
    'current_schemas(bool)',
    'text[]',
    `CASE WHEN $1 THEN '{mz_catalog,pg_catalog}'::text[] END || ARRAY(SELECT jsonb_array_elements_text(${fact('schemas')}::jsonb))`,
  ),
  `CREATE OR REPLACE FUNCTION mz.mz_error_if_null(anyelement, text) RETURNS anyelement LANGUAGE plpgsql STABLE
     AS $$ BEGIN IF $1 IS NULL THEN RAISE '%', $2; END IF; RETURN $1; END $$;`,
  scalar('current_setting(text, bool)', 'text', `${fact('variables')}::jsonb ->> lower($1)`),
  scalar(
    'current_setting(text)',
    'text',
    `mz_error_if_null(current_setting($1, true), 'unrecognized configuration parameter "' || $1 || '"')`,
  ),
];

const PRIVILEGE_NAMES = `(VALUES ('a', 'INSERT'), ('r', 'SELECT'), ('w', 'UPDATE'), ('d', 'DELETE'), ('U', 'USAGE'),
  ('C', 'CREATE'), ('R', 'CREATEROLE'), ('B', 'CREATEDB'), ('N', 'CREATECLUSTER'), ('P', 'CREATENETWORKPOLICY'))
  AS privileges (letter, name)`;

/** An `mz_aclitem` reads `grantee=letters/grantor`, with no grantee for PUBLIC. */
const PRIVILEGES = [
  scalar('is_rbac_enabled()', 'bool', `current_setting('enable_rbac_checks')`),
  scalar(
    'mz_aclitem_grantee(mz_aclitem)',
    'text',
    `CASE WHEN $1 LIKE '=%' THEN 'p' ELSE split_part($1, '=', 1) END`,
  ),
  scalar('mz_aclitem_grantor(mz_aclitem)', 'text', `split_part($1, '/', 2)`),
  scalar('mz_aclitem_privileges(mz_aclitem)', 'text', `substring($1, '=(.*)/')`),
  scalar(
    'mz_format_privileges(text)',
    'text[]',
    `ARRAY(SELECT name FROM ${PRIVILEGE_NAMES} WHERE strpos($1, letter) > 0)`,
  ),
  scalar(
    'make_mz_aclitem(text, text, text)',
    'mz_aclitem',
    `SELECT CASE $1 WHEN 'p' THEN '' ELSE $1 END || '=' || string_agg(letter, '') || '/' || $2
     FROM ${PRIVILEGE_NAMES} WHERE name = ANY (regexp_split_to_array(upper($3), '[, ]+'))`,
  ),
  rows(
    'mz_aclexplode(mz_aclitem[])',
    'TABLE (grantor text, grantee text, privilege_type text, is_grantable bool)',
    `SELECT mz_aclitem_grantor(item), mz_aclitem_grantee(item), privilege, false
     FROM unnest($1) AS item, unnest(mz_format_privileges(mz_aclitem_privileges(item))) AS privilege`,
  ),
];

/** Lists of the common types keep their type; any other list is an array. */
function listFunctions(element: string, array: string, list: string): string[] {
  const finish = list === array ? '' : ', FINALFUNC = mz.mz_list';
  return [
    rows(`mz_list(${array})`, list, 'SELECT $1'),
    rows(`list_append(${list}, ${element})`, list, 'SELECT array_append($1, $2)'),
    rows(`list_prepend(${element}, ${list})`, list, 'SELECT array_prepend($1, $2)'),
    rows(`list_cat(${list}, ${list})`, list, 'SELECT array_cat($1, $2)'),
    rows(`list_remove(${list}, ${element})`, list, 'SELECT array_remove($1, $2)'),
    aggregate(`list_agg(${element})`, `SFUNC = array_append, STYPE = ${array}${finish}`),
  ];
}

function mapFunctions(value: string): string[] {
  const map = mapType(value);
  const step = `"map_agg of ${value}"`;
  return [
    scalar(`mz_map(text[], "${value}"[])`, map, 'map_text(jsonb_object($1, $2::text[]))'),
    scalar(
      `map_length(${map})`,
      'int4',
      'SELECT count(*) FROM jsonb_object_keys(map_entries($1)) HAVING $1 IS NOT NULL',
    ),
    rows(
      `unnest(${map})`,
      `TABLE (key text, value "${value}")`,
      `SELECT key, value::"${value}" FROM jsonb_each_text(map_entries($1))`,
    ),
    scalar(
      `${step}(${map}, text, "${value}")`,
      map,
      `CASE WHEN $2 IS NULL THEN $1::text
            ELSE map_text(coalesce(map_entries($1), '{}') || jsonb_build_object($2, $3::text)) END`,
    ),
    aggregate(`map_agg(text, "${value}")`, `SFUNC = mz.${step}, STYPE = ${map}`),
  ];
}

const COLLECTIONS = [
  ...ELEMENT_TYPES.flatMap((element) => listFunctions(`"${element}"`, `"${element}"[]`, listType(element))),
  ...listFunctions('anycompatible', 'anycompatiblearray', 'anycompatiblearray'),
  scalar(
    'list_length(anyarray)',
    'int4',
    'CASE WHEN $1 IS NOT NULL THEN coalesce(array_length($1, 1), 0) END',
  ),
  ...ELEMENT_TYPES.flatMap(mapFunctions),
];

const HASHES = ['sha224', 'sha256', 'sha384', 'sha512']
  .map((name) => `WHEN '${name}' THEN ${name}($1)`)
  .join(' ');

const OWN_TYPE_LABELS = BUILTIN_TYPES.filter(({ schema }) => schema === 'mz_catalog')
  .map(({ oid, label }) => `WHEN ${oid} THEN '${label}'`)
  .join(' ');

const OTHERS = [
  // From 16384 on, an oid means one thing to Materialize and another to the engine.
  scalar(
    'format_type(oid, int4)',
    'text',
    `CASE WHEN $1 < 16384 THEN pg_catalog.format_type($1, $2)
          ELSE CASE $1 WHEN 16384 THEN 'list' WHEN 16385 THEN 'map' ${OWN_TYPE_LABELS} ELSE '???' END END`,
  ),
  scalar(
    'digest(bytea, text)',
    'bytea',
    `CASE WHEN $1 IS NOT NULL THEN mz_error_if_null(CASE $2 WHEN 'md5' THEN decode(md5($1), 'hex') ${HASHES} END,
       'the sandbox cannot evaluate the hash algorithm ' || $2) END`,
  ),
  scalar('digest(text, text)', 'bytea', `digest(convert_to($1, 'utf8'), $2)`),
  scalar(
    'hmac(bytea, bytea, text)',
    'bytea',
    `SELECT digest(outer_pad || digest(inner_pad || $1, $3), $3)
     FROM (SELECT CASE WHEN $3 IN ('sha384', 'sha512') THEN 128 ELSE 64 END) AS block (size),
       LATERAL (SELECT CASE WHEN length($2) > size THEN digest($2, $3) ELSE $2 END || decode(repeat('00', size), 'hex')) AS padded (key),
       LATERAL (SELECT string_agg(set_byte('x', 0, get_byte(key, i) # 54), '' ORDER BY i),
                       string_agg(set_byte('x', 0, get_byte(key, i) # 92), '' ORDER BY i)
                FROM generate_series(0, size - 1) AS i) AS pads (inner_pad, outer_pad)`,
  ),
  scalar('hmac(text, text, text)', 'bytea', `hmac(convert_to($1, 'utf8'), convert_to($2, 'utf8'), $3)`),
  ...['text', 'bytea'].map((type) => scalar(`constant_time_eq(${type}, ${type})`, 'bool', '$1 = $2')),
  scalar('crc32(text)', 'uint4', `crc32(convert_to($1, 'utf8'))`),
  ...['timestamp', 'timestamptz'].map((time) =>
    scalar(`date_bin(interval, ${time})`, time, `date_bin($1, $2, 'epoch')`),
  ),
  scalar(
    'try_parse_monotonic_iso8601_timestamp(text)',
    'timestamp',
    String.raw`CASE WHEN $1 ~ '^\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d\.\d{3}Z$' AND pg_input_is_valid($1, 'timestamp') THEN $1 END`,
  ),
  rows('mz_sleep(float8)', 'timestamptz', 'SELECT NULL::timestamptz FROM pg_sleep($1)'),
];

/** Here only to give a query its columns: one that calls them is never run. */
const SIGNATURES: Readonly<Record<string, string>> = {
  'seahash(anyelement)': 'uint8',
  'seahash(text)': 'uint8',
  'kafka_murmur2(anyelement)': 'int4',
  'kafka_murmur2(text)': 'int4',
  'uuid_generate_v5(uuid, text)': 'uuid',
  'datediff(text, timestamptz, timestamptz)': 'int8',
  'pretty_sql(text)': 'text',
  'pretty_sql(text, int4)': 'text',
  'mz_row_size(anyelement)': 'int4',
  'list_n_layers(anyarray)': 'int4',
  'date_bin_hopping(interval, interval, timestamp)': 'SETOF timestamp',
  'date_bin_hopping(interval, interval, timestamptz)': 'SETOF timestamptz',
  ...Object.fromEntries(
    ['cluster', 'connection', 'secret'].flatMap((kind) => [
      [`has_${kind}_privilege(text, text)`, 'bool'],
      [`has_${kind}_privilege(text, text, text)`, 'bool'],
    ]),
  ),
  'has_role(text, text)': 'bool',
  'has_role(text, text, text)': 'bool',
  'has_system_privilege(text, text)': 'bool',
};

const UNIMPLEMENTED = new Set(Object.keys(SIGNATURES).map((signature) => signature.replace(/\(.*/, '')));

/** Postgres has these, but would answer from its own catalog. */
const ABOUT_THE_CATALOG =
  /^(has_\w+_privilege|pg_has_role|(obj|col|shobj)_description|pg_get_(viewdef|indexdef|constraintdef|ruledef|userbyid)|pg_\w+_is_visible|pg_\w+_size|pg_(cancel|terminate)_backend|to_reg\w+)$/;

/** The engine has not even a signature for these: their columns depend on an argument's value, or they are the server's own helpers. */
const ABSENT =
  /^(csv_extract|regexp_extract|timezone_offset|concat_agg|map_build|list_length_max|repeat_row.*|.*_internal_v1|aclitem_.*|parse_catalog_.*|redact_sql|mz_(\w+_oid.*|normalize_.*|validate_.*|\w+_name|name_rank|minimal_.*|render_typmod|acl_item_.*|session_id|all|any|avg_promotion|panic|logical_timestamp))$/;

export function isDescribable(functionName: string): boolean {
  return !ABSENT.test(functionName);
}

export function isEvaluable(functionName: string): boolean {
  return !UNIMPLEMENTED.has(functionName) && !ABOUT_THE_CATALOG.test(functionName);
}

export const FUNCTIONS = [
  ...SESSION,
  ...PRIVILEGES,
  ...COLLECTIONS,
  ...OTHERS,
  ...Object.entries(SIGNATURES).map(([signature, result]) =>
    rows(signature, result, `SELECT NULL::${result.replace('SETOF ', '')}`),
  ),
].join('\n');
