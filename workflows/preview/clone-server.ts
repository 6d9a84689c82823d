import { type Session, withSession } from '../../core/client/session';
import { parseTargetUrl, type Target } from '../../core/client/target';
import { runSandbox } from '../../sandbox';
import { explained } from '../clone/clone';

export interface RunningClone {
  readonly target: Target;
  /** As `mz_system`. */
  readonly system: Session;
  /** What the sandbox had to say as it booted. */
  readonly warnings: readonly string[];
}

/** Boots the sandbox in `dir`, with no upstream mapped, for as long as `use` takes. */
export async function withClone<T>(
  dir: string,
  version: string,
  use: (clone: RunningClone) => Promise<T>,
): Promise<T> {
  const stop = new AbortController();
  const warnings: string[] = [];
  const options = { dir, version, port: 0, report: (message: string) => void warnings.push(message) };
  let running: Promise<void> | undefined;
  try {
    const url = await new Promise<string>((resolve, reject) => {
      running = explained(() => runSandbox(options, stop.signal, (address) => resolve(address.url)));
      running.catch(reject);
    });
    const target = parseTargetUrl(url);
    return await withSession({ ...target, user: 'mz_system' }, (system) => use({ target, system, warnings }));
  } finally {
    stop.abort();
    await running;
  }
}
