import { keyOf } from './entries';
import type { Entry, EntryOf, ItemEntry, Kind, Update } from './entries';
import { fail } from './sql-error';
import { tags, tagsOf } from './tags';

/**
 * Entries, indexed by tag. A fork is a layer over its parent, so making one costs nothing, and it shows
 * its parent's later changes: a DDL transaction must check that there were none before it goes on.
 */
export class Catalog {
  readonly #parent?: Catalog;
  /** `undefined` hides an entry of the parent. */
  readonly #entries = new Map<string, Entry | undefined>();
  readonly #tagged = new Map<string, Set<Entry>>();
  readonly #countChanges = new Map<string, number>();

  constructor(parent?: Catalog) {
    this.#parent = parent;
  }

  fork(): Catalog {
    return new Catalog(this);
  }

  byKey(key: string): Entry | undefined {
    return this.#entries.has(key) ? this.#entries.get(key) : this.#parent?.byKey(key);
  }

  find<K extends Kind>(kind: K, id: string): EntryOf<K> | undefined {
    return this.byKey(keyOf({ kind, id })) as EntryOf<K> | undefined;
  }

  get<K extends Kind>(kind: K, id: string): EntryOf<K> {
    return this.find(kind, id) ?? fail(`${kind} '${id}' was dropped`, { code: '42704' });
  }

  /** Builtins included. */
  all<K extends Kind>(kind: K): EntryOf<K>[] {
    return this.tagged(tags.kind(kind)) as EntryOf<K>[];
  }

  /** `scope` is the id of the database, schema or cluster that holds it. */
  named<K extends Kind>(kind: K, name: string, scope = ''): EntryOf<K> | undefined {
    return this.tagged(tags.name(kind, scope, name))[0] as EntryOf<K> | undefined;
  }

  /** The entries of one kind that a database, schema or cluster holds. */
  within<K extends Kind>(parent: Pick<Entry, 'kind' | 'id'>, kind: K): EntryOf<K>[] {
    return this.tagged(tags.within(keyOf(parent), kind)) as EntryOf<K>[];
  }

  /** The items whose stored SQL names this one. */
  dependents(itemId: string): ItemEntry[] {
    return this.tagged(tags.uses(itemId)) as ItemEntry[];
  }

  tagged(tag: string): Entry[] {
    const inherited = this.#parent?.tagged(tag).filter((entry) => !this.#entries.has(keyOf(entry))) ?? [];
    return [...inherited, ...(this.#tagged.get(tag) ?? [])];
  }

  count(tag: string): number {
    return (this.#parent?.count(tag) ?? 0) + (this.#countChanges.get(tag) ?? 0);
  }

  put(entry: Entry): void {
    this.#set(keyOf(entry), entry);
  }

  remove(entry: Pick<Entry, 'kind' | 'id'>): void {
    this.#set(keyOf(entry), undefined);
  }

  apply(updates: readonly Update[]): void {
    for (const { key, after } of updates) this.#set(key, after);
  }

  /** What this layer changes in its parent, one update for each entry. */
  changes(): Update[] {
    return [...this.#entries].map(([key, after]) => ({ key, before: this.#parent?.byKey(key), after }));
  }

  #set(key: string, after: Entry | undefined): void {
    const before = this.byKey(key);
    if (before) this.#index(before, -1);
    if (after) this.#index(after, 1);
    if (after === this.#parent?.byKey(key)) {
      this.#entries.delete(key);
      if (after) for (const tag of tagsOf(after)) this.#tagged.get(tag)?.delete(after);
    } else {
      this.#entries.set(key, after);
    }
  }

  #index(entry: Entry, change: 1 | -1): void {
    for (const tag of tagsOf(entry)) {
      const count = (this.#countChanges.get(tag) ?? 0) + change;
      if (count === 0) this.#countChanges.delete(tag);
      else this.#countChanges.set(tag, count);

      const entries = this.#tagged.get(tag) ?? new Set();
      if (change === 1) entries.add(entry);
      else entries.delete(entry);
      if (entries.size === 0) this.#tagged.delete(tag);
      else this.#tagged.set(tag, entries);
    }
  }
}
