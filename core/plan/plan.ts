import type { Catalog } from '../catalog/catalog';
import type { LiveObject } from '../catalog/live';
import { sortedBy, uniqueBy } from '../collections';
import { formatName, inputsOf, keyOf, type Project, type Setting, subjectOf } from '../model';
import { align } from './align/align';
import { Attacher } from './steps/attacher';
import { findChanges } from './compare/changes';
import { Context, type Declaration, declaresObject, declaresSetting } from './context';
import { fingerprint } from './checks/fingerprint';
import { checkInputs } from './compare/inputs';
import { isProvable } from './kinds/traits';
import { noteLimits } from './checks/limits';
import { inDependencyOrder } from './order';
import { type Plan, PLAN_FORMAT_VERSION, type Scope, type Step } from './plan-types';
import { privilegeNotes } from './checks/privileges/missing';
import { findDrops } from './steps/removals';
import { planRenames } from './resolve/renames';
import { resolve } from './resolve/resolve';
import { liveSettings, twinOf } from './steps/settings';
import { Transactions } from './steps/step';
import { gatherWork, type Work } from './dependents/work';
import { type PhaseInput, type Phases, stepsOf } from './phases/phase';
import { findDoomed } from './compare/doomed';
import { abandon } from './dependents/leftovers';
import { MemoNames } from './dependents/memo';
import { writePhases } from './phases';
import { PostHooks } from './steps/hooks';
import { finishFreeingNames, freeNames } from './strategies/free-names';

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
  const isOurs = new Set(aligned.declarations.filter(declaresObject).map(({ resource }) => keyOf(resource)));
  return unfinished(isOurs, context) ?? draft(aligned, context).plan;
}

/** A cutover or a deploy cannot go on while the views that block it are half rebuilt. */
function unfinished(ours: ReadonlySet<string>, context: Context): Plan | undefined {
  const { holdsPredecessors, continuesCutover } = context.strategy;
  return holdsPredecessors || continuesCutover ? finishFreeingNames(ours, context, planAligned) : undefined;
}

/** A plan with its workings, for a caller that needs to know of the phases that its strategy left out. */
export interface Draft {
  readonly plan: Plan;
  readonly work: Work;
  readonly phases: Phases;
  /** What has to come before the swap's own plan: see `freeNames`. */
  readonly first: readonly Step[];
}

export function draft(aligned: Aligned, context: Context): Draft {
  const { declarations, renames, obsolete } = aligned;
  const { strategy } = context;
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

  const notesBefore = context.notes.length;
  const again = (next: Aligned): Draft => {
    context.notes.length = notesBefore;
    return draft(next, context);
  };
  const changes = findChanges(objects, context);
  checkInputs(
    [...[...changes.builds.values(), ...changes.kept.values()].map(({ object }) => object), ...settings],
    declarations,
    context,
  );
  const doomed = findDoomed([...findDrops(context), ...obsolete], objects, context);
  const work = gatherWork(changes, objects, doomed, context);
  const { builds, staging, interrupted } = work;
  const abandoning = abandon(work.stale, context);
  if (abandoning.length > 0) return again({ ...aligned, renames: [...renames, ...abandoning] });
  if (strategy.holdsPredecessors && work.blockers.size > 0) {
    for (const { id } of work.blockers.keys()) context.rebuiltFirst.add(id);
    return again(aligned);
  }

  const memoNames = new MemoNames(context.catalog);
  const input: PhaseInput = {
    ...work,
    kept: [...changes.kept.values()],
    attacher: new Attacher(settings, work.remembered, context),
    // A plan that takes objects as they stand does not know their hooks, which stay due.
    postHooks: new PostHooks(strategy.continuesCutover || strategy.freesNames ? [] : work.memos, memoNames),
    memoNames,
    transactions: new Transactions(Math.max(0, ...renames.map(({ transaction = 0 }) => transaction))),
    context,
  };
  const { phases, touched: moving } = writePhases(input, renames, doomed);
  context.check();
  const first = freeNames(
    objects.map(({ resource }) => resource),
    builds,
    context,
    planAligned,
  );
  const own = stepsOf(phases, strategy.phases);
  const steps = strategy.phases.includes('swap') ? [...first, ...own] : own;

  const altered = new Set(
    steps.filter(({ action, kind }) => action === 'alter' || kind === 'grant').map(({ name }) => name),
  );
  const touched = [
    ...moving,
    ...input.kept.map(({ live }) => live).filter(({ name }) => altered.has(formatName(name))),
  ];
  // A strategy with a record of its own adds steps for it, and then checks them all.
  if (!context.strategy.home) context.notes.push(...privilegeNotes(own, context.found));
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
    first,
  };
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
