import { isDeepStrictEqual } from 'node:util';
import type { ClusterEntry, ManagedCluster } from '../catalog/entries';
import type { SystemRow } from '../engine/engine';

function duration(ms: number): Record<string, number> {
  return { secs: Math.floor(ms / 1000), nanos: (ms % 1000) * 1e6 };
}

function shape(config: ManagedCluster): Record<string, unknown> {
  const ms = config.introspectionIntervalMs;
  return {
    size: config.size,
    replication_factor: config.replicationFactor,
    availability_zones: config.availabilityZones,
    arrangement_compression: config.compressed ?? false,
    logging: {
      log_logging: config.introspectionDebugging,
      interval: ms > 0 ? duration(ms) : null,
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

/** A cluster's row of `mz_cluster_auto_scaling_strategies`, if it has a strategy. */
export function scalingRow({ id, managed }: ClusterEntry): SystemRow | undefined {
  if (!managed?.onHydration) return undefined;
  const { size, lingerMs } = managed.onHydration;
  const linger = lingerMs === undefined ? null : duration(lingerMs);
  return { cluster_id: id, strategy: { on_hydration: { hydration_size: size, linger_duration: linger } } };
}
