import type { Decoding, Envelope, Format, Formats, Include } from '../ast/parts';
import { compact, type Cursor } from './cursor';
import { string, unsignedInteger } from './literals';
import { columnList, identifier } from './names';
import { optionalOptions, plain } from './options';
import { glueRegistry, schemaRegistry, strategy } from './registry';

export function decoding(cursor: Cursor): Decoding {
  return compact({
    format: formats(cursor),
    include: cursor.take('INCLUDE') ? cursor.list(include) : [],
    envelope: cursor.after('ENVELOPE', envelope),
  });
}

export function formats(cursor: Cursor): Formats | undefined {
  if (cursor.take('FORMAT')) return { value: format(cursor) };
  if (!cursor.take('KEY')) return undefined;
  cursor.expect('FORMAT');
  const key = format(cursor);
  cursor.expect('VALUE FORMAT');
  return { key, value: format(cursor) };
}

function format(cursor: Cursor): Format {
  switch (cursor.takeOneOf('AVRO', 'PROTOBUF', 'REGEX', 'CSV', 'JSON', 'TEXT', 'BYTES')) {
    case 'AVRO':
      return avro(cursor);
    case 'PROTOBUF':
      return protobuf(cursor);
    case 'REGEX':
      return { type: 'regex', pattern: string(cursor) };
    case 'CSV':
      return csv(cursor);
    case 'JSON':
      return { type: cursor.take('ARRAY') ? 'json-array' : 'json' };
    case 'TEXT':
      return { type: 'text' };
    case 'BYTES':
      return { type: 'bytes' };
    case undefined:
      return cursor.expected('AVRO, PROTOBUF, REGEX, CSV, JSON, TEXT, or BYTES');
  }
}

function csv(cursor: Cursor): Format {
  cursor.expect('WITH');
  const columns = cursor.takeOneOf('HEADER', 'HEADERS') ? columnList(cursor) : unsignedInteger(cursor);
  if (typeof columns === 'number') cursor.expect('COLUMNS');
  const delimiter = cursor.after('DELIMITED BY', string) ?? ',';
  if (Buffer.byteLength(delimiter) !== 1) cursor.expected('one-character string');
  return { type: 'csv', columns, delimiter };
}

function avro(cursor: Cursor): Format {
  cursor.expect('USING');
  if (cursor.take('SCHEMA')) {
    return {
      type: 'avro-inline',
      schema: string(cursor),
      options: optionalOptions(cursor, plain('CONFLUENT WIRE FORMAT')),
    };
  }
  if (cursor.take('AWS GLUE SCHEMA REGISTRY')) return { type: 'avro', registry: glueRegistry(cursor) };
  if (!cursor.take('CONFLUENT SCHEMA REGISTRY'))
    cursor.expected('CONFLUENT SCHEMA REGISTRY, AWS GLUE SCHEMA REGISTRY, or SCHEMA');
  const registry = compact({
    ...schemaRegistry(cursor, 'avro'),
    keyStrategy: cursor.after('KEY STRATEGY', strategy),
    valueStrategy: cursor.after('VALUE STRATEGY', strategy),
  });
  return { type: 'avro', registry };
}

function protobuf(cursor: Cursor): Format {
  if (cursor.take('USING CONFLUENT SCHEMA REGISTRY')) {
    return { type: 'protobuf', registry: schemaRegistry(cursor, 'protobuf') };
  }
  if (!cursor.take('MESSAGE')) cursor.expected('CONFLUENT SCHEMA REGISTRY or MESSAGE');
  const message = string(cursor);
  cursor.expect('USING SCHEMA');
  return { type: 'protobuf-inline', message, schema: string(cursor) };
}

/** `'key' AS alias [BYTES]`, after the word `HEADER`. */
export function header(cursor: Cursor): { key: string; alias: string; bytes: boolean } {
  const key = string(cursor);
  cursor.expect('AS');
  return { key, alias: identifier(cursor), bytes: cursor.take('BYTES') };
}

function include(cursor: Cursor): Include {
  const type = cursor.choose({
    KEY: 'key',
    TIMESTAMP: 'timestamp',
    PARTITION: 'partition',
    OFFSET: 'offset',
    HEADERS: 'headers',
    HEADER: 'header',
  } as const);
  return type === 'header'
    ? { type, ...header(cursor) }
    : compact({ type, alias: cursor.after('AS', identifier) });
}

function envelope(cursor: Cursor): Envelope {
  if (cursor.take('NONE')) return { type: 'none' };
  if (cursor.take('DEBEZIUM')) return { type: 'debezium' };
  if (cursor.take('MATERIALIZE')) return { type: 'materialize' };
  if (!cursor.take('UPSERT')) cursor.expected('NONE, UPSERT, or MATERIALIZE');
  return cursor.at('(')
    ? { type: 'upsert', inlineErrors: cursor.parenthesized(inlineErrors) }
    : { type: 'upsert' };
}

function inlineErrors(cursor: Cursor): Envelope['inlineErrors'] {
  const inline = (): Envelope['inlineErrors'] => {
    cursor.expect('INLINE');
    return compact({ alias: cursor.after('AS', identifier) });
  };
  cursor.expect('VALUE DECODING ERRORS');
  cursor.take('=');
  return cursor.at('(') ? cursor.parenthesized(inline) : inline();
}
