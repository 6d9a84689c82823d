import type { z } from 'zod';
import type { Sink } from '../../../core/model';
import type { SinkOutput } from '../../../core/sql';
import { type Attributes, type Strict, resource } from '../define';
import { block, choice, extra, flag, integer, option, text, textMap, texts, withDefault } from '../fields';
import {
  IN_CLUSTER,
  ITEM,
  item,
  itemAttributes,
  itemName,
  nameAttributes,
  nameOf,
  reference,
  referenceTo,
  sqlIdentifier,
  writtenIdentifier,
} from '../names';
import { attributesOf, optionsOf } from '../options';
import { atMostOne, exactlyOne, needs, together } from '../rules';
import { given, unlessEmpty } from '../values';
import { formatBlocks, formatsOf } from './formats';
import { sinkFormat, sinkFormatBlock, sinkFormatOf } from './sink-formats';

const SINK = {
  ...ITEM,
  ...IN_CLUSTER,
  from: reference('The relation to write out.'),
  key: texts('The columns that identify a row, as SQL identifiers.').optional(),
  key_not_enforced: withDefault(
    flag('Take the key on trust, where the server cannot prove it unique.'),
    false,
  ),
  snapshot: withDefault(flag('Whether to start with the rows that are there already.'), true),
};

const SNAPSHOT = { snapshot: option('SNAPSHOT', SINK.snapshot) };

function sinkOf(attributes: Attributes<typeof SINK>, output: SinkOutput, fields: z.ZodRawShape = {}): Sink {
  const columns = unlessEmpty((attributes.key ?? []).map(sqlIdentifier));
  return {
    kind: 'sink',
    ...item(attributes),
    cluster: attributes.cluster_name,
    from: nameOf(attributes.from),
    output: { ...output, key: columns && { columns, notEnforced: attributes.key_not_enforced } },
    withOptions: optionsOf({ ...fields, ...SNAPSHOT }, attributes),
  };
}

function sinkAttributes(live: Sink): Partial<z.input<Strict<typeof SINK>>> {
  return {
    ...itemAttributes(live),
    ...attributesOf(SNAPSHOT, live.withOptions),
    cluster_name: live.cluster,
    from: nameAttributes(live.from),
    key: live.output.key?.columns.map(writtenIdentifier),
    key_not_enforced: live.output.key?.notEnforced,
  };
}

const KAFKA = {
  topic: option('TOPIC', text('The topic to write to.')),
  compression_type: option(
    'COMPRESSION TYPE',
    choice(['none', 'gzip', 'snappy', 'lz4', 'zstd'], 'How to compress messages.'),
  ).optional(),
  topic_replication_factor: option(
    'TOPIC REPLICATION FACTOR',
    integer('Used if the sink creates the topic.'),
  ).optional(),
  topic_partition_count: option(
    'TOPIC PARTITION COUNT',
    integer('Used if the sink creates the topic.'),
  ).optional(),
  topic_config: option('TOPIC CONFIG', textMap('Used if the sink creates the topic.')).optional(),
  partition_by: option(
    'PARTITION BY',
    text("A SQL expression that chooses each row's partition."),
    'expression',
  ).optional(),
  progress_group_id_prefix: extra(
    option('PROGRESS GROUP ID PREFIX', text('The prefix of the group that reads its progress.')),
  ).optional(),
  transactional_id_prefix: extra(
    option('TRANSACTIONAL ID PREFIX', text('The prefix of its transactional id.')),
  ).optional(),
  topic_metadata_refresh_interval: extra(
    option('TOPIC METADATA REFRESH INTERVAL', text('How often to look for new partitions.')),
  ).optional(),
};

export const kafkaSink = resource({
  type: 'sink_kafka',
  kind: 'sink',
  accepts: ({ output }) => output.connector === 'kafka',
  summary: "A sink that writes a relation's changes to a Kafka topic.",
  attributes: {
    ...SINK,
    kafka_connection: reference('The connection to write through.'),
    ...KAFKA,
    headers: text('The column that holds the headers, as a SQL identifier.').optional(),
    format: sinkFormat('The format of key and value.'),
    key_format: extra(sinkFormat('The format of the key.')),
    value_format: extra(sinkFormat('The format of the value.')),
    envelope: block(
      'How changes become messages.',
      {
        upsert: flag("Each message is its key's new row."),
        debezium: flag('Each has the row before and after.'),
      },
      atMostOne('upsert', 'debezium'),
    ).optional(),
  },
  rules: [
    atMostOne('format', 'value_format'),
    together('key_format', 'value_format'),
    needs('key_not_enforced', 'key'),
  ],
  toModel: ({ envelope, ...attributes }) =>
    sinkOf(attributes, {
      connector: 'kafka',
      connection: itemName(attributes.kafka_connection),
      options: optionsOf(KAFKA, attributes),
      headers: given(attributes.headers, sqlIdentifier),
      format: formatsOf(attributes, sinkFormatOf),
      envelope: (['debezium', 'upsert'] as const).find((type) => envelope?.[type]),
    }),
  fromModel: (live) => ({
    ...sinkAttributes(live),
    ...attributesOf(KAFKA, live.output.options),
    ...formatBlocks(live.output.format, sinkFormatBlock),
    kafka_connection: referenceTo(live.output.connection),
    headers: given(live.output.headers, writtenIdentifier),
    envelope: given(live.output.envelope, (type) => ({ [type]: true })),
  }),
});

const ICEBERG = {
  namespace: option('NAMESPACE', text('The namespace of the Iceberg table.')),
  table: option('TABLE', text('The Iceberg table.')),
};

const COMMITS = {
  commit_interval: option('COMMIT INTERVAL', text('How often to commit, such as `1m`. It changes in place.')),
};

export const icebergSink = resource({
  type: 'sink_iceberg',
  kind: 'sink',
  accepts: ({ output }) => output.connector === 'iceberg',
  summary: 'A sink that keeps an Iceberg table up to date with a relation.',
  attributes: {
    ...SINK,
    snapshot: extra(SINK.snapshot),
    iceberg_catalog_connection: reference('The connection to the catalog.'),
    aws_connection: reference(
      'An AWS connection to write files with. Servers from v26.29 need none.',
    ).optional(),
    ...ICEBERG,
    ...COMMITS,
    append: extra(flag('Append each change as a row, and take no `key`.')),
  },
  rules: [exactlyOne('append', 'key')],
  toModel: (attributes) =>
    sinkOf(
      attributes,
      {
        connector: 'iceberg',
        connection: itemName(attributes.iceberg_catalog_connection),
        options: optionsOf(ICEBERG, attributes),
        awsConnection: given(attributes.aws_connection, itemName),
        mode: attributes.append ? 'append' : 'upsert',
      },
      COMMITS,
    ),
  fromModel: (live) => ({
    ...sinkAttributes(live),
    ...attributesOf(ICEBERG, live.output.options),
    ...attributesOf(COMMITS, live.withOptions),
    iceberg_catalog_connection: referenceTo(live.output.connection),
    aws_connection: given(live.output.awsConnection, referenceTo),
    append: live.output.mode === 'append' || undefined,
  }),
});
