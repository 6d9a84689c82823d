import type { Catalog } from '../../catalog/catalog';
import type { LiveObject } from '../../catalog/live';
import { reachable } from '../../collections';
import { keyOf, type Name } from '../../model';
import { type Memo, readMemos } from './memo';
import { baseName, isScratch, scratchRole } from '../scratch';

/** What earlier runs left unfinished, as far as it is this plan's to finish. */
export interface Leftovers {
  readonly staged: readonly LiveObject[];
  readonly retired: readonly LiveObject[];
  readonly held: readonly LiveObject[];
}

// Terraform plans each resource by itself against one catalog.
const scratchCache = new WeakMap<Catalog, readonly LiveObject[]>();

function scratchIn(catalog: Catalog): readonly LiveObject[] {
  const found = scratchCache.get(catalog) ?? [...catalog.named()].filter(({ name }) => isScratch(name));
  scratchCache.set(catalog, found);
  return found;
}

export function findMemos(
  isOurs: (name: Name) => boolean,
  catalog: Catalog,
): { view: LiveObject; memo: Memo }[] {
  return readMemos(scratchIn(catalog), catalog.session.role).filter(({ memo }) => memo.causes.some(isOurs));
}

/** Leftovers are ours if they stand in for one of our names, or are tied to something that is leaving. */
export function findLeftovers(
  isOurs: (key: string) => boolean,
  leaving: readonly LiveObject[],
  catalog: Catalog,
): Leftovers {
  const named = scratchIn(catalog).filter((live) => isOurs(keyOf({ ...live, name: baseName(live.name) })));
  const tied = reachable([...named, ...leaving], (live) => [
    ...catalog.readersOf(live.name).filter(({ name }) => isScratch(name)),
    ...live.reads.filter((name) => scratchRole(name) === 'old').flatMap((name) => catalog.item(name) ?? []),
  ]);
  const withRole = (role: string): LiveObject[] => [...tied].filter(({ name }) => scratchRole(name) === role);
  return { staged: withRole('next'), retired: withRole('old'), held: withRole('kept') };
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
