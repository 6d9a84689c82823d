import type { Kept } from '../compare/changes';
import type { Context } from '../context';
import type { Work } from '../dependents/work';
import { type Phase, PHASES, type Step } from '../plan-types';
import type { Attacher } from '../steps/attacher';
import type { Transactions } from '../steps/step';
import type { MemoNames } from '../dependents/memo';
import type { PostHooks } from '../steps/hooks';

export type Phases = Readonly<Record<Phase, readonly Step[]>>;

/** What each phase writes its steps from. */
export interface PhaseInput extends Work {
  readonly kept: readonly Kept[];
  readonly attacher: Attacher;
  readonly postHooks: PostHooks;
  readonly memoNames: MemoNames;
  readonly transactions: Transactions;
  readonly context: Context;
}

/** The steps of the chosen phases, in order, each with the name of its phase. */
export function stepsOf(phases: Phases, chosen: readonly Phase[]): Step[] {
  return PHASES.filter((phase) => chosen.includes(phase)).flatMap((phase) =>
    phases[phase].map((step) => ({ ...step, phase })),
  );
}
