import { fail, lists, unsupported } from '../errors';
import { spend } from '../limits';
import { method, methodTable } from '../values/functions';
import type { Method, Methods } from '../values/functions';
import {
  arithmetic,
  expectNumeric,
  isFloat,
  isNumeric,
  numberOf,
  parseDecimal,
  parseInteger,
  roundTo,
  truncate,
} from '../values/numbers';
import { toText } from '../values/printing';
import { iterate } from '../values/sequences';
import { Undefined, expectInteger, expectText, float, isTruthy } from '../values/value';
import type { Keywords, Value } from '../values/value';
import { attributeOf } from './access';
import { Generator, SEQUENCE_FILTERS, attributeGetter } from './sequence-filters';
import { TEXT_FILTERS } from './text-filters';

const orDefault = method(['default_value?', 'boolean?'], (value: Value, fallback = '', whenFalse) =>
  value instanceof Undefined || (isTruthy(whenFalse) && !isTruthy(value)) ? fallback : value,
);

function decimalOf(value: Value): number | undefined {
  if (value instanceof Undefined) fail(value.reason);
  return typeof value === 'string' ? parseDecimal(value) : isNumeric(value) ? numberOf(value) : undefined;
}

const FILTERS = methodTable<Value>({
  ...TEXT_FILTERS,
  ...SEQUENCE_FILTERS,
  default: orDefault,
  d: orDefault,
  attr: method(['name'], (value, name) => {
    const found = attributeOf(value, toText(name));
    return found === undefined ? new Undefined(`there is no attribute '${toText(name)}'`) : found;
  }),
  int: method(['default?', 'base?'], (value, fallback = 0, base = 10) => {
    const exact =
      typeof value === 'string' ? parseInteger(value, expectInteger(base, 'the base')) : undefined;
    const decimal = decimalOf(value) ?? NaN;
    return (
      exact ?? (typeof value === 'bigint' ? value : Number.isFinite(decimal) ? truncate(decimal) : fallback)
    );
  }),
  float: method(['default?'], (value, fallback = float(0)) => {
    const decimal = decimalOf(value);
    return decimal === undefined ? fallback : float(decimal);
  }),
  abs: method([], (value) => {
    const number = expectNumeric(value, 'the value for abs');
    return arithmetic('*', number, numberOf(number) < 0 ? -1 : 1);
  }),
  round: method(['precision?', 'method?'], (value, precision = 0, how = 'common') => {
    const number = numberOf(expectNumeric(value, 'the value to round'));
    const digits = expectInteger(precision, 'the precision');
    if (how === 'ceil' || how === 'floor') return float(Math[how](number * 10 ** digits) / 10 ** digits + 0);
    if (how !== 'common') fail("the method of rounding must be 'common', 'ceil' or 'floor'");
    return isFloat(value) ? float(roundTo(number, digits)) : truncate(roundTo(number, digits));
  }),
});

/** `map` names another filter, which may be one of the host's. */
const mapWith =
  (hostFilters: Methods<Value> | undefined): Method<Value> =>
  (subject, [name, ...args], kwargs) => {
    const attribute = kwargs.get('attribute');
    const convert =
      name === undefined
        ? attributeGetter(attribute ?? fail("map needs a filter's name or attribute="), kwargs.get('default'))
        : (item: Value) => applyFilter(expectText(name, "a filter's name"), item, args, kwargs, hostFilters);
    return new Generator(isTruthy(subject) ? iterate(subject).map(convert) : []);
  };

const UNSUPPORTED = 'filesizeformat forceescape pprint random striptags urlize wordwrap xmlattr';

export function applyFilter(
  name: string,
  subject: Value,
  args: readonly Value[],
  kwargs: Keywords,
  hostFilters: Methods<Value> | undefined,
): Value {
  const filter = hostFilters?.get(name) ?? (name === 'map' ? mapWith(hostFilters) : FILTERS.get(name));
  spend(typeof subject === 'string' ? 1 + (subject.length >> 4) : 1);
  if (filter) return filter(subject, args, kwargs, name);
  return lists(UNSUPPORTED, name)
    ? unsupported(`the filter '${name}'`)
    : fail(`there is no filter named '${name}'`);
}
