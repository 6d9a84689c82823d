import type { Catalog } from '../../../catalog/catalog';
import type { LiveObject } from '../../../catalog/live';
import { sortedBy } from '../../../collections';
import {
  type Address,
  type Cluster,
  keyOf,
  lastPart,
  type Name,
  optionNamed,
  parentOf,
  type Replica,
  withoutOptions,
} from '../../../model';
import { type Phase, PHASES, type Step } from '../../plan-types';
import { scratchName } from '../../scratch';
import type { Strategy } from '../strategy';

export type Side = 'green' | 'blue';

/** What one plan of a deploy moves. A promotion stages green and retires to blue; a rollback, the reverse. */
export interface Sides {
  readonly staged: Side;
  readonly retired: Side;
  /** The keys of what is staged, whether it differs or not. A schema or cluster among them is swapped whole. */
  readonly members: ReadonlySet<string>;
  /** The keys of what is dropped and created again, even where a rename would pass. */
  readonly recreated?: ReadonlySet<string>;
  /** What the deploy has built so far. What no longer fits is dropped. */
  readonly found?: readonly LiveObject[];
  /** The keys of the seeds whose copies are known to have all their rows. */
  readonly filled?: ReadonlySet<string>;
  /** More steps for the swap's transaction. */
  readonly alongside?: readonly Step[];
  /** The schema of the deploy's marker. */
  readonly home?: Name;
  /** By default, all. */
  readonly phases?: readonly Phase[];
}

export function deployStrategy(sides: Sides): Partial<Strategy> {
  const { staged, retired, members, home } = sides;
  return {
    phases: sides.phases ?? PHASES,
    stagedName: (address) => sideName(address, staged, members),
    retiredName: (address) => sideName(address, retired, members),
    movesWithSchema: (address) => isCarried(address, members),
    holdsPredecessors: true,
    members,
    recreated: sides.recreated ?? new Set(),
    staged: sides.found ?? [],
    filled: sides.filled ?? new Set(),
    home,
    withSwap: sides.alongside ?? [],
    // A rollback drops the sinks that the deploy added.
    hazardsOf: ({ kind }, action) => (kind === 'sink' && action === 'drop' ? ['sink-diverges'] : []),
  };
}

/** Whether an item changes sides with its schema, and so needs no rename of its own. */
export function isCarried({ namespace, name }: Address, members: ReadonlySet<string> | undefined): boolean {
  return namespace === 'item' && members?.has(keyOf({ kind: 'schema', name: parentOf(name) })) === true;
}

/** The name that a member has while the other side serves. */
export function sideName(address: Address, side: Side, members: ReadonlySet<string>): Name {
  const { name } = address;
  return isCarried(address, members)
    ? [...scratchName(parentOf(name), side), lastPart(name)]
    : scratchName(name, side);
}

export function replicasOf({ name }: Pick<Cluster, 'name'>, catalog: Catalog): (Replica & LiveObject)[] {
  return [...catalog.named()]
    .filter((live) => live.kind === 'replica')
    .filter((live) => live.name[0] === name[0]);
}

/**
 * A managed cluster's live options under the declared ones, less those that the server shows but would refuse.
 * An unmanaged cluster has no options, and its copy gets replicas of the same names, sizes and zones.
 */
export function clusterCopy(declared: Cluster, live: Cluster, catalog: Catalog): Cluster {
  if (live.options.length === 0) {
    const values = sortedBy(replicasOf(live, catalog), ({ name }) => lastPart(name)).map(
      ({ name, options }) =>
        ({ type: 'definition', name: lastPart(name), options: withoutOptions(options, 'DISK') }) as const,
    );
    return { ...declared, options: [{ name: 'REPLICAS', value: { type: 'list', values } }] };
  }
  const merged = [
    ...withoutOptions(live.options, ...declared.options.map(({ name }) => name)),
    ...declared.options,
  ];
  const schedule = optionNamed(merged, 'SCHEDULE')?.value;
  const isScheduled = schedule?.type === 'schedule' && schedule.on === 'refresh';
  const options = withoutOptions(merged, 'DISK', isScheduled ? 'REPLICATION FACTOR' : 'SCHEDULE').filter(
    ({ value }) => value?.type !== 'list' || value.values.length > 0,
  );
  // Left out, introspection would be on.
  const introspection = optionNamed(options, 'INTROSPECTION INTERVAL')
    ? []
    : [{ name: 'INTROSPECTION INTERVAL', value: { type: 'string', value: '0' } } as const];
  return { ...declared, options: [...options, ...introspection] };
}
