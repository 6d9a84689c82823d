import { resource } from '../define';
import { block, choice, extra, flag, integer, option, text, textMap } from '../fields';
import { itemName, reference, referenceTo, sqlIdentifier, writtenIdentifier } from '../names';
import { attributesOf, optionsOf } from '../options';
import { atMostOne, needs, together } from '../rules';
import { given } from '../values';
import { formatBlocks, formatsOf } from './formats';
import { sinkFormat, sinkFormatBlock, sinkFormatOf } from './sink-formats';
import { SINK, sinkAttributes, sinkOf } from './sink-parts';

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
