import { randomUUID } from 'node:crypto';
import { existsSync, mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Catalog } from '../catalog/catalog';
import { keyOf } from '../catalog/entries';
import type { Update } from '../catalog/entries';
import { fail } from '../catalog/sql-error';
import { emptyCatalog } from '../system/builtins';
import { lockFolder } from './lock';
import type { Release } from './lock';
import { LogFile } from './log-file';
import { FORMAT, StoreError } from './records';
import type { Commit } from './records';
import type { Subscriber, Transaction } from './subscriber';

export { StoreError };

export const LOG_FILE = 'catalog.log';

/** How long a promotion waits for the fenced writer to let go of the folder. */
const HANDOVER_MS = 60_000;

/**
 * The catalog and its log. A writer learns of its own commits as a follower or a restart does:
 * by reading them back.
 */
export class CatalogStore {
  readonly catalog: Catalog = emptyCatalog();
  readonly #dir: string;
  readonly #file: LogFile;
  readonly #history: Transaction[] = [];
  readonly #subscribers = new Set<Subscriber>();
  #writer?: { readonly id: string; readonly generation: number };
  #release?: Release;
  #closed = false;
  #queue: Promise<unknown> = Promise.resolve();

  private constructor(dir: string) {
    this.#dir = dir;
    this.#file = new LogFile(join(dir, LOG_FILE));
  }

  static async open(dir: string, { follow = false }: { follow?: boolean } = {}): Promise<CatalogStore> {
    const path = join(dir, LOG_FILE);
    if (!existsSync(path)) {
      if (follow) throw new StoreError(`${dir} holds no sandbox to follow. Start one there first.`);
      mkdirSync(dir, { recursive: true });
      writeFileSync(path, '', { flag: 'a', mode: 0o600 });
    }
    const store = new CatalogStore(dir);
    try {
      await store.poll();
      if (!follow) {
        store.#release = await lockFolder(dir, 0);
        await store.#takeOver(0);
      }
      return store;
    } catch (error) {
      await store.close();
      throw error;
    }
  }

  /** That of the last transaction. */
  get position(): number {
    return this.#history.length;
  }

  /** The deploy generation. A follower is the next one, waiting to be promoted. */
  get generation(): number {
    return this.#writer?.generation ?? (this.#file.opening?.generation ?? 0) + 1;
  }

  /** Whether this was the writer, and another has taken over. */
  get fenced(): boolean {
    return this.#writer !== undefined && this.#writer.id !== this.#file.opening?.writer;
  }

  get readOnly(): boolean {
    return this.#writer === undefined || this.fenced;
  }

  /** Hands over what the subscriber has missed, then each new transaction. Gives the way to stop. */
  subscribe(subscriber: Subscriber): Promise<() => void> {
    return this.#inTurn(async () => {
      const { cursor } = subscriber;
      if (cursor > this.position) {
        throw new StoreError(
          `${join(this.#dir, LOG_FILE)} ends at transaction ${this.position}, but the data beside it is at ${cursor}. ` +
            'Restore the whole folder from one copy, or delete it to start empty.',
        );
      }
      const replayed = emptyCatalog();
      for (const transaction of cursor < this.position ? this.#history : []) {
        replayed.apply(transaction.updates);
        if (transaction.position > cursor) await subscriber.apply(transaction, replayed);
      }
      this.#subscribers.add(subscriber);
      return () => void this.#subscribers.delete(subscriber);
    });
  }

  /** Resolves once the updates are on disk and every subscriber has them. */
  commit(updates: readonly Update[]): Promise<void> {
    return this.#inTurn(async () => {
      await this.#catchUp();
      const writer = this.#requireWriter();
      if (updates.length === 0) return;
      const changes = updates.map(({ key, after }) => after ?? key);
      this.#file.append({ type: 'commit', writer, position: this.position + 1, changes });
      // A promotion may have got its record in first, in which case ours does not count.
      if (!(await this.#catchUp()).includes(writer)) this.#requireWriter();
    });
  }

  /** Reads what others have appended: a follower's next transactions, or the news that a writer is fenced. */
  async poll(): Promise<void> {
    await this.#inTurn(async () => (this.#closed ? [] : this.#catchUp()));
  }

  /** Makes a follower the writer. The old one can commit nothing from here on, and is waited for until it closes. */
  async promote(): Promise<void> {
    if (this.#writer) return;
    await this.#takeOver(1);
    this.#release = await lockFolder(this.#dir, HANDOVER_MS);
  }

  close(): Promise<void> {
    return this.#inTurn(async () => {
      if (this.#closed) return;
      this.#closed = true;
      this.#file.close();
      await this.#release?.();
    });
  }

  #takeOver(generationsAhead: number): Promise<void> {
    return this.#inTurn(async () => {
      await this.#catchUp();
      while (this.#file.unread > 0) {
        // A live writer's record is whole in a moment; a torn one stays as it is.
        const { unread } = this.#file;
        await sleep(100);
        const arrived = await this.#catchUp();
        if (arrived.length === 0 && this.#file.unread === unread) this.#file.discardUnread();
      }
      const writer = {
        id: randomUUID().slice(0, 13),
        generation: (this.#file.opening?.generation ?? 0) + generationsAhead,
      };
      this.#file.append({ type: 'open', format: FORMAT, writer: writer.id, generation: writer.generation });
      await this.#catchUp();
      this.#writer = writer;
    });
  }

  #requireWriter(): string {
    return this.#writer && !this.fenced
      ? this.#writer.id
      : fail('cannot write in read-only mode', { code: '25006' });
  }

  /** Gives the writer of each transaction that arrived. A subscriber's failure keeps none from the others. */
  async #catchUp(): Promise<string[]> {
    if (this.#closed) throw new StoreError(`the sandbox in ${this.#dir} has been closed`);
    const writers: string[] = [];
    const failures: unknown[] = [];
    for (const commit of this.#file.read()) {
      const transaction = this.#apply(commit);
      writers.push(commit.writer);
      for (const subscriber of this.#subscribers) {
        try {
          await subscriber.apply(transaction, this.catalog);
        } catch (error) {
          failures.push(error);
        }
      }
    }
    if (failures.length > 0) throw failures[0];
    return writers;
  }

  #apply({ position, changes }: Commit): Transaction {
    const updates = changes.map((change): Update => {
      const [key, after] = typeof change === 'string' ? [change, undefined] : [keyOf(change), change];
      return { key, before: this.catalog.byKey(key), after };
    });
    this.catalog.apply(updates);
    const transaction = { position, updates };
    this.#history.push(transaction);
    return transaction;
  }

  #inTurn<Result>(work: () => Promise<Result>): Promise<Result> {
    const result = this.#queue.then(work);
    this.#queue = result.catch(() => undefined);
    return result;
  }
}
