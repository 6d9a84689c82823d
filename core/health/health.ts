import { formatName } from '../model';
import { type HealthRow, MEMORY_KILLS } from './rows';

/** The server's word, but `snapshotting` where it says `running` too early, and `broken` for a stall that never ends. */
export type State = 'running' | 'snapshotting' | 'starting' | 'paused' | 'stalled' | 'broken';

export interface Health {
  readonly state: State;
  readonly error?: string;
  /** Rows, while the snapshot runs and once the server has counted them. */
  readonly snapshot?: { readonly staged: number; readonly known: number };
  readonly lagSeconds?: number;
}

const BROKEN_EXPORT =
  /must be dropped and recreated|incompatible schema change|table was (truncated|dropped)/i;

/** These take the whole source with them, and making them again upstream does not bring it back. */
const LOST_UPSTREAM = /publication .* does not exist|replication slot has been invalidated/i;

/** Older kills say nothing of how an ingestion is doing now. */
const RECENT_SECONDS = 3600;

/** The health of a source or an export. */
export function ingestionHealth(row: HealthRow): Health {
  const { status, staged, known } = row;
  const lag = lagOf(row);
  const lagSeconds = lag === undefined ? undefined : Math.round(lag);
  const error = (status === 'stalled' ? row.error : null) ?? memoryTrouble(row, RECENT_SECONDS);
  if (status === 'stalled') {
    const isFinal = [BROKEN_EXPORT, LOST_UPSTREAM].some((cause) => cause.test(error ?? ''));
    return { state: isFinal ? 'broken' : 'stalled', error, lagSeconds };
  }
  if (status === 'paused') return { state: 'paused', lagSeconds };
  if (status !== 'running') return { state: 'starting', error };
  if (hasSnapshot(row)) return { state: 'running', error, lagSeconds };
  const snapshot = known === null ? undefined : { staged: Number(staged), known: Number(known) };
  return { state: 'snapshotting', error, snapshot };
}

/** The frontier leaves 0 when the snapshot is committed, which is long before the statistics say so. */
export function hasSnapshot({ committed, write_frontier }: HealthRow): boolean {
  return committed === true || Number(write_frontier) > 0;
}

/** Whether a materialized view or index has caught up with its inputs once. */
export function isHydrated(row: HealthRow): boolean {
  // A replacement view shares its target's frontiers, so they decide only where no replica will report.
  return row.hydrated ?? (row.introspects !== true && isReadable(row));
}

/** Whether there is a time at which a query could read it. */
export function isReadable({ read_frontier, write_frontier }: HealthRow): boolean {
  return write_frontier === 'Infinity' || Number(write_frontier) > Number(read_frontier);
}

/** In seconds. The server's own figure is published only once a minute. */
export function lagOf({ now, write_frontier }: HealthRow): number | undefined {
  const frontier = Number(write_frontier);
  return frontier > 0 ? Math.max(0, (Number(now) - frontier) / 1000) : undefined;
}

/** Says so if every replica of its cluster keeps running out of memory, and last did within so many seconds. */
export function memoryTrouble(row: HealthRow, withinSeconds: number): string | undefined {
  const { replicas, starved, calm } = row;
  if (replicas === null || starved !== replicas || Number(calm) > withinSeconds) return undefined;
  return `every replica of ${clusterOf(row)} ran out of memory ${MEMORY_KILLS} times or more in a day, so it needs a larger size`;
}

export function clusterOf({ cluster }: HealthRow): string {
  return cluster === null ? 'its cluster' : `cluster ${formatName([cluster])}`;
}
