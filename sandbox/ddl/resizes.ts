import { isDeepStrictEqual } from 'node:util';
import type { Option } from '../../core/sql';
import type { Catalog } from '../catalog/catalog';
import { clusterIdOf } from '../catalog/definition';
import type { ClusterEntry, ManagedCluster, Resize } from '../catalog/entries';
import { findOption, optionDuration, optionText } from '../catalog/options';
import { parameter } from '../catalog/parameters';
import { fail } from '../catalog/sql-error';
import { delayMs } from '../delay';
import { COMPRESSION } from './scaling';

const DEFAULT_TIMEOUT_MS = 86_400_000;

/** What a replica is made with. Changing any of these takes new replicas. */
const SHAPE = [
  'SIZE',
  'AVAILABILITY ZONES',
  'INTROSPECTION DEBUGGING',
  'INTROSPECTION INTERVAL',
  COMPRESSION,
];

function sameShape(...configs: [ManagedCluster, ManagedCluster]): boolean {
  const [one, other] = configs.map((config) => [
    config.size,
    config.availabilityZones,
    config.introspectionDebugging,
    config.introspectionIntervalMs,
    config.compressed,
  ]);
  return isDeepStrictEqual(one, other);
}

export function resizeInProgress({ resize }: ClusterEntry): Resize | undefined {
  return resize?.status === 'in-progress' ? resize : undefined;
}

/** The end of a resize would undo these changes. */
export function requireNoResize(cluster: ClusterEntry, names: readonly string[], isManaged: boolean): void {
  if (!resizeInProgress(cluster)) return;
  const refuse = (what: string): never => fail(`cannot ${what} while a reconfiguration is in progress`);
  if (!isManaged) refuse('convert cluster to unmanaged');
  if (names.includes('REPLICATION FACTOR')) refuse('change replication factor');
  if (names.includes('SCHEDULE')) refuse('change the cluster schedule');
}

/** The cluster once a statement has asked for `target`. A new shape waits for hydration; the rest is at once. */
export function headFor(
  cluster: ClusterEntry,
  target: ManagedCluster,
  names: readonly string[],
  waiting: readonly Option[],
): ClusterEntry {
  const managed = cluster.managed && { ...cluster.managed, onHydration: target.onHydration };
  const current = resizeInProgress(cluster);
  if (current && !names.some((name) => SHAPE.includes(name)))
    return { ...cluster, managed, resize: { ...current, target } };
  const isScheduled = [managed, target].some((config) => config?.hydrationTimeEstimateMs !== undefined);
  if (!managed || isScheduled || (!current && sameShape(managed, target)))
    return { ...cluster, managed: target };
  const status = sameShape(managed, target) ? 'cancelled' : 'in-progress';
  const { deadline, onTimeout } = current && waiting.length === 0 ? current : patience(waiting);
  const startedAt = current && sameShape(current.target, target) ? current.startedAt : Date.now();
  return { ...cluster, managed, resize: { status, target, startedAt, deadline, onTimeout } };
}

function patience(waiting: readonly Option[]): Pick<Resize, 'deadline' | 'onTimeout'> {
  const fixed = optionDuration(waiting, 'WAIT');
  if (fixed !== undefined) return { deadline: Date.now() + fixed, onTimeout: 'commit' };
  const until = findOption(waiting, 'WAIT UNTIL READY')?.value;
  const options = until?.type === 'definition' ? until.options : [];
  return {
    deadline: Date.now() + (optionDuration(options, 'TIMEOUT') ?? DEFAULT_TIMEOUT_MS),
    onTimeout: optionText(options, 'ON TIMEOUT')?.toLowerCase() === 'commit' ? 'commit' : 'rollback',
  };
}

function hydratedAt(catalog: Catalog, cluster: ClusterEntry, { startedAt }: Resize): number {
  const isEmpty = !catalog.all('item').some((item) => clusterIdOf(item) === cluster.id);
  return startedAt + (isEmpty ? 0 : delayMs(parameter(catalog, 'sandbox_hydration_delay')));
}

/** When the cluster's resize ends, one way or the other. */
export function resizeEnd(catalog: Catalog, cluster: ClusterEntry): number {
  const resize = resizeInProgress(cluster);
  return resize ? Math.min(hydratedAt(catalog, cluster, resize), resize.deadline) : Infinity;
}

/** The cluster with its resize ended, if it is time. Hydration wins over the deadline. */
export function settled(catalog: Catalog, cluster: ClusterEntry): ClusterEntry {
  const resize = resizeInProgress(cluster);
  if (!resize || resizeEnd(catalog, cluster) > Date.now()) return cluster;
  return resize.onTimeout === 'commit' || hydratedAt(catalog, cluster, resize) <= Date.now()
    ? { ...cluster, managed: resize.target, resize: { ...resize, status: 'finalized' } }
    : { ...cluster, resize: { ...resize, status: 'timed-out' } };
}
