import { join } from 'node:path';
import { MessageChannel, Worker, receiveMessageOnPort } from 'node:worker_threads';
import type { MessagePort } from 'node:worker_threads';
import { checkNotStopped, currentLimits } from '../../core/client/limits';
import { ConnectionError, ServerError } from '../../core/client/session';
import type { TextResult } from '../../core/client/session';
import type { Target } from '../../core/client/target';
import { type Database, verbOf } from './database';

export interface WorkerSetup {
  readonly target: Target;
  readonly port: MessagePort;
  /** The worker sets its one element to 1 when it has posted an answer. */
  readonly answered: Int32Array;
}

export interface Question {
  readonly sql: string;
  /** Whether to ask on a new connection. */
  readonly afresh: boolean;
  readonly timeoutSeconds?: number;
}

export type Answer =
  { readonly result: TextResult } | { readonly message: string; readonly sqlState?: string };

const START_TIMEOUT_MS = 60_000;

/** These leave nothing behind in a session, so the next template can have it as it is. */
const STATELESS = new Set(['SELECT', 'WITH', 'VALUES', 'TABLE', 'SHOW', 'EXPLAIN']);

/** Holds a connection in a worker thread, and blocks this one for each answer. It connects on the first query. */
export class BlockingClient implements Database {
  readonly #answered = new Int32Array(new SharedArrayBuffer(4));
  #started: { worker: Worker; port: MessagePort } | undefined;
  #owner = '';
  /** Whose transaction, settings or temporary objects the session may hold. */
  #changedBy: string | undefined;

  constructor(private readonly target: Target) {}

  handTo(owner: string): void {
    this.#owner = owner;
  }

  query(sql: string): TextResult {
    checkNotStopped();
    const { port } = (this.#started ??= this.#start());
    const afresh = this.#changedBy !== undefined && this.#changedBy !== this.#owner;
    if (afresh) this.#changedBy = undefined;
    if (!STATELESS.has(verbOf(sql))) this.#changedBy = this.#owner;
    Atomics.store(this.#answered, 0, 0);
    port.postMessage({ sql, afresh, timeoutSeconds: currentLimits().timeoutSeconds } satisfies Question);
    // A wake-up that was meant for the query before may arrive late.
    while (Atomics.load(this.#answered, 0) === 0) Atomics.wait(this.#answered, 0, 0);
    const answer = receiveMessageOnPort(port)?.message as Answer;
    if ('result' in answer) return answer.result;
    throw answer.sqlState === undefined
      ? new ConnectionError(answer.message)
      : new ServerError(answer.message, answer.sqlState);
  }

  async close(): Promise<void> {
    await this.#started?.worker.terminate();
    this.#started = undefined;
  }

  #start(): { worker: Worker; port: MessagePort } {
    const { port1, port2 } = new MessageChannel();
    const workerData: WorkerSetup = { target: this.target, port: port2, answered: this.#answered };
    Atomics.store(this.#answered, 0, 0);
    const worker = new Worker(join(__dirname, 'worker.js'), { workerData, transferList: [port2] });
    worker.unref();
    // This thread will be blocked, so it would never hear of a worker that failed to load.
    if (Atomics.wait(this.#answered, 0, 0, START_TIMEOUT_MS) === 'timed-out') {
      throw new ConnectionError(
        'The thread that runs the queries of templates did not start. Run the command again.',
      );
    }
    return { worker, port: port1 };
  }
}
