import { type Catalog, formatName, type LiveObject, type Session, withSession } from '../../core';
import type { PrivilegeCheck } from '../../core/plan/checks/privileges/missing';
import { printName, quoteString } from '../../core/sql';
import type { Finding } from './report';

/** A pooler that lends a connection for one transaction gives two clients the same one, or one client several. */
export function poolerFindings(session: Session): Promise<Finding[]> {
  const backendOf = async (client: Session): Promise<unknown> =>
    (await client.query('SELECT pg_catalog.pg_backend_pid() AS pid'))[0]?.pid;
  return withSession(session.target, async (other) => {
    const [first, others, again] = [
      await backendOf(session),
      await backendOf(other),
      await backendOf(session),
    ];
    if (first === again && first !== others) return [];
    const problem =
      'A connection pooler shares server connections between clients. An apply needs one of its own, for its settings ' +
      'and for the lock that keeps two applies apart. Connect to the server directly, or pool by session.';
    return [{ problem }];
  });
}

/** Tests and comparisons read rows, which takes a cluster that has a replica and that the role may use. */
export function clusterFindings(session: Session, catalog: Catalog, privileges: PrivilegeCheck): Finding[] {
  const { cluster, role } = catalog.session;
  const usage = (name: string): Finding[] =>
    privileges.toHold('USAGE', { namespace: 'cluster', name: [name] });
  const running = runningClusters(catalog);
  if (running.includes(cluster)) return usage(cluster);

  const exists = catalog.find({ namespace: 'cluster', name: [cluster] });
  const problem = `The session's cluster, ${cluster}, ${exists ? 'has no replica for queries' : 'does not exist'}.`;
  const [other] = running;
  if (other === undefined) return [{ problem: `${problem} No other cluster has a replica, so start one.` }];
  if ('cluster' in session.target.options)
    return [{ problem: `${problem} The connection's settings name it, so name ${other} there.` }];
  return [
    { problem, fix: `ALTER ROLE ${printName([role])} SET cluster TO ${quoteString(other)}` },
    ...usage(other),
  ];
}

export function idleClusterWarnings(objects: readonly LiveObject[], catalog: Catalog): string[] {
  const running = runningClusters(catalog);
  const used = new Set(objects.flatMap((live) => ('cluster' in live ? (live.cluster ?? []) : [])));
  return [...used]
    .filter((name) => !running.includes(name))
    .map((name) => `Cluster ${name} has no replica, so nothing that is built on it can become ready.`);
}

export function mixedSyntaxWarnings(catalog: Catalog): string[] {
  return catalog.objects.flatMap((live) => {
    if (live.kind !== 'source') return [];
    const foreign = live.syntax === 'legacy' ? 'table' : 'subsource';
    const names = catalog
      .exportsOf(live.name)
      .flatMap(({ form, name }) => (form === foreign ? formatName(name) : []));
    if (names.length === 0) return [];
    return (
      `Source ${formatName(live.name)} mixes the two syntaxes, through the ${foreign} ${names.join(', ')}. ` +
      'If the server migrates its sources in this state, it never boots again. See docs/migration.md.'
    );
  });
}

function runningClusters({ rows: { clusters, replicas } }: Catalog): string[] {
  return clusters
    .filter(({ id }) => id.startsWith('u') && replicas.some(({ cluster_id }) => cluster_id === id))
    .map(({ name }) => name)
    .sort();
}
