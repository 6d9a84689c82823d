// The one statement of when the server renames an object.
import type { Catalog } from '../../catalog/catalog';
import type { LiveObject } from '../../catalog/live';
import { lastPart, type Name, parentOf, sameName } from '../../model';
import { printName, renameConflict } from '../../sql';
import type { Desired } from '../context';
import { sqlTarget } from '../server-kind';
import { rulesOf } from '.';
import { asSent } from './relations';

export function renameSql(object: Desired | LiveObject, to: Name): string {
  return `ALTER ${sqlTarget(object)} RENAME TO ${printName([lastPart(to)])}`;
}

/** The server moves nothing between schemas, and some kinds keep their names for life. */
export function canRename(object: Desired | LiveObject, from: Name, to: Name): boolean {
  const isFixed = object.kind !== 'unreadable' && rulesOf(object).hasFixedName === true;
  return !isFixed && sameName(parentOf(from), parentOf(to));
}

export interface RenameBlocker {
  readonly view: LiveObject;
  /** In the server's words. */
  readonly reason: string;
  /** It is only a name that the query makes up, so the same view built again would be no obstacle. */
  readonly isCurable: boolean;
}

/** The views whose queries make the server refuse to rename an item: its readers, and the item itself. */
export function renameBlockers(live: LiveObject, to: Name, catalog: Catalog): RenameBlocker[] {
  return (live.name.length === 3 ? [live, ...catalog.readersOf(live.name)] : []).flatMap((view) => {
    if (!('query' in view)) return [];
    const [reason, left] = [view, asSent(view)].map(({ query }) =>
      renameConflict(query, live.name, lastPart(to)),
    );
    return reason === undefined ? [] : { view, reason, isCurable: left === undefined };
  });
}
