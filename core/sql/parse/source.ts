import type { CreateSource, CreateWebhook } from '../ast/create';
import type { ForClause, Ingestion, TableSelection } from '../ast/parts';
import { compact, type Cursor } from './cursor';
import { decoding } from './format';
import { columnList, dottedName, identifier, ifNotExists, inCluster, itemName } from './names';
import {
  optionalOptions,
  type OptionTable,
  plain,
  qualifiedColumns,
  RETAIN_HISTORY,
  withOptions,
} from './options';
import { webhookRequest } from './webhook';

export const SOURCE_OPTIONS: OptionTable = { ...plain('TIMESTAMP INTERVAL'), ...RETAIN_HISTORY };

const COLUMN_OPTIONS: OptionTable = { 'TEXT COLUMNS': qualifiedColumns, 'EXCLUDE COLUMNS': qualifiedColumns };

export const ADD_SUBSOURCE_OPTIONS: OptionTable = { ...COLUMN_OPTIONS, 'IGNORE COLUMNS': qualifiedColumns };

const CONNECTOR_OPTIONS: Readonly<Record<Ingestion['connector'], OptionTable>> = {
  postgres: { ...plain('DETAILS', 'PUBLICATION'), ...COLUMN_OPTIONS },
  mysql: { ...plain('DETAILS'), ...ADD_SUBSOURCE_OPTIONS },
  'sql-server': { ...plain('DETAILS'), ...COLUMN_OPTIONS },
  kafka: plain(
    'GROUP ID PREFIX',
    'START OFFSET',
    'START TIMESTAMP',
    'TOPIC',
    'TOPIC METADATA REFRESH INTERVAL',
  ),
  'load-generator': plain(
    ...['AS OF', 'UP TO', 'SCALE FACTOR', 'TICK INTERVAL', 'MAX CARDINALITY', 'KEYS', 'SNAPSHOT ROUNDS'],
    ...['TRANSACTIONAL SNAPSHOT', 'VALUE SIZE', 'SEED', 'PARTITIONS', 'BATCH SIZE'],
  ),
};

export function createSource(cursor: Cursor): CreateSource | CreateWebhook {
  const head = { ifExists: ifNotExists(cursor), name: dottedName(cursor) };
  const columns = sourceColumns(cursor);
  const cluster = inCluster(cursor);
  cursor.expect('FROM');
  if (cursor.take('WEBHOOK')) {
    return compact({
      type: 'create-webhook',
      ...head,
      form: 'source',
      cluster,
      request: webhookRequest(cursor),
    });
  }
  return compact({
    type: 'create-source',
    ...head,
    ...columns,
    cluster,
    ingestion: ingestion(cursor),
    decoding: decoding(cursor),
    for: forClause(cursor),
    progress: cursor.after('EXPOSE PROGRESS AS', itemName),
    withOptions: withOptions(cursor, SOURCE_OPTIONS),
  });
}

function sourceColumns(cursor: Cursor): Pick<CreateSource, 'columnNames' | 'key'> {
  const columnNames: string[] = [];
  let key: string[] | undefined;
  const element = (): void => {
    if (key && cursor.at('PRIMARY KEY')) cursor.fail('Multiple key constraints not allowed');
    if (cursor.take('PRIMARY KEY')) {
      key = columnList(cursor);
      cursor.expect('NOT ENFORCED');
    } else columnNames.push(identifier(cursor));
  };
  if (cursor.at('(')) cursor.tuple(element);
  return { columnNames, key };
}

function ingestion(cursor: Cursor): Ingestion {
  const connector = cursor.choose({
    'KAFKA CONNECTION': 'kafka',
    'POSTGRES CONNECTION': 'postgres',
    'SQL SERVER CONNECTION': 'sql-server',
    'MYSQL CONNECTION': 'mysql',
    'LOAD GENERATOR': 'load-generator',
  } as const);
  const table = CONNECTOR_OPTIONS[connector];
  if (connector !== 'load-generator') {
    return { connector, connection: itemName(cursor), options: optionalOptions(cursor, table) };
  }
  const generator = cursor.oneOf('CLOCK', 'COUNTER', 'MARKETING', 'AUCTION', 'TPCH', 'DATUMS', 'KEY VALUE');
  return { connector, generator, options: optionalOptions(cursor, table) };
}

function forClause(cursor: Cursor): ForClause | undefined {
  if (cursor.options.extensions && cursor.takeOneOf('FOR TABLES ( )', 'FOR NO TABLES'))
    return { type: 'none' };
  if (cursor.take('FOR TABLES')) return { type: 'tables', tables: cursor.tuple(tableSelection) };
  if (cursor.take('FOR SCHEMAS')) return { type: 'schemas', schemas: cursor.tuple(identifier) };
  return cursor.take('FOR ALL TABLES') ? { type: 'all' } : undefined;
}

export function tableSelection(cursor: Cursor): TableSelection {
  const reference = dottedName(cursor);
  return cursor.takeOneOf('AS', 'INTO') ? { reference, alias: dottedName(cursor) } : { reference };
}
