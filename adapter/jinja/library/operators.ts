import { checkListLength, checkTextLength, spend, spendOnText } from '../limits';
import type { Comparison } from '../syntax/tree';
import { compare, equals } from '../values/comparing';
import { arithmetic, isFloat, isNumeric, numberOf } from '../values/numbers';
import type { ArithmeticOperator } from '../values/numbers';
import { contains } from '../values/sequences';
import { HostObject, Tuple, Undefined, refuse, typeName } from '../values/value';
import type { Value } from '../values/value';
import { formatWithPercent } from './formatting';

export function operate(operator: ArithmeticOperator, left: Value, right: Value): Value {
  if (isNumeric(left) && isNumeric(right)) return arithmetic(operator, left, right);
  if (operator === '%' && typeof left === 'string') return formatWithPercent(left, right);
  const result =
    (operator === '+' ? concatenate(left, right) : undefined) ??
    (operator === '*' ? (repeat(left, right) ?? repeat(right, left)) : undefined) ??
    (left instanceof HostObject ? left.operate?.(operator, right, false) : undefined) ??
    (right instanceof HostObject ? right.operate?.(operator, left, true) : undefined);
  if (result !== undefined) return result;
  const hint =
    operator === '+' && [left, right].some((side) => typeof side === 'string') ? '. Join text with ~.' : '';
  const reason = `'${operator}' cannot combine ${typeName(left)} and ${typeName(right)}${hint}`;
  return refuse(left instanceof Undefined ? left : right, reason);
}

function concatenate(left: Value, right: Value): Value | undefined {
  if (typeof left === 'string' && typeof right === 'string') {
    checkTextLength(left.length + right.length);
    return left + right;
  }
  if (left instanceof Tuple && right instanceof Tuple) return new Tuple(joinLists(left.items, right.items));
  return Array.isArray(left) && Array.isArray(right) ? joinLists(left, right) : undefined;
}

function joinLists(left: readonly Value[], right: readonly Value[]): Value[] {
  checkListLength(left.length + right.length);
  spend((left.length + right.length) >> 5);
  return left.concat(right);
}

function repeat(subject: Value, count: Value): Value | undefined {
  if (!isNumeric(count) || isFloat(count)) return undefined;
  const times = Math.max(0, Math.min(numberOf(count), Number.MAX_SAFE_INTEGER));
  if (typeof subject === 'string') {
    spendOnText(subject.length * times);
    return subject.repeat(times);
  }
  const items = subject instanceof Tuple ? subject.items : Array.isArray(subject) ? subject : undefined;
  if (!items) return undefined;
  const length = items.length * times;
  checkListLength(length);
  spend(length);
  const repeated = Array.from({ length }, (_, index) => items[index % items.length] ?? null);
  return subject instanceof Tuple ? new Tuple(repeated) : repeated;
}

export function holds(comparison: Comparison, left: Value, right: Value): boolean {
  switch (comparison) {
    case '==':
      return equals(left, right);
    case '!=':
      return !equals(left, right);
    case '<':
      return compare(left, right) < 0;
    case '<=':
      return compare(left, right) <= 0;
    case '>':
      return compare(left, right) > 0;
    case '>=':
      return compare(left, right) >= 0;
    case 'in':
      return contains(right, left);
    case 'not in':
      return !contains(right, left);
  }
}
