import type { Source } from './source';

export interface Token {
  /** A `symbol` is an operator or one of `{{ }} {% %}`. The text of a `string` has its escapes resolved. */
  readonly type: 'data' | 'symbol' | 'name' | 'string' | 'integer' | 'float' | 'end';
  readonly text: string;
  readonly at: number;
}

const TAG_START = /\{([{%#])([-+]?)/g;
const RAW_START = /\s*raw\s*(?:-%\}\s*|%\})/y;
const RAW_END = /\{%([-+]?)\s*endraw\s*(?:-%\}\s*|\+?%\})/g;
const SPACE = /\s*/y;
const TAG_END = { '{': /-\}\}\s*|\}\}/y, '%': /-%\}\s*|\+?%\}/y };
const DIGITS = String.raw`\d+(?:_\d+)*`;
const WORDS = [
  ['name', /[\p{ID_Start}_]\p{ID_Continue}*/uy],
  ['symbol', /\/\/|\*\*|[=!<>]=|[-+/*%~[\](){}<>=.:|,;]/y],
  ['float', new RegExp(String.raw`(?<!\.)${DIGITS}(?:(?:\.${DIGITS})?e[+-]?${DIGITS}|\.${DIGITS})`, 'iy')],
  ['integer', new RegExp(String.raw`0b(?:_?[01])+|0o(?:_?[0-7])+|0x(?:_?[\da-f])+|${DIGITS}`, 'iy')],
] as const;
const ESCAPE =
  /\\(?:([0-7]{1,3})|x([\da-fA-F]{2})|u([\da-fA-F]{4})|U(00(?:10|0[\da-fA-F])[\da-fA-F]{4})|([^]))/g;
const ESCAPES = new Map(
  Object.entries({
    '\n': '',
    '\\': '\\',
    "'": "'",
    '"': '"',
    a: '\x07',
    b: '\b',
    f: '\f',
    n: '\n',
    r: '\r',
    t: '\t',
    v: '\v',
  }),
);

export function tokenize(source: Source): Token[] {
  return new Lexer(source).run();
}

class Lexer {
  private readonly tokens: Token[] = [];
  private readonly text: string;
  private at = 0;

  constructor(private readonly source: Source) {
    this.text = source.text;
  }

  run(): Token[] {
    for (let tag = this.find(TAG_START); tag; tag = this.find(TAG_START)) {
      this.dataBefore(tag, tag[2]);
      if (tag[1] === '#') this.comment(tag.index);
      else if (tag[1] === '{') this.tag('{', tag.index);
      else if (this.take(RAW_START)) this.raw(tag.index);
      else this.tag('%', tag.index);
    }
    if (this.at < this.text.length)
      this.tokens.push({ type: 'data', text: this.text.slice(this.at), at: this.at });
    return this.tokens;
  }

  private find(pattern: RegExp): RegExpExecArray | null {
    pattern.lastIndex = this.at;
    return pattern.exec(this.text);
  }

  /** Moves past what `pattern` matches here, if it does. */
  private take(pattern: RegExp): boolean {
    pattern.lastIndex = this.at;
    const matches = pattern.test(this.text);
    if (matches) this.at = pattern.lastIndex;
    return matches;
  }

  private dataBefore(tag: RegExpExecArray, control: string | undefined): void {
    const data = this.text.slice(this.at, tag.index);
    const text = control === '-' ? data.trimEnd() : data;
    if (text) this.tokens.push({ type: 'data', text, at: this.at });
    this.at = tag.index + tag[0].length;
  }

  private comment(start: number): void {
    const end = this.text.indexOf('#}', this.at);
    if (end < 0) throw this.source.error('this comment is never closed with #}', start);
    const trims = end > this.at && this.text[end - 1] === '-';
    this.at = end + 2;
    if (trims) this.take(SPACE);
  }

  private raw(start: number): void {
    const end = this.find(RAW_END);
    if (!end) throw this.source.error("this 'raw' is never closed with {% endraw %}", start);
    this.dataBefore(end, end[1]);
  }

  private tag(kind: '{' | '%', start: number): void {
    const closer = kind === '{' ? '}}' : '%}';
    this.tokens.push({ type: 'symbol', text: `{${kind}`, at: start });
    // Inside a dict, `}}` closes braces and not the tag.
    for (let braces = 0; ;) {
      this.take(SPACE);
      const { at } = this;
      if (at >= this.text.length)
        throw this.source.error(`this {${kind} is never closed with ${closer}`, start);
      if ((braces === 0 || kind === '%') && this.take(TAG_END[kind])) {
        this.tokens.push({ type: 'symbol', text: closer, at });
        return;
      }
      const token = this.word();
      this.tokens.push(token);
      if (token.type === 'symbol' && token.text === '{') braces++;
      if (token.type === 'symbol' && token.text === '}' && --braces < 0) {
        throw this.source.error(`expected ${closer}, found '}'`, at);
      }
    }
  }

  private word(): Token {
    const { at } = this;
    const first = this.text.charAt(at);
    if (first === '"' || first === "'") return this.string(first);
    for (const [type, pattern] of WORDS) {
      if (this.take(pattern)) return { type, text: this.text.slice(at, this.at), at };
    }
    const hint = /[‘’“”]/.test(first) ? '. Use a straight quote.' : '';
    throw this.source.error(`unexpected character ${JSON.stringify(first)}${hint}`, at);
  }

  private string(mark: string): Token {
    const { at } = this;
    let end = at + 1;
    while (this.text[end] !== mark) {
      if (end >= this.text.length) throw this.source.error(`this text is never closed with ${mark}`, at);
      end += this.text[end] === '\\' ? 2 : 1;
    }
    this.at = end + 1;
    const text = this.text.slice(at + 1, end);
    return { type: 'string', text: text.includes('\\') ? unescape(text) : text, at };
  }
}

function unescape(text: string): string {
  return text.replace(
    ESCAPE,
    (whole, octal?: string, x?: string, u?: string, wide?: string, other?: string) => {
      if (other !== undefined) return ESCAPES.get(other) ?? whole;
      return String.fromCodePoint(octal ? parseInt(octal, 8) : parseInt(x ?? u ?? wide ?? '', 16));
    },
  );
}
