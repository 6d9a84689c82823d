import type { Catalog } from '../catalog/catalog';
import { referencesOf } from '../catalog/definition';
import { isBuiltin, type ClusterEntry, type ItemEntry } from '../catalog/entries';
import { fullName } from '../catalog/names';
import { requirePrivilege, requireRead } from '../catalog/privileges';
import { fail } from '../catalog/sql-error';
import { upstreamOf } from '../engine/assembly';
import type { Snapshot } from '../engine/snapshots';
import type { Translation } from '../engine/translation';
import type { Arguments, Rows } from './outcome';
import { clusterFor, requireAllowedOn, requireReplica } from './routing';
import type { Session } from './session';

export async function read(session: Session, statement: Translation, given: Arguments = {}): Promise<Rows> {
  const { transaction, environment, catalog } = session;
  const cluster = clusterFor(session, statement);
  authorizeRead(session, statement, cluster);
  const collections = upstreamOf(catalog, statement.inputs).filter(
    (item) => item.type !== 'view' || isBuiltin(item),
  );
  transaction.admit(collections.length > 0 ? 'read' : 'constant');
  transaction.work ??= { type: 'reads' };
  if (transaction.work.type === 'reads') transaction.clusterId = cluster.id;
  const snapshot =
    transaction.isBlock && collections.length > 0
      ? await snapshotFor(session, statement, collections)
      : undefined;
  return environment.engine.read({ statement, ...given }, { ...session.caller(), snapshot });
}

/** Checks that the session may run the statement on the cluster, and that the cluster can answer. */
export function authorizeRead(session: Session, { inputs, types }: Translation, cluster: ClusterEntry): void {
  const { catalog, roleId } = session;
  requireAllowedOn(session, cluster, inputs);
  requireRead(catalog, roleId, [...inputs, ...types]);
  requirePrivilege(catalog, roleId, cluster, 'USAGE');
  requireReplica(session, cluster);
}

async function snapshotFor(
  session: Session,
  statement: Translation,
  collections: readonly ItemEntry[],
): Promise<Snapshot> {
  const { transaction, catalog, environment } = session;
  const pinned = transaction.work?.type === 'reads' ? transaction.work.snapshot : undefined;
  if (!pinned) {
    const snapshot = await environment.engine.pin(
      statement,
      timedomainOf(catalog, statement.inputs),
      session.caller(),
    );
    transaction.work = { type: 'reads', snapshot };
    return snapshot;
  }
  const outside = collections.filter(({ id }) => !pinned.timedomain.has(id));
  if (outside.length === 0) return pinned;
  return fail(
    'Transactions can only reference objects in the same timedomain. See https://materialize.com/docs/sql/begin/#same-timedomain-error',
    {
      code: '25000',
      detail: `Outside it: ${outside.map((item) => `"${fullName(catalog, item)}"`).join(', ')}`,
    },
  );
}

/** All that is in the schemas of a transaction's first query, and what that reads. System schemas count as one. */
function timedomainOf(catalog: Catalog, inputs: readonly ItemEntry[]): Set<string> {
  const schemaIds = new Set(inputs.map(({ schemaId }) => schemaId));
  const all = catalog.all('item');
  const ids = new Set(all.filter(({ schemaId }) => schemaIds.has(schemaId)).map(({ id }) => id));
  let readsSystem = false;
  for (const id of ids) {
    const item = catalog.get('item', id);
    readsSystem ||= isBuiltin(item) && item.columns.length > 0;
    for (const input of referencesOf(item)) ids.add(input);
  }
  return readsSystem ? new Set([...ids, ...all.filter(isBuiltin).map(({ id }) => id)]) : ids;
}
