import { AsyncLocalStorage } from 'node:async_hooks';
import { setTimeout as sleep } from 'node:timers/promises';
import { StoppedError } from '../errors';

/** What ends work early. Limits hold for all that the work does, on any connection, so that no query escapes them. */
export interface Limits {
  /** Cancels the statement in flight, and ends a wait. */
  readonly signal?: AbortSignal;
  /** How long one statement or one wait may last. By default, a wait lasts as long as it takes. */
  readonly timeoutSeconds?: number;
}

export interface ProcessLimits extends Limits {
  /** Runs work during which SIGINT and SIGTERM abort `signal`, and do not kill the process. */
  readonly catchSignals?: <T>(work: () => Promise<T>) => Promise<T>;
}

const scoped = new AsyncLocalStorage<Limits>();
let ofProcess: ProcessLimits = {};

/** For a program whose whole run is one command. */
export function limitProcess(limits: ProcessLimits): void {
  ofProcess = limits;
}

export function currentLimits(): Limits {
  return scoped.getStore() ?? ofProcess;
}

/** A timeout takes the place of the one in force. A signal is obeyed as well as the one in force. */
export function withLimits<T>({ signal, timeoutSeconds }: Limits, work: () => Promise<T>): Promise<T> {
  const outer = currentLimits();
  const signals = [...new Set([outer.signal, signal])].filter((each) => each !== undefined);
  return scoped.run(
    {
      signal: signals.length > 1 ? AbortSignal.any(signals) : signals[0],
      timeoutSeconds: timeoutSeconds ?? outer.timeoutSeconds,
    },
    work,
  );
}

const TIDYING_MS = 1000;

/** For tidying up, which must be tried even after a stop, but must then be brief. */
export function evenIfStopped<T>(work: () => Promise<T>): Promise<T> {
  const limits = currentLimits();
  return limits.signal?.aborted ? scoped.run({ signal: AbortSignal.timeout(TIDYING_MS) }, work) : work();
}

/** For work that has something to undo when it is stopped, such as a statement to cancel or a child to kill. */
export async function stoppable<T>(work: (signal: AbortSignal | undefined) => Promise<T>): Promise<T> {
  const { signal } = currentLimits();
  const { catchSignals } = ofProcess;
  try {
    return await (catchSignals ? catchSignals(() => work(signal)) : work(signal));
  } catch (error) {
    checkNotStopped();
    throw error;
  }
}

export function checkNotStopped(): void {
  if (currentLimits().signal?.aborted) throw new StoppedError();
}

/** Sleeps, unless it is stopped. */
export async function pause(milliseconds: number): Promise<void> {
  await sleep(milliseconds, undefined, { signal: currentLimits().signal }).catch(() => undefined);
  checkNotStopped();
}

/** The longest delay that a timer takes. */
const MAX_TIMER_MS = 2 ** 31 - 1;

/** Says whether `work` settles within the time, and before the signal. */
export function settles(work: Promise<unknown>, seconds: number, signal?: AbortSignal): Promise<boolean> {
  return new Promise((resolve) => {
    const end = (isSettled: boolean): void => {
      clearTimeout(timer);
      signal?.removeEventListener('abort', giveUp);
      resolve(isSettled);
    };
    const giveUp = (): void => end(false);
    const timer = setTimeout(giveUp, Math.min(seconds * 1000, MAX_TIMER_MS));
    signal?.addEventListener('abort', giveUp);
    work.then(
      () => end(true),
      () => end(true),
    );
  });
}
