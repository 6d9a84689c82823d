import type { LiveObject } from '../../catalog/live';
import { keyOf } from '../../model';
import { type Removal, withoutBlocked } from '../steps/removals';
import type { PhaseInput } from './phase';
import type { Swap } from './swap';

/** What is dropped last: the `doomed` and the predecessors, as far as nothing still needs them. */
export function findRemovals(
  doomed: readonly Removal[],
  swap: Swap,
  sinks: readonly LiveObject[],
  input: PhaseInput,
): Removal[] {
  const { interrupted, stale, kept, amendments, context } = input;
  const isGone = (live: LiveObject): boolean => interrupted.has(keyOf(live)) || swap.settled.has(live);
  const pointedElsewhere = new Set([
    ...sinks,
    ...[...stale, ...kept.filter(({ mismatches }) => mismatches.length > 0)].map(({ live }) => live),
    ...amendments.map(({ old }) => old),
  ]);
  // A sink that is both settled and doomed was only repointed if it is among `sinks`.
  const isDropped = (live: LiveObject): boolean => isGone(live) && !sinks.includes(live);
  return withoutBlocked(
    [
      ...doomed.filter(({ live }) => !isDropped(live)),
      ...(context.strategy.holdsPredecessors ? [] : swap.predecessors),
    ],
    (live) => isGone(live) || pointedElsewhere.has(live),
    context,
  );
}
