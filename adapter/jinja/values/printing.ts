import { checkTextLength, deeper, spendOnText } from '../limits';
import { HostObject, Tuple, Undefined, WholeFloat, formatFloat } from './value';
import type { Value } from './value';

/** Python's `str()`: what `{{ value }}` prints. */
export function toText(value: Value): string {
  if (typeof value === 'string') return value;
  if (value instanceof Undefined) return '';
  return value instanceof HostObject ? value.toString() : repr(value);
}

/** Python's `repr()`: how a value prints inside a list or dict. */
export function repr(value: Value): string {
  return reprAt(value, 0);
}

function reprAt(value: Value, depth: number): string {
  if (value === null) return 'None';
  if (typeof value === 'string') return quote(value);
  if (typeof value === 'boolean') return value ? 'True' : 'False';
  if (typeof value === 'number') return Number.isInteger(value) ? String(value) : formatFloat(value);
  if (typeof value === 'function') return '<function>';
  if (typeof value === 'bigint' || value instanceof WholeFloat) return value.toString();
  if (value instanceof Undefined) return 'Undefined';
  if (value instanceof HostObject) return value.repr();
  const inner = (item: Value): string => reprAt(item, deeper(depth));
  if (Array.isArray(value)) return `[${joinTexts(value, ', ', inner)}]`;
  if (value instanceof Tuple)
    return `(${joinTexts(value.items, ', ', inner)}${value.items.length === 1 ? ',' : ''})`;
  return `{${joinTexts(value, ', ', ([key, item]) => `${inner(key)}: ${inner(item)}`)}}`;
}

/** Joins the items' texts, and stops as soon as the result is too long. */
export function joinTexts<T>(items: Iterable<T>, separator: string, textOf: (item: T) => string): string {
  let joined: string | undefined;
  for (const item of items) {
    joined = joined === undefined ? textOf(item) : joined + separator + textOf(item);
    checkTextLength(joined.length);
  }
  return joined ?? '';
}

const ESCAPES = new Map(Object.entries({ '\\': '\\\\', '\n': '\\n', '\r': '\\r', '\t': '\\t' }));

function quote(text: string): string {
  spendOnText(text.length);
  const mark = text.includes("'") && !text.includes('"') ? '"' : "'";
  const escaped = text.replace(/[\\']|(?! )[\p{C}\p{Z}]/gu, (character) => {
    if (character === "'") return mark === "'" ? "\\'" : character;
    return ESCAPES.get(character) ?? escapeCodePoint(character.codePointAt(0) ?? 0);
  });
  return mark + escaped + mark;
}

function escapeCodePoint(code: number): string {
  const [prefix, width] = code < 0x100 ? ['x', 2] : code < 0x10000 ? ['u', 4] : ['U', 8];
  return `\\${prefix}${code.toString(16).padStart(width, '0')}`;
}
