import type { Catalog } from '../../../catalog/catalog';
import { sortedBy, uniqueBy } from '../../../collections';
import { formatName, itemKey, keyOf, type Name } from '../../../model';
import { GUARDED } from '../../checks/consent';
import { fingerprint } from '../../checks/fingerprint';
import { type HazardType, type Note, type Plan, PLAN_FORMAT_VERSION, type Step } from '../../plan-types';
import { isScratch } from '../../scratch';
import type { Member } from './marker';

/** A deploy is made for the readers' sake, so here an interruption needs consent too. */
export const DEPLOY_GUARDED: readonly HazardType[] = [...GUARDED, 'interrupts'];

/** The plan of one command of a deploy. What it rests on is in the marker. */
export function phasePlan(steps: readonly Step[], notes: readonly Note[], catalog: Catalog): Plan {
  return { formatVersion: PLAN_FORMAT_VERSION, ...fingerprint([], catalog), steps, notes };
}

/** The views that read a member and are none themselves, so that they go on reading the side that is retired. */
export function leftBehind(members: readonly Pick<Member, 'kind' | 'name'>[], catalog: Catalog): Name[] {
  const keys = new Set(members.map(keyOf));
  const names = members
    .flatMap(({ name }) => catalog.readersOf(name))
    .filter(
      ({ kind, name }) => kind !== 'index' && kind !== 'sink' && !isScratch(name) && !keys.has(itemKey(name)),
    )
    .map(({ name }) => name);
  return sortedBy(uniqueBy(names, formatName), formatName);
}

export function leftBehindNotes(names: readonly Name[], advice: string): Note[] {
  const message = `This is not part of the deploy, so it stays on the old side, and keeps that from being cleaned up. ${advice}`;
  return names.map((name) => ({ code: 'reads-retired', object: formatName(name), message }));
}
