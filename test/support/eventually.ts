import { setTimeout as sleep } from 'node:timers/promises';
import { REAL } from './real/settings';

const PATIENCE_MS = REAL ? 120_000 : 45_000;

/** Tries `check` until it stops throwing. If it never does, the test fails with its last error. */
export async function eventually<Result>(check: () => Result | Promise<Result>) {
  const deadline = Date.now() + PATIENCE_MS;
  for (;;) {
    try {
      return await check();
    } catch (error) {
      if (Date.now() > deadline) throw error;
      await sleep(50);
    }
  }
}
