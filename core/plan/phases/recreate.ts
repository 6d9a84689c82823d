// What cannot be renamed at all is dropped before the swap, and created after it.
import { keyOf } from '../../model';
import type { PhaseInput } from './phase';
import type { Build } from '../context';
import { createStep } from '../steps/create-steps';
import type { Step } from '../plan-types';
import { type Removal, removalSteps } from '../steps/removals';
import { sqlTarget } from '../server-kind';
import { step } from '../steps/step';
import { isProvable, isSeed, recreationHazard } from '../kinds/traits';
import { preHookSteps } from '../steps/hooks';

/** Drops the old objects, and the copies that have proved the new definitions. */
export function clearingSteps(
  recreated: readonly Build[],
  doomed: readonly Removal[],
  { staging, interrupted }: PhaseInput,
): Step[] {
  const proofs = recreated
    .filter(({ object }) => staging.reused(object) ?? isProvable(object))
    .toReversed()
    .map(({ object }) => staging.place(object))
    .map((proof) =>
      step('drop', proof, [`DROP ${sqlTarget(proof)}`], { reason: 'it has proved the definition' }),
    );
  const cleared = recreated.flatMap(({ object, old }): Removal[] =>
    old
      ? [
          {
            live: old,
            why: 'retire',
            isSeed: isSeed(object),
            reason: interrupted.get(keyOf(old)),
            hazards: [recreationHazard(object)],
          },
        ]
      : [],
  );
  return [
    ...proofs,
    ...removalSteps([...cleared, ...doomed.filter(({ live }) => interrupted.has(keyOf(live)))]),
  ];
}

export function restoreSteps(build: Build, { attacher, postHooks, context }: PhaseInput): Step[] {
  const { object } = build;
  const unproved = !isProvable(object);
  const { rebuilds, differences, hazards, ...created } = createStep({ build, placed: object }, [], context);
  return [
    ...(unproved ? preHookSteps(build) : []),
    ...postHooks.announce(build, context.strategy.home),
    unproved ? { ...created, differences, hazards } : { ...created, action: 'create', hazards: [] },
    ...attacher.forBuild(build, object),
    ...postHooks.run(object),
  ];
}
