import { groupBy } from '../../collections';
import { inputsOf, keyOf, type Source } from '../../model';
import { type Amendment, amendmentSteps } from '../dependents/replacement-views';
import { type Kept, shown } from '../compare/changes';
import type { Build } from '../context';
import { isRepointing } from '../kinds/sink';
import {
  createStep,
  exportSteps,
  type Placement,
  sourceKeyOf,
  subsourceBatches,
} from '../steps/create-steps';
import { isProvable } from '../kinds/traits';
import { inDependencyOrder, rankOf } from '../order';
import type { Step } from '../plan-types';
import type { Staging } from '../dependents/staging';
import { step } from '../steps/step';
import type { PhaseInput } from './phase';
import { preHookSteps } from '../steps/hooks';

/** Everything that is created, staged or altered while the old objects still serve. `records` come before any item. */
export function stageSteps(input: PhaseInput, records: readonly Step[]): Step[] {
  const { builds, kept, amendments, attacher } = input;
  const work = inDependencyOrder<Build | Kept | Amendment>(
    [...builds, ...kept, ...amendments],
    ({ object }) => object,
    ({ object }) => inputsOf(object),
  );
  const exportsBySource = groupBy(builds, sourceKeyOf);
  const sources = new Map(
    builds.flatMap((build) => (build.object.kind === 'source' ? [[keyOf(build.object), build]] : [])),
  );

  const stepsFor = (entry: Build | Kept | Amendment): Step[] => {
    if ('replacement' in entry) return amendmentSteps(entry, input);
    if ('mismatches' in entry) return alterSteps(entry, input);
    const [sourceKey] = sourceKeyOf(entry);
    if (sourceKey === undefined)
      return objectSteps(entry, exportsBySource.get(keyOf(entry.object)) ?? [], input);
    const siblings = exportsBySource.get(sourceKey) ?? [];
    return siblings[0] === entry ? siblingSteps(siblings, sources.get(sourceKey), input) : [];
  };
  const ranked = (from: number, to: number): Step[] =>
    work.filter(({ object }) => rankOf(object.kind) >= from && rankOf(object.kind) < to).flatMap(stepsFor);

  // Memberships come before the owners that need them, and default privileges before the items that they cover.
  return [
    ...ranked(0, rankOf('cluster')),
    ...attacher.forKinds('membership', 'grant', 'parameter'),
    ...ranked(rankOf('cluster'), rankOf('secret')),
    ...attacher.forKinds('default-privilege'),
    ...records,
    ...ranked(rankOf('secret'), Infinity),
  ];
}

/** A sink is repointed only once its new input has its name. */
function alterSteps({ object, live, mismatches }: Kept, { attacher, postHooks }: PhaseInput): Step[] {
  const inPlace = mismatches.filter((mismatch) => !isRepointing(mismatch));
  const statements = [...new Set(inPlace.flatMap(({ alter }) => alter ?? []))];
  const altered =
    statements.length > 0 ? [step('alter', live, statements, { differences: inPlace.map(shown) })] : [];
  return [...altered, ...attacher.forKept(object, live), ...postHooks.resume(object, live)];
}

function objectSteps(build: Build, exports: readonly Build[], input: PhaseInput): Step[] {
  const { staging, interrupted, attacher, postHooks, context } = input;
  const { object } = build;
  const placement = place(build, staging);
  const reused = staging.reused(object);
  if (interrupted.has(keyOf(object))) {
    // The copy only proves the definition, before the old object is dropped to make room.
    return isProvable(object) && !reused ? [...preHookSteps(build), createStep(placement, [], context)] : [];
  }

  const [subsources = []] = bornWith(build, staging)
    ? subsourceBatches(exports.map((sibling) => place(sibling, staging)))
    : [];
  const isUnstaged = (each: Build): boolean => !staging.has(each.object);
  const created = reused
    ? []
    : [
        ...preHookSteps(build),
        ...[build, ...exports].filter(isUnstaged).flatMap((each) => postHooks.announce(each)),
        createStep(placement, subsources, context),
      ];
  const reason = 'its tables are known once it exists; what follows is planned again then';
  return [
    ...created,
    ...attacher.forBuild(build, placement.placed, reused),
    ...(build.listing === 'deferred' ? [step('deferred', object, [], { reason })] : []),
    ...(!reused && object.kind === 'source' && object.syntax === 'tables'
      ? lookAtColumns(exports, input)
      : []),
    ...(staging.has(object) ? [] : postHooks.run(object)),
  ];
}

/** Whether a source's own statement lists its subsources. */
function bornWith(source: Build | undefined, staging: Staging): boolean {
  const object = source?.object;
  return (
    object?.kind === 'source' &&
    !object.selection &&
    source?.listing !== 'deferred' &&
    !staging.reused(object)
  );
}

function siblingSteps(siblings: readonly Build[], sourceBuild: Build | undefined, input: PhaseInput): Step[] {
  const { staging, attacher, postHooks, transactions, context } = input;
  const placements = siblings.map((build) => place(build, staging));
  const missing = placements.filter(({ build }) => !staging.reused(build.object));
  const unstaged = siblings.filter(({ object }) => !staging.has(object));
  const sourceName = siblings[0]?.object.kind === 'export' ? siblings[0].object.source : [];
  const found = sourceBuild?.object ?? context.catalog.item(sourceName);
  const source: Source | undefined = found?.kind === 'source' ? found : undefined;
  const attach = (some: readonly Placement[]): Step[] =>
    some.flatMap(({ build, placed }) => attacher.forBuild(build, placed, staging.reused(build.object)));
  return [
    ...missing.flatMap(({ build }) => preHookSteps(build)),
    // Those of a new source were announced with it.
    ...(sourceBuild ? [] : unstaged.flatMap((build) => postHooks.announce(build))),
    ...exportSteps(missing, source, bornWith(sourceBuild, staging), transactions, context),
    ...attach(placements.filter(({ build }) => !staging.has(build.object))),
    ...unstaged.flatMap(({ object }) => postHooks.run(object)),
    ...lookAtColumns(
      missing.map(({ build }) => build),
      input,
    ),
    ...attach(placements.filter(({ build }) => staging.has(build.object))),
  ];
}

/** Which columns the upstream has gained shows only once a source or an export has been made from it. */
function lookAtColumns(exports: readonly Build[], { context }: PhaseInput): Step[] {
  const first = exports.find(({ object }) => object.kind === 'export' && object.leftOut !== undefined);
  if (!first || context.scope.newColumns) return [];
  const reason = 'what follows is planned again, to leave out any column that the upstream has gained';
  return [step('deferred', first.object, [], { reason })];
}

function place(build: Build, staging: Staging): Placement {
  return { build, placed: staging.place(build.object) };
}
