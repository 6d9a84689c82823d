import { fail } from '../errors';
import { spend, spendOnText } from '../limits';
import { expectNumeric, fixed, isFloat, isNumeric, numberOf, truncate } from '../values/numbers';
import type { Numeric } from '../values/numbers';
import { repr, toText } from '../values/printing';
import { codePoints } from '../values/sequences';
import { Tuple, formatFloat, typeName } from '../values/value';
import type { Keywords, Value } from '../values/value';
import { getAttribute, getItem } from './access';

/** What both of Python's format languages can say about one value. */
interface Format {
  readonly fill: string;
  readonly align: string | undefined;
  readonly sign: string;
  readonly width: number;
  readonly grouping: string | undefined;
  readonly precision: number | undefined;
  readonly type: string;
}

const PERCENT_FIELD = /%(?:\(([^()]*)\))?([-+ 0#]*)([1-9]\d*)?(?:\.(\d+))?([^]?)/g;
const BRACE_FIELD = /\{\{|\}\}|\{([^{}!:]*)(?:!([rs]))?(?::((?:[^{}]|\{[^{}]*\})*))?\}|[{}]/g;
const SPECIFICATION = /^(?:(.)?([<>=^]))?([-+ ])?(0)?(\d*)([,_])?(?:\.(\d+))?([a-zA-Z%])?$/u;
const RADIXES = new Map(Object.entries({ d: 10, x: 16, o: 8, b: 2 }));

/** Python's `template % values`. */
export function formatWithPercent(template: string, values: Value): string {
  const queue = values instanceof Tuple ? [...values.items] : [values];
  const take = (key: string | undefined): Value => {
    const value = key === undefined ? queue.shift() : values instanceof Map ? values.get(key) : undefined;
    return value === undefined
      ? fail(`there is no value for %${key ? `(${key})` : ''} in the format`)
      : value;
  };
  const field = (
    _: string,
    key: string | undefined,
    flags: string,
    width = '',
    digits: string | undefined,
    type: string,
  ): string => {
    if (type === '%') return '%';
    if (!/[srdiuxXoeEfFgG]/.test(type)) fail(`'%${type}' is not a format. Write %% for a percent sign.`);
    const value = take(key);
    const isText = type === 's' || type === 'r';
    const zeros = flags.includes('0') && !flags.includes('-') && !isText;
    const format: Format = {
      fill: zeros ? '0' : ' ',
      align: flags.includes('-') ? '<' : zeros ? '=' : '>',
      sign: flags.includes('+') ? '+' : flags.includes(' ') ? ' ' : '',
      width: Number(width),
      grouping: undefined,
      precision: digits === undefined ? undefined : Number(digits),
      type: type.replace(/[iu]/, 'd'),
    };
    if (isText) return formatText(type === 's' ? toText(value) : repr(value), format);
    const number = expectNumeric(value, `the value for %${type}`);
    return formatNumber(format.type === 'd' ? truncate(number) : number, format);
  };
  spendOnText(template.length);
  const text = template.replace(PERCENT_FIELD, field);
  // Python lets whatever can be indexed go unused.
  if (queue.length > 0 && !['dict', 'list', 'undefined'].includes(typeName(values)))
    fail('the format has fewer fields than values');
  return text;
}

/** Python's `template.format(...)`. */
export function formatWithBraces(template: string, args: readonly Value[], kwargs: Keywords): string {
  let automatic = 0;
  const resolve = (path: string): Value => {
    const [first = '', ...steps] = path.split(/(?=[.[])/);
    const root = /^\d*$/.test(first) ? args[first === '' ? automatic++ : Number(first)] : kwargs.get(first);
    if (root === undefined) fail(`there is no value for {${path}} in the format`);
    return steps.reduce<Value>((subject, step) => {
      if (step.startsWith('.')) return getAttribute(subject, step.slice(1));
      const key = step.slice(1, -1);
      return getItem(subject, /^\d+$/.test(key) ? Number(key) : key);
    }, root);
  };
  const field = (whole: string, path?: string, conversion?: string, specification = ''): string => {
    if (path === undefined)
      return whole.length === 2
        ? whole.charAt(0)
        : fail(`the format has a single '${whole}'. Write it twice.`);
    const value = resolve(path);
    const converted = conversion === 'r' ? repr(value) : conversion === 's' ? toText(value) : value;
    return formatValue(converted, specification.replace(BRACE_FIELD, field));
  };
  spendOnText(template.length);
  return template.replace(BRACE_FIELD, field);
}

function formatValue(value: Value, specification: string): string {
  if (specification === '') return formatText(toText(value), undefined);
  const match = SPECIFICATION.exec(specification) ?? fail(`':${specification}' is not a format`);
  const [, fill, align, sign = '', zero, width, grouping, digits, type = ''] = match;
  const format: Format = {
    fill: fill ?? zero ?? ' ',
    align: align ?? (zero && isNumeric(value) ? '=' : undefined),
    sign: sign.replace('-', ''),
    width: Number(width),
    grouping,
    precision: digits === undefined ? undefined : Number(digits),
    type,
  };
  if (isNumeric(value)) return formatNumber(value, format);
  if (typeof value !== 'string' || !/^s?$/.test(type))
    fail(`':${specification}' cannot format a ${typeName(value)}`);
  return formatText(value, format);
}

function formatText(text: string, format: Format | undefined): string {
  spend(5);
  spendOnText(text.length);
  return format ? pad(text.slice(0, format.precision), format.width, format.fill, format.align ?? '<') : text;
}

function formatNumber(value: Numeric, format: Format): string {
  spend(20);
  const { fill, align = '>', width, grouping, type } = format;
  const sign = numberOf(value) < 0 || Object.is(numberOf(value), -0) ? '-' : format.sign;
  const plain = digitsOf(value, type.toLowerCase(), format.precision);
  const cased = /[A-Z]/.test(type) ? plain.toUpperCase() : plain;
  const digits = grouping
    ? cased.replace(/^\d+/, (whole) => whole.replace(/\B(?=(\d{3})+$)/g, grouping))
    : cased;
  return align === '='
    ? sign + pad(digits, width - sign.length, fill, '>')
    : pad(sign + digits, width, fill, align);
}

function digitsOf(value: Numeric, type: string, precision: number | undefined): string {
  const radix = RADIXES.get(type === '' && !isFloat(value) ? 'd' : type);
  if (radix)
    return isFloat(value)
      ? fail(`'${type}' cannot format a float`)
      : truncate(value).toString(radix).replace('-', '');
  const size = Math.abs(numberOf(value));
  if (!Number.isFinite(size) || (type === '' && precision === undefined)) return formatFloat(size);
  const digits = precision ?? 6;
  const scientific = (decimals: number): string =>
    size.toExponential(decimals).replace(/(?<=e[+-])(?=\d$)/, '0');
  if (type === 'f') return fixed(size, digits);
  if (type === '%') return `${fixed(size * 100, digits)}%`;
  if (type === 'e') return scientific(digits);
  if (type !== 'g' && type !== '') fail(`'${type}' cannot format a number`);
  const decimals = Math.max(digits, 1) - 1;
  const exponent = Number(scientific(decimals).split('e')[1]);
  const general =
    exponent < -4 || exponent > decimals ? scientific(decimals) : fixed(size, decimals - exponent);
  return general.includes('.') ? general.replace(/\.?0*(?=e|$)/, '') : general;
}

export function pad(text: string, width: number, fill: string, align: string): string {
  spendOnText(Math.max(0, width));
  const room = Math.max(0, width - codePoints(text).length);
  const before = align === '<' ? 0 : align === '^' ? room >> 1 : room;
  return fill.repeat(before) + text + fill.repeat(room - before);
}
