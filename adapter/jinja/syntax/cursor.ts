import { LIMITS } from '../limits';
import { tokenize } from './lexer';
import type { Token } from './lexer';
import type { Source } from './source';

/** Walks the tokens of a template. Keywords and symbols are both asked for by their text. */
export class Cursor {
  /** The names read so far in the macro that is being parsed. */
  mentions = new Set<string>();
  token: Token;
  private readonly tokens: readonly Token[];
  private index = 0;
  private depth = 0;

  constructor(readonly source: Source) {
    this.tokens = tokenize(source);
    this.token = this.peek(0);
  }

  peek(ahead: number): Token {
    return this.tokens[this.index + ahead] ?? { type: 'end', text: '', at: this.source.text.length };
  }

  next(): Token {
    const { token } = this;
    this.index++;
    this.token = this.peek(0);
    return token;
  }

  sees(text: string, ahead = 0): boolean {
    const token = ahead === 0 ? this.token : this.peek(ahead);
    return token.text === text && (token.type === 'symbol' || token.type === 'name');
  }

  skip(text: string): boolean {
    const seen = this.sees(text);
    if (seen) this.next();
    return seen;
  }

  skipAny<Text extends string>(texts: readonly Text[]): Text | undefined {
    const isWord = this.token.type === 'symbol' || this.token.type === 'name';
    return isWord && texts.includes(this.token.text as Text) ? (this.next().text as Text) : undefined;
  }

  expect(text: string): Token {
    return this.sees(text) ? this.next() : this.expected(`'${text}'`);
  }

  name(): string {
    return this.token.type === 'name' ? this.next().text : this.expected('a name');
  }

  /** Items with commas between them, up to and including `closer`. */
  list<T>(closer: string, item: () => T): T[] {
    const items: T[] = [];
    while (!this.skip(closer)) {
      items.push(item());
      if (!this.skip(',') && !this.sees(closer)) this.expected(`',' or '${closer}'`);
    }
    return items;
  }

  nested<T>(parse: (cursor: Cursor) => T): T {
    if (++this.depth > LIMITS.nesting)
      this.fail(`the template nests more than ${LIMITS.nesting} levels deep`);
    const result = parse(this);
    this.depth--;
    return result;
  }

  expected(what: string): never {
    const { type, text } = this.token;
    const found =
      type === 'end' ? 'the end of the template' : type === 'string' ? 'quoted text' : `'${text}'`;
    const hint =
      this.sees('{') && this.sees('{', 1) ? '. Inside a tag, write an expression without {{ }}.' : '';
    return this.fail(`expected ${what}, found ${found}${hint}`);
  }

  fail(reason: string, at = this.token.at): never {
    throw this.source.error(reason, at);
  }
}
