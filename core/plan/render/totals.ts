import { groupBy } from '../../collections';
import { isSetting } from '../../model';
import { count } from '../../printable';
import type { Plan, Step } from '../plan-types';
import { isScratchStep } from '../scratch';
import { withHazard } from './summary';

type Outcome = 'add' | 'change' | 'replace' | 'destroy';

/** In the order in which they win when one object has several steps. */
const OUTCOMES: readonly Outcome[] = ['replace', 'destroy', 'add', 'change'];

/** Counts objects, not statements: a grant on a new table is part of adding it. */
export function countChanges({ steps }: Pick<Plan, 'steps'>): Record<Outcome, number> {
  const counts = { add: 0, change: 0, replace: 0, destroy: 0 };
  const counted = steps.filter((step) => !isScratchStep(step));
  for (const group of groupBy(counted, ({ name }) => name).values()) {
    // A plan that only drops a held predecessor, as the end of a cutover does, replaces nothing.
    const onlyRetires = group.every(({ action }) => action === 'retire');
    const outcomes: Outcome[] = onlyRetires ? ['destroy'] : group.map(outcomeOf);
    counts[OUTCOMES.find((outcome) => outcomes.includes(outcome)) ?? 'change']++;
  }
  return counts;
}

function outcomeOf(step: Step): Outcome {
  if (step.action === 'replace' || step.action === 'retire') return 'replace';
  if (isSetting(step)) return 'change';
  if (step.action === 'drop') return 'destroy';
  return step.action === 'create' ? 'add' : 'change';
}

/** Terraform's line of totals, which must not look harmless over an outage. */
export function describeTotals(plan: Plan): string {
  const totals = Object.entries(countChanges(plan)).map(([outcome, amount]) => `${amount} to ${outcome}`);
  const offline = withHazard(plan.steps, 'interrupts').length;
  return `${totals.join(', ')}.${offline > 0 ? ` ${count(offline, 'name goes', 'names go')} offline.` : ''}`;
}

/** As in `12 statements and 2 waits`. */
export function describeMechanics({ steps }: Plan): string {
  const waits = steps.filter(({ action }) => action === 'wait').length;
  const statements = count(steps.flatMap(({ sql }) => sql).length, 'statement');
  return waits > 0 ? `${statements} and ${count(waits, 'wait')}` : statements;
}
