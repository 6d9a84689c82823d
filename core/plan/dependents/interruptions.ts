// The server renames by spelling, and refuses while a view uses the old or the new name for something else.
// This finds what that means for a swap.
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
import type { Build, Context } from '../context';
import { asSent } from '../kinds/relations';
import { whyNotSwappable } from '../kinds/traits';
import { isScratch, scratchRole } from '../scratch';
import type { Staging } from './staging';

interface Rename {
  readonly from: Name;
  readonly to: Name;
}

/** A live view that keeps a replaced object from being renamed for as long as it exists. */
export interface Blocker {
  readonly reason: string;
  /** It cannot be renamed itself either. */
  readonly mentionsItself: boolean;
}

export interface Obstacles {
  /** The keys of what cannot move by renaming, with the reason. It is dropped before the swap and created after it. */
  readonly interrupted: ReadonlyMap<string, string>;
  /** The old views that have to go before the names of their inputs can move. */
  readonly blockers: ReadonlyMap<LiveObject, Blocker>;
}

const ADVICE =
  'Give that column or input another name, or use `headwater deploy`, which can swap a whole schema';

export function retiredName(live: LiveObject, { catalog, strategy }: Context): Name {
  const address = addressOf(live);
  return strategy.retiredName(address, (name) => catalog.find({ ...address, name }) !== undefined);
}

/** `builds` are in dependency order. */
export function findObstacles(builds: readonly Build[], staging: Staging, context: Context): Obstacles {
  const { catalog, strategy } = context;
  const interrupted = new Map([...strategy.recreated].map((key) => [key, 'it cannot be renamed']));
  const refusal = (conflict: string): string =>
    `the server would refuse to rename around it: ${conflict}${strategy.home ? '' : `. ${ADVICE}`}`;
  const position = new Map(builds.map(({ object }, index) => [keyOf(object), index]));
  const inOrder = (names: readonly Name[]): Name[] =>
    uniqueBy(names, formatName).sort(
      (a, b) => (position.get(itemKey(a)) ?? 0) - (position.get(itemKey(b)) ?? 0),
    );

  for (const { object, old } of builds.filter((build) => staging.has(build.object))) {
    const placed = staging.place(object);
    const renames = inOrder([...inputsOf(object), object.name]).map((to) => ({
      from: staging.nameOf(item(to)),
      to,
    }));
    const conflict = 'query' in placed ? conflictIn(placed.query, renames) : undefined;
    const reason =
      whyNotSwappable(object) ?? (old && whyNotSwappable(old)) ?? (conflict && refusal(conflict));
    if (reason && !interrupted.has(keyOf(object))) interrupted.set(keyOf(object), reason);
  }

  const olds = new Map(builds.flatMap(({ old }) => (old ? [[keyOf(old), old] as const] : [])));
  const retiring = (names: readonly Name[]): Rename[] =>
    inOrder(names).flatMap((from) => {
      const old = olds.get(itemKey(from));
      return old ? { from, to: retiredName(old, context) } : [];
    });
  const blockers = new Map<LiveObject, Blocker>();
  for (const live of new Set([...olds.values()].flatMap((old) => [old, ...catalog.readersOf(old.name)]))) {
    if (!('query' in live) || context.rebuiltFirst.has(live.id) || scratchRole(live.name) === 'next')
      continue;
    const renames = retiring([...live.reads, live.name]);
    const reason = conflictIn(live.query, renames);
    if (reason === undefined) continue;
    // A predecessor that is held cannot make way, unless a copy without such names can take its place first.
    const canMakeWay =
      !strategy.holdsPredecessors || (!isScratch(live.name) && !conflictIn(asSent(live).query, renames));
    const mentionsItself = conflictIn(live.query, retiring([live.name])) !== undefined;
    if (canMakeWay) blockers.set(live, { reason, mentionsItself });
    else if (!interrupted.has(keyOf(live))) interrupted.set(keyOf(live), refusal(reason));
  }

  interruptReaders(interrupted, builds, context);
  return { interrupted, blockers: new Map([...blockers].filter(([live]) => !interrupted.has(keyOf(live)))) };
}

function interruptReaders(
  interrupted: Map<string, string>,
  builds: readonly Build[],
  { catalog }: Context,
): void {
  const names = new Map(builds.map(({ object }) => [keyOf(object), object.name]));
  const newReaders = groupBy(builds, ({ object }) => inputsOf(object).map(itemKey));
  reachable(interrupted.keys(), (key) => {
    const name = names.get(key) ?? catalog.withKey(key)?.name ?? [];
    const keys = [...catalog.readersOf(name), ...(newReaders.get(key) ?? []).map(({ object }) => object)].map(
      keyOf,
    );
    for (const reader of keys)
      if (!interrupted.has(reader))
        interrupted.set(reader, `it reads ${formatName(name)}, which is interrupted`);
    return keys;
  });
}

/** Each rename rewrites the query, and the next is judged by the result. */
function conflictIn(query: string, renames: readonly Rename[]): string | undefined {
  let current = query;
  for (const { from, to } of renames.filter((rename) => lastPart(rename.from) !== lastPart(rename.to))) {
    const conflict = renameConflict(current, from, lastPart(to));
    if (conflict) return conflict;
    current = retargetQuery(current, ({ parts }) => (sameName(parts, from) ? to : undefined));
  }
  return undefined;
}
