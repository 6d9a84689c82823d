import type { LiveObject } from '../../catalog/live';
import { addressOf, inputsOf, isObject, itemKey, keyOf } from '../../model';
import { type Amendment, takeAmendments } from './replacement-views';
import type { Changes } from '../compare/changes';
import type { Build, Context, Declaration, Desired } from '../context';
import { findObstacles, type Obstacles } from './interruptions';
import { clearForeign, discard, findLeftovers, type Leftovers } from './leftovers';
import type { LiveMemo, Remembered } from './memo';
import { keepColumns } from './kept-columns';
import { inDependencyOrder } from '../order';
import {
  cannotStay,
  type Declared,
  rebuildMembers,
  rebuildPinningSinks,
  rebuildReaders,
  rebuildSinks,
} from './readers';
import type { Removal } from '../steps/removals';
import { isSeed } from '../kinds/traits';
import { baseName } from '../scratch';
import { progressNames } from '../align/source-layout';
import { Staging } from './staging';
import { scratchIn } from './in-transit';
import { checkNotHeld, isCutovers } from './held';

/** All that the changes entail, and all that an earlier run left to finish. */
export interface Work extends Entailed {
  readonly remembered: ReadonlyMap<string, Remembered>;
  /** Staged objects that are no longer wanted, and whatever else has a staging name that is needed. */
  readonly stale: readonly Removal[];
  /** Predecessors whose names have already moved. */
  readonly retired: readonly Removal[];
  /** Predecessors that stay, and that this plan moves the sinks away from. */
  readonly held: readonly LiveObject[];
  /** The memos that concern this plan. */
  readonly memos: readonly LiveMemo[];
  readonly amendments: readonly Amendment[];
}

export interface Entailed extends Obstacles {
  /** In dependency order. */
  readonly builds: readonly Build[];
  readonly staging: Staging;
}

export function gatherWork(
  changes: Changes,
  objects: readonly Declaration<Desired>[],
  doomed: readonly Removal[],
  context: Context,
): Work {
  const { catalog, scope, strategy } = context;
  const declared = new Map(objects.map(({ resource }) => [keyOf(resource), resource]));
  const dropped = new Set(
    [...doomed.map(({ live }) => live), ...(scope.drop ?? []).filter(isObject)].map(keyOf),
  );
  const project: Declared = {
    isDeclared: (name) => declared.has(itemKey(name)) || scope.declared?.(name) === true,
    isDropped: (live) => dropped.has(keyOf(live)),
  };
  const selected = objects.filter((each) => each.selected).map(({ resource }) => resource);
  // A cutover gives a Kafka source's successor the name of its progress.
  const progress = selected.flatMap((object) => (object.kind === 'source' ? progressNames(object) : []));
  const ours = new Set([...selected.map(keyOf), ...progress.map(itemKey), ...dropped]);

  const causes = new Set([...ours, ...(strategy.freesNames ?? []).map(itemKey)]);
  const caused = scratchIn(catalog).memos.filter(({ memo }) =>
    memo.causes.some((name) => causes.has(itemKey(name))),
  );
  const remembered = new Map(
    caused.flatMap(({ memo }) => memo.entries).map((entry) => [keyOf(entry.object), entry]),
  );
  restoreRemembered(remembered, changes, dropped, context);

  const amendments = takeAmendments(changes, context);
  const repointed = [...changes.kept.values()].filter(({ mismatches }) => mismatches.length > 0);
  const leftoversOf = (builds: Iterable<Build>): Leftovers =>
    findLeftovers(
      (key) => ours.has(key) || changes.builds.has(key),
      [
        ...[...builds, ...amendments].flatMap(({ old }) => old ?? []),
        ...[...doomed, ...repointed].map(({ live }) => live),
      ],
      catalog,
    );
  const retiredOf = ({ retired, held, foreign }: Leftovers): LiveObject[] => [
    ...retired,
    ...(strategy.releasesPredecessors ? held : []),
    ...foreign.filter(({ id }) => context.abandoned.has(id)),
  ];
  rebuildPinningSinks(changes, retiredOf(leftoversOf(changes.builds.values())), project, context);
  const entailed = entail(changes, project, context);
  const { builds, staging } = entailed;
  const leftovers = leftoversOf(builds);
  checkNotHeld(
    [...[...builds, ...amendments].flatMap(({ old }) => old ?? []), ...doomed.map(({ live }) => live)],
    new Set(amendments.map(({ old }) => old)),
    context,
  );

  const isUnused = (live: LiveObject): boolean =>
    !staging.isReused(live) && !amendments.some(({ reused }) => reused === live);
  const stale = [...leftovers.staged, ...strategy.staged].filter(
    (live) => isUnused(live) && !isCutovers(live, context),
  );
  const isStale = new Set(stale.map(keyOf));
  const interrupted = new Map([...entailed.interrupted].filter(([key]) => !isStale.has(key)));
  checkMayStay(interrupted, context);
  context.check();

  const retired = retiredOf(leftovers);
  const foreign = leftovers.foreign.filter((live) => isUnused(live) && !retired.includes(live));
  const inTransit = new Set([...leftovers.staged, ...leftovers.retired, ...leftovers.held].map(keyOf));
  const listsOurs = ({ memo }: LiveMemo): boolean =>
    memo.names?.some((name) => inTransit.has(itemKey(name)) || ours.has(itemKey(baseName(name)))) === true;
  return {
    ...entailed,
    interrupted,
    remembered,
    stale: [
      ...stale.map((live) => discard(live, context)),
      ...clearForeign(foreign, [...builds, ...amendments], staging, context),
    ],
    retired: retired.map((live) => ({
      live,
      why: 'retire',
      isSeed: isSeed(declared.get(itemKey(baseName(live.name)))),
    })),
    held: strategy.holdsPredecessors ? leftovers.held : [],
    amendments,
    memos: scratchIn(catalog).memos.filter((memo) => caused.includes(memo) || listsOurs(memo)),
  };
}

/** Builds what a killed run dropped in order to create it again, unless it or an input of it is to go. */
function restoreRemembered(
  remembered: Work['remembered'],
  { builds }: Changes,
  dropped: ReadonlySet<string>,
  { catalog }: Context,
): void {
  const lost = new Set(dropped);
  for (const [key, { object }] of remembered) {
    if (catalog.find(addressOf(object)) || builds.has(key)) continue;
    if (lost.has(key) || inputsOf(object).some((name) => lost.has(itemKey(name)))) lost.add(key);
    else
      builds.set(key, {
        object,
        differences: [],
        standing: 'declared',
        reason: 'an unfinished run dropped it',
      });
  }
}

/** Adds to the changes all that must be built with them, and says how each gets its name. */
export function entail(changes: Changes, project: Declared, context: Context): Entailed {
  rebuildReaders(changes, project, context);
  rebuildMembers(changes, context);
  // The members have readers too.
  if (context.strategy.members.size > 0) rebuildReaders(changes, project, context);
  context.check();
  keepColumns(changes, context);
  const ordered = (): Build[] =>
    inDependencyOrder(
      changes.builds.values(),
      ({ object }) => object,
      ({ object }) => inputsOf(object),
    );
  const first = ordered();
  const obstacles = findObstacles(first, new Staging(first, context), context);
  rebuildSinks(changes, obstacles.interrupted, project, context);
  const builds = ordered();
  return { ...obstacles, builds, staging: new Staging(builds, context) };
}

function checkMayStay(interrupted: Obstacles['interrupted'], context: Context): void {
  for (const name of context.scope.leave ?? []) {
    const reason = interrupted.get(itemKey(name));
    if (reason) context.problem({}, cannotStay(name, reason));
  }
}
