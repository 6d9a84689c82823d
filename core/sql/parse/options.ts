import type { Option, OptionValue } from '../ast/parts';
import { compact, type Cursor, type Reader } from './cursor';
import { duration, optionalLiteral, string } from './literals';
import { atIdentifier, dottedName, identifier, itemName } from './names';

/** The options that one clause takes, each with the reader of its value, in the order that errors list them. */
export type OptionTable = Readonly<Record<string, Reader<OptionValue | undefined>>>;

const ALIASES: Readonly<Record<string, string>> = { 'IGNORE COLUMNS': 'EXCLUDE COLUMNS', USERNAME: 'USER' };

/** A table of options that take any value. */
export function plain(...names: readonly string[]): OptionTable {
  return Object.fromEntries(names.map((name) => [name, anyValue]));
}

export function optionName(cursor: Cursor, table: OptionTable): string {
  const name = cursor.oneOf(...Object.keys(table));
  return ALIASES[name] ?? name;
}

export function option(cursor: Cursor, table: OptionTable): Option {
  const name = optionName(cursor, table);
  return compact({ name, value: table[name]?.(cursor) });
}

export function options(cursor: Cursor, table: OptionTable): Option[] {
  return cursor.tuple(() => option(cursor, table));
}

export function optionalOptions(cursor: Cursor, table: OptionTable): Option[] {
  return cursor.at('(') ? options(cursor, table) : [];
}

export function withOptions(cursor: Cursor, table: OptionTable): Option[] {
  return cursor.take('WITH') ? options(cursor, table) : [];
}

/** A value that may have `=` before it. */
export function assigned<T>(read: Reader<T>): Reader<T> {
  return (cursor) => {
    cursor.take('=');
    return read(cursor);
  };
}

export function anyValue(cursor: Cursor): OptionValue | undefined {
  if (!cursor.peek() || cursor.atOneOf(')', ',', ';')) return undefined;
  cursor.take('=');
  return value(cursor);
}

function value(cursor: Cursor): OptionValue {
  return cursor.nested(() => {
    if (cursor.take('MAP')) return map(cursor);
    if (cursor.at('SECRET') && (atIdentifier(cursor, 1) || cursor.at('[', 1))) {
      cursor.expect('SECRET');
      return { type: 'secret', secret: itemName(cursor) };
    }
    if (cursor.take('SECRET')) return { type: 'name', parts: ['secret'] };
    const simple = sequence(cursor, value) ?? optionalLiteral(cursor);
    return simple ?? (atIdentifier(cursor) ? name(cursor) : cursor.expected('option value'));
  });
}

function name(cursor: Cursor): OptionValue {
  return { type: 'name', parts: dottedName(cursor) };
}

export function sequence(cursor: Cursor, read: Reader<OptionValue>): OptionValue | undefined {
  const open = cursor.takeOneOf('(', '[');
  if (!open) return undefined;
  const close = open === '(' ? ')' : ']';
  const values = cursor.at(close) ? [] : cursor.list(read);
  cursor.expect(close);
  return { type: 'list', values };
}

/** `[a, b]`, where a comma may trail. */
export function bracketed<T>(cursor: Cursor, read: Reader<T>): T[] {
  cursor.expect('[');
  const items: T[] = [];
  while (!cursor.at(']')) {
    items.push(read(cursor));
    if (!cursor.take(',')) break;
  }
  cursor.expect(']');
  return items;
}

function map(cursor: Cursor): OptionValue {
  const entries = bracketed(cursor, () => {
    const key = string(cursor);
    cursor.expect('=>');
    return [key, value(cursor)] as const;
  });
  return { type: 'map', entries: [...new Map(entries)].sort(([a], [b]) => (a < b ? -1 : 1)) };
}

export const itemValue = assigned(itemName);

/** `(schema.table.column, …)` */
export const qualifiedColumns = assigned((cursor) => sequence(cursor, name));

/** `(column, …)` */
export const bareColumns = assigned((cursor) =>
  sequence(cursor, () => ({ type: 'name', parts: [identifier(cursor)] })),
);

export const forDuration = assigned((cursor): OptionValue => {
  cursor.expect('FOR');
  return { type: 'for', duration: duration(cursor) };
});

export const RETAIN_HISTORY: OptionTable = { 'RETAIN HISTORY': forDuration };

/** `(name (options), …)` */
export function definitions(table: OptionTable): Reader<OptionValue> {
  return assigned((cursor) => ({
    type: 'list',
    values: cursor.tupleOrEmpty(() => ({
      type: 'definition',
      name: identifier(cursor),
      options: options(cursor, table),
    })),
  }));
}
