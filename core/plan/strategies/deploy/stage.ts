import type { Catalog } from '../../../catalog/catalog';
import { RefusedError } from '../../../errors';
import {
  formatName,
  isObject,
  itemKey,
  keyOf,
  type Name,
  parentOf,
  type Project,
  type Resource,
  sameName,
} from '../../../model';
import { type Changes, findChanges } from '../../compare/changes';
import { isAllowed } from '../../checks/consent';
import { isRepointing } from '../../kinds/sink';
import { Context, declaresObject, declaresSetting } from '../../context';
import { digest } from '../../checks/fingerprint';
import { checkInputs } from '../../compare/inputs';
import { type Aligned, alignProject, draft } from '../../plan';
import type { Note, Plan, Scope } from '../../plan-types';
import { isScratch } from '../../scratch';
import { hazard } from '../../steps/step';
import { changedSince } from './basis';
import { planCleanup } from './cleanup';
import { chooseLayout } from './layout';
import {
  checkNamesFree,
  checkNoRival,
  type Deploy,
  dropMarker,
  type Marker,
  moveMarker,
  onSide,
  readMarker,
  writeMarker,
  wrongState,
} from './marker';
import { leftBehind, leftBehindNotes, phasePlan } from './phase';
import { recordOf } from './record';
import { isReproducible, writesOut } from '../../kinds/traits';
import { stepsOf } from '../../phases/phase';
import { privilegeNotes } from '../../checks/privileges/missing';
import { withTwinDefaults } from './twins';

const WAITING =
  'Its SQL or its contract depends on inputs that change, so it is planned once they are staged.';

export interface StageRequest {
  readonly home: Name;
  readonly project: Project;
  readonly scope: Scope;
  readonly allow: readonly string[];
  /** Models whose definitions are known only once their inputs are staged. With any, the staging stays unfinished. */
  readonly waiting: readonly Name[];
  /** Clean up after a promoted deploy, if there is another to stage. */
  readonly supersedes: boolean;
  readonly tag?: string;
}

export interface StagePlan {
  readonly plan: Plan;
  /** What promoting it will do. */
  readonly promotion: Plan;
  /** Absent if nothing has to change sides. */
  readonly deploy?: Deploy;
}

/** Builds the green side: the replacement routine, up to the point where the successors are staged. */
export function planStage(request: StageRequest, catalog: Catalog): StagePlan {
  const staged = stageOrResume(request, catalog);
  const { plan, promotion, deploy } = staged;
  // It would be of no use to stage what our role may not promote, or clean up.
  const notes = [
    ...plan.notes,
    ...privilegeNotes(
      [...plan.steps, ...promotion.steps, ...(deploy ? [dropMarker(request.home, false)] : [])],
      catalog,
    ),
  ];
  return { ...staged, plan: { ...plan, notes } };
}

function stageOrResume(request: StageRequest, catalog: Catalog): StagePlan {
  const marker = readMarker(request.home, catalog);
  if (!marker) return stageBeside(undefined, request, catalog);
  const { state, deploy } = marker;
  const afresh = (): StagePlan => {
    const { steps, dropped } = planCleanup(request.home, catalog);
    const staged = stageBeside(undefined, request, catalog.afterDrops(dropped));
    return { ...staged, plan: { ...staged.plan, steps: [...steps, ...staged.plan.steps] } };
  };

  if (state === 'promoted') {
    if (!changesSides(findDeployChanges(request, catalog).changes))
      return stageBeside(undefined, request, catalog);
    if (request.supersedes) return afresh();
    throw wrongState(marker);
  }
  // A copy has what its original had when it was made, so after a change to one, no copy is trusted.
  const isResumable =
    ['staging', 'staged', 'rolled_back'].includes(state) &&
    changedSince(deploy, catalog).every((key) => !deploy.basis[key]);
  const resumed = isResumable ? stageBeside(marker, request, catalog) : undefined;
  return resumed?.deploy ? resumed : afresh();
}

function changesSides({ builds, kept }: Changes): boolean {
  return (
    [...builds.values()].some(({ object }) => isReproducible(object) || writesOut(object)) ||
    [...kept.values()].some(({ mismatches }) => mismatches.some(isRepointing))
  );
}

function findDeployChanges(
  { project, scope }: StageRequest,
  catalog: Catalog,
): { aligned: Aligned; changes: Changes; context: Context } {
  const context = new Context(catalog, { ...scope, leaveFailingReaders: false });
  const aligned = alignProject({ resources: project.resources.map(withoutRename) }, context);
  const changes = findChanges(aligned.declarations.filter(declaresObject), context);
  refuseShared(aligned, changes);
  const settings = aligned.declarations.filter(declaresSetting).filter(({ selected }) => selected);
  const objects = [...changes.builds.values(), ...changes.kept.values()].map(({ object }) => object);
  checkInputs([...objects, ...settings.map(({ resource }) => resource)], aligned.declarations, context);
  return { aligned, changes, context };
}

/** A rename would take a name from its readers at staging, so a view is built under its new name instead. */
function withoutRename(resource: Resource): Resource {
  return isObject(resource) && resource.renamedFrom && isReproducible(resource)
    ? { ...resource, renamedFrom: undefined }
    : resource;
}

/** Ingestion is shared by both sides, so there is no second copy in which to change it. */
function refuseShared({ renames, obsolete }: Aligned, { builds }: Changes): void {
  const shared = [...builds.values()].filter(({ object, old, listing }) => {
    const canStand = writesOut(object)
      ? old?.kind === object.kind
      : isReproducible(object) &&
        old &&
        (isReproducible(old) || (old.kind === 'table' && object.kind === 'table'));
    return listing ?? (old && !canStand);
  });
  const names = [
    ...renames.map(({ name }) => name),
    ...[...shared.map(({ object }) => object), ...obsolete].map(({ name }) => formatName(name)),
  ];
  if (names.length === 0) return;
  throw new RefusedError(
    `A deploy copies views, indexes and seeds, and shares all else with production, so it cannot make the change to ${names.join(', ')}. ` +
      'Make that change first, with `headwater apply --select`, or leave it out with --exclude.',
  );
}

function stageBeside(earlier: Marker | undefined, request: StageRequest, catalog: Catalog): StagePlan {
  const { home, allow, waiting } = request;
  const { aligned, changes, context } = findDeployChanges(request, catalog);
  const keys = new Set(aligned.declarations.filter(declaresObject).map(({ resource }) => keyOf(resource)));
  const isDeclared = (name: Name): boolean =>
    keys.has(itemKey(name)) || context.scope.declared?.(name) === true;
  const outsiders = catalog
    .entries()
    .filter(({ type, name }) => type.endsWith('view') && !isScratch(name) && !isDeclared(name))
    .map(({ name }) => name)
    .filter((name) => !isAllowed(allow, hazard('rebuilds-undeclared', name)));
  const found = new Set(onSide(earlier?.deploy.members ?? [], 'green', catalog).values());
  const project = { isDeclared, isDropped: () => false };
  const layout = chooseLayout({ changes, project, context, found, staying: [...outsiders, ...waiting] });

  const settings = aligned.declarations
    .filter(declaresSetting)
    .filter(({ selected }) => selected)
    .map(({ resource }) => resource);
  const deploy = {
    ...recordOf(layout, changes, settings, catalog),
    ...(request.tag && { tag: request.tag }),
  };
  checkNoRival(home, deploy, catalog);
  checkNamesFree(deploy, found, catalog);
  const sides = {
    staged: 'green',
    retired: 'blue',
    members: layout.members,
    found: [...found],
    filled: filledSeeds(earlier, deploy),
    home,
    phases: ['prepare', 'stage', 'retire'],
  } as const;
  const staging = new Context(catalog, { ...context.scope, leave: layout.leave, sides, assumeInputs: true });
  staging.notes.push(...context.notes);
  const schemas = deploy.members.filter(({ kind }) => kind === 'schema').map(({ name }) => name);
  const declarations = withTwinDefaults(aligned.declarations, schemas, catalog);
  const { plan, work, phases, first } = draft({ ...aligned, declarations }, staging);
  const memos = work.memos.filter(({ view, memo }) => !memo.hooks && !sameName(parentOf(view.name), home));
  const [unfinished] = [...work.retired.map(({ live }) => live), ...memos.map(({ view }) => view)];
  if (unfinished) {
    throw new RefusedError(
      `An apply left ${formatName(unfinished.name)} behind. Finish it with \`headwater apply\` before deploying.`,
    );
  }

  const { steps } = plan;
  const promotion = phasePlan([...first, ...stepsOf(phases, ['await', 'swap', 'repoint'])], [], catalog);
  const waits = waiting.map((name): Note => ({
    code: 'in-progress',
    object: formatName(name),
    message: WAITING,
  }));
  if (deploy.members.length + deploy.late.green.length === 0)
    return { plan: { ...plan, steps, notes: [...plan.notes, ...waits] }, promotion };

  const left = leftBehind(deploy.members, catalog).filter((name) => !isDeclared(name));
  const notes = [
    ...plan.notes,
    ...waits,
    ...leftBehindNotes(left, 'To take it along as it stands, stage with --allow rebuilds-undeclared:NAME.'),
  ];
  const state = waiting.length > 0 ? 'staging' : 'staged';
  const isRecorded = earlier !== undefined && digest(earlier.deploy) === digest(deploy);
  if (isRecorded && steps.length === 0)
    return { plan: { ...plan, steps: moveMarker(home, earlier.state, state), notes }, promotion, deploy };
  // The marker lists all that is green at every moment: what it no longer lists goes first, and what is new after it.
  const discards = steps.filter(
    ({ action, phase, kind }) => action === 'drop' && phase === 'prepare' && kind !== 'grant',
  );
  const marked = [
    ...moveMarker(home, earlier?.state ?? 'staging', 'staging'),
    ...discards,
    ...(isRecorded ? [] : writeMarker(home, deploy, catalog)),
    ...steps.filter((step) => !discards.includes(step)),
    ...moveMarker(home, 'staging', state),
  ];
  return { plan: { ...plan, steps: marked, notes }, promotion, deploy };
}

/** Only a finished staging is known to have inserted every row. */
function filledSeeds(earlier: Marker | undefined, { members }: Deploy): Set<string> {
  const before = new Map(
    earlier?.state === 'staging' ? [] : earlier?.deploy.members.map((member) => [keyOf(member), member.rows]),
  );
  return new Set(
    members
      .filter((member) => member.rows !== undefined && member.rows === before.get(keyOf(member)))
      .map(keyOf),
  );
}
