import { currentLimits } from '../../core/client/limits';
import { MEMORY_KILLS } from '../../core/health/rows';
import { quoteString } from '../../core/sql/quote';
import { textOrNothing } from '../context/relation';
import { sleep } from '../context/sleep';
import { defineFunction, fail, fromPlain, iterate, toText } from '../jinja';
import type { Value } from '../jinja';
import { say } from './operator';
import type { Operator } from './operator';

/** In dbt-materialize's words, since templates read it. */
interface ClusterStatus {
  readonly ready: boolean;
  readonly status: 'ready' | 'hydrating' | 'lagging' | 'failing';
  readonly failure_reason: 'cluster_not_found' | 'no_replicas' | 'all_replicas_problematic' | null;
  readonly hydrated_count: number;
  readonly total_count: number;
  readonly max_lag_secs: number;
  readonly total_replicas: number;
  readonly problematic_replicas: number;
}

/** A row for each replica, or one without a replica for a cluster that has none. */
const replicasOf = (clusters: readonly string[], threshold: string): string => `
  SELECT c.name, r.id, count(h.object_id), count(CASE WHEN h.hydrated THEN 1 END), max(extract(epoch FROM l.lag)),
         max(k.kills), extract(epoch FROM INTERVAL ${quoteString(threshold)})
  FROM mz_catalog.mz_clusters c
  LEFT JOIN mz_catalog.mz_cluster_replicas r ON r.cluster_id = c.id
  LEFT JOIN mz_internal.mz_hydration_statuses h ON h.replica_id = r.id
  LEFT JOIN mz_internal.mz_wallclock_global_lag l ON l.object_id = h.object_id
  LEFT JOIN (SELECT replica_id, count(*) AS kills FROM mz_internal.mz_cluster_replica_status_history
             WHERE reason = 'oom-killed' AND occurred_at > now() - INTERVAL '24 hours'
             GROUP BY replica_id) k ON k.replica_id = r.id
  WHERE c.name IN (${clusters.map(quoteString).join(', ')})
  GROUP BY c.name, r.id`;

/** One query for any number of clusters. Each status is also reported. */
function statusesOf(
  operator: Operator,
  clusters: readonly string[],
  threshold: Value,
): Map<string, ClusterStatus> {
  const rows =
    clusters.length > 0 ? operator.database.query(replicasOf(clusters, toText(threshold))).rows : [];
  return new Map(
    clusters.map((cluster) => {
      const status = statusOf(rows.filter(([name]) => name === cluster));
      const detail =
        status.failure_reason ??
        `${status.hydrated_count} of ${status.total_count} hydrated, ${status.max_lag_secs} s behind`;
      say(operator, `Cluster ${cluster} is ${status.status} (${detail}).`);
      return [cluster, status];
    }),
  );
}

/** One replica that has hydrated everything is enough. */
function statusOf(rows: readonly (readonly (string | null)[])[]): ClusterStatus {
  const replicas = rows
    .filter(([, id]) => id !== null)
    .map((row) => row.map(Number))
    .map(([, , total = 0, hydrated = 0, lag = 0, kills = 0, allowed = 0]) => ({
      total,
      hydrated,
      lag,
      kills,
      allowed,
    }));
  const most = (key: keyof (typeof replicas)[number]): number =>
    Math.max(0, ...replicas.map((replica) => replica[key]));
  const starved = replicas.filter(({ kills }) => kills >= MEMORY_KILLS).length;
  const reasons = [
    [rows.length === 0, 'cluster_not_found'],
    [replicas.length === 0, 'no_replicas'],
    [starved === replicas.length, 'all_replicas_problematic'],
  ] as const;
  const reason = reasons.find(([holds]) => holds)?.[1] ?? null;
  const states = [
    [reason !== null, 'failing'],
    [most('hydrated') < most('total'), 'hydrating'],
    [most('lag') > most('allowed'), 'lagging'],
  ] as const;
  const status = states.find(([holds]) => holds)?.[1] ?? 'ready';
  return {
    ready: status === 'ready',
    status,
    failure_reason: reason,
    hydrated_count: most('hydrated'),
    total_count: most('total'),
    max_lag_secs: Math.round(most('lag')),
    total_replicas: replicas.length,
    problematic_replicas: starved,
  };
}

export function readinessOperations(operator: Operator): Record<string, Value> {
  const statusOfOne = (given: Value | undefined, threshold: Value): ClusterStatus | undefined => {
    const cluster =
      textOrNothing(given) ??
      operator.environment.profile.cluster ??
      fail('name a cluster, since the profile has none');
    return statusesOf(operator, [cluster], threshold).get(cluster);
  };
  return {
    is_cluster_ready: defineFunction(
      'is_cluster_ready',
      ['cluster?', 'lag_threshold?'],
      (cluster, threshold = '10s') => fromPlain(statusOfOne(cluster, threshold)),
    ),
    are_clusters_ready: defineFunction(
      'are_clusters_ready',
      ['clusters', 'lag_threshold?'],
      (clusters, threshold = '1s') =>
        fromPlain(Object.fromEntries(statusesOf(operator, iterate(clusters).map(toText), threshold))),
    ),
    await_cluster_ready: defineFunction(
      'await_cluster_ready',
      ['cluster', 'poll_interval?', 'lag_threshold?'],
      (cluster, seconds = 15, threshold = '10s') => {
        const deadline = Date.now() + (currentLimits().timeoutSeconds ?? Infinity) * 1000;
        for (;;) {
          const status = statusOfOne(cluster, threshold);
          if (status?.ready) return fromPlain(status);
          if (status?.failure_reason === 'cluster_not_found')
            fail(`there is no cluster ${toText(cluster)} to wait for`);
          if (Date.now() >= deadline)
            fail(`the cluster ${toText(cluster)} is not ready, and the time of --timeout is up`);
          sleep(seconds);
        }
      },
    ),
  };
}
