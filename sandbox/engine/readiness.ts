import { setTimeout as sleep } from 'node:timers/promises';
import type { Catalog } from '../catalog/catalog';
import { clusterIdOf, definitionOf, replacementTargetOf } from '../catalog/definition';
import { isBuiltin, updatesOf, type ItemEntry, type ReplicaEntry, type Update } from '../catalog/entries';
import { isOutOfMemory, parameter } from '../catalog/parameters';
import { fail } from '../catalog/sql-error';
import { delayMs } from '../delay';
import type { CollectionState } from './engine';

const DELAY = 'sandbox_hydration_delay';
const POLL_MS = 25;

function isDataflow(item: ItemEntry): boolean {
  return !isBuiltin(item) && ['materialized-view', 'index', 'sink'].includes(item.type);
}

/** A sink's `DOC ON` options and a replacement's target are dependencies through which no rows come. */
function reads(reader: ItemEntry, id: string): boolean {
  const definition = definitionOf(reader);
  return definition?.type === 'create-sink' ? definition.from.id === id : replacementTargetOf(reader) !== id;
}

export interface Dataflow {
  readonly item: ItemEntry;
  readonly replicas: readonly ReplicaEntry[];
  /** Whether it is hydrated and keeps up with its inputs. */
  readonly isCurrent: boolean;
  /** When it last lost a replica on which it was hydrated. */
  readonly stoppedAt?: number;
}

/** Which collections have their snapshot, and which dataflows are hydrated. */
export class Readiness {
  readonly #states = new Map<string, CollectionState>();
  /** When each dataflow that is still held back began to hydrate. */
  readonly #delayed = new Map<string, number>();
  readonly #stopped = new Map<string, number>();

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
      if (before && !after)
        for (const known of [this.#states, this.#delayed, this.#stopped]) known.delete(before.id);
    }
    this.#release();
    for (const { before, after } of updatesOf('replica', updates)) {
      const items =
        before && !after ? this.catalog.within({ kind: 'cluster', id: before.clusterId }, 'item') : [];
      for (const { id } of items) if (!this.#delayed.has(id)) this.#stopped.set(id, Date.now());
    }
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
          item.type === 'materialized-view' &&
          (this.#delayed.has(id) || this.#isDown(clusterIdOf(item) ?? ''));
        return state !== undefined || isCold;
      });
      if (!waits.includes(true)) return;
      await sleep(POLL_MS);
    }
  }

  /** Resolves once a sink is writing, or is gone. */
  async running(id: string, signal: AbortSignal): Promise<void> {
    while (this.catalog.find('item', id) && this.#waiting().has(id)) {
      signal.throwIfAborted();
      await sleep(POLL_MS);
    }
  }

  /** How far each materialized view, index and sink has come. */
  dataflows(): Dataflow[] {
    const waiting = this.#waiting();
    return this.catalog
      .all('item')
      .filter(isDataflow)
      .map((item) => ({
        item,
        replicas: this.#replicasOf(item),
        isCurrent: !waiting.has(item.id),
        stoppedAt: this.#stopped.get(item.id),
      }));
  }

  /** What has no snapshot, is held back or has no replica, and all that reads it. */
  #waiting(): Set<string> {
    this.#release();
    const snapshotting = [...this.#states].flatMap(([id, { type }]) => (type === 'snapshotting' ? [id] : []));
    const idle = this.catalog
      .all('cluster')
      .filter(({ id }) => this.#isDown(id))
      .flatMap((cluster) =>
        this.catalog
          .within(cluster, 'item')
          .filter(isDataflow)
          .map(({ id }) => id),
      );
    const waiting = new Set([...snapshotting, ...idle, ...this.#delayed.keys()]);
    for (const id of waiting) {
      for (const reader of this.catalog.dependents(id)) if (reads(reader, id)) waiting.add(reader.id);
    }
    return waiting;
  }

  #isDown(id: string): boolean {
    return (
      this.catalog.within({ kind: 'cluster', id }, 'replica').length === 0 || isOutOfMemory(this.catalog, id)
    );
  }

  #replicasOf(item: ItemEntry): ReplicaEntry[] {
    return this.catalog.within({ kind: 'cluster', id: clusterIdOf(item) ?? '' }, 'replica');
  }

  #release(delay = parameter(this.catalog, DELAY)): void {
    const due = Date.now() - delayMs(delay);
    for (const [id, since] of this.#delayed) if (since <= due) this.#delayed.delete(id);
  }
}
