import { createHash } from 'node:crypto';
import {
  RETURN,
  Tuple,
  defineFunction,
  entriesOf,
  expectText,
  isIterable,
  iterate,
  namespaceOf,
  toText,
} from '../jinja';
import type { Value } from '../jinja';
import { DATETIME, PYTZ } from './modules/datetime';
import { ITERTOOLS } from './modules/itertools';
import { RE } from './modules/re';
import { SERIALIZERS } from './serializers';
import { ValueSet } from './value-set';

function zip(args: readonly Value[]): Value {
  const lists = args.map(iterate);
  const length = lists.length === 0 ? 0 : Math.min(...lists.map((list) => list.length));
  return Array.from({ length }, (_, index) => new Tuple(lists.map((list) => list[index] ?? null)));
}

/** For each key of `first`, the texts of its list that the same key of `second` lacks, whatever their case. */
function difference(first: Value, second: Value): Value {
  const lower = (value: Value): string => toText(value).toLowerCase();
  const known = new Map(entriesOf(second).map(([key, items]) => [lower(key), iterate(items).map(lower)]));
  const missing = entriesOf(first).map(([key, items]) => {
    const others = known.get(lower(key)) ?? [];
    return [key, iterate(items).filter((item) => !others.includes(lower(item)))] as const;
  });
  return new Map(missing.filter(([, items]) => items.length > 0));
}

export const PURE_CONTEXT: ReadonlyMap<string, Value> = new Map(
  Object.entries<Value>({
    ...SERIALIZERS,
    return: RETURN,
    modules: namespaceOf('modules', { datetime: DATETIME, pytz: PYTZ, re: RE, itertools: ITERTOOLS }),
    set: defineFunction('set', ['value', 'default?'], (value, fallback) =>
      isIterable(value) ? new ValueSet(iterate(value)) : fallback,
    ),
    set_strict: defineFunction('set_strict', ['value'], (value) => new ValueSet(iterate(value))),
    zip: (args, kwargs) => (args.every(isIterable) ? zip(args) : (kwargs.get('default') ?? null)),
    zip_strict: zip,
    local_md5: defineFunction('local_md5', ['value'], (value) =>
      createHash('md5').update(expectText(value, 'the value')).digest('hex'),
    ),
    diff_of_two_dicts: defineFunction('diff_of_two_dicts', ['dict_a', 'dict_b'], difference),
  }),
);
