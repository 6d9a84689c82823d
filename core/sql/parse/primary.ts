import { isTerm, type Phrase } from '../ast/phrase';
import { ALWAYS_RESERVED } from '../keywords';
import { bracket, group, hang, SPACE, text, tuple } from '../print/phrases';
import { call, specialCall } from './call';
import type { Cursor } from './cursor';
import { Binds, continueExpression, expression, field, operand, typeTerm } from './expression';
import { intervalSql, optionalLiteral, string } from './literals';
import { atIdentifier, identifier, itemName } from './names';
import { bracketed } from './option-values';
import { atQuery, continueQuery, query, type Query, queryPhrase } from './query';

/** The words that can follow a type's name and still belong to the type. */
const TYPE_CONTINUES = ['VARYING', 'PRECISION', 'WITH', 'WITHOUT', 'LIST', '['];

/** An expression up to its first infix operator. */
export function primary(cursor: Cursor): Phrase {
  const typed = mayBeTypedLiteral(cursor) ? cursor.attempt(typedLiteral) : undefined;
  return typed ?? literal(cursor) ?? prefixed(cursor) ?? construct(cursor) ?? reference(cursor);
}

/** Spares nearly every name the cost of a failed attempt. */
function mayBeTypedLiteral(cursor: Cursor): boolean {
  if (!atIdentifier(cursor)) return cursor.at('[');
  let ahead = 1;
  while (cursor.at('.', ahead)) ahead += 2;
  if (cursor.at('(', ahead)) return cursor.peek(ahead + 1)?.kind === 'number';
  return cursor.peek(ahead)?.kind === 'string' || TYPE_CONTINUES.includes(cursor.symbol(ahead));
}

function typedLiteral(cursor: Cursor): Phrase {
  const to = typeTerm(cursor);
  const { dataType } = to;
  if (
    dataType.type === 'named' &&
    dataType.name.parts.join('.') === 'interval' &&
    !dataType.modifiers.length
  ) {
    return { type: 'literal', sql: intervalSql(cursor) };
  }
  return { type: 'cast', value: text(string(cursor)), to };
}

function literal(cursor: Cursor): Phrase | undefined {
  // The server reads `-0` as an operation, to keep its sign.
  if (cursor.at('-') && Number(cursor.peek(1)?.value) === 0) return undefined;
  const value = optionalLiteral(cursor);
  if (!value) return cursor.takeKind('parameter');
  if (value.type === 'string') return text(value.value);
  return { type: 'literal', sql: value.type === 'expression' ? value.sql : String(value.value) };
}

function prefixed(cursor: Cursor): Phrase | undefined {
  if (cursor.take('NOT'))
    return { type: 'compound', content: group(['NOT', SPACE, operand(cursor, Binds.not)]) };
  const operator = cursor.takeOneOf('-', '+', '~');
  return (
    operator && {
      type: 'operation',
      operator,
      right: operand(cursor, operator === '~' ? Binds.other : Binds.sign),
    }
  );
}

function construct(cursor: Cursor): Phrase | undefined {
  if (cursor.at('(')) return fragmentPhrase(parenthesized(cursor));
  if (cursor.at('[')) return call(cursor, itemName(cursor));
  if (cursor.take('CASE')) return caseExpression(cursor);
  if (cursor.take('CAST')) return cast(cursor);
  if (cursor.take('ARRAY')) return collection(cursor, 'ARRAY');
  const kind = cursor.at('(', 1) || cursor.at('[', 1) ? cursor.takeOneOf('LIST', 'MAP') : undefined;
  return kind ? collection(cursor, kind) : specialCall(cursor);
}

function reference(cursor: Cursor): Phrase {
  if (!cursor.peek()) cursor.fail('Unexpected EOF');
  if (ALWAYS_RESERVED.has(cursor.symbol())) {
    cursor.fail(`expected expression, but found reserved keyword: ${cursor.symbol()}`);
  }
  if (!atIdentifier(cursor)) cursor.expected('an expression');
  const { offset: start, scope } = cursor;
  const parts = [identifier(cursor)];
  while (cursor.take('.')) {
    if (cursor.take('*')) return { type: 'column', qualifier: parts, span: cursor.spanFrom(start), scope };
    parts.push(field(cursor));
  }
  if (cursor.at('(')) return call(cursor, { type: 'item', parts });
  const column = parts.pop();
  return { type: 'column', qualifier: parts, column, span: cursor.spanFrom(start), scope };
}

function caseExpression(cursor: Cursor): Phrase {
  const arms = cursor.at('WHEN') ? [] : [expression(cursor)];
  do {
    cursor.expect('WHEN');
    const condition = expression(cursor);
    cursor.expect('THEN');
    arms.push(hang(hang('WHEN', condition), hang('THEN', expression(cursor))));
  } while (cursor.at('WHEN'));
  if (cursor.take('ELSE')) arms.push(hang('ELSE', expression(cursor)));
  cursor.expect('END');
  return bracket('CASE', hang(...arms), 'END', SPACE);
}

function cast(cursor: Cursor): Phrase {
  return cursor.parenthesized(() => {
    const content = expression(cursor);
    cursor.expect('AS');
    return {
      type: 'cast',
      value: takesCast(content) ? content : { type: 'parentheses', content },
      to: typeTerm(cursor),
    };
  });
}

/** Whether the server prints `CAST(value AS t)` as `value::t`, and not `(value)::t`. */
function takesCast(value: Phrase): boolean {
  if (typeof value === 'string') return true;
  if (isTerm(value, 'column')) return value.column !== undefined;
  return isTerm(value, 'parentheses', 'literal', 'cast', 'call', 'conditional');
}

function collection(cursor: Cursor, kind: 'ARRAY' | 'LIST' | 'MAP'): Phrase {
  if (cursor.at('(')) return { type: 'collect', kind, query: cursor.parenthesized(query) };
  const element = (): Phrase =>
    cursor.at('[') ? cursor.nested(() => collection(cursor, kind)) : expression(cursor);
  if (kind !== 'MAP') return { type: 'sequence', kind, items: bracketed(cursor, element) };
  const entries = bracketed(cursor, () => {
    const key = expression(cursor);
    cursor.expect('=>');
    return [key, element()] as const;
  });
  return { type: 'map', entries };
}

/** What stands between parentheses: expressions, or one query. */
interface Fragment {
  readonly items: readonly Phrase[];
  readonly query?: Query;
}

function fragmentPhrase({ items, query: inner }: Fragment): Phrase {
  return items.length > 1
    ? tuple(items, 'ROW')
    : { type: 'parentheses', content: items, subquery: inner !== undefined };
}

function queryFragment(inner: Query): Fragment {
  return { items: [queryPhrase(inner)], query: inner };
}

/** `((SELECT 1) …` may go on as a query or as an expression, which only the token after the inner one tells. */
export function parenthesized(cursor: Cursor): Fragment {
  return cursor.parenthesized(() => {
    if (atQuery(cursor)) return queryFragment(continueQuery(cursor));
    if (!cursor.at('(')) return { items: cursor.list(expression) };
    const inner = cursor.nested(parenthesized);
    if (inner.query && cursor.atOneOf(')', 'UNION', 'INTERSECT', 'EXCEPT')) {
      return queryFragment(continueQuery(cursor, inner.query));
    }
    const first = continueExpression(cursor, fragmentPhrase(inner), Binds.none);
    return { items: [first, ...(cursor.take(',') ? cursor.list(expression) : [])] };
  });
}
