/** A Jinja interpreter with Python's values. It knows nothing of dbt, and its templates cannot reach JavaScript. */
export { TemplateError, UnsupportedError, fail, formatPlace, lists, unsupported } from './errors';
export type { MacroCall, Place } from './errors';
export { toJson } from './library/json';
export { checkListLength, deeper, spend, spendOnText, withCommas } from './limits';
export { Macro, RETURN } from './runtime/execute';
export { currentPlace } from './runtime/frame';
export type { Globals } from './runtime/frame';
export type { Origin } from './syntax/source';
export { compileTemplate } from './template';
export type { Definition, Dialect, RenderOptions, Template } from './template';
export { compare, dictGet, dictKey, dictSet, equals } from './values/comparing';
export {
  bindArguments,
  boundMethod,
  callValue,
  defineFunction,
  isCallable,
  method,
  methodTable,
  namespaceOf,
} from './values/functions';
export type { Method, Methods } from './values/functions';
export {
  expectNumeric,
  integer,
  isNumeric,
  numberOf,
  parseDecimal,
  parseInteger,
  roundTo,
} from './values/numbers';
export { fromPlain, mapRecord, recordOf, toPlain, trueKeysOf } from './values/plain';
export { repr, toText } from './values/printing';
export { entriesOf, isIterable, iterate, slice } from './values/sequences';
export {
  HostObject,
  NO_KEYWORDS,
  Tuple,
  Undefined,
  WholeFloat,
  expectInteger,
  expectText,
  float,
  isTruthy,
  isUndefined,
  typeName,
} from './values/value';
export type { Dict, HostFunction, Keywords, Value } from './values/value';
export {
  DATE_TIME_MEMBERS,
  DateTime,
  expectDateTime,
  optionalZone,
  withArguments,
} from './datetime/date-time';
export type { DateKind } from './datetime/date-time';
export { Duration, durationOf } from './datetime/duration';
export { parseIsoDate, strptime } from './datetime/parsing';
export { LOCAL_ZONE, TimeZone, UTC, fixedZone, namedZone } from './datetime/time-zone';
export { parseLiteral } from './literal';
