import type { Catalog } from '../catalog/catalog';
import { definitionOf } from '../catalog/definition';
import { parseInterval } from '../catalog/options';
import { parameter } from '../catalog/parameters';
import { sourceType } from '../catalog/sources';
import { frontierRow } from '../engine/dataflow-reports';
import type { Engine, SystemRow } from '../engine/engine';
import type { ExportState, Source } from './source';

const MAX_HISTORY = 10_000;

interface Health {
  readonly status: 'starting' | 'running' | 'paused' | 'stalled' | 'dropped';
  readonly error?: string;
}

interface StatusChange extends Health {
  readonly source_id: string;
  readonly occurred_at: Date;
  readonly replica_id?: string;
}

/** What the `mz_*` relations say of ingestion. */
export class Reports {
  readonly #latest = new Map<string, StatusChange>();
  readonly #history: StatusChange[] = [];

  constructor(
    private readonly catalog: Catalog,
    private readonly sources: () => Source[],
  ) {}

  publishTo(engine: Engine): void {
    engine.publish('mz_source_statuses', () => this.#statuses());
    engine.publish('mz_source_status_history', () => this.#history.map((change) => ({ ...change })));
    engine.publish('mz_source_statistics', () => this.#statistics());
    engine.publish('mz_hydration_statuses', () => this.#hydration());
    engine.publish('mz_frontiers', () => this.#frontiers());
    engine.publish('mz_wallclock_global_lag', () => this.#frontiers());
  }

  observe(source: Source): void {
    const { id, replicaId } = source.plan;
    if (!source.exports.has(id)) this.#record(id, healthOf(source), replicaId);
    for (const [exportId, state] of source.exports)
      this.#record(exportId, healthOf(source, state), replicaId);
  }

  dropped(id: string): void {
    if (this.#latest.has(id)) this.#record(id, { status: 'dropped' });
    this.#latest.delete(id);
  }

  #record(id: string, health: Health, replicaId?: string): void {
    const last = this.#latest.get(id);
    if (last?.status === health.status && last.error === health.error) return;
    const change = { ...health, source_id: id, occurred_at: new Date(), replica_id: replicaId };
    this.#latest.set(id, change);
    if (this.#history.push(change) > MAX_HISTORY) this.#history.shift();
  }

  /** Progress collections and webhook sources are always running. */
  #statuses(): SystemRow[] {
    return this.catalog.all('item').flatMap((item) => {
      const isTable = item.type === 'table' && definitionOf(item)?.type === 'create-table-from-source';
      if (!isTable && (item.type !== 'source' || item.createSql === '')) return [];
      const { status = 'running', error, occurred_at } = this.#latest.get(item.id) ?? {};
      const type = isTable ? 'table' : sourceType(item);
      return { id: item.id, name: item.name, type, last_status_change_at: occurred_at, status, error };
    });
  }

  #statistics(): SystemRow[] {
    const reportedUpTo = Date.now() - parseInterval(parameter(this.catalog, 'storage_statistics_interval'));
    return this.sources().flatMap((source) => statistics(source, reportedUpTo));
  }

  /** Sources and subsources are listed, and tables are not. */
  #hydration(): SystemRow[] {
    const reported = new Map(this.#statistics().map((row) => [row.id, row]));
    return this.sources()
      .flatMap(({ plan, exports }) => [...new Set([plan.id, ...exports.keys()])])
      .filter((id) => this.catalog.find('item', id)?.type === 'source')
      .map((id) => ({
        object_id: id,
        replica_id: reported.get(id)?.replica_id,
        hydrated: reported.get(id)?.snapshot_committed ?? false,
      }));
  }

  /** An export's frontier passes 0 with its snapshot, and stays past it when the source stops. */
  #frontiers(): SystemRow[] {
    return this.sources().flatMap(({ plan, exports, frontier }) => [
      ...[...new Set([plan.id, plan.progressId])]
        .filter((id) => !exports.has(id))
        .map((id) => frontierRow(id, frontier)),
      ...[...exports].map(([id, { position, seenAt }]) =>
        frontierRow(id, position === undefined ? undefined : (frontier ?? seenAt)),
      ),
    ]);
  }
}

function healthOf(source: Source, state?: ExportState): Health {
  const { replicaId, ingestion } = source.plan;
  if (replicaId === undefined) return { status: 'paused' };
  const cause = state?.broken ?? source.stored.broken ?? state?.problem ?? source.error;
  if (cause !== undefined) return { status: 'stalled', error: `${ingestion.connector}: ${cause}` };
  return { status: source.reader ? 'running' : 'starting' };
}

/** A source's row sums up its exports. There are none without a replica, and they tell of a snapshot late. */
function statistics({ plan, exports, offset, reader }: Source, reportedUpTo: number): SystemRow[] {
  if (plan.replicaId === undefined) return [];
  const seen = reader?.offsetKnown ?? 0n;
  const offsetKnown = offset !== undefined && seen > offset ? seen : offset;
  const row = (id: string, states: readonly ExportState[]): SystemRow => {
    const sum = (count: keyof ExportState['counts']): number | undefined => {
      const known = states.flatMap(({ counts }) => counts[count] ?? []);
      return known.length > 0 ? known.reduce((total, one) => total + one) : undefined;
    };
    const updates = sum('updates') ?? 0;
    return {
      id,
      replica_id: plan.replicaId,
      messages_received: updates,
      bytes_received: sum('bytes') ?? 0,
      updates_staged: updates,
      updates_committed: updates,
      records_indexed: 0,
      bytes_indexed: 0,
      snapshot_records_known: sum('snapshotKnown'),
      snapshot_records_staged: sum('snapshotStaged'),
      snapshot_committed: states.every(
        ({ position, snapshotAt = 0 }) => position !== undefined && snapshotAt <= reportedUpTo,
      ),
      offset_known: offsetKnown,
      offset_committed: offset,
    };
  };
  const others = [...exports].filter(([id]) => id !== plan.id);
  return [row(plan.id, [...exports.values()]), ...others.map(([id, state]) => row(id, [state]))];
}
