import type { Catalog } from '../../../catalog/catalog';
import type { LiveObject } from '../../../catalog/live';
import { sortedBy } from '../../../collections';
import { RefusedError } from '../../../errors';
import {
  addressOf,
  type DefaultPrivilege,
  keyOf,
  lastPart,
  type Name,
  sameName,
  settingKey,
} from '../../../model';
import { digest } from '../../checks/fingerprint';
import { asItStands } from '../../dependents/readers';
import { isScratch } from '../../scratch';
import { clusterCopy } from './sides';
import type { Deploy } from './marker';
import { asWritten } from '../../../sql';

/** The items that a schema or a cluster holds. */
export function contentsOf(
  { kind, name }: Pick<LiveObject, 'kind' | 'name'>,
  catalog: Catalog,
): LiveObject[] {
  if (kind !== 'schema' && kind !== 'cluster') return [];
  return kind === 'schema' ? catalog.itemsInSchema(name) : catalog.itemsInCluster(lastPart(name));
}

export function defaultPrivilegesIn(schema: Name, catalog: Catalog): DefaultPrivilege[] {
  return catalog.outerSettings
    .filter((setting) => setting.kind === 'default-privilege')
    .filter(({ within }) => sameName(within, schema));
}

/**
 * Production's fingerprint: the objects that a deploy replaces with all that is attached to them, and who reads them
 * or shares their schema or cluster. Ids are left out, since a rollback gives a recreated object a new one.
 */
export function basisOf(
  { members, late }: Pick<Deploy, 'members' | 'late'>,
  catalog: Catalog,
): Deploy['basis'] {
  const replaced = [...members, ...late.blue.map(({ object }) => object)].flatMap(
    (object) => catalog.find(addressOf(object)) ?? [],
  );
  const neighbours = replaced
    .flatMap((live) => [...catalog.readersOf(live.name), ...contentsOf(live, catalog)])
    .filter(({ name }) => !isScratch(name));
  const entries = new Map([
    ...neighbours.map((live) => [keyOf(live), ''] as const),
    ...replaced.map((live) => [keyOf(live), hashOf(live, catalog)] as const),
  ]);
  return Object.fromEntries(sortedBy(entries, ([key]) => key));
}

function hashOf(live: LiveObject, catalog: Catalog): string {
  if (live.kind === 'unreadable') return digest(live.id);
  // A promotion may begin by rebuilding a view with other local names, which is no change to production.
  const object = asItStands('query' in live ? asWritten(live) : live);
  const settings = [
    ...catalog.attachedTo(addressOf(live)),
    ...(live.kind === 'schema' ? defaultPrivilegesIn(live.name, catalog) : []),
  ];
  // A scheduled cluster turns its own replicas on and off.
  return digest([
    object.kind === 'cluster' ? clusterCopy(object, object, catalog) : object,
    sortedBy(settings, settingKey),
    // A cluster shows its old size until the new replicas have hydrated.
    ...(live.resizingTo ?? []),
  ]);
}

/** The keys that differ from the fingerprint. What the deploy itself drops to create it again may be missing. */
export function changedSince(deploy: Deploy, catalog: Catalog): string[] {
  const now = basisOf(deploy, catalog);
  const recreated = new Set(deploy.members.filter(({ isRecreated }) => isRecreated).map(keyOf));
  return Object.keys({ ...deploy.basis, ...now }).filter(
    (key) => deploy.basis[key] !== now[key] && (key in now || !recreated.has(key)),
  );
}

export function checkUnchanged(deploy: Deploy, catalog: Catalog, advice: string): void {
  const names = changedSince(deploy, catalog).map((key) => key.replace(/^item /, ''));
  if (names.length === 0) return;
  throw new RefusedError(
    `Deploy ${deploy.id} was not promoted, because production has changed since it was staged: ${names.join(', ')}. ${advice}`,
  );
}
