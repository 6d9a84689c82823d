import type { Session } from '../client/session';
import { type Read, type TextRows, select } from './select';

/** How far the catalog's history has come. */
export interface Position {
  /** When the server started. */
  readonly started: string;
  /** The audit log has no index and is never trimmed, so only its events after this time are looked at. */
  readonly horizon: string;
  /** The id of the last of those, if there is one. */
  readonly last: string;
  /** When a source's references were last refreshed, which is the one change with no audit event. */
  readonly refreshed: string;
}

const HORIZON = "(now() - INTERVAL '1 hour')";

/** Apart, and with `LIMIT` in place of `max`: the server is slow to plan joins and aggregates. */
const POSITION_READS = {
  clock: {
    columns: ['pg_postmaster_start_time() AS started', `${HORIZON} AS horizon`],
    from: '(SELECT 1) AS one',
  },
  lastEvent: {
    columns: ['id'],
    from: `(SELECT id FROM mz_catalog.mz_audit_events WHERE occurred_at > ${HORIZON} ORDER BY id DESC LIMIT 1) AS a`,
  },
  lastRefresh: {
    columns: ['updated_at'],
    from: '(SELECT updated_at FROM mz_internal.mz_source_references ORDER BY updated_at DESC LIMIT 1) AS r',
  },
};

/** The rows, with the position that they are from. */
export async function selectWithPosition<Name extends string>(
  session: Session,
  reads: Readonly<Record<Name, Read>>,
): Promise<{ rows: Record<Name, TextRows>; position: Position }> {
  type Own = keyof typeof POSITION_READS;
  const { clock, lastEvent, lastRefresh, ...rows } = await select<Name | Own>(session, {
    ...reads,
    ...POSITION_READS,
  });
  const { started = '', horizon = '' } = clock[0] ?? {};
  const position = {
    started,
    horizon,
    last: lastEvent[0]?.id ?? '',
    refreshed: lastRefresh[0]?.updated_at ?? '',
  };
  return { rows: rows as unknown as Record<Name, TextRows>, position };
}
