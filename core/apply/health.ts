import { formatName } from '../model';
import type { Readiness } from './readiness';

/** What a materialized view or index must meet, beyond hydration, before readers are sent to it. */
export interface Fitness {
  readonly maxLagSeconds: number;
  readonly waitedSeconds: number;
}

export interface HealthRow {
  readonly hydrated: boolean | null;
  readonly replicas: string | null;
  readonly cluster?: string | null;
  readonly schedule?: string | null;
  /** How many of the replicas keep running out of memory. */
  readonly starved?: string | null;
  readonly lag?: string | null;
}

const MEMORY_KILLS = 3;

export const HEALTH_COLUMNS =
  ', c.name AS cluster, cs.type AS schedule, k.starved::text AS starved, extract(epoch FROM l.lag)::text AS lag';

export const HEALTH_JOINS = `
    LEFT JOIN mz_catalog.mz_clusters c ON c.id = o.cluster_id
    LEFT JOIN mz_internal.mz_cluster_schedules cs ON cs.cluster_id = o.cluster_id
    LEFT JOIN mz_internal.mz_wallclock_global_lag l ON l.object_id = o.id
    LEFT JOIN (SELECT cluster_id, count(*) AS starved FROM mz_catalog.mz_cluster_replicas
               WHERE id IN (SELECT replica_id FROM mz_internal.mz_cluster_replica_status_history
                            WHERE reason = 'oom-killed' AND occurred_at > now() - INTERVAL '24 hours'
                            GROUP BY replica_id HAVING count(*) >= ${MEMORY_KILLS})
               GROUP BY cluster_id) k ON k.cluster_id = o.cluster_id`;

export function judgeHealth(row: HealthRow, { maxLagSeconds, waitedSeconds }: Fitness): Readiness {
  const { hydrated, replicas, schedule, starved, lag } = row;
  const cluster = `cluster ${formatName([row.cluster ?? ''])}`;
  if (replicas === null && schedule === 'on-refresh') {
    // The server turns such a cluster on within seconds when a refresh is due, so one that stays off has none to do.
    return waitedSeconds >= maxLagSeconds
      ? { state: 'ready' }
      : { state: 'pending', progress: `${cluster} is off between refreshes` };
  }
  if (replicas === null) return { state: 'stuck', cause: `${cluster} has no replica` };
  if (starved === replicas) {
    const cause = `every replica of ${cluster} ran out of memory ${MEMORY_KILLS} times or more in a day, so it needs a larger size`;
    return { state: 'stuck', cause };
  }
  if (hydrated !== true) return { state: 'pending', progress: 'hydrating' };
  return Number(lag ?? 0) > maxLagSeconds
    ? {
        state: 'pending',
        progress: `${Math.ceil(Number(lag))} s behind, where ${maxLagSeconds} s is allowed`,
      }
    : { state: 'ready' };
}
