import { parse as parseCsv } from 'csv-parse/sync';
import type { Column, Format } from '../../../core/sql';
import type { TextRow } from '../../engine/engine';
import { nullable, required } from '../types';
import { reasonOf, UpstreamError } from '../upstream';
import { avroFields } from './avro';
import { readRecord, type Field } from './fields';
import { byteaText, utf8 } from './json';
import { protobufFields } from './protobuf';
import { seededSchema, type Side } from './seed';

/** Turns the key or the value of a message into columns. */
export interface Decoder {
  readonly columns: readonly Column[];
  /** Whether a key of this format keeps its own column names. */
  readonly composite: boolean;
  /** Gives no row for what the format passes over: a CSV header, or text that a regex does not match. */
  readonly decode: (bytes: Buffer) => TextRow | undefined;
  readonly fields?: readonly Field[];
}

/** Absent only for a registry that has no schema for that side. */
export function decoderFor(format: Format, side: Side): Decoder | undefined {
  switch (format.type) {
    case 'bytes':
      return single(required('data', 'bytea'), byteaText);
    case 'text':
      return single(required('text', 'text'), utf8);
    case 'json':
      return single(required('data', 'jsonb'), validJson);
    case 'json-array':
      throw new UpstreamError('JSON ARRAY format in sources not yet supported');
    case 'regex':
      return regexDecoder(format.pattern);
    case 'csv':
      return csvDecoder(format.columns, format.delimiter);
    case 'avro-inline':
      return recordDecoder(avroFields(format.schema));
    case 'protobuf-inline':
      return recordDecoder(protobufFields(format.schema, format.message));
    case 'avro':
    case 'protobuf': {
      // Glue names one schema for each format, and seeds it as the value's even for a key.
      const seed = seededSchema(format.registry, format.registry.glue ? 'value' : side);
      if (!seed) return undefined;
      return recordDecoder(
        format.type === 'avro' ? avroFields(seed.schema) : protobufFields(seed.schema, seed.message),
      );
    }
  }
}

function single(column: Column, decode: (bytes: Buffer) => string): Decoder {
  return { columns: [column], composite: false, decode: (bytes) => [decode(bytes)] };
}

function validJson(bytes: Buffer): string {
  try {
    const text = utf8(bytes);
    JSON.parse(text);
    return text;
  } catch (error) {
    throw new Error(`Failed to decode JSON: ${reasonOf(error)}`, { cause: error });
  }
}

export function recordDecoder(fields: readonly Field[]): Decoder {
  return {
    columns: fields.map(({ name, dataType, notNull }) => ({ name, dataType, notNull })),
    composite: true,
    decode: (bytes) => readRecord(fields, utf8(bytes)),
    fields,
  };
}

/** An escape, a character class, or the start of a capturing group with its name. */
const REGEX_PART = /\\.|\[(?:\\.|[^\]\\])*\]|(\()(?:\?<(\w+)>|(?!\?))/g;

function regexDecoder(pattern: string): Decoder {
  // Rust writes flags and group names in ways that JavaScript does not.
  const [prefix = '', flags = ''] = /^\(\?([ims]+)\)/.exec(pattern) ?? [];
  const source = pattern.slice(prefix.length).replaceAll('(?P<', '(?<');
  let regex: RegExp;
  try {
    regex = new RegExp(source, flags);
  } catch (error) {
    throw new UpstreamError(`parsing regex: ${reasonOf(error)}`);
  }
  const groups = [...source.matchAll(REGEX_PART)].filter((part) => part[1]);
  return {
    columns: groups.map((group, index) => nullable(group[2] ?? `column${index + 1}`, 'text')),
    composite: true,
    decode: (bytes) => {
      const match = regex.exec(utf8(bytes));
      return match ? groups.map((_, index) => match[index + 1] ?? null) : undefined;
    },
  };
}

function csvDecoder(columns: number | readonly string[], delimiter: string): Decoder {
  if (typeof columns !== 'number' && columns.length === 0) {
    throw new UpstreamError('CSV WITH HEADER for Kafka sources requires specifying the header columns');
  }
  const names =
    typeof columns === 'number' ? Array.from({ length: columns }, (_, at) => `column${at + 1}`) : columns;
  return {
    columns: names.map((name) => required(name, 'text')),
    composite: true,
    decode: (bytes) => {
      const [row] = parseCsv(utf8(bytes), { delimiter, relax_quotes: true });
      if (row && row.length !== names.length) {
        throw new Error(`CSV error: expected ${names.length} columns, got ${row.length}.`);
      }
      const isHeader = typeof columns !== 'number' && names.every((name, index) => row?.[index] === name);
      return isHeader ? undefined : row;
    },
  };
}
