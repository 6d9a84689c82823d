import type { Change, TextRow } from '../engine/engine';

/** The net effect of many inserts and deletes, so that a batch is two statements however they alternate. */
export class RowDiff {
  readonly #rows = new Map<string, { readonly row: TextRow; count: number }>();

  get size(): number {
    return this.#rows.size;
  }

  add(row: TextRow, diff: 1 | -1): void {
    const key = JSON.stringify(row);
    const entry = this.#rows.get(key) ?? { row, count: 0 };
    entry.count += diff;
    if (entry.count === 0) this.#rows.delete(key);
    else this.#rows.set(key, entry);
  }

  /** Gives the changes to the collection `id`, and starts over. */
  drain(id: string): Change[] {
    const entries = [...this.#rows.values()];
    this.#rows.clear();
    const copies = (sign: number): TextRow[] =>
      entries.flatMap(({ row, count }) => Array.from({ length: count * sign }, () => row));
    const changes = [
      { id, type: 'delete', rows: copies(-1) },
      { id, type: 'insert', rows: copies(1) },
    ] as const;
    return changes.filter(({ rows }) => rows.length > 0);
  }
}
