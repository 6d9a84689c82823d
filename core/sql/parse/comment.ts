import type { Comment } from '../ast/alter';
import type { ObjectKind } from '../kinds';
import { compact, type Cursor } from './cursor';
import { kindsBy, livesInSchema, objectName } from './kinds';
import { columnName, itemName } from './names';
import { typeName } from './show';

const COMMENTED = kindsBy(({ keyword, isImmutable }) => (isImmutable ? undefined : keyword));

/** After the word `COMMENT`. */
export function comment(cursor: Cursor): Comment {
  cursor.expect('ON');
  const kind = cursor.choose<ObjectKind | 'column'>({ ...COMMENTED, COLUMN: 'column' });
  const subject = commented(cursor, kind);
  cursor.expect('IS');
  const text = cursor.take('NULL')
    ? undefined
    : (cursor.takeKind('string') ?? cursor.expected('NULL or literal string'));
  return compact({ type: 'comment', kind, ...subject, comment: text });
}

function commented(cursor: Cursor, kind: Comment['kind']): Pick<Comment, 'name' | 'column'> {
  if (kind === 'column') {
    const { item, column } = columnName(cursor);
    return { name: item.parts, column };
  }
  if (kind === 'type') return { name: typeName(cursor) };
  return { name: livesInSchema(kind) ? itemName(cursor).parts : objectName(cursor, kind) };
}
