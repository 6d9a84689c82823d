import { readCatalog } from '../catalog/read';
import { ServerError, type Session, withSession } from '../client/session';
import type { Name } from '../model';
import type { Step } from '../plan/plan-types';
import type { RunOptions } from './events';
import { StepError } from './step-error';
import { findDiscrepancy } from './verify';

const NOT_PERMITTED = '42501';

/** Compares exports with their successors. Each comparison reads rows, which takes a cluster that has a replica. */
export async function verifyAll(
  session: Session,
  steps: readonly Step[],
  { onEvent }: RunOptions,
): Promise<void> {
  for (const step of steps) {
    onEvent?.({ type: 'started', step });
    const discrepancy = step.compares && (await compareSomewhere(session, step, step.compares));
    if (discrepancy !== undefined) throw new StepError(step, discrepancy);
    onEvent?.({ type: 'finished', step });
  }
}

async function compareSomewhere(
  session: Session,
  step: Step,
  [old, successor]: readonly [Name, Name],
): Promise<string | undefined> {
  const { target } = session;
  let refusal = 'no cluster has a replica';
  for (const cluster of await clustersFor(session, successor)) {
    try {
      const onCluster = { ...target, options: { ...target.options, cluster } };
      return await withSession(onCluster, (reader) => findDiscrepancy(reader, old, successor));
    } catch (error) {
      if (!(error instanceof ServerError)) throw error;
      refusal = error.message;
      if (error.sqlState !== NOT_PERMITTED) break;
    }
  }
  throw new StepError(step, refusal);
}

/** The clusters that have a replica: the session's first, then that of the export's source, then the others. */
async function clustersFor(session: Session, successor: Name): Promise<string[]> {
  const catalog = await readCatalog(session);
  const { clusters, replicas } = catalog.rows;
  const running = clusters
    .filter(({ id }) => id.startsWith('u') && replicas.some(({ cluster_id }) => cluster_id === id))
    .map(({ name }) => name);
  const source = catalog.item(catalog.export(successor)?.source ?? []);
  const preferred = [catalog.session.cluster, source?.kind === 'source' ? source.cluster : undefined];
  return [...new Set([...preferred, ...running])].flatMap(
    (name) => running.find((each) => each === name) ?? [],
  );
}
