import type { Option, OptionValue } from '../ast/parts';
import { compact, type Cursor, type Reader } from './cursor';
import { duration } from './literals';
import { identifier, itemName } from './names';
import { anyValue, name, sequence } from './option-values';
import { optionsBy } from './unknown-options';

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
  return optionsBy(cursor, () => option(cursor, table), Object.keys(table));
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
