import type { ItemName } from '../ast/parts';
import type { Call, Phrase } from '../ast/phrase';
import { bracket, clause, commas, text, tuple, words } from '../print/phrases';
import type { Cursor, Reader } from './cursor';
import { Binds, expression, operand, sortKey } from './expression';
import { unsignedInteger } from './literals';
import { atIdentifier, identifier } from './names';
import { query } from './query';

export function builtinCall(name: string, args: readonly Phrase[]): Call {
  return { type: 'call', name: { type: 'item', parts: [name] }, distinct: false, args };
}

export function orderBy(cursor: Cursor): Phrase | undefined {
  return clause('ORDER BY', cursor.take('ORDER BY') && commas(cursor.list(sortKey)));
}

function callArguments(cursor: Cursor): Phrase[] {
  if (cursor.take('*')) return ['*'];
  return cursor.at(')') ? [] : cursor.list(expression);
}

/** A function in a `FROM` list takes none of an aggregate's clauses. */
export function tableCall(cursor: Cursor, name: ItemName): Call {
  return { type: 'call', name, distinct: false, args: cursor.parenthesized(callArguments) };
}

export function call(cursor: Cursor, name: ItemName): Call {
  cursor.expect('(');
  const quantifier = cursor.takeOneOf('ALL', 'DISTINCT');
  if (quantifier && cursor.atOneOf('ALL', 'DISTINCT')) {
    cursor.fail(`Cannot specify both ALL and DISTINCT in function: ${name.parts.join('.')}`);
  }
  const distinct = quantifier === 'DISTINCT';
  if (distinct && cursor.at('*')) cursor.fail('DISTINCT * not supported as function args');
  const args = callArguments(cursor);
  const order = args[0] === '*' ? undefined : orderBy(cursor);
  cursor.expect(')');
  const filter = cursor.after('FILTER', filterClause);
  const over = cursor.atOneOf('OVER', 'IGNORE', 'RESPECT') ? window(cursor) : undefined;
  return { type: 'call', name, distinct, args, order, suffix: (filter ?? over) && words(filter, over) };
}

function filterClause(cursor: Cursor): Phrase {
  cursor.expect('( WHERE');
  const condition = expression(cursor);
  cursor.expect(')');
  return ['FILTER (WHERE ', condition, ')'];
}

function window(cursor: Cursor): Phrase {
  const nulls = [cursor.takeOneOf('IGNORE NULLS'), cursor.takeOneOf('RESPECT NULLS')];
  cursor.expect('OVER (');
  const partition = cursor.take('PARTITION BY') && words('PARTITION BY', commas(cursor.list(expression)));
  const definition = words(partition, orderBy(cursor), !cursor.at(')') && frame(cursor));
  cursor.expect(')');
  return words(...nulls, ['OVER (', definition, ')']);
}

function frame(cursor: Cursor): string {
  const unit = cursor.oneOf('ROWS', 'RANGE', 'GROUPS');
  if (!cursor.take('BETWEEN')) return `${unit} ${frameBound(cursor)}`;
  const start = frameBound(cursor);
  cursor.expect('AND');
  return `${unit} BETWEEN ${start} AND ${frameBound(cursor)}`;
}

function frameBound(cursor: Cursor): string {
  if (cursor.take('CURRENT ROW')) return 'CURRENT ROW';
  const distance = cursor.takeOneOf('UNBOUNDED') ?? unsignedInteger(cursor);
  return `${distance} ${cursor.takeOneOf('PRECEDING', 'FOLLOWING') ?? cursor.expected('PRECEDING or FOLLOWING')}`;
}

/** What stands between the parentheses of each call that has a grammar of its own. Most become plain calls. */
const SPECIAL_CALLS: Readonly<Record<string, Reader<Phrase>>> = {
  COALESCE: (cursor) => ({ type: 'conditional', name: 'COALESCE', args: cursor.list(expression) }),
  GREATEST: (cursor) => ({ type: 'conditional', name: 'GREATEST', args: cursor.list(expression) }),
  LEAST: (cursor) => ({ type: 'conditional', name: 'LEAST', args: cursor.list(expression) }),
  NULLIF: (cursor) => ({
    type: 'conditional',
    name: 'NULLIF',
    args: [expression(cursor), following(cursor, ',')],
  }),
  EXISTS: (cursor) => bracket('EXISTS (', query(cursor), ')'),
  ROW: (cursor) => tuple(cursor.at(')') ? [] : cursor.list(expression), 'ROW'),
  POSITION: (cursor) => builtinCall('position', [operand(cursor, Binds.like), following(cursor, 'IN')]),
  EXTRACT: extract,
  NORMALIZE: normalize,
  SUBSTRING: substring,
  TRIM: trim,
};

export function specialCall(cursor: Cursor): Phrase | undefined {
  const read = SPECIAL_CALLS[cursor.symbol()];
  if (!read || !cursor.at('(', 1)) return undefined;
  cursor.index++;
  return cursor.parenthesized(read);
}

function following(cursor: Cursor, syntax: string): Phrase {
  cursor.expect(syntax);
  return expression(cursor);
}

function extract(cursor: Cursor): Phrase {
  const unit = atIdentifier(cursor) ? identifier(cursor) : cursor.takeKind('string');
  return builtinCall('extract', [
    text(unit ?? cursor.expected('extract field token')),
    following(cursor, 'FROM'),
  ]);
}

function normalize(cursor: Cursor): Phrase {
  const value = expression(cursor);
  const form = cursor.take(',') ? cursor.oneOf('NFC', 'NFD', 'NFKC', 'NFKD') : 'NFC';
  return builtinCall('normalize', [value, text(form)]);
}

function substring(cursor: Cursor): Phrase {
  const value = expression(cursor);
  const from = cursor.after('FROM', expression);
  const length = cursor.after('FOR', expression);
  if (length) return builtinCall('substring', [value, from ?? { type: 'literal', sql: '1' }, length]);
  if (from) return builtinCall('substring', [value, from]);
  cursor.expect(',');
  return builtinCall('substring', [value, ...cursor.list(expression)]);
}

function trim(cursor: Cursor): Phrase {
  const side = cursor.takeOneOf('BOTH', 'LEADING', 'TRAILING') ?? 'BOTH';
  const name = { BOTH: 'btrim', LEADING: 'ltrim', TRAILING: 'rtrim' }[side];
  if (cursor.take('FROM')) return builtinCall(name, [expression(cursor)]);
  const first = expression(cursor);
  return builtinCall(name, cursor.take('FROM') ? [expression(cursor), first] : [first]);
}
