import type { Catalog } from '../../catalog/catalog';
import type { LiveObject } from '../../catalog/live';
import { reachable } from '../../collections';
import { type Address, formatName, type Grant, type Kind, type Setting, settingKey } from '../../model';
import { printName } from '../../sql';
import type { Build, Context } from '../context';
import { needsOf } from '../compare/inputs';
import { settingStep } from '../steps/settings';

const SYSTEM_PRIVILEGES: Partial<Record<Kind, string>> = {
  database: 'CREATEDB',
  cluster: 'CREATECLUSTER',
  role: 'CREATEROLE',
  'network-policy': 'CREATENETWORKPOLICY',
};

const TABLES_NEED_SELECT_SINCE = 2604000;

/** The roles whose privileges ours has, or will have with `granted`. */
export function rolesOf(catalog: Catalog, granted: readonly Setting[] = []): Set<string> {
  const memberships = [...catalog.settings, ...granted].filter((setting) => setting.kind === 'membership');
  return reachable([catalog.session.role, 'PUBLIC'], (member) =>
    memberships.filter((edge) => edge.member === member).map((edge) => edge.role),
  );
}

/**
 * Notes each privilege that the steps need and our role lacks, so that an apply can refuse before its first
 * statement. A role with few privileges can still plan.
 */
export function notePrivileges(
  builds: readonly Build[],
  changed: readonly LiveObject[],
  granted: readonly Setting[],
  context: Context,
): void {
  const { catalog } = context;
  const { role, unrestricted } = catalog.session;
  if (unrestricted || builds.length + changed.length === 0) return;
  const roles = rolesOf(catalog, granted);
  const coming = new Set(granted.map(settingKey));
  const lacks = (grant: Grant): boolean =>
    ![...roles].some(
      (holder) =>
        catalog.setting({ ...grant, role: holder }) ?? coming.has(settingKey({ ...grant, role: holder })),
    );

  for (const live of new Set(changed)) {
    if (live.owner === undefined || roles.has(live.owner)) continue;
    const fix = `GRANT ${printName([live.owner])} TO ${printName([role])}`;
    context.note(
      'missing-privilege',
      live.name,
      `Role ${role} may not change or rebuild this, which ${live.owner} owns. An administrator can run: ${fix}`,
    );
  }
  const missing = new Set<string>();
  for (const build of builds) {
    const { kind, name } = build.object;
    const system = SYSTEM_PRIVILEGES[kind];
    const needs = needsOf(build.object, catalog.session.cluster).flatMap((on) => {
      const live = catalog.find(on);
      return live
        ? privilegesFor(build, on, live, context).map((grant) => ({
            grant,
            subject: grant.on === on ? live : undefined,
          }))
        : [];
    });
    if (system)
      needs.push({ grant: { kind: 'grant', on: 'system', role, privilege: system }, subject: undefined });
    for (const { grant, subject } of needs.filter((need) => lacks(need.grant))) {
      const fix = settingStep('create', grant, subject).sql.join('');
      if (missing.has(fix)) continue;
      missing.add(fix);
      context.note(
        'missing-privilege',
        name,
        `Role ${role} lacks a privilege to build ${formatName(name)}. An administrator can run: ${fix}`,
      );
    }
  }
}

function privilegesFor({ object }: Build, on: Address, live: LiveObject, { catalog }: Context): Grant[] {
  const grant = (privilege: string, subject = on): Grant => ({
    kind: 'grant',
    on: subject,
    role: catalog.session.role,
    privilege,
  });
  if (on.namespace === 'role' || object.kind === 'replica') return [];
  if (on.namespace !== 'item') return [grant('CREATE')];
  const schemaUsage = grant('USAGE', { namespace: 'schema', name: on.name.slice(0, 2) });
  if (live.kind === 'secret' || live.kind === 'connection' || live.kind === 'type')
    return [schemaUsage, grant('USAGE')];
  const readsRows =
    object.kind === 'sink' ||
    (object.kind === 'export' &&
      object.form === 'table' &&
      catalog.server.version >= TABLES_NEED_SELECT_SINCE);
  return readsRows ? [schemaUsage, grant('SELECT')] : [schemaUsage];
}
