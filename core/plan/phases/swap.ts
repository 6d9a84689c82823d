import { addressOf, formatName, keyOf } from '../../model';
import { inheritance } from '../steps/attachments';
import type { PhaseInput } from './phase';
import type { Build } from '../context';
import { createStep, hookSteps } from '../steps/create-steps';
import { retiredName } from '../dependents/interruptions';
import { createSql } from '../kinds';
import { memoView } from '../dependents/memo';
import type { Step } from '../plan-types';
import { asItStands } from '../dependents/readers';
import { type Removal, removalSteps } from '../steps/removals';
import { renameSql } from '../kinds/renaming';
import { sqlTarget } from '../server-kind';
import { hazard, step } from '../steps/step';
import { isProvable, isSeed, recreationHazard } from '../kinds/traits';

export interface Swap {
  readonly steps: readonly Step[];
  /** What is left for the last phase to drop: the predecessors, under their retired names, and the memo. */
  readonly removals: readonly Removal[];
}

/** Clears away what cannot be renamed, swaps the names in one transaction, and restores what was cleared. */
export function swapSteps(input: PhaseInput, doomed: readonly Removal[]): Swap {
  const { builds, staging, interrupted, context } = input;
  const isInterrupted = ({ object }: Build): boolean => interrupted.has(keyOf(object));
  const swapped = builds.filter((build) => staging.has(build.object) && !isInterrupted(build));
  const recreated = builds.filter(isInterrupted);
  const clearing = clearingSteps(recreated, doomed, input);
  const retired = (context.strategy.holdsPredecessors ? [] : swapped).flatMap(({ object, old }): Removal[] =>
    old ? [{ live: old, why: 'retire', as: retiredName(old, context), isSeed: isSeed(object) }] : [],
  );
  return {
    steps: [
      ...clearing.steps,
      ...renameSteps(swapped, input),
      ...swapped.flatMap((build) => hookSteps(build, 'after')),
      ...recreated.flatMap((build) => restoreSteps(build, input)),
    ],
    removals: [...retired, ...clearing.removals],
  };
}

function clearingSteps(recreated: readonly Build[], doomed: readonly Removal[], input: PhaseInput): Swap {
  const { builds, staging, interrupted, context } = input;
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
    first && !context.strategy.home && (undeclared || entries.some(({ settings }) => settings.length > 0))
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
    const hazards = [...drop.hazards, hazard(recreationHazard(old), old.name)];
    return { ...drop, hazards, reason: interrupted.get(keyOf(old)) };
  });
  const reason = 'it records what must come back, in case this run is killed';
  return {
    steps: [...proofs, ...(memo ? [step('create', memo, [createSql(memo)], { reason })] : []), ...drops],
    removals: memo ? [{ live: { ...memo, id: '', reads: [], shape: [] }, why: 'discard' }] : [],
  };
}

/** Every old name is vacated before any is taken, since a view may mention neither. */
function renameSteps(swapped: readonly Build[], { staging, transactions, context }: PhaseInput): Step[] {
  const { strategy } = context;
  // Schemas move last, since the items' renames were checked against the schemas' names as they are.
  const renamed = swapped
    .filter(({ object }) => !strategy.movesWithSchema(addressOf(object)))
    .toSorted((a, b) => b.object.name.length - a.object.name.length);
  return transactions.together([
    ...strategy.withSwap,
    ...renamed.flatMap(({ old }) =>
      old
        ? step('swap', old, [renameSql(old, retiredName(old, context))], {
            hazards: strategy.hazardsOf(old, 'swap').map((type) => hazard(type, old.name)),
          })
        : [],
    ),
    ...renamed.map(({ object }) => step('swap', object, [renameSql(staging.place(object), object.name)])),
  ]);
}

function restoreSteps(build: Build, { attacher, context }: PhaseInput): Step[] {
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
