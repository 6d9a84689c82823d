import type { Catalog } from '../catalog/catalog';
import type { LiveObject } from '../catalog/live';
import { sortedBy, uniqueBy } from '../collections';
import { formatName, inputsOf, keyOf, type Project, type Setting, subjectOf } from '../model';
import { align } from './align/align';
import { Attacher } from './steps/attacher';
import { stageSteps } from './phases/stage';
import { findChanges } from './compare/changes';
import { Context, type Declaration, declaresObject, declaresSetting, type Desired } from './context';
import { fingerprint } from './checks/fingerprint';
import { checkInputs } from './compare/inputs';
import { isProvable } from './kinds/traits';
import { noteLimits } from './checks/limits';
import { inDependencyOrder } from './order';
import { type Plan, PLAN_FORMAT_VERSION, type Scope, type Step } from './plan-types';
import { privilegeNotes } from './checks/privileges/missing';
import { findDrops, type Removal, removalSteps, withoutBlocked, withParts } from './steps/removals';
import { planRenames } from './resolve/renames';
import { swapSteps } from './phases/swap';
import { resolve } from './resolve/resolve';
import { rowSteps } from './steps/seed-rows';
import { liveSettings, twinOf } from './steps/settings';
import { Transactions } from './steps/step';
import { findStrays } from './compare/strays';
import { gatherWork, type Work } from './dependents/work';
import { awaitSteps } from './phases/await';
import { type PhaseInput, type Phases, stepsOf } from './phases/phase';
import { findRepointed, repointSteps } from './phases/repoint';

/** A project in the server's names and forms, with what it took to get it there. */
export interface Aligned {
  readonly declarations: readonly Declaration[];
  /** Renames that come before all else. The context's catalog is as it is after them. */
  readonly renames: readonly Step[];
  /** Live objects that go without a successor. */
  readonly obsolete: readonly LiveObject[];
}

/** The steps that take the live catalog to the project. Pure: the same inputs give the same plan. */
export function plan(project: Project, catalog: Catalog, scope: Scope = {}): Plan {
  const context = new Context(catalog, scope);
  return planAligned(alignProject(project, context), context);
}

export function alignProject(project: Project, context: Context): Aligned {
  const resolved = resolve(project, context);
  const { steps, abandoned } = planRenames(resolved, context);
  const { declarations, obsolete } = align(resolved, context);
  return { declarations, renames: steps, obsolete: [...abandoned, ...obsolete] };
}

export function planAligned(aligned: Aligned, context: Context): Plan {
  return draft(aligned, context).plan;
}

/** A plan with its workings, for a caller that needs to know of the phases that its strategy left out. */
export interface Draft {
  readonly plan: Plan;
  readonly work: Work;
  readonly phases: Phases;
}

export function draft({ declarations, renames, obsolete }: Aligned, context: Context): Draft {
  const objects = declarations.filter(declaresObject);
  const settings = declarations
    .filter(declaresSetting)
    .filter(({ selected }) => selected)
    .map(({ resource }) => resource);
  // A cycle is an error even where it is not selected.
  inDependencyOrder(
    objects,
    ({ resource }) => resource,
    ({ resource }) => inputsOf(resource),
  );

  const changes = findChanges(objects, context);
  checkInputs(
    [...[...changes.builds.values(), ...changes.kept.values()].map(({ object }) => object), ...settings],
    declarations,
    context,
  );
  const doomed = findDoomed([...findDrops(context), ...obsolete], objects, context);
  const work = gatherWork(changes, objects, doomed, context);
  const { builds, staging, interrupted } = work;
  const attacher = new Attacher(settings, work.remembered, context);
  const input: PhaseInput = {
    ...work,
    kept: [...changes.kept.values()],
    attacher,
    transactions: new Transactions(renames.at(-1)?.transaction),
    context,
  };

  const staged = stageSteps(input);
  const sinks = findRepointed(input, [...work.retired.map(({ live }) => live), ...work.held]);
  const leaving = [...doomed, ...work.retired];
  const swap = swapSteps(input, leaving);
  const letsGo = (live: LiveObject): boolean =>
    interrupted.has(keyOf(live)) ||
    work.stale.some((removal) => removal.live === live) ||
    sinks.some((sink) => sink === live) ||
    (changes.kept.get(keyOf(live))?.mismatches.length ?? 0) > 0 ||
    work.amendments.some(({ old }) => old === live);
  const removals = withoutBlocked(
    [...leaving.filter(({ live }) => !interrupted.has(keyOf(live))), ...swap.removals],
    letsGo,
    context,
  );
  const phases: Phases = {
    prepare: [
      ...renames,
      ...removalSteps(withoutBlocked(work.stale, () => false, context)),
      ...attacher.revocations(),
      ...rowSteps(input),
    ],
    stage: [...staged, ...attacher.forOthers()],
    await: awaitSteps(input),
    swap: swap.steps,
    repoint: repointSteps(sinks, input),
    retire: [...removalSteps(removals), ...removalSteps(work.memos)],
  };
  const steps = stepsOf(phases, context.strategy.phases);
  context.check();

  const altered = new Set(
    steps.filter(({ action, kind }) => action === 'alter' || kind === 'grant').map(({ name }) => name),
  );
  const touched = [
    ...[...builds, ...work.amendments].flatMap(({ old }) => old ?? []),
    ...removals.map(({ live }) => live),
    ...sinks,
    ...input.kept.map(({ live }) => live).filter(({ name }) => altered.has(formatName(name))),
  ];
  // A strategy with a record of its own adds steps for it, and then checks them all.
  if (!context.strategy.home) context.notes.push(...privilegeNotes(steps, context.found));
  const created = builds
    .map(({ object }) => object)
    .filter((object) => !staging.reused(object) && !(interrupted.has(keyOf(object)) && !isProvable(object)));
  noteLimits(
    created,
    work.stale.map(({ live }) => live),
    settings,
    context,
  );
  noteTwins(settings, input);
  const notes = sortedBy(
    uniqueBy(context.notes, (note) => JSON.stringify(note)),
    ({ object, code }) => `${object} ${code}`,
  );
  return {
    plan: { formatVersion: PLAN_FORMAT_VERSION, ...fingerprint(touched, context.catalog), steps, notes },
    work,
    phases,
  };
}

/** What is to go without a successor: on request, or as a stray. */
function findDoomed(
  requested: readonly LiveObject[],
  objects: readonly Declaration<Desired>[],
  context: Context,
): Removal[] {
  const { scope } = context;
  const wanted = new Set(objects.filter(({ selected }) => selected).map(({ resource }) => keyOf(resource)));
  const strays = scope.prune === true || !scope.select ? findStrays(objects, context) : [];
  const removals = [
    ...requested.map((live): Removal => ({
      live,
      why: 'drop',
      hazards: context.strategy.hazardsOf(live, 'drop'),
    })),
    ...(scope.prune ? strays : []).map((live): Removal => ({ live, why: 'stray' })),
  ];
  const doomed = uniqueBy(withParts(removals, context), ({ live }) => keyOf(live)).filter(
    ({ live }) => !wanted.has(keyOf(live)),
  );
  const going = new Set(doomed.map(({ live }) => live));
  for (const { name } of strays.filter((live) => !going.has(live))) {
    context.note(
      'stray',
      name,
      'The project does not declare this. It stays until `headwater apply --prune`, with consent.',
    );
  }
  return doomed;
}

function noteTwins(settings: readonly Setting[], { kept, context }: PhaseInput): void {
  const { catalog } = context;
  const onTwin = [
    ...settings
      .filter((setting) => !catalog.setting(setting) && liveSettings(setting, catalog).length > 0)
      .flatMap((setting) => subjectOf(setting) ?? []),
    ...kept
      .filter(
        ({ object, live }) =>
          typeof object.comment === 'string' &&
          live.comment === null &&
          twinOf(live.name, catalog)?.comment === object.comment,
      )
      .map(({ live }) => live),
  ];
  for (const { name } of onTwin) {
    context.note(
      'on-progress',
      name,
      "The server's migration swapped this source with its progress, so its grants or comment now sit on the other name.",
    );
  }
}
