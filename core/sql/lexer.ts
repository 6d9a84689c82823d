import { KEYWORDS } from './keywords';
import { SqlSyntaxError } from './syntax-error';

export interface Span {
  readonly start: number;
  readonly end: number;
}

export interface Token extends Span {
  readonly kind:
    'keyword' | 'identifier' | 'string' | 'hex-string' | 'number' | 'parameter' | 'operator' | 'punctuation';
  /** Decoded. A keyword is in upper case, and an unquoted identifier in lower case. */
  readonly value: string;
}

type Lexeme = Omit<Token, 'start'>;

const MAX_IDENTIFIER_BYTES = 255;

const BLANK = /[ \t\n\r\f]+|--[^\n]*/y;
const WORD = /[A-Za-z_\u0080-\uffff][\w$\u0080-\uffff]*/y;
const NUMBER = /(?:\d+\.?\d*|\.\d+)(?:[eE](?:[+-]\d*|\d+))?/y;
const PARAMETER = /\$\d+/y;
const PUNCTUATION = /::|=>|[.:]/y;
const OPERATOR = /(?:(?!--|\/\*)[-+*/<>=~!@#%^&|`?])+/y;
/** Two strings with only a line break between them are one. */
const CONTINUATION = /[ \t\f]*[\n\r][ \t\n\r\f]*'/y;
const ESCAPES: Readonly<Record<string, string>> = { b: '\b', f: '\f', n: '\n', r: '\r', t: '\t' };

export function tokenize(sql: string): Token[] {
  const tokens: Token[] = [];
  for (let start = skipBlanks(sql, 0); start < sql.length;) {
    const { kind, value, end } = readToken(sql, start);
    tokens.push({ kind, value, start, end });
    start = skipBlanks(sql, end);
  }
  return tokens;
}

/** The statements of a script, without the semicolons and comments between them. Their grammar is not checked. */
export function splitStatements(sql: string): string[] {
  const statements: Token[][] = [[]];
  for (const token of tokenize(sql)) {
    if (token.kind === 'punctuation' && token.value === ';') statements.push([]);
    else statements.at(-1)?.push(token);
  }
  return statements
    .filter((tokens) => tokens.length > 0)
    .map((tokens) => sql.slice(tokens[0]?.start, tokens.at(-1)?.end));
}

function matchAt(pattern: RegExp, sql: string, at: number): string | undefined {
  pattern.lastIndex = at;
  return pattern.test(sql) ? sql.slice(at, pattern.lastIndex) : undefined;
}

function skipBlanks(sql: string, from: number): number {
  for (let at = from; ;) {
    const blank = matchAt(BLANK, sql, at);
    if (blank) at += blank.length;
    else if (sql.startsWith('/*', at)) at = skipComment(sql, at);
    else return at;
  }
}

function skipComment(sql: string, start: number): number {
  const marks = /\/\*|\*\//g;
  marks.lastIndex = start;
  let depth = 0;
  for (let mark = marks.exec(sql); mark; mark = marks.exec(sql)) {
    depth += mark[0] === '/*' ? 1 : -1;
    if (depth === 0) return marks.lastIndex;
  }
  throw new SqlSyntaxError('unterminated multiline comment', start);
}

function readToken(sql: string, start: number): Lexeme {
  const first = sql.charAt(start);
  if ('(),;[]'.includes(first)) return { kind: 'punctuation', value: first, end: start + 1 };
  if (first === "'") return readString(sql, start, false);
  if (first === '"') return readQuotedIdentifier(sql, start);
  if (sql[start + 1] === "'") {
    if ('eE'.includes(first)) return readString(sql, start + 1, true);
    if ('xX'.includes(first)) return { ...readString(sql, start + 1, false), kind: 'hex-string' };
  }
  const word = matchAt(WORD, sql, start);
  if (word) return readWord(word, start);
  const number = matchAt(NUMBER, sql, start);
  if (number) return readNumber(number, start);
  const mark = matchAt(PUNCTUATION, sql, start);
  if (mark) return { kind: 'punctuation', value: mark, end: start + mark.length };
  if (first === '$') return readDollar(sql, start);
  const operator = matchAt(OPERATOR, sql, start);
  if (operator) return readOperator(operator, start);
  throw new SqlSyntaxError(`unexpected character in input: ${first}`, start);
}

function readWord(word: string, start: number): Lexeme {
  const end = start + word.length;
  const upper = word.toUpperCase();
  // Some letters outside ASCII have an ASCII upper case.
  if (KEYWORDS.has(upper) && /^\w+$/.test(word)) return { kind: 'keyword', value: upper, end };
  return identifier(word.toLowerCase(), start, end);
}

function identifier(value: string, start: number, end: number): Lexeme {
  // No character takes more than three bytes for each of its code units.
  if (value.length * 3 > MAX_IDENTIFIER_BYTES && Buffer.byteLength(value) > MAX_IDENTIFIER_BYTES) {
    throw new SqlSyntaxError(`identifier length exceeds ${MAX_IDENTIFIER_BYTES} bytes`, start);
  }
  return { kind: 'identifier', value, end };
}

function readQuotedIdentifier(sql: string, start: number): Lexeme {
  let close = sql.indexOf('"', start + 1);
  while (close >= 0 && sql[close + 1] === '"') close = sql.indexOf('"', close + 2);
  if (close < 0) throw new SqlSyntaxError('unterminated quoted identifier', start);
  const name = sql.slice(start + 1, close).replaceAll('""', '"');
  if (name.includes('\0')) throw new SqlSyntaxError('null character in quoted identifier', start);
  return identifier(name, start, close + 1);
}

function readString(sql: string, start: number, extended: boolean): Lexeme {
  const special = extended ? /['\\]/g : /'/g;
  let value = '';
  for (let at = start + 1; ;) {
    special.lastIndex = at;
    const stop = special.exec(sql)?.index;
    if (stop === undefined) throw new SqlSyntaxError('unterminated quoted string', start);
    value += sql.slice(at, stop);
    if (sql[stop] === '\\') {
      const { text, length } = readEscape(sql, stop);
      value += text;
      at = stop + length;
    } else if (sql[stop + 1] === "'") {
      value += "'";
      at = stop + 2;
    } else {
      const continuation = matchAt(CONTINUATION, sql, stop + 1);
      if (!continuation) return { kind: 'string', value, end: stop + 1 };
      at = stop + 1 + continuation.length;
    }
  }
}

function readEscape(sql: string, start: number): { text: string; length: number } {
  const letter = sql.charAt(start + 1);
  if (/[0-7]/.test(letter)) throw new SqlSyntaxError('octal escapes are not supported', start);
  if (letter === 'x') throw new SqlSyntaxError('hexadecimal escapes are not supported', start);
  if (letter !== 'u' && letter !== 'U') return { text: ESCAPES[letter] ?? letter, length: 2 };
  const digits = matchAt(letter === 'u' ? /[\da-f]{4}/iy : /[\da-f]{8}/iy, sql, start + 2);
  const code = parseInt(digits ?? '', 16);
  if (!digits || code > 0x10ffff || (code >= 0xd800 && code <= 0xdfff)) {
    throw new SqlSyntaxError('invalid unicode escape', start);
  }
  return { text: String.fromCodePoint(code), length: 2 + digits.length };
}

function readNumber(text: string, start: number): Lexeme {
  const end = start + text.length;
  if (/[+-]$/.test(text)) throw new SqlSyntaxError('missing required exponent', end - 1);
  return { kind: 'number', value: text.toUpperCase().replace('+', ''), end };
}

function readDollar(sql: string, start: number): Lexeme {
  const parameter = matchAt(PARAMETER, sql, start);
  if (parameter) {
    const number = Number(parameter.slice(1));
    if (number >= 2 ** 32) throw new SqlSyntaxError('invalid parameter number', start);
    return { kind: 'parameter', value: `$${number}`, end: start + parameter.length };
  }
  const tag = matchAt(/\$[^$]*\$/y, sql, start);
  const close = tag ? sql.indexOf(tag, start + tag.length) : -1;
  if (!tag || close < 0) throw new SqlSyntaxError('unterminated dollar-quoted string', start);
  return { kind: 'string', value: sql.slice(start + tag.length, close), end: close + tag.length };
}

function readOperator(text: string, start: number): Lexeme {
  let length = text.length;
  // As in Postgres, `a<-1` is a comparison with a negative number.
  if (!/[~!@#%^&|`?]/.test(text)) while (length > 1 && '+-'.includes(text.charAt(length - 1))) length--;
  const value = text.slice(0, length);
  return { kind: 'operator', value: value === '!=' ? '<>' : value, end: start + length };
}
