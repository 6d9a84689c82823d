import type { DataType, ItemName } from './ast/parts';

function inSchema(schema: string, names: string): [string, string][] {
  return names
    .trim()
    .split(/\s+/)
    .map((name) => [name, schema]);
}

/** Each has an array type too, named with a leading underscore. */
const TYPE_SCHEMAS = new Map([
  ...inSchema(
    'pg_catalog',
    `aclitem bool bpchar bytea char date daterange float4 float8 int2 int2vector int4 int4range int8 int8range
     interval jsonb name numeric numrange oid record regclass regproc regtype text time timestamp timestamptz
     tsrange tstzrange uuid varchar`,
  ),
  ...inSchema('mz_catalog', 'mz_aclitem mz_timestamp uint2 uint4 uint8'),
]);

const FUNCTION_SCHEMAS = new Map(
  inSchema(
    'mz_catalog',
    `avg_internal_v1 concat_agg constant_time_eq crc32 csv_extract datediff has_cluster_privilege
     has_connection_privilege has_role has_secret_privilege has_system_privilege has_type_privilege kafka_murmur2
     list_agg list_append list_cat list_length list_length_max list_n_layers list_prepend list_remove map_agg
     map_build map_length mz_environment_id mz_is_superuser mz_logical_timestamp mz_now mz_uptime mz_version
     mz_version_num pretty_sql regexp_extract repeat_row repeat_row_non_negative seahash starts_with
     timezone_offset try_parse_monotonic_iso8601_timestamp unnest`,
  ),
);

/** The schemas that every search path starts with. */
export const IMPLICIT_SCHEMAS: readonly string[] = ['mz_catalog', 'pg_catalog'];

/** A builtin type's full name, or nothing for any other type. `pg_catalog` answers for Materialize's own too. */
export function builtinTypeName({ parts }: ItemName): readonly string[] | undefined {
  const name = parts.at(-1) ?? '';
  const schema = TYPE_SCHEMAS.get(name.replace(/^_/, ''));
  const written = parts.at(-2) ?? 'pg_catalog';
  return schema && (written === schema || written === 'pg_catalog') ? [schema, name] : undefined;
}

/** The name that the server stores for a function. All functions are builtin. */
export function builtinFunctionName({ parts }: ItemName): readonly string[] {
  const name = parts.at(-1) ?? '';
  return [parts.at(-2) ?? FUNCTION_SCHEMAS.get(name) ?? 'pg_catalog', name];
}

/** The same for a type as written and as stored: no ids, builtins in full, and `int[]` as `pg_catalog._int4`. */
export function canonicalDataType(dataType: DataType): DataType {
  switch (dataType.type) {
    case 'named':
      return {
        ...dataType,
        name: { type: 'item', parts: builtinTypeName(dataType.name) ?? dataType.name.parts },
      };
    case 'map':
      return { type: 'map', key: canonicalDataType(dataType.key), value: canonicalDataType(dataType.value) };
    case 'list':
      return { type: 'list', element: canonicalDataType(dataType.element) };
    case 'array': {
      const element = canonicalDataType(dataType.element);
      const [schema, name] = (element.type === 'named' ? builtinTypeName(element.name) : undefined) ?? [];
      if (element.type !== 'named' || !schema || !name) return { type: 'array', element };
      return { ...element, name: { type: 'item', parts: [schema, `_${name.replace(/^_/, '')}`] } };
    }
  }
}
