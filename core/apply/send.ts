import type { StatementKind } from '../client/deadlines';
import { evenIfStopped } from '../client/limits';
import { ConnectionError, ServerError, type Session } from '../client/session';
import type { Step } from '../plan/plan-types';
import { tokenize } from '../sql';
import type { RunOptions } from './events';
import { withRetries } from './retry';
import { StepError } from './step-error';

const STILL_DEPENDED_UPON = '2BP01';

/** Sends the statements of one step, or those of the steps of one transaction. */
export async function send(
  session: Session,
  batch: readonly Step[],
  { onEvent, beforeCommit }: RunOptions,
): Promise<void> {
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
  const attempt = async (): Promise<void> => {
    try {
      for (const next of queue.slice(atomic ? 0 : sent)) {
        step = next.step;
        if (atomic && next === queue.at(-1)) await beforeCommit?.();
        await session.query(next.sql, undefined, kindOf(step));
        sent++;
      }
    } catch (error) {
      if (atomic && !(error instanceof ConnectionError)) await evenIfStopped(() => session.query('ROLLBACK'));
      throw error;
    }
  };
  try {
    await withRetries(attempt, (reason) => onEvent?.({ type: 'retrying', step, reason }));
  } catch (error) {
    if (!(error instanceof ServerError)) throw error;
    if (step.ifColumn !== undefined && /column .* does not exist/.test(error.message)) return;
    const hasNewReader = error.sqlState === STILL_DEPENDED_UPON && step.action !== 'hook';
    throw new StepError(step, redact(error.message, step), false, hasNewReader);
  }
}

/** `ALTER SINK` waits for the sink to catch up, and `ALTER CLUSTER` may wait for new replicas. */
function kindOf({ action, kind }: Step): StatementKind {
  return action === 'hook' || (action === 'alter' && (kind === 'sink' || kind === 'cluster'))
    ? 'long'
    : 'ddl';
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
