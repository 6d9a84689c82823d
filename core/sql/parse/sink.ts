import type { CreateSink } from '../ast/create';
import type { SinkOutput } from '../ast/parts';
import { compact, type Cursor } from './cursor';
import { expressionText } from './expression';
import { formats } from './format';
import { columnList, dottedName, identifier, ifNotExists, inCluster, itemName } from './names';
import { assigned, optionalOptions, type OptionTable, plain, withOptions } from './options';

export const SINK_OPTIONS = plain('PARTITION STRATEGY', 'SNAPSHOT', 'VERSION', 'COMMIT INTERVAL');

const KAFKA_OPTIONS: OptionTable = {
  ...plain('COMPRESSION TYPE'),
  'PARTITION BY': assigned((cursor) => ({ type: 'expression', sql: expressionText(cursor) })),
  ...plain('PROGRESS GROUP ID PREFIX', 'TOPIC', 'TOPIC METADATA REFRESH INTERVAL', 'TOPIC PARTITION COUNT'),
  ...plain('TOPIC REPLICATION FACTOR', 'TOPIC CONFIG', 'LEGACY IDS', 'TRANSACTIONAL ID PREFIX'),
};

export function createSink(cursor: Cursor): CreateSink {
  const ifExists = ifNotExists(cursor);
  const unnamed = cursor.at('IN CLUSTER') || (cursor.at('FROM') && !cursor.at('FROM FROM'));
  const name = unnamed ? [] : dottedName(cursor);
  const cluster = inCluster(cursor);
  cursor.expect('FROM');
  const from = itemName(cursor);
  cursor.expect('INTO');
  const output = cursor.choose({ 'KAFKA CONNECTION': kafka, 'ICEBERG CATALOG CONNECTION': iceberg })(cursor);
  return compact({
    type: 'create-sink',
    name,
    ifExists,
    cluster,
    from,
    output,
    withOptions: withOptions(cursor, SINK_OPTIONS),
  });
}

function key(cursor: Cursor): SinkOutput['key'] {
  if (cursor.at('KEY FORMAT') || !cursor.take('KEY')) return undefined;
  return { columns: columnList(cursor), notEnforced: cursor.take('NOT ENFORCED') };
}

function kafka(cursor: Cursor): SinkOutput {
  return compact({
    connector: 'kafka',
    connection: itemName(cursor),
    options: optionalOptions(cursor, KAFKA_OPTIONS),
    key: key(cursor),
    headers: cursor.after('HEADERS', identifier),
    format: formats(cursor),
    envelope: cursor.after('ENVELOPE', () =>
      cursor.take('UPSERT')
        ? 'upsert'
        : cursor.take('DEBEZIUM')
          ? 'debezium'
          : cursor.expected('UPSERT, DEBEZIUM'),
    ),
  });
}

function iceberg(cursor: Cursor): SinkOutput {
  const connection = itemName(cursor);
  const options = optionalOptions(cursor, plain('NAMESPACE', 'TABLE'));
  return compact({
    connector: 'iceberg',
    connection,
    options,
    awsConnection: cursor.after('USING AWS CONNECTION', itemName),
    key: key(cursor),
    mode: cursor.after('MODE', () =>
      cursor.take('UPSERT') ? 'upsert' : cursor.take('APPEND') ? 'append' : cursor.expected('UPSERT, APPEND'),
    ),
  });
}
