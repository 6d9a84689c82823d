import { setTimeout as sleep } from 'node:timers/promises';
import type { Catalog } from '../catalog/catalog';
import { clusterIdOf, isWritable } from '../catalog/definition';
import { isBuiltin, updatesOf, type ItemEntry, type ReplicaEntry, type Update } from '../catalog/entries';
import { parameter } from '../catalog/parameters';
import { fail } from '../catalog/sql-error';
import { delayMs } from '../delay';
import type { CollectionState, SystemRow } from './engine';

const DELAY = 'sandbox_hydration_delay';
const POLL_MS = 25;

function isDataflow(item: ItemEntry): boolean {
  return !isBuiltin(item) && ['materialized-view', 'index', 'sink'].includes(item.type);
}

/** Which collections have their snapshot, and which dataflows are hydrated. */
export class Readiness {
  readonly #states = new Map<string, CollectionState>();
  /** When each dataflow that is still held back began to hydrate. */
  readonly #delayed = new Map<string, number>();

  /** A restart hydrates everything again. */
  constructor(private readonly catalog: Catalog) {
    for (const item of catalog.all('item').filter(isDataflow)) this.#delayed.set(item.id, Date.now());
    this.#release();
  }

  set(id: string, state: CollectionState): void {
    if (state.type === 'ready') this.#states.delete(id);
    else this.#states.set(id, state);
  }

  isSnapshotting(id: string): boolean {
    return this.#states.get(id)?.type === 'snapshotting';
  }

  apply(updates: readonly Update[]): void {
    for (const { before, after } of updatesOf('parameter', updates)) {
      // What the old delay had let through stays hydrated.
      if ((after ?? before)?.id === DELAY) this.#release(before?.value ?? '0');
    }
    for (const { before, after } of updatesOf('item', updates)) {
      if (after && !before && isDataflow(after)) this.#delayed.set(after.id, Date.now());
      if (before && !after) for (const known of [this.#states, this.#delayed]) known.delete(before.id);
    }
    this.#release();
  }

  /** Resolves once all of `items` can be read. */
  async readable(items: readonly ItemEntry[], signal?: AbortSignal): Promise<void> {
    for (;;) {
      signal?.throwIfAborted();
      this.#release();
      const waits = items.map(({ id }) => {
        const item =
          this.catalog.find('item', id) ??
          fail(`query could not complete because a relation that it reads was dropped`);
        const state = this.#states.get(id);
        if (state?.type === 'broken') fail(state.message);
        const isCold =
          item.type === 'materialized-view' && (this.#delayed.has(id) || this.#replicasOf(item).length === 0);
        return state !== undefined || isCold;
      });
      if (!waits.includes(true)) return;
      await sleep(POLL_MS);
    }
  }

  /** The rows of `mz_hydration_statuses`. A dataflow whose input has no snapshot yet is not hydrated. */
  hydration(): SystemRow[] {
    const waiting = this.#waiting();
    return this.#dataflows().flatMap((item): SystemRow[] => {
      const replicas = this.#replicasOf(item);
      const hydrated = !waiting.has(item.id);
      return replicas.map((replica) => ({ object_id: item.id, replica_id: replica.id, hydrated }));
    });
  }

  /** For `mz_wallclock_global_lag` and `mz_frontiers`. Views are evaluated when they are read, so they never lag. */
  progress(): SystemRow[] {
    const waiting = this.#waiting();
    const tables = this.catalog.all('item').filter(isWritable);
    return [...tables, ...this.#dataflows()].map((item) => {
      const isCurrent = item.type === 'table' || (!waiting.has(item.id) && this.#replicasOf(item).length > 0);
      const frontier = isCurrent ? Date.now() : 0;
      return {
        object_id: item.id,
        lag: isCurrent ? '00:00:00' : null,
        read_frontier: frontier,
        write_frontier: frontier,
      };
    });
  }

  #dataflows(): ItemEntry[] {
    return this.catalog.all('item').filter(isDataflow);
  }

  #waiting(): Set<string> {
    this.#release();
    const snapshotting = [...this.#states].flatMap(([id, { type }]) => (type === 'snapshotting' ? [id] : []));
    const waiting = new Set([...snapshotting, ...this.#delayed.keys()]);
    for (const id of waiting) for (const reader of this.catalog.dependents(id)) waiting.add(reader.id);
    return waiting;
  }

  #replicasOf(item: ItemEntry): ReplicaEntry[] {
    return this.catalog.within({ kind: 'cluster', id: clusterIdOf(item) ?? '' }, 'replica');
  }

  #release(delay = parameter(this.catalog, DELAY)): void {
    const due = Date.now() - delayMs(delay);
    for (const [id, since] of this.#delayed) if (since <= due) this.#delayed.delete(id);
  }
}
