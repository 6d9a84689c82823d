// The memo that lists a run's scratch names, which is what proves later that the objects under them are ours.
import type { LiveObject } from '../../catalog/live';
import { groupBy } from '../../collections';
import { addressOf, itemKey, keyOf, type Name } from '../../model';
import { retiredName } from '../dependents/interruptions';
import { scratchIn } from '../dependents/in-transit';
import { dropMemo, type Memo, memoStep, memoView } from '../dependents/memo';
import type { Step } from '../plan-types';
import { baseName } from '../scratch';
import type { Removal } from '../steps/removals';
import type { PhaseInput } from './phase';
import { rulesOf } from '../kinds';

/** Keeps a memo well under the server's limit on one statement. */
const NAMES_IN_A_MEMO = 1000;

export interface Records {
  readonly written: readonly Step[];
  /** The steps that drop the memos, this run's and earlier ones, but for those that still list an object. */
  drops(staying: readonly Name[]): Step[];
}

export function recordNames({ builds, staging, retired, memos, memoNames, context }: PhaseInput): Records {
  const { strategy } = context;
  const usable = memos.filter(({ memo }) => strategy.continuesCutover || !memo.isCutover);
  const listed = new Set(usable.flatMap(({ memo }) => memo.names ?? []).map(itemKey));
  const staged = builds.filter(({ object }) => staging.has(object) && !rulesOf(object).whyNoCopy);
  const names = [
    ...staged.flatMap(({ object, old }) => [
      staging.nameOf(addressOf(object)),
      ...(old ? [retiredName(old, context)] : []),
    ]),
    ...retired
      .map(({ live }) => live)
      .filter(({ id }) => context.abandoned.has(id))
      .map(({ name }) => name),
  ];
  // A strategy with a home lists its objects there.
  const unlisted = strategy.home
    ? []
    : names.filter((name) => name.length === 3 && !listed.has(itemKey(name)));
  let count = 0;
  const lists = [...groupBy(unlisted, () => String(Math.floor(count++ / NAMES_IN_A_MEMO))).values()];
  const fresh = lists.map((list) => ({ name: memoNames.next(baseName(list[0] ?? []), 'memo'), names: list }));
  const purpose: Partial<Memo> = {
    ...(strategy.freesNames && { causes: strategy.freesNames, freesNames: true }),
    ...(strategy.continuesCutover && strategy.holdsPredecessors && { isCutover: true }),
  };
  const earlier = memos
    .filter(({ memo }) => !memo.hooks)
    .map(({ view, memo }) => ({ name: view.name, names: memo.names ?? [] }));
  return {
    written: fresh.map((memo) =>
      memoStep(
        memoView(memo.name, { ...purpose, names: memo.names }),
        'it records which objects are in transit, in case this run is killed',
      ),
    ),
    drops(staying) {
      const keys = new Set(staying.map(itemKey));
      return [...earlier, ...fresh]
        .filter((memo) => !memo.names.some((name) => keys.has(itemKey(name))))
        .map(({ name }) => dropMemo(name));
    },
  };
}

/** The names that objects in transit have once the plan has run, which drops `removals`. */
export function stillInTransit(
  { staging, stale, amendments, context }: PhaseInput,
  predecessors: readonly Removal[],
  removals: readonly Removal[],
  settled: ReadonlySet<LiveObject>,
): Name[] {
  const gone = new Set(
    [
      ...[...stale, ...removals].map(({ live }) => live),
      ...settled,
      ...amendments.flatMap(({ reused }) => reused ?? []),
    ].map(keyOf),
  );
  const stays = (live: LiveObject): boolean => live.kind !== 'index' && !gone.has(keyOf(live));
  return [
    ...[...scratchIn(context.catalog).inTransit]
      .filter((live) => stays(live) && !staging.isReused(live))
      .map(({ name }) => name),
    ...predecessors.filter(({ live }) => stays(live)).map(({ live, as }) => as ?? live.name),
  ];
}
