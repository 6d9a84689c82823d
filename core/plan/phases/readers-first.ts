// An old view that uses the name of an input for something else keeps that input from being renamed. So the view's
// successor takes its name first, the view is dropped, and that frees the input.
import type { LiveObject } from '../../catalog/live';
import { reachable } from '../../collections';
import { item, itemKey, keyOf, type Name, type Sink } from '../../model';
import type { Build } from '../context';
import { retiredName } from '../dependents/interruptions';
import { cannotStay } from '../dependents/readers';
import { renameSql } from '../kinds/renaming';
import { writesOut } from '../kinds/traits';
import { inDependencyOrder } from '../order';
import type { Step } from '../plan-types';
import { type Removal, removalSteps } from '../steps/removals';
import { step } from '../steps/step';
import type { PhaseInput } from './phase';
import { renameSteps } from './rename';
import { repointSteps } from './repoint';

export interface EarlyMoves {
  readonly steps: readonly Step[];
  /** The builds whose names have moved. */
  readonly moved: ReadonlySet<Build>;
  /** The old objects that are dropped, and the sinks that are repointed. */
  readonly settled: ReadonlySet<LiveObject>;
}

const GAP =
  'it mentions its own name, so the server cannot rename it. Its name is missing for one statement, this once';

/** Moves the blockers and all that reads them. `doomed` go without a successor, and `sinks` are to be repointed. */
export function moveReadersFirst(
  swapped: readonly Build[],
  doomed: readonly Removal[],
  sinks: readonly (Sink & LiveObject)[],
  input: PhaseInput,
): EarlyMoves {
  const { blockers, staging, interrupted, stale, context } = input;
  const builds = new Map(swapped.flatMap((build) => (build.old ? [[build.old, build] as const] : [])));
  const removals = new Map(doomed.map((removal) => [removal.live, removal]));
  const following = new Set<LiveObject>(sinks);
  const discarded = new Set(stale.map(({ live }) => live));
  const readersOf = ({ name }: LiveObject): LiveObject[] =>
    context.catalog
      .readersOf(name)
      .filter((reader) => !interrupted.has(keyOf(reader)) && !discarded.has(reader));

  const steps: Step[] = [];
  const moved = new Set<Build>();
  const settled = new Set<LiveObject>();
  const movedKeys = new Set<string>();
  const move = (these: readonly Build[], moving: readonly Step[]): void => {
    steps.push(...moving);
    for (const build of these) {
      moved.add(build);
      movedKeys.add(keyOf(build.object));
    }
  };
  const nameNow = (name: Name): Name => (movedKeys.has(itemKey(name)) ? name : staging.nameOf(item(name)));

  const readersFirst = inDependencyOrder(
    reachable(blockers.keys(), readersOf),
    (live) => live,
    ({ reads }) => reads,
  ).reverse();
  for (const live of readersFirst.filter((each) => each.kind !== 'index' && !writesOut(each))) {
    const [build, removal, blocker] = [builds.get(live), removals.get(live), blockers.get(live)];
    const readers = readersOf(live);
    const indexes = readers.flatMap((reader) => (reader.kind === 'index' ? (builds.get(reader) ?? []) : []));
    const hasGap = build !== undefined && blocker?.mentionsItself === true;
    const renamed = build && !hasGap ? [build, ...indexes] : indexes;
    move(renamed, renameSteps(renamed, input));

    const ownSinks = readers.filter((reader) => writesOut(reader) && !settled.has(reader));
    steps.push(
      ...repointSteps(
        sinks.filter((sink) => ownSinks.includes(sink)),
        input,
        nameNow,
      ),
      ...removalSteps(ownSinks.flatMap((sink) => (following.has(sink) ? [] : (removals.get(sink) ?? [])))),
    );
    for (const each of [live, ...readers]) settled.add(each);

    if (hasGap) {
      const { object } = build;
      move(
        [build],
        [
          ...removalSteps([{ live, why: 'retire', reason: GAP, hazards: ['interrupts'] }]),
          step('swap', object, [renameSql(staging.place(object), object.name)]),
        ],
      );
    } else if (build) steps.push(...removalSteps([{ live, why: 'retire', as: retiredName(live, context) }]));
    else if (removal) steps.push(...removalSteps([removal]));
    else
      context.problem(
        {},
        cannotStay(live.name, blocker?.reason ?? 'it reads a view that has to be dropped before the swap'),
      );
  }
  return { steps, moved, settled };
}
