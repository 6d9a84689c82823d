import { deeper } from '../limits';
import { toText } from './printing';
import { HostObject, Tuple, Undefined, WholeFloat } from './value';
import type { Value } from './value';

/** An object's keys are all text, and those that look like integers come first. This keeps the true ones. */
const trueKeys = new WeakMap<object, readonly Value[]>();

/** An object with these entries, whose keys get their types and order back from `fromPlain`. */
export function recordOf(entries: ReadonlyMap<Value, unknown>): Record<string, unknown> {
  const record = Object.fromEntries(Array.from(entries, ([key, item]) => [toText(key), item]));
  const keys = [...entries.keys()];
  if (keys.some((key) => typeof key !== 'string' || /^\d+$/.test(key))) trueKeys.set(record, keys);
  return record;
}

/** The keys of an object from `recordOf`, if they are not its own in their order, and so are lost to JSON. */
export function trueKeysOf(record: object): readonly Value[] | undefined {
  return trueKeys.get(record);
}

/** An object with the same keys, in type and order, and other values. */
export function mapRecord(
  record: Readonly<Record<string, unknown>>,
  change: (item: unknown, key: string) => unknown,
): Record<string, unknown> {
  const keys = trueKeys.get(record) ?? Object.keys(record);
  return recordOf(new Map(keys.map((key) => [key, change(record[toText(key)], toText(key))])));
}

/** Plain data as a template sees it: objects become dicts, and `undefined` None. Values stay as they are. */
export function fromPlain(data: unknown): Value {
  if (data === undefined || data === null) return null;
  if (typeof data !== 'object') return data as Value;
  if (Array.isArray(data)) return data.map(fromPlain);
  const isValue = [Map, HostObject, Tuple, WholeFloat, Undefined].some((kind) => data instanceof kind);
  if (isValue) return data as Value;
  const keys = trueKeys.get(data) ?? Object.keys(data);
  return new Map(keys.map((key) => [key, fromPlain((data as Record<string, unknown>)[toText(key)])]));
}

/** A value as plain data: dicts become objects, and tuples arrays. Host objects stay, unless they have a plain form. */
export function toPlain(value: Value): unknown {
  return plainAt(value, 0);
}

function plainAt(value: Value, depth: number): unknown {
  if (typeof value !== 'object' || value === null) return value;
  if (value instanceof Undefined) return undefined;
  if (value instanceof WholeFloat) return value.value;
  if (value instanceof HostObject) return value.toPlain ? value.toPlain() : value;
  const plain = (item: Value): unknown => plainAt(item, deeper(depth));
  if (value instanceof Map) return recordOf(new Map(Array.from(value, ([key, item]) => [key, plain(item)])));
  return (value instanceof Tuple ? value.items : value).map(plain);
}
