import type { z } from 'zod';
import type { Export } from '../../../core/model/resources';
import type { Decoding, Envelope, Include } from '../../../core/sql';
import type { Attributes, Strict } from '../define';
import { block, extra, flag, repeated, text, texts, withDefault } from '../fields';
import { sqlIdentifier, writtenIdentifier } from '../names';
import { atMostOne, needs, together } from '../rules';
import { given, unlessEmpty } from '../values';
import { format, formatBlock, formatBlocks, formatOf, formatsOf } from './formats';

const METADATA = ['key', 'headers', 'partition', 'offset', 'timestamp'] as const;

const alias = text('The name of that column, as a SQL identifier.').optional();

const includedAs = text('The name of that column, as a SQL identifier, if it is included.').optional();

const envelope = block(
  'How messages become inserts, updates and deletes.',
  {
    none: flag('Each message is an insert.'),
    upsert: flag('A message replaces the one with its key; an empty value deletes it.'),
    debezium: flag('Messages are Debezium change events.'),
    upsert_options: block('Options of `upsert`.', {
      value_decoding_errors: block('What to do with a value that does not decode.', {
        inline: block('Report it in a column.', {
          enabled: withDefault(flag('Whether to do so.'), false),
          alias,
        }).optional(),
      }).optional(),
    }).optional(),
  },
  atMostOne('none', 'upsert', 'debezium'),
  needs('upsert_options', 'upsert'),
);

export const headerColumn = block('One header, as a column.', {
  header: text('The name of the header.'),
  alias,
  bytes: flag('Keep it as bytes, and not as text.'),
});

/** How a topic is decoded: the same on a legacy Kafka source and on a table. */
export const DECODING = {
  format: format('The format of the value, or of key and value alike.'),
  key_format: format('The format of the key.'),
  value_format: format('The format of the value.'),
  envelope: envelope.optional(),
  include_key: flag('Add the key as a column.'),
  include_key_alias: includedAs,
  include_headers: withDefault(flag('Add all headers as a column.'), false),
  include_headers_alias: includedAs,
  include_partition: flag('Add the partition as a column.'),
  include_partition_alias: includedAs,
  include_offset: flag('Add the offset as a column.'),
  include_offset_alias: includedAs,
  include_timestamp: flag('Add the timestamp as a column.'),
  include_timestamp_alias: includedAs,
  include_header: extra(repeated(headerColumn)).optional(),
  include_order: extra(
    texts('The order of the included columns, if not key, headers, partition, offset, timestamp, header.'),
  ).optional(),
  column_names: extra(texts('Other names for the columns, in order.')).optional(),
};

export const DECODING_RULES = [atMostOne('format', 'value_format'), together('key_format', 'value_format')];

function envelopeOf({
  none,
  upsert,
  debezium,
  upsert_options,
}: z.output<typeof envelope>): Envelope | undefined {
  const inline = upsert_options?.value_decoding_errors?.inline;
  if (upsert)
    return {
      type: 'upsert',
      inlineErrors: inline?.enabled ? { alias: given(inline.alias, sqlIdentifier) } : undefined,
    };
  if (debezium) return { type: 'debezium' };
  return none ? { type: 'none' } : undefined;
}

function envelopeBlock({ type, inlineErrors }: Envelope): z.input<typeof envelope> {
  const inline = inlineErrors && { enabled: true, alias: given(inlineErrors.alias, writtenIdentifier) };
  return { [type]: true, upsert_options: inline && { value_decoding_errors: { inline } } };
}

export function headerOf({
  header,
  alias: name,
  bytes = false,
}: z.output<typeof headerColumn>): Omit<Extract<Include, { type: 'header' }>, 'type'> {
  return { key: header, alias: given(name, sqlIdentifier) ?? header, bytes };
}

export function headerBlock({
  key,
  alias: name,
  bytes,
}: ReturnType<typeof headerOf>): z.input<typeof headerColumn> {
  return { header: key, alias: writtenIdentifier(name), bytes: bytes || undefined };
}

function inOrder(include: readonly Include[], order: readonly string[] = []): Include[] {
  const rest = [...include];
  const first = order.flatMap((type) => {
    const index = rest.findIndex((entry) => entry.type === type);
    return index < 0 ? [] : rest.splice(index, 1);
  });
  return [...first, ...rest];
}

export function decodingOf(
  attributes: Attributes<typeof DECODING>,
): Pick<Export, 'decoding' | 'columnNames'> {
  const include: Include[] = [
    ...METADATA.filter((type) => attributes[`include_${type}`]).map((type) => ({
      type,
      alias: given(attributes[`include_${type}_alias`], sqlIdentifier),
    })),
    ...(attributes.include_header ?? []).map((header) => ({ type: 'header' as const, ...headerOf(header) })),
  ];
  const decoding: Decoding = {
    format: formatsOf(attributes, formatOf),
    include: inOrder(include, attributes.include_order),
    envelope: given(attributes.envelope, envelopeOf),
  };
  return { decoding, columnNames: attributes.column_names ?? [] };
}

export function decodingAttributes({
  decoding,
  columnNames,
}: Export): Partial<z.input<Strict<typeof DECODING>>> {
  const { include } = decoding;
  const order = include.map(({ type }) => type);
  const usual = [...METADATA, 'header'].flatMap((type) => order.filter((other) => other === type));
  const flags = include.flatMap(({ type, alias: name }): [string, unknown][] =>
    type === 'header'
      ? []
      : [
          [`include_${type}`, true],
          [`include_${type}_alias`, given(name, writtenIdentifier)],
        ],
  );
  return {
    ...formatBlocks(decoding.format, formatBlock),
    ...Object.fromEntries(flags),
    envelope: given(decoding.envelope, envelopeBlock),
    include_header: include.filter((entry) => entry.type === 'header').map(headerBlock),
    include_order: order.join() === usual.join() ? undefined : order,
    column_names: unlessEmpty(columnNames),
  };
}
