import { isDeepStrictEqual } from 'node:util';
import type { ClusterEntry, ManagedCluster } from '../catalog/entries';
import type { SystemRow } from '../engine/engine';

function shape(config: ManagedCluster): Record<string, unknown> {
  const ms = config.introspectionIntervalMs;
  return {
    size: config.size,
    replication_factor: config.replicationFactor,
    availability_zones: config.availabilityZones,
    logging: {
      log_logging: config.introspectionDebugging,
      interval: ms > 0 ? { secs: Math.floor(ms / 1000), nanos: (ms % 1000) * 1e6 } : null,
    },
  };
}

/** A cluster's row of `mz_cluster_reconfigurations`, if it has ever been resized. */
export function resizeRow({ id, managed, resize }: ClusterEntry): SystemRow | undefined {
  if (!managed || !resize) return undefined;
  const [now, target] = [shape(managed), shape(resize.target)];
  const changes = Object.entries(target).filter(([key, value]) => !isDeepStrictEqual(value, now[key]));
  return {
    cluster_id: id,
    status: resize.status,
    deadline: Math.round(resize.deadline),
    on_timeout: resize.onTimeout,
    target,
    changes: Object.fromEntries(changes),
  };
}
