import { appendFileSync, renameSync, writeFileSync } from 'node:fs';
import { HostObject } from '../jinja';
import { type Config, isRecord } from '../project/config';

const CHARACTERS_PER_WRITE = 100_000;

/** JSON of data that may hold a template's values. */
export function toJsonText(data: unknown): string {
  return JSON.stringify(data, (_key, value: unknown) => {
    if (typeof value !== 'object') return typeof value === 'bigint' ? value.toString() : value;
    if (value instanceof Map) return Object.fromEntries(value) as unknown;
    return value instanceof HostObject ? value.toString() : value;
  });
}

/** Data that is made only when it is written, so that a large project's is never in memory all at once. */
export function whenWritten(make: () => Config): Config {
  return { toJSON: make };
}

/** By way of another name, so that a killed run leaves the old file whole. */
export function writeJson(path: string, content: Config): void {
  const partial = `${path}.${process.pid}`;
  let pending = '';
  const add = (text: string): void => {
    pending += text;
    if (pending.length < CHARACTERS_PER_WRITE) return;
    appendFileSync(partial, pending);
    pending = '';
  };
  writeFileSync(partial, '');
  addPieces(content, 2, add);
  appendFileSync(partial, pending);
  renameSync(partial, path);
}

/** The outer `levels` of lists and mappings are given member by member. */
function addPieces(value: unknown, levels: number, add: (text: string) => void): void {
  const isList = Array.isArray(value);
  if (levels === 0 || !(isList || isRecord(value))) {
    add(toJsonText(value));
    return;
  }
  const members = Object.entries<unknown>(value).filter(([, member]) => member !== undefined);
  add(isList ? '[' : '{');
  members.forEach(([key, member], index) => {
    add(`${index > 0 ? ',' : ''}${isList ? '' : `${JSON.stringify(key)}:`}`);
    addPieces(member, levels - 1, add);
  });
  add(isList ? ']' : '}');
}
