import type { Catalog } from '../catalog/catalog';
import type { ItemEntry, Update } from '../catalog/entries';
import type { Send } from './postgres';
import { tableOf, type Storage } from './storage';
import type { CatalogAt } from './system-tables';

/**
 * What a read transaction sees. PGlite has one session, so no transaction of its own can stay open for a
 * client: instead a collection is copied before it is first changed, and the catalog's changes are undone.
 */
export class Snapshot implements CatalogAt {
  readonly catalog: Catalog;
  readonly now = new Date();
  /** The table that holds each changed collection as it was; `undefined` for one that had no rows. */
  readonly copies = new Map<string, string | undefined>();
  readonly #undone = new Set<string>();

  constructor(
    live: Catalog,
    readonly position: number,
    /** The transaction may read these items and no others. */
    readonly timedomain: ReadonlySet<string>,
  ) {
    this.catalog = live.fork();
  }

  undo(updates: readonly Update[]): void {
    for (const { key, before } of updates.filter(({ key }) => !this.#undone.has(key))) {
      this.#undone.add(key);
      this.catalog.apply([{ key, after: before }]);
    }
  }
}

export class Snapshots {
  readonly open = new Set<Snapshot>();
  #copies = 0;

  constructor(private readonly storage: Storage) {}

  /** Comes before every change to `item`. */
  async preserve(send: Send, item: ItemEntry): Promise<void> {
    for (const { copies, timedomain } of this.open) {
      if (copies.has(item.id) || !timedomain.has(item.id)) continue;
      const copy = this.storage.has(item.id) ? `scratch.copy_${++this.#copies}` : undefined;
      if (copy) await send([{ sql: `CREATE TABLE ${copy} AS TABLE ${tableOf(item)}` }]);
      copies.set(item.id, copy);
    }
  }

  async discard(send: Send, { copies }: Snapshot): Promise<void> {
    await send([...copies.values()].flatMap((copy) => (copy ? [{ sql: `DROP TABLE ${copy}` }] : [])));
  }
}
