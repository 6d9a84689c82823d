import { isBrokenForGood } from '../../core/apply/readiness';
import type { Session } from '../../core/client/session';

/** The server's word, but `snapshotting` where it says `running` too early, and `broken` for a stall that never ends. */
export type State = 'running' | 'snapshotting' | 'starting' | 'paused' | 'stalled' | 'broken';

export interface Health {
  readonly state: State;
  readonly error?: string;
  /** Rows, while the snapshot runs and once the server has counted them. */
  readonly snapshot?: { readonly staged: number; readonly known: number };
  readonly lagSeconds?: number;
}

interface HealthRow {
  readonly id: string;
  readonly type: string;
  readonly status: string;
  readonly error: string | null;
  readonly committed: boolean | null;
  readonly staged: string | null;
  readonly known: string | null;
  readonly lag: string | null;
}

/** These take the whole source with them, and making them again upstream does not bring it back. */
const LOST_UPSTREAM = /publication .* does not exist|replication slot has been invalidated/i;

/** The health of every source and export, by catalog id, in one query. */
export async function readHealth(session: Session): Promise<Map<string, Health>> {
  const rows = await session.query<HealthRow>(`
    SELECT st.id, st.type, st.status, st.error, p.committed, p.staged::text AS staged, p.known::text AS known,
           extract(epoch FROM l.lag)::text AS lag
    FROM mz_internal.mz_source_statuses st
    LEFT JOIN (SELECT id, bool_or(snapshot_committed) AS committed, max(snapshot_records_staged::numeric) AS staged,
                      max(snapshot_records_known::numeric) AS known
               FROM mz_internal.mz_source_statistics GROUP BY id) p ON p.id = st.id
    LEFT JOIN mz_internal.mz_wallclock_global_lag l ON l.object_id = st.id`);
  return new Map(rows.map((row) => [row.id, healthOf(row)]));
}

function healthOf({ type, status, error, committed, staged, known, lag }: HealthRow): Health {
  const lagSeconds = lag === null ? undefined : Math.round(Number(lag));
  if (status === 'stalled') {
    const isFinal = error !== null && (isBrokenForGood(error) || LOST_UPSTREAM.test(error));
    return { state: isFinal ? 'broken' : 'stalled', error: error ?? undefined, lagSeconds };
  }
  if (status === 'paused') return { state: 'paused', lagSeconds };
  if (status !== 'running') return { state: 'starting' };
  // An export has no statistics at first, and a source with no exports may never have any.
  if (committed ?? (type !== 'table' && type !== 'subsource')) return { state: 'running', lagSeconds };
  const snapshot = known === null ? undefined : { staged: Number(staged), known: Number(known) };
  return { state: 'snapshotting', snapshot };
}
