import { setTimeout as sleep } from 'node:timers/promises';
import { HeadwaterError } from '../errors';
import type { RunOptions } from './events';

const FIRST_DELAY_MS = 20;
const LONGEST_DELAY_MS = 2000;

export function checkNotStopped(signal: AbortSignal | undefined): void {
  if (signal?.aborted)
    throw new HeadwaterError('Stopped before the end. Run the command again to finish the job.');
}

/** Sleeps longer with each attempt, and unevenly, so that two runs that collided do not collide again. */
export async function backOff(attempt: number, signal?: AbortSignal): Promise<void> {
  const delay = Math.min(FIRST_DELAY_MS * 1.6 ** attempt, LONGEST_DELAY_MS) * (0.5 + Math.random() / 2);
  await sleep(delay, undefined, { signal }).catch(() => undefined);
  checkNotStopped(signal);
}

/** Calls `pending` until it names nothing more to wait for. */
export async function poll(
  pending: () => Promise<string | undefined>,
  { signal, timeoutSeconds = Infinity }: RunOptions,
): Promise<void> {
  const deadline = Date.now() + timeoutSeconds * 1000;
  for (let attempt = 0; ; attempt++) {
    const what = await pending();
    if (what === undefined) return;
    if (Date.now() >= deadline) {
      throw new HeadwaterError(
        `Gave up after ${timeoutSeconds} s of waiting for ${what}. Run the command again to go on waiting.`,
      );
    }
    await backOff(attempt, signal);
  }
}
