import { setTimeout as sleep } from 'node:timers/promises';
import {
  apply,
  formatName,
  HeadwaterError,
  isObject,
  StepError,
  type Name,
  type Note,
  type Session,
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
  #runningWait?: AbortController;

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
   * Statements run on to the end of their batch, so that the state and the catalog agree.
   */
  stop(): void {
    this.#stopped = true;
    this.#runningWait?.abort();
  }

  async #drain(): Promise<void> {
    this.#draining = true;
    while (this.#waiting.length > 0) {
      do await sleep(Math.max(0, this.#gatherUntil - Date.now()));
      while (Date.now() < this.#gatherUntil);
      const jobs = this.#waiting.splice(0);
      await this.#settle(jobs.filter(({ change }) => change.resources.length > 0));
      await this.#settle(jobs.filter(({ change }) => change.resources.length === 0));
    }
    this.#draining = false;
  }

  async #settle(jobs: readonly Job[]): Promise<void> {
    if (jobs.length === 0) return;
    try {
      const notes = await this.connection.change((session) =>
        this.#send(session, merged(jobs.map((job) => job.change))),
      );
      for (const job of jobs) job.resolve(notes);
    } catch (error) {
      if (jobs.length === 1) return jobs[0]?.reject(error);
      // Each gets its own verdict. What the batch has done already is in the catalog, and is not done again.
      const suspect = jobs.find(({ change }) => isCauseOf(error, change));
      const groups = suspect ? [jobs.filter((job) => job !== suspect), [suspect]] : jobs.map((job) => [job]);
      for (const group of groups) await this.#settle(group);
    }
  }

  async #send(session: Session, change: Change): Promise<readonly Note[]> {
    const { resources, drop } = change;
    const abort = new AbortController();
    // What an interrupted batch had finished has no steps left, so it still succeeds and is recorded.
    if (this.#stopped) abort.abort();
    let notes: readonly Note[] = [];
    // Under `create_before_destroy`, or at a new address, the object to destroy is the one that was just adopted.
    const unclaimed = drop.filter((resource) => !this.#built.has(identityOf(resource)));
    try {
      await apply(
        session,
        { resources },
        {
          scope: { ...scopeOf(change, this.declared), drop: unclaimed, leaveFailingReaders: true },
          allow: this.allow,
          signal: abort.signal,
          onEvent: (event) => {
            if (event.type === 'planned') notes = event.plan.notes;
            this.#runningWait = event.type === 'waiting' || event.type === 'lease-held' ? abort : undefined;
            if (this.#stopped) this.#runningWait?.abort();
          },
        },
      );
      for (const resource of resources) this.#built.add(identityOf(resource));
      return notes;
    } catch (error) {
      throw abort.signal.aborted ? interrupted() : error;
    } finally {
      this.#runningWait = undefined;
    }
  }
}

function isCauseOf(error: unknown, { resources }: Change): boolean {
  return (
    error instanceof StepError &&
    resources.filter(isObject).some(({ name }) => formatName(name) === error.step.name)
  );
}

function interrupted(): HeadwaterError {
  return new HeadwaterError('The apply was interrupted.\nNothing is lost. Apply again to finish.');
}
