import type { Copy, Select, Subscribe } from '../ast/statement';
import { compact, type Cursor } from './cursor';
import { expression, expressionText, sortKey } from './expression';
import { columnList, itemName, optionalColumnList } from './names';
import { itemValue, options, type OptionTable, plain, withOptions } from './options';
import { query } from './query';

const COPY_OPTIONS: OptionTable = {
  ...plain('FORMAT', 'DELIMITER', 'NULL', 'ESCAPE', 'QUOTE', 'HEADER'),
  'AWS CONNECTION': itemValue,
  ...plain('MAX FILE SIZE', 'FILES', 'PATTERN'),
};

export function selectStatement(cursor: Cursor): Select {
  const enclosed = cursor.at('(');
  return compact({ type: 'select', sql: cursor.text(query), asOf: enclosed ? undefined : asOf(cursor) });
}

export function asOf(cursor: Cursor): string | undefined {
  if (!cursor.take('AS')) return undefined;
  cursor.expect('OF');
  cursor.take('AT LEAST');
  return expressionText(cursor);
}

export function subscribe(cursor: Cursor): Subscribe {
  const start = cursor.offset;
  cursor.expect('SUBSCRIBE');
  cursor.take('TO');
  const to = cursor.at('(') ? cursor.parenthesized(() => cursor.text(query)) : itemName(cursor);
  const shaped = output(cursor);
  const given = withOptions(cursor, plain('PROGRESS', 'SNAPSHOT'));
  asOf(cursor);
  cursor.after('UP TO', expression);
  if (!shaped) output(cursor);
  return { type: 'subscribe', to, options: given, sql: cursor.textFrom(start) };
}

function output(cursor: Cursor): boolean {
  if (cursor.take('WITHIN TIMESTAMP ORDER BY')) return cursor.list(sortKey).length > 0;
  if (!cursor.take('ENVELOPE')) return false;
  cursor.oneOf('UPSERT', 'DEBEZIUM');
  cursor.expect('( KEY');
  columnList(cursor);
  cursor.expect(')');
  return true;
}

export function copy(cursor: Cursor): Copy {
  const start = cursor.offset;
  cursor.expect('COPY');
  const into = cursor.take('INTO');
  const relation = cursor.at('(')
    ? cursor.parenthesized(() => (cursor.at('SUBSCRIBE') ? subscribe(cursor) : copiedQuery(cursor)))
    : itemName(cursor);
  const columns = relation.type === 'item' ? optionalColumnList(cursor) : [];
  const direction = cursor.choose({ FROM: 'from', TO: 'to' } as const);
  if (direction === 'from' && relation.type !== 'item') cursor.refuse('queries not allowed in COPY FROM');
  if (direction === 'to' && into) cursor.fail('Expected identifier, found INTO', start);
  return compact({
    type: 'copy',
    direction,
    relation,
    columns,
    target: cursor.take(direction === 'from' ? 'STDIN' : 'STDOUT') ? undefined : expressionText(cursor),
    options: cursor.take('WITH') || cursor.at('(') ? options(cursor, COPY_OPTIONS) : [],
    sql: cursor.textFrom(start),
  });
}

function copiedQuery(cursor: Cursor): Select {
  return cursor.at('SHOW') ? cursor.fail('unsupported query in COPY') : selectStatement(cursor);
}
