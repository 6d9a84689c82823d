import {
  HostObject,
  boundMethod,
  dictGet,
  dictKey,
  dictSet,
  iterate,
  method,
  methodTable,
  repr,
} from '../jinja';
import type { Dict, Value } from '../jinja';

/** Python's `set`, but in the order of insertion, so that SQL made from one is the same on every run. */
export class ValueSet extends HostObject {
  readonly typeName = 'set';
  override readonly unsupported =
    'clear difference_update intersection_update pop symmetric_difference_update';
  private readonly members: Dict = new Map();

  constructor(items: readonly Value[]) {
    super();
    this.add(items);
  }

  add(items: readonly Value[]): null {
    for (const item of items) dictSet(this.members, item, true);
    return null;
  }

  delete(item: Value): null {
    this.members.delete(dictKey(this.members, item));
    return null;
  }

  /** The members that `other` has, or those that it lacks. */
  filtered(other: Value, has: boolean): ValueSet {
    const { members } = new ValueSet(iterate(other));
    return new ValueSet(this.items().filter((item) => (dictGet(members, item) !== undefined) === has));
  }

  override items(): Value[] {
    return [...this.members.keys()];
  }

  override attribute(name: string): Value | undefined {
    return boundMethod(METHODS, this, name);
  }

  override equals(other: Value): boolean {
    return other instanceof ValueSet && other.members.size === this.members.size && isSubset(this, other);
  }

  override operate(operator: string, other: Value): Value | undefined {
    return operator === '-' && other instanceof ValueSet ? this.filtered(other, false) : undefined;
  }

  override toString(): string {
    return this.members.size === 0 ? 'set()' : `{${repr(this.items()).slice(1, -1)}}`;
  }
}

const isSubset = (set: ValueSet, other: Value): boolean => set.filtered(other, false).items().length === 0;

const METHODS = methodTable<ValueSet>({
  add: method(['item'], (set, item) => set.add([item])),
  update: method(['items'], (set, items) => set.add(iterate(items))),
  discard: method(['item'], (set, item) => set.delete(item)),
  remove: method(['item'], (set, item) => set.delete(item)),
  copy: method([], (set) => new ValueSet(set.items())),
  union: (set, others) => new ValueSet([set, ...others].flatMap(iterate)),
  intersection: method(['other'], (set, other) => set.filtered(other, true)),
  difference: method(['other'], (set, other) => set.filtered(other, false)),
  symmetric_difference: method(['other'], (set, other) =>
    new ValueSet([set, other].flatMap(iterate)).filtered(set.filtered(other, true), false),
  ),
  issubset: method(['other'], isSubset),
  issuperset: method(['other'], (set, other) => isSubset(new ValueSet(iterate(other)), set)),
  isdisjoint: method(['other'], (set, other) => set.filtered(other, true).items().length === 0),
});
