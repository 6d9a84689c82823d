import type { CreateStatement, CreateType } from '../ast/create';
import type { Option, OptionValue } from '../ast/parts';
import { createCluster, createReplica } from './cluster';
import { createConnection } from './connection';
import { compact, type Cursor, type Reader } from './cursor';
import { dataType } from './data-type';
import { expressionText } from './expression';
import { takeKind } from './kinds';
import { string } from './literals';
import { dottedName, identifier, ifNotExists, inCluster, itemName } from './names';
import { assigned, definitions, options, type OptionTable, plain, withOptions } from './options';
import { createSink } from './sink';
import { createSource } from './source';
import { createSubsource, createTable } from './table';
import { createIndex, createMaterializedView, createView } from './view';

export const NETWORK_POLICY_OPTIONS: OptionTable = {
  RULES: definitions(plain('ACTION', 'ADDRESS', 'DIRECTION')),
};

const ROLE_FLAGS = ['SUPERUSER', 'LOGIN', 'INHERIT', 'CREATECLUSTER', 'CREATEDB', 'CREATEROLE'];

const CREATES: Readonly<Record<string, Reader<CreateStatement>>> = {
  DATABASE: (cursor) =>
    compact({ type: 'create-database', ifExists: ifNotExists(cursor), name: [identifier(cursor)] }),
  SCHEMA: (cursor) =>
    compact({ type: 'create-schema', ifExists: ifNotExists(cursor), name: dottedName(cursor) }),
  'CLUSTER REPLICA': createReplica,
  CLUSTER: createCluster,
  'NETWORK POLICY': (cursor) => ({
    type: 'create-network-policy',
    name: [identifier(cursor)],
    options: options(cursor, NETWORK_POLICY_OPTIONS),
  }),
  ROLE: (cursor) => ({ type: 'create-role', name: [identifier(cursor)], options: roleAttributes(cursor) }),
  SECRET: createSecret,
  CONNECTION: createConnection,
  SOURCE: createSource,
  SUBSOURCE: createSubsource,
  SINK: createSink,
  'METRIC SINK': createMetricSink,
  TYPE: createType,
  INDEX: (cursor) => createIndex(cursor, false),
  'DEFAULT INDEX': (cursor) => createIndex(cursor, true),
};

/** After the word `CREATE`. */
export function create(cursor: Cursor): CreateStatement {
  if (cursor.at('USER')) {
    cursor.fail(
      'CREATE USER is not supported, for more information consult the documentation at ' +
        'https://materialize.com/docs/sql/create-role/#details',
    );
  }
  return (takeKind(cursor, CREATES) ?? createRelation)(cursor);
}

function createRelation(cursor: Cursor): CreateStatement {
  const orReplace = cursor.take('OR REPLACE');
  if (cursor.take('MATERIALIZED VIEW')) return createMaterializedView(cursor, orReplace, false);
  if (cursor.take('REPLACEMENT MATERIALIZED VIEW')) return createMaterializedView(cursor, orReplace, true);
  const temporary = cursor.takeOneOf('TEMP', 'TEMPORARY') !== undefined;
  if (cursor.take('VIEW')) return createView(cursor, orReplace, temporary);
  if (orReplace) {
    cursor.expected(
      temporary
        ? 'VIEW after CREATE OR REPLACE TEMPORARY'
        : '[TEMPORARY] VIEW, or MATERIALIZED VIEW after CREATE OR REPLACE',
    );
  }
  if (cursor.take('TABLE')) return createTable(cursor, temporary);
  return cursor.expected(
    temporary
      ? 'TABLE, or VIEW after CREATE TEMPORARY'
      : 'DATABASE, SCHEMA, ROLE, TYPE, INDEX, SINK, SOURCE, [TEMPORARY] TABLE, SECRET, ' +
          '[OR REPLACE] [TEMPORARY] VIEW, or [OR REPLACE] MATERIALIZED VIEW after CREATE',
  );
}

export function roleAttributes(cursor: Cursor): Option[] {
  cursor.take('WITH');
  const attributes: Option[] = [];
  for (;;) {
    const flag = ROLE_FLAGS.find((name) => cursor.atOneOf(name, `NO${name}`));
    if (flag) {
      attributes.push({
        name: flag,
        value: { type: 'boolean', value: cursor.oneOf(flag, `NO${flag}`) === flag },
      });
    } else if (cursor.take('PASSWORD NULL')) attributes.push({ name: 'PASSWORD' });
    else if (cursor.take('PASSWORD'))
      attributes.push({ name: 'PASSWORD', value: { type: 'string', value: string(cursor) } });
    else return attributes;
  }
}

function createSecret(cursor: Cursor): CreateStatement {
  const head = { ifExists: ifNotExists(cursor), name: dottedName(cursor) };
  cursor.expect('AS');
  return compact({ type: 'create-secret', ...head, value: secretValue(cursor) });
}

export function secretValue(cursor: Cursor): OptionValue {
  const first = cursor.peek();
  const sql = expressionText(cursor);
  return first?.kind === 'string' && cursor.peek(-1) === first
    ? { type: 'string', value: first.value }
    : { type: 'expression', sql };
}

function createMetricSink(cursor: Cursor): CreateStatement {
  const head = { ifExists: ifNotExists(cursor), name: dottedName(cursor), cluster: inCluster(cursor) };
  cursor.expect('FROM');
  const from = itemName(cursor);
  return compact({
    type: 'create-metric-sink',
    ...head,
    from,
    withOptions: withOptions(cursor, plain('PREFIX')),
  });
}

function createType(cursor: Cursor): CreateType {
  const head = { type: 'create-type', name: dottedName(cursor), options: [], fields: [] } as const;
  const type = assigned((): OptionValue => ({ type: 'data-type', dataType: dataType(cursor) }));
  cursor.expect('AS');
  if (cursor.take('LIST'))
    return { ...head, category: 'list', options: options(cursor, { 'ELEMENT TYPE': type }) };
  if (cursor.take('MAP')) {
    return { ...head, category: 'map', options: options(cursor, { 'KEY TYPE': type, 'VALUE TYPE': type }) };
  }
  return {
    ...head,
    category: 'row',
    fields: cursor.tuple(() => ({ name: identifier(cursor), dataType: dataType(cursor) })),
  };
}
