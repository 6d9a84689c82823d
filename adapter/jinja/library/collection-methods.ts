import { fail } from '../errors';
import { checkListLength, spend } from '../limits';
import { compare, dictGet, dictKey, dictSet, equals } from '../values/comparing';
import { callValue, method, methodTable } from '../values/functions';
import { repr } from '../values/printing';
import { entriesOf, iterate, positionOf, updateDict } from '../values/sequences';
import { Tuple, expectInteger, isTruthy } from '../values/value';
import type { Dict, Value } from '../values/value';

/** A stable sort, which keeps equal items in their order also when reversed. */
export function sortBy(items: readonly Value[], keyOf: (item: Value) => Value, reverse: boolean): Value[] {
  spend(items.length * Math.ceil(Math.log2(items.length + 1) / 4));
  return items
    .map((item) => ({ item, key: keyOf(item) }))
    .sort((a, b) => (reverse ? compare(b.key, a.key) : compare(a.key, b.key)))
    .map(({ item }) => item);
}

export function pairsOf(dict: Value): Tuple[] {
  return entriesOf(dict).map((entry) => new Tuple(entry));
}

function indexOf(items: readonly Value[], wanted: Value): number {
  const index = positionOf(items, wanted);
  return index < 0 ? fail(`${repr(wanted)} is not in the list`) : index;
}

function splice(list: Value[], index: number, removed: number, added: readonly Value[] = []): null {
  checkListLength(list.length + added.length);
  const tail = list.splice(index).slice(removed);
  spend(tail.length >> 2);
  for (const item of [...added, ...tail]) list.push(item);
  return null;
}

/** Those that tuples share with lists. */
export const SEQUENCE_METHODS = methodTable<readonly Value[]>({
  index: method(['value'], indexOf),
  count: method(
    ['value'],
    (items, wanted) => iterate([...items]).filter((item) => equals(item, wanted)).length,
  ),
});

export const LIST_METHODS = methodTable<Value[]>({
  append: method(['object'], (list, item) => splice(list, list.length, 0, [item])),
  extend: method(['iterable'], (list, items) => splice(list, list.length, 0, iterate(items))),
  insert: method(['index', 'object'], (list, index, item) =>
    splice(list, expectInteger(index, 'the index'), 0, [item]),
  ),
  remove: method(['value'], (list, item) => splice(list, indexOf(list, item), 1)),
  pop: method(['index?'], (list, given = -1) => {
    const index = expectInteger(given, 'the index');
    const item = list.at(index);
    if (item === undefined) fail(`a list of ${list.length} items has no item ${index} to pop`);
    splice(list, index, 1);
    return item;
  }),
  clear: method([], (list) => splice(list, 0, list.length)),
  copy: method([], (list) => [...iterate(list)]),
  reverse: method([], (list) => splice(list, 0, list.length, iterate(list).toReversed())),
  sort: method(['key?', 'reverse?'], (list, key, reverse) => {
    const sorted = sortBy(list, (item) => (key ? callValue(key, [item]) : item), isTruthy(reverse));
    return splice(list, 0, list.length, sorted);
  }),
});

export const DICT_METHODS = methodTable<Dict>({
  get: method(['key', 'default?'], (dict, key, fallback = null) => {
    const item = dictGet(dict, key);
    return item === undefined ? fallback : item;
  }),
  keys: method([], (dict) => [...iterate(dict)]),
  values: method([], (dict) => entriesOf(dict).map(([, item]) => item)),
  items: method([], pairsOf),
  copy: method([], (dict) => new Map(entriesOf(dict))),
  update: (dict, args, kwargs) => {
    updateDict(dict, args, kwargs);
    return null;
  },
  setdefault: method(['key', 'default?'], (dict, key, fallback = null) => {
    if (dictGet(dict, key) === undefined) dictSet(dict, key, fallback);
    return dictGet(dict, key) ?? null;
  }),
  pop: method(['key', 'default?'], (dict, key, fallback) => {
    const item = dictGet(dict, key);
    if (item === undefined)
      return fallback === undefined ? fail(`the dict has no key ${repr(key)}`) : fallback;
    dict.delete(dictKey(dict, key));
    return item;
  }),
  popitem: method([], (dict) => {
    const last = entriesOf(dict).at(-1) ?? fail('the dict is empty');
    dict.delete(last[0]);
    return new Tuple(last);
  }),
  clear: method([], (dict) => {
    dict.clear();
    return null;
  }),
});
