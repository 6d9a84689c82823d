import type { DataType } from '../ast/parts';
import { RESERVED } from '../keywords';
import { Cursor } from './cursor';
import { integer, unsignedInteger } from './literals';
import { atIdentifier, itemName } from './names';

const PLAIN_ALIASES: Readonly<Record<string, string>> = {
  BIGINT: 'int8',
  BOOLEAN: 'bool',
  BYTES: 'bytea',
  'DOUBLE PRECISION': 'float8',
  DOUBLE: 'float8',
  INT: 'int4',
  INTEGER: 'int4',
  JSON: 'jsonb',
  REAL: 'float4',
  SMALLINT: 'int2',
  STRING: 'text',
};

const ALIASES_WITH_MODIFIERS: Readonly<Record<string, string>> = {
  'CHAR VARYING': 'varchar',
  'CHARACTER VARYING': 'varchar',
  VARCHAR: 'varchar',
  BPCHAR: 'bpchar',
  CHAR: 'bpchar',
  CHARACTER: 'bpchar',
  DEC: 'numeric',
  DECIMAL: 'numeric',
};

export function parseDataType(sql: string): DataType {
  return Cursor.whole(sql, 'data type', dataType);
}

/** As on the server, aliases that are keywords collapse here: `integer` is read as `int4`. */
export function dataType(cursor: Cursor): DataType {
  return cursor.nested(() => (cursor.take('MAP') ? mapType(cursor) : withSuffixes(cursor, baseType(cursor))));
}

function withSuffixes(cursor: Cursor, base: DataType): DataType {
  let element = base;
  while (cursor.take('[')) {
    cursor.takeKind('number');
    cursor.expect(']');
    if (element.type !== 'array') element = { type: 'array', element };
  }
  return cursor.take('LIST') ? cursor.nested(() => withSuffixes(cursor, { type: 'list', element })) : element;
}

function mapType(cursor: Cursor): DataType {
  cursor.expect('[');
  const key = dataType(cursor);
  cursor.expect('=>');
  const value = dataType(cursor);
  cursor.expect(']');
  return { type: 'map', key, value };
}

function named(name: string, modifiers: readonly number[] = []): DataType {
  return { type: 'named', name: { type: 'item', parts: [name] }, modifiers };
}

function takeAlias(cursor: Cursor, aliases: Readonly<Record<string, string>>): string | undefined {
  return Object.entries(aliases).find(([alias]) => cursor.take(alias))?.[1];
}

function modifiers(cursor: Cursor): number[] {
  return cursor.at('(') ? cursor.tuple(integer) : [];
}

function baseType(cursor: Cursor): DataType {
  const plain = takeAlias(cursor, PLAIN_ALIASES);
  if (plain) return named(plain);
  const modified = takeAlias(cursor, ALIASES_WITH_MODIFIERS);
  if (modified) return named(modified, modifiers(cursor));
  if (cursor.take('FLOAT')) return floatType(cursor);
  if (cursor.take('TIME')) return named(withTimeZone(cursor) ? 'timetz' : 'time');
  const timestamp = cursor.takeOneOf('TIMESTAMP', 'TIMESTAMPTZ');
  if (timestamp) {
    const precision = cursor.at('(') ? [cursor.parenthesized(integer)] : [];
    return named(
      timestamp === 'TIMESTAMPTZ' || withTimeZone(cursor) ? 'timestamptz' : 'timestamp',
      precision,
    );
  }
  if (RESERVED.has(cursor.symbol()) || !(atIdentifier(cursor) || cursor.at('['))) {
    cursor.expected('a data type name');
  }
  return { type: 'named', name: itemName(cursor), modifiers: modifiers(cursor) };
}

function floatType(cursor: Cursor): DataType {
  const bits = cursor.at('(') ? cursor.parenthesized(unsignedInteger) : 53;
  if (bits < 1 || bits > 53) cursor.refuse('precision for type float must be within ([1-53])');
  return named(bits < 25 ? 'float4' : 'float8');
}

function withTimeZone(cursor: Cursor): boolean {
  const word = cursor.takeOneOf('WITH', 'WITHOUT');
  if (word) cursor.expect('TIME ZONE');
  return word === 'WITH';
}
