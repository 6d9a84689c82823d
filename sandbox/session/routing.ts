// Which cluster answers a query, and what that cluster refuses.
import { isTerm, rewriteQuery, type Term } from '../../core/sql';
import { isBuiltin, type ClusterEntry, type ItemEntry } from '../catalog/entries';
import { UNMATERIALIZABLE } from '../catalog/functions';
import { fullName, resolveCluster } from '../catalog/names';
import { fail } from '../catalog/sql-error';
import type { Session } from './session';

const CATALOG_SERVER = 'mz_catalog_server';

export interface Query {
  readonly inputs: readonly ItemEntry[];
  /** As the client wrote it. Absent for a `SHOW`, which the server answers from system relations. */
  readonly written?: string;
}

/** A transaction stays on the cluster of its first query. */
export function clusterFor(session: Session, query: Query): ClusterEntry {
  const { catalog, scope, variables, transaction } = session;
  if (transaction.clusterId) return catalog.get('cluster', transaction.clusterId);
  const mayRoute =
    variables.get('auto_route_catalog_queries') === 'on' && variables.get('cluster_replica') === '';
  return resolveCluster(
    catalog,
    scope,
    mayRoute && isCatalogQuery(query) ? { name: CATALOG_SERVER } : undefined,
  );
}

/** One that reads system relations alone, or reads nothing and computes nothing. */
function isCatalogQuery({ inputs, written }: Query): boolean {
  if (inputs.length > 0 || written === undefined) return inputs.every(isBuiltin);
  let computes = /^[\s(]*values\b/i.test(written);
  rewriteQuery(written, (term) => {
    computes ||= isComputation(term);
    return undefined;
  });
  return !computes;
}

function isComputation(term: Term): boolean {
  if (term.type === 'call') {
    const name = term.name.parts.at(-1) ?? '';
    return !UNMATERIALIZABLE.has(name) && name !== 'mz_now';
  }
  if (term.type === 'cast') {
    // NULL is of every type, and a string or a fact of the session is text already.
    const {
      value,
      to: { dataType },
    } = term;
    const isText = dataType.type === 'named' && dataType.name.parts.at(-1) === 'text';
    if (isText && isTerm(value, 'column', 'call')) return false;
    return !isTerm(value, 'literal') || !(value.sql === 'NULL' || (isText && value.sql.startsWith("'")));
  }
  return isTerm(
    term,
    'operation',
    'compound',
    'conditional',
    'subscript',
    'field',
    'sequence',
    'map',
    'collect',
  );
}

export function requireAllowedOn(
  { catalog }: Session,
  cluster: ClusterEntry,
  inputs: readonly ItemEntry[],
): void {
  const refused = cluster.name === CATALOG_SERVER ? inputs.filter((item) => !isBuiltin(item)) : [];
  if (refused.length === 0) return;
  const names = refused.map((item) => `"${fullName(catalog, item)}"`).join(', ');
  fail(`querying the following items ${names} is not allowed from the "${CATALOG_SERVER}" cluster`, {
    code: '2F003',
    detail: `The transaction is executing on the ${CATALOG_SERVER} cluster, maybe having been routed there by the first statement in the transaction.`,
  });
}

export function requireReplica({ catalog, variables }: Session, cluster: ClusterEntry): void {
  if (catalog.within(cluster, 'replica').length === 0) {
    fail(`CLUSTER "${cluster.name}" has no replicas available to service request`, {
      code: '0A000',
      hint: cluster.managed
        ? 'Use ALTER CLUSTER to adjust the replication factor of the cluster. Example:`ALTER CLUSTER <cluster-name> SET (REPLICATION FACTOR 1)`'
        : 'Use CREATE CLUSTER REPLICA to attach cluster replicas to the cluster',
    });
  }
  const replica = variables.get('cluster_replica');
  if (replica !== '' && !catalog.named('replica', replica, cluster.id))
    fail(`cluster replica '${cluster.name}.${replica}' does not exist`, { code: '42704' });
}
