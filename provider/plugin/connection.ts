import {
  type Catalog,
  connect,
  ConnectionError,
  isSetting,
  readCatalog,
  type Resource,
  type Session,
  settingKey,
  type Target,
} from '../../core';
import type { Query } from '../schema';

/**
 * The process's one connection, opened at first use. Everything takes its turn on it: DDL from two
 * connections would abort each other's transactions, and a read in between would see half of a swap.
 */
export class Connection {
  #session?: Promise<Session>;
  #snapshot?: Promise<Catalog>;
  #last: Promise<unknown> = Promise.resolve();
  readonly #systemParameters = new Map<string, Resource>();

  constructor(private readonly resolveTarget: () => Promise<Target>) {}

  /** The catalog, read once for all resources and again after DDL. System parameters are read only if asked for. */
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

  /** Runs work that may change the catalog. Snapshots that are asked for from now on come after it. */
  change<T>(work: (session: Session) => Promise<T>): Promise<T> {
    this.#snapshot = undefined;
    return this.#inTurn(work);
  }

  #inTurn<T>(work: (session: Session) => Promise<T>): Promise<T> {
    const result = this.#last.then(async () => {
      const session = await (this.#session ??= this.resolveTarget().then(connect));
      try {
        return await work(session);
      } catch (error) {
        if (error instanceof ConnectionError) {
          this.#session = undefined;
          void session.close();
        }
        throw error;
      }
    });
    this.#last = result.catch(() => undefined);
    return result;
  }
}
