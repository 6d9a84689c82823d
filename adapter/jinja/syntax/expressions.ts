import { LIMITS } from '../limits';
import { integer } from '../values/numbers';
import type { ArithmeticOperator } from '../values/numbers';
import { float } from '../values/value';
import type { Value } from '../values/value';
import type { Cursor } from './cursor';
import type { Argument, Comparison, Expression, Filter } from './tree';

const COMPARISONS: readonly Comparison[] = ['==', '!=', '<', '<=', '>', '>=', 'in'];
/** Loosest first. Unlike Python's, Jinja's `**` groups to the left. */
const OPERATORS: readonly (readonly (ArithmeticOperator | '~')[])[] = [
  ['+', '-'],
  ['~'],
  ['*', '/', '//', '%'],
  ['**'],
];
const CONSTANTS = new Map<string, Value>(
  Object.entries({ true: true, True: true, false: false, False: false, none: null, None: null }),
);

/** An expression, or several with commas between them, which make a tuple. */
export function parseTuple(cursor: Cursor, parseItem = parseExpression): Expression {
  const first = parseItem(cursor);
  if (!cursor.sees(',')) return first;
  const items = [first];
  while (cursor.skip(',') && !['}}', '%}', ')'].some((closer) => cursor.sees(closer)))
    items.push(parseItem(cursor));
  return { kind: 'tuple', items, at: first.at };
}

export function parseExpression(cursor: Cursor): Expression {
  return cursor.nested(parseConditional);
}

function parseConditional(cursor: Cursor): Expression {
  let result = parseOr(cursor);
  while (cursor.skip('if')) {
    const condition = parseOr(cursor);
    const otherwise = cursor.skip('else') ? parseExpression(cursor) : undefined;
    result = { kind: 'conditional', condition, then: result, otherwise, at: result.at };
  }
  return result;
}

/** An expression that a following `if` is not part of. */
export function parseOr(cursor: Cursor): Expression {
  let left = parseAnd(cursor);
  while (cursor.skip('or')) left = { kind: 'or', left, right: parseAnd(cursor), at: left.at };
  return left;
}

function parseAnd(cursor: Cursor): Expression {
  let left = parseNot(cursor);
  while (cursor.skip('and')) left = { kind: 'and', left, right: parseNot(cursor), at: left.at };
  return left;
}

function parseNot(cursor: Cursor): Expression {
  const { at } = cursor.token;
  return cursor.skip('not') ? { kind: 'not', operand: cursor.nested(parseNot), at } : parseComparison(cursor);
}

function parseComparison(cursor: Cursor): Expression {
  const first = parseOperation(cursor, 0);
  const { at } = cursor.token;
  const rest: [Comparison, Expression][] = [];
  for (;;) {
    const negated = cursor.sees('not') && cursor.sees('in', 1) && cursor.skip('not');
    const operator = cursor.skipAny(COMPARISONS);
    if (!operator) return rest.length === 0 ? first : { kind: 'compare', first, rest, at };
    rest.push([negated ? 'not in' : operator, parseOperation(cursor, 0)]);
  }
}

function parseOperation(cursor: Cursor, level: number): Expression {
  const operators = OPERATORS[level];
  if (!operators) return parseFiltersAndTests(cursor, parseSigned(cursor));
  let left = parseOperation(cursor, level + 1);
  for (;;) {
    const { at } = cursor.token;
    const operator = cursor.skipAny(operators);
    if (!operator) return left;
    const right = parseOperation(cursor, level + 1);
    left =
      operator === '~'
        ? { kind: 'concat', left, right, at }
        : { kind: 'arithmetic', operator, left, right, at };
  }
}

function parseSigned(cursor: Cursor): Expression {
  const { at } = cursor.token;
  if (cursor.skip('-')) return { kind: 'negative', operand: cursor.nested(parseSigned), at };
  if (cursor.skip('+')) return { kind: 'positive', operand: cursor.nested(parseSigned), at };
  return parsePostfix(cursor);
}

function parsePrimary(cursor: Cursor): Expression {
  const { type, text, at } = cursor.token;
  if (type === 'name') {
    cursor.next();
    const value = CONSTANTS.get(text);
    if (value !== undefined) return { kind: 'constant', value, at };
    cursor.mentions.add(text);
    return { kind: 'name', name: text, at };
  }
  if (type === 'string') {
    let value = '';
    while (cursor.token.type === 'string') value += cursor.next().text;
    return { kind: 'constant', value, at };
  }
  if (type === 'integer' || type === 'float') {
    if (text.length > LIMITS.integerDigits / 2) cursor.fail('this number has too many digits');
    const digits = cursor.next().text.replaceAll('_', '');
    return {
      kind: 'constant',
      value: type === 'float' ? float(Number(digits)) : integer(BigInt(digits)),
      at,
    };
  }
  if (cursor.skip('(')) {
    const inner: Expression = cursor.sees(')') ? { kind: 'tuple', items: [], at } : parseTuple(cursor);
    cursor.expect(')');
    return inner;
  }
  if (cursor.skip('[')) return { kind: 'list', items: cursor.list(']', () => parseExpression(cursor)), at };
  if (cursor.sees('{', 1) || !cursor.skip('{')) return cursor.expected('an expression');
  const entries = cursor.list('}', () => {
    const key = parseExpression(cursor);
    cursor.expect(':');
    return [key, parseExpression(cursor)] as const;
  });
  return { kind: 'dict', entries, at };
}

function parsePostfix(cursor: Cursor): Expression {
  const { at } = cursor.token;
  let subject = parsePrimary(cursor);
  for (;;) {
    if (cursor.skip('.')) {
      subject =
        cursor.token.type === 'integer'
          ? { kind: 'item', subject, key: parsePrimary(cursor), at }
          : { kind: 'attribute', subject, name: cursor.name(), at };
    } else if (cursor.skip('[')) subject = parseSubscript(cursor, subject, at);
    else if (cursor.sees('(')) subject = { kind: 'call', callee: subject, args: parseArguments(cursor), at };
    else return subject;
  }
}

function parseSubscript(cursor: Cursor, subject: Expression, at: number): Expression {
  const bounds: (Expression | undefined)[] = [];
  do bounds.push(cursor.sees(':') || cursor.sees(']') ? undefined : parseTuple(cursor));
  while (bounds.length < 3 && cursor.skip(':'));
  const [key] = bounds;
  const result: Expression =
    bounds.length > 1
      ? { kind: 'slice', subject, bounds, at }
      : { kind: 'item', subject, key: key ?? cursor.expected('an expression'), at };
  cursor.expect(']');
  return result;
}

function parseFiltersAndTests(cursor: Cursor, first: Expression): Expression {
  for (let subject = first; ;) {
    const { at } = cursor.token;
    if (cursor.skip('|')) subject = { kind: 'filter', subject, filter: parseFilter(cursor), at };
    else if (cursor.skip('is')) subject = parseTest(cursor, subject);
    else if (cursor.sees('(')) subject = { kind: 'call', callee: subject, args: parseArguments(cursor), at };
    else return subject;
  }
}

export function parseFilter(cursor: Cursor): Filter {
  const { at } = cursor.token;
  return { name: cursor.name(), args: parseArguments(cursor), at };
}

function parseTest(cursor: Cursor, subject: Expression): Expression {
  const negated = cursor.skip('not');
  const { at } = cursor.token;
  const name = cursor.name();
  const { type, text } = cursor.token;
  const hasBareArgument =
    type === 'symbol'
      ? text === '[' || text === '{'
      : type !== 'name' || !['else', 'or', 'and'].includes(text);
  const args: Argument[] = hasBareArgument
    ? [{ kind: 'positional', value: parsePostfix(cursor) }]
    : parseArguments(cursor);
  const test: Expression = { kind: 'test', subject, name, args, at };
  return negated ? { kind: 'not', operand: test, at } : test;
}

/** The arguments in brackets, if there are any. */
function parseArguments(cursor: Cursor): Argument[] {
  if (!cursor.skip('(')) return [];
  const keywords = new Set<string>();
  return cursor.list(')', (): Argument => {
    const spread = cursor.skipAny(['*', '**']);
    if (spread) return { kind: spread, value: parseExpression(cursor) };
    if (cursor.token.type !== 'name' || !cursor.sees('=', 1)) {
      if (keywords.size > 0) cursor.fail('an argument without a name cannot follow a named one');
      return { kind: 'positional', value: parseExpression(cursor) };
    }
    if (keywords.has(cursor.token.text)) cursor.fail(`the argument '${cursor.token.text}' is given twice`);
    const name = cursor.name();
    keywords.add(name);
    cursor.next();
    return { kind: 'keyword', name, value: parseExpression(cursor) };
  });
}
