import { type Span, type Token, tokenize } from '../lexer';
import type { Scope } from '../query/scope';
import { SqlSyntaxError } from '../syntax-error';

export interface ParseOptions {
  /** Admits `FOR TABLES ()` and `FOR NO TABLES`, which the server does not. */
  readonly extensions?: boolean;
  /** Keeps options that the grammar does not have, as a later release may store them. */
  readonly unknownOptions?: boolean;
}

export type Reader<T> = (cursor: Cursor) => T;

const NESTING_LIMIT = 128;

const MARK_NAMES: Readonly<Record<string, string>> = {
  '*': 'star',
  '=': 'equals sign',
  '(': 'left parenthesis',
  ')': 'right parenthesis',
  '[': 'left square bracket',
  ']': 'right square bracket',
  '.': 'dot',
  ',': 'comma',
  ':': 'colon',
  '::': 'double colon',
  ';': 'semicolon',
  '=>': 'arrow',
};

function describe(token: Token | undefined): string {
  if (!token) return 'EOF';
  const quoted = `"${token.value.replaceAll('"', '\\"')}"`;
  switch (token.kind) {
    case 'keyword':
      return token.value;
    case 'string':
      return `string literal ${quoted}`;
    case 'hex-string':
      return `hex string literal ${quoted}`;
    case 'operator':
    case 'punctuation':
      return MARK_NAMES[token.value] ?? `operator ${quoted}`;
    default:
      return `${token.kind} ${quoted}`;
  }
}

const splitSyntax = new Map<string, readonly string[]>();

function symbolsOf(syntax: string): readonly string[] {
  let symbols = splitSyntax.get(syntax);
  if (!symbols) splitSyntax.set(syntax, (symbols = syntax.split(' ')));
  return symbols;
}

/** A position among tokens. "Syntax" is keywords and marks with spaces between, such as `FOR TABLES (`. */
export class Cursor {
  index = 0;
  /** The names visible at this point of a query. */
  scope: Scope = {};
  readonly #tokens: readonly Token[];
  readonly #symbols: readonly string[];
  readonly #deadEnds = new Map<Reader<unknown>, Set<number>>();
  #depth = 0;

  constructor(
    readonly sql: string,
    readonly options: ParseOptions = {},
  ) {
    this.#tokens = tokenize(sql);
    this.#symbols = this.#tokens.map(({ kind, value }) =>
      kind === 'keyword' || kind === 'punctuation' || kind === 'operator' ? value : '',
    );
  }

  /** Reads all of `sql` as one thing. */
  static whole<T>(sql: string, what: string, read: Reader<T>): T {
    const cursor = new Cursor(sql);
    const result = read(cursor);
    if (cursor.peek()) cursor.expected(`end of ${what}`);
    return result;
  }

  get offset(): number {
    return this.peek()?.start ?? this.sql.length;
  }

  peek(ahead = 0): Token | undefined {
    return this.#tokens[this.index + ahead];
  }

  /** The keyword or mark ahead; empty for any other token. */
  symbol(ahead = 0): string {
    return this.#symbols[this.index + ahead] ?? '';
  }

  at(syntax: string, ahead = 0): boolean {
    const first = this.symbol(ahead);
    // Nearly every call ends here.
    if (first === '' || first.charCodeAt(0) !== syntax.charCodeAt(0)) return false;
    return (
      first === syntax || symbolsOf(syntax).every((symbol, index) => this.symbol(ahead + index) === symbol)
    );
  }

  atOneOf(...choices: readonly string[]): boolean {
    return choices.some((choice) => this.at(choice));
  }

  take(syntax: string): boolean {
    if (!this.at(syntax)) return false;
    this.index += symbolsOf(syntax).length;
    return true;
  }

  takeOneOf<const Choice extends string>(...choices: readonly Choice[]): Choice | undefined {
    return this.symbol() === '' ? undefined : choices.find((choice) => this.take(choice));
  }

  takeKind(kind: Token['kind']): string | undefined {
    return this.peek()?.kind === kind ? this.#tokens[this.index++]?.value : undefined;
  }

  expect(syntax: string): void {
    for (const symbol of symbolsOf(syntax)) {
      if (!this.take(symbol)) this.expected(MARK_NAMES[symbol] ?? symbol);
    }
  }

  /** Takes the longest choice, a word at a time, so that an error names the words that could have come next. */
  oneOf<const Choice extends string>(...choices: readonly Choice[]): Choice {
    let open = choices;
    for (let depth = 0; ; depth++) {
      const matching = open.filter((choice) => symbolsOf(choice)[depth] === this.#word());
      if (matching.length === 0) {
        const next = [...new Set(open.map((choice) => symbolsOf(choice)[depth]))];
        const complete = open.find((choice) => symbolsOf(choice).length === depth);
        return complete ?? this.expected(`${next.length > 1 ? 'one of ' : ''}${next.join(' or ')}`);
      }
      open = matching;
      this.index++;
    }
  }

  /** Like `oneOf`, but gives the table's entry. */
  choose<Entry>(table: Readonly<Record<string, Entry>>): Entry {
    return table[this.oneOf(...Object.keys(table))] as Entry;
  }

  /** Reads only if `syntax` comes first. */
  after<T>(syntax: string, read: Reader<T>): T | undefined {
    return this.take(syntax) ? read(this) : undefined;
  }

  list<T>(read: Reader<T>): T[] {
    const items = [read(this)];
    while (this.take(',')) items.push(read(this));
    return items;
  }

  parenthesized<T>(read: Reader<T>): T {
    this.expect('(');
    const result = read(this);
    this.expect(')');
    return result;
  }

  /** `(a, b)` */
  tuple<T>(read: Reader<T>): T[] {
    return this.parenthesized(() => this.list(read));
  }

  tupleOrEmpty<T>(read: Reader<T>): T[] {
    return this.take('( )') ? [] : this.tuple(read);
  }

  /** Backtracks on failure. Failures are remembered, or nested attempts would take exponential time. */
  attempt<T>(read: Reader<T>): T | undefined {
    const { index } = this;
    const deadEnds = this.#deadEnds.get(read) ?? new Set();
    if (deadEnds.has(index)) return undefined;
    try {
      return read(this);
    } catch (error) {
      if (!(error instanceof SqlSyntaxError)) throw error;
      this.#deadEnds.set(read, deadEnds.add(index));
      this.index = index;
      return undefined;
    }
  }

  /** Every recursion of the grammar passes through here. */
  nested<T>(read: Reader<T>): T {
    if (this.#depth >= NESTING_LIMIT)
      this.fail(`statement exceeds nested expression limit of ${NESTING_LIMIT}`);
    this.#depth++;
    try {
      return read(this);
    } finally {
      this.#depth--;
    }
  }

  within<T>(scope: Scope, read: Reader<T>): T {
    const outer = this.scope;
    this.scope = scope;
    try {
      return read(this);
    } finally {
      this.scope = outer;
    }
  }

  /** From `start` to the end of the last token taken. */
  spanFrom(start: number): Span {
    return { start, end: this.peek(-1)?.end ?? start };
  }

  textFrom(start: number): string {
    return this.sql.slice(start, this.spanFrom(start).end);
  }

  /** The source text of what `read` takes. */
  text(read: Reader<unknown>): string {
    const start = this.offset;
    read(this);
    return this.textFrom(start);
  }

  expected(what: string): never {
    this.fail(`Expected ${what}, found ${describe(this.peek())}`);
  }

  fail(message: string, offset = this.offset): never {
    throw new SqlSyntaxError(message, offset);
  }

  /** Blames the token just taken. */
  refuse(message: string): never {
    this.fail(message, this.peek(-1)?.start);
  }

  /** A number counts, for `PUBLIC KEY 1`. */
  #word(): string {
    const token = this.peek();
    return token?.kind === 'number' ? token.value : this.symbol();
  }
}

/** Leaves out absent fields, so that equal trees are equal under any comparison. */
export function compact<const Node extends object>(node: Node): Node {
  return Object.fromEntries(Object.entries(node).filter(([, value]) => value !== undefined)) as Node;
}
