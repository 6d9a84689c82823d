import {
  HostObject,
  Tuple,
  boundMethod,
  callValue,
  defineFunction,
  expectInteger,
  expectText,
  fail,
  method,
  methodTable,
  namespaceOf,
  repr,
  spendOnText,
  toText,
} from '../../jinja';
import type { HostFunction, Method, Value } from '../../jinja';
import { FLAGS, FLAG_LETTERS, findMatches, translate } from './regex';
import type { Anchor } from './regex';

class Match extends HostObject {
  readonly typeName = 're.Match';
  override readonly unsupported = 'endpos expand lastgroup lastindex pos re regs';
  /** The whole match, then each group; None for one that took no part. */
  readonly texts: readonly (string | null)[];

  constructor(readonly found: RegExpExecArray) {
    super();
    this.texts = Array.from<string | undefined>(found).map((text) => text ?? null);
  }

  get end(): number {
    return this.found.index + this.found[0].length;
  }

  span(group: Value): readonly [number, number] {
    const { indices, groups = {} } = this.found;
    const exists =
      typeof group === 'string'
        ? group in groups
        : this.texts[expectInteger(group, 'the group')] !== undefined;
    if (!exists) fail(`the pattern has no group ${repr(group)}`);
    return (typeof group === 'string' ? indices?.groups?.[group] : indices?.[Number(group)]) ?? [-1, -1];
  }

  override item(group: Value): string | null {
    const [start, end] = this.span(group);
    return start < 0 ? null : this.found.input.slice(start, end);
  }

  override attribute(name: string): Value | undefined {
    return name === 'string' ? this.found.input : boundMethod(MATCH_METHODS, this, name);
  }

  /** A replacement with `\1` and `\g<name>` filled in. */
  expand(template: string): string {
    return template.replace(/\\(?:g<(\w+)>|(\d\d?)|([\\nrt]))/g, (whole, name?: string, number?: string) => {
      const group = name ?? number;
      if (group === undefined) return JSON.parse(`"${whole}"`) as string;
      return this.item(/^\d+$/.test(group) ? Number(group) : group) ?? '';
    });
  }
}

const MATCH_METHODS = methodTable<Match>({
  group: (match, groups) =>
    groups.length > 1 ? new Tuple(groups.map((group) => match.item(group))) : match.item(groups[0] ?? 0),
  groups: method(
    ['default?'],
    (match, fallback = null) => new Tuple(match.texts.slice(1).map((text) => text ?? fallback)),
  ),
  groupdict: method(
    [],
    (match) => new Map(Object.keys(match.found.groups ?? {}).map((name) => [name, match.item(name)])),
  ),
  start: method(['group?'], (match, group = 0) => match.span(group)[0]),
  end: method(['group?'], (match, group = 0) => match.span(group)[1]),
  span: method(['group?'], (match, group = 0) => new Tuple([...match.span(group)])),
});

class Pattern extends HostObject {
  readonly typeName = 're.Pattern';
  override readonly unsupported = 'flags groupindex groups scanner';

  constructor(
    private readonly source: string,
    private readonly flags = 0,
  ) {
    super();
  }

  static of(value: Value): Pattern {
    return value instanceof Pattern ? value : new Pattern(expectText(value, 'the pattern'));
  }

  with(flags: Value = 0): Pattern {
    return new Pattern(this.source, this.flags | expectInteger(flags, 'the flags'));
  }

  /** A limit of 0 is none. */
  matches(text: Value, limit: Value = 0, anchor: Anchor = 'anywhere'): Match[] {
    const regex = translate(this.source, this.flags, anchor);
    const found = findMatches(
      regex,
      expectText(text, 'the text to search'),
      expectInteger(limit, 'the count') || Infinity,
    );
    return found.map((match) => new Match(match));
  }

  override attribute(name: string): Value | undefined {
    return name === 'pattern' ? this.source : boundMethod(PATTERN_METHODS, this, name);
  }
}

/** The text between the matches, with what `inPlaceOf` gives for each match. */
function interleave(
  text: Value,
  matches: readonly Match[],
  inPlaceOf: (match: Match) => readonly Value[],
): Value[] {
  const before = (index: number): string =>
    toText(text).slice(matches[index - 1]?.end, matches[index]?.found.index);
  return [...matches.flatMap((match, index) => [before(index), ...inPlaceOf(match)]), before(matches.length)];
}

const first = (anchor: Anchor): Method<Pattern> =>
  method(
    ['string', 'flags?'],
    (pattern: Pattern, text, flags) => pattern.with(flags).matches(text, 1, anchor)[0] ?? null,
  );

const substituting = (result: (text: string, count: number) => Value): Method<Pattern> =>
  method(['repl', 'string', 'count?', 'flags?'], (pattern: Pattern, replacement, text, count, flags) => {
    const matches = pattern.with(flags).matches(text, count);
    spendOnText(matches.length * toText(replacement).length);
    const pieces = interleave(text, matches, (match) => [
      typeof replacement === 'string' ? match.expand(replacement) : callValue(replacement, [match]),
    ]);
    return result(pieces.map(toText).join(''), matches.length);
  });

const PATTERN_METHODS = methodTable<Pattern>({
  search: first('anywhere'),
  match: first('start'),
  fullmatch: first('whole'),
  sub: substituting((text) => text),
  subn: substituting((text, count) => new Tuple([text, count])),
  finditer: method(['string', 'flags?'], (pattern, text, flags) => pattern.with(flags).matches(text)),
  findall: method(['string', 'flags?'], (pattern, text, flags) =>
    pattern
      .with(flags)
      .matches(text)
      .map(({ texts }) =>
        texts.length > 2 ? new Tuple(texts.slice(1).map((group) => group ?? '')) : (texts.at(-1) ?? ''),
      ),
  ),
  split: method(['string', 'maxsplit?', 'flags?'], (pattern, text, most, flags) =>
    interleave(text, pattern.with(flags).matches(text, most), ({ texts }) => texts.slice(1)),
  ),
});

/** Each method of a pattern is also a function of the module, with the pattern first. */
const asFunction =
  (name: string, body: Method<Pattern>): HostFunction =>
  ([pattern, ...args], keywords) => {
    const kwargs = new Map(keywords);
    kwargs.delete('pattern');
    return body(Pattern.of(pattern ?? keywords.get('pattern') ?? null), args, kwargs, name);
  };

export const RE = namespaceOf(
  're module',
  {
    ...FLAGS,
    ...Object.fromEntries(Object.entries(FLAG_LETTERS).map(([letter, flag]) => [letter.toUpperCase(), flag])),
    ...Object.fromEntries(Array.from(PATTERN_METHODS, ([name, body]) => [name, asFunction(name, body)])),
    compile: defineFunction('compile', ['pattern', 'flags?'], (pattern, flags) =>
      Pattern.of(pattern).with(flags),
    ),
    escape: defineFunction('escape', ['pattern'], (text) =>
      expectText(text, 'the text').replace(/[()[\]{}?*+\-|^$\\.&~#\s]/g, '\\$&'),
    ),
  },
  { unsupported: 'L LOCALE Match NOFLAG Pattern RegexFlag error purge template' },
);
