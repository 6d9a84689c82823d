import type { ClusterName, ItemName } from '../ast/parts';
import { Cursor } from './cursor';
import { unsignedInteger } from './literals';
import type { Identifier } from '../ast/phrase';

export function atIdentifier(cursor: Cursor, ahead = 0): boolean {
  const kind = cursor.peek(ahead)?.kind;
  return kind === 'identifier' || kind === 'keyword';
}

export function identifier(cursor: Cursor): string {
  const name =
    cursor.takeKind('identifier') ??
    cursor.takeKind('keyword')?.toLowerCase() ??
    cursor.expected('identifier');
  if (name === '.' || name === '..') cursor.refuse(`invalid identifier: "${name}"`);
  return name === '' ? cursor.refuse('zero-length delimited identifier') : name;
}

/** Marks the name that was just read as one that the query makes up for itself. */
export function defined(
  cursor: Cursor,
  name: string,
  defines: Identifier['defines'],
): Required<Pick<Identifier, 'span'>> & Identifier {
  return { type: 'identifier', name, defines, span: cursor.spanFrom(cursor.peek(-1)?.start ?? 0) };
}

export function dottedName(cursor: Cursor): string[] {
  const parts = [identifier(cursor)];
  while (cursor.take('.')) parts.push(identifier(cursor));
  return parts;
}

/** The parts of a dotted SQL name, such as `shop."Orders"`. */
export function parseName(text: string): string[] {
  return Cursor.whole(text, 'name', dottedName);
}

export function replicaName(cursor: Cursor): string[] {
  const cluster = identifier(cursor);
  cursor.expect('.');
  return [cluster, identifier(cursor)];
}

export function itemName(cursor: Cursor): ItemName {
  if (!cursor.take('[')) return { type: 'item', parts: dottedName(cursor) };
  const id = cursor.takeKind('identifier') ?? cursor.fail('expected id');
  cursor.expect('AS');
  const parts = dottedName(cursor);
  if (parts.length < 2) cursor.refuse('table name in square brackets must be fully qualified');
  cursor.after('VERSION', unsignedInteger);
  cursor.expect(']');
  return { type: 'item', parts, id };
}

export function columnName(cursor: Cursor): { item: ItemName; column: string } {
  const start = cursor.offset;
  const item = itemName(cursor);
  if (item.id !== undefined) {
    cursor.expect('.');
    return { item, column: identifier(cursor) };
  }
  const column = item.parts.at(-1);
  if (column === undefined || item.parts.length < 2)
    cursor.fail('need to specify an object and a column', start);
  return { item: { type: 'item', parts: item.parts.slice(0, -1) }, column };
}

export function clusterName(cursor: Cursor): ClusterName {
  if (!cursor.take('[')) return { name: identifier(cursor) };
  const id = cursor.takeKind('identifier') ?? cursor.takeKind('number') ?? cursor.fail('expected id');
  cursor.expect(']');
  return { id };
}

export function inCluster(cursor: Cursor): ClusterName | undefined {
  return cursor.after('IN CLUSTER', clusterName);
}

export function columnList(cursor: Cursor): string[] {
  return cursor.at('(') ? cursor.tuple(identifier) : cursor.expected('a list of columns in parentheses');
}

export function optionalColumnList(cursor: Cursor): string[] {
  return cursor.at('(') ? cursor.tuple(identifier) : [];
}

export function ifExists(cursor: Cursor): boolean {
  if (!cursor.take('IF')) return false;
  cursor.expect('EXISTS');
  return true;
}

export function ifNotExists(cursor: Cursor): 'skip' | undefined {
  if (!cursor.take('IF')) return undefined;
  cursor.expect('NOT EXISTS');
  return 'skip';
}
