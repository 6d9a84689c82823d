import type { LiveFacts } from '../../catalog/live';
import type { CatalogObject, Name } from '../../model';
import type { ClusterName, CreateStatement } from '../../sql';
import type { Difference, HazardType } from '../plan-types';
import type { Sql } from '../steps/step';
import type { Desired } from '../context';

/** A difference, with the statement that mends it in place. Where there is none, the object is replaced. */
export interface Mismatch extends Difference {
  readonly alter?: Sql;
}

/** Gives one name to all the names that resolve to the same data, whichever syntax is live. */
export type SameData = (name: Name) => Name;

/** All that the planner knows of one kind of object. */
export interface KindRules<T extends CatalogObject> {
  create(object: T): CreateStatement;
  compare(declared: T, live: T & LiveFacts, sameData: SameData, serverVersion: number): Mismatch[];
  /** The server has no `RENAME` for it. */
  readonly hasFixedName?: true;
  /** Why a successor cannot exist while the old object does, as when both would write to one topic. */
  readonly whyNoCopy?: string;
  /** What is lost for good when it is dropped. */
  losses?(object: T & Pick<Desired, 'primary'>): HazardType[];
  /** What it costs to drop it and create it again. By default that is `interrupts`. */
  readonly whenRecreated?: HazardType;
  /** What has to finish before it can answer. */
  awaits?(object: T & Pick<Desired, 'primary'>): 'snapshot' | 'hydration' | undefined;
  /** It goes into the session's cluster when it names none. */
  runsInCluster?(object: T): boolean;
  /** It can be made again from its definition alone, with the same rows. */
  isReproducible?(object: T): boolean;
}

export const always = (): boolean => true;

/** Compares two values by their text. */
export function mismatch(
  property: string,
  declared: string | undefined,
  live: string | undefined,
  alter?: Sql,
): Mismatch[] {
  return declared === live ? [] : [{ property, declared, live, alter }];
}

/** Compares by meaning, and shows the spelling. */
export function mismatchBy<T>(
  property: string,
  declared: T,
  live: T,
  meaning: (value: T) => string,
  spelling: (value: T) => string,
): Mismatch[] {
  return meaning(declared) === meaning(live)
    ? []
    : [{ property, declared: spelling(declared), live: spelling(live) }];
}

/** An object that names no cluster may be in any. */
export function compareCluster(declared: { cluster?: string }, live: { cluster?: string }): Mismatch[] {
  return declared.cluster === undefined ? [] : mismatch('cluster', declared.cluster, live.cluster);
}

export function inCluster({ cluster }: { readonly cluster?: string }): { cluster?: ClusterName } {
  return cluster === undefined ? {} : { cluster: { name: cluster } };
}

export function listOf(values: readonly string[]): string | undefined {
  return values.length === 0 ? undefined : values.join(', ');
}
