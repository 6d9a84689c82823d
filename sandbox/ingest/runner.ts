import { isDeepStrictEqual } from 'node:util';
import { reasonOf } from '../upstream';
import type { Reader, Source } from './source';

const FIRST_RETRY_MS = 100;
const LAST_RETRY_MS = 2000;

export interface RunnerContext {
  readonly open: (source: Source, signal: AbortSignal) => Promise<Reader>;
  /** How long a snapshot is held back, read live. */
  readonly snapshotDelayMs: () => number;
  /** Called whenever the source's status may have changed. */
  readonly onStatus: (source: Source) => void;
}

/**
 * Keeps one source ingesting. A change to its plan takes effect between steps, so that adding an
 * export never interrupts another's snapshot.
 */
export class Runner {
  readonly #stopping = new AbortController();
  readonly #context: RunnerContext;
  readonly #finished: Promise<void>;
  #retryMs = FIRST_RETRY_MS;
  #woken = false;
  #endRest?: () => void;

  constructor(
    readonly source: Source,
    context: RunnerContext,
  ) {
    this.#context = context;
    this.#finished = this.#run();
  }

  wake(): void {
    this.#woken = true;
    this.#endRest?.();
  }

  stop(): Promise<void> {
    this.#stopping.abort();
    this.wake();
    return this.#finished;
  }

  #active(): boolean {
    const { plan, stored } = this.source;
    return !this.#stopping.signal.aborted && plan.replicaId !== undefined && stored.broken === undefined;
  }

  async #run(): Promise<void> {
    while (!this.#stopping.signal.aborted) {
      try {
        if (this.#active()) await this.#read();
        else await this.#rest(LAST_RETRY_MS);
      } catch (error) {
        if (!this.#active()) continue;
        this.#report(reasonOf(error));
        await this.#rest(this.#retryMs);
        this.#retryMs = Math.min(this.#retryMs * 2, LAST_RETRY_MS);
      }
    }
  }

  /** Reads until the source is paused, broken or stopped, or its connection is altered. */
  async #read(): Promise<void> {
    const { source } = this;
    const { endpoint } = source.plan;
    const reader = await this.#context.open(source, this.#stopping.signal);
    try {
      source.reader = reader;
      this.#context.onStatus(source);
      while (this.#active() && isDeepStrictEqual(source.plan.endpoint, endpoint)) {
        if (!this.#heldBack()) {
          const began = Date.now();
          await reader.step();
          source.frontier = began;
        }
        this.#retryMs = FIRST_RETRY_MS;
        this.#report(undefined);
        await this.#rest(reader.restMs);
      }
    } finally {
      source.reader = undefined;
      await reader.close?.();
    }
  }

  /** A slow snapshot holds back the whole source, as on the server. */
  #heldBack(): boolean {
    return this.source.awaitingSnapshot.some(
      ({ seenAt }) => Date.now() - seenAt < this.#context.snapshotDelayMs(),
    );
  }

  #report(error: string | undefined): void {
    this.source.error = error;
    if (!this.#stopping.signal.aborted) this.#context.onStatus(this.source);
  }

  async #rest(milliseconds: number): Promise<void> {
    await new Promise<void>((resolve) => {
      const timer = setTimeout(resolve, this.#woken ? 0 : milliseconds);
      this.#endRest = () => {
        clearTimeout(timer);
        resolve();
      };
    });
    this.#woken = false;
  }
}
