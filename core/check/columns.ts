import type { DescribedColumn } from '../client/describe';
import type { ColumnChange } from '../plan/plan-types';

export interface TypedColumn {
  readonly name: string;
  readonly type: string;
  /** The protocol names only the family of some types, such as `list` or `record`, and no cast can be written to that. */
  readonly isExact: boolean;
}

/** The oid of each type that can be cast to from text, and the oid of its array. */
const TYPES: readonly (readonly [name: string, oid: number, arrayOid: number])[] = [
  ['boolean', 16, 1000],
  ['bytea', 17, 1001],
  ['"char"', 18, 1002],
  ['name', 19, 1003],
  ['bigint', 20, 1016],
  ['smallint', 21, 1005],
  ['integer', 23, 1007],
  ['text', 25, 1009],
  ['oid', 26, 1028],
  ['real', 700, 1021],
  ['double precision', 701, 1022],
  ['bpchar', 1042, 1014],
  ['varchar', 1043, 1015],
  ['date', 1082, 1182],
  ['time', 1083, 1183],
  ['timestamp', 1114, 1115],
  ['timestamptz', 1184, 1185],
  ['interval', 1186, 1187],
  ['numeric', 1700, 1231],
  ['uuid', 2950, 2951],
  ['jsonb', 3802, 3807],
  ['int4range', 3904, 3905],
  ['numrange', 3906, 3907],
  ['tsrange', 3908, 3909],
  ['tstzrange', 3910, 3911],
  ['daterange', 3912, 3913],
  ['int8range', 3926, 3927],
  ['uint2', 16460, 16461],
  ['uint4', 16462, 16463],
  ['uint8', 16464, 16465],
  ['mz_timestamp', 16552, 16553],
];

const NAMES = new Map(
  TYPES.flatMap(([name, oid, arrayOid]) => [[oid, name] as const, [arrayOid, `${name}[]`] as const]),
);

const FAMILIES = new Map([
  [2249, 'record'],
  [2287, 'record[]'],
  [16384, 'list'],
  [16385, 'map'],
]);

/** Lengths and numeric precisions are sent with the size of a header added. */
const HEADER_BYTES = 4;

export function typed({ name, typeOid, typeModifier }: DescribedColumn): TypedColumn {
  const type = NAMES.get(typeOid);
  if (type === undefined) return { name, type: FAMILIES.get(typeOid) ?? `type ${typeOid}`, isExact: false };
  return { name, type: typeModifier < 0 ? type : withModifier(type, typeModifier), isExact: true };
}

function withModifier(type: string, modifier: number): string {
  const size = modifier - HEADER_BYTES;
  if (type === 'numeric') return `numeric(${size >> 16}, ${size & 0x7ff})`;
  if (type === 'varchar') return `varchar(${size})`;
  if (type === 'bpchar') return `char(${size})`;
  return type === 'timestamp' || type === 'timestamptz' ? `${type}(${modifier})` : type;
}

export type ColumnDifference = Omit<ColumnChange, 'object' | 'kind'>;

/** Nothing if the columns have the same names and types, in the same order. */
export function compareColumns(
  before: readonly TypedColumn[],
  after: readonly TypedColumn[],
): ColumnDifference | undefined {
  const [old, next] = [typesByName(before), typesByName(after)];
  const missingFrom = (
    other: ReadonlyMap<string, string>,
    columns: readonly TypedColumn[],
  ): { name: string; type: string }[] =>
    columns.filter(({ name }) => !other.has(name)).map(({ name, type }) => ({ name, type }));
  const [added, removed] = [missingFrom(old, after), missingFrom(next, before)];
  const retyped = after.flatMap(({ name, type }) => {
    const from = old.get(name);
    return from === undefined || from === type ? [] : { name, from, to: type };
  });
  const staying = before.filter(({ name }) => next.has(name));
  const reordered = after
    .filter(({ name }) => old.has(name))
    .some(({ name }, i) => name !== staying[i]?.name);
  if (added.length + removed.length + retyped.length === 0 && !reordered) return undefined;
  return { added, removed, retyped, ...(reordered && { reordered }) };
}

function typesByName(columns: readonly TypedColumn[]): Map<string, string> {
  return new Map(columns.map(({ name, type }) => [name, type]));
}
