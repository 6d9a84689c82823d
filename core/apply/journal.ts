import type { Plan, Step } from '../plan/plan-types';
import type { ApplyEvent } from './events';

/** Keeps account of an apply from its events, and passes them on. */
export class Journal {
  readonly plans: Plan[] = [];
  readonly finished: Step[] = [];
  #running: Step[] = [];
  #unanswered: Step[] = [];

  constructor(private readonly listener?: (event: ApplyEvent) => void) {}

  readonly record = (event: ApplyEvent): void => {
    if (event.type === 'planned') this.#begin(event.plan);
    if (event.type === 'reconnecting') this.#unanswered.push(...this.#running.splice(0));
    if (event.type === 'started') this.#running.push(event.step);
    if (event.type === 'finished') {
      // Steps finish in whole batches.
      this.#running = [];
      this.finished.push(event.step);
    }
    this.listener?.(event);
  };

  /** A step that got no answer did run, if the new plan does without it. */
  #begin(plan: Plan): void {
    for (const step of this.#unanswered.splice(0)) {
      const isRepeated = plan.steps.some(
        ({ action, name, sql }) => action === step.action && name === step.name && sql[0] === step.sql[0],
      );
      if (!isRepeated) this.record({ type: 'finished', step });
    }
    this.#running = [];
    this.plans.push(plan);
  }
}
