import type { z } from 'zod';
import { HeadwaterError } from '../../../core/errors';
import type { Format, Formats, ReaderStrategy } from '../../../core/sql';
import {
  block,
  choice,
  extra,
  flag,
  identifier,
  integer,
  option,
  repeated,
  text,
  texts,
  unreadable,
} from '../fields';
import { itemName, reference, referenceTo, sqlIdentifier, writtenIdentifier } from '../names';
import { findOption, optionsOf, textOf } from '../options';
import { atMostOne, exactlyOne } from '../rules';
import { given } from '../values';

export const registryConnection = reference('The connection to the schema registry.');

const strategy = (part: string): z.ZodOptional<z.ZodString> =>
  choice(['LATEST', 'ID', 'INLINE'], `Which schema to read the ${part} with.`).optional();

const strategyArgument = (part: string): z.ZodOptional<z.ZodString> =>
  extra(text(`The schema id or the schema that \`${part}_strategy\` needs.`)).optional();

const AVRO = {
  schema_registry_connection: registryConnection,
  key_strategy: strategy('key'),
  key_schema: strategyArgument('key'),
  value_strategy: strategy('value'),
  value_schema: strategyArgument('value'),
};

export const glueConnection = reference('The connection to the AWS Glue schema registry.');

const GLUE = {
  schema_registry_connection: glueConnection,
  schema: option('SCHEMA NAME', identifier('The name of the schema in the registry.')),
};

const CSV = {
  column: integer('How many columns there are.').optional(),
  header: texts('The names in the header, as SQL identifiers.').optional(),
  delimited_by: text('The delimiter, if not a comma.').optional(),
};

const FORMAT = {
  json: flag('JSON, in one `jsonb` column.'),
  text: flag('UTF-8 text.'),
  bytes: flag('The bytes as they are.'),
  avro: block('Avro, with schemas from a registry.', AVRO).optional(),
  avro_glue: extra(block('Avro, with its schema from an AWS Glue registry.', GLUE)).optional(),
  protobuf: block('Protobuf, with schemas from a registry.', {
    schema_registry_connection: registryConnection,
    message: unreadable(text("Has no effect: the server takes the schema's first message.")).optional(),
  }).optional(),
  csv: repeated(block('CSV.', CSV, atMostOne('column', 'header')), { maxItems: 2 }).optional(),
  regex: extra(text('A regular expression whose groups are the columns.')).optional(),
  avro_inline: extra(
    block('Avro, with its schema given here.', {
      schema: text('The schema.'),
      confluent_wire_format: flag('Whether messages start with a schema id.'),
    }),
  ).optional(),
  protobuf_inline: extra(
    block('Protobuf, with its schema given here.', {
      message: text('The message type.'),
      schema: text('The encoded file descriptor set.'),
    }),
  ).optional(),
};

export const format = (description: string): z.ZodOptional<z.ZodObject<typeof FORMAT, z.core.$strict>> =>
  block(description, FORMAT, exactlyOne(...Object.keys(FORMAT))).optional();

type FormatBlock = NonNullable<z.output<ReturnType<typeof format>>>;

function strategyOf(written: string | undefined, argument: string | undefined): ReaderStrategy | undefined {
  const word = written?.toUpperCase();
  if (word === undefined || word === 'LATEST') return word && { type: 'latest' };
  if (argument === undefined || (word === 'ID' && !/^\d+$/.test(argument))) {
    throw new HeadwaterError(
      `the strategy ${word} needs its schema or id, in \`key_schema\` or \`value_schema\``,
    );
  }
  return word === 'ID' ? { type: 'id', id: Number(argument) } : { type: 'inline', schema: argument };
}

function strategyAttributes(part: string, chosen: ReaderStrategy | undefined): object | undefined {
  if (!chosen) return undefined;
  const argument =
    chosen.type === 'inline' ? chosen.schema : chosen.type === 'id' ? String(chosen.id) : undefined;
  return { [`${part}_strategy`]: chosen.type.toUpperCase(), [`${part}_schema`]: argument };
}

export function formatOf({
  avro,
  avro_glue,
  protobuf,
  csv: [csv] = [],
  regex,
  avro_inline,
  protobuf_inline,
  ...plain
}: FormatBlock): Format {
  if (avro) {
    const keyStrategy = strategyOf(avro.key_strategy, avro.key_schema);
    const valueStrategy = strategyOf(avro.value_strategy, avro.value_schema);
    return {
      type: 'avro',
      registry: {
        connection: itemName(avro.schema_registry_connection),
        options: [],
        keyStrategy,
        valueStrategy,
      },
    };
  }
  if (avro_glue) {
    const connection = itemName(avro_glue.schema_registry_connection);
    return { type: 'avro', registry: { glue: true, connection, options: optionsOf(GLUE, avro_glue) } };
  }
  if (protobuf)
    return {
      type: 'protobuf',
      registry: { connection: itemName(protobuf.schema_registry_connection), options: [] },
    };
  if (csv)
    return {
      type: 'csv',
      columns: csv.column ?? csv.header?.map(sqlIdentifier) ?? [],
      delimiter: csv.delimited_by ?? ',',
    };
  if (regex !== undefined) return { type: 'regex', pattern: regex };
  if (avro_inline) {
    const { schema, confluent_wire_format: value } = avro_inline;
    return {
      type: 'avro-inline',
      schema,
      options:
        value === undefined ? [] : [{ name: 'CONFLUENT WIRE FORMAT', value: { type: 'boolean', value } }],
    };
  }
  if (protobuf_inline) return { type: 'protobuf-inline', ...protobuf_inline };
  return { type: plain.json ? 'json' : plain.text ? 'text' : 'bytes' };
}

export function formatBlock(live: Format): FormatBlock {
  switch (live.type) {
    case 'avro':
    case 'protobuf': {
      const { glue, connection, options, keyStrategy, valueStrategy } = live.registry;
      if (glue) {
        const schema = textOf(findOption(options, 'SCHEMA NAME')) ?? '';
        return { avro_glue: { schema_registry_connection: referenceTo(connection), schema } };
      }
      const strategies = {
        ...strategyAttributes('key', keyStrategy),
        ...strategyAttributes('value', valueStrategy),
      };
      return { [live.type]: { schema_registry_connection: referenceTo(connection), ...strategies } };
    }
    case 'csv': {
      const columns =
        typeof live.columns === 'number'
          ? { column: live.columns }
          : { header: live.columns.map(writtenIdentifier) };
      return { csv: [{ ...columns, delimited_by: live.delimiter === ',' ? undefined : live.delimiter }] };
    }
    case 'regex':
      return { regex: live.pattern };
    case 'avro-inline': {
      const wire = given(live.options[0], ({ value }) => value?.type !== 'boolean' || value.value);
      return { avro_inline: { schema: live.schema, confluent_wire_format: wire } };
    }
    case 'protobuf-inline':
      return { protobuf_inline: { message: live.message, schema: live.schema } };
    default:
      return { [live.type]: true };
  }
}

type Split<Block> = Partial<Record<'format' | 'key_format' | 'value_format', Block>>;

/** `format`, or `key_format` with `value_format`. */
export function formatsOf<Block>(
  { format: whole, key_format, value_format }: Split<Block>,
  convert: (block: Block) => Format,
): Formats | undefined {
  return given(whole ?? value_format, (value) => ({
    key: given(key_format, convert),
    value: convert(value),
  }));
}

export function formatBlocks<Block>(
  formats: Formats | undefined,
  convert: (live: Format) => Block,
): Split<Block> {
  if (formats?.key) return { key_format: convert(formats.key), value_format: convert(formats.value) };
  return { format: given(formats?.value, convert) };
}
