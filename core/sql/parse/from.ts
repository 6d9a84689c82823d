import type { Phrase, Relation } from '../ast/phrase';
import { ALWAYS_RESERVED, RESERVED_AS_TABLE_ALIAS } from '../keywords';
import { bracket, hang, ident, oneLine, optionalTuple, tuple, words } from '../print/phrases';
import { call, tableCall } from './call';
import type { Cursor } from './cursor';
import { expression } from './expression';
import { atIdentifier, columnList, identifier, itemName, optionalColumnList } from './names';
import { atQuery, query } from './query';

export function alias(cursor: Cursor, reserved: ReadonlySet<string>): string | undefined {
  if (cursor.atOneOf('OF', 'AS OF')) return undefined;
  if (cursor.take('AS'))
    return atIdentifier(cursor) ? identifier(cursor) : cursor.expected('an identifier after AS');
  const symbol = cursor.symbol();
  return atIdentifier(cursor) && !reserved.has(symbol) && !ALWAYS_RESERVED.has(symbol)
    ? identifier(cursor)
    : undefined;
}

export function tableAlias(cursor: Cursor, { columns = true } = {}): Phrase | undefined {
  const name = alias(cursor, RESERVED_AS_TABLE_ALIAS);
  if (name === undefined) return undefined;
  cursor.scope.ranges?.push({ name });
  return oneLine(words('AS', ident(name), columns && optionalTuple(optionalColumnList(cursor).map(ident))));
}

export function relation(cursor: Cursor, position: Relation['position']): Relation {
  const { offset: start, scope } = cursor;
  return {
    type: 'relation',
    name: itemName(cursor),
    position,
    aliased: false,
    span: cursor.spanFrom(start),
    scope,
  };
}

/** Brings a relation into scope, under its alias or else its own name. */
export function ranged(cursor: Cursor, named: Relation, as: Phrase | undefined): Phrase {
  if (as) return hang({ ...named, aliased: true }, as);
  cursor.scope.ranges?.push({ name: named.name.parts.at(-1) ?? '', relation: named });
  return named;
}

export function joinedTables(cursor: Cursor): Phrase {
  return hang(table(cursor), ...joins(cursor));
}

function joins(cursor: Cursor): Phrase[] {
  const found: Phrase[] = [];
  for (let next = join(cursor); next; next = join(cursor)) found.push(next);
  return found;
}

function join(cursor: Cursor): Phrase | undefined {
  const natural = cursor.take('NATURAL');
  if (cursor.at('OUTER')) cursor.expected('LEFT, RIGHT, or FULL');
  const side = cursor.takeOneOf('LEFT', 'RIGHT', 'FULL');
  const cross = !side && !natural && cursor.take('CROSS');
  if (side) cursor.take('OUTER');
  else if (!cross && !cursor.take('INNER') && !cursor.at('JOIN')) {
    return natural ? cursor.expected('a join type after NATURAL') : undefined;
  }
  cursor.expect('JOIN');
  const title = words(natural && 'NATURAL', cross && 'CROSS', side, 'JOIN');
  return natural || cross
    ? oneLine(words(title, table(cursor)))
    : hang(title, table(cursor), constraint(cursor));
}

function constraint(cursor: Cursor): Phrase {
  if (cursor.take('ON')) return hang('ON', expression(cursor));
  if (!cursor.take('USING')) cursor.expected('ON, or USING after JOIN');
  return hang(tuple(columnList(cursor).map(ident), 'USING '), tableAlias(cursor, { columns: false }));
}

function table(cursor: Cursor): Phrase {
  const lateral = cursor.take('LATERAL');
  if (cursor.take('ROWS FROM')) {
    const calls = cursor.tuple(() => call(cursor, itemName(cursor)));
    return functionTable(cursor, tuple(calls, 'ROWS FROM '));
  }
  if (cursor.at('(')) {
    if (!lateral) return enclosedTable(cursor).phrase;
    return hang(bracket('LATERAL (', cursor.parenthesized(query), ')'), tableAlias(cursor));
  }
  const named = relation(cursor, 'from');
  if (lateral || cursor.at('(')) return functionTable(cursor, tableCall(cursor, named.name));
  return ranged(cursor, named, tableAlias(cursor));
}

/** A subquery, or joins in parentheses. */
function enclosedTable(cursor: Cursor): { phrase: Phrase; isJoin: boolean } {
  const inner = atQuery(cursor, 1) ? subquery(cursor) : cursor.attempt(subquery);
  const phrase = hang(bracket('(', inner ?? cursor.nested(nestedJoin), ')'), tableAlias(cursor));
  return { phrase, isJoin: !inner };
}

/** Without `LATERAL`, it does not see its neighbours. */
function subquery(cursor: Cursor): Phrase {
  return cursor.within({ outer: cursor.scope.outer }, () => cursor.parenthesized(query));
}

function nestedJoin(cursor: Cursor): Phrase {
  return cursor.parenthesized(() => {
    const first = cursor.at('(') ? enclosedTable(cursor) : { phrase: table(cursor), isJoin: false };
    const rest = joins(cursor);
    return rest.length > 0 || first.isJoin ? hang(first.phrase, ...rest) : cursor.expected('joined table');
  });
}

function functionTable(cursor: Cursor, functions: Phrase): Phrase {
  const before = cursor.take('WITH ORDINALITY');
  const as = tableAlias(cursor);
  const after = cursor.take('WITH ORDINALITY');
  if (before && after) cursor.refuse('WITH ORDINALITY specified twice');
  return oneLine(words(functions, (before || after) && 'WITH ORDINALITY', as));
}
