import type { LiveObject } from '../../catalog/live';
import { reachable } from '../../collections';
import { formatName, inputsOf, keyOf, parentOf } from '../../model';
import type { Context, Declaration, Desired } from '../context';
import { isScratch } from '../scratch';

/**
 * A stray is undeclared, in a schema that the project builds into, and owned by its role.
 * What the project reads is no stray: somebody else manages that.
 */
export function findStrays(declarations: readonly Declaration<Desired>[], context: Context): LiveObject[] {
  const { catalog, scope } = context;
  const objects = declarations.map(({ resource }) => resource);
  const schemas = new Set(
    objects.filter(({ name }) => name.length === 3).map(({ name }) => formatName(parentOf(name))),
  );
  const declared = new Set(objects.map(keyOf));
  const inUse = reachable(
    objects.flatMap(inputsOf).flatMap((name) => catalog.item(name) ?? []),
    (live) => (declared.has(keyOf(live)) ? [] : live.reads.flatMap((name) => catalog.item(name) ?? [])),
  );
  const strays = catalog
    .itemsWhere(
      ({ name, owner }) => owner === catalog.session.role && schemas.has(formatName(parentOf(name))),
    )
    .filter(
      (live) =>
        live.kind !== 'index' &&
        live.kind !== 'progress' &&
        !declared.has(keyOf(live)) &&
        !inUse.has(live) &&
        !isScratch(live.name) &&
        !scope.declared?.(live.name) &&
        !scope.managedElsewhere?.(live),
    );
  // A source would take its exports along, and those may be somebody else's.
  const all = new Set<LiveObject>(strays);
  return strays.filter(
    (live) =>
      live.kind !== 'source' ||
      catalog.readersOf(live.name).every((part) => part.kind !== 'export' || all.has(part)),
  );
}
