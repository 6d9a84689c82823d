import { fail } from '../errors';
import { spend } from '../limits';
import { method } from '../values/functions';
import type { Method } from '../values/functions';
import { joinTexts, toText } from '../values/printing';
import { entriesOf, isIterable } from '../values/sequences';
import { Tuple, expectInteger, expectText, isTruthy } from '../values/value';
import type { Value } from '../values/value';
import { formatWithPercent, pad } from './formatting';
import { escapeForJson, toJson } from './json';
import { capitalize, center, replace, splitLines, strip } from './text-methods';

const plain = (body: (text: string) => Value): Method<Value> =>
  method([], (value: Value) => body(toText(value)));

const ENTITIES = new Map(
  Object.entries({ '&': '&amp;', '<': '&lt;', '>': '&gt;', '"': '&#34;', "'": '&#39;' }),
);
const escapeHtml = plain((text) =>
  text.replace(/[&<>"']/g, (character) => ENTITIES.get(character) ?? character),
);

function indentation(width: Value): string {
  return typeof width === 'string' ? width : pad('', expectInteger(width, 'the width'), ' ', '<');
}

function percentEncode(value: Value): string {
  spend(toText(value).length * 2);
  const encodeByte = (byte: number): string => `%${byte.toString(16).toUpperCase().padStart(2, '0')}`;
  return toText(value).replace(/[^\w.~-]/gu, (character) =>
    Array.from(Buffer.from(character), encodeByte).join(''),
  );
}

export const TEXT_FILTERS: Record<string, Method<Value>> = {
  string: plain((text) => text),
  safe: plain((text) => text),
  escape: escapeHtml,
  e: escapeHtml,
  lower: plain((text) => text.toLowerCase()),
  upper: plain((text) => text.toUpperCase()),
  capitalize: plain(capitalize),
  title: plain((text) => text.replace(/[^-\s({[<]+/g, capitalize)),
  wordcount: plain((text) => text.match(/[\p{L}\p{N}_]+/gu)?.length ?? 0),
  trim: method(['chars?'], (value, characters) => strip(toText(value), characters, 'both')),
  center: method(['width?'], (value, width = 80) => center(toText(value), expectInteger(width, 'the width'))),
  replace: method(['old', 'new', 'count?'], (value, old, replacement, count) =>
    replace(toText(value), toText(old), toText(replacement), count),
  ),
  format: (value, args, kwargs) => {
    if (args.length > 0 && kwargs.size > 0) fail('format takes arguments with names or without, not both');
    return formatWithPercent(toText(value), kwargs.size > 0 ? new Map(kwargs) : new Tuple(args));
  },
  indent: method(['width?', 'first?', 'blank?'], (value, width = 4, first, blank) => {
    const margin = indentation(width);
    const lines = splitLines(`${expectText(value, 'the value to indent')}\n`);
    const isIndented = (line: string, index: number): boolean =>
      index === 0 ? isTruthy(first) : line !== '' || isTruthy(blank);
    return joinTexts(lines.entries(), '\n', ([index, line]) =>
      isIndented(line, index) ? margin + line : line,
    );
  }),
  truncate: method(
    ['length?', 'killwords?', 'end?', 'leeway?'],
    (value, most = 255, cutWords, ending = '...', leeway) => {
      const [text, length, end] = [toText(value), expectInteger(most, 'the length'), toText(ending)];
      if (length < end.length) fail(`the length must be at least ${end.length}`);
      if (text.length <= length + expectInteger(leeway ?? 5, 'the leeway')) return text;
      const kept = text.slice(0, length - end.length);
      return (isTruthy(cutWords) || !kept.includes(' ') ? kept : kept.slice(0, kept.lastIndexOf(' '))) + end;
    },
  ),
  urlencode: method([], (value) =>
    typeof value === 'string' || !isIterable(value)
      ? percentEncode(value).replaceAll('%2F', '/')
      : joinTexts(entriesOf(value), '&', (pair) => pair.map(percentEncode).join('=')).replaceAll('%20', '+'),
  ),
  tojson: method(['indent?'], (value, indent = null) => {
    const json = toJson(value, { sortKeys: true, indent: indent === null ? undefined : indentation(indent) });
    return json.replace(/[<>&']/g, escapeForJson);
  }),
};
