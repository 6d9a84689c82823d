import type { LiveObject } from '../../catalog/live';
import { addressOf, formatName, inputsOf, isObject, itemKey, keyOf } from '../../model';
import { type Amendment, takeAmendments } from './replacement-views';
import type { Changes } from '../compare/changes';
import type { Build, Context, Declaration, Desired } from '../context';
import { findInterruptions } from './interruptions';
import { keepColumns } from './kept-columns';
import { findLeftovers, findMemos, isAwaitingAbort } from './leftovers';
import type { Remembered } from './memo';
import { inDependencyOrder } from '../order';
import { type Declared, rebuildMembers, rebuildReaders, rebuildSinks } from './readers';
import type { Removal } from '../steps/removals';
import { isSeed } from '../kinds/traits';
import { baseName, scratchRole, type ScratchRole } from '../scratch';
import { progressNames } from '../align/source-layout';
import { Staging } from './staging';

/** All that the changes entail, and all that an earlier run left to finish. */
export interface Work {
  /** In dependency order. */
  readonly builds: readonly Build[];
  readonly staging: Staging;
  readonly interrupted: ReadonlyMap<string, string>;
  readonly remembered: ReadonlyMap<string, Remembered>;
  /** Staged objects that are no longer wanted. */
  readonly stale: readonly Removal[];
  /** Predecessors whose names have already moved. */
  readonly retired: readonly Removal[];
  /** Predecessors that stay, and that this plan moves the sinks away from. */
  readonly held: readonly LiveObject[];
  readonly memos: readonly Removal[];
  readonly amendments: readonly Amendment[];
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
  const ours = new Set([
    ...objects.filter(({ selected }) => selected).map(({ resource }) => keyOf(resource)),
    ...dropped,
  ]);
  const project: Declared = {
    isDeclared: (name) => declared.has(itemKey(name)) || scope.declared?.(name) === true,
    isDropped: (live) => dropped.has(keyOf(live)),
  };

  const memos = findMemos((name) => ours.has(itemKey(name)), catalog);
  const remembered = new Map(
    memos.flatMap(({ memo }) => memo.entries).map((entry) => [keyOf(entry.object), entry]),
  );
  const lost = new Set<string>();
  for (const [key, { object }] of remembered) {
    if (catalog.find(addressOf(object)) || changes.builds.has(key)) continue;
    if (
      dropped.has(key) ||
      inputsOf(object).some((name) => dropped.has(itemKey(name)) || lost.has(itemKey(name)))
    )
      lost.add(key);
    else
      changes.builds.set(key, {
        object,
        differences: [],
        standing: 'declared',
        reason: 'an unfinished run dropped it',
      });
  }

  const amendments = takeAmendments(changes, context);
  const { builds, staging, interrupted } = entail(changes, project, context);

  const leaving = [...builds.flatMap(({ old }) => old ?? []), ...doomed.map(({ live }) => live)];
  const repointed = [...changes.kept.values()]
    .filter(({ mismatches }) => mismatches.length > 0)
    .map(({ live }) => live);
  // A cutover gives a Kafka source's successor the name of its progress.
  const progress = new Set(
    objects
      .flatMap(({ resource, selected }) =>
        selected && resource.kind === 'source' ? progressNames(resource) : [],
      )
      .map(itemKey),
  );
  const leftovers = findLeftovers(
    (key) => ours.has(key) || progress.has(key) || changes.builds.has(key),
    [...leaving, ...repointed, ...amendments.map(({ old }) => old)],
    catalog,
  );
  const stale = [...leftovers.staged, ...strategy.staged].filter(
    (live) => !staging.isReused(live) && !amendments.some(({ reused }) => reused === live),
  );
  checkNotHeld(leaving, context);
  for (const live of stale) interrupted.delete(keyOf(live));
  const originals = stale.filter((live) => isAwaitingAbort(live, catalog));
  for (const { name } of originals) {
    context.note(
      'cutover',
      baseName(name),
      `An interrupted abort left its earlier rows in ${formatName(name)}. To get them back, run \`migrate cutover --abort\` again.`,
    );
  }
  for (const name of scope.leave ?? []) {
    const reason = interrupted.get(itemKey(name));
    if (reason)
      context.problem(
        {},
        `${formatName(name)} cannot be rebuilt as it stands, and cannot stay as it is: ${reason}. Change it in an apply of its own first.`,
      );
  }
  context.check();

  return {
    builds,
    staging,
    interrupted,
    remembered,
    stale: stale.map((live) => ({
      live,
      why: 'discard',
      isOriginal: originals.includes(live) || scratchRole(live.name) === 'kept',
    })),
    retired: [...leftovers.retired, ...(strategy.releasesPredecessors ? leftovers.held : [])].map((live) => ({
      live,
      why: 'retire',
      isSeed: isSeed(declared.get(itemKey(baseName(live.name)))),
    })),
    held: strategy.holdsPredecessors ? leftovers.held : [],
    amendments,
    memos: memos.map(({ view }) => ({ live: view, why: 'discard' })),
  };
}

/** Adds to the changes all that must be built with them, and says how each gets its name. */
export function entail(
  changes: Changes,
  project: Declared,
  context: Context,
): Pick<Work, 'builds' | 'staging'> & { interrupted: Map<string, string> } {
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
  const interrupted = findInterruptions(first, new Staging(first, context), context);
  rebuildSinks(changes, interrupted, project, context);
  const builds = ordered();
  return { builds, staging: new Staging(builds, context), interrupted };
}

const END_THE_DEPLOY = 'End that deploy first, with `headwater deploy cleanup`.';

/** What holds on to its inputs, and how to make it let go. */
const HOLDERS: Partial<Record<ScratchRole, string>> = {
  kept: 'End the cutover first, with `headwater migrate cutover --finish` or `--abort`.',
  green: END_THE_DEPLOY,
  blue: END_THE_DEPLOY,
};

/** What a held predecessor reads cannot go, or there would be no way back. */
function checkNotHeld(leaving: readonly LiveObject[], context: Context): void {
  const { catalog, strategy } = context;
  const own = new Set(strategy.staged);
  for (const { name } of leaving) {
    const holders = catalog.readersOf(name).flatMap((reader) => {
      const role = scratchRole(reader.name);
      const letsGo = own.has(reader) || (role === 'kept' && strategy.releasesPredecessors);
      const advice = role && !letsGo ? HOLDERS[role] : undefined;
      return advice ? `${formatName(reader.name)} reads it. ${advice}` : [];
    });
    if (holders[0])
      context.problem({}, `${formatName(name)} cannot be replaced or dropped while ${holders[0]}`);
  }
}
