import { deeper, spend, spendOnText } from '../limits';
import { isNumeric, numberOf } from './numbers';
import type { Numeric } from './numbers';
import { HostObject, Tuple, Undefined, WholeFloat, refuse, typeName } from './value';
import type { Dict, Value } from './value';

/** Python's `==`. */
export function equals(left: Value, right: Value, depth = 0): boolean {
  if (typeof left === 'string' && typeof right === 'string') spendOnText(Math.min(left.length, right.length));
  if (left === right) return true;
  if (isNumeric(left)) return isNumeric(right) && compareNumbers(left, right) === 0;
  if (left instanceof HostObject && left.equals) return left.equals(right);
  if (right instanceof HostObject) return right.equals?.(left) ?? false;
  if (left instanceof Undefined) return right instanceof Undefined;
  if (left instanceof Map && right instanceof Map) {
    return (
      left.size === right.size &&
      [...left].every(([key, item]) => {
        const other = dictGet(right, key);
        return other !== undefined && equals(item, other, deeper(depth));
      })
    );
  }
  const [a, b] = alikeSequences(left, right) ?? [];
  if (!a || a.length !== b?.length) return false;
  return a.every((item, index) => equals(item, b[index] ?? null, deeper(depth)));
}

/** Python's order: below, at or above zero. Values that have none are an error. */
export function compare(left: Value, right: Value, depth = 0): number {
  if (isNumeric(left) && isNumeric(right)) return compareNumbers(left, right);
  if (typeof left === 'string' && typeof right === 'string') {
    spendOnText(Math.min(left.length, right.length));
    return left < right ? -1 : Number(left > right);
  }
  const [a, b] = alikeSequences(left, right) ?? [];
  if (a && b) {
    for (const [index, item] of a.entries()) {
      const other = b[index];
      if (other !== undefined && !equals(item, other, deeper(depth))) return compare(item, other, depth + 1);
    }
    return a.length - b.length;
  }
  const order = left instanceof HostObject ? left.compare?.(right) : undefined;
  const culprit = left instanceof Undefined ? left : right;
  return order ?? refuse(culprit, `${typeName(left)} and ${typeName(right)} cannot be compared`);
}

function compareNumbers(left: Numeric, right: Numeric): number {
  const a = typeof left === 'bigint' ? left : numberOf(left);
  const b = typeof right === 'bigint' ? right : numberOf(right);
  return a < b ? -1 : a > b ? 1 : a >= b ? 0 : NaN;
}

function alikeSequences(left: Value, right: Value): [readonly Value[], readonly Value[]] | undefined {
  if (Array.isArray(left) && Array.isArray(right)) return [left, right];
  return left instanceof Tuple && right instanceof Tuple ? [left.items, right.items] : undefined;
}

/** The key under which a dict holds `key`, or would. A Map goes by identity, and Python by equality. */
export function dictKey(dict: Dict, key: Value): Value {
  if (typeof key === 'string' || dict.has(key)) return key;
  if (Array.isArray(key) || key instanceof Map) refuse(key, `a ${typeName(key)} cannot be the key of a dict`);
  if (typeof key === 'number') return (key === 0 || key === 1) && dict.has(key === 1) ? key === 1 : key;
  if (key instanceof WholeFloat && dict.has(key.value)) return key.value;
  spend(dict.size);
  return [...dict.keys()].find((other) => equals(other, key)) ?? key;
}

export function dictGet(dict: Dict, key: Value): Value | undefined {
  return dict.get(dictKey(dict, key));
}

export function dictSet(dict: Dict, key: Value, item: Value): void {
  dict.set(dictKey(dict, key), item);
}
