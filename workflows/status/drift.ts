import { groupBy } from '../../core/collections';
import { isSetting } from '../../core/model';
import type { Difference, Plan, Step } from '../../core/plan/plan-types';
import { isScratchStep } from '../../core/plan/scratch';

/** One way in which the server is not the project. `stray` is an object that the project does not declare. */
export interface Drift {
  readonly name: string;
  readonly drift: 'missing' | 'differs' | 'stray';
  readonly differences: readonly Difference[];
}

/** A plan also has steps for readers that are rebuilt as they stand, which have not drifted. */
export function driftOf({ steps, notes }: Plan): Drift[] {
  const causes = steps.filter((step) => isCause(step) && !isScratchStep(step));
  const planned = [...groupBy(causes, ({ name }) => name)].map(([name, own]): Drift => {
    const isMissing = own.some((step) => step.action === 'create' && !isSetting(step));
    return isMissing
      ? { name, drift: 'missing', differences: [] }
      : { name, drift: 'differs', differences: own.flatMap(({ differences = [] }) => differences) };
  });
  const strays = notes.filter(({ code }) => code === 'stray');
  return [
    ...planned,
    ...strays.map(({ object }): Drift => ({ name: object, drift: 'stray', differences: [] })),
  ];
}

function isCause({ action, differences = [] }: Step): boolean {
  return action === 'create' || action === 'alter' || (action === 'replace' && differences.length > 0);
}
