import type { z } from 'zod';
import { type Export, plainExport } from '../../../core/model';
import { type Attributes, type Strict, resource } from '../define';
import type { ResourceDescription } from '../description';
import { extra, flag, identifier, inferred, option, text, texts, unreadable } from '../fields';
import { ITEM, item, itemAttributes, nameAttributes, nameOf, reference } from '../names';
import { STORAGE, attributesOf, optionsOf } from '../options';
import { atMostOne } from '../rules';
import { unlessEmpty } from '../values';
import { DECODING, DECODING_RULES, decodingAttributes, decodingOf } from './decoding';

const TABLE = { ...ITEM, source: reference('The source that feeds it.'), ...STORAGE };

function tableOf(attributes: Attributes<typeof TABLE>, ...upstream: (string | undefined)[]): Export {
  return {
    ...plainExport(
      nameOf(attributes),
      nameOf(attributes.source),
      upstream.filter((part) => part !== undefined),
      'table',
    ),
    ...item(attributes),
    withOptions: optionsOf(STORAGE, attributes),
  };
}

function tableAttributes(live: Export): Partial<z.input<Strict<typeof TABLE>>> {
  return {
    ...itemAttributes(live),
    source: nameAttributes(live.source),
    ...attributesOf(STORAGE, live.withOptions),
  };
}

const CONSTRAINTS = {
  exclude_constraints: extra(
    option(
      'EXCLUDE CONSTRAINTS',
      texts(
        'Upstream keys not to rely on, by name, so that they can be dropped there. Postgres only, from v26.42.',
      ),
    ),
  ).optional(),
  exclude_all_constraints: extra(
    option(
      'EXCLUDE ALL CONSTRAINTS',
      flag('Rely on no upstream key or `NOT NULL`. Postgres only, from v26.42.'),
      'alone',
    ),
  ),
};

const DATABASE_TABLE = {
  ...TABLE,
  upstream_name: identifier('The upstream table.'),
  upstream_schema_name: inferred(identifier('Its schema. Needed where two upstream tables have one name.')),
  text_columns: texts('Columns to ingest as text.').optional(),
  exclude_columns: texts('Columns to leave out.').optional(),
  ...CONSTRAINTS,
};

function databaseTable(type: string, product: string): ResourceDescription<Strict<typeof DATABASE_TABLE>> {
  return resource({
    type: `source_table_${type}`,
    kind: 'export',
    summary: `One upstream table of a ${product} source. It adopts a subsource of the same name, with no DDL.`,
    attributes: DATABASE_TABLE,
    rules: [atMostOne('exclude_constraints', 'exclude_all_constraints')],
    toModel: (attributes) => ({
      ...tableOf(attributes, attributes.upstream_schema_name, attributes.upstream_name),
      textColumns: attributes.text_columns ?? [],
      excludeColumns: attributes.exclude_columns ?? [],
      withOptions: optionsOf({ ...CONSTRAINTS, ...STORAGE }, attributes),
    }),
    fromModel: (live) => ({
      ...tableAttributes(live),
      upstream_name: live.reference.at(-1),
      upstream_schema_name: live.reference.at(-2),
      text_columns: unlessEmpty(live.textColumns),
      exclude_columns: unlessEmpty(live.excludeColumns),
      ...attributesOf(CONSTRAINTS, live.withOptions),
    }),
  });
}

export const postgresTable = databaseTable('postgres', 'Postgres');
export const mysqlTable = databaseTable('mysql', 'MySQL');
export const sqlServerTable = databaseTable('sqlserver', 'SQL Server');

export const kafkaTable = resource({
  type: 'source_table_kafka',
  kind: 'export',
  summary:
    "The messages of a Kafka source's topic, decoded. It adopts a legacy source of the same name, with no DDL.",
  attributes: {
    ...TABLE,
    topic: inferred(text("The topic, which is always the source's.")),
    ...DECODING,
    expose_progress: unreadable(reference('Has no effect: progress belongs to the source.')).optional(),
  },
  rules: DECODING_RULES,
  toModel: (attributes) => ({ ...tableOf(attributes, attributes.topic), ...decodingOf(attributes) }),
  fromModel: (live) => ({
    ...tableAttributes(live),
    topic: live.reference.at(-1),
    ...decodingAttributes(live),
  }),
});

export const loadGeneratorTable = resource({
  type: 'source_table_load_generator',
  kind: 'export',
  summary: 'One output of a load generator. The official provider has no such resource.',
  attributes: {
    ...TABLE,
    upstream_name: inferred(
      identifier('The output, such as `bids`. Needed where the generator has several.'),
    ),
    column_names: DECODING.column_names,
    envelope: DECODING.envelope,
    include_offset: DECODING.include_offset,
  },
  toModel: (attributes) => ({
    ...tableOf(attributes, attributes.upstream_name),
    ...decodingOf({ ...attributes, include_headers: false }),
  }),
  fromModel: (live) => ({
    ...tableAttributes(live),
    upstream_name: live.reference.at(-1),
    ...decodingAttributes(live),
  }),
});
