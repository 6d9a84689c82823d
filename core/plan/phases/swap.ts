import { keyOf, type Sink, type View } from '../../model';
import { inheritance } from '../steps/attachments';
import type { PhaseInput } from './phase';
import type { Build } from '../context';
import { retiredName } from '../dependents/interruptions';
import { dropMemo, memoStep, memoView } from '../dependents/memo';
import type { Step } from '../plan-types';
import { asItStands } from '../dependents/readers';
import type { Removal } from '../steps/removals';
import { isSeed } from '../kinds/traits';
import { moveReadersFirst } from './readers-first';
import { clearingSteps, restoreSteps } from './recreate';
import { renameSteps } from './rename';
import { withInputsMoved } from '../dependents/in-transit';
import type { LiveObject } from '../../catalog/live';

export interface Swap {
  /** Memos that are written with the staging. */
  readonly before: readonly Step[];
  readonly steps: readonly Step[];
  /** The predecessors that are still there afterwards, under their retired names. */
  readonly predecessors: readonly Removal[];
  /** The old objects that it has dropped already, and the sinks that it has repointed. */
  readonly settled: ReadonlySet<LiveObject>;
}

/**
 * Gives the successors their names: all in one transaction, unless the server would refuse a rename.
 * `doomed` go without a successor, and `sinks` are to be repointed. The swap deals with those that are in its way.
 */
export function swapSteps(
  input: PhaseInput,
  doomed: readonly Removal[],
  sinks: readonly (Sink & LiveObject)[],
): Swap {
  const { builds, staging, interrupted, blockers, postHooks, context } = input;
  const { strategy } = context;
  const isInterrupted = ({ object }: Build): boolean => interrupted.has(keyOf(object));
  const swapped = builds.filter((build) => staging.has(build.object) && !isInterrupted(build));
  const recreated = builds.filter(isInterrupted);
  const hasGap = ({ old, standing }: Build): boolean =>
    old !== undefined && standing !== undefined && blockers.get(old)?.mentionsItself === true;
  const memo = remember([...recreated, ...swapped.filter(hasGap)], input);
  const early = moveReadersFirst(swapped, doomed, sinks, input);
  const rest = swapped.filter((build) => !early.moved.has(build));
  const announcements = swapped.flatMap((build) => postHooks.announce(build, strategy.home));
  return {
    // Sent with the staging where they can be, so that nothing comes between the last look at the catalog and the swap.
    before: strategy.home ? [] : announcements,
    steps: [
      ...(memo ? [memoStep(memo, 'it records what must come back, in case this run is killed')] : []),
      ...(strategy.home ? announcements : []),
      ...clearingSteps(recreated, doomed, input),
      ...early.steps,
      ...renameSteps(rest, input, strategy.withSwap),
      ...swapped.flatMap(({ object }) => postHooks.run(object)),
      ...recreated.flatMap((build) => restoreSteps(build, input)),
      ...(memo ? [dropMemo(memo.name)] : []),
    ],
    predecessors: rest.flatMap(({ object, old }): Removal[] =>
      old ? [{ live: old, why: 'retire', as: retiredName(old, context), isSeed: isSeed(object) }] : [],
    ),
    settled: early.settled,
  };
}

/** A memo of what only the catalog knows of the objects that are dropped before their successors have their names. */
function remember(dropped: readonly Build[], { builds, memoNames, context }: PhaseInput): View | undefined {
  const { catalog, strategy } = context;
  const olds = dropped.flatMap(({ old }) => (old && old.kind !== 'unreadable' ? old : []));
  const entries = olds.map((old) => ({
    object: asItStands(withInputsMoved(old, catalog)),
    settings: inheritance(old, catalog),
  }));
  const isUndeclared = ({ old, standing }: Build): unknown =>
    old && (standing ?? old.comment ?? old.owner !== catalog.session.role);
  const hasDefaultGrants = catalog.outerSettings.some(
    (each) => each.kind === 'default-privilege' && each.objectType === 'TABLE',
  );
  const [first] = olds;
  if (
    !first ||
    !(
      strategy.home ??
      (dropped.some(isUndeclared) || hasDefaultGrants || entries.some(({ settings }) => settings.length > 0))
    )
  )
    return undefined;
  const causes = [
    ...builds.filter(({ standing }) => !standing).map(({ object }) => object.name),
    ...(strategy.freesNames ?? []),
  ];
  return memoView(memoNames.next(first.name, 'memo', strategy.home), { causes, entries });
}
