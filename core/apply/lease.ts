// The lease keeps two applies from interleaving their statements. Materialize has no advisory locks, but every session
// sees every temporary view, and one ends with its connection, so a killed run holds nothing. The lease is for the
// whole server, so it is held only while statements are sent, and never during a wait.
import { hostname } from 'node:os';
import { evenIfStopped, withLimits } from '../client/limits';
import type { Session } from '../client/session';
import { describeTarget } from '../client/target';
import { HeadwaterError } from '../errors';
import { quoteString } from '../sql';
import type { RunOptions } from './events';
import { poll } from './poll';
import { isReadOnly, withRetries } from './retry';

const LEASE = 'headwater_lease';

/** The signature of each session whose view may exist. */
const signatures = new WeakMap<Session, string>();

/** How many callers want a session to keep its lease between applies. */
const retainers = new WeakMap<Session, number>();

/** This process's leases on connections that it has given up. The server may take hours to notice that they are dead. */
const abandoned = new Set<string>();

let claims = 0;

/** Holds the lease for `use`, but for the waits of the applies in it. */
export async function withLease<T>(session: Session, options: RunOptions, use: () => Promise<T>): Promise<T> {
  const release = retainLease(session);
  try {
    await withLimits(options, () => takeLease(session, options.onEvent));
    return await use();
  } finally {
    await release();
  }
}

/** Once the lease is taken, keeps it from one apply to the next, until the function that this gives is called. */
export function retainLease(session: Session): () => Promise<void> {
  const count = (change: number): number => {
    const total = (retainers.get(session) ?? 0) + change;
    retainers.set(session, total);
    return total;
  };
  count(1);
  return async () => {
    if (count(-1) === 0) await giveUpLease(session);
  };
}

/** Does nothing if the session has it already. */
export async function takeLease(session: Session, onEvent: RunOptions['onEvent']): Promise<void> {
  if (signatures.has(session)) return;
  let announced: string | undefined;
  await poll(async () => {
    // Waiting is by reading, since creating or dropping a view aborts the holder's DDL transactions.
    const [holder] = await holders(session);
    if (holder !== undefined) {
      if (holder !== announced) onEvent?.({ type: 'lease-held', holder });
      announced = holder;
      return `the lease, which is held by ${holder}`;
    }
    let isOurs = false;
    try {
      await claim(session);
      isOurs = (await holders(session)).length === 1;
    } finally {
      if (!isOurs) await giveUpLease(session);
    }
    return isOurs ? undefined : 'the lease';
  });
}

/** It never fails: a view that cannot be dropped goes with its connection. */
export async function giveUpLease(session: Session): Promise<void> {
  if (!signatures.has(session)) return;
  await evenIfStopped(() => withRetries(() => session.query(`DROP VIEW mz_temp.${LEASE}`))).then(
    () => signatures.delete(session),
    () => abandonLease(session),
  );
}

/** For a session whose connection has broken. */
export function abandonLease(session: Session): void {
  const signature = signatures.get(session);
  if (signature !== undefined) abandoned.add(signature);
  signatures.delete(session);
}

async function claim(session: Session): Promise<void> {
  const since = new Date().toISOString();
  const us = `${session.target.user} on ${hostname()}, process ${process.pid}, since ${since} (lease ${++claims})`;
  // Recorded first, since the view may come to exist although no answer does.
  signatures.set(session, us);
  try {
    await withRetries(() =>
      session.query(`CREATE TEMPORARY VIEW ${LEASE} AS SELECT ${quoteString(us)} AS holder`),
    );
  } catch (error) {
    if (!isReadOnly(error)) throw error;
    signatures.delete(session);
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
  return rows
    .map(({ definition }) => /'(.*)'/s.exec(definition)?.[1]?.replaceAll("''", "'") ?? 'another session')
    .filter((holder) => !abandoned.has(holder));
}
