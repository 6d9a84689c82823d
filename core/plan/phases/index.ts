import type { LiveObject } from '../../catalog/live';
import { keyOf } from '../../model';
import { stageSteps } from './stage';
import type { Step } from '../plan-types';
import { type Removal, removalSteps, withoutBlocked } from '../steps/removals';
import { swapSteps } from './swap';
import { awaitSteps, waitFor } from './await';
import type { PhaseInput, Phases } from './phase';
import { findRepointed, repointSteps } from './repoint';
import { recordNames, stillInTransit } from './records';
import { findRemovals } from './retire';
import { rowSteps } from '../steps/seed-rows';

/** Writes the steps of every phase. `doomed` go without a successor. */
export function writePhases(
  input: PhaseInput,
  renames: readonly Step[],
  doomed: readonly Removal[],
): { phases: Phases; touched: LiveObject[] } {
  const { builds, interrupted, attacher, postHooks, context } = input;
  const records = recordNames(input);
  const staged = stageSteps(input, records.written);
  const sinks = findRepointed(input, [...input.retired.map(({ live }) => live), ...input.held]);
  const leaving = [...doomed, ...input.retired];
  const swap = swapSteps(input, leaving, sinks);
  const removals = findRemovals(leaving, swap, sinks, input);
  const createdCold = builds.filter(({ object, old }) => old && interrupted.has(keyOf(object)));
  const phases: Phases = {
    prepare: [
      ...renames,
      ...removalSteps(withoutBlocked(input.stale, () => false, context)),
      ...attacher.revocations(),
      ...rowSteps(input),
    ],
    stage: [...staged, ...attacher.forOthers(), ...swap.before],
    await: awaitSteps(input),
    swap: swap.steps,
    repoint: repointSteps(
      sinks.filter((sink) => !swap.settled.has(sink)),
      input,
    ),
    retire: [
      ...removalSteps(removals),
      ...postHooks.forget(),
      ...records.drops(stillInTransit(input, swap.predecessors, removals, swap.settled)),
      // The run is not done while a name that served before it is cold.
      ...(context.strategy.phases.includes('swap')
        ? createdCold.flatMap(({ object }) => waitFor(object, object.name))
        : []),
    ],
  };
  const replaced = [...builds, ...input.amendments].flatMap(({ old }) => old ?? []);
  return { phases, touched: [...replaced, ...removals.map(({ live }) => live), ...swap.settled, ...sinks] };
}
