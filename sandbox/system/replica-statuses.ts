import { isOutOfMemory } from '../catalog/parameters';
import { eachAfresh } from './relation';
import type { Rows } from './relation';

const MINUTE = 60_000;

/** Each replica's last `count` statuses, timed in `column`. One that is out of memory has been killed every minute. */
export function replicaStatuses(column: string, count: number): Rows {
  return eachAfresh('replica', ({ id, clusterId }, catalog) => {
    const statuses = isOutOfMemory(catalog, clusterId)
      ? Array.from({ length: count }, () => ({ status: 'offline', reason: 'oom-killed' }))
      : [{ status: 'online' }];
    return statuses.map((status, age) => ({
      replica_id: id,
      process_id: 0,
      ...status,
      [column]: new Date(Date.now() - age * MINUTE),
    }));
  });
}
