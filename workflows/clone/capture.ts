import { readFileSync, writeFileSync } from 'node:fs';
import { LIMITS, readVariables } from '../../core/catalog/rows';
import { readShown } from '../../core/catalog/shown';
import { ServerError, type Session } from '../../core/client/session';
import { describeTarget } from '../../core/client/target';
import { HeadwaterError, messageOf } from '../../core/errors';
import { decodeText } from '../../core/text';
import { type Capture, CAPTURE_FORMAT, CAPTURE_VERSION, parseCapture } from '../../sandbox/clone/capture';
import { CAPTURED_READS, readSnapshot } from './snapshot';

const PARAMETERS = ['enable_rbac_checks', 'force_source_table_syntax', ...LIMITS];

/** It reads a system relation, since only such a query is sure to be sent to `mz_catalog_server`. */
const SESSION = `SELECT current_role::text AS role, mz_catalog.mz_is_superuser() AS superuser,
  current_database()::text AS database, current_setting('search_path') AS "searchPath", current_setting('cluster') AS cluster
  FROM mz_catalog.mz_roles WHERE name = current_role`;

const RECORDS = `SELECT id, max(snapshot_records_known)::text AS amount
  FROM mz_internal.mz_source_statistics WHERE id LIKE 'u%' GROUP BY id`;
const BYTES = `SELECT object_id AS id, size_bytes::text AS amount
  FROM mz_catalog.mz_recent_storage_usage WHERE object_id LIKE 'u%'`;

/** Reads a server's catalog. It sends nothing but `SELECT` on system relations, and `SHOW`. */
export async function captureCatalog(session: Session): Promise<Capture> {
  const capture = await captureRelations(session);
  const { mz_clusters, mz_databases, mz_schemas, mz_objects, create_sql } = capture.relations;
  const shown = await readShown(session, {
    clusters: mz_clusters,
    databases: mz_databases,
    schemas: mz_schemas,
    items: mz_objects,
    definitions: create_sql,
  });
  return { ...capture, shown };
}

async function captureRelations(session: Session): Promise<Capture> {
  const { version, target } = session;
  const address = describeTarget(target).replace(/^.*@/s, '');
  const capture = {
    format: CAPTURE_FORMAT,
    formatVersion: CAPTURE_VERSION,
    capturedAt: new Date().toISOString(),
    server: {
      address,
      version: `v${Math.floor(version / 100_000)}.${Math.floor(version / 100) % 1000}.${version % 100}`,
    },
    session: (await session.query(SESSION))[0],
    parameters: await readVariables(session, PARAMETERS),
    sizes: { records: await readAmounts(session, RECORDS), bytes: await readAmounts(session, BYTES) },
    relations: await readSnapshot(session, CAPTURED_READS),
  };
  try {
    return parseCapture(capture);
  } catch (error) {
    throw new HeadwaterError(
      `The catalog of ${address} is not as headwater knows it: ${messageOf(error)}. A newer headwater may read it.`,
    );
  }
}

/** Sizes only inform an estimate, so a server that does not measure them can still be captured. */
async function readAmounts(session: Session, sql: string): Promise<Record<string, number>> {
  try {
    const rows = await session.query<{ id: string; amount: string | null }>(sql);
    return Object.fromEntries(
      rows.flatMap(({ id, amount }) => (amount === null ? [] : [[id, Number(amount)]])),
    );
  } catch (error) {
    if (error instanceof ServerError) return {};
    throw error;
  }
}

export function saveCapture(file: string, capture: Capture): void {
  try {
    // Stored SQL names hosts and users, which other accounts on this machine need not see.
    writeFileSync(file, `${JSON.stringify(capture, null, 1)}\n`, { mode: 0o600 });
  } catch (error) {
    throw new HeadwaterError(`Cannot save the capture: ${messageOf(error)}.`);
  }
}

export function loadCapture(file: string): Capture {
  try {
    return parseCapture(JSON.parse(decodeText(readFileSync(file), file)));
  } catch (error) {
    throw unusable(file, error);
  }
}

export function unusable(origin: string, cause: unknown): HeadwaterError {
  return new HeadwaterError(
    `Cannot use ${origin}: ${messageOf(cause)}. Make a capture with \`headwater sandbox clone --url URL --save-capture FILE\`.`,
  );
}
