import { deeper } from '../limits';
import { toText } from './printing';
import { HostObject, Tuple, Undefined, WholeFloat } from './value';
import type { Value } from './value';

/** Plain data as a template sees it: objects become dicts, and `undefined` None. Values stay as they are. */
export function fromPlain(data: unknown): Value {
  if (data === undefined || data === null) return null;
  if (typeof data !== 'object') return data as Value;
  if (Array.isArray(data)) return data.map(fromPlain);
  const isValue = [Map, HostObject, Tuple, WholeFloat, Undefined].some((kind) => data instanceof kind);
  if (isValue) return data as Value;
  return new Map(Object.entries(data).map(([key, item]) => [key, fromPlain(item)]));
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
  if (value instanceof Map) return Object.fromEntries([...value].map(([key, item]) => [toText(key), plain(item)]));
  return (value instanceof Tuple ? value.items : value).map(plain);
}
