import type { z } from 'zod';
import type { Format, Option } from '../../../core/sql';
import type { Attributes, Strict } from '../define';
import { block, choice, extra, flag, option, repeated, text } from '../fields';
import { itemName, reference, referenceTo } from '../names';
import { attributesOf, optionsOf, textOf } from '../options';
import { exactlyOne } from '../rules';
import { ifTrue } from '../values';
import { glueConnection, registryConnection } from './formats';

const LEVELS = ['BACKWARD', 'FORWARD', 'FULL'].flatMap((level) => [level, `${level}_TRANSITIVE`]);

const compatibility = choice([...LEVELS, 'NONE'], 'The compatibility level to set on the subject.');

const DOC = {
  object: reference('The type or relation that it describes.'),
  doc: text('The text.'),
  key: flag("Only in the key's schema."),
  value: flag("Only in the value's schema."),
};

const AVRO = {
  schema_registry_connection: registryConnection,
  avro_key_fullname: option('AVRO KEY FULLNAME', text("The full name of the key's schema.")).optional(),
  avro_value_fullname: option('AVRO VALUE FULLNAME', text("The full name of the value's schema.")).optional(),
  key_compatibility_level: option('KEY COMPATIBILITY LEVEL', compatibility).optional(),
  value_compatibility_level: option('VALUE COMPATIBILITY LEVEL', compatibility).optional(),
  null_defaults: extra(option('NULL DEFAULTS', flag('Give nullable fields a default of null.'))),
  avro_doc_type: repeated(block('Documentation of a record.', DOC)).optional(),
  avro_doc_column: repeated(
    block('Documentation of a field.', { ...DOC, column: text('The column.') }),
  ).optional(),
};

const GLUE = {
  schema_registry_connection: glueConnection,
  key_schema_name: option(
    'KEY SCHEMA NAME',
    text("The name of the key's schema in the registry."),
  ).optional(),
  value_schema_name: option('VALUE SCHEMA NAME', text("The name of the value's schema.")).optional(),
  key_compatibility_level: AVRO.key_compatibility_level,
  value_compatibility_level: AVRO.value_compatibility_level,
};

const FORMAT = {
  json: flag('JSON.'),
  avro: block('Avro, with schemas in a registry.', AVRO).optional(),
  avro_glue: extra(block('Avro, with schemas in an AWS Glue registry.', GLUE)).optional(),
  text: extra(flag('A single column, as text.')),
  bytes: extra(flag('A single `bytea` column.')),
};

type FormatBlock = Attributes<typeof FORMAT>;

type Doc = Attributes<typeof DOC> & { readonly column?: string };

export const sinkFormat = (description: string): z.ZodOptional<Strict<typeof FORMAT>> =>
  block(description, FORMAT, exactlyOne(...Object.keys(FORMAT))).optional();

function docOption({ object, column, doc, key, value }: Doc): Option {
  const part = key ? 'KEY ' : value ? 'VALUE ' : '';
  return {
    name: `${part}DOC ON ${column === undefined ? 'TYPE' : 'COLUMN'}`,
    on: { item: itemName(object), column },
    value: { type: 'string', value: doc },
  };
}

function docBlocks({ name, on, value }: Option): Doc[] {
  if (!on) return [];
  const parts = { key: ifTrue(name.startsWith('KEY')), value: ifTrue(name.startsWith('VALUE')) };
  return [{ object: referenceTo(on.item), column: on.column, doc: textOf(value) ?? '', ...parts }];
}

export function sinkFormatOf({ avro, avro_glue, ...plain }: FormatBlock): Format {
  if (avro_glue) {
    const connection = itemName(avro_glue.schema_registry_connection);
    return { type: 'avro', registry: { glue: true, connection, options: optionsOf(GLUE, avro_glue) } };
  }
  if (!avro) return { type: plain.json ? 'json' : plain.text ? 'text' : 'bytes' };
  const docs = [...(avro.avro_doc_type ?? []), ...(avro.avro_doc_column ?? [])].map(docOption);
  return {
    type: 'avro',
    registry: {
      connection: itemName(avro.schema_registry_connection),
      options: [...optionsOf(AVRO, avro), ...docs],
    },
  };
}

export function sinkFormatBlock(live: Format): FormatBlock {
  if (live.type !== 'avro') return { [live.type]: true };
  const { glue, connection, options } = live.registry;
  if (glue)
    return {
      avro_glue: { schema_registry_connection: referenceTo(connection), ...attributesOf(GLUE, options) },
    };
  const docs = options.flatMap(docBlocks);
  return {
    avro: {
      schema_registry_connection: referenceTo(connection),
      ...attributesOf(AVRO, options),
      avro_doc_type: docs.filter(({ column }) => column === undefined),
      avro_doc_column: docs.flatMap(({ column, ...doc }) =>
        column === undefined ? [] : [{ column, ...doc }],
      ),
    },
  };
}
