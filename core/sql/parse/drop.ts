import type { DropOwned } from '../ast/access';
import type { Drop } from '../ast/alter';
import type { Cursor } from './cursor';
import { KINDS, objectName } from './kinds';
import { identifier, ifExists } from './names';

/** After the word `DROP`. */
export function drop(cursor: Cursor): Drop | DropOwned {
  if (cursor.take('OWNED')) {
    cursor.expect('BY');
    return { type: 'drop-owned', roles: cursor.list(identifier), cascade: behavior(cursor) === 'CASCADE' };
  }
  const kind = cursor.choose(KINDS);
  const head = { type: 'drop', kind, ifExists: ifExists(cursor) } as const;
  if (kind === 'function') cursor.refuse('Unsupported DROP on FUNCTION');
  if (kind === 'database')
    return { ...head, names: [[identifier(cursor)]], cascade: behavior(cursor) !== 'RESTRICT' };
  const names = cursor.list(() => objectName(cursor, kind));
  const hasDependents = !['role', 'network-policy', 'replica'].includes(kind);
  return { ...head, names, cascade: hasDependents && behavior(cursor) === 'CASCADE' };
}

export function behavior(cursor: Cursor): 'CASCADE' | 'RESTRICT' | undefined {
  const word = cursor.takeOneOf('CASCADE', 'RESTRICT');
  const other = word === 'CASCADE' ? 'RESTRICT' : 'CASCADE';
  if (word && cursor.at(other)) cursor.fail(`Cannot specify both ${word} and ${other} in DROP`);
  return word;
}
