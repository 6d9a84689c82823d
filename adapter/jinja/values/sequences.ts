import { fail } from '../errors';
import { checkListLength, spend, spendOnText } from '../limits';
import { dictGet, dictSet, equals } from './comparing';
import { HostObject, Tuple, Undefined, expectInteger, expectText, refuse, typeName } from './value';
import type { Dict, Keywords, Value } from './value';

/** A text as Python indexes it: by code point. Most texts need no splitting for that. */
export function codePoints(text: string): string | string[] {
  spendOnText(text.length);
  if (!/[\ud800-\udfff]/.test(text)) return text;
  spend(text.length);
  return Array.from(text);
}

export function isIterable(value: Value): boolean {
  if (value instanceof HostObject) return value.items !== undefined;
  return typeof value === 'string' || [Array, Map, Tuple, Undefined].some((kind) => value instanceof kind);
}

/** What a `for` loop over the value sees. */
export function iterate(value: Value): readonly Value[] {
  const items = itemsOf(value);
  spend(items.length);
  return items;
}

function itemsOf(value: Value): readonly Value[] {
  if (Array.isArray(value)) return value;
  if (value instanceof Map) return [...value.keys()];
  if (value instanceof Tuple) return value.items;
  if (value instanceof Undefined) return [];
  if (value instanceof HostObject && value.items) return value.items();
  if (typeof value !== 'string') return fail(`a value of type ${typeName(value)} has no items`);
  checkListLength(value.length);
  return Array.from(value);
}

export function lengthOf(value: Value): number {
  if (typeof value === 'string') return codePoints(value).length;
  return value instanceof Map ? value.size : itemsOf(value).length;
}

/** Looking for a text is common in loops, and far cheaper an item than a loop round. */
export function positionOf(items: readonly Value[], wanted: Value): number {
  const isText = typeof wanted === 'string';
  spend(isText ? items.length >> 4 : items.length);
  return isText ? items.indexOf(wanted) : items.findIndex((item) => equals(item, wanted));
}

/** Python's `item in container`. */
export function contains(container: Value, item: Value): boolean {
  if (container instanceof Map) return dictGet(container, item) !== undefined;
  if (container instanceof HostObject && !container.items) return container.item(item) !== undefined;
  if (typeof container !== 'string') return positionOf(itemsOf(container), item) >= 0;
  spendOnText(container.length);
  return container.includes(expectText(item, "what is looked for with 'in' a text"));
}

/** Python's `value[start:stop:step]`, with None for a bound that is left out. */
export function slice(value: Value, start: Value, stop: Value, step: Value): Value {
  const pick = <T>(items: ArrayLike<T>): T[] => pickSlice(items, start, stop, step);
  if (typeof value === 'string') {
    const points = codePoints(value);
    if (typeof points !== 'string' || step !== null) return pick(points).join('');
    return points.slice(optionalBound(start), optionalBound(stop));
  }
  if (value instanceof Tuple) return new Tuple(pick(value.items));
  if (value instanceof Undefined && value.forgiving) return value;
  const isSequence = Array.isArray(value) || (value instanceof HostObject && isIterable(value));
  return isSequence
    ? pick(itemsOf(value))
    : refuse(value, `a value of type ${typeName(value)} cannot be sliced`);
}

const optionalBound = (given: Value): number | undefined =>
  given === null ? undefined : expectInteger(given, 'the bound of a slice');

function pickSlice<T>(items: ArrayLike<T>, start: Value, stop: Value, step: Value): T[] {
  const stride = step === null ? 1 : expectInteger(step, 'the step of a slice');
  if (stride === 0) fail('the step of a slice cannot be zero');
  const [first, last] = stride > 0 ? [0, items.length] : [items.length - 1, -1];
  const bound = (given: Value, fallback: number): number => {
    const index = optionalBound(given);
    if (index === undefined) return fallback;
    const absolute = index < 0 ? index + items.length : index;
    return Math.max(Math.min(first, last), Math.min(Math.max(first, last), absolute));
  };
  const from = bound(start, first);
  const length = Math.max(0, Math.ceil((bound(stop, last) - from) / stride));
  spend(length >> 2);
  return Array.from({ length }, (_, index) => items[from + index * stride] as T);
}

/** Python's `dict.update`: takes a mapping or pairs, then keywords. */
export function updateDict(dict: Dict, args: readonly Value[], kwargs: Keywords): Dict {
  if (args.length > 1) fail(`expected at most one dict, but got ${args.length} arguments`);
  for (const source of args) for (const [key, item] of entriesOf(source)) dictSet(dict, key, item);
  for (const [key, item] of kwargs) dict.set(key, item);
  return dict;
}

/** The keys and values of a mapping, or of a list of pairs. */
export function entriesOf(source: Value): [Value, Value][] {
  if (source instanceof Map) return iterate(source).map((key) => [key, source.get(key) ?? null]);
  if (source instanceof HostObject && source.isMapping) {
    return iterate(source).map((key) => [key, source.item(key) ?? null]);
  }
  return iterate(source).map((pair) => {
    const [key, item, ...rest] = iterate(pair);
    if (key === undefined || item === undefined || rest.length > 0)
      fail('expected pairs of a key and a value');
    return [key, item];
  });
}
