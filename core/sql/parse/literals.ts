import type { OptionValue } from '../ast/parts';
import { quoteString } from '../quote';
import type { Cursor } from './cursor';

export type Literal = Extract<OptionValue, { type: 'string' | 'number' | 'boolean' | 'expression' }>;

const FIELDS = ['YEAR', 'MONTH', 'DAY', 'HOUR', 'MINUTE', 'SECOND'];

export function string(cursor: Cursor): string {
  return cursor.takeKind('string') ?? cursor.expected('literal string');
}

function digits(cursor: Cursor, what: string, type: 'i64' | 'u64'): string {
  const text = cursor.takeKind('number') ?? cursor.expected(what);
  const failure = `Could not parse '${text}' as ${type}`;
  if (!/^\d+$/.test(text)) cursor.refuse(`${failure}: invalid digit found in string`);
  if (BigInt(text) >= 2n ** (type === 'i64' ? 63n : 64n)) {
    cursor.refuse(`${failure}: number too large to fit in target type`);
  }
  return text;
}

export function unsignedInteger(cursor: Cursor): number {
  return Number(digits(cursor, 'literal unsigned integer', 'u64'));
}

export function integer(cursor: Cursor): number {
  const negative = cursor.take('-');
  const size = Number(digits(cursor, 'literal integer', 'i64'));
  return negative ? 0 - size : size;
}

function intervalField(cursor: Cursor): string | undefined {
  const field = FIELDS.find((name) => cursor.atOneOf(name, `${name}S`));
  if (field) cursor.index++;
  return field;
}

/** What may follow the string of an interval, as the server prints it: `DAY`, `HOUR TO SECOND(3)`, or nothing. */
function intervalQualifier(cursor: Cursor, value: string): string {
  const start = cursor.offset;
  const first = intervalField(cursor);
  if (!first) return '';
  const second = cursor.after(
    'TO',
    () => intervalField(cursor) ?? cursor.expected(`one of ${FIELDS.join(' or ')}`),
  );
  if (second && FIELDS.indexOf(first) >= FIELDS.indexOf(second)) {
    cursor.fail(
      `Invalid field range in INTERVAL '${value}' ${first} TO ${second}; ` +
        `the value in the position of ${first} should be more significant than ${second}.`,
      start,
    );
  }
  const last = second ?? first;
  const precision = last === 'SECOND' && cursor.at('(') ? `(${cursor.parenthesized(unsignedInteger)})` : '';
  if (second && first !== 'YEAR') return `${first} TO ${last}${precision}`;
  return last === 'SECOND' && !precision ? '' : last + precision;
}

/** After the word `INTERVAL`. */
export function intervalSql(cursor: Cursor): string {
  const value = string(cursor);
  return `INTERVAL ${quoteString(value)} ${intervalQualifier(cursor, value)}`.trimEnd();
}

/** An interval as one string: `'2' HOURS` is `2 hour`. */
export function intervalText(cursor: Cursor): string {
  const value = string(cursor);
  const unit = /(\w+)(\(\d+\))?$/.exec(intervalQualifier(cursor, value))?.[1];
  return unit && /^[\d.]+$/.test(value) ? `${value} ${unit.toLowerCase()}` : value;
}

export function optionalLiteral(cursor: Cursor): Literal | undefined {
  const text = cursor.takeKind('string');
  if (text !== undefined) return { type: 'string', value: text };
  const sign = cursor.peek(1)?.kind === 'number' && cursor.take('-') ? '-' : '';
  const number = cursor.takeKind('number');
  if (number !== undefined) return { type: 'number', value: sign + number };
  const hex = cursor.takeKind('hex-string');
  if (hex !== undefined) return { type: 'expression', sql: `X${quoteString(hex)}` };
  const truth = cursor.takeOneOf('TRUE', 'FALSE');
  if (truth) return { type: 'boolean', value: truth === 'TRUE' };
  if (cursor.take('NULL')) return { type: 'expression', sql: 'NULL' };
  if (cursor.peek(1)?.kind !== 'string' || !cursor.take('INTERVAL')) return undefined;
  return { type: 'expression', sql: intervalSql(cursor) };
}

/** A literal as plain text. */
export function literalText(literal: Literal): string {
  return literal.type === 'expression' ? literal.sql : String(literal.value);
}

export function duration(cursor: Cursor): string {
  if (cursor.take('INTERVAL')) return intervalText(cursor);
  return literalText(optionalLiteral(cursor) ?? cursor.expected('a value'));
}
