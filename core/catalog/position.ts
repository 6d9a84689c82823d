import type { ColumnName } from './select';

/** The audit log has no index and is never trimmed, so only its recent part is looked at. */
const HORIZON = "(now() - INTERVAL '1 hour')";

/** How far the catalog's history has come. Refreshing a source's references is the one change with no audit event. */
export const POSITION = {
  columns: [
    'pg_postmaster_start_time() AS started',
    `${HORIZON} AS horizon`,
    'last',
    '(SELECT max(updated_at) FROM mz_internal.mz_source_references) AS refreshed',
  ],
  from: `(SELECT max(id) AS last FROM mz_catalog.mz_audit_events WHERE occurred_at > ${HORIZON}) AS a`,
} as const;

export type Position = Readonly<Record<ColumnName<(typeof POSITION.columns)[number]>, string>>;
