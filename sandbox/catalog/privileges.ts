import { quoteIdentifier } from '../../core/sql';
import type { Privilege } from '../../core/sql';
import { applicablePrivileges, LETTERS } from './acl';
import type { Catalog } from './catalog';
import { isRelation, referencesOf } from './definition';
import { isBuiltin, PUBLIC_ROLE, SYSTEM_ROLE } from './entries';
import type { Acl, ItemEntry, OwnedEntry } from './entries';
import { fullName, parentOf, roleName, typeInWords } from './names';
import { flag } from './parameters';
import { fail } from './sql-error';

const DENIED = '42501';

/** The role, `PUBLIC`, and every role that it is a member of. */
export function rolesOf(catalog: Catalog, roleId: string): Set<string> {
  const roles = new Set([roleId, PUBLIC_ROLE]);
  for (const id of roles) for (const { role } of catalog.find('role', id)?.memberOf ?? []) roles.add(role);
  return roles;
}

export function isSuperuser(catalog: Catalog, roleId: string): boolean {
  return catalog.find('role', roleId)?.superuser === true;
}

function isUnchecked(catalog: Catalog, roleId: string): boolean {
  return isSuperuser(catalog, roleId) || !flag(catalog, 'enable_rbac_checks');
}

export function systemAcls(catalog: Catalog): Acl[] {
  return catalog
    .all('system-privilege')
    .map(({ id, privileges }) => ({ grantee: id, grantor: SYSTEM_ROLE, privileges }));
}

export function hasPrivilege(
  catalog: Catalog,
  roleId: string,
  on: OwnedEntry | 'system',
  privilege: Privilege,
): boolean {
  return isUnchecked(catalog, roleId) || isGranted(catalog, roleId, on, privilege);
}

function isGranted(
  catalog: Catalog,
  roleId: string,
  on: OwnedEntry | 'system',
  privilege: Privilege,
): boolean {
  const roles = rolesOf(catalog, roleId);
  const acls = on === 'system' ? systemAcls(catalog) : on.privileges;
  return acls.some((acl) => roles.has(acl.grantee) && acl.privileges.includes(LETTERS[privilege]));
}

export function describeObject(catalog: Catalog, on: OwnedEntry | 'system'): string {
  return on === 'system'
    ? 'SYSTEM'
    : `${typeInWords(on).toUpperCase()} ${quoteIdentifier(fullName(catalog, on))}`;
}

export function requirePrivilege(
  catalog: Catalog,
  roleId: string,
  on: OwnedEntry | 'system',
  privilege: Privilege,
): void {
  if (!isUnchecked(catalog, roleId)) requireGranted(catalog, roleId, on, privilege);
}

function requireGranted(
  catalog: Catalog,
  roleId: string,
  on: OwnedEntry | 'system',
  privilege: Privilege,
): void {
  if (isGranted(catalog, roleId, on, privilege)) return;
  const object = describeObject(catalog, on);
  fail(`permission denied for ${object}`, {
    code: DENIED,
    detail: `The '${roleName(catalog, roleId)}' role needs ${privilege} privileges on ${object}`,
  });
}

/** `USAGE` on the schema, database or cluster that holds it. */
export function requireSchemaUsage(catalog: Catalog, roleId: string, entry: OwnedEntry): void {
  const parent = parentOf(catalog, entry);
  if (parent) requirePrivilege(catalog, roleId, parent, 'USAGE');
}

/** What naming these items in a statement takes. Only types, secrets and connections take anything. */
export function requireUsage(catalog: Catalog, roleId: string, items: readonly ItemEntry[]): void {
  for (const item of items.filter((item) => applicablePrivileges(item.type) === 'U')) {
    requireSchemaUsage(catalog, roleId, item);
    requirePrivilege(catalog, roleId, item, 'USAGE');
  }
}

/** What reading these items takes. A view reads its inputs as its owner, whom being a superuser does not help. */
export function requireRead(catalog: Catalog, roleId: string, items: readonly ItemEntry[]): void {
  if (isUnchecked(catalog, roleId)) return;
  const pending = new Map(items.map((item) => [`${roleId} ${item.id}`, { reader: roleId, item }]));
  for (const { reader, item } of pending.values()) {
    if (isBuiltin(item)) continue;
    const schema = parentOf(catalog, item);
    if (schema) requireGranted(catalog, reader, schema, 'USAGE');
    requireGranted(catalog, reader, item, isRelation(item) ? 'SELECT' : 'USAGE');
    if (item.type !== 'view' && item.type !== 'materialized-view') continue;
    for (const id of referencesOf(item)) {
      pending.set(`${item.owner} ${id}`, { reader: item.owner, item: catalog.get('item', id) });
    }
  }
}

export function requireOwner(catalog: Catalog, roleId: string, entry: OwnedEntry): void {
  if (isUnchecked(catalog, roleId) || rolesOf(catalog, roleId).has(entry.owner)) return;
  fail(`must be owner of ${typeInWords(entry).toUpperCase()} ${fullName(catalog, entry)}`, { code: DENIED });
}

export function requireMembership(catalog: Catalog, roleId: string, of: string): void {
  if (isUnchecked(catalog, roleId) || rolesOf(catalog, roleId).has(of)) return;
  fail(`must be a member of ${quoteIdentifier(roleName(catalog, of))}`, { code: DENIED });
}

export function requireSuperuser(catalog: Catalog, roleId: string, action: string): void {
  if (isUnchecked(catalog, roleId)) return;
  fail(`permission denied to ${action}`, { code: DENIED, detail: `You must be a superuser to ${action}` });
}
