import { hostname } from 'node:os';
import type { Session } from '../client/session';
import { describeTarget } from '../client/target';
import { HeadwaterError } from '../errors';
import { quoteString } from '../sql';
import type { RunOptions } from './events';
import { poll } from './poll';
import { isReadOnly, withRetries } from './retry';

const LEASE = 'headwater_lease';

/** How each session last signed the lease. */
const signatures = new WeakMap<Session, string>();

/**
 * Keeps two applies from interleaving. Materialize has no advisory locks, but every session sees every temporary
 * view, and one ends with its connection, so a killed run holds nothing.
 */
export async function withLease<T>(session: Session, options: RunOptions, use: () => Promise<T>): Promise<T> {
  // A caller may hold it across several applies, unless the connection broke in between.
  const signed = signatures.get(session);
  if (signed !== undefined && (await holders(session)).includes(signed)) return use();
  const us = `${session.target.user} on ${hostname()}, process ${process.pid}, since ${new Date().toISOString()}`;
  const release = (): Promise<void> => withRetries(() => session.query(`DROP VIEW mz_temp.${LEASE}`));
  let announced: string | undefined;

  await poll(async () => {
    // Waiting is by reading, since creating or dropping a view aborts the holder's DDL transactions.
    const [holder] = await holders(session);
    if (holder !== undefined) {
      if (holder !== announced) options.onEvent?.({ type: 'lease-held', holder });
      announced = holder;
      return `the lease, which is held by ${holder}`;
    }
    await claim(session, us, options.signal);
    if ((await holders(session)).length === 1) return undefined;
    await release();
    return 'the lease';
  }, options);

  signatures.set(session, us);
  try {
    return await use();
  } finally {
    signatures.delete(session);
    // If the connection is gone, so is the lease.
    await release().catch(() => undefined);
  }
}

async function claim(session: Session, us: string, signal: AbortSignal | undefined): Promise<void> {
  try {
    await withRetries(
      () => session.query(`CREATE TEMPORARY VIEW ${LEASE} AS SELECT ${quoteString(us)} AS holder`),
      signal,
    );
  } catch (error) {
    if (!isReadOnly(error)) throw error;
    throw new HeadwaterError(
      `${describeTarget(session.target)} is read-only, as a server is until its upgrade is promoted. ` +
        'Run the command again after the promotion, or against the server that takes writes.',
    );
  }
}

export async function holders(session: Session): Promise<string[]> {
  const rows = await session.query<{ definition: string }>(
    `SELECT definition FROM mz_catalog.mz_views WHERE schema_id = '0' AND name = '${LEASE}'`,
  );
  return rows.map(
    ({ definition }) => /'(.*)'/s.exec(definition)?.[1]?.replaceAll("''", "'") ?? 'another session',
  );
}
