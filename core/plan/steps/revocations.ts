import type { Catalog } from '../../catalog/catalog';
import type { LiveObject } from '../../catalog/live';
import { uniqueBy } from '../../collections';
import {
  addressOf,
  attachTo,
  type DefaultPrivilege,
  type Grant,
  type Name,
  sameName,
  type Setting,
  settingKey,
} from '../../model';
import type { Desired } from '../context';
import type { Step } from '../plan-types';
import { privilegesOf } from '../server-kind';
import { type Attachments, inheritance } from './attachments';
import { settingStep } from './settings';

/**
 * Takes from a successor the grants and column comments that it is not meant to have. It may have been staged before
 * they were taken from its predecessor, and a default privilege reaches it even if the predecessor had that revoked.
 * `live` is the successor, if it exists already.
 */
export function revocationSteps(
  successor: Desired,
  shownAs: Name,
  wanted: Attachments,
  live: LiveObject | undefined,
  defaults: readonly DefaultPrivilege[],
  catalog: Catalog,
): Step[] {
  const { role } = catalog.session;
  const keyFor = (setting: Setting): string => settingKey(attachTo(setting, shownAs));
  const kept = new Set([...wanted.settings, ...(wanted.inherited ?? [])].map(keyFor));
  const isKept = (setting: Setting): boolean =>
    kept.has(keyFor(setting)) ||
    (setting.kind === 'grant' &&
      (setting.role === (wanted.owner ?? role) || kept.has(keyFor({ ...setting, privilege: 'ALL' }))));
  const has = live ? inheritance(live, catalog) : grantsAtCreation(successor, defaults, role);
  return uniqueBy(has, keyFor)
    .filter((setting) => !isKept(setting))
    .map((setting) => settingStep('drop', attachTo(setting, shownAs), successor));
}

function grantsAtCreation(object: Desired, defaults: readonly DefaultPrivilege[], creator: string): Grant[] {
  const privileges = privilegesOf(object);
  const objectType = privileges.includes('SELECT') ? 'TABLE' : object.kind.toUpperCase();
  return defaults
    .filter((each) => [creator, 'PUBLIC'].includes(each.creator) && each.role !== creator)
    .filter((each) => each.objectType === objectType && privileges.includes(each.privilege))
    .filter(({ within }) => sameName(within, object.name.slice(0, within.length)))
    .map(({ role, privilege }) => ({ kind: 'grant', on: addressOf(object), role, privilege }));
}
