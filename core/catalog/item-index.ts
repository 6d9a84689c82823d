import { groupBy, sortedBy } from '../collections';
import { formatName, itemKey, type Name, sameName } from '../model';
import type { Directory } from './directory';
import { ItemReader } from './items';
import type { LiveObject } from './live';
import { linkProgress, PROGRESS_VIEW } from './progress';
import type { CatalogRows, Row } from './rows';

/** What is known of an item before its stored SQL is parsed. */
export interface ItemEntry {
  readonly name: Name;
  /** As in `mz_objects.type`. */
  readonly type: string;
  readonly owner: string;
  readonly cluster?: string;
}

/** Finds items, and parses each when it is first asked for. Most of a shared server's items never are. */
export class ItemIndex {
  readonly #reader: ItemReader;
  readonly #byKey: ReadonlyMap<string, Row<'items'>>;
  readonly #dependents: ReadonlyMap<string, readonly Row<'dependencies'>[]>;
  readonly #parsed = new Map<string, readonly LiveObject[]>();
  readonly #readers = new Map<string, readonly LiveObject[]>();

  constructor(
    private readonly rows: CatalogRows,
    private readonly directory: Directory,
  ) {
    this.#reader = new ItemReader(rows, directory);
    this.#byKey = new Map(rows.items.map((row) => [itemKey(directory.name('item', row.id)), row]));
    this.#dependents = groupBy(rows.dependencies, (row) => row.referenced_object_id);
  }

  rowOf(key: string): Row<'items'> | undefined {
    return this.#byKey.get(key);
  }

  withKey(key: string): LiveObject | undefined {
    const row = this.#byKey.get(key);
    return row && this.#objectsOf(row)[0];
  }

  entries(): ItemEntry[] {
    return this.rows.items.map((row) => this.#entryOf(row));
  }

  /** By name. An old Kafka or counter source is followed by its primary export. */
  where(test: (entry: ItemEntry) => boolean): (readonly LiveObject[])[] {
    const rows = this.rows.items.filter((row) => test(this.#entryOf(row)));
    return sortedBy(rows, ({ id }) => formatName(this.directory.name('item', id))).map((row) =>
      this.#objectsOf(row),
    );
  }

  readersOf(name: Name): readonly LiveObject[] {
    const key = itemKey(name);
    const known = this.#readers.get(key);
    if (known) return known;
    const edges = this.#dependents.get(this.#byKey.get(key)?.id ?? '') ?? [];
    // The server has a source depend on its progress collection, and the model the reverse.
    const live = this.#byKey.get(key)?.type === 'source' ? this.withKey(key) : undefined;
    const progress = live?.kind === 'source' && live.progress ? [live.progress] : [];
    const keys = [...edges.map((edge) => this.directory.name('item', edge.object_id)), ...progress].map(
      itemKey,
    );
    const readers = sortedBy(new Set(keys), (each) => each)
      .flatMap((each) => this.withKey(each) ?? [])
      .filter(({ reads }) => reads.some((read) => sameName(read, name)));
    this.#readers.set(key, readers);
    return readers;
  }

  #entryOf({ id, type, owner_id, cluster_id }: Row<'items'>): ItemEntry {
    const { directory } = this;
    const [cluster] = directory.name('cluster', cluster_id);
    return { name: directory.name('item', id), type, owner: directory.role(owner_id), cluster };
  }

  #objectsOf(row: Row<'items'>): readonly LiveObject[] {
    if (!this.#parsed.has(row.id)) {
      if (this.#mayBeLinked(row)) this.#parseSources();
      else this.#parsed.set(row.id, this.#reader.read(row));
    }
    return this.#parsed.get(row.id) ?? [];
  }

  /** Sources and their progress say whose they are only together. A server has few of them. */
  #parseSources(): void {
    const sources = this.rows.items
      .filter((row) => this.#mayBeLinked(row))
      .flatMap((row) => this.#reader.read(row));
    const linked = linkProgress(sortedBy(sources, ({ name }) => formatName(name)));
    for (const [id, objects] of groupBy(linked, (live) => live.id)) this.#parsed.set(id, objects);
  }

  #mayBeLinked({ id, type }: Row<'items'>): boolean {
    const sql = this.#reader.definitionOf(id) ?? '';
    if (type !== 'source') return type === 'view' && PROGRESS_VIEW.test(sql);
    const isExport =
      sql.startsWith('CREATE SUBSOURCE') &&
      sql.includes('EXTERNAL REFERENCE = ') &&
      sql.includes(' OF SOURCE [');
    return !isExport;
  }
}
