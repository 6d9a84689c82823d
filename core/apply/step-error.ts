import { HeadwaterError } from '../errors';
import type { Step } from '../plan/plan-types';

const VERBS: Partial<Record<Step['action'], string>> = {
  wait: 'wait for',
  hook: 'run the hook of',
  deferred: 'plan',
};

/** A step failed. Those before it have run, and nothing that was serving has gone without a successor. */
export class StepError extends HeadwaterError {
  override name = 'StepError';

  constructor(
    readonly step: Step,
    /** The server's own words. */
    readonly reason: string,
    /** The step waited for an export that can never recover. */
    readonly brokenExport = false,
    /** Another session changed what the step rests on. */
    readonly isOvertaken = false,
  ) {
    const statements = step.sql
      .map((sql) => `\n  ${sql.length > 2000 ? `${sql.slice(0, 2000)} …` : sql}`)
      .join('');
    super(
      `Could not ${VERBS[step.action] ?? step.action} ${step.kind.replace('-', ' ')} ${step.name}: ${reason}${statements}\nMend the cause and run the command again, which goes on from here.`,
    );
  }
}
