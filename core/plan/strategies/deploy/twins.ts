import type { Catalog } from '../../../catalog/catalog';
import { uniqueBy } from '../../../collections';
import {
  addressOf,
  attachTo,
  type DefaultPrivilege,
  type Grant,
  keyOf,
  type Name,
  sameName,
  type Setting,
  settingKey,
} from '../../../model';
import { type Declaration, declaresSetting } from '../../context';
import type { Step } from '../../plan-types';
import { scratchName } from '../../scratch';
import { privilegesOf } from '../../server-kind';
import { settingStep } from '../../steps/settings';
import type { Work } from '../../dependents/work';
import { defaultPrivilegesIn } from './basis';

/** Declares a swapped schema's default privileges on its green twin: the live ones, and those of the project. */
export function withTwinDefaults(
  declarations: readonly Declaration[],
  schemas: readonly Name[],
  catalog: Catalog,
): Declaration[] {
  const onTwin = (setting: DefaultPrivilege): DefaultPrivilege => ({
    ...setting,
    within: scratchName(setting.within, 'green'),
  });
  return [
    ...declarations.map((declaration) => {
      const { resource } = declaration;
      const moves =
        resource.kind === 'default-privilege' && schemas.some((name) => sameName(name, resource.within));
      return moves ? { ...declaration, resource: onTwin(resource) } : declaration;
    }),
    ...schemas
      .flatMap((name) => defaultPrivilegesIn(name, catalog))
      .map((setting) => ({ resource: onTwin(setting), selected: true })),
  ];
}

const OBJECT_TYPES: Readonly<Record<string, DefaultPrivilege['objectType']>> = {
  schema: 'SCHEMA',
  cluster: 'CLUSTER',
  view: 'TABLE',
  'materialized-view': 'TABLE',
  table: 'TABLE',
};

/** A default privilege reaches a copy even if the original predates it, or had it revoked. These take it back. */
export function revocationSteps(
  { builds, staging, interrupted }: Work,
  declarations: readonly Declaration[],
  catalog: Catalog,
): Step[] {
  const { role } = catalog.session;
  const declared: Setting[] = declarations.filter(declaresSetting).map(({ resource }) => resource);
  const wanted = new Set(declared.map(settingKey));
  const defaults = [...catalog.settings, ...declared]
    .filter((setting) => setting.kind === 'default-privilege')
    .filter(({ creator }) => creator === role || creator === 'PUBLIC');

  return builds.flatMap(({ object, old }) => {
    if (!old || interrupted.has(keyOf(object))) return [];
    const placed = staging.place(object);
    const reused = staging.reused(object);
    const grants = defaults
      .filter(
        ({ objectType, within }) =>
          objectType === OBJECT_TYPES[object.kind] && sameName(within, placed.name.slice(0, within.length)),
      )
      .map(({ role: grantee, privilege }): Grant => ({
        kind: 'grant',
        on: addressOf(object),
        role: grantee,
        privilege,
      }))
      .filter((grant) => grant.role !== role && grant.role !== (object.owner ?? old.owner))
      .filter(
        (grant) =>
          !catalog.setting(grant) &&
          !wanted.has(settingKey(grant)) &&
          !wanted.has(settingKey({ ...grant, privilege: 'ALL' })),
      )
      .filter(({ privilege }) => privilegesOf(object).includes(privilege))
      .filter((grant) => !reused || catalog.setting(attachTo(grant, reused.name)));
    return uniqueBy(grants, settingKey).map((grant) => settingStep('drop', grant, placed));
  });
}
