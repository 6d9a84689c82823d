import { currentLimits, pause } from '../client/limits';
import { HeadwaterError } from '../errors';

const FIRST_DELAY_MS = 20;
const LONGEST_DELAY_MS = 2000;

/** Sleeps longer with each attempt, and unevenly, so that two runs that collided do not collide again. */
export function backOff(attempt: number): Promise<void> {
  return pause(Math.min(FIRST_DELAY_MS * 1.6 ** attempt, LONGEST_DELAY_MS) * (0.5 + Math.random() / 2));
}

/** The timeout ended a wait. What was waited for may yet come about. */
export class TimeoutError extends HeadwaterError {
  override name = 'TimeoutError';
}

/** Calls `pending` until it names nothing more to wait for. */
export async function poll(pending: () => Promise<string | undefined>): Promise<void> {
  const { timeoutSeconds = Infinity } = currentLimits();
  const deadline = Date.now() + timeoutSeconds * 1000;
  for (let attempt = 0; ; attempt++) {
    const what = await pending();
    if (what === undefined) return;
    if (Date.now() >= deadline) {
      throw new TimeoutError(
        `Gave up after ${timeoutSeconds} s of waiting for ${what}. Run the command again to go on waiting.`,
      );
    }
    await backOff(attempt);
  }
}
