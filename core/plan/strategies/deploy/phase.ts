import type { Catalog } from '../../../catalog/catalog';
import { sortedBy, uniqueBy } from '../../../collections';
import { formatName, itemKey, keyOf, type Name, parentOf } from '../../../model';
import { GUARDED } from '../../checks/consent';
import { fingerprint } from '../../checks/fingerprint';
import { type HazardType, type Note, type Plan, PLAN_FORMAT_VERSION, type Step } from '../../plan-types';
import { isScratch } from '../../scratch';
import { settingStep } from '../../steps/settings';
import type { Member } from './marker';
import { holds } from './swappable';

/** A deploy is made for the readers' sake, so here an interruption needs consent too. */
export const DEPLOY_GUARDED: readonly HazardType[] = [...GUARDED, 'interrupts'];

/** The plan of one phase. What it rests on is in the marker. */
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

/** The privileges that our role lacks to make the marker's schema, and to drop it again. */
export function homeNotes(home: Name, catalog: Catalog): Note[] {
  const on = { namespace: 'database', name: parentOf(home) } as const;
  const { role } = catalog.session;
  return ['CREATE', 'USAGE']
    .filter((privilege) => !holds(privilege, on, catalog))
    .map((privilege) => {
      const fix = settingStep('create', { kind: 'grant', on, role, privilege }).sql.join('');
      const message = `Role ${role} lacks a privilege for the schema that records a deploy. An administrator can run: ${fix}`;
      return { code: 'missing-privilege', object: formatName(home), message };
    });
}
