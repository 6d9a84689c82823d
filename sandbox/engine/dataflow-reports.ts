// What the `mz_*` relations say of materialized views, indexes and sinks.
import type { Catalog } from '../catalog/catalog';
import { definitionOf, isWritable, referencesOf } from '../catalog/definition';
import type { ItemEntry } from '../catalog/entries';
import type { Engine, SystemRow } from './engine';
import type { Dataflow } from './readiness';

const DERIVED = ['view', 'materialized-view', 'index', 'type'];

export function publishDataflows(
  engine: Pick<Engine, 'publish'>,
  catalog: Catalog,
  dataflows: () => Dataflow[],
): void {
  const frontiers = (): SystemRow[] => [
    ...catalog
      .all('item')
      .filter((item) => isWritable(item) || definitionOf(item)?.type === 'create-webhook')
      .map(({ id }) => frontierRow(id, Date.now())),
    ...dataflows().map((dataflow) => ({
      ...frontierRow(dataflow.item.id, frontierOf(dataflow)),
      ...(dataflow.isCurrent && isConstant(catalog, dataflow.item) && { write_frontier: null }),
    })),
  ];
  engine.publish('mz_frontiers', frontiers);
  engine.publish('mz_wallclock_global_lag', frontiers);
  engine.publish('mz_cluster_replica_frontiers', () => dataflows().flatMap(replicaFrontiers));
  engine.publish('mz_hydration_statuses', () => dataflows().flatMap(hydration));
  engine.publish('mz_compute_hydration_statuses', () => dataflows().flatMap(computeHydration));
}

/** For `mz_frontiers` and `mz_wallclock_global_lag`. A collection with no `frontier` has written nothing yet. */
export function frontierRow(id: string, frontier: number | undefined): SystemRow {
  return {
    object_id: id,
    read_frontier: Math.max(0, (frontier ?? 0) - 1000),
    write_frontier: frontier ?? 0,
    lag: frontier && `${Math.floor((Date.now() - frontier) / 1000)} seconds`,
  };
}

/** What reads nothing that can change is complete for all time, and its frontier closes. */
function isConstant(catalog: Catalog, item: ItemEntry): boolean {
  const ids = new Set([item.id]);
  for (const id of ids) {
    const input = catalog.find('item', id);
    if (input && !DERIVED.includes(input.type)) return false;
    for (const next of input ? referencesOf(input) : []) ids.add(next);
  }
  return true;
}

/** Views are evaluated when they are read, so one that runs never lags. */
function frontierOf({ isCurrent, stoppedAt }: Dataflow): number | undefined {
  return isCurrent ? Date.now() : stoppedAt;
}

function replicaFrontiers({ item, replicas, isCurrent }: Dataflow): SystemRow[] {
  return replicas.map(({ id }) => ({
    object_id: item.id,
    replica_id: id,
    write_frontier: isCurrent ? Date.now() : 0,
  }));
}

/** Replicas report this through their introspection, so one that has it off reports nothing. */
function computeHydration({ item, replicas, isCurrent }: Dataflow): SystemRow[] {
  return replicas
    .filter(({ introspectionIntervalMs }) => item.type !== 'sink' && introspectionIntervalMs > 0)
    .map(({ id }) => ({ object_id: item.id, replica_id: id, hydrated: isCurrent }));
}

function hydration(dataflow: Dataflow): SystemRow[] {
  const { item, replicas, isCurrent } = dataflow;
  if (item.type === 'sink')
    return replicas.map(({ id }) => ({ object_id: item.id, replica_id: id, hydrated: isCurrent }));
  const reported = computeHydration(dataflow);
  return reported.length > 0 ? reported : [{ object_id: item.id, hydrated: false }];
}
