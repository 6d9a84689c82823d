import { fail } from '../errors';
import { deeper, spendOnText } from '../limits';
import { isNumeric } from '../values/numbers';
import { fromPlain } from '../values/plain';
import { joinTexts, repr } from '../values/printing';
import { HostObject, Tuple, refuse, typeName } from '../values/value';
import type { Value } from '../values/value';
import { sortBy } from './collection-methods';

export interface JsonOptions {
  readonly sortKeys?: boolean;
  /** One level of indentation. Without it, everything is on one line. */
  readonly indent?: string;
}

/** Python's `json.dumps`, with its spacing and its escapes. */
export function toJson(root: Value, { sortKeys = false, indent }: JsonOptions = {}): string {
  const write = (value: Value, depth: number): string => {
    const wrap = (
      open: string,
      items: readonly Value[],
      close: string,
      textOf: (item: Value) => string,
    ): string => {
      if (indent === undefined || items.length === 0) return open + joinTexts(items, ', ', textOf) + close;
      const margin = `\n${indent.repeat(depth)}`;
      return open + margin + indent + joinTexts(items, `,${margin}${indent}`, textOf) + margin + close;
    };
    const inner = (item: Value): string => write(item, deeper(depth));
    if (Array.isArray(value) || value instanceof Tuple)
      return wrap('[', Array.isArray(value) ? value : value.items, ']', inner);
    if (value instanceof Map) {
      const keys = sortKeys ? sortBy([...value.keys()], (key) => key, false) : [...value.keys()];
      return wrap('{', keys, '}', (key) => `${writeKey(key)}: ${inner(value.get(key) ?? null)}`);
    }
    if (value instanceof HostObject && value.toPlain) return inner(fromPlain(value.toPlain()));
    return (
      writeScalar(value) ?? refuse(value, `a value of type ${typeName(value)} cannot be written as JSON`)
    );
  };
  return write(root, 0);
}

function writeKey(key: Value): string {
  const text = writeScalar(key) ?? fail(`a ${typeName(key)} cannot be a key in JSON`);
  return typeof key === 'string' ? text : `"${text}"`;
}

function writeScalar(value: Value): string | undefined {
  if (value === null || typeof value === 'boolean') return String(value);
  if (isNumeric(value)) return repr(value).replace('inf', 'Infinity').replace('nan', 'NaN');
  if (typeof value !== 'string') return undefined;
  spendOnText(value.length);
  return JSON.stringify(value).replace(/[\x7f-\uffff]/g, escapeForJson);
}

export function escapeForJson(character: string): string {
  return `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`;
}
