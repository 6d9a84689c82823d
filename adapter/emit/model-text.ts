import { Unrewritable } from '../../core/emit';
import { type Span, SqlSyntaxError, type Token, tokenize } from '../../core/sql';
import { type Token as JinjaToken, tokenize as tokenizeJinja } from '../jinja/syntax/lexer';
import { Source } from '../jinja/syntax/source';

/** One `{{ … }}` or `{% … %}`. */
interface Tag extends Span {
  readonly isStatement: boolean;
  /** Those inside it. */
  readonly tokens: readonly JinjaToken[];
}

/** One of the expressions between a pair of brackets. */
export interface Argument extends Span {
  readonly tokens: readonly JinjaToken[];
}

/** A model's file as it is written, with the places of its Jinja and of the SQL around that. */
export class ModelText {
  /** Its SQL. An expression in Jinja is a name, and Jinja's other tags are nothing. */
  readonly tokens: readonly Token[];
  readonly #tags: readonly Tag[];

  constructor(readonly text: string) {
    const all = tokenizeJinja(new Source(text, { file: '' }));
    this.#tags = tagsAmong(all, text);
    const masked: string[] = Array.from({ length: text.length }, (_, at) => (text[at] === '\n' ? '\n' : ' '));
    for (const { text: data, at } of all.filter(({ type }) => type === 'data'))
      for (let index = 0; index < data.length; index++) masked[at + index] = data.charAt(index);
    for (const tag of this.#tags.filter((one) => !one.isStatement && !isConfig(one)))
      masked.fill('_', tag.start, tag.end);
    try {
      this.tokens = tokenize(masked.join(''));
    } catch (error) {
      if (error instanceof SqlSyntaxError)
        throw new Unrewritable('its SQL is whole only once it is rendered');
      throw error;
    }
  }

  slice({ start, end }: Span): string {
    return this.text.slice(start, end);
  }

  /** The `config(…)` calls. */
  get configs(): readonly Span[] {
    return this.#tags.filter(isConfig);
  }

  /** The `{% set name = … %}` tags, which a copied stretch may need. */
  get assignments(): readonly Span[] {
    return this.#tags.filter((tag) => tag.isStatement && tag.tokens[0]?.text === 'set' && this.isFree(tag));
  }

  /** The value that `config(…)` gives a key. */
  setting(
    ...keys: readonly string[]
  ): (Argument & { readonly whole: Span; readonly siblings: readonly Span[] }) | undefined {
    for (const tag of this.#tags.filter(isConfig).toReversed()) {
      const siblings = this.argumentsIn(tag.tokens.slice(1));
      const whole = siblings.find(
        ({ tokens: [key, sign] }) => keys.includes(key?.text ?? '') && sign?.text === '=',
      );
      const tokens = whole?.tokens.slice(2) ?? [];
      if (whole && tokens[0]) return { start: tokens[0].at, end: whole.end, tokens, whole, siblings };
    }
    return undefined;
  }

  /** The expressions between the bracket that `tokens` start with and its partner. */
  argumentsIn(tokens: readonly JinjaToken[]): Argument[] {
    const found: Argument[] = [];
    let current: JinjaToken[] = [];
    let depth = 0;
    for (const token of tokens.slice(1)) {
      const isOver = depth === 0 && isSymbol(')]}')(token);
      if (isOver || (depth === 0 && isSymbol(',')(token))) {
        const end = this.text.slice(0, token.at).trimEnd().length;
        if (current[0]) found.push({ start: current[0].at, end, tokens: current });
        if (isOver) break;
        current = [];
        continue;
      }
      depth += Number(isSymbol('([{')(token)) - Number(isSymbol(')]}')(token));
      current.push(token);
    }
    return found;
  }

  /** Whether a stretch is rendered just once, and holds the whole of each Jinja block that it touches. */
  isFree({ start, end }: Span): boolean {
    const depthAt = (at: number): number =>
      this.#tags.filter((tag) => tag.end <= at).reduce((depth, tag) => depth + nesting(tag), 0);
    return depthAt(start) === 0 && depthAt(end) === 0;
  }

  hasJinja({ start, end }: Span): boolean {
    return this.#tags.some((tag) => tag.start >= start && tag.end <= end);
  }

  /** The comments in a stretch, those of SQL and those of Jinja. */
  commentsIn({ start, end }: Span): string[] {
    const code = [...this.tokens, ...this.#tags].filter((one) => one.start >= start && one.end <= end);
    const sorted = code.sort((a, b) => a.start - b.start);
    let reached = start;
    return sorted.flatMap((one) => {
      const gap = this.text.slice(reached, Math.max(reached, one.start)).trim();
      reached = Math.max(reached, one.end);
      return gap === '' ? [] : gap;
    });
  }
}

function isSymbol(symbols: string): (token: JinjaToken) => boolean {
  return ({ type, text }) => type === 'symbol' && text.length === 1 && symbols.includes(text);
}

/** 1 for a tag that opens a block, and -1 for one that closes it. */
function nesting({ isStatement, tokens }: Tag): number {
  const word = isStatement ? (tokens[0]?.text ?? '') : '';
  if (word === 'set') return Number(!tokens.some(isSymbol('=')));
  return word.startsWith('end') ? -1 : Number(/^(if|for|macro|call|filter|with)$/.test(word));
}

function isConfig({ isStatement, tokens }: Tag): boolean {
  return !isStatement && tokens[0]?.text === 'config' && tokens[1]?.text === '(';
}

function tagsAmong(tokens: readonly JinjaToken[], text: string): Tag[] {
  const tags: Tag[] = [];
  let opened = 0;
  tokens.forEach(({ type, text: symbol, at }, index) => {
    if (type !== 'symbol') return;
    if (symbol === '{{' || symbol === '{%') opened = index;
    if (symbol !== '}}' && symbol !== '%}') return;
    const [start, end] = [tokens[opened]?.at ?? 0, text.indexOf(symbol, at) + 2];
    tags.push({ start, end, isStatement: symbol === '%}', tokens: tokens.slice(opened + 1, index) });
  });
  return tags;
}
