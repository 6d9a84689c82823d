import { ConnectionError, ServerError, type Session } from '../client/session';
import { HeadwaterError } from '../errors';
import { formatName } from '../model';
import type { Step } from '../plan/plan-types';
import { tokenize } from '../sql';
import type { RunOptions } from './events';
import { checkNotStopped, poll } from './poll';
import { readReadiness } from './readiness';
import { withRetries } from './retry';
import { findDiscrepancy } from './verify';

/** A step failed. Those before it have run, and nothing that was serving has gone without a successor. */
export class StepError extends HeadwaterError {
  override name = 'StepError';

  constructor(
    readonly step: Step,
    /** The server's own words. */
    readonly reason: string,
    /** The step waited for an export that can never recover. */
    readonly brokenExport = false,
  ) {
    const statements = step.sql
      .map((sql) => `\n  ${sql.length > 2000 ? `${sql.slice(0, 2000)} …` : sql}`)
      .join('');
    const verb =
      { wait: 'wait for', hook: 'run the hook of', deferred: 'plan' }[step.action as string] ?? step.action;
    super(
      `Could not ${verb} ${step.kind.replace('-', ' ')} ${step.name}: ${reason}${statements}\nMend the cause and run the command again, which goes on from here.`,
    );
  }
}

/** A source reports a passing fault as a stall too, and then recovers. */
const STUCK_POLLS = 12;

/** Runs steps in order, up to the first deferred one. Says whether there was one. */
export async function runSteps(
  session: Session,
  steps: readonly Step[],
  options: RunOptions,
): Promise<'done' | 'deferred'> {
  for (const batch of batches(steps)) {
    checkNotStopped(options.signal);
    if (batch[0]?.action === 'deferred') return 'deferred';
    for (const step of batch) options.onEvent?.({ type: 'started', step });
    await run(session, batch, options);
    for (const step of batch) options.onEvent?.({ type: 'finished', step });
  }
  return 'done';
}

async function run(session: Session, batch: readonly Step[], options: RunOptions): Promise<void> {
  const [first] = batch;
  if (first?.action === 'wait') return awaitAll(session, batch, options);
  if (!first?.compares) return sendWithRetries(session, batch, options);
  const discrepancy = await findDiscrepancy(session, ...first.compares);
  if (discrepancy !== undefined) throw new StepError(first, discrepancy);
}

/** The steps of one transaction go together, and so do waits that follow each other. */
function batches(steps: readonly Step[]): Step[][] {
  const all: Step[][] = [];
  for (const step of steps) {
    const last = all.at(-1);
    const previous = last?.at(-1);
    const joins =
      step.action === 'wait'
        ? previous?.action === 'wait'
        : step.transaction !== undefined && step.transaction === previous?.transaction;
    if (last && joins) last.push(step);
    else all.push([step]);
  }
  return all;
}

async function sendWithRetries(session: Session, batch: readonly Step[], options: RunOptions): Promise<void> {
  const statements = batch.flatMap((step) =>
    step.sql.map((sql, index) => ({ step, sql: step.unredacted?.[index]?.reveal() ?? sql })),
  );
  const [first] = statements;
  if (!first) return;
  const atomic = first.step.transaction !== undefined && statements.length > 1;
  const queue = atomic
    ? [{ ...first, sql: 'BEGIN' }, ...statements, { ...first, sql: 'COMMIT' }]
    : statements;

  let sent = 0;
  let { step } = first;
  const send = async (): Promise<void> => {
    try {
      for (const next of queue.slice(atomic ? 0 : sent)) {
        step = next.step;
        if (atomic && next === queue.at(-1)) await options.beforeCommit?.();
        await session.query(next.sql);
        sent++;
      }
    } catch (error) {
      if (atomic && !(error instanceof ConnectionError)) await session.query('ROLLBACK');
      throw error;
    }
  };
  try {
    await withRetries(send, options.signal, (reason) =>
      options.onEvent?.({ type: 'retrying', step, reason }),
    );
  } catch (error) {
    if (!(error instanceof ServerError)) throw error;
    if (step.ifColumn !== undefined && /column .* does not exist/.test(error.message)) return;
    throw new StepError(step, redact(error.message, step));
  }
}

/** The server may quote the statement, or a value of it, in its answer. */
function redact(message: string, { sql, unredacted = [] }: Step): string {
  const literals = (text: string): string[] =>
    tokenize(text).flatMap(({ kind, value }) => (kind === 'string' ? value : []));
  const open = new Set(unredacted.length > 0 ? sql.flatMap(literals) : []);
  const secrets = unredacted
    .flatMap((text) => literals(text.reveal()))
    .filter((value) => value !== '' && !open.has(value));
  const spellings = secrets.flatMap((value) => [
    value.replaceAll("'", "''"),
    JSON.stringify(value).slice(1, -1),
    value,
  ]);
  return spellings.reduce((text, spelling) => text.replaceAll(spelling, '<sensitive>'), message);
}

async function awaitAll(session: Session, steps: readonly Step[], options: RunOptions): Promise<void> {
  const pending = new Map(steps.map((step) => [step, 0]));
  const { maxLagSeconds } = options;
  const began = Date.now();
  await poll(async () => {
    const states = await readReadiness(
      session,
      [...pending.keys()].map(({ awaits = [] }) => awaits),
      maxLagSeconds === undefined ? undefined : { maxLagSeconds, waitedSeconds: (Date.now() - began) / 1000 },
    );
    const outstanding: string[] = [];
    for (const [step, stuckPolls] of pending) {
      const readiness = states.get(formatName(step.awaits ?? []));
      if (!readiness) throw new StepError(step, 'someone dropped it meanwhile');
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
  }, options);
}
