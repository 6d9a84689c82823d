import type { Catalog } from '../../../catalog/catalog';
import type { LiveObject } from '../../../catalog/live';
import { HeadwaterError, RefusedError } from '../../../errors';
import {
  addressOf,
  formatName,
  keyOf,
  type Kind,
  lastPart,
  type Name,
  parentOf,
  sameName,
} from '../../../model';
import { printName, printStatement, quoteString } from '../../../sql';
import { parseMemo, type Remembered } from '../../dependents/memo';
import type { Action, Step } from '../../plan-types';
import { baseName, scratchName, scratchRole } from '../../scratch';
import { type Side, sideName } from './sides';

export const DEPLOY_FORMAT_VERSION = 1;

/**
 * A marker's name is how far its deploy has come. `promoting` and `reverting` come before a swap for which something
 * has to be dropped, and `swapped` and `unswapped` between a swap and the steps that follow it.
 */
const STATES = [
  ...(['staging', 'staged'] as const),
  ...(['promoting', 'swapped', 'promoted'] as const),
  ...(['reverting', 'unswapped', 'rolled_back'] as const),
  'cleaning',
] as const;

export type State = (typeof STATES)[number];

/** An object, schema or cluster that changes sides. */
export interface Member {
  readonly kind: Kind;
  readonly name: Name;
  /** It has no predecessor. */
  readonly isNew?: true;
  /** It is built from the project, and not as it stands. */
  readonly isSelected?: true;
  /** It cannot be renamed, so it is dropped before the swap and created after it. */
  readonly isRecreated?: true;
  /** A hash of a seed's rows. */
  readonly rows?: string;
  readonly afterHooks?: readonly string[];
}

/** All that the later phases need besides the catalog, so that they need no project. */
export interface Deploy {
  readonly formatVersion: number;
  readonly id: string;
  /** The CI job that staged it, if that named itself. */
  readonly tag?: string;
  /** Production's fingerprint at staging: a hash by key. */
  readonly basis: Readonly<Record<string, string>>;
  readonly members: readonly Member[];
  /** For each side, the definitions that have no copy to swap in: recreated members, and sinks that change inputs. */
  readonly late: Readonly<Record<Side, readonly Remembered[]>>;
}

export interface Marker {
  readonly view: LiveObject;
  readonly state: State;
  readonly deploy: Deploy;
}

/** The schema for the marker of the deploys of one name. */
export function homeOf(name: string, catalog: Catalog): Name {
  const isReserved = /^(mz|pg|external)_/.test(name);
  return scratchName([catalog.session.database, isReserved ? `_${name}` : name], 'deploy');
}

export function readMarker(home: Name, catalog: Catalog): Marker | undefined {
  const state = STATES.find((each) => catalog.item([...home, each]));
  const view = state && catalog.item([...home, state]);
  if (!view) return undefined;
  // Anyone else's marker would have us run their SQL.
  if (view.owner !== catalog.session.role) {
    throw new RefusedError(
      `The deploy in ${formatName(home)} belongs to role ${view.owner ?? ''}. Connect as that role, or give this deploy another --name.`,
    );
  }
  const deploy = view.kind === 'view' ? parseMemo(view.query) : undefined;
  if (deploy?.formatVersion === DEPLOY_FORMAT_VERSION) return { view, state, deploy: deploy as Deploy };
  throw new HeadwaterError(
    `${formatName(view.name)} records a deploy in a format that this version cannot read. Finish it with the version that began it.`,
  );
}

/** Deploys of two names would give a shared member the same green name, and one could promote the other's work. */
export function checkNoRival(home: Name, { members }: Deploy, catalog: Catalog): void {
  const keys = new Set(members.map(keyOf));
  for (const view of catalog.itemsWhere(({ name }) => scratchRole(name) === 'deploy')) {
    if (view.kind !== 'view' || sameName(parentOf(view.name), home)) continue;
    const rival = STATES.some((state) => state === lastPart(view.name)) ? parseMemo(view.query) : undefined;
    const shared =
      rival?.formatVersion === DEPLOY_FORMAT_VERSION &&
      (rival as Deploy).members.find((member) => keys.has(keyOf(member)));
    if (!shared) continue;
    const name = formatName([lastPart(baseName(parentOf(view.name)))]);
    throw new RefusedError(
      `${formatName(shared.name)} is part of another deploy, which ${formatName(view.name)} records. End that one first, with \`headwater deploy cleanup --name ${name}\`.`,
    );
  }
}

/** A marker claims the green and blue names of its members, so nothing else may have one. `own` is what it has built. */
export function checkNamesFree({ members }: Deploy, own: ReadonlySet<LiveObject>, catalog: Catalog): void {
  const taken = (['green', 'blue'] as const)
    .flatMap((side) => [...onSide(members, side, catalog).values()])
    .filter((live) => !own.has(live));
  if (taken.length === 0) return;
  throw new RefusedError(
    `A deploy needs these names for its own copies, but no deploy is known to have made what has them: ${taken.map(({ name }) => formatName(name)).join(', ')}. Rename or drop those objects first.`,
  );
}

const UNFINISHED: Partial<Record<State, string>> = {
  staging: 'is not fully staged. Run `headwater deploy stage` again',
  promoting: 'is half promoted. Run `headwater deploy promote` again, or `headwater deploy rollback`',
  swapped: 'is half promoted. Run `headwater deploy promote` again, or `headwater deploy rollback`',
  promoted: 'is promoted, and its predecessors are still held. Run `headwater deploy cleanup` first',
  reverting: 'is half rolled back. Run `headwater deploy rollback` again',
  unswapped: 'is half rolled back. Run `headwater deploy rollback` again',
  rolled_back: 'was rolled back. Run `headwater deploy stage` again',
  cleaning: 'is half cleaned up. Run `headwater deploy cleanup` again',
};

export function wrongState({ deploy, state }: Marker): RefusedError {
  return new RefusedError(`Deploy ${deploy.id} ${UNFINISHED[state] ?? `is ${state}`}.`);
}

function markerStep(action: Action, home: Name, sql: string, reason: string): Step {
  return { action, kind: 'deploy-marker', name: formatName(home), sql: [sql], hazards: [], reason };
}

export function writeMarker(home: Name, deploy: Deploy, catalog: Catalog): Step[] {
  const view = printStatement({
    type: 'create-view',
    ifExists: 'replace',
    name: [...home, 'staging'],
    columnNames: [],
    query: `SELECT ${quoteString(JSON.stringify(deploy))} AS deploy`,
  });
  const created = markerStep('create', home, view, `it records deploy ${deploy.id}`);
  const schema = catalog.find({ namespace: 'schema', name: home })
    ? []
    : [`CREATE SCHEMA ${printName(home)}`];
  return [{ ...created, sql: [...schema, view] }];
}

export function moveMarker(home: Name, from: State, to: State, action: Action = 'alter'): Step[] {
  const sql = `ALTER VIEW ${printName([...home, from])} RENAME TO ${printName([to])}`;
  return from === to ? [] : [markerStep(action, home, sql, `to say "${to}"`)];
}

export function dropMarker(home: Name, exists: boolean): Step {
  const schema = `DROP SCHEMA ${printName(home)}`;
  const view = exists ? [`DROP VIEW ${printName([...home, 'cleaning'])}`] : [];
  return { ...markerStep('drop', home, schema, 'the deploy is over'), sql: [...view, schema] };
}

/** Each member that has an object under the name of a side, with that object. */
export function onSide(members: readonly Member[], side: Side, catalog: Catalog): Map<Member, LiveObject> {
  const keys = new Set(members.map(keyOf));
  return new Map(
    members.flatMap((member) => {
      const address = addressOf(member);
      const live = catalog.find({ ...address, name: sideName(address, side, keys) });
      return live ? [[member, live] as const] : [];
    }),
  );
}
