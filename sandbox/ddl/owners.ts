import { quoteIdentifier } from '../../core/sql';
import type { DropOwned, ReassignOwned } from '../../core/sql';
import { changeAcl } from '../catalog/acl';
import type { Catalog } from '../catalog/catalog';
import { isBuiltin } from '../catalog/entries';
import type { Acl, OwnedEntry } from '../catalog/entries';
import { fullName, parentOf, resolveRole } from '../catalog/names';
import { requireMembership, requirePrivilege } from '../catalog/privileges';
import { sourceOf } from '../catalog/sources';
import { fail } from '../catalog/sql-error';
import type { Draft } from './context';
import { dropEntries, requireNoDependents } from './drop';
import { requireControl, requireUserObject } from './lookup';
import { ownedEntries } from './owned-entries';

export function alterOwner(draft: Draft, entry: OwnedEntry, name: string): void {
  const { catalog, scope } = draft;
  const role = resolveRole(catalog, name);
  if (entry.kind === 'replica')
    fail('altering the owner of a cluster replica is not supported', { code: '0A000' });
  requireMembership(catalog, scope.roleId, role.id);
  requireControl(draft, entry);
  const parent = parentOf(catalog, entry);
  if (parent) requirePrivilege(catalog, scope.roleId, parent, 'CREATE');
  if (entry.kind === 'item' && entry.type === 'index') {
    draft.notices.push({
      severity: 'WARNING',
      message: `cannot change owner of ${quoteIdentifier(fullName(catalog, entry))}`,
      hint: "Change the ownership of the index's relation, instead.",
    });
    return;
  }
  for (const owned of [entry, ...followers(catalog, entry)]) setOwner(catalog, owned, role.id);
}

/** What always has the same owner. A source's exports are not among them. */
function followers(catalog: Catalog, entry: OwnedEntry): OwnedEntry[] {
  if (entry.kind === 'cluster') return catalog.within(entry, 'replica');
  if (entry.kind !== 'item' || entry.type === 'type') return [];
  const progressId = sourceOf(entry)?.progress?.id;
  const indexes = catalog.dependents(entry.id).filter((item) => item.type === 'index');
  return progressId ? [...indexes, catalog.get('item', progressId)] : indexes;
}

function setOwner(catalog: Catalog, entry: OwnedEntry, owner: string): void {
  const moved = (id: string): string => (id === entry.owner ? owner : id);
  const privileges = entry.privileges.reduce<Acl[]>(
    (acls, acl) =>
      changeAcl(acls, 'grant', { ...acl, grantee: moved(acl.grantee), grantor: moved(acl.grantor) }),
    [],
  );
  catalog.put({ ...entry, owner, privileges });
}

function resolveOwners({ catalog, scope }: Draft, names: readonly string[], verb: string): Set<string> {
  const roles = names.map((name) => resolveRole(catalog, name));
  for (const role of roles) {
    requireMembership(catalog, scope.roleId, role.id);
    if (isBuiltin(role)) {
      fail(
        `cannot ${verb} objects owned by role "${role.name}" because they are required by the database system`,
      );
    }
  }
  return new Set(roles.map((role) => role.id));
}

export function reassignOwned(draft: Draft, { roles, to }: ReassignOwned): void {
  const { catalog, scope } = draft;
  const owners = resolveOwners(draft, roles, 'reassign');
  const heir = resolveRole(catalog, to);
  requireMembership(catalog, scope.roleId, heir.id);
  requireUserObject(draft, heir);
  for (const entry of ownedEntries(catalog)) if (owners.has(entry.owner)) setOwner(catalog, entry, heir.id);
}

export function dropOwned(draft: Draft, { roles, cascade }: DropOwned): void {
  const { catalog } = draft;
  const owners = resolveOwners(draft, roles, 'drop');
  const owned = ownedEntries(catalog).filter((entry) => owners.has(entry.owner));
  if (!cascade) for (const entry of owned) requireOnlyOwnedUsers(draft, entry, owned);
  dropEntries(draft, owned);
  for (const entry of ownedEntries(catalog)) {
    const privileges = entry.privileges.filter((acl) => !owners.has(acl.grantee));
    if (privileges.length < entry.privileges.length) catalog.put({ ...entry, privileges });
  }
  for (const entry of catalog.all('default-privilege')) {
    if (owners.has(entry.role) || owners.has(entry.grantee)) catalog.remove(entry);
  }
  for (const id of owners) catalog.remove({ kind: 'system-privilege', id });
}

function requireOnlyOwnedUsers(draft: Draft, entry: OwnedEntry, owned: readonly OwnedEntry[]): void {
  if (entry.kind === 'item') {
    requireNoDependents(draft, entry, owned);
    return;
  }
  const { catalog } = draft;
  const contents: OwnedEntry[] = catalog.within(entry, entry.kind === 'database' ? 'schema' : 'item');
  if (contents.every((held) => owned.includes(held))) return;
  const name = quoteIdentifier(fullName(catalog, entry));
  if (entry.kind === 'cluster') fail(`cannot drop cluster ${name} because other objects depend on it`);
  const held = entry.kind === 'database' ? 'schemas' : 'objects';
  fail(`${entry.kind} ${name} cannot be dropped without CASCADE while it contains non-owned ${held}`);
}
