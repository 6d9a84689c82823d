// A signal kills a command at once, which is safe at any point, and works even while a template has the thread.
// Only work that has something to undo catches it: a statement to cancel, a lease to give up, a child to kill.
import { setImmediate as nextTurn } from 'node:timers/promises';

const SIGNALS = ['SIGINT', 'SIGTERM'] as const;

/** How long the undoing may take. */
const GRACE_MS = 3000;

const stop = new AbortController();
let catchers = 0;

export const stopSignal: AbortSignal = stop.signal;

function onSignal(name: NodeJS.Signals): void {
  stopListening();
  stop.abort();
  setTimeout(() => process.kill(process.pid, name), GRACE_MS).unref();
}

function stopListening(): void {
  for (const name of SIGNALS) process.off(name, onSignal);
}

/** From now on, the first SIGINT or SIGTERM aborts `stopSignal`. A second one kills. */
export function listenForSignals(): void {
  if (catchers++ === 0 && !stopSignal.aborted) for (const name of SIGNALS) process.on(name, onSignal);
}

export async function catchSignals<T>(work: () => Promise<T>): Promise<T> {
  listenForSignals();
  try {
    return await work();
  } finally {
    // A signal that has arrived is lost unless the event loop polls once more.
    await nextTurn();
    await nextTurn();
    if (--catchers === 0) stopListening();
  }
}
