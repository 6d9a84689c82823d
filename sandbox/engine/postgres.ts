import { once } from 'node:events';
import { join } from 'node:path';
import { setFlagsFromString } from 'node:v8';
import { Worker } from 'node:worker_threads';
import { SqlError } from '../catalog/sql-error';
import { Mutex } from '../mutex';
import { serverError } from './errors';
import type { Reply, Request, Step, StepResult, WorkerSettings } from './steps';

/** Stopping a query costs a restart, so one that is nearly done may finish. */
const GRACE_MS = 250;

/** What may cut a client's statement short. */
export interface Limits {
  readonly signal?: AbortSignal;
  /** How long it may keep the engine once others are waiting. */
  readonly patienceMs?: number;
}

/** Runs steps in one transaction. */
export type Send = (steps: readonly Step[], limits?: Limits) => Promise<readonly StepResult[]>;

/** PGlite, in a thread of its own. It serves one caller at a time, and is restarted to stop a query. */
export class Postgres {
  readonly #mutex = new Mutex();
  #worker?: Worker;
  #ended: Promise<unknown> = Promise.resolve();
  #closed = false;

  /** `onStart` tells of each new thread, which has lost every temporary table. */
  constructor(
    private readonly settings: WorkerSettings,
    private readonly onStart: () => void,
  ) {}

  /** No other caller's steps come between those of `work`. */
  exclusively<T>(work: (send: Send) => Promise<T>, signal?: AbortSignal): Promise<T> {
    return this.#mutex.run(async () => {
      if (this.#closed) throw new SqlError('the sandbox is shutting down', { code: '57P01' });
      if (!this.#worker) await this.#start();
      return work(this.#send);
    }, signal);
  }

  close(): Promise<void> {
    return this.#mutex.run(async () => {
      this.#closed = true;
      if (this.#worker) await this.#ask(this.#worker, 'close');
      this.#stop();
      await this.#ended;
    });
  }

  async #start(): Promise<void> {
    await this.#ended;
    // By default V8 optimizes so much of Postgres that this takes half the CPU of a short rehearsal.
    setFlagsFromString('--wasm-tiering-budget=1000000000');
    const worker = new Worker(join(__dirname, 'worker.js'), {
      workerData: this.settings,
      // With less, a deep query overflows the stack before Postgres notices that it is deep.
      resourceLimits: { stackSizeMb: 64 },
    });
    // Whoever is waiting for a reply hears of it, and the next caller gets a new thread.
    worker.on('error', () => {
      if (this.#worker === worker) this.#stop();
    });
    worker.on('exit', () => worker.emit('error', new Error('its thread ended')));
    this.#worker = worker;
    this.onStart();
  }

  #stop(): void {
    if (this.#worker) this.#ended = this.#worker.terminate();
    this.#worker = undefined;
  }

  readonly #send: Send = async (steps, limits) => {
    if (steps.length === 0) return [];
    if (!this.#worker) throw new SqlError("the sandbox's engine was restarted");
    const reply = await this.#ask(this.#worker, steps, limits);
    if (reply.type === 'error') throw serverError(reply.error);
    return reply.results;
  };

  async #ask(worker: Worker, request: Request, { signal, patienceMs }: Limits = {}): Promise<Reply> {
    const interruption = new AbortController();
    let keptOthersMs = 0;
    const watch = setInterval(() => {
      if (this.#mutex.contended) keptOthersMs += GRACE_MS;
      if (signal?.aborted) interruption.abort(signal.reason);
      else if (patienceMs !== undefined && keptOthersMs > patienceMs) interruption.abort(timedOut());
    }, GRACE_MS);
    try {
      worker.postMessage(request);
      const [reply] = (await once(worker, 'message', { signal: interruption.signal })) as [Reply];
      return reply;
    } catch (error) {
      this.#stop();
      interruption.signal.throwIfAborted();
      throw new SqlError(
        `the sandbox's engine failed: ${error instanceof Error ? error.message : String(error)}`,
      );
    } finally {
      clearInterval(watch);
    }
  }
}

function timedOut(): SqlError {
  return new SqlError('canceling statement due to statement timeout', {
    code: '57014',
    detail: 'The sandbox evaluates one query at a time, and others were waiting.',
    hint: 'Consider increasing the maximum allowed statement duration for this session by setting the statement_timeout session variable.',
  });
}
