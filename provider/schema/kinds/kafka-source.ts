import { plainExport } from '../../../core/model';
import { resource } from '../define';
import { extra, longInteger, option, repeated, text, unreadable } from '../fields';
import { itemName, reference, referenceTo } from '../names';
import { attributesOf, optionsOf } from '../options';
import { atMostOne } from '../rules';
import { given } from '../values';
import { DECODING, DECODING_RULES, decodingAttributes, decodingOf } from './decoding';
import { SOURCE, connectionOf, exportsAmong, noTables, sourceAttributes, sourceOf } from './source-parts';

const KAFKA = {
  topic: option('TOPIC', text('The topic. Changing it replaces the source.')),
  start_offset: option('START OFFSET', repeated(longInteger('Where to start in each partition.'))).optional(),
  start_timestamp: unreadable(
    option(
      'START TIMESTAMP',
      longInteger('Where to start, in milliseconds since 1970 or, if negative, ago. It applies at creation.'),
    ),
  ).optional(),
  group_id_prefix: extra(option('GROUP ID PREFIX', text('The prefix of its consumer group.'))).optional(),
  topic_metadata_refresh_interval: extra(
    option('TOPIC METADATA REFRESH INTERVAL', text('How often to look for new partitions.')),
  ).optional(),
};

export const kafkaSource = resource({
  type: 'source_kafka',
  kind: 'source',
  accepts: ({ ingestion }) => ingestion.connector === 'kafka',
  summary:
    'A Kafka source. With a format, an envelope or an include it is a legacy source, and holds the data itself.',
  attributes: {
    ...SOURCE,
    kafka_connection: reference('The connection to read through.'),
    ...KAFKA,
    ...DECODING,
    no_tables: noTables,
  },
  rules: [
    ...DECODING_RULES,
    atMostOne('start_offset', 'start_timestamp'),
    ...['format', 'value_format', 'envelope'].map((name) => atMostOne('no_tables', name)),
  ],
  toModel: (attributes, { exportsOf }) => {
    const data = decodingOf(attributes);
    const { format, envelope, include } = data.decoding;
    const legacy =
      format !== undefined || envelope !== undefined || include.length + data.columnNames.length > 0;
    const options = optionsOf(KAFKA, attributes);
    const source = sourceOf(
      attributes,
      { connector: 'kafka', connection: itemName(attributes.kafka_connection), options },
      legacy,
    );
    if (source.syntax === 'tables' || attributes.no_tables)
      return { ...source, exportNames: exportsOf?.(source.name) };
    return [source, { ...plainExport(source.name, source.name, [], 'primary'), ...data }];
  },
  fromModel: (live, parts) => {
    const [primary] = exportsAmong(parts);
    return {
      ...sourceAttributes(live, primary),
      kafka_connection: referenceTo(connectionOf(live)),
      ...attributesOf(KAFKA, live.ingestion.options),
      ...given(primary, decodingAttributes),
    };
  },
});
