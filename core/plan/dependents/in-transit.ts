// Which objects with scratch names are ours. Only those are ever dropped without being named in a consent.
import type { Catalog } from '../../catalog/catalog';
import type { LiveObject, Readable } from '../../catalog/live';
import { reachable } from '../../collections';
import { addressOf, itemKey, keyOf, type Name, retarget, sameName } from '../../model';
import { baseName, isScratch, scratchRole } from '../scratch';
import { type LiveMemo, readMemos } from './memo';

export interface Scratch {
  /** Every object with a scratch name, whoever made it. */
  readonly named: readonly LiveObject[];
  readonly memos: readonly LiveMemo[];
  /** The successors and predecessors that a run of ours made. */
  readonly inTransit: ReadonlySet<LiveObject>;
}

// Terraform plans each resource by itself against one catalog.
const cache = new WeakMap<Catalog, Scratch>();

export function scratchIn(catalog: Catalog): Scratch {
  const known = cache.get(catalog);
  if (known) return known;
  const named = [
    ...catalog.containers.filter(({ name }) => isScratch(name)),
    ...catalog.itemsWhere(({ name }) => isScratch(name)),
  ];
  const memos = readMemos(named, catalog.session.role);
  const listed = new Set(memos.flatMap(({ memo }) => memo.names ?? []).map(itemKey));
  const moving = new Set(
    named.filter(({ name }) => ['next', 'old', 'kept'].includes(scratchRole(name) ?? '')),
  );
  const inTransit = reachable(
    [...moving].filter((live) => listed.has(keyOf(live)) || isVersionOfBase(live, catalog)),
    ({ name }) => catalog.readersOf(name).filter((reader) => moving.has(reader) && !holdsOwnRows(reader)),
  );
  const scratch = { named, memos, inTransit };
  cache.set(catalog, scratch);
  return scratch;
}

/** Nothing upstream has its rows. */
export function holdsOwnRows({ kind }: { readonly kind: string }): boolean {
  return kind === 'table' || kind === 'webhook';
}

/** Kinds that replace each other. The rest are replaced only by their own kind. */
const FAMILIES: Partial<Record<LiveObject['kind'], string>> = {
  'materialized-view': 'view',
  export: 'source',
  progress: 'source',
};

/**
 * For what no memo lists, such as the leftovers of version 0.1: whether it is plainly another version of the object
 * that has the name without the suffix. A table never is, since only its rows could tell.
 */
function isVersionOfBase(live: LiveObject, catalog: Catalog): boolean {
  const base = catalog.find({ ...addressOf(live), name: baseName(live.name) });
  if (!base || live.kind === 'table') return false;
  if (live.kind === 'materialized-view' && sameName(base.name, live.replaces)) return true;
  const isOlder = Number(live.id.slice(1)) < Number(base.id.slice(1));
  // A successor is dropped unasked, so one whose rows would not come back counts only as the original of an aborted cutover.
  const isLossy = holdsOwnRows(live) || live.primary !== undefined;
  const isSuccessor = !isLossy || (isOlder && 'form' in base && base.form === 'table');
  const isSameExport =
    live.kind === 'export' &&
    base.kind === 'export' &&
    sameName(live.source, base.source) &&
    sameName(live.reference, base.reference);
  const sharesColumn = live.shape.some(({ name }) => base.shape.some((column) => column.name === name));
  return (
    (FAMILIES[live.kind] ?? live.kind) === (FAMILIES[base.kind] ?? base.kind) &&
    [base.owner, catalog.session.role].includes(live.owner) &&
    (scratchRole(live.name) === 'next' ? isSuccessor : isOlder || isSameExport) &&
    (sharesColumn || live.shape.length === 0 || live.kind === 'source')
  );
}

/**
 * Where names move one at a time, a reader has its name before its new input does, and a kill can come between.
 * This is such a reader as it will be once its inputs have theirs.
 */
export function withInputsMoved<T extends Readable>(live: T, catalog: Catalog): T {
  const isStaged = (name: Name): boolean => {
    const input = scratchRole(name) === 'next' ? catalog.item(name) : undefined;
    return input !== undefined && scratchIn(catalog).inTransit.has(input);
  };
  return live.reads.some(isStaged)
    ? retarget(live, (name) => (isStaged(name) ? baseName(name) : name))
    : live;
}
