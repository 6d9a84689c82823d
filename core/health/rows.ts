import type { Session } from '../client/session';
import type { Name } from '../model';
import { quoteString } from '../sql';

/** What the server reports of one item and of the cluster that it runs on. Numbers come as text. */
export interface HealthRow {
  readonly id: string;
  readonly database: string;
  readonly schema: string;
  readonly name: string;
  /** As in `mz_objects`. */
  readonly type: string;
  /** Null for what does not ingest. */
  readonly status: string | null;
  readonly error: string | null;
  /** The statistics of a snapshot, which come a minute or two late. */
  readonly committed: boolean | null;
  readonly staged: string | null;
  readonly known: string | null;
  /** Null until a replica has reported on it. */
  readonly hydrated: boolean | null;
  /** Frontiers are in milliseconds. They are `Infinity` once they are closed, and null until they are reported. */
  readonly read_frontier: string | null;
  readonly write_frontier: string | null;
  readonly now: string;
  readonly cluster: string | null;
  readonly schedule: string | null;
  /** Whether the cluster is known to have introspection on. Only then do its replicas report hydration. */
  readonly introspects: boolean | null;
  readonly replicas: string | null;
  /** How many of the replicas keep running out of memory, and how many seconds ago the calmest of them last did. */
  readonly starved: string | null;
  readonly calm: string | null;
}

/** A replica "keeps running out of memory" if it was killed for that so many times in a day. */
export const MEMORY_KILLS = 3;

const frontier = (column: string): string =>
  `CASE WHEN f.object_id IS NOT NULL THEN coalesce(f.${column}::text, 'Infinity') END AS ${column}`;

const HEALTH = `
  SELECT o.id, d.name AS database, s.name AS schema, o.name, o.type, st.status, st.error,
         p.committed, p.staged::text AS staged, p.known::text AS known, h.hydrated,
         ${frontier('read_frontier')}, ${frontier('write_frontier')}, (extract(epoch FROM now()) * 1000)::text AS now,
         c.name AS cluster, cs.type AS schedule, c.introspection_interval > INTERVAL '0 seconds' AS introspects,
         r.replicas::text AS replicas, r.starved::text AS starved, extract(epoch FROM now() - r.killed)::text AS calm
  FROM mz_catalog.mz_objects o
  JOIN mz_catalog.mz_schemas s ON s.id = o.schema_id
  JOIN mz_catalog.mz_databases d ON d.id = s.database_id
  LEFT JOIN mz_internal.mz_source_statuses st ON st.id = o.id
  LEFT JOIN mz_internal.mz_frontiers f ON f.object_id = o.id
  LEFT JOIN (SELECT id, bool_or(snapshot_committed) AS committed, max(snapshot_records_staged::numeric) AS staged,
                    max(snapshot_records_known::numeric) AS known
             FROM mz_internal.mz_source_statistics GROUP BY id) p ON p.id = o.id
  LEFT JOIN (SELECT object_id, bool_or(hydrated) AS hydrated
             FROM mz_internal.mz_hydration_statuses WHERE replica_id IS NOT NULL GROUP BY object_id) h ON h.object_id = o.id
  LEFT JOIN (SELECT e.object_id, max(source.cluster_id) AS cluster_id
             FROM mz_internal.mz_object_dependencies e
             JOIN mz_catalog.mz_sources source ON source.id = e.referenced_object_id
             GROUP BY e.object_id) i ON i.object_id = o.id
  LEFT JOIN mz_catalog.mz_clusters c ON c.id = coalesce(o.cluster_id, i.cluster_id)
  LEFT JOIN mz_internal.mz_cluster_schedules cs ON cs.cluster_id = c.id
  LEFT JOIN (SELECT cluster_id, count(*) AS replicas, count(k.killed) AS starved, min(k.killed) AS killed
             FROM mz_catalog.mz_cluster_replicas
             LEFT JOIN (SELECT replica_id, max(occurred_at) AS killed FROM mz_internal.mz_cluster_replica_status_history
                        WHERE reason = 'oom-killed' AND occurred_at > now() - INTERVAL '24 hours'
                        GROUP BY replica_id HAVING count(*) >= ${MEMORY_KILLS}) k ON k.replica_id = id
             GROUP BY cluster_id) r ON r.cluster_id = c.id`;

/** One query for any number of items. Their namesakes in other schemas come too. */
export function readHealthOf(session: Session, names: readonly Name[]): Promise<HealthRow[]> {
  const wanted = new Set(names.map((name) => quoteString(name[2] ?? '')));
  return session.query<HealthRow>(`${HEALTH} WHERE o.name IN (${[...wanted].join(', ')})`);
}

/** One query for every source and export. */
export function readIngestionHealth(session: Session): Promise<HealthRow[]> {
  return session.query<HealthRow>(`${HEALTH} WHERE st.id IS NOT NULL`);
}
