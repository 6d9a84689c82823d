import { stoppable, withLimits } from '../client/limits';
import type { Session } from '../client/session';
import { type Readiness, readinessOf } from '../health/readiness';
import { readHealthOf } from '../health/rows';
import { formatName } from '../model';
import type { Step } from '../plan/plan-types';
import { parseName } from '../sql';
import type { RunOptions } from './events';
import { giveUpLease } from './lease';
import { poll } from './poll';
import { StepError } from './step-error';

/** A source reports a passing fault as a stall too, and then recovers. */
const STUCK_POLLS = 12;

/** Waits for snapshots and hydration. That can take hours, so the lease is given up first. */
export function awaitAll(session: Session, steps: readonly Step[], options: RunOptions): Promise<void> {
  return withLimits(options, () =>
    stoppable(async () => {
      await giveUpLease(session);
      for (const step of steps) options.onEvent?.({ type: 'started', step });
      if (steps.length > 0) await pollUntilReady(session, steps, options);
      for (const step of steps) options.onEvent?.({ type: 'finished', step });
    }),
  );
}

/** Whether there is nothing to wait for. */
export async function areReady(
  session: Session,
  steps: readonly Step[],
  options: RunOptions,
): Promise<boolean> {
  const states = await readReadiness(session, steps, 0, options);
  return steps.every((step) => states.get(step)?.state === 'ready');
}

async function pollUntilReady(session: Session, steps: readonly Step[], options: RunOptions): Promise<void> {
  const pending = new Map(steps.map((step) => [step, 0]));
  const began = Date.now();
  await poll(async () => {
    const states = await readReadiness(session, [...pending.keys()], (Date.now() - began) / 1000, options);
    const outstanding: string[] = [];
    for (const [step, stuckPolls] of pending) {
      const readiness = states.get(step);
      if (!readiness) throw new StepError(step, 'someone dropped it meanwhile', false, true);
      if (readiness.state === 'ready') {
        pending.delete(step);
        continue;
      }
      if (readiness.state === 'broken') throw new StepError(step, readiness.cause, true);
      if (readiness.state === 'stuck' && stuckPolls >= STUCK_POLLS)
        throw new StepError(step, readiness.cause);
      pending.set(step, readiness.state === 'stuck' ? stuckPolls + 1 : 0);
      const progress = 'cause' in readiness ? readiness.cause : readiness.progress;
      options.onEvent?.({ type: 'waiting', step, progress });
      outstanding.push(`${step.name} (${progress})`);
    }
    return outstanding.join(', ') || undefined;
  });
}

/** A step whose item does not exist is left out. */
async function readReadiness(
  session: Session,
  steps: readonly Step[],
  waitedSeconds: number,
  { maxLagSeconds }: RunOptions,
): Promise<Map<Step, Readiness>> {
  const names = steps.flatMap(({ awaits = [], name }) => [awaits, parseName(name)]);
  const found = await readHealthOf(session, names);
  const rows = new Map(found.map((row) => [formatName([row.database, row.schema, row.name]), row]));
  return new Map(
    steps.flatMap((step) => {
      const [row, named] = [rows.get(formatName(step.awaits ?? [])), rows.get(step.name)];
      const predecessor = named === row ? undefined : named;
      return row ? [[step, readinessOf(row, { waitedSeconds, maxLagSeconds, predecessor })]] : [];
    }),
  );
}
