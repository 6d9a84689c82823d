import type { LiveObject } from '../../catalog/live';
import { groupBy, reachable, uniqueBy } from '../../collections';
import {
  addressOf,
  formatName,
  inputsOf,
  item,
  itemKey,
  keyOf,
  lastPart,
  type Name,
  sameName,
} from '../../model';
import { renameConflict, retargetQuery } from '../../sql';
import type { Build, Context, Desired } from '../context';
import type { Staging } from './staging';
import { whyNotSwappable } from '../kinds/traits';

export interface Rename {
  readonly from: Name;
  readonly to: Name;
}

export function retiredName(live: LiveObject, { catalog, strategy }: Context): Name {
  const address = addressOf(live);
  return strategy.retiredName(address, (name) => catalog.find({ ...address, name }) !== undefined);
}

/**
 * Finds what cannot move by renaming, each with the reason, and all that reads it. Those are dropped before the
 * swap and created after it. `builds` are in the order of the swap.
 */
export function findInterruptions(
  builds: readonly Build[],
  staging: Staging,
  context: Context,
): Map<string, string> {
  const { catalog, strategy } = context;
  const reasons = new Map([...strategy.recreated].map((key) => [key, 'it cannot be renamed']));
  const position = new Map(builds.map(({ object }, index) => [keyOf(object), index]));
  const byKey = new Map(builds.map((build) => [keyOf(build.object), build]));
  const check = (
    view: Desired | LiveObject,
    key: string,
    renames: readonly (Rename & { key: string })[],
  ): void => {
    const inOrder = renames
      .filter(({ from, to }) => lastPart(from) !== lastPart(to))
      .toSorted((a, b) => (position.get(a.key) ?? 0) - (position.get(b.key) ?? 0));
    const conflict = 'query' in view && conflictIn(view.query, inOrder);
    if (conflict && !reasons.has(key))
      reasons.set(key, `the server would refuse to rename around it: ${conflict}`);
  };

  const olds = builds.flatMap(({ old }) => old ?? []);
  for (const live of new Set([...olds, ...olds.flatMap(({ name }) => catalog.readersOf(name))])) {
    const renamed = [...live.reads, live.name].flatMap((name) => byKey.get(itemKey(name))?.old ?? []);
    check(
      live,
      keyOf(live),
      renamed.map((old) => ({ key: keyOf(old), from: old.name, to: retiredName(old, context) })),
    );
  }
  for (const { object, old } of builds.filter((build) => staging.has(build.object))) {
    const renamed = [...inputsOf(object), object.name].filter((name) => staging.has({ ...object, name }));
    check(
      staging.place(object),
      keyOf(object),
      renamed.map((to) => ({ key: itemKey(to), from: staging.nameOf(item(to)), to })),
    );
    const fixed = whyNotSwappable(object) ?? (old && whyNotSwappable(old));
    if (fixed) reasons.set(keyOf(object), fixed);
  }

  const newReaders = groupBy(builds, ({ object }) => inputsOf(object).map(itemKey));
  const liveByKey = new Map(
    [...olds, ...olds.flatMap(({ name }) => catalog.readersOf(name))].map((live) => [keyOf(live), live]),
  );
  reachable(reasons.keys(), (key) => {
    const name = liveByKey.get(key)?.name ?? byKey.get(key)?.object.name ?? catalog.withKey(key)?.name ?? [];
    const readers = catalog.readersOf(name);
    for (const reader of readers) liveByKey.set(keyOf(reader), reader);
    const keys = [...readers, ...(newReaders.get(key) ?? []).map(({ object }) => object)].map(keyOf);
    for (const reader of keys)
      if (!reasons.has(reader)) reasons.set(reader, `it reads ${formatName(name)}, which is interrupted`);
    return keys;
  });
  return reasons;
}

/** Each rename rewrites the query, and the next is judged by the result. */
function conflictIn(query: string, renames: readonly Rename[]): string | undefined {
  let current = query;
  for (const { from, to } of uniqueBy(renames, (rename) => formatName(rename.from))) {
    const conflict = renameConflict(current, from, lastPart(to));
    if (conflict) return conflict;
    current = retargetQuery(current, ({ parts }) => (sameName(parts, from) ? to : undefined));
  }
  return undefined;
}
