import { setTimeout as sleep } from 'node:timers/promises';
import {
  apply,
  type ApplyEvent,
  applyParts,
  HeadwaterError,
  type Name,
  type Note,
  planLive,
  type Session,
  StoppedError,
} from '../../core';
import { type Change, merged, scopeOf } from './change';
import type { Connection } from './connection';
import { identityOf } from './declarations';

/** How long new exports wait for one another. Each separate snapshot would stall the source's other exports. */
const GATHER_EXPORTS_MS = 400;

interface Job {
  readonly change: Change;
  readonly resolve: (notes: readonly Note[]) => void;
  readonly reject: (error: unknown) => void;
}

/** Sends the changes of Terraform's parallel applies: one batch at a time, each batch as one plan. */
export class DdlQueue {
  readonly #waiting: Job[] = [];
  readonly #built = new Set<string>();
  #gatherUntil = 0;
  #draining = false;
  #stopped = false;
  /** What the running batch waits for, if it does. */
  #wait?: { readonly what: string; readonly abort: AbortController };

  constructor(
    private readonly connection: Connection,
    private readonly allow: readonly string[],
    private readonly declared: (name: Name) => boolean,
  ) {}

  run(change: Change): Promise<readonly Note[]> {
    if (change.addsExport) this.#gatherUntil = Date.now() + GATHER_EXPORTS_MS;
    return new Promise((resolve, reject) => {
      this.#waiting.push({ change, resolve, reject });
      if (!this.#draining) void this.#drain();
    });
  }

  /**
   * Refuses what has not started, and gives up a wait, which can take hours and leaves the old object in place.
   * Statements run on for as long as the connection lets them, so that the state and the catalog agree.
   */
  stop(): void {
    this.#stopped = true;
    this.#wait?.abort.abort();
  }

  async #drain(): Promise<void> {
    this.#draining = true;
    while (this.#waiting.length > 0) {
      // Exports that arrived during the last batch are still waiting for the catalog, and belong in this one.
      if (this.#waiting.some(({ change }) => change.addsExport))
        await this.connection.snapshot().catch(() => undefined);
      do await sleep(Math.max(0, this.#gatherUntil - Date.now()));
      while (Date.now() < this.#gatherUntil);
      const jobs = this.#waiting.splice(0);
      await this.#settle(jobs.filter(({ change }) => change.resources.length > 0));
      await this.#settle(jobs.filter(({ change }) => change.resources.length === 0));
    }
    this.#draining = false;
  }

  /** Gives each job a verdict of its own. */
  async #settle(jobs: readonly Job[]): Promise<void> {
    const { applied, failures } = await applyParts(
      jobs,
      (some) =>
        this.connection.change((session) => this.#send(session, merged(some.map((job) => job.change)))),
      { resourcesOf: ({ change }) => [...change.resources, ...change.drop], isolate: true },
    );
    for (const { parts, result } of applied) for (const job of parts) job.resolve(result);
    for (const [job, { error }] of failures) job.reject(error);
  }

  async #send(session: Session, change: Change): Promise<readonly Note[]> {
    const { resources } = change;
    // Under `create_before_destroy`, or at a new address, the object to destroy is the one that was just adopted.
    const drop = change.drop.filter((resource) => !this.#built.has(identityOf(resource)));
    const scope = { ...scopeOf(change, this.declared), drop, leaveFailingReaders: true };
    if (this.#stopped) {
      // What an interrupted batch had finished has no steps left, so it still succeeds and is recorded.
      if ((await planLive(session, { resources }, scope)).plan.steps.length > 0) throw this.#interrupted();
      return [];
    }

    const abort = new AbortController();
    let notes: readonly Note[] = [];
    const onEvent = (event: ApplyEvent): void => {
      if (event.type === 'planned') notes = event.plan.notes;
      this.#follow(event, abort);
    };
    try {
      await apply(session, { resources }, { scope, allow: this.allow, signal: abort.signal, onEvent });
    } catch (error) {
      throw error instanceof StoppedError ? this.#interrupted() : error;
    } finally {
      this.#endWait();
    }
    for (const resource of resources) this.#built.add(identityOf(resource));
    return notes;
  }

  /** After a stop, the wait is kept, so that the error can say what it was for. */
  #endWait(): void {
    if (!this.#stopped) this.#wait = undefined;
  }

  /** Terraform shows nothing of a provider's while a resource is applied, but it does log its standard error. */
  #follow(event: ApplyEvent, abort: AbortController): void {
    this.connection.noteProgress();
    const what = waitedFor(event);
    if (what !== undefined && what !== this.#wait?.what) process.stderr.write(`[INFO] Waiting for ${what}\n`);
    this.#wait = what === undefined ? undefined : { what, abort };
    if (this.#stopped) this.#wait?.abort.abort();
  }

  #interrupted(): HeadwaterError {
    const waiting = this.#wait ? `It was waiting for ${this.#wait.what}. ` : '';
    return new HeadwaterError(
      `The apply was interrupted.\n${waiting}Nothing is lost. Apply again to finish.`,
    );
  }
}

function waitedFor(event: ApplyEvent): string | undefined {
  if (event.type === 'lease-held') return `the lease, which is held by ${event.holder}`;
  return event.type === 'waiting' ? `${event.step.name} (${event.progress})` : undefined;
}
