import type { AlterAction, CreateCluster, CreateReplica, Option } from '../../core/sql';
import type { Catalog } from '../catalog/catalog';
import { SYSTEM_ROLE } from '../catalog/entries';
import type { ClusterEntry, ManagedCluster, ReplicaConfig } from '../catalog/entries';
import { resolveCluster } from '../catalog/names';
import {
  findOption,
  optionDuration,
  optionFlag,
  optionList,
  optionText,
  optionTexts,
  optionUnsigned,
  parseInterval,
  requireDistinctOptions,
} from '../catalog/options';
import { parameter, requireFeature } from '../catalog/parameters';
import { requirePrivilege } from '../catalog/privileges';
import { REPLICA_SIZES } from '../catalog/sizes';
import { fail } from '../catalog/sql-error';
import { nextId, ownership, requireUnreserved } from './allocate';
import { SINCE } from './context';
import type { Draft } from './context';
import { requireControl } from './lookup';
import { skipExisting } from './places';
import { removeWithDependents } from './remove';
import { headFor, requireNoResize, resizeInProgress, settled } from './resizes';
import { COMPRESSION, SCALING, withScalingAndCompression } from './scaling';

export const DEFAULT_CONFIG: ManagedCluster = {
  size: '',
  replicationFactor: 1,
  availabilityZones: [],
  introspectionDebugging: false,
  introspectionIntervalMs: 1000,
};

const MANAGED_ONLY = [
  SCALING,
  COMPRESSION,
  'AVAILABILITY ZONES',
  'REPLICATION FACTOR',
  'INTROSPECTION DEBUGGING',
  'INTROSPECTION INTERVAL',
  'SIZE',
  'DISK',
];

const OPTIONS_SINCE: Partial<Record<string, number>> = {
  [SCALING]: SINCE.autoScaling,
  [COMPRESSION]: SINCE.arrangementCompression,
};

const RESETS: Partial<Record<string, Partial<ManagedCluster>>> = {
  'AVAILABILITY ZONES': { availabilityZones: [] },
  'INTROSPECTION DEBUGGING': { introspectionDebugging: false },
  'INTROSPECTION INTERVAL': { introspectionIntervalMs: 1000 },
  'REPLICATION FACTOR': { replicationFactor: 1 },
  SCHEDULE: { hydrationTimeEstimateMs: undefined },
  [SCALING]: { onHydration: undefined },
  [COMPRESSION]: { compressed: undefined },
};

export function createCluster(
  draft: Draft,
  { name: [name = ''], options, ifExists, features = [] }: CreateCluster,
): void {
  const { catalog, scope } = draft;
  if (ifExists && draft.version < SINCE.createClusterIfNotExists)
    fail('Expected left parenthesis, found NOT', { code: '42601' });
  requirePrivilege(catalog, scope.roleId, 'system', 'CREATECLUSTER');
  requireUnreserved('cluster', name);
  if (catalog.named('cluster', name)) {
    if (ifExists !== 'skip') fail(`cluster '${name}' already exists`);
    skipExisting(draft, 'cluster', name);
    return;
  }
  if (features.length > 0 && scope.roleId !== SYSTEM_ROLE)
    fail('FEATURES not supported for non-system users');
  const hasReplicas = findOption(options, 'REPLICAS') !== undefined;
  const isManaged = optionFlag(options, 'MANAGED') ?? !hasReplicas;
  checkOptions(draft, options, isManaged);
  if (!isManaged && !hasReplicas) fail('REPLICAS must be specified for unmanaged clusters');
  if (isManaged && !findOption(options, 'SIZE')) fail('SIZE must be specified for managed clusters');

  const replicationFactor = Number(parameter(catalog, 'default_cluster_replication_factor'));
  const managed = isManaged
    ? managedConfig(catalog, { ...DEFAULT_CONFIG, replicationFactor }, options)
    : undefined;
  const cluster = addCluster(catalog, scope.roleId, name, managed);
  for (const replica of optionList(options, 'REPLICAS')) {
    if (replica.type === 'definition') addUnmanagedReplica(catalog, cluster, replica.name, replica.options);
  }
}

export function addCluster(
  catalog: Catalog,
  owner: string,
  name: string,
  managed?: ManagedCluster,
): ClusterEntry {
  const cluster: ClusterEntry = {
    kind: 'cluster',
    id: nextId(catalog, 'cluster'),
    name,
    managed,
    ...ownership(catalog, owner, 'cluster'),
  };
  putCluster(catalog, cluster);
  return cluster;
}

export function alterCluster(
  draft: Draft,
  cluster: ClusterEntry,
  action: Extract<AlterAction, { type: 'set-options' | 'reset-options' }>,
): void {
  const { catalog } = draft;
  const { options = [], withOptions = [] } = action.type === 'set-options' ? action : {};
  const resets = action.type === 'reset-options' ? action.names : [];
  if (resets.includes('SIZE')) fail('SIZE has no default value');
  const isManaged = optionFlag(options, 'MANAGED') ?? cluster.managed !== undefined;
  checkOptions(draft, options, isManaged);
  if (withOptions.length > 0) {
    if (!isManaged) fail('ALTER... WITH not supported for unmanaged clusters');
    requireFeature(catalog, 'enable_zero_downtime_cluster_reconfiguration');
  }
  const names = [...resets, ...options.map(({ name }) => name)];
  requireNoResize(cluster, names, isManaged);
  if (!isManaged) {
    putCluster(catalog, { ...cluster, managed: undefined, resize: undefined });
    return;
  }
  const current =
    resizeInProgress(cluster)?.target ?? cluster.managed ?? adoptReplicas(catalog, cluster, options);
  const reset = resets.reduce((config, name) => ({ ...config, ...RESETS[name] }), current);
  const target = managedConfig(catalog, reset, options);
  putCluster(
    catalog,
    draft.version < SINCE.backgroundResizes
      ? { ...cluster, managed: target }
      : settled(catalog, headFor(cluster, target, names, withOptions)),
  );
}

function checkOptions(
  { catalog, scope, version }: Draft,
  options: readonly Option[],
  isManaged: boolean,
): void {
  requireDistinctOptions(options);
  for (const { name, value } of options) {
    if (name === 'WORKLOAD CLASS' && scope.roleId !== SYSTEM_ROLE) {
      fail(`${name} not supported for non-system users`);
    }
    if (version < (OPTIONS_SINCE[name] ?? 0))
      fail(`Expected a cluster option, found ${name}`, { code: '42601' });
    if (name === SCALING) requireFeature(catalog, 'enable_auto_scaling_strategy');
    if (isManaged && name === 'REPLICAS') fail('REPLICAS not supported for managed clusters');
    if (!isManaged && MANAGED_ONLY.includes(name)) fail(`${name} not supported for unmanaged clusters`);
    if (!isManaged && value?.type === 'schedule' && value.on !== 'manual') {
      fail('cluster schedules other than MANUAL are not supported for unmanaged clusters');
    }
  }
}

function adoptReplicas(catalog: Catalog, cluster: ClusterEntry, options: readonly Option[]): ManagedCluster {
  const replicas = catalog.within(cluster, 'replica');
  const sizes = [...new Set(replicas.map((replica) => replica.size))];
  if (sizes.length > 1) fail('Cannot convert unmanaged cluster to managed, non-unique replica sizes');
  const misnamed = replicas.filter(({ name }) => !replicas.some((_, index) => name === `r${index + 1}`));
  if (misnamed.length > 0) {
    fail(
      `Cannot convert unmanaged cluster to managed, invalid replica names: ${misnamed.map(({ name }) => name).join(', ')}`,
    );
  }
  const size = sizes[0] ?? optionText(options, 'SIZE') ?? fail('Missing SIZE for empty cluster');
  return { ...DEFAULT_CONFIG, size, replicationFactor: replicas.length };
}

function managedConfig(
  catalog: Catalog,
  current: ManagedCluster,
  options: readonly Option[],
): ManagedCluster {
  const schedule = findOption(options, 'SCHEDULE')?.value;
  let { hydrationTimeEstimateMs, availabilityZones } = current;
  if (schedule?.type === 'schedule') {
    hydrationTimeEstimateMs =
      schedule.on === 'manual' ? undefined : parseInterval(schedule.hydrationTimeEstimate ?? '0');
    if (schedule.on !== 'manual') requireFeature(catalog, 'enable_cluster_schedule_refresh');
  }
  const factor = optionUnsigned(options, 'REPLICATION FACTOR');
  if (hydrationTimeEstimateMs !== undefined && factor !== undefined) {
    fail(
      schedule
        ? 'REPLICATION FACTOR cannot be given together with any SCHEDULE other than MANUAL'
        : 'REPLICATION FACTOR cannot be set if the cluster SCHEDULE is anything other than MANUAL',
    );
  }
  if (findOption(options, 'AVAILABILITY ZONES')) {
    availabilityZones = optionTexts(options, 'AVAILABILITY ZONES');
    if (availabilityZones.length > 0) requireFeature(catalog, 'enable_managed_cluster_availability_zones');
  }
  // A scheduled cluster is off between refreshes.
  const replicationFactor = hydrationTimeEstimateMs === undefined ? (factor ?? current.replicationFactor) : 0;
  const maximum = Number(parameter(catalog, 'max_replicas_per_cluster'));
  if (replicationFactor > Math.max(maximum, current.replicationFactor)) {
    fail(
      `creating cluster replica would violate max_replicas_per_cluster limit (desired: ${replicationFactor}, ` +
        `limit: ${maximum}, current: ${current.size === '' ? 0 : current.replicationFactor})`,
      { code: '53000' },
    );
  }
  const config = withScalingAndCompression(
    {
      ...current,
      ...replicaConfig(catalog, current, options),
      replicationFactor,
      availabilityZones,
      hydrationTimeEstimateMs,
    },
    options,
  );
  const burst = config.onHydration?.size;
  if (burst !== undefined && burst !== current.onHydration?.size) requireSize(catalog, burst);
  return config;
}

function requireSize(catalog: Catalog, size: string): void {
  const allowed = parameter(catalog, 'allowed_cluster_replica_sizes')
    .match(/"[^"]+"|[^\s,]+/g)
    ?.map((name) => name.replaceAll('"', ''));
  const sizes = allowed ?? REPLICA_SIZES.map((known) => known.size);
  if (!sizes.includes(size)) {
    fail(`unknown cluster replica size ${size}`, {
      hint: `Valid cluster replica sizes are: ${sizes.join(', ')}`,
    });
  }
}

function replicaConfig(catalog: Catalog, current: ReplicaConfig, options: readonly Option[]): ReplicaConfig {
  const size = optionText(options, 'SIZE') ?? current.size;
  if (size !== current.size) requireSize(catalog, size);
  if (findOption(options, 'DISK') && /(cc|C)$/.test(size)) {
    fail('DISK option not supported for modern cluster sizes because disk is always enabled');
  }
  const introspectionIntervalMs =
    optionDuration(options, 'INTROSPECTION INTERVAL') ?? current.introspectionIntervalMs;
  const introspectionDebugging =
    optionFlag(options, 'INTROSPECTION DEBUGGING') ?? current.introspectionDebugging;
  if (introspectionDebugging && introspectionIntervalMs === 0) {
    fail('INTROSPECTION DEBUGGING cannot be specified without INTROSPECTION INTERVAL');
  }
  return { size, introspectionIntervalMs, introspectionDebugging };
}

/** Gives a managed cluster the replicas that it should have. A new size means new replicas. */
export function putCluster(catalog: Catalog, cluster: ClusterEntry): void {
  catalog.put(cluster);
  if (!cluster.managed) return;
  const { size, introspectionDebugging, introspectionIntervalMs, replicationFactor } = cluster.managed;
  const wanted = new Set(Array.from({ length: replicationFactor }, (_, index) => `r${index + 1}`));
  for (const replica of catalog.within(cluster, 'replica')) {
    if (replica.size !== size || !wanted.delete(replica.name)) removeWithDependents(catalog, [replica]);
  }
  for (const name of wanted)
    addReplica(catalog, cluster, name, { size, introspectionDebugging, introspectionIntervalMs });
}

export function createReplica(
  draft: Draft,
  { name: [clusterName = '', name = ''], options }: CreateReplica,
): void {
  const cluster = resolveCluster(draft.catalog, draft.scope, { name: clusterName });
  requireControl(draft, cluster);
  requireUnmanaged(cluster);
  addUnmanagedReplica(draft.catalog, cluster, name, options);
}

export function requireUnmanaged(cluster: ClusterEntry): void {
  if (cluster.managed) fail(`cannot modify managed cluster ${cluster.name}`);
}

export function requireFreeReplicaName(catalog: Catalog, cluster: ClusterEntry, name: string): void {
  requireUnreserved('replica', name);
  if (catalog.named('replica', name, cluster.id)) {
    fail(`cannot create multiple replicas named '${name}' on cluster '${cluster.name}'`);
  }
}

function addUnmanagedReplica(
  catalog: Catalog,
  cluster: ClusterEntry,
  name: string,
  options: readonly Option[],
): void {
  requireDistinctOptions(options);
  requireFreeReplicaName(catalog, cluster, name);
  if (!findOption(options, 'SIZE')) fail('SIZE option must be specified');
  const config = replicaConfig(catalog, DEFAULT_CONFIG, options);
  addReplica(catalog, cluster, name, {
    ...config,
    availabilityZone: optionText(options, 'AVAILABILITY ZONE'),
  });
}

function addReplica(
  catalog: Catalog,
  { id: clusterId, owner }: ClusterEntry,
  name: string,
  config: ReplicaConfig & { availabilityZone?: string },
): void {
  catalog.put({
    kind: 'replica',
    id: nextId(catalog, 'replica'),
    clusterId,
    name,
    owner,
    privileges: [],
    ...config,
  });
}
