import { asBuiltinType } from '../catalog/types';
import type { SystemValue, TextRow } from './engine';
import type { Field } from './types';

const COPY_ESCAPES: Readonly<Record<string, string>> = {
  '\\': '\\\\',
  '\n': '\\n',
  '\r': '\\r',
  '\t': '\\t',
};

/** One line of COPY's text format. */
export function copyLine(row: TextRow): string {
  const escaped = row.map(
    (value) => value?.replace(/[\\\n\r\t]/g, (found) => COPY_ESCAPES[found] ?? found) ?? '\\N',
  );
  return `${escaped.join('\t')}\n`;
}

const quoted = (value: string): string => `"${value.replace(/["\\]/g, '\\$&')}"`;

export function recordLiteral(row: TextRow): string {
  return `(${row.map((value) => (value === null ? '' : quoted(value))).join()})`;
}

/** A map in its text form. */
export function mapLiteral(entries: Iterable<readonly [string, string]>): string {
  const word = (text: string): string => (/^$|^null$|[{},"=>\\\s]/i.test(text) ? quoted(text) : text);
  const sorted = [...entries].sort(([a], [b]) => Buffer.compare(Buffer.from(a), Buffer.from(b)));
  return `{${sorted.map(([key, value]) => `${word(key)}=>${word(value)}`).join()}}`;
}

export function systemText(value: SystemValue, isJson: boolean): string | null {
  if (value === null || value === undefined) return null;
  if (typeof value !== 'object') return String(value);
  if (value instanceof Date) return value.toISOString();
  if (isJson || !Array.isArray(value)) return JSON.stringify(value);
  const elements = (value as SystemValue[]).map((element) => systemText(element, false));
  return `{${elements.map((element) => (element === null ? 'NULL' : quoted(element))).join()}}`;
}

const trimZeros = (number: string): string => (number.includes('.') ? number.replace(/\.?0*$/, '') : number);

/** With no spaces, and keys in order. Numbers stay as text, since JSON.parse would round them. */
function compactJson(json: string): string {
  const tokens = (json.match(/"(?:[^"\\]+|\\.)*"|[[\]{}]|[^\s[\]{},:"]+/g) ?? []).reverse();
  const read = (): string => {
    const token = tokens.pop() ?? '';
    if (token !== '[' && token !== '{') return token.startsWith('"') ? token : trimZeros(token);
    const members: string[] = [];
    while (tokens.at(-1) !== ']' && tokens.at(-1) !== '}')
      members.push(token === '{' ? `${read()}:${read()}` : read());
    tokens.pop();
    return token === '{' ? `{${members.sort().join()}}` : `[${members.join()}]`;
  };
  return read();
}

const SPELLINGS: Partial<Record<string, (text: string) => string>> = {
  numeric: trimZeros,
  jsonb: compactJson,
  interval: (text) => text.replace(' mon', ' month'),
};

/** Respells the values that Materialize prints differently from Postgres. */
export function respell(fields: readonly Field[], rows: readonly TextRow[]): readonly TextRow[] {
  const spellings = fields.map(({ dataType }) => SPELLINGS[asBuiltinType(dataType)?.name ?? '']);
  if (!spellings.some(Boolean)) return rows;
  return rows.map((row) => row.map((value, index) => value && (spellings[index]?.(value) ?? value)));
}
