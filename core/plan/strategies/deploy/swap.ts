import type { Catalog } from '../../../catalog/catalog';
import type { LiveObject } from '../../../catalog/live';
import { RefusedError } from '../../../errors';
import {
  addressOf,
  attachTo,
  clusterOf,
  formatName,
  isObject,
  itemKey,
  keyOf,
  type Name,
  type Resource,
  retarget,
} from '../../../model';
import { inheritance } from '../../steps/attachments';
import { Context, type Declaration, type Desired } from '../../context';
import { draft, planAligned } from '../../plan';
import { type Phase, PHASES, type Plan, type Step } from '../../plan-types';
import { asItStands } from '../../dependents/readers';
import { renameSql } from '../../kinds/renaming';
import { isCarried, type Side, sideName } from './sides';
import { step } from '../../steps/step';
import { checkUnchanged, contentsOf } from './basis';
import { type Deploy, type Marker, type Member, moveMarker, onSide, type State, wrongState } from './marker';
import { leftBehind, leftBehindNotes, phasePlan } from './phase';
import { privilegeNotes } from '../../checks/privileges/missing';
import { scratchIn } from '../../dependents/in-transit';
import { writesOut } from '../../kinds/traits';
import { stepsOf } from '../../phases/phase';
import { finishFreeingNames, freeingMemos } from '../free-names';

/** A rollback is a promotion of the blue side. */
interface Direction {
  readonly staged: Side;
  readonly retired: Side;
  readonly clearing: State;
  readonly swapped: State;
  readonly done: State;
  readonly phases: readonly Phase[];
}

const FORWARD: Direction = {
  staged: 'green',
  retired: 'blue',
  clearing: 'promoting',
  swapped: 'swapped',
  done: 'promoted',
  // The green side has been awaited, to a higher standard.
  phases: PHASES.filter((phase) => phase !== 'await'),
};
const BACK: Direction = {
  staged: 'blue',
  retired: 'green',
  clearing: 'reverting',
  swapped: 'unswapped',
  done: 'rolled_back',
  phases: PHASES,
};

export function planPromotion(home: Name, marker: Marker, catalog: Catalog): Plan {
  const { state, deploy } = marker;
  if (state === 'promoted') return phasePlan([], [], catalog);
  if (state === 'swapped') return settle(FORWARD, home, marker, catalog);
  // A promotion uses up the proofs of what it recreates, and the tests need them.
  const isWhole =
    state === 'rolled_back' && !deploy.members.some((member) => member.isRecreated && !writesOut(member));
  if (state !== 'staged' && state !== 'promoting' && !isWhole) throw wrongState(marker);
  const begun = finishFreeingNames(new Set(deploy.members.map(keyOf)), new Context(catalog, {}), planAligned);
  if (begun) return begun;
  checkPromotable(marker, catalog);
  return swap(FORWARD, home, marker, catalog);
}

/** Whether a promotion has begun to change production, and has not ended. */
export function isHalfPromoted({ state, deploy }: Marker, catalog: Catalog): boolean {
  return state === 'promoting' || state === 'swapped' || isFreeingNames(deploy, catalog);
}

function isFreeingNames({ members }: Deploy, catalog: Catalog): boolean {
  return freeingMemos(new Set(members.map(keyOf)), catalog).length > 0;
}

export function checkPromotable({ state, deploy }: Marker, catalog: Catalog): void {
  // Half rebuilt, production does not look like itself. It is checked again once that is done.
  if (isFreeingNames(deploy, catalog)) return;
  const undo =
    state === 'promoting'
      ? 'Run `headwater deploy rollback`, which restores what was dropped, and stage again.'
      : '';
  checkUnchanged(deploy, catalog, undo || 'Run `headwater deploy stage` again.');
}

export function planRollback(home: Name, marker: Marker, catalog: Catalog): Plan {
  const { state } = marker;
  if (state === 'staging' || state === 'staged' || state === 'rolled_back') return phasePlan([], [], catalog);
  if (state === 'promoting' || state === 'unswapped') return settle(BACK, home, marker, catalog);
  if (state === 'cleaning') throw wrongState(marker);
  return swap(BACK, home, marker, catalog);
}

/** The replacement routine, for successors that are already built: the objects of one side, as they stand. */
function swap(direction: Direction, home: Name, { state, deploy }: Marker, catalog: Catalog): Plan {
  const { staged, retired } = direction;
  const members = new Set(deploy.members.map(keyOf));
  const standing = onSide(deploy.members, staged, catalog);
  const [withdrawn, arriving] = partition(deploy.members, ({ isNew }) => isNew === true && staged === 'blue');
  const copied = arriving.filter(({ isRecreated }) => !isRecreated);
  const refuse = (problem: string, objects: readonly { readonly name: Name }[]): void => {
    if (objects.length === 0) return;
    const advice =
      staged === 'green'
        ? 'Run `headwater deploy stage` again.'
        : 'Clean up, and deploy the earlier version of the project instead.';
    const names = objects.map(({ name }) => formatName(name)).join(', ');
    throw new RefusedError(
      `Deploy ${deploy.id} cannot change sides, because ${problem}: ${names}. ${advice}`,
    );
  };
  refuse(
    `these have no ${staged} copy any more`,
    copied.filter((member) => !standing.has(member)),
  );
  refuse(
    'these were added to a schema or cluster that would be swapped',
    newcomers(deploy, standing, catalog),
  );

  const serving = (list: readonly Member[]): LiveObject[] =>
    list.flatMap((member) => catalog.find(addressOf(member)) ?? []);
  const [obsolete, leaving] = partition(withdrawn, ({ isRecreated }) => isRecreated === true).map(
    serving,
  ) as [LiveObject[], LiveObject[]];
  const recreated = new Set(deploy.members.filter(({ isRecreated }) => isRecreated).map(keyOf));
  const before = recreated.size > 0 ? direction.clearing : state;
  const alongside = [
    ...moveMarker(home, before, direction.swapped, 'swap'),
    ...leaving
      .filter((live) => !isCarried(addressOf(live), members))
      .map((live) => step('swap', live, [renameSql(live, sideName(addressOf(live), retired, members))])),
  ];
  const left = leftBehind(deploy.members, catalog);
  const context = new Context(catalog, {
    select: () => true,
    leave: [...left, ...leaving.map(({ name }) => name)],
    sides: {
      staged,
      retired,
      members: new Set(arriving.map(keyOf)),
      recreated,
      found: [...standing.values()],
      alongside,
      home,
      phases: direction.phases,
    },
  });
  const resources = [
    ...underOwnNames(copied, standing, staged, catalog),
    ...lateResources(deploy, staged, catalog, (object) => catalog.find(addressOf(object)) !== undefined),
  ];
  const { plan, work, phases, first } = draft(
    { declarations: declare(resources), renames: [], obsolete },
    context,
  );
  refuse(
    'the server would now refuse to rename these',
    copied.filter((member) => work.interrupted.has(keyOf(member))),
  );
  refuse(
    `the ${staged} copies of these no longer fit together`,
    copied.filter((member) => !work.staging.isReused(standing.get(member) as LiveObject)),
  );

  const steps = [
    ...first,
    ...moveMarker(home, state, before),
    ...markDone(stepsOf(phases, direction.phases), moveMarker(home, direction.swapped, direction.done)),
  ];
  return {
    ...plan,
    steps,
    notes: [
      ...plan.notes,
      ...privilegeNotes(steps, catalog),
      ...leftBehindNotes(left, 'Create it again after the swap.'),
    ],
  };
}

/** The steps that follow a swap, planned afresh: create what was dropped for it, and repoint the sinks. */
function settle(
  { staged, retired, done }: Direction,
  home: Name,
  { state, deploy }: Marker,
  catalog: Catalog,
): Plan {
  const late = lateResources(deploy, staged, catalog, () => false).map((resource) => {
    const live = 'name' in resource && !writesOut(resource) ? catalog.item(resource.name) : undefined;
    // What is back already lacks only its attachments.
    return live && live.kind !== 'unreadable' && 'name' in resource
      ? { ...asItStands(live), owner: resource.owner, comment: resource.comment, hooks: resource.hooks }
      : resource;
  });
  const known = new Set(deploy.late[staged].map(({ object }) => keyOf(object)));
  const sinks = [...onSide(deploy.members, retired, catalog)]
    .filter(([member]) => catalog.item(member.name))
    .flatMap(([member, old]) =>
      catalog
        .readersOf(old.name)
        .flatMap((live) =>
          live.kind === 'sink' && !known.has(keyOf(live)) ? { ...asItStands(live), from: member.name } : [],
        ),
    );
  const hooked = deploy.members.flatMap(({ name, afterHooks: after }) => {
    const live = after && catalog.item(name);
    return live && live.kind !== 'unreadable'
      ? { ...asItStands(live), hooks: { before: [], after: staged === 'green' ? after : [] } }
      : [];
  });
  const context = new Context(catalog, { select: () => true });
  const plan = planAligned(
    { declarations: declare([...late, ...sinks, ...hooked]), renames: [], obsolete: [] },
    context,
  );
  return { ...plan, steps: [...plan.steps, ...moveMarker(home, state, done)] };
}

/** What is waited for last cannot keep a deploy from being done. */
function markDone(steps: readonly Step[], marking: readonly Step[]): Step[] {
  const end = steps.findLastIndex(({ action }) => action !== 'wait') + 1;
  return steps.toSpliced(end, 0, ...marking);
}

/** A rollback takes owner and grants from the object that serves, or from a memo of it, and not from the marker. */
function lateResources(
  { late }: Deploy,
  side: Side,
  catalog: Catalog,
  serves: (object: Desired) => boolean,
): Resource[] {
  const remembered = new Set(
    scratchIn(catalog)
      .memos.flatMap(({ memo }) => memo.entries)
      .map(({ object }) => keyOf(object)),
  );
  return late[side].flatMap(({ object, settings }) => {
    const all = [object, ...settings];
    return side === 'blue' && (serves(object) || remembered.has(keyOf(object)))
      ? withoutPrivileges(all)
      : all;
  });
}

/** Going back restores definitions. Who may read them is as it was last set. */
function withoutPrivileges(resources: readonly Resource[]): Resource[] {
  return resources
    .filter(({ kind }) => kind !== 'grant')
    .map((resource) => (isObject(resource) ? { ...resource, owner: undefined } : resource));
}

function declare(resources: readonly Resource[]): Declaration[] {
  return resources.map((resource) => ({ resource, selected: true }));
}

/** The copies as a project would declare them, with what is attached to them. */
function underOwnNames(
  members: readonly Member[],
  standing: ReadonlyMap<Member, LiveObject>,
  side: Side,
  catalog: Catalog,
): Resource[] {
  const names = new Map([...standing].map(([member, live]) => [keyOf(live), member.name]));
  return members.flatMap((member) => {
    const live = standing.get(member);
    if (!live || live.kind === 'unreadable') return [];
    const [cluster] = names.get(keyOf({ kind: 'cluster', name: [clusterOf(live) ?? ''] })) ?? [];
    const object: Desired = {
      ...retarget(asItStands(live), (name) => names.get(itemKey(name)) ?? name),
      name: member.name,
      ...(cluster !== undefined && { cluster }),
      ...(side === 'green' && member.afterHooks && { hooks: { before: [], after: member.afterHooks } }),
    };
    const all = [object, ...inheritance(live, catalog).map((setting) => attachTo(setting, member.name))];
    return side === 'blue' ? withoutPrivileges(all) : all;
  });
}

/** What is in a swapped schema or cluster, on either side, without being a member or an index on one. */
function newcomers(
  { members }: Deploy,
  standing: ReadonlyMap<Member, LiveObject>,
  catalog: Catalog,
): LiveObject[] {
  const both = [...members, ...standing.values()];
  const keys = new Set(both.map(keyOf));
  return both
    .flatMap((container) => contentsOf(container, catalog))
    .filter((live) => !keys.has(keyOf(live)) && !(live.kind === 'index' && keys.has(itemKey(live.on))));
}

function partition<T>(values: readonly T[], test: (value: T) => boolean): [T[], T[]] {
  return [values.filter(test), values.filter((value) => !test(value))];
}
