import type { Comment } from '../../core/sql';
import { commentId } from '../catalog/comments';
import { keyOf } from '../catalog/entries';
import type { NamedEntry } from '../catalog/entries';
import { kindInWords, minimalName, objectType, typeInWords } from '../catalog/names';
import { requirePrivilege } from '../catalog/privileges';
import { fail } from '../catalog/sql-error';
import type { Draft } from './context';
import { requireControl, resolveObject } from './lookup';

const MAX_BYTES = 1024;

export function comment(draft: Draft, { kind, name, column, comment: text }: Comment): void {
  const { catalog, scope } = draft;
  const bytes = Buffer.byteLength(text ?? '');
  if (bytes > MAX_BYTES) fail(`provided comment was ${bytes} bytes long, max size is ${MAX_BYTES} bytes`);
  const entry = resolveObject(draft, kind === 'column' ? 'table' : kind, name);
  if (entry.kind === 'item' && kind !== 'column' && kind !== entry.type) {
    fail(
      `${typeInWords(entry).toUpperCase()} ${minimalName(catalog, scope, entry)} is not a ${kindInWords(kind).toUpperCase()}`,
    );
  }
  const position = column === undefined ? undefined : positionOf(entry, column);
  if (entry.kind === 'role') requirePrivilege(catalog, scope.roleId, 'system', 'CREATEROLE');
  else requireControl(draft, entry);

  const id = commentId(entry, position);
  if (text === undefined) catalog.remove({ kind: 'comment', id });
  else
    catalog.put({
      kind: 'comment',
      id,
      on: keyOf(entry),
      objectType: objectType(entry),
      column: position,
      text,
    });
}

function positionOf(entry: NamedEntry, column: string): number {
  const index = entry.kind === 'item' ? entry.columns.findIndex(({ name }) => name === column) : -1;
  return index >= 0 ? index + 1 : fail(`column "${entry.name}.${column}" does not exist`);
}
