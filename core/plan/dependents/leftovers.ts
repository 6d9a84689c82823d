import type { Catalog } from '../../catalog/catalog';
import type { LiveObject } from '../../catalog/live';
import { reachable } from '../../collections';
import { addressOf, formatName, keyOf, type Name } from '../../model';
import { baseName, isScratch, scratchName, scratchRole } from '../scratch';
import { scratchIn } from './in-transit';
import type { Build, Context } from '../context';
import type { Removal } from '../steps/removals';
import type { Staging } from './staging';
import { renameSql } from '../kinds/renaming';
import type { Step } from '../plan-types';
import { step } from '../steps/step';

/** What earlier runs left unfinished, as far as it is this plan's to finish. */
export interface Leftovers {
  readonly staged: readonly LiveObject[];
  readonly retired: readonly LiveObject[];
  readonly held: readonly LiveObject[];
  /** Objects that are named like our leftovers, with no sign that a run of ours made them. */
  readonly foreign: readonly LiveObject[];
}

/** Leftovers are ours if they stand in for one of our names, or are tied to something that is leaving. */
export function findLeftovers(
  isOurs: (key: string) => boolean,
  leaving: readonly LiveObject[],
  catalog: Catalog,
): Leftovers {
  const { named, inTransit } = scratchIn(catalog);
  const standIns = named.filter((live) => isOurs(keyOf({ ...live, name: baseName(live.name) })));
  const tied = reachable([...standIns.filter((live) => inTransit.has(live)), ...leaving], (live) =>
    [
      ...catalog.readersOf(live.name),
      ...live.reads.filter((name) => scratchRole(name) === 'old').flatMap((name) => catalog.item(name) ?? []),
    ].filter((other) => inTransit.has(other)),
  );
  const withRole = (role: string): LiveObject[] => [...tied].filter(({ name }) => scratchRole(name) === role);
  const foreign = standIns.filter(
    (live) => !inTransit.has(live) && ['next', 'old', 'kept'].includes(scratchRole(live.name) ?? ''),
  );
  return { staged: withRole('next'), retired: withRole('old'), held: withRole('kept'), foreign };
}

/** The removal of a staged object that is no longer wanted. */
export function discard(live: LiveObject, context: Context): Removal {
  const isOriginal = isAwaitingAbort(live, context.catalog);
  if (isOriginal) {
    context.note(
      'cutover',
      baseName(live.name),
      `An interrupted abort left its earlier rows in ${formatName(live.name)}. To get them back, run \`migrate cutover --abort\` again.`,
    );
  }
  return { live, why: 'discard', isOriginal: isOriginal || scratchRole(live.name) === 'kept' };
}

/**
 * A staged object that is no longer wanted cannot just be dropped if a killed swap left it with readers that serve.
 * It becomes a predecessor instead. This gives the renames, and leaves the context with the catalog after them.
 */
export function abandon(stale: readonly Removal[], context: Context): Step[] {
  const { catalog } = context;
  const staged = new Set(
    stale.map(({ live }) => live).filter((live) => scratchIn(catalog).inTransit.has(live)),
  );
  const serving = reachable(
    [...staged].filter(({ name }) => catalog.readersOf(name).some((reader) => !isScratch(reader.name))),
    ({ reads }) => reads.flatMap((name) => catalog.item(name) ?? []).filter((input) => staged.has(input)),
  );
  const isTaken = (name: Name): boolean => catalog.item(name) !== undefined;
  const moves = [...serving].map((live) => ({ live, to: scratchName(baseName(live.name), 'old', isTaken) }));
  for (const { id } of serving) context.abandoned.add(id);
  context.catalog = catalog.afterRenames(moves);
  const reason = 'it is no longer wanted, but has readers until they are rebuilt';
  return moves.map(({ live, to }) => step('alter', live, [renameSql(live, to)], { reason }));
}

/** What only has a name like ours is a stray: it goes if its name is needed, or with `--prune`, and by consent. */
export function clearForeign(
  foreign: readonly LiveObject[],
  builds: readonly Build[],
  staging: Staging,
  context: Context,
): Removal[] {
  if (foreign.length === 0) return [];
  const needed = new Set(
    builds
      .filter(({ object, old }) => old ?? staging.has(object))
      .map(({ object }) => keyOf({ ...object, name: context.strategy.stagedName(addressOf(object)) })),
  );
  return foreign.flatMap((live): Removal[] => {
    const unknown =
      'Its name is like those that headwater gives to objects in transit, but no run is known to have made it.';
    const isNeeded = needed.has(keyOf(live));
    const outcome = isNeeded
      ? 'This plan needs the name. To keep the object, rename it.'
      : 'It stays until `headwater apply --prune`, with consent.';
    if (isNeeded || !context.scope.prune) context.note('stray', live.name, `${unknown} ${outcome}`);
    if (isNeeded) return [{ live, why: 'drop', hazards: ['drops-stray'] }];
    return context.scope.prune ? [{ live, why: 'stray' }] : [];
  });
}

/** Its rows are its own: a table of it would start from what Kafka retains, or from nothing. */
export function isLossy(live: LiveObject): boolean {
  return live.primary !== undefined || (live.kind === 'webhook' && live.form === 'source');
}

/** `cutover --abort` stages the old source before it swaps, so for a while its only copy looks like a leftover. */
export function isAwaitingAbort(staged: LiveObject, catalog: Catalog): boolean {
  const serving = catalog.item(baseName(staged.name));
  return isLossy(staged) && serving !== undefined && 'form' in serving && serving.form === 'table';
}
