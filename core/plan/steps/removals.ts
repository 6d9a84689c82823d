import type { LiveObject } from '../../catalog/live';
import { uniqueBy } from '../../collections';
import {
  addressOf,
  defaultProgressName,
  formatName,
  isSetting,
  itemKey,
  keyOf,
  lastPart,
  type Name,
  parentOf,
  sameName,
} from '../../model';
import type { Context } from '../context';
import { inDependencyOrder } from '../order';
import type { Hazard, HazardType, Step } from '../plan-types';
import { baseName } from '../scratch';
import { isProgressSubsource, sqlTarget } from '../server-kind';
import { findLiveSource, progressNames } from '../align/source-layout';
import { hazard, step } from './step';
import { lossesOf } from '../kinds/traits';

export interface Removal {
  readonly live: LiveObject;
  /** A `discard` never served: it is a staged object. */
  readonly why: 'drop' | 'stray' | 'retire' | 'discard';
  /** Its name by the time it is dropped, if the swap changes that. */
  readonly as?: Name;
  /** The project holds its rows. */
  readonly isSeed?: boolean;
  /** It has a staging name, but it did serve: an interrupted `cutover --abort` was about to put it back. */
  readonly isOriginal?: boolean;
  readonly reason?: string;
  /** Besides those of its kind. */
  readonly hazards?: readonly HazardType[];
}

/** The live objects that the scope asks to drop. What is gone already, or is now something else, is skipped. */
export function findDrops({ catalog, scope }: Context): LiveObject[] {
  return (scope.drop ?? []).flatMap((resource) => {
    if (isSetting(resource)) return [];
    if (resource.kind === 'source') {
      const { name, exportNames = [] } = resource;
      // By now its tables may be gone, and then only its name after the migration leads to it.
      const progress = [...progressNames(resource), ...exportNames.map(defaultProgressName)];
      return findLiveSource(name, [name, ...exportNames], progress, catalog) ?? [];
    }
    const live = catalog.find(addressOf(resource));
    const isSame =
      live?.kind === resource.kind ||
      live?.kind === 'unreadable' ||
      (resource.kind === 'export' && live?.primary);
    return live && isSame ? live : [];
  });
}

/** Adds what goes with each: a source's exports and progress, and the `public` schema that a database is born with. */
export function withParts(removals: readonly Removal[], { catalog }: Context): Removal[] {
  return removals.flatMap((removal) => {
    const { kind, name } = removal.live;
    const parts = [
      ...(kind === 'source'
        ? catalog.readersOf(name).filter((part) => part.kind === 'export' || part.kind === 'progress')
        : []),
      ...(kind === 'database'
        ? [catalog.find({ namespace: 'schema', name: [...name, 'public'] }) ?? []].flat()
        : []),
    ];
    return [removal, ...parts.map((live) => ({ live, why: removal.why }))];
  });
}

/**
 * No drop cascades, so whatever something still depends on has to stay. That is an error for a drop that was
 * asked for, and a note otherwise. `letsGo` tells of dependents that the plan points elsewhere.
 */
export function withoutBlocked(
  removals: readonly Removal[],
  letsGo: (dependent: LiveObject) => boolean,
  context: Context,
): Removal[] {
  const going = new Map<string, Removal>();
  const isGone = (dependent: LiveObject): boolean =>
    going.has(keyOf(dependent)) ||
    letsGo(dependent) ||
    (dependent.kind === 'index' && all.has(itemKey(dependent.on)));
  const all = new Set(removals.map(({ live }) => keyOf(live)));
  for (const removal of inDropOrder(removals)) {
    const { live, why } = removal;
    const blockers = dependentsOf(live, context).filter((dependent) => !isGone(dependent));
    if (blockers.length === 0 && live.kind !== 'unreadable') {
      going.set(keyOf(live), removal);
      continue;
    }
    const names =
      blockers
        .slice(0, 5)
        .map(({ name }) => formatName(name))
        .join(', ') + (blockers.length > 5 ? ` and ${blockers.length - 5} more` : '');
    const cause = blockers.length > 0 ? `it is still needed by ${names}` : 'its stored SQL cannot be read';
    if (why === 'drop' || why === 'discard') {
      context.problem(
        {},
        `${formatName(live.name)} cannot be dropped: ${cause}. No drop cascades, so remove or change ${blockers.length > 0 ? 'those first' : 'it by hand'}.`,
      );
    } else {
      context.note(
        why === 'stray' ? 'stray' : 'reads-retired',
        removal.as ?? live.name,
        `This stays for now: ${cause}.`,
      );
    }
  }
  return [...going.values()].filter(({ live }) => live.kind !== 'index' || !all.has(itemKey(live.on)));
}

function dependentsOf(live: LiveObject, { catalog }: Context): readonly LiveObject[] {
  switch (live.kind) {
    case 'database':
      return catalog.containers.filter(
        ({ kind, name }) => kind === 'schema' && sameName(parentOf(name), live.name),
      );
    case 'schema':
      return catalog.itemsInSchema(live.name);
    case 'cluster':
      return catalog.itemsInCluster(lastPart(live.name));
    default:
      return catalog.readersOf(live.name);
  }
}

function inDropOrder(removals: readonly Removal[]): Removal[] {
  return inDependencyOrder(
    uniqueBy(removals, ({ live }) => keyOf(live)),
    ({ live }) => live,
    ({ live }) => live.reads,
  ).reverse();
}

/** Readers first. An index goes with its relation and a progress subsource with its source, so neither is named. */
export function removalSteps(removals: readonly Removal[]): Step[] {
  const all = new Set(removals.map(({ live }) => keyOf(live)));
  return inDropOrder(removals)
    .filter(({ live }) => !isProgressSubsource(live) && !(live.kind === 'index' && all.has(itemKey(live.on))))
    .map((removal) => {
      const { live, why, reason, as = live.name } = removal;
      // The one DROP that cascades unless it is told not to.
      const sql = `DROP ${sqlTarget({ ...live, name: as })}${live.kind === 'database' ? ' RESTRICT' : ''}`;
      const shown = why === 'retire' ? { ...live, name: baseName(live.name) } : live;
      return step(why === 'retire' ? 'retire' : 'drop', shown, [sql], {
        hazards: hazardsOf(removal),
        ...(reason !== undefined && { reason }),
      });
    });
}

function hazardsOf({ live, why, isSeed, isOriginal, hazards: extra = [] }: Removal): Hazard[] {
  if (why === 'discard' && !isOriginal) return [];
  // A consent to one name never covers an object that merely resembles it.
  const name = why === 'retire' || isOriginal ? baseName(live.name) : live.name;
  return [
    ...(why === 'stray' && live.kind !== 'progress' ? ['drops-stray' as const] : []),
    ...(isSeed && live.kind === 'table' ? [] : lossesOf(live)),
    ...extra,
  ].map((type) => hazard(type, name));
}
