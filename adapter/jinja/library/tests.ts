import { fail, lists, unsupported } from '../errors';
import type { Comparison } from '../syntax/tree';
import { equals } from '../values/comparing';
import { isCallable, method, methodTable } from '../values/functions';
import type { Method } from '../values/functions';
import { isFloat, isNumeric } from '../values/numbers';
import { toText } from '../values/printing';
import { isIterable } from '../values/sequences';
import { HostObject, Undefined, isTruthy, typeName } from '../values/value';
import type { Keywords, Value } from '../values/value';
import { holds, operate } from './operators';
import { isLower, isUpper } from './text-methods';

const plain = (body: (value: Value) => boolean): Method<Value> => method([], body);

const comparing = (comparison: Comparison, ...aliases: string[]): Record<string, Method<Value>> => {
  const test = method(['other'], (value: Value, other) => holds(comparison, value, other));
  return Object.fromEntries([comparison, ...aliases].map((name) => [name, test]));
};

const TESTS = methodTable<Value>({
  defined: plain((value) => !(value instanceof Undefined)),
  undefined: plain((value) => value instanceof Undefined),
  none: plain((value) => value === null),
  boolean: plain((value) => typeof value === 'boolean'),
  true: plain((value) => value === true),
  false: plain((value) => value === false),
  number: plain(isNumeric),
  integer: plain((value) => typeName(value) === 'int'),
  float: plain(isFloat),
  string: plain((value) => typeof value === 'string'),
  mapping: plain((value) => value instanceof Map || (value instanceof HostObject && value.isMapping)),
  iterable: plain(isIterable),
  sequence: plain((value) => isIterable(value) && !['generator', 'set'].includes(typeName(value))),
  callable: plain((value) => isCallable(value) || value instanceof Undefined),
  lower: plain((value) => isLower(toText(value))),
  upper: plain((value) => isUpper(toText(value))),
  odd: plain((value) => equals(operate('%', value, 2), 1)),
  even: plain((value) => equals(operate('%', value, 2), 0)),
  divisibleby: method(['num'], (value, divisor) => equals(operate('%', value, divisor), 0)),
  sameas: method(['other'], (value, other) => value === other),
  ...comparing('in'),
  ...comparing('==', 'eq', 'equalto'),
  ...comparing('!=', 'ne'),
  ...comparing('<', 'lt', 'lessthan'),
  ...comparing('<=', 'le'),
  ...comparing('>', 'gt', 'greaterthan'),
  ...comparing('>=', 'ge'),
});

export function applyTest(name: string, subject: Value, args: readonly Value[], kwargs: Keywords): boolean {
  if (lists('escaped filter test', name)) unsupported(`the test '${name}'`);
  const test =
    TESTS.get(name) ?? fail(`there is no test named '${name}'${/^null$/i.test(name) ? ". Use 'none'." : ''}`);
  return isTruthy(test(subject, args, kwargs, name));
}
