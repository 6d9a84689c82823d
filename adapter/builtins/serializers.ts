import { stringify } from 'yaml';
import { HeadwaterError } from '../../core/errors';
import { parseYaml } from '../files';
import {
  defineFunction,
  expectText,
  float,
  fromPlain,
  isTruthy,
  parseInteger,
  spend,
  toJson,
  toPlain,
} from '../jinja';
import type { Value } from '../jinja';

const JSON_SCALAR = /"(?:[^"\\]|\\.)*"|-?(?:0|[1-9]\d*)(?:\.\d+)?(?:[eE][-+]?\d+)?/g;

/** JSON.parse alone would turn 1.0 into 1, round large integers and reorder keys. So scalars pass through it as marked text. */
export function fromJson(text: string): Value {
  const marked = text.replace(JSON_SCALAR, (scalar) =>
    scalar.startsWith('"') ? `"s${scalar.slice(1)}` : `"n${scalar}"`,
  );
  return JSON.parse(marked, (_key, value: Value) => {
    if (typeof value === 'string') {
      const content = value.slice(1);
      return value.startsWith('s') ? content : (parseInteger(content) ?? float(Number(content)));
    }
    if (value === null || typeof value !== 'object' || Array.isArray(value)) return value;
    return new Map(Object.entries(value).map(([key, item]) => [key.slice(1), item]));
  }) as Value;
}

/** As in dbt, text that cannot be read gives the default. */
const reader = (name: string, parameter: string, read: (text: string) => Value): Value =>
  defineFunction(name, [parameter, 'default?'], (value, fallback) => {
    const text = expectText(value, `the argument of ${name}()`);
    spend(10 + text.length * 2);
    try {
      return read(text);
    } catch (error) {
      if (error instanceof HeadwaterError || (error as Error).name === 'SyntaxError') return fallback;
      throw error;
    }
  });

export const SERIALIZERS: Record<string, Value> = {
  fromjson: reader('fromjson', 'string', fromJson),
  fromyaml: reader('fromyaml', 'value', (text) => fromPlain(parseYaml(text, 'fromyaml').value)),
  tojson: defineFunction('tojson', ['value', 'default?', 'sort_keys?'], (value, _fallback, sortKeys) =>
    toJson(value, { sortKeys: isTruthy(sortKeys) }),
  ),
  toyaml: defineFunction('toyaml', ['value', 'default?', 'sort_keys?'], (value, _fallback, sortKeys) => {
    const plain: unknown = JSON.parse(
      JSON.stringify(toPlain(value) ?? null, (_key, item: unknown) =>
        typeof item === 'bigint' ? Number(item) : item,
      ),
    );
    return stringify(plain, {
      version: '1.1',
      indentSeq: false,
      singleQuote: true,
      sortMapEntries: isTruthy(sortKeys),
    });
  }),
};
