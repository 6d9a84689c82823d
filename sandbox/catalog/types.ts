import type { DataType } from '../../core/sql';
import { fail } from './sql-error';

export interface BuiltinType {
  readonly id: string;
  readonly oid: number;
  readonly schema: 'pg_catalog' | 'mz_catalog';
  /** As in `pg_type`: `int4`, `_int4`. */
  readonly name: string;
  /** As in `mz_columns.type` and in messages: `integer`. */
  readonly label: string;
  readonly category: string;
  /** The name of an array's element. */
  readonly element?: string;
}

type Row = readonly [name: string, category: string, oid: number, arrayOid: number, label?: string];

// Stored SQL holds these ids, which follow from the order: add new types at the end.
const ROWS: readonly Row[] = [
  ['bool', 'boolean', 16, 1000, 'boolean'],
  ['bytea', 'user-defined', 17, 1001],
  ['char', 'string', 18, 1002, '"char"'],
  ['name', 'string', 19, 1003],
  ['date', 'date-time', 1082, 1182],
  ['float4', 'numeric', 700, 1021, 'real'],
  ['float8', 'numeric', 701, 1022, 'double precision'],
  ['int2', 'numeric', 21, 1005, 'smallint'],
  ['int8', 'numeric', 20, 1016, 'bigint'],
  ['int4', 'numeric', 23, 1007, 'integer'],
  ['interval', 'timespan', 1186, 1187],
  ['jsonb', 'user-defined', 3802, 3807],
  ['numeric', 'numeric', 1700, 1231],
  ['oid', 'numeric', 26, 1028],
  ['record', 'pseudo', 2249, 2287],
  ['regclass', 'numeric', 2205, 2210],
  ['regproc', 'numeric', 24, 1008],
  ['regtype', 'numeric', 2206, 2211],
  ['int2vector', 'array', 22, 1006],
  ['bpchar', 'string', 1042, 1014, 'character'],
  ['varchar', 'string', 1043, 1015, 'character varying'],
  ['uuid', 'user-defined', 2950, 2951],
  ['text', 'string', 25, 1009],
  ['time', 'date-time', 1083, 1183],
  ['timestamp', 'date-time', 1114, 1115, 'timestamp without time zone'],
  ['timestamptz', 'date-time', 1184, 1185, 'timestamp with time zone'],
  ['aclitem', 'user-defined', 1033, 1034],
  ['int4range', 'range', 3904, 3905],
  ['int8range', 'range', 3926, 3927],
  ['daterange', 'range', 3912, 3913],
  ['numrange', 'range', 3906, 3907],
  ['tsrange', 'range', 3908, 3909],
  ['tstzrange', 'range', 3910, 3911],
  ['mz_aclitem', 'user-defined', 16566, 16567],
  ['uint2', 'numeric', 16460, 16461],
  ['uint4', 'numeric', 16462, 16463],
  ['uint8', 'numeric', 16464, 16465],
  ['mz_timestamp', 'numeric', 16552, 16553],
];

const FIRST_SYSTEM_OID = 16384;
const ANONYMOUS_OIDS = { list: 16384, map: 16385 };

export const BUILTIN_TYPES: readonly BuiltinType[] = ROWS.flatMap(
  ([name, category, oid, arrayOid, label = name], index): BuiltinType[] => {
    const schema = oid < FIRST_SYSTEM_OID ? 'pg_catalog' : 'mz_catalog';
    const array = { name: `_${name}`, label: `${label}[]`, category: 'array', element: name };
    return [
      { id: `s${2 * index + 2}`, oid, schema, name, label, category },
      { id: `s${2 * index + 3}`, oid: arrayOid, schema, ...array },
    ];
  },
);

const LOOKUP = new Map<string | number, BuiltinType>(
  BUILTIN_TYPES.flatMap((type) => [
    [type.name, type],
    [type.oid, type],
  ]),
);

export function findBuiltinType(nameOrOid: string | number): BuiltinType | undefined {
  return LOOKUP.get(nameOrOid);
}

/** A builtin type in its stored form. */
export function builtinType(name: string, modifiers: readonly number[] = []): DataType {
  const { id, schema } = findBuiltinType(name) ?? fail(`type "${name}" does not exist`);
  return { type: 'named', name: { type: 'item', parts: [schema, name], id }, modifiers };
}

/** The builtin that a type is, unless it is a list, a map or a user's type. */
export function asBuiltinType(dataType: DataType): BuiltinType | undefined {
  if (dataType.type === 'array') {
    const element = asBuiltinType(dataType.element);
    return element && findBuiltinType(`_${element.element ?? element.name}`);
  }
  if (dataType.type !== 'named' || dataType.name.parts.length === 3) return undefined;
  return findBuiltinType(dataType.name.parts.at(-1) ?? '');
}

/** A user's type has the oid of its item; without the catalog it counts as a record. */
export function typeOid(dataType: DataType): number {
  if (dataType.type === 'list' || dataType.type === 'map') return ANONYMOUS_OIDS[dataType.type];
  return asBuiltinType(dataType)?.oid ?? 2249;
}
