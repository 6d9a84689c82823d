import type { AlterAction, ConnectionChange } from '../ast/alter';
import type { CreateConnection } from '../ast/create';
import type { OptionValue, Tunnel } from '../ast/parts';
import { compact, type Cursor } from './cursor';
import { integer, string } from './literals';
import { dottedName, ifNotExists, itemName } from './names';
import { sequence } from './option-values';
import {
  assigned,
  itemValue,
  option,
  optionalOptions,
  optionName,
  options,
  type OptionTable,
  plain,
  withOptions,
} from './options';

/** The grammar takes every option on every type of connection; the planner sorts them out. */
const CONNECTION_OPTIONS: OptionTable = {
  ...plain('ACCESS KEY ID', 'ASSUME ROLE ARN', 'ASSUME ROLE SESSION NAME', 'AVAILABILITY ZONES'),
  'AWS CONNECTION': itemValue,
  'AWS PRIVATELINK': assigned(defaultPrivateLink),
  BROKER: assigned(broker),
  BROKERS: assigned(brokers),
  ...plain('CATALOG TYPE', 'CREDENTIAL', 'DATABASE', 'ENDPOINT'),
  'GCP CONNECTION': itemValue,
  ...plain('HOST', 'PASSWORD', 'PORT'),
  ...plain('PUBLIC KEY 1', 'PUBLIC KEY 2', 'PROGRESS TOPIC', 'PROGRESS TOPIC REPLICATION FACTOR', 'REGION'),
  ...plain('REGISTRY', 'SASL MECHANISMS', 'SASL PASSWORD', 'SASL USERNAME', 'SCOPE', 'SECRET ACCESS KEY'),
  ...plain('SECURITY PROTOCOL', 'SERVICE ACCOUNT KEY', 'SERVICE NAME', 'SESSION TOKEN'),
  'SSH TUNNEL': itemValue,
  ...plain('SSL CERTIFICATE', 'SSL CERTIFICATE AUTHORITY', 'SSL MODE', 'SSL KEY'),
  ...plain('URL', 'USER', 'USERNAME', 'WAREHOUSE'),
};

const VALIDATE = plain('VALIDATE');

function defaultPrivateLink(cursor: Cursor): OptionValue {
  const connection = itemName(cursor);
  const tunnel: Tunnel = { through: 'AWS PRIVATELINK', connection, options: optionalPort(cursor) };
  return { type: 'broker', tunnel };
}

function optionalPort(cursor: Cursor): Tunnel['options'] {
  if (!cursor.take('(')) return [];
  cursor.expect('PORT');
  const port = integer(cursor);
  if (port < 0 || port > 65535) cursor.refuse('Could not parse value into port');
  cursor.expect(')');
  return [{ name: 'PORT', value: { type: 'number', value: String(port) } }];
}

function tunnel(cursor: Cursor): Tunnel {
  const through = cursor.oneOf('AWS PRIVATELINK', 'SSH TUNNEL');
  const connection = itemName(cursor);
  if (through === 'SSH TUNNEL') return { through, connection, options: [] };
  return { through, connection, options: optionalOptions(cursor, plain('AVAILABILITY ZONE', 'PORT')) };
}

function broker(cursor: Cursor): OptionValue {
  return compact({ type: 'broker', address: string(cursor), tunnel: cursor.after('USING', tunnel) });
}

function brokerPattern(cursor: Cursor): OptionValue {
  const address = string(cursor);
  if (address.slice(1, -1).includes('*')) {
    cursor.refuse('pattern may only contain `*` as a leading and/or trailing wildcard');
  }
  cursor.expect('USING');
  if (!cursor.at('AWS')) cursor.expected('AWS');
  return { type: 'broker', address, matching: true, tunnel: tunnel(cursor) };
}

function brokers(cursor: Cursor): OptionValue {
  const list = sequence(cursor, () => cursor.after('MATCHING', brokerPattern) ?? broker(cursor));
  if (list?.type !== 'list') return cursor.expected('one of left parenthesis or left square bracket');
  if (list.values.length > 0) return list;
  cursor.index--;
  return cursor.expected('literal string');
}

export function createConnection(cursor: Cursor): CreateConnection {
  const ifExists = ifNotExists(cursor);
  const name = dottedName(cursor);
  const enclosed = cursor.oneOf('FOR', 'TO') === 'TO';
  return compact({
    type: 'create-connection',
    name,
    ifExists,
    connectionType: cursor.oneOf(
      'AWS',
      'AWS PRIVATELINK',
      'AWS GLUE SCHEMA REGISTRY',
      'GCP',
      'KAFKA',
      'CONFLUENT SCHEMA REGISTRY',
      'POSTGRES',
      'SSH TUNNEL',
      'SQL SERVER',
      'MYSQL',
      'ICEBERG CATALOG',
    ),
    options: enclosed
      ? options(cursor, CONNECTION_OPTIONS)
      : cursor.list(() => option(cursor, CONNECTION_OPTIONS)),
    withOptions: withOptions(cursor, VALIDATE),
  });
}

function change(cursor: Cursor): ConnectionChange {
  const verb = cursor.oneOf('ROTATE KEYS', 'SET', 'RESET', 'DROP');
  if (verb === 'ROTATE KEYS') return { type: 'rotate-keys' };
  return cursor.parenthesized(() =>
    verb === 'SET'
      ? { type: 'set', option: option(cursor, CONNECTION_OPTIONS) }
      : { type: 'drop', name: optionName(cursor, CONNECTION_OPTIONS) },
  );
}

export function changeConnection(cursor: Cursor): AlterAction {
  return {
    type: 'change-connection',
    changes: cursor.list(change),
    withOptions: withOptions(cursor, VALIDATE),
  };
}
