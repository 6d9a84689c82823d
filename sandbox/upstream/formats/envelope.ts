import type { Column, Decoding, Include } from '../../../core/sql';
import type { TextRow } from '../../engine/engine';
import { at, type PlacedRow } from '../fixtures/lines';
import type { Message } from '../fixtures/topics';
import { isBuiltin, nullable, required } from '../types';
import { reasonOf, UpstreamError, type Shape } from '../upstream';
import { decoderFor, recordDecoder, type Decoder } from './format';
import { byteaText, canonicalJson, jsonMembers, utf8 } from './json';

/** How one export reads a topic. */
export interface TopicDecoder extends Shape {
  /** What the export holds once it has read these messages. */
  readonly rows: (messages: readonly Message[]) => PlacedRow[];
}

/** Some of an export's columns, and how a message fills them. No row means that the message gives none. */
interface Part {
  readonly columns: readonly Column[];
  readonly read: (message: Message) => TextRow | undefined;
}

/** What an export has that names no format. */
const UNDECODED: Decoder = {
  columns: [nullable('value', 'bytea')],
  composite: false,
  decode: (bytes) => [byteaText(bytes)],
};

export function topicDecoder({ format, include, envelope }: Decoding): TopicDecoder {
  const style = envelope?.type ?? 'none';
  const valueFormat = format?.value ?? { type: 'bytes' };
  // A bare Confluent format brings its key's schema along.
  const keyFormat =
    format?.key ?? ('registry' in valueFormat && !valueFormat.registry.glue ? valueFormat : undefined);
  const key = keyFormat && decoderFor(keyFormat, 'key');
  const value = format ? decoderFor(valueFormat, 'value') : UNDECODED;
  const included = include.find((item) => item.type === 'key');
  if (!value) throw new UpstreamError('the schema registry format has no value schema');
  if (style === 'materialize') throw new UpstreamError('ENVELOPE MATERIALIZE is not available');
  if (!key && style !== 'none') {
    throw new UpstreamError('ENVELOPE [DEBEZIUM] UPSERT requires that KEY FORMAT be specified');
  }
  if (!key && included) {
    throw new UpstreamError('INCLUDE KEY requires specifying KEY FORMAT .. VALUE FORMAT, got bare FORMAT');
  }
  if (style === 'debezium' && included) {
    throw new UpstreamError(
      'Cannot use INCLUDE KEY with ENVELOPE DEBEZIUM: Debezium values include all keys.',
    );
  }

  const keys =
    key && (included || style === 'upsert') ? [keyPart(key, included?.alias, style === 'upsert')] : [];
  const values = valuePart(style === 'debezium' ? afterImage(value) : value);
  const parts = [
    ...keys,
    envelope?.inlineErrors ? withInlineErrors(values, envelope.inlineErrors.alias ?? 'error') : values,
    ...include.flatMap(metadataPart),
  ];
  const columns = parts.flatMap((part) => part.columns);
  const keyNames = (keys[0] ?? key)?.columns.map((column) => column.name) ?? [];
  const unmatched = keyNames.find((name) => !columns.some((column) => column.name === name));
  if (style === 'debezium' && unmatched !== undefined) {
    throw new UpstreamError(`Value schema missing primary key column: ${unmatched}`);
  }
  return {
    columns,
    keys: style === 'none' ? [] : [keyNames],
    rows: (messages) =>
      (key && style !== 'none' ? latestByKey(messages, key) : messages).flatMap((message) => {
        if (message.value === null) return [];
        const pieces = decodeAt(message, () => parts.map((part) => part.read(message)));
        return pieces.every((piece) => piece !== undefined)
          ? [{ place: message.place, row: pieces.flat() }]
          : [];
      }),
  };
}

function decodeAt<Result>(message: Message, decode: () => Result): Result {
  return at(`Decode error: ${message.place}`, decode);
}

/** Only the last value of a key is decoded, so a later message mends a bad one, as on the server. */
function latestByKey(messages: readonly Message[], key: Decoder): Message[] {
  const latest = new Map<string, Message>();
  const isJson = key.columns.every((column) => isBuiltin(column.dataType, 'jsonb'));
  for (const message of messages) {
    const row = decodeAt(message, () => message.key && key.decode(message.key));
    latest.set(
      JSON.stringify(row?.map((text) => (isJson && text !== null ? canonicalJson(text) : text)) ?? null),
      message,
    );
  }
  const keyless = latest.get('null');
  if (keyless?.value) {
    throw new UpstreamError(
      `Envelope error: Upsert: ${keyless.place}: record with NULL key in UPSERT source`,
    );
  }
  return [...latest.values()];
}

function keyPart(key: Decoder, alias: string | undefined, notNull: boolean): Part {
  const name = alias ?? (key.composite ? undefined : 'key');
  const columns = key.columns.map((column) => ({ ...column, notNull: notNull && column.notNull }));
  const decode = (message: Message): TextRow =>
    (message.key && key.decode(message.key)) ?? columns.map(() => null);
  if (name === undefined) return { columns, read: decode };
  if (columns.length === 1) return { columns: columns.map((column) => ({ ...column, name })), read: decode };
  return {
    columns: [required(name, 'jsonb')],
    read: (message) => {
      const row = decode(message);
      return [JSON.stringify(Object.fromEntries(columns.map((column, index) => [column.name, row[index]])))];
    },
  };
}

function valuePart({ columns, decode }: Decoder): Part {
  return { columns, read: ({ value }) => (value ? decode(value) : undefined) };
}

/** A Debezium value holds the row in `after`, which is null for a deletion. */
function afterImage({ fields }: Decoder): Decoder {
  if (!fields) throw new UpstreamError('ENVELOPE DEBEZIUM requires that VALUE FORMAT is set to AVRO');
  const nested = fields.find((field) => field.name === 'after')?.nested?.();
  if (!nested) throw new UpstreamError("'after' column missing from debezium input");
  const row = recordDecoder(nested);
  return {
    ...row,
    decode: (bytes) => {
      const after = jsonMembers(utf8(bytes)).get('after') ?? 'null';
      return after === 'null' ? undefined : row.decode(Buffer.from(after));
    },
  };
}

function withInlineErrors({ columns, read }: Part, name: string): Part {
  return {
    columns: [nullable(name, 'jsonb'), ...columns.map((column) => ({ ...column, notNull: false }))],
    read: (message) => {
      try {
        const row = read(message);
        return row && [null, ...row];
      } catch (error) {
        return [JSON.stringify({ description: reasonOf(error) }), ...columns.map(() => null)];
      }
    },
  };
}

function metadataPart(include: Include): Part[] {
  const name = include.alias ?? include.type;
  const part = (column: Column, read: (message: Message) => string | null): Part[] => [
    { columns: [column], read: (message) => [read(message)] },
  ];
  switch (include.type) {
    case 'key':
      return [];
    case 'partition':
      return part(required(name, 'int4'), ({ partition }) => String(partition));
    case 'offset':
      return part(required(name, 'uint8'), ({ offset }) => String(offset));
    case 'timestamp':
      return part(required(name, 'timestamp'), ({ timestamp }) => new Date(timestamp).toISOString());
    case 'headers':
      return part(required(name, 'jsonb'), ({ headers }) =>
        JSON.stringify([...headers].map(([key, value]) => ({ key, value: value && byteaText(value) }))),
      );
    case 'header':
      return part(nullable(name, include.bytes ? 'bytea' : 'text'), ({ headers }) => {
        const value = headers.get(include.key);
        return value ? (include.bytes ? byteaText : utf8)(value) : null;
      });
  }
}
