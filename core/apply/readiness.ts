import type { Session } from '../client/session';
import { formatName, type Name } from '../model';
import { quoteString } from '../sql';
import { type Fitness, HEALTH_COLUMNS, HEALTH_JOINS, type HealthRow, judgeHealth } from './health';

/** Whether an export has finished its snapshot, or a materialized view or index has hydrated. */
export type Readiness =
  | { readonly state: 'ready' }
  | { readonly state: 'pending'; readonly progress: string }
  /** Waiting will not help. A `broken` export never recovers; a `stuck` one needs someone to act. */
  | { readonly state: 'stuck' | 'broken'; readonly cause: string };

interface ReadinessRow extends HealthRow {
  readonly database: string;
  readonly schema: string;
  readonly name: string;
  readonly type: string;
  readonly status: string | null;
  readonly error: string | null;
  readonly committed: boolean | null;
  readonly staged: string | null;
  readonly known: string | null;
}

/** One query for any number of items. The answer is keyed by `formatName`. */
export async function readReadiness(
  session: Session,
  names: readonly Name[],
  fitness?: Fitness,
): Promise<Map<string, Readiness>> {
  const wanted = [...new Set(names.map((name) => quoteString(name[2] ?? '')))].join(', ');
  const rows = await session.query<ReadinessRow>(`
    SELECT d.name AS database, s.name AS schema, o.name, o.type, st.status, st.error,
           p.committed, p.staged::text AS staged, p.known::text AS known, h.hydrated, r.replicas::text AS replicas
           ${fitness ? HEALTH_COLUMNS : ''}
    FROM mz_catalog.mz_objects o
    JOIN mz_catalog.mz_schemas s ON s.id = o.schema_id
    JOIN mz_catalog.mz_databases d ON d.id = s.database_id
    LEFT JOIN mz_internal.mz_source_statuses st ON st.id = o.id
    LEFT JOIN (SELECT id, bool_or(snapshot_committed) AS committed, max(snapshot_records_staged::numeric) AS staged,
                      max(snapshot_records_known::numeric) AS known
               FROM mz_internal.mz_source_statistics GROUP BY id) p ON p.id = o.id
    LEFT JOIN (SELECT object_id, bool_or(hydrated) AS hydrated
               FROM mz_internal.mz_hydration_statuses GROUP BY object_id) h ON h.object_id = o.id
    LEFT JOIN (SELECT cluster_id, count(*) AS replicas
               FROM mz_catalog.mz_cluster_replicas GROUP BY cluster_id) r ON r.cluster_id = o.cluster_id
    ${fitness ? HEALTH_JOINS : ''}
    WHERE o.name IN (${wanted})`);
  return new Map(rows.map((row) => [formatName([row.database, row.schema, row.name]), judge(row, fitness)]));
}

export function isBrokenForGood(cause: string): boolean {
  return /must be dropped and recreated|incompatible schema change|table was (truncated|dropped)/i.test(
    cause,
  );
}

function judge(row: ReadinessRow, fitness: Fitness | undefined): Readiness {
  const { type, status, error, committed, staged, known, hydrated, replicas } = row;
  if (type === 'materialized-view' || type === 'index') {
    if (fitness) return judgeHealth(row, fitness);
    // With no replica nothing hydrates, and the predecessor is just as cold.
    return hydrated === true || replicas === null
      ? { state: 'ready' }
      : { state: 'pending', progress: 'hydrating' };
  }
  if (status === 'stalled') {
    const cause = error ?? 'it is stalled';
    return { state: isBrokenForGood(cause) ? 'broken' : 'stuck', cause };
  }
  if (committed === true) return { state: 'ready' };
  if (status === 'paused') return { state: 'stuck', cause: 'its cluster has no replica' };
  return {
    state: 'pending',
    progress: known ? `snapshot at ${staged ?? 0} of ${known} rows` : 'snapshot starting',
  };
}
