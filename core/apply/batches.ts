import type { Step } from '../plan/plan-types';

export type Batch = readonly [Step, ...Step[]];

/** The steps of one transaction go together, and so do waits, or checks, that follow each other. */
export function batches(steps: readonly Step[]): Batch[] {
  const all: [Step, ...Step[]][] = [];
  for (const step of steps) {
    const last = all.at(-1);
    const joins =
      step.action === 'wait' || step.action === 'verify'
        ? step.action === last?.[0].action
        : step.transaction !== undefined && step.transaction === last?.[0].transaction;
    if (last && joins) last.push(step);
    else all.push([step]);
  }
  return all;
}
