import type { DataType } from '../../../core/sql';
import { isBuiltin } from '../types';

// JSON.parse rounds big numbers, so values are passed on as the text that was written.

const TOKEN = /"[^"\\]*(?:\\.[^"\\]*)*"|[[\]{}]|[^\s"[\]{},:]+/g;

/** The text of each value in a run of JSON values. Commas and colons between them are passed over. */
export function jsonValues(text: string): string[] {
  const values: string[] = [];
  let depth = 0;
  let start = 0;
  for (const { 0: token, index } of text.matchAll(TOKEN)) {
    if (depth === 0) start = index;
    if (token === '{' || token === '[') depth += 1;
    if (token === '}' || token === ']') depth -= 1;
    if (depth === 0) values.push(text.slice(start, index + token.length));
  }
  return depth === 0 ? values : [...values, text.slice(start)];
}

/** The elements of a valid array, or the keys and values of a valid object in turn. */
export function jsonElements(text: string): string[] {
  return jsonValues(text.trim().slice(1, -1));
}

export function jsonMembers(text: string): Map<string, string> {
  JSON.parse(text);
  if (!text.trimStart().startsWith('{')) throw new Error('expected a JSON object');
  const parts = jsonElements(text);
  return new Map(parts.flatMap((key, at) => (at % 2 === 0 ? [[unquoted(key), parts[at + 1] ?? '']] : [])));
}

/** The content of a JSON string. Any other value stays as written. */
export function unquoted(json: string): string {
  return json.startsWith('"') ? String(JSON.parse(json)) : json;
}

/** A JSON value in Postgres's text format for a column of the given type. */
export function columnText(json: string | undefined, dataType: DataType): string | null {
  if (json === undefined || json === 'null') return null;
  if (isBuiltin(dataType, 'jsonb')) return json;
  if (dataType.type !== 'array' || !json.startsWith('[')) return unquoted(json);
  const elements = jsonElements(json).map((element) => {
    if (element.startsWith('[')) return columnText(element, dataType);
    const text = columnText(element, dataType.element);
    return text === null ? 'NULL' : `"${text.replace(/["\\]/g, '\\$&')}"`;
  });
  return `{${elements.join(',')}}`;
}

export function byteaText(bytes: Buffer): string {
  return `\\x${bytes.toString('hex')}`;
}

export function utf8(bytes: Buffer): string {
  return new TextDecoder('utf-8', { fatal: true, ignoreBOM: true }).decode(bytes);
}

/** Equal for values that differ only in spacing and in the order of members. */
export function canonicalJson(json: string): string {
  const text = json.trim();
  if (text.startsWith('[')) return `[${jsonElements(text).map(canonicalJson).join()}]`;
  if (!text.startsWith('{')) return text;
  const members = [...jsonMembers(text)].map(
    ([key, value]) => `${JSON.stringify(key)}:${canonicalJson(value)}`,
  );
  return `{${members.sort().join()}}`;
}
