import type { Option, ReaderStrategy, SchemaRegistry } from '../ast/parts';
import { compact, type Cursor } from './cursor';
import { integer, string } from './literals';
import { columnName, itemName } from './names';
import { anyValue } from './option-values';
import { optionalOptions, plain } from './options';
import { optionsBy } from './unknown-options';

export function schemaRegistry(cursor: Cursor, encoding: 'avro' | 'protobuf'): SchemaRegistry {
  const schema = (side: 'KEY' | 'VALUE'): void => {
    cursor.expect(`${side} SCHEMA`);
    string(cursor);
    if (encoding === 'protobuf') {
      cursor.expect('MESSAGE');
      string(cursor);
    } else if (cursor.take(`${side} REFERENCES`)) cursor.tuple(string);
  };
  const seed = (): void => {
    if (cursor.at('KEY')) schema('KEY');
    schema('VALUE');
  };
  cursor.expect('CONNECTION');
  return compact({
    connection: itemName(cursor),
    options: cursor.at('(') ? optionsBy(cursor, registryOption, REGISTRY_OPTIONS) : [],
    seed: cursor.take('SEED') ? cursor.text(seed) : undefined,
  });
}

const GLUE_OPTIONS = plain(
  'SCHEMA NAME',
  ...['KEY SCHEMA NAME', 'KEY COMPATIBILITY LEVEL', 'VALUE SCHEMA NAME', 'VALUE COMPATIBILITY LEVEL'],
);

export function glueRegistry(cursor: Cursor): SchemaRegistry {
  const seed = (): void => {
    cursor.expect('VALUE SCHEMA');
    string(cursor);
  };
  cursor.expect('CONNECTION');
  return compact({
    glue: true,
    connection: itemName(cursor),
    options: optionalOptions(cursor, GLUE_OPTIONS),
    seed: cursor.take('SEED') ? cursor.text(seed) : undefined,
  });
}

const REGISTRY_OPTIONS = [
  ...['AVRO KEY FULLNAME', 'AVRO VALUE FULLNAME', 'NULL DEFAULTS'],
  ...['KEY DOC ON TYPE', 'KEY DOC ON COLUMN', 'KEY COMPATIBILITY LEVEL'],
  ...['VALUE DOC ON TYPE', 'VALUE DOC ON COLUMN', 'VALUE COMPATIBILITY LEVEL'],
  ...['DOC ON TYPE', 'DOC ON COLUMN'],
];

function registryOption(cursor: Cursor): Option {
  const name = cursor.oneOf(...REGISTRY_OPTIONS);
  const on = name.endsWith('COLUMN')
    ? columnName(cursor)
    : name.endsWith('TYPE')
      ? { item: itemName(cursor) }
      : undefined;
  return compact({ name, on, value: anyValue(cursor) });
}

export function strategy(cursor: Cursor): ReaderStrategy {
  const word = cursor.oneOf('ID', 'LATEST', 'INLINE');
  if (word === 'LATEST') return { type: 'latest' };
  if (word === 'INLINE') return { type: 'inline', schema: string(cursor) };
  const id = integer(cursor);
  return id >= -(2 ** 31) && id < 2 ** 31 ? { type: 'id', id } : cursor.refuse('Expected a 32-bit integer');
}
