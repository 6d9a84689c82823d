import type { Binding, Phrase } from '../ast/phrase';
import {
  bracket,
  clause,
  commas,
  group,
  hang,
  ident,
  optionalTuple,
  SPACE,
  stack,
  tuple,
  words,
} from '../print/phrases';
import type { Scope } from '../query/scope';
import { orderBy } from './call';
import type { Cursor } from './cursor';
import { expression, typeTerm } from './expression';
import { relation } from './from';
import { defined, identifier, optionalColumnList } from './names';
import { optionalOptions, plain } from './options';
import { select } from './select';
import { show } from './show';

/** A query in parts, since the clauses after a parenthesized one join its own: `(SELECT 1) LIMIT 1`. */
export interface Query {
  readonly ctes?: Phrase;
  readonly body: Phrase;
  /** What its `ORDER BY` sees. */
  readonly scope: Scope;
  /** The select list that names its columns, which in a set operation is the first. */
  readonly first?: Scope;
  readonly order?: Phrase;
  readonly limit?: { readonly count: Phrase; readonly withTies: boolean };
  readonly offset?: Phrase;
}

const SET_OPERATORS: Readonly<Record<string, number>> = { UNION: 1, EXCEPT: 1, INTERSECT: 2 };

export function atQuery(cursor: Cursor, ahead = 0): boolean {
  return ['WITH', 'SELECT', 'SHOW', 'TABLE', 'VALUES'].includes(cursor.symbol(ahead));
}

export function query(cursor: Cursor): Phrase {
  return queryPhrase(continueQuery(cursor));
}

/** A query, with the select list that names its columns. */
export function subselect(cursor: Cursor): { phrase: Phrase; select?: Scope } {
  const parsed = continueQuery(cursor);
  return { phrase: queryPhrase(parsed), select: parsed.first };
}

export function queryPhrase({ ctes, body, order, limit, offset }: Query): Phrase {
  const skip = clause('OFFSET', offset);
  if (limit?.withTies)
    return stack(ctes, body, order, skip, words('FETCH FIRST', limit.count, 'ROWS WITH TIES'));
  return stack(ctes, body, order, clause('LIMIT', limit?.count), skip);
}

/** Reads a query, or the rest of one whose first operand, in parentheses, has been read. */
export function continueQuery(cursor: Cursor, first?: Query): Query {
  return cursor.nested(() =>
    cursor.within(cursor.scope, () => {
      const ctes = first ? undefined : cursor.after('WITH', withClause);
      const body = setOperations(
        cursor,
        first ? { query: first, enclosed: true } : setOperand(cursor),
        0,
      ).query;
      if (ctes && body.ctes) cursor.fail('multiple WITH clauses not allowed');
      if (body.order && cursor.at('ORDER BY')) cursor.fail('multiple ORDER BY clauses not allowed');
      const order = body.order ?? cursor.within(body.scope, orderBy);
      return limits(cursor, { ...body, ctes: ctes ?? body.ctes, order });
    }),
  );
}

/** Leaves the cursor in a scope that sees the new names. */
function withClause(cursor: Cursor): Phrase {
  if (cursor.take('MUTUALLY')) return recursion(cursor);
  const ctes = cursor.list(() => {
    const name = defined(cursor, identifier(cursor), 'range');
    const columns = optionalColumnList(cursor);
    cursor.expect('AS');
    const { phrase, select: list } = cursor.parenthesized(subselect);
    cursor.scope = { outer: cursor.scope, ctes: [name.name], cte: columns.length > 0 ? undefined : list };
    return [words(name, optionalTuple(columns.map(ident)), 'AS'), SPACE, bracket('(', phrase, ')')];
  });
  return hang('WITH', commas(ctes));
}

function recursion(cursor: Cursor): Phrase {
  cursor.expect('RECURSIVE');
  const options = optionalOptions(
    cursor,
    plain('RECURSION LIMIT', 'RETURN AT RECURSION LIMIT', 'ERROR AT RECURSION LIMIT'),
  );
  const ctes: string[] = [];
  cursor.scope = { outer: cursor.scope, ctes };
  const bindings = cursor.list((): Binding => {
    const { name, span } = defined(cursor, identifier(cursor), 'range');
    ctes.push(name);
    const columns = cursor.tuple(() => ({ name: identifier(cursor), dataType: typeTerm(cursor) }));
    cursor.expect('AS');
    return { name, span, columns, query: cursor.parenthesized(query) };
  });
  return { type: 'recursion', options, bindings };
}

interface Operand {
  readonly query: Query;
  readonly enclosed?: boolean;
}

function setOperand(cursor: Cursor): Operand {
  const { scope } = cursor;
  if (cursor.at('(')) return { query: cursor.parenthesized(() => continueQuery(cursor)), enclosed: true };
  if (cursor.take('SELECT')) {
    const inner = { outer: scope, ranges: [], outputs: [] };
    return { query: { body: cursor.within(inner, select), scope: inner, first: inner } };
  }
  if (cursor.take('VALUES')) {
    return {
      query: { body: hang('VALUES', commas(cursor.list(() => tuple(cursor.tuple(expression))))), scope },
    };
  }
  if (cursor.take('TABLE')) return { query: { body: relation(cursor, 'table'), scope } };
  const start = cursor.offset;
  if (!cursor.take('SHOW')) cursor.expected('SELECT, VALUES, or a subquery in the query body');
  return { query: { body: { type: 'show', statement: show(cursor), sql: cursor.textFrom(start) }, scope } };
}

function operandPhrase({ query: inner, enclosed }: Operand): Phrase {
  return enclosed ? bracket('(', queryPhrase(inner), ')') : inner.body;
}

function setOperations(cursor: Cursor, first: Operand, floor: number): Operand {
  let left = first;
  for (;;) {
    const operator = cursor.symbol();
    const binds = SET_OPERATORS[operator] ?? 0;
    if (binds <= floor) return left;
    cursor.expect(operator);
    const all = cursor.take('ALL');
    if (cursor.take('DISTINCT') && all)
      cursor.refuse('Cannot specify both ALL and DISTINCT in set operation');
    const right = operandPhrase(setOperations(cursor, setOperand(cursor), binds));
    const body = group([operandPhrase(left), SPACE, hang(all ? `${operator} ALL` : operator, right)]);
    left = { query: { body, scope: cursor.scope, first: left.query.first } };
  }
}

function limits(cursor: Cursor, base: Query): Query {
  let { limit, offset } = base;
  for (;;) {
    const word = cursor.takeOneOf('LIMIT', 'OFFSET', 'FETCH');
    if (!word) return { ...base, limit, offset };
    if (word === 'OFFSET') {
      if (offset) cursor.refuse('multiple OFFSET clauses not allowed');
      offset = expression(cursor);
      cursor.takeOneOf('ROW', 'ROWS');
    } else if (limit) cursor.refuse('multiple LIMIT/FETCH clauses not allowed');
    else if (word === 'FETCH') limit = fetchFirst(cursor);
    else if (!cursor.take('ALL')) limit = { count: expression(cursor), withTies: false };
  }
}

function fetchFirst(cursor: Cursor): Query['limit'] {
  cursor.oneOf('FIRST', 'NEXT');
  const count: Phrase = cursor.atOneOf('ROW', 'ROWS') ? { type: 'literal', sql: '1' } : expression(cursor);
  cursor.oneOf('ROW', 'ROWS');
  const ending = cursor.takeOneOf('ONLY', 'WITH TIES') ?? cursor.expected('one of ONLY or WITH TIES');
  return { count, withTies: ending === 'WITH TIES' };
}
