import { fail } from '../errors';
import { checkListLength, spend, spendOnText } from '../limits';
import { method, methodTable } from '../values/functions';
import type { Method } from '../values/functions';
import { joinTexts, toText } from '../values/printing';
import { codePoints, iterate, slice } from '../values/sequences';
import { Tuple, expectInteger, expectText, isTruthy } from '../values/value';
import type { Value } from '../values/value';
import { formatWithBraces, pad } from './formatting';

type Optional = Value | undefined;

export function strip(text: string, characters: Optional, side: 'start' | 'end' | 'both'): string {
  if (characters === undefined || characters === null) {
    return side === 'both' ? text.trim() : side === 'start' ? text.trimStart() : text.trimEnd();
  }
  const unwanted = new Set(expectText(characters, 'the characters to strip'));
  const points = codePoints(text);
  let [start, end] = [0, points.length];
  while (side !== 'end' && start < end && unwanted.has(points[start] ?? '')) start++;
  while (side !== 'start' && end > start && unwanted.has(points[end - 1] ?? '')) end--;
  spend(unwanted.size + ((points.length - (end - start)) >> 2));
  return typeof points === 'string' ? points.slice(start, end) : points.slice(start, end).join('');
}

export function replace(text: string, old: string, replacement: string, count: Optional): string {
  const parts = old === '' ? ['', ...Array.from(text), ''] : text.split(old);
  const limit = expectInteger(count ?? -1, 'the count');
  spend(parts.length);
  spendOnText(text.length + parts.length * replacement.length);
  if (limit < 0 || limit >= parts.length - 1) return parts.join(replacement);
  return parts.slice(0, limit + 1).join(replacement) + old + parts.slice(limit + 1).join(old);
}

export function splitLines(text: string, keepEnds = false): string[] {
  const lines = text.match(/[^\n\r\v\f\x85\u2028\u2029]*(?:\r\n|[^]|$)/g)?.slice(0, -1) ?? [];
  spend(lines.length);
  return keepEnds ? lines : lines.map((line) => line.replace(/(?:\r\n|[\n\r\v\f\x85\u2028\u2029])$/, ''));
}

export function capitalize(text: string): string {
  spend(5);
  return text.replace(
    /^(.)(.*)$/su,
    (_, first: string, rest: string) => first.toUpperCase() + rest.toLowerCase(),
  );
}

export function center(text: string, width: number, fill = ' '): string {
  // Python puts the odd space in front when the width is odd.
  const isOdd = width % 2 === 1 && width > text.length && text.length % 2 === 0;
  return pad(isOdd ? fill + text : text, width, fill, '^');
}

export const isLower = (text: string): boolean => text === text.toLowerCase() && text !== text.toUpperCase();
export const isUpper = (text: string): boolean => text === text.toUpperCase() && text !== text.toLowerCase();
const titleCase = (text: string): string => text.replace(/\p{Cased}+/gu, capitalize);

function split(text: string, separator: Optional, most: Optional, fromEnd: boolean): string[] {
  const bySpace = separator === undefined || separator === null;
  const mark = bySpace ? '' : expectText(separator, 'the separator') || fail('the separator cannot be empty');
  const limit = expectInteger(most ?? -1, 'maxsplit');
  const parts = bySpace ? (text.match(/\S+/g) ?? []) : text.split(mark);
  checkListLength(parts.length);
  spend(parts.length);
  if (limit < 0 || limit >= parts.length) return parts;
  const cut = fromEnd ? parts.length - limit : limit;
  const [head, tail] = [parts.slice(0, cut), parts.slice(cut)];
  if (!bySpace) return fromEnd ? [head.join(mark), ...tail] : [...head, tail.join(mark)];
  // The part that is not split keeps its own spaces.
  const boundary = [...text.matchAll(/\S+/g)][cut]?.index;
  return fromEnd ? [text.slice(0, boundary).trimEnd(), ...tail] : [...head, text.slice(boundary)];
}

const between = (text: string, start: Optional, end: Optional): string =>
  start === undefined && end === undefined ? text : (slice(text, start ?? null, end ?? null, null) as string);

const finder = (look: 'indexOf' | 'lastIndexOf', required: boolean): Method<string> =>
  method(['sub', 'start?', 'end?'], (text: string, sub, start, end) => {
    const part = between(text, start, end);
    const index = part[look](expectText(sub, 'the text to find'));
    if (index < 0) return required ? fail('the text was not found') : -1;
    return codePoints(between(text, 0, start ?? 0) + part.slice(0, index)).length;
  });

const affixTest = (test: 'startsWith' | 'endsWith'): Method<string> =>
  method(['affix', 'start?', 'end?'], (text: string, affix, start, end) =>
    (affix instanceof Tuple ? affix.items : [affix]).some((one) =>
      between(text, start, end)[test](expectText(one, 'the text to look for')),
    ),
  );

const partitioner = (look: 'indexOf' | 'lastIndexOf'): Method<string> =>
  method(['sep'], (text: string, separator) => {
    const mark = expectText(separator, 'the separator');
    const index = text[look](mark);
    if (index < 0) return new Tuple(look === 'indexOf' ? [text, '', ''] : ['', '', text]);
    return new Tuple([text.slice(0, index), mark, text.slice(index + mark.length)]);
  });

const padder = (place: (text: string, width: number, fill: string) => string): Method<string> =>
  method(['width', 'fillchar?'], (text: string, width, fill = ' ') =>
    place(text, expectInteger(width, 'the width'), expectText(fill, 'the fill')),
  );

const plain = (body: (text: string) => Value): Method<string> => method([], body);
const matcher = (pattern: RegExp): Method<string> => plain((text) => pattern.test(text));

const METHODS: Record<string, Method<string>> = {
  lower: plain((text) => text.toLowerCase()),
  casefold: plain((text) => text.toUpperCase().toLowerCase()),
  upper: plain((text) => text.toUpperCase()),
  capitalize: plain(capitalize),
  title: plain(titleCase),
  swapcase: plain((text) =>
    joinTexts(iterate(text).map(toText), '', (one) => (isLower(one) ? one.toUpperCase() : one.toLowerCase())),
  ),
  strip: method(['chars?'], (text, characters) => strip(text, characters, 'both')),
  lstrip: method(['chars?'], (text, characters) => strip(text, characters, 'start')),
  rstrip: method(['chars?'], (text, characters) => strip(text, characters, 'end')),
  removeprefix: method(['prefix'], (text, given) => {
    const prefix = expectText(given, 'the prefix');
    return text.startsWith(prefix) ? text.slice(prefix.length) : text;
  }),
  removesuffix: method(['suffix'], (text, given) => {
    const suffix = expectText(given, 'the suffix');
    return text.endsWith(suffix) ? text.slice(0, text.length - suffix.length) : text;
  }),
  replace: method(['old', 'new', 'count?'], (text, old, replacement, count) =>
    replace(text, expectText(old, 'the text to replace'), expectText(replacement, 'the replacement'), count),
  ),
  split: method(['sep?', 'maxsplit?'], (text, separator, most) => split(text, separator, most, false)),
  rsplit: method(['sep?', 'maxsplit?'], (text, separator, most) => split(text, separator, most, true)),
  splitlines: method(['keepends?'], (text, keepEnds) => splitLines(text, isTruthy(keepEnds))),
  partition: partitioner('indexOf'),
  rpartition: partitioner('lastIndexOf'),
  join: method(['iterable'], (text, items) =>
    joinTexts(iterate(items), text, (item) => expectText(item, 'each item to join')),
  ),
  format: (text, args, kwargs) => formatWithBraces(text, args, kwargs),
  startswith: affixTest('startsWith'),
  endswith: affixTest('endsWith'),
  find: finder('indexOf', false),
  rfind: finder('lastIndexOf', false),
  index: finder('indexOf', true),
  rindex: finder('lastIndexOf', true),
  count: method(['sub', 'start?', 'end?'], (text, sub, start, end) => {
    const part = between(text, start, end);
    return sub === ''
      ? codePoints(part).length + 1
      : part.split(expectText(sub, 'the text to count')).length - 1;
  }),
  ljust: padder((text, width, fill) => pad(text, width, fill, '<')),
  rjust: padder((text, width, fill) => pad(text, width, fill, '>')),
  center: padder(center),
  zfill: padder((text, width) => {
    const sign = /^[+-]?/.exec(text)?.[0] ?? '';
    return sign + pad(text.slice(sign.length), width - sign.length, '0', '>');
  }),
  islower: plain(isLower),
  isupper: plain(isUpper),
  istitle: plain((text) => /\p{Cased}/u.test(text) && text === titleCase(text)),
  isalpha: matcher(/^\p{L}+$/u),
  isalnum: matcher(/^[\p{L}\p{N}]+$/u),
  isascii: matcher(/^\p{ASCII}*$/u),
  isdecimal: matcher(/^\p{Nd}+$/u),
  isdigit: matcher(/^\p{Nd}+$/u),
  isnumeric: matcher(/^\p{N}+$/u),
  isidentifier: matcher(/^[\p{ID_Start}_]\p{ID_Continue}*$/u),
  isspace: matcher(/^\s+$/),
};

/** Each charges for reading its text, so that a loop over a long one runs out of steps in good time. */
export const TEXT_METHODS = methodTable<string>(
  Object.fromEntries(
    Object.entries(METHODS).map(([name, body]): [string, Method<string>] => [
      name,
      (text, args, kwargs) => {
        spendOnText(text.length);
        return body(text, args, kwargs, name);
      },
    ]),
  ),
);
