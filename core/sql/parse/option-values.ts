import type { OptionValue } from '../ast/parts';
import type { Cursor, Reader } from './cursor';
import { optionalLiteral, string } from './literals';
import { atIdentifier, dottedName, itemName } from './names';

export function anyValue(cursor: Cursor): OptionValue | undefined {
  if (!cursor.peek() || cursor.atOneOf(')', ',', ';')) return undefined;
  cursor.take('=');
  return value(cursor);
}

export function value(cursor: Cursor): OptionValue {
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

export function name(cursor: Cursor): OptionValue {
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
