import { fail } from '../errors';
import { checkListLength, spend } from '../limits';
import { compare, dictGet, dictSet, equals } from '../values/comparing';
import { method } from '../values/functions';
import type { Method } from '../values/functions';
import { joinTexts, toText } from '../values/printing';
import { iterate, lengthOf } from '../values/sequences';
import { HostObject, Tuple, Undefined, expectInteger, expectText, isTruthy, refuse } from '../values/value';
import type { Dict, Value } from '../values/value';
import { getItem } from './access';
import { pairsOf, sortBy } from './collection-methods';
import { operate } from './operators';
import { applyTest } from './tests';

type Optional = Value | undefined;
type Getter = (item: Value) => Value;

/** What `map`, `select` and the like give. Like Python's generators, it is true even when empty. */
export class Generator extends HostObject {
  readonly typeName = 'generator';

  constructor(private readonly values: readonly Value[]) {
    super();
  }

  override items(): readonly Value[] {
    return this.values;
  }

  override isTruthy(): boolean {
    return true;
  }

  override toString(): string {
    return fail("the result of this filter cannot be printed. Add '| list' or '| join' after it.");
  }
}

/** Reads a dotted path, such as `config.tags.0`, from each item. */
export function attributeGetter(path: Optional, fallback?: Value): Getter {
  if (path === undefined || path === null) return (item) => item;
  const keys =
    typeof path === 'string' ? path.split('.').map((key) => (/^\d+$/.test(key) ? Number(key) : key)) : [path];
  return (item) =>
    keys.reduce<Value>((subject, key) => {
      const found = getItem(subject, key);
      return found instanceof Undefined ? (fallback ?? found) : found;
    }, item);
}

function keyGetter(path: Optional, caseSensitive: Optional, fallback?: Value): Getter {
  const get = attributeGetter(path, fallback);
  return (item) => {
    const key = get(item);
    return typeof key === 'string' && !isTruthy(caseSensitive) ? key.toLowerCase() : key;
  };
}

const selecting =
  (keep: boolean, byAttribute: boolean): Method<Value> =>
  (subject, args, kwargs, name) => {
    const get = attributeGetter(
      byAttribute ? (args[0] ?? fail(`${name} needs an attribute's name`)) : undefined,
    );
    const [test, ...rest] = args.slice(Number(byAttribute));
    const passes = (value: Value): boolean =>
      test === undefined
        ? isTruthy(value)
        : applyTest(expectText(test, "a test's name"), value, rest, kwargs);
    return new Generator(
      isTruthy(subject) ? iterate(subject).filter((item) => passes(get(item)) === keep) : [],
    );
  };

function itemAt(items: readonly Value[], index: number): Value {
  const item = items.at(index);
  return item === undefined ? new Undefined('the list is empty') : item;
}

const extreme = (sign: 1 | -1): Method<Value> =>
  method(['case_sensitive?', 'attribute?'], (subject: Value, caseSensitive, attribute) => {
    const keyOf = keyGetter(attribute, caseSensitive);
    const items = iterate(subject);
    const better = (best: Value, item: Value): Value =>
      compare(keyOf(item), keyOf(best)) * sign > 0 ? item : best;
    return items.slice(1).reduce(better, itemAt(items, 0));
  });

function positiveCount(value: Value): number {
  const count = expectInteger(value, 'the count');
  checkListLength(count);
  if (count < 1) fail('the count must be at least 1');
  spend(count);
  return count;
}

export const SEQUENCE_FILTERS: Record<string, Method<Value>> = {
  length: method([], lengthOf),
  count: method([], lengthOf),
  list: method([], (subject) => [...iterate(subject)]),
  first: method([], (subject) => itemAt(iterate(subject), 0)),
  last: method([], (subject) => itemAt(iterate(subject), -1)),
  min: extreme(-1),
  max: extreme(1),
  select: selecting(true, false),
  reject: selecting(false, false),
  selectattr: selecting(true, true),
  rejectattr: selecting(false, true),
  items: method([], (subject) => new Generator(pairsOf(subject))),
  join: method(['d?', 'attribute?'], (subject, separator = '', attribute) =>
    joinTexts(iterate(subject).map(attributeGetter(attribute)), toText(separator), toText),
  ),
  sum: method(['attribute?', 'start?'], (subject, attribute, start = 0) =>
    iterate(subject)
      .map(attributeGetter(attribute))
      .reduce((total, item) => operate('+', total, item), start),
  ),
  reverse: method([], (subject) => {
    const reversed = iterate(subject).toReversed();
    if (typeof subject === 'string') return joinTexts(reversed, '', toText);
    return subject instanceof Generator ? reversed : new Generator(reversed);
  }),
  sort: method(
    ['reverse?', 'case_sensitive?', 'attribute?'],
    (subject, reverse, caseSensitive, attribute) => {
      const paths = typeof attribute === 'string' ? attribute.split(',') : [attribute];
      const getters = paths.map((path) => keyGetter(path, caseSensitive));
      return sortBy(iterate(subject), (item) => getters.map((get) => get(item)), isTruthy(reverse));
    },
  ),
  dictsort: method(['case_sensitive?', 'by?', 'reverse?'], (subject, caseSensitive, by = 'key', reverse) => {
    if (!(subject instanceof Map)) refuse(subject, 'dictsort needs a dict');
    if (by !== 'key' && by !== 'value') fail("dictsort sorts by 'key' or by 'value'");
    return sortBy(pairsOf(subject), keyGetter(by === 'key' ? 0 : 1, caseSensitive), isTruthy(reverse));
  }),
  unique: method(['case_sensitive?', 'attribute?'], (subject, caseSensitive, attribute) => {
    const keyOf = keyGetter(attribute, caseSensitive);
    const firsts: Dict = new Map();
    for (const item of iterate(subject)) {
      if (dictGet(firsts, keyOf(item)) === undefined) dictSet(firsts, keyOf(item), item);
    }
    return new Generator([...firsts.values()]);
  }),
  groupby: method(
    ['attribute', 'default?', 'case_sensitive?'],
    (subject, attribute, fallback, caseSensitive) => {
      const keyOf = keyGetter(attribute, caseSensitive, fallback);
      const groups: { first: Value; members: Value[] }[] = [];
      for (const item of sortBy(iterate(subject), keyOf, false)) {
        const last = groups.at(-1);
        if (last && equals(keyOf(last.first), keyOf(item))) last.members.push(item);
        else groups.push({ first: item, members: [item] });
      }
      const grouperOf = attributeGetter(attribute, fallback);
      return groups.map(({ first, members }) => new Tuple([grouperOf(first), members], ['grouper', 'list']));
    },
  ),
  batch: method(['linecount', 'fill_with?'], (subject, count, fill = null) => {
    const [items, size] = [iterate(subject), positiveCount(count)];
    const batches = Array.from({ length: Math.ceil(items.length / size) }, (_, index) =>
      items.slice(index * size, (index + 1) * size),
    );
    const last = batches.at(-1);
    while (fill !== null && last && last.length < size) last.push(fill);
    return new Generator(batches);
  }),
  slice: method(['slices', 'fill_with?'], (subject, count, fill = null) => {
    const [items, length] = [iterate(subject), positiveCount(count)];
    const longer = items.length % length;
    const startOf = (index: number): number =>
      index * Math.floor(items.length / length) + Math.min(index, longer);
    const columns = Array.from({ length }, (_, index) => items.slice(startOf(index), startOf(index + 1)));
    if (fill !== null) for (const column of columns.slice(longer)) column.push(fill);
    return new Generator(columns);
  }),
};
