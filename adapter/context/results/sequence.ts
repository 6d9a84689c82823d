import {
  HostObject,
  Tuple,
  boundMethod,
  compare,
  equals,
  fail,
  method,
  methodTable,
  repr,
  toText,
} from '../../jinja';
import type { Method, Value } from '../../jinja';
import { DataType } from './cells';

/** A row, a column, or a table's rows or columns: a sequence that can also be read by name, as in agate. */
export class Sequence extends HostObject {
  constructor(
    readonly typeName: string,
    readonly values: readonly Value[],
    readonly keys: readonly Value[] = [],
  ) {
    super();
  }

  override attribute(name: string): Value | undefined {
    return boundMethod(METHODS, this, name);
  }

  override item(key: Value): Value | undefined {
    if (typeof key === 'number') return this.values.at(key);
    return this.values[this.keys.findIndex((candidate) => equals(candidate, key))];
  }

  override items(): readonly Value[] {
    return this.values;
  }

  override equals(other: Value): boolean {
    const others = other instanceof Sequence ? other.values : other instanceof Tuple ? other.items : other;
    return Array.isArray(others) && equals([...this.values], [...(others as Value[])]);
  }

  override toString(): string {
    const shown = this.values
      .slice(0, 5)
      .map(repr)
      .concat(this.values.length > 5 ? '...' : []);
    return `<agate.${this.typeName}: (${shown.join(', ')})>`;
  }
}

const pairs = ({ keys, values }: Sequence): [Value, Value][] =>
  keys.map((key, index) => [key, values[index] ?? null]);

const METHODS = methodTable<Sequence>({
  values: method([], (self) => new Tuple(self.values)),
  keys: method([], (self) => new Tuple(self.keys)),
  items: method([], (self) => new Tuple(pairs(self).map((pair) => new Tuple(pair)))),
  dict: method([], (self) => new Map(pairs(self))),
  get: method(['key', 'default?'], (self, key, fallback = null) => {
    const found = self.item(key);
    return found === undefined ? fallback : found;
  }),
  count: method(['value'], (self, value) => self.values.filter((item) => equals(item, value)).length),
  index: method(['value'], (self, value) => {
    const index = self.values.findIndex((item) => equals(item, value));
    return index < 0 ? fail(`'${toText(value)}' is not in this ${self.typeName}`) : index;
  }),
});

export class ResultColumn extends Sequence {
  constructor(
    private readonly name: string,
    private readonly position: number,
    values: readonly Value[],
  ) {
    super('Column', values);
  }

  override attribute(name: string): Value | undefined {
    if (name === 'name') return this.name;
    if (name === 'index') return this.position;
    if (name === 'data_type') return new DataType(this.values);
    return boundMethod(COLUMN_METHODS, this, name) ?? super.attribute(name);
  }
}

/** NULL sorts last. */
export function compareCells(a: Value, b: Value): number {
  return a === null || b === null ? Number(a === null) - Number(b === null) : compare(a, b);
}

/** The first of each set of items with equal keys. */
export function distinctBy<T>(items: readonly T[], keyOf: (item: T) => Value): T[] {
  const seen = new Set<string>();
  return items.filter((item) => {
    const key = repr(keyOf(item));
    return !seen.has(key) && seen.add(key);
  });
}

const known = (values: readonly Value[]): Value[] => values.filter((value) => value !== null);
const listing = (pick: (values: readonly Value[]) => Value): Method<Sequence> =>
  method([], (self: Sequence) => pick(self.values));

const COLUMN_METHODS = methodTable<Sequence>({
  values_distinct: listing((values) => new Tuple(distinctBy(values, (value) => value))),
  values_without_nulls: listing((values) => new Tuple(known(values))),
  values_sorted: listing((values) => values.toSorted(compareCells)),
  values_without_nulls_sorted: listing((values) => known(values).sort(compareCells)),
});
