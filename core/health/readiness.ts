import {
  clusterOf,
  hasSnapshot,
  ingestionHealth,
  isHydrated,
  isReadable,
  lagOf,
  memoryTrouble,
} from './health';
import type { HealthRow } from './rows';

/** Whether readers may be sent to an export, a materialized view or an index. */
export type Readiness =
  | { readonly state: 'ready' }
  | { readonly state: 'pending'; readonly progress: string }
  /** Waiting will not help. A `broken` export never recovers; a `stuck` one needs someone to act. */
  | { readonly state: 'stuck' | 'broken'; readonly cause: string };

export interface Wait {
  readonly waitedSeconds: number;
  /** With this, a deploy's standard applies: a replica that is sound, and a lag no greater. */
  readonly maxLagSeconds?: number;
  /** What now has the name that the awaited item is to take. */
  readonly predecessor?: HealthRow;
}

const READY: Readiness = { state: 'ready' };

/** A replica that was killed just before a wait began is about to be killed again. */
const RESTART_SECONDS = 60;

export function readinessOf(row: HealthRow, wait: Wait): Readiness {
  const readiness = isComputed(row) ? ofDataflow(row, wait) : ofIngestion(row);
  const isDeploy = wait.maxLagSeconds !== undefined && isComputed(row);
  const cause = memoryTrouble(row, isDeploy ? Infinity : wait.waitedSeconds + RESTART_SECONDS);
  const matters = readiness.state === 'pending' || (readiness.state === 'ready' && isDeploy);
  return cause !== undefined && matters ? { state: 'stuck', cause } : readiness;
}

function isComputed({ type }: HealthRow): boolean {
  return type === 'materialized-view' || type === 'index';
}

function ofIngestion(row: HealthRow): Readiness {
  const { state, error = 'it is stalled' } = ingestionHealth(row);
  if (state === 'broken') return { state, cause: error };
  if (state === 'stalled') return { state: 'stuck', cause: error };
  if (state === 'paused') return { state: 'stuck', cause: `${clusterOf(row)} has no replica` };
  if (hasSnapshot(row)) return READY;
  const { staged, known } = row;
  return {
    state: 'pending',
    progress: known ? `snapshot at ${staged ?? 0} of ${known} rows` : 'snapshot starting',
  };
}

function ofDataflow(row: HealthRow, wait: Wait): Readiness {
  if (row.replicas === null) return withoutReplica(row, wait);
  if (!isHydrated(row)) return { state: 'pending', progress: 'hydrating' };
  const { maxLagSeconds = Infinity } = wait;
  const lag = lagOf(row) ?? 0;
  if (lag <= maxLagSeconds) return READY;
  return { state: 'pending', progress: `${Math.ceil(lag)} s behind, where ${maxLagSeconds} s is allowed` };
}

/** Nothing hydrates without a replica, so the successor may take the name only where no reader loses by it. */
function withoutReplica(row: HealthRow, { maxLagSeconds, predecessor }: Wait): Readiness {
  if (row.schedule === 'on-refresh') {
    return row.type === 'index' || isReadable(row)
      ? READY
      : { state: 'pending', progress: `${clusterOf(row)} is off until the first refresh` };
  }
  const nothingServes = predecessor ? isCold(predecessor) : row.type === 'index';
  if (nothingServes && maxLagSeconds === undefined) return READY;
  return { state: 'stuck', cause: `${clusterOf(row)} has no replica` };
}

/** A materialized view that was once computed can still be read after its cluster has lost its replicas. */
function isCold(row: HealthRow): boolean {
  return isComputed(row) && row.replicas === null && (row.type === 'index' || !isReadable(row));
}
