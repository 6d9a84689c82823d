import {
  type Catalog,
  connect,
  ConnectionError,
  isSetting,
  readCatalog,
  type Resource,
  retainLease,
  type Session,
  settingKey,
  type Target,
  withLimits,
} from '../../core';
import type { Query } from '../schema';

/** How long the lease is kept after a change, for the resources that Terraform starts once that one is done. */
const KEEP_LEASE_MS = 3000;

/** How long the server may be silent after Terraform's stop, before all is cancelled. */
const STOP_GRACE_MS = 3000;

/**
 * The process's one connection, opened at first use. Everything takes its turn on it: DDL from two
 * connections would abort each other's transactions, and a read in between would see half of a swap.
 */
export class Connection {
  #session?: Promise<Session>;
  #snapshot?: Promise<Catalog>;
  #last: Promise<unknown> = Promise.resolve();
  readonly #systemParameters = new Map<string, Resource>();
  readonly #cancel = new AbortController();
  #lease?: { readonly session: Session; readonly release: () => Promise<void> };
  #idle?: NodeJS.Timeout;
  #silence?: NodeJS.Timeout;

  constructor(
    private readonly resolveTarget: () => Promise<Target>,
    private readonly timeoutSeconds: number | undefined,
  ) {}

  /** The catalog, read once for all resources and brought up to date after DDL. System parameters are read only if asked for. */
  snapshot(about: readonly Resource[] = []): Promise<Catalog> {
    for (const resource of about.filter(isSetting)) {
      const key = settingKey(resource);
      if (resource.kind !== 'parameter' || resource.role !== undefined || this.#systemParameters.has(key))
        continue;
      this.#systemParameters.set(key, resource);
      this.#snapshot = undefined;
    }
    return (this.#snapshot ??= this.#inTurn((session) =>
      readCatalog(session, [...this.#systemParameters.values()]),
    ));
  }

  readonly query: Query = (sql, params) => this.#inTurn((session) => session.query(sql, params));

  /** Runs work that changes nothing. */
  read<T>(work: (session: Session) => Promise<T>): Promise<T> {
    return this.#inTurn(work);
  }

  /** Runs work that may change the catalog. Snapshots that are asked for from now on come after it. */
  change<T>(work: (session: Session) => Promise<T>): Promise<T> {
    this.#snapshot = undefined;
    return this.#inTurn(async (session) => {
      clearTimeout(this.#idle);
      if (this.#lease?.session !== session) this.#lease = { session, release: retainLease(session) };
      try {
        return await work(session);
      } finally {
        this.#idle = setTimeout(() => this.#releaseLease(), KEEP_LEASE_MS).unref();
      }
    });
  }

  /** Lets statements run on for as long as the server keeps answering them. */
  stop(): void {
    this.#silence ??= setTimeout(() => this.#cancel.abort(), STOP_GRACE_MS).unref();
  }

  noteProgress(): void {
    this.#silence?.refresh();
  }

  #releaseLease(): void {
    const lease = this.#lease;
    this.#lease = undefined;
    this.#last = this.#last.then(() => lease?.release());
  }

  #inTurn<T>(work: (session: Session) => Promise<T>): Promise<T> {
    const limits = { signal: this.#cancel.signal, timeoutSeconds: this.timeoutSeconds };
    const result = this.#last.then(() => withLimits(limits, () => this.#onSession(work)));
    this.#last = result.catch(() => undefined);
    return result;
  }

  async #onSession<T>(work: (session: Session) => Promise<T>): Promise<T> {
    const session = await (this.#session ??= this.resolveTarget().then(connect));
    try {
      return await work(session);
    } catch (error) {
      if (error instanceof ConnectionError) {
        this.#session = undefined;
        void session.close();
      }
      throw error;
    } finally {
      this.noteProgress();
    }
  }
}
