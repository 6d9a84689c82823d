import { isTerm, type Phrase, type TypeTerm } from '../ast/phrase';
import { bracket, commas, dotted, group, ident, SPACE, stack, words } from '../print/phrases';
import { builtinCall } from './call';
import type { Cursor } from './cursor';
import { dataType } from './data-type';
import { atIdentifier, dottedName, identifier } from './names';
import { parenthesized, primary } from './primary';

/** From the loosest to the tightest. */
export const Binds = {
  none: 0,
  or: 1,
  and: 2,
  not: 3,
  is: 4,
  comparison: 5,
  like: 6,
  other: 7,
  sum: 8,
  product: 9,
  collate: 10,
  sign: 11,
  postfix: 12,
} as const;

const LIKES = ['IN', 'BETWEEN', 'LIKE', 'ILIKE'] as const;

const STRENGTHS = new Map<string, number>(
  (
    [
      [Binds.or, ['OR']],
      [Binds.and, ['AND']],
      [Binds.is, ['IS', 'ISNULL']],
      [Binds.comparison, ['=', '<', '<=', '<>', '>', '>=']],
      [Binds.like, LIKES],
      [Binds.other, ['OPERATOR']],
      [Binds.sum, ['+', '-']],
      [Binds.product, ['*', '/', '%']],
      [Binds.collate, ['COLLATE', 'AT']],
      [Binds.postfix, ['::', '[', '.']],
    ] as const
  ).flatMap(([strength, symbols]) => symbols.map((symbol) => [symbol, strength] as const)),
);

export function expression(cursor: Cursor): Phrase {
  return operand(cursor, Binds.none);
}

export function expressionText(cursor: Cursor): string {
  return cursor.text(expression);
}

/** An expression whose operators all bind tighter than `floor`. */
export function operand(cursor: Cursor, floor: number): Phrase {
  return continueExpression(cursor, cursor.nested(primary), floor);
}

export function continueExpression(cursor: Cursor, first: Phrase, floor: number): Phrase {
  return cursor.nested(() => {
    let left = first;
    for (let next = strength(cursor); next > floor; next = strength(cursor)) {
      const content = infix(cursor, left, next);
      left = isTerm(content) ? content : { type: 'compound', content };
    }
    return left;
  });
}

function strength(cursor: Cursor): number {
  if (cursor.at('NOT')) return LIKES.some((word) => cursor.at(word, 1)) ? Binds.like : Binds.none;
  return STRENGTHS.get(cursor.symbol()) ?? (cursor.peek()?.kind === 'operator' ? Binds.other : Binds.none);
}

export function typeTerm(cursor: Cursor): TypeTerm {
  const start = cursor.offset;
  return { type: 'data-type', dataType: dataType(cursor), span: cursor.spanFrom(start) };
}

function infix(cursor: Cursor, left: Phrase, binds: number): Phrase {
  const operator = cursor.takeKind('operator') ?? cursor.after('OPERATOR', qualifiedOperator);
  if (operator !== undefined) {
    return { type: 'operation', operator, left, right: quantified(cursor) ?? operand(cursor, binds) };
  }
  if (cursor.at('[')) return subscript(cursor, left);
  const symbol = cursor.takeOneOf('AND', 'OR', '::', '.', 'ISNULL', 'IS', 'AT', 'COLLATE');
  switch (symbol) {
    case 'AND':
    case 'OR':
      return bracket(left, symbol, operand(cursor, binds), SPACE);
    case '::':
      return { type: 'cast', value: left, to: typeTerm(cursor) };
    case '.':
      return { type: 'field', value: left, name: cursor.take('*') ? '*' : ident(field(cursor)) };
    case 'ISNULL':
      return bracket(left, 'IS', 'NULL', SPACE);
    case 'IS':
      return bracket(left, cursor.take('NOT') ? 'IS NOT' : 'IS', predicate(cursor), SPACE);
    case 'AT':
      cursor.expect('TIME ZONE');
      return builtinCall('timezone', [operand(cursor, binds), left]);
    case 'COLLATE':
      return words(left, 'COLLATE', dotted(dottedName(cursor)));
    case undefined:
      return membership(cursor, left);
  }
}

export function field(cursor: Cursor): string {
  return atIdentifier(cursor) ? identifier(cursor) : cursor.expected("an identifier or a '*' after '.'");
}

function qualifiedOperator(cursor: Cursor): string {
  return cursor.parenthesized(() => {
    let schema = '';
    while (atIdentifier(cursor)) {
      schema += `"${identifier(cursor).replaceAll('"', '""')}".`;
      cursor.expect('.');
    }
    const operator = cursor.at('=') ? undefined : cursor.takeKind('operator');
    return `OPERATOR(${schema}${operator ?? cursor.expected('operator')})`;
  });
}

function predicate(cursor: Cursor): Phrase {
  if (cursor.take('DISTINCT')) {
    cursor.expect('FROM');
    return words('DISTINCT FROM', expression(cursor));
  }
  return (
    cursor.takeOneOf('NULL', 'TRUE', 'FALSE', 'UNKNOWN') ??
    cursor.expected('NULL, NOT NULL, TRUE, NOT TRUE, FALSE, NOT FALSE, UNKNOWN, NOT UNKNOWN after IS')
  );
}

/** `ANY (…)` or `ALL (…)` */
function quantified(cursor: Cursor): Phrase | undefined {
  const word = cursor.takeOneOf('ANY', 'ALL', 'SOME');
  if (!word) return undefined;
  const { items } = parenthesized(cursor);
  if (items.length > 1)
    cursor.refuse(`${word} requires a single expression or subquery, not an expression list`);
  return [word === 'ALL' ? 'ALL (' : 'ANY (', items, ')'];
}

function membership(cursor: Cursor, left: Phrase): Phrase {
  const not = cursor.take('NOT') ? 'NOT ' : '';
  const word = cursor.oneOf(...LIKES);
  if (word === 'IN')
    return group([left, SPACE, bracket(`${not}IN (`, commas(parenthesized(cursor).items), ')')]);
  if (word === 'BETWEEN') {
    const low = operand(cursor, Binds.like);
    cursor.expect('AND');
    return stack(left, not + word, stack(low, 'AND', operand(cursor, Binds.like)));
  }
  const right = quantified(cursor);
  if (right) {
    return { type: 'operation', operator: `${not ? '!' : ''}~~${word === 'ILIKE' ? '*' : ''}`, left, right };
  }
  const pattern = operand(cursor, Binds.like);
  return words(
    left,
    not + word,
    pattern,
    cursor.take('ESCAPE') && words('ESCAPE', operand(cursor, Binds.like)),
  );
}

function subscript(cursor: Cursor, value: Phrase): Phrase {
  const positions: Phrase[] = [];
  while (cursor.take('[')) {
    const from = cursor.at(':') ? '' : expression(cursor);
    positions.push(cursor.take(':') ? [from, ':', cursor.at(']') ? '' : expression(cursor)] : from);
    cursor.expect(']');
  }
  // After a bare cast, the brackets would read as an array type.
  return {
    type: 'subscript',
    value: isTerm(value, 'cast') ? { type: 'parentheses', content: value } : value,
    positions,
  };
}

export function sortKey(cursor: Cursor): Phrase {
  return words(expression(cursor), sortOrder(cursor));
}

export function sortOrder(cursor: Cursor): string | undefined {
  const direction = cursor.takeOneOf('ASC', 'DESC');
  const nulls = cursor.after('NULLS', () => `NULLS ${cursor.oneOf('FIRST', 'LAST')}`);
  return direction && nulls ? `${direction} ${nulls}` : (direction ?? nulls);
}
