import { currentLimits } from '../client/limits';
import { ConnectionError, type Session } from '../client/session';
import type { Plan, Scope } from '../plan/plan-types';
import { abandonLease } from './lease';
import { backOff } from './poll';

/** An upgrade of the server refuses connections for some seconds. */
const PATIENCE_SECONDS = 60;

/** Whether a new plan would show how far this one got. Hooks, rows and forced changes leave the catalog no sign. */
export function isResumable({ steps }: Plan, { force = [], rotate = [] }: Scope): boolean {
  const leavesNoSign = steps.some(
    ({ action, sql }) => action === 'hook' || sql.some((statement) => statement.startsWith('INSERT')),
  );
  return !leavesNoSign && force.length + rotate.length === 0;
}

/** Connects again after `broken`, which is what is thrown if the server does not come back. */
export async function reconnect(session: Session, broken: ConnectionError): Promise<void> {
  abandonLease(session);
  const deadline = Date.now() + Math.min(PATIENCE_SECONDS, currentLimits().timeoutSeconds ?? Infinity) * 1000;
  for (let attempt = 0; ; attempt++) {
    try {
      await session.reconnect();
      return;
    } catch (error) {
      if (!(error instanceof ConnectionError)) throw error;
      if (Date.now() >= deadline) throw broken;
    }
    await backOff(attempt);
  }
}
