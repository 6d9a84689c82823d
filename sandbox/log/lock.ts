import { readdirSync, rmSync, unlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { lock } from 'proper-lockfile';
import { StoreError } from './records';

export type Release = () => Promise<void>;

const PID_FILE = /^writer-(\d+)\.pid$/;

/** Keeps a second writer out of the folder, since PGlite has no lock of its own. */
export async function lockFolder(dir: string, patienceMs: number): Promise<Release> {
  const lockfilePath = join(dir, 'writer.lock');
  const pidFile = join(dir, `writer-${process.pid}.pid`);
  const deadline = Date.now() + patienceMs;
  for (;;) {
    const holder = clearIfKilled(dir, lockfilePath);
    try {
      // A writer that loses the lock is fenced by the next one, and learns of it from the log.
      const unlock = await lock(dir, { lockfilePath, stale: 20_000, onCompromised: () => undefined });
      for (const pid of holders(dir)) rmSync(join(dir, `writer-${pid}.pid`), { force: true });
      writeFileSync(pidFile, '');
      return async () => {
        rmSync(pidFile, { force: true });
        await unlock().catch(() => undefined);
      };
    } catch (error) {
      if ((error as NodeJS.ErrnoException).code !== 'ELOCKED') throw error;
    }
    if (Date.now() >= deadline) {
      const who = holder === undefined ? '' : ` (process ${holder})`;
      throw new StoreError(
        `${dir} is in use by another sandbox${who}. Stop that one, or follow it with --follow.`,
      );
    }
    await sleep(50);
  }
}

function holders(dir: string): number[] {
  return readdirSync(dir).flatMap((name) => PID_FILE.exec(name)?.slice(1).map(Number) ?? []);
}

/** Spares a restart the wait for a killed writer's lock to go stale. Gives the holder, if it lives. */
function clearIfKilled(dir: string, lockfilePath: string): number | undefined {
  const [pid] = holders(dir);
  if (pid === undefined || isAlive(pid)) return pid;
  try {
    // Of several that start at once, only the one that removes this file may remove the lock.
    unlinkSync(join(dir, `writer-${pid}.pid`));
  } catch {
    return undefined;
  }
  rmSync(lockfilePath, { recursive: true, force: true });
  return undefined;
}

function isAlive(pid: number): boolean {
  try {
    return process.kill(pid, 0);
  } catch (error) {
    return (error as NodeJS.ErrnoException).code === 'EPERM';
  }
}
