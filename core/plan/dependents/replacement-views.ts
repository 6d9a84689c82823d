import type { LiveObject, Readable } from '../../catalog/live';
import { reachable } from '../../collections';
import {
  formatName,
  inputsOf,
  itemKey,
  keyOf,
  type MaterializedView,
  type Name,
  sameName,
} from '../../model';
import { asWritten, guessOutputNames, printName } from '../../sql';
import type { Changes } from '../compare/changes';
import type { Build, Context } from '../context';
import { compare, createSql } from '../kinds';
import type { Scope, Step } from '../plan-types';
import { scratchName } from '../scratch';
import { sqlTarget } from '../server-kind';
import { hazard, step } from '../steps/step';
import type { PhaseInput } from '../phases/phase';
import { preHookSteps } from '../steps/hooks';

/** Earlier servers have replacement views too, but can lose their data or crash on them. */
const SAFE_SINCE = 2604100;

/** A materialized view that is changed through a replacement view, so that it keeps its id and its readers. */
export interface Amendment extends Build {
  readonly old: Readable;
  readonly replacement: MaterializedView;
  /** The replacement view, if a killed run made it. */
  readonly reused?: LiveObject;
  /** The server has said that the columns, their nullability and the keys all stay. */
  readonly fits: boolean;
}

/** Takes from the builds those that a replacement view can do: the columns stay, and no input is replaced. */
export function takeAmendments({ builds }: Changes, context: Context): Amendment[] {
  const { catalog, scope, strategy } = context;
  if (catalog.server.version < SAFE_SINCE || strategy.holdsPredecessors) return [];
  const candidates = new Set(
    [...builds.values()].filter(
      (build) => mayFit(build, scope) && !scope.reshaped?.some((name) => sameName(name, build.object.name)),
    ),
  );
  const inputs = (key: string): string[] => {
    const build = builds.get(key);
    return [...(build ? inputsOf(build.object) : []), ...(catalog.withKey(key)?.reads ?? [])].map(itemKey);
  };
  const isReplaced = (build: Build | undefined): boolean =>
    build !== undefined && (build.old ?? build.listing) !== undefined && !candidates.has(build);
  const readsReplaced = ({ object }: Build): boolean =>
    [...reachable(inputs(keyOf(object)), inputs)].some((key) => isReplaced(builds.get(key)));

  const amendments = [...candidates]
    .filter((build) => !readsReplaced(build))
    .flatMap((build): Amendment[] => {
      const { object, old } = build;
      if (object.kind !== 'materialized-view' || old?.kind !== 'materialized-view') return [];
      const replacement = { ...object, name: scratchName(object.name, 'next'), replaces: object.name };
      const staged = catalog.item(replacement.name);
      const fits = scope.findings?.replacements.get(keyOf(object)) === 'fits';
      const isStaged =
        staged?.kind === 'materialized-view' && compare(replacement, staged, catalog).length === 0;
      return [{ ...build, old, replacement, reused: isStaged ? staged : undefined, fits }];
    });
  for (const { object } of amendments) builds.delete(keyOf(object));
  return amendments;
}

/** The server's word counts where it has one. Without a check, the select lists are all there is to go by. */
function mayFit({ object, old, differences, reason }: Build, { findings }: Scope): boolean {
  if (object.kind !== 'materialized-view' || old?.kind !== 'materialized-view' || reason !== undefined)
    return false;
  const fit = findings?.replacements.get(keyOf(object));
  if (fit !== undefined) return fit !== 'differs';
  const [wanted, found] = [object, old].map((each) => guessOutputNames(asWritten(each).query));
  const changesNulls = differences.some(
    ({ property }) => property === 'column names' || property === 'assert not null',
  );
  const readsSame = (names: readonly Name[]): string => [...new Set(names.map(formatName))].sort().join();
  const starIsSame = !wanted?.includes('*') || readsSame(inputsOf(object)) === readsSame(inputsOf(old));
  return wanted !== undefined && sameName(wanted, found) && !changesNulls && starIsSame;
}

export function amendmentSteps(amendment: Amendment, { attacher, postHooks }: PhaseInput): Step[] {
  const { object, old, replacement, reused, differences } = amendment;
  const created = step('replace', object, [createSql(replacement)], {
    differences,
    reason: amendment.fits
      ? 'in place, so its readers stay'
      : 'in place if its columns, their nullability and its keys stay, which cannot be known yet; otherwise it is rebuilt beside with its readers',
    hazards: [hazard('rehydrates', object.name)],
    amends: object.name,
  });
  return [
    ...(reused ? [] : [...preHookSteps(amendment), created]),
    step('wait', object, [], { awaits: replacement.name, reason: 'until its replacement is hydrated' }),
    // The view keeps its id, so that cannot tell the two versions apart.
    ...postHooks.announce({ object }),
    step('alter', object, [`ALTER ${sqlTarget(old)} APPLY REPLACEMENT ${printName(replacement.name)}`]),
    ...attacher.forKept(object, old),
    ...postHooks.run(object),
  ];
}
