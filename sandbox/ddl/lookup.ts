import { printName } from '../../core/sql';
import type { ObjectKind } from '../../core/sql';
import type { Catalog } from '../catalog/catalog';
import { isBuiltin } from '../catalog/entries';
import type { NamedEntry, OwnedEntry } from '../catalog/entries';
import {
  findItem,
  findSchema,
  fullName,
  kindInWords,
  minimalName,
  resolveCluster,
  resolveDatabase,
  resolveItem,
  resolveRole,
  resolveSchema,
  typeInWords,
} from '../catalog/names';
import type { Scope } from '../catalog/names';
import { requireOwner } from '../catalog/privileges';
import { fail } from '../catalog/sql-error';
import type { Draft } from './context';

interface Place {
  readonly catalog: Catalog;
  readonly scope: Scope;
}

function findObject(
  { catalog, scope }: Place,
  kind: ObjectKind,
  parts: readonly string[],
): NamedEntry | undefined {
  const [first = '', second = ''] = parts;
  switch (kind) {
    case 'database':
    case 'cluster':
    case 'role':
    case 'network-policy':
      return catalog.named(kind, first);
    case 'schema':
      return findSchema(catalog, scope, parts);
    case 'replica':
      return catalog.named('replica', second, catalog.named('cluster', first)?.id);
    default:
      return findItem(catalog, scope, { parts }, kind);
  }
}

/** An item of another type is found too: see `requireKind`. */
export function resolveObject(place: Place, kind: ObjectKind, parts: readonly string[]): NamedEntry {
  const { catalog, scope } = place;
  const [first = '', second = ''] = parts;
  switch (kind) {
    case 'database':
      return resolveDatabase(catalog, first);
    case 'cluster':
      return resolveCluster(catalog, scope, { name: first });
    case 'role':
      return resolveRole(catalog, first);
    case 'network-policy':
      return findObject(place, kind, parts) ?? fail(`unknown network policy '${first}'`);
    case 'schema':
      return resolveSchema(catalog, scope, parts);
    case 'replica':
      resolveCluster(catalog, scope, { name: first });
      return (
        findObject(place, kind, parts) ?? fail(`CLUSTER ${first} has no CLUSTER REPLICA named "${second}"`)
      );
    default:
      return resolveItem(catalog, scope, { parts }, kind);
  }
}

const VIEW_HINTS = {
  DROP: 'Use DROP MATERIALIZED VIEW to remove a materialized view.',
  ALTER: 'Use ALTER MATERIALIZED VIEW to rename a materialized view.',
};

export function requireKind(place: Place, entry: NamedEntry, kind: ObjectKind, verb: 'DROP' | 'ALTER'): void {
  if (entry.kind !== 'item' || entry.type === kind) return;
  const name = minimalName(place.catalog, place.scope, entry);
  if (kind === 'view' && entry.type === 'materialized-view')
    fail(`${name} is not a view`, { hint: VIEW_HINTS[verb] });
  const withArticle = (type: string): string => `${type === 'index' ? 'an' : 'a'} ${kindInWords(type)}`;
  fail(`${name} is ${withArticle(entry.type)} not ${withArticle(kind)}`);
}

/** What an `ALTER` or a `DROP` names. Nothing, with a notice, where `IF EXISTS` excuses its absence. */
export function targetOf(
  draft: Draft,
  verb: 'DROP' | 'ALTER',
  { kind, name, ifExists }: { kind: ObjectKind; name: readonly string[]; ifExists: boolean },
): NamedEntry | undefined {
  if (ifExists && !findObject(draft, kind, name)) {
    draft.notices.push({
      message: `${kindInWords(kind).toUpperCase()} "${printName(name)}" does not exist, skipping`,
    });
    return undefined;
  }
  const entry = resolveObject(draft, kind, name);
  requireKind(draft, entry, kind, verb);
  return entry;
}

export function requireUserObject({ catalog }: Place, entry: NamedEntry): void {
  if (!isBuiltin(entry)) return;
  if (entry.kind === 'role') fail(`role name "${entry.name}" is reserved`);
  fail(
    `system ${entry.kind === 'item' ? 'item' : typeInWords(entry)} '${fullName(catalog, entry)}' cannot be modified`,
  );
}

/** What changing an object takes. */
export function requireControl(place: Place, entry: OwnedEntry): void {
  const { catalog, scope } = place;
  requireOwner(catalog, scope.roleId, entry);
  requireUserObject(place, entry);
}
