import { createHash } from 'node:crypto';
import { isDeepStrictEqual } from 'node:util';
import { types } from 'pg';
import type { Answer } from './connection';
import type { Expectation } from './script';

export interface Mismatch {
  readonly reason: string;
  readonly detail: string;
}

/** Hides what varies between runs, as `$ set-regex` asks. */
export type Mask = (text: string) => string;

const { BOOL, BYTEA, CHAR, FLOAT4, FLOAT8, TIME, TIMESTAMP, TIMESTAMPTZ } = types.builtins;
const BOOL_ARRAY = 1000;
const SHOWN_ROWS = 5;
const BYTE_ESCAPES: Readonly<Record<string, string>> = {
  '\t': 't',
  '\n': 'n',
  '\r': 'r',
  "'": "'",
  '"': '"',
  '\\': '\\',
};

/** Scripts are written in Rust's dialect, which has its own way with flags and named groups. */
export function rustRegex(source: string): RegExp {
  const [prefix = '', flags = ''] = /^\(\?([ims]+)\)/.exec(source) ?? [];
  return new RegExp(source.slice(prefix.length).replaceAll('(?P<', '(?<'), `g${flags}`);
}

function byteText(byte: number): string {
  const character = String.fromCharCode(byte);
  const escape = BYTE_ESCAPES[character];
  if (escape) return `\\${escape}`;
  return byte >= 0x20 && byte < 0x7f ? character : `\\x${byte.toString(16).padStart(2, '0')}`;
}

const booleans = (text: string): string => text.replace(/\b[tf]\b/g, (letter) => String(letter === 't'));
const float = (text: string): string => text.replace('Infinity', 'inf');
const fraction = (text: string): string =>
  text.replace(/(?<=\.)\d+/, (digits) => digits.padEnd(Math.ceil(digits.length / 3) * 3, '0'));

/** Where testdrive's spelling of a value is not the server's. */
const SPELLINGS = new Map<number, (text: string) => string>([
  [BOOL, booleans],
  [BOOL_ARRAY, booleans],
  [BYTEA, (text) => [...Buffer.from(text.slice(2), 'hex')].map(byteText).join('')],
  [CHAR, (text) => String(text.charCodeAt(0) || 0)],
  [FLOAT4, float],
  [FLOAT8, float],
  [TIME, fraction],
  [TIMESTAMP, fraction],
  [TIMESTAMPTZ, (text) => fraction(text).replace(/\+00$/, ' UTC')],
]);

function compareRows(a: readonly string[], b: readonly string[]): number {
  return Buffer.compare(Buffer.from(a.join('\0')), Buffer.from(b.join('\0')));
}

function difference(
  sign: string,
  rows: readonly (readonly string[])[],
  others: readonly (readonly string[])[],
): string[] {
  const spare = new Map<string, number>();
  const keys = (list: typeof rows): string[] => list.map((row) => JSON.stringify(row));
  for (const key of keys(others)) spare.set(key, (spare.get(key) ?? 0) + 1);
  const unmatched = keys(rows).filter((key) => {
    const left = spare.get(key) ?? 0;
    spare.set(key, left - 1);
    return left <= 0;
  });
  const more = unmatched.length > SHOWN_ROWS ? [`${sign} and ${unmatched.length - SHOWN_ROWS} more`] : [];
  return [...unmatched.slice(0, SHOWN_ROWS).map((key) => `${sign} ${key}`), ...more];
}

/** How an answer departs from what the script expects, if it does. */
export function mismatch(expected: Expectation, answer: Answer, mask: Mask): Mismatch | undefined {
  if (answer.type === 'timeout') {
    return expected.type === 'timeout' ? undefined : { reason: 'timed out', detail: 'no answer in time' };
  }
  if (answer.type === 'error') {
    if (expected.type === 'error') return errorMismatch(expected, answer, mask);
    return { reason: 'unexpected error', detail: answer.message };
  }
  if (expected.type === 'error')
    return { reason: 'unexpected success', detail: `expected: ${expected.text}` };
  if (expected.type !== 'rows' && expected.type !== 'hash') {
    return { reason: 'unexpected success', detail: `expected a ${expected.type}` };
  }
  const spell = (value: string | null, index: number): string =>
    mask(value === null ? '<null>' : (SPELLINGS.get(answer.columns[index]?.oid ?? 0)?.(value) ?? value));
  const rows = answer.rows.map((row) => row.map(spell)).sort(compareRows);
  if (expected.type === 'hash') {
    const md5 = createHash('md5').update(rows.flat().join('')).digest('hex');
    const equal = md5 === expected.md5 && rows.length === expected.count;
    return equal ? undefined : { reason: 'wrong rows', detail: `${rows.length} values hashing to ${md5}` };
  }
  const names = answer.columns.map(({ name }) => name);
  if (expected.columns && !isDeepStrictEqual(expected.columns, names)) {
    return { reason: 'wrong columns', detail: `- ${expected.columns.join(' ')}\n+ ${names.join(' ')}` };
  }
  const lines = [...difference('-', expected.rows, rows), ...difference('+', rows, expected.rows)];
  return lines.length > 0 ? { reason: 'wrong rows', detail: lines.join('\n') } : undefined;
}

function errorMismatch(
  expected: Extract<Expectation, { type: 'error' }>,
  answer: Extract<Answer, { type: 'error' }>,
  mask: Mask,
): Mismatch | undefined {
  const message = mask(answer.message);
  const matches = {
    contains: () => message.includes(expected.text),
    exact: () => message === expected.text,
    regex: () => rustRegex(expected.text).test(message),
  };
  if (!matches[expected.match]())
    return { reason: 'wrong error', detail: `- ${expected.text}\n+ ${message}` };
  const field = (['detail', 'hint'] as const).find(
    (name) => !(answer[name] ?? '').includes(expected[name] ?? ''),
  );
  return (
    field && {
      reason: `wrong ${field}`,
      detail: `- ${expected[field] ?? ''}\n+ ${answer[field] ?? '(none)'}`,
    }
  );
}
