import type { LiveObject } from '../../catalog/live';
import { reachable } from '../../collections';
import { addressOf, formatName, inputsOf, itemKey, keyOf, sameName, type Sink } from '../../model';
import { inheritance } from '../steps/attachments';
import type { Workshop } from './build-steps';
import { shown } from '../compare/changes';
import type { Build } from '../context';
import { createStep, hookSteps } from '../steps/create-steps';
import { isProvable, retiredName } from '../dependents/interruptions';
import { createSql } from '../kinds';
import { repointSink } from '../kinds/sink';
import { memoView } from '../dependents/memo';
import type { Step } from '../plan-types';
import { asItStands } from '../dependents/readers';
import { type Removal, removalSteps } from '../steps/removals';
import { renameSql } from '../resolve/renames';
import { baseName, scratchName } from '../scratch';
import { sqlTarget } from '../server-kind';
import { isCarried } from '../strategies/sides';
import { hazard, step } from '../steps/step';

/**
 * The one replacement routine, from the point where the successors are staged: await them, clear away what cannot
 * be renamed, swap the names in one transaction, restore what was cleared, and repoint the sinks.
 * The predecessors are retired last, with the plan's other removals.
 */
export interface Replacement {
  readonly steps: readonly Step[];
  /** The predecessors, under their retired names, and the memo. */
  readonly removals: readonly Removal[];
}

export function replacementSteps(
  workshop: Workshop,
  doomed: readonly Removal[],
  sinks: readonly (Sink & LiveObject)[],
): Replacement {
  const { builds, staging, interrupted, context } = workshop;
  const isInterrupted = ({ object }: Build): boolean => interrupted.has(keyOf(object));
  const swapped = builds.filter((build) => staging.has(build.object) && !isInterrupted(build));
  const recreated = builds.filter(isInterrupted);
  const clearing = clearingSteps(recreated, doomed, workshop);
  const keeps = context.scope.predecessors === 'keep';
  const retired = (keeps ? [] : swapped).flatMap(({ object, old }): Removal[] =>
    old ? [{ live: old, why: 'retire', as: retiredName(old, context), isSeed: isSeed(object) }] : [],
  );
  return {
    steps: [
      ...awaitSteps(swapped, builds, workshop),
      ...(keeps ? swapped.flatMap(verifySteps) : []),
      ...clearing.steps,
      ...swapSteps(swapped, workshop),
      ...swapped.flatMap((build) => hookSteps(build, 'after')),
      ...recreated.flatMap((build) => restoreSteps(build, workshop)),
      ...repointSteps(sinks, workshop),
    ],
    removals: [...retired, ...clearing.removals],
  };
}

export function isSeed(object: Build['object'] | undefined): boolean {
  return object?.kind === 'table' && object.rows !== undefined;
}

/** A successor takes the name only when it can answer, which it cannot while a new input is still loading. */
function awaitSteps(
  swapped: readonly Build[],
  builds: readonly Build[],
  { interrupted, staging }: Workshop,
): Step[] {
  const byKey = new Map(builds.map((build) => [keyOf(build.object), build]));
  const needed = reachable(
    builds.filter(({ old }) => old),
    ({ object }) => inputsOf(object).flatMap((name) => byKey.get(itemKey(name)) ?? []),
  );
  const staged = new Set(swapped);
  return builds
    .filter((build) => needed.has(build) && !interrupted.has(keyOf(build.object)))
    .flatMap((build) => {
      const { object } = build;
      const ingests = object.kind === 'export' || object.primary !== undefined;
      if (!ingests && object.kind !== 'materialized-view' && object.kind !== 'index') return [];
      const awaits = staged.has(build) ? staging.nameOf(addressOf(object)) : object.name;
      return step('wait', object, [], {
        awaits,
        reason: ingests ? 'until its snapshot is complete' : 'until it is hydrated',
      });
    });
}

/** Two exports of one source advance together, so at any one time they must hold as many rows. */
function verifySteps({ object, old }: Build): Step[] {
  if (object.kind !== 'export' || old?.kind !== 'export' || !sameName(object.source, old.source)) return [];
  return [
    step('verify', old, [], {
      compares: [old.name, scratchName(object.name, 'next')],
      reason: 'columns and row counts',
    }),
  ];
}

function clearingSteps(
  recreated: readonly Build[],
  doomed: readonly Removal[],
  workshop: Workshop,
): Replacement {
  const { builds, staging, interrupted, context } = workshop;
  const { catalog } = context;
  const proofs = recreated
    .filter(({ object }) => staging.reused(object) ?? isProvable(object))
    .toReversed()
    .map(({ object }) =>
      step('drop', staging.place(object), [`DROP ${sqlTarget(staging.place(object))}`], {
        reason: 'it has proved the definition',
      }),
    );

  const olds = recreated.flatMap(({ old }) => (old && old.kind !== 'unreadable' ? old : []));
  const undeclared = recreated.some(
    ({ old, standing }) => old && (standing ?? old.comment ?? old.owner !== catalog.session.role),
  );
  const entries = olds.map((old) => ({ object: asItStands(old), settings: inheritance(old, catalog) }));
  const causes = builds.filter(({ standing }) => !standing).map(({ object }) => object.name);
  const [first] = olds;
  // A deploy's marker is its memo.
  const memo =
    first && !context.scope.sides && (undeclared || entries.some(({ settings }) => settings.length > 0))
      ? memoView(first.name, { causes, entries }, catalog)
      : undefined;

  const cleared = [
    ...recreated.flatMap(({ object, old }): Removal[] =>
      old ? [{ live: old, why: 'retire', isSeed: isSeed(object) }] : [],
    ),
    ...doomed.filter(({ live }) => interrupted.has(keyOf(live))),
  ];
  const consequences = new Map(olds.map((old) => [formatName(old.name), old]));
  const drops = removalSteps(cleared).map((drop): Step => {
    const old = consequences.get(drop.name);
    if (!old) return drop;
    const hazards = [...drop.hazards, hazard(old.kind === 'sink' ? 'sink-diverges' : 'interrupts', old.name)];
    return { ...drop, hazards, reason: interrupted.get(keyOf(old)) };
  });
  const reason = 'it records what must come back, in case this run is killed';
  return {
    steps: [...proofs, ...(memo ? [step('create', memo, [createSql(memo)], { reason })] : []), ...drops],
    removals: memo ? [{ live: { ...memo, id: '', reads: [], shape: [] }, why: 'discard' }] : [],
  };
}

/** Every old name is vacated before any is taken, since a view may mention neither. */
function swapSteps(swapped: readonly Build[], { staging, transactions, context }: Workshop): Step[] {
  const { members, alongside = [] } = context.scope.sides ?? {};
  // Schemas move last, since the items' renames were checked against the schemas' names as they are.
  const renamed = swapped
    .filter(({ object }) => !isCarried(addressOf(object), members))
    .toSorted((a, b) => b.object.name.length - a.object.name.length);
  return transactions.together([
    ...alongside,
    ...renamed.flatMap(({ old }) =>
      old ? step('swap', old, [renameSql(old, retiredName(old, context))]) : [],
    ),
    ...renamed.map(({ object }) => step('swap', object, [renameSql(staging.place(object), object.name)])),
  ]);
}

function restoreSteps(build: Build, { attacher, context }: Workshop): Step[] {
  const { object } = build;
  const unproved = !isProvable(object);
  const { rebuilds, differences, hazards, ...created } = createStep({ build, placed: object }, [], context);
  return [
    ...(unproved ? hookSteps(build, 'before') : []),
    unproved ? { ...created, differences, hazards } : { ...created, action: 'create', hazards: [] },
    ...attacher.forBuild(build, object),
    ...hookSteps(build, 'after'),
  ];
}

/** The sinks that must follow: declared with another input, or left on one that is replaced or retired. */
export function findRepointed(workshop: Workshop, retired: readonly LiveObject[]): (Sink & LiveObject)[] {
  const { builds, kept, context } = workshop;
  const { catalog } = context;
  const rebuilt = new Set(builds.map(({ object }) => keyOf(object)));
  const abandoned = [
    ...builds.flatMap(({ old }) => old ?? []),
    ...retired.filter(({ name }) => catalog.item(baseName(name))),
  ];
  const sinks = [
    ...kept.filter(({ mismatches }) => mismatches.length > 0).map(({ live }) => live),
    ...abandoned.flatMap(({ name }) => catalog.readersOf(name)),
  ].filter((live) => live.kind === 'sink');
  return [...new Set(sinks)].filter((sink) => !rebuilt.has(keyOf(sink)));
}

function repointSteps(sinks: readonly (Sink & LiveObject)[], { kept }: Workshop): Step[] {
  return sinks.map((live) => {
    const declared = kept.find((entry) => entry.live === live && entry.mismatches.length > 0);
    const from = declared?.object.kind === 'sink' ? declared.object.from : baseName(live.from);
    const why = declared
      ? { differences: declared.mismatches.map(shown) }
      : { reason: `it reads ${formatName(from)}, which is replaced` };
    return step('alter', live, [repointSink({ ...live, from })], {
      ...why,
      hazards: [hazard('sink-diverges', live.name)],
    });
  });
}
