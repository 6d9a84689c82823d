import type { Phrase, Relation } from '../ast/phrase';
import { ALWAYS_RESERVED, RESERVED_AS_TABLE_ALIAS } from '../keywords';
import { bracket, hang, ident, oneLine, optionalTuple, tuple, words } from '../print/phrases';
import { call, tableCall } from './call';
import type { Cursor } from './cursor';
import { expression } from './expression';
import { atIdentifier, columnList, defined, identifier, itemName, optionalColumnList } from './names';
import { atQuery, query, subselect } from './query';
import { type Scope, selectOf } from '../query/scope';

export function alias(cursor: Cursor, reserved: ReadonlySet<string>): string | undefined {
  if (cursor.atOneOf('OF', 'AS OF')) return undefined;
  if (cursor.take('AS'))
    return atIdentifier(cursor) ? identifier(cursor) : cursor.expected('an identifier after AS');
  const symbol = cursor.symbol();
  return atIdentifier(cursor) && !reserved.has(symbol) && !ALWAYS_RESERVED.has(symbol)
    ? identifier(cursor)
    : undefined;
}

interface AliasRules {
  /** It may list names for the columns. */
  readonly columns?: boolean;
  /** The select list that gives the aliased table its columns. */
  readonly select?: Scope;
  /** The alias of a function may name its one column too, so it is not the query's alone. */
  readonly namesColumn?: boolean;
}

export function tableAlias(
  cursor: Cursor,
  { columns = true, select, namesColumn }: AliasRules = {},
): Phrase | undefined {
  const name = alias(cursor, RESERVED_AS_TABLE_ALIAS);
  if (name === undefined) return undefined;
  const term = namesColumn ? ident(name) : defined(cursor, name, 'range');
  const names = columns ? optionalColumnList(cursor) : [];
  cursor.scope.ranges?.push({ name, select: names.length > 0 ? undefined : select });
  return oneLine(words('AS', term, optionalTuple(names.map(ident))));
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
  cursor.scope.ranges?.push({
    name: named.name.parts.at(-1) ?? '',
    relation: named,
    select: selectOf(named),
  });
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
  const { ranges = [] } = cursor.scope;
  const before = ranges.length;
  const phrase = tableFactor(cursor);
  // No qualifier denotes an entry without a name, but `*` takes its columns.
  if (ranges.length === before) ranges.push({ name: '' });
  return phrase;
}

function tableFactor(cursor: Cursor): Phrase {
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
  return ranged(cursor, named, tableAlias(cursor, { select: selectOf(named) }));
}

/** A subquery, or joins in parentheses. */
function enclosedTable(cursor: Cursor): { phrase: Phrase; isJoin: boolean } {
  const inner = atQuery(cursor, 1) ? subquery(cursor) : cursor.attempt(subquery);
  const phrase = hang(
    bracket('(', inner?.phrase ?? cursor.nested(nestedJoin), ')'),
    tableAlias(cursor, { select: inner?.select }),
  );
  return { phrase, isJoin: !inner };
}

/** Without `LATERAL`, it does not see its neighbours. */
function subquery(cursor: Cursor): { phrase: Phrase; select?: Scope } {
  return cursor.within({ outer: cursor.scope.outer }, () => cursor.parenthesized(subselect));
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
  const as = tableAlias(cursor, { namesColumn: true });
  const after = cursor.take('WITH ORDINALITY');
  if (before && after) cursor.refuse('WITH ORDINALITY specified twice');
  return oneLine(words(functions, (before || after) && 'WITH ORDINALITY', as));
}
