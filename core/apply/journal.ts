import type { Plan, Step } from '../plan/plan-types';
import type { ApplyEvent } from './events';

/** Keeps account of an apply from its events, and passes them on. */
export class Journal {
  readonly plans: Plan[] = [];
  readonly finished: Step[] = [];
  #running: Step[] = [];
  #unanswered: Step[] = [];
  /** The waits and checks that have passed, since their objects were last built. */
  readonly #passed = new Set<string>();

  constructor(private readonly listener?: (event: ApplyEvent) => void) {}

  readonly record = (event: ApplyEvent): void => {
    if (event.type === 'planned') this.#begin(event.plan);
    if (event.type === 'reconnecting')
      this.#unanswered.push(
        ...this.#running.splice(0).filter(({ action }) => action !== 'wait' && action !== 'verify'),
      );
    if (event.type === 'started') this.#running.push(event.step);
    if (event.type === 'finished') {
      // Steps finish in whole batches.
      this.#running = [];
      this.#finish(event.step);
    }
    this.listener?.(event);
  };

  /** Whether a statement is on its way, so that a break now would leave its outcome unknown. */
  isSending(): boolean {
    return this.#running.some(({ sql }) => sql.length > 0);
  }

  hasPassed({ action, name }: Step): boolean {
    return this.#passed.has(`${action} ${name}`);
  }

  /** Whether the plan is the same as the one before, although some of that has run. */
  isGoingInCircles(): boolean {
    const [before, now] = this.plans.slice(-2);
    const finished = new Set(this.finished);
    const hasRun = before?.steps.some((step) => step.sql.length > 0 && finished.has(step));
    return hasRun === true && JSON.stringify(before?.steps) === JSON.stringify(now?.steps);
  }

  #finish(step: Step): void {
    const { action, name } = step;
    if (!this.hasPassed(step)) this.finished.push(step);
    if (action === 'wait' || action === 'verify') this.#passed.add(`${action} ${name}`);
    if (action === 'replace') for (const pause of ['wait', 'verify']) this.#passed.delete(`${pause} ${name}`);
  }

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
