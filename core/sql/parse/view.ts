import type { CreateIndex, CreateMaterializedView, CreateView } from '../ast/create';
import type { OptionValue } from '../ast/parts';
import { queryText } from '../query/parsed';
import { compact, type Cursor } from './cursor';
import { expressionText, sortOrder } from './expression';
import { intervalText, unsignedInteger } from './literals';
import { dottedName, identifier, ifNotExists, inCluster, itemName, optionalColumnList } from './names';
import { assigned, type OptionTable, plain, RETAIN_HISTORY, withOptions } from './options';

const MATERIALIZED_VIEW_OPTIONS: OptionTable = {
  ...plain('ASSERT NOT NULL', 'PARTITION BY'),
  ...RETAIN_HISTORY,
  REFRESH: assigned(refresh),
};

function refresh(cursor: Cursor): OptionValue {
  switch (cursor.oneOf('ON COMMIT', 'AT', 'AT CREATION', 'EVERY')) {
    case 'ON COMMIT':
      return { type: 'refresh', on: 'commit' };
    case 'AT CREATION':
      return { type: 'refresh', on: 'creation' };
    case 'AT':
      return { type: 'refresh', on: 'time', at: expressionText(cursor) };
    case 'EVERY':
      return compact({
        type: 'refresh',
        on: 'interval',
        every: intervalText(cursor),
        alignedTo: cursor.after('ALIGNED TO', expressionText),
      });
  }
}

function head(cursor: Cursor, orReplace: boolean): Pick<CreateView, 'ifExists' | 'name' | 'columnNames'> {
  return {
    ifExists: orReplace ? 'replace' : ifNotExists(cursor),
    name: dottedName(cursor),
    columnNames: optionalColumnList(cursor),
  };
}

function definition(cursor: Cursor): string {
  cursor.expect('AS');
  return queryText(cursor);
}

export function createView(cursor: Cursor, orReplace: boolean, temporary: boolean): CreateView {
  return compact({
    type: 'create-view',
    ...head(cursor, orReplace),
    temporary: temporary || undefined,
    query: definition(cursor),
  });
}

export function createMaterializedView(
  cursor: Cursor,
  orReplace: boolean,
  replacement: boolean,
): CreateMaterializedView {
  const start = head(cursor, orReplace);
  if (replacement) cursor.expect('FOR');
  const replacementFor = replacement ? itemName(cursor) : undefined;
  const cluster = inCluster(cursor);
  return compact({
    type: 'create-materialized-view',
    ...start,
    replacementFor,
    cluster,
    replica: cursor.after(cluster ? 'REPLICA' : 'IN REPLICA', identifier),
    withOptions: withOptions(cursor, MATERIALIZED_VIEW_OPTIONS),
    query: definition(cursor),
    asOf: cursor.after('AS OF', () => cursor.text(unsignedInteger)),
  });
}

export function createIndex(cursor: Cursor, isDefault: boolean): CreateIndex {
  const ifExists = ifNotExists(cursor);
  const unnamed = cursor.atOneOf('IN', 'ON');
  if (unnamed && ifExists && !isDefault) cursor.expected('index name');
  const name = unnamed ? [] : [identifier(cursor)];
  const cluster = inCluster(cursor);
  cursor.expect('ON');
  const on = itemName(cursor);
  if (cursor.take('USING')) cursor.expect('ARRANGEMENT');
  return compact({
    type: 'create-index',
    name,
    ifExists,
    cluster,
    on,
    keys: isDefault ? undefined : cursor.tupleOrEmpty(indexKey),
    withOptions: cursor.take('WITH ( )') ? [] : withOptions(cursor, RETAIN_HISTORY),
  });
}

/** A key may have a direction, which means nothing. */
function indexKey(cursor: Cursor): string {
  const key = expressionText(cursor);
  sortOrder(cursor);
  return key;
}
