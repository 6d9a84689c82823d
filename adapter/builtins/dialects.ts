import {
  compileTemplate,
  fail,
  isNumeric,
  isUndefined,
  method,
  methodTable,
  parseLiteral,
  toText,
} from '../jinja';
import type { Dialect, Globals, Method, Origin, Template, Value } from '../jinja';

const unchanged = method([], (value: Value) => value);
const isList = method([], (value: Value) => Array.isArray(value));

const SQL: Dialect = {
  blockTags: ['test', 'data_test', 'materialization', 'snapshot', 'docs'],
  filters: methodTable({
    as_text: unchanged,
    as_bool: unchanged,
    as_number: unchanged,
    as_native: unchanged,
    is_list: isList,
  }),
};

const converting = (what: string, accepts: (value: Value) => boolean): Method<Value> =>
  method([], (value: Value) => {
    const literal = parseLiteral(toText(value));
    // The text stays out of the message: it often comes from the environment.
    return literal !== undefined && accepts(literal) ? literal : fail(`this value cannot be read as ${what}`);
  });

const YAML: Dialect = {
  filters: methodTable({
    as_text: method([], toText),
    as_bool: converting('true or false', (value) => typeof value === 'boolean'),
    as_number: converting('a number', (value) => isNumeric(value) && typeof value !== 'boolean'),
    as_native: method([], (value: Value) => {
      const literal = parseLiteral(toText(value));
      return literal === undefined ? toText(value) : literal;
    }),
    is_list: isList,
  }),
};

/** A model, test or macro file. There `as_bool` and its kin pass their value through. */
export function compileSql(source: string, origin: Origin): Template {
  return compileTemplate(source, origin, SQL);
}

/** A text in a YAML file. One that is a single `{{ }}` gives that value, which `as_bool` and its kin convert. */
export function renderYamlValue(text: string, origin: Origin, globals: Globals): Value {
  if (!/\{[{%#]/.test(text)) return text;
  const value = compileTemplate(text, origin, YAML).evaluate(globals);
  return isUndefined(value) ? '' : value;
}
