import type {
  AlterDefaultPrivileges,
  ChangePrivileges,
  GrantScope,
  GrantTarget,
  Privilege,
} from '../../core/sql';
import {
  applicablePrivileges,
  changeAcl,
  changeLetters,
  defaultPrivilegeId,
  LETTERS,
  privilegeNames,
  selectLetters,
} from '../catalog/acl';
import type { Catalog } from '../catalog/catalog';
import { isBuiltin, PUBLIC_ROLE, TEMPORARY_SCHEMA } from '../catalog/entries';
import type { DefaultPrivilegeEntry, NamedEntry, OwnedEntry } from '../catalog/entries';
import { fullName, kindInWords, objectType, resolveGrantee, typeInWords } from '../catalog/names';
import {
  describeObject,
  requireMembership,
  requirePrivilege,
  requireSchemaUsage,
  requireSuperuser,
} from '../catalog/privileges';
import { fail } from '../catalog/sql-error';
import { grantedAs } from './allocate';
import type { Draft } from './context';
import { requireControl, requireUserObject, resolveObject } from './lookup';
import { ownedEntries } from './owned-entries';

export function changePrivileges(
  draft: Draft,
  { type: action, privileges, target, roles }: ChangePrivileges,
): void {
  const { catalog, scope } = draft;
  const grantees = roles.map((name) => resolveUserGrantee(draft, name));
  if (target.type === 'system') {
    const letters = lettersOf(privileges, 'system', 'SYSTEM');
    requireSuperuser(catalog, scope.roleId, 'GRANT/REVOKE SYSTEM PRIVILEGES');
    for (const id of grantees) changeSystemPrivileges(catalog, action, id, letters);
    return;
  }
  for (const entry of targetsOf(draft, target)) {
    const object = describeObject(catalog, entry);
    const written = lettersOf(privileges, grantedAs(objectType(entry)), object);
    requireControl(draft, entry);
    requireSchemaUsage(catalog, scope.roleId, entry);
    // A view or a source is granted on as a table, and keeps even the privileges that mean nothing for it.
    const applicable = applicablePrivileges(objectType(entry));
    const idle = privilegeNames(written).filter((name) => !privilegeNames(applicable).includes(name));
    if (idle.length > 0 && privileges !== 'all') {
      draft.notices.push({
        severity: 'WARNING',
        message: `non-applicable privilege types ${idle.join(', ')} for ${object}`,
      });
    }

    const acls = grantees.reduce(
      (held, grantee) => changeAcl(held, action, { grantee, grantor: entry.owner, privileges: written }),
      entry.privileges,
    );
    if (JSON.stringify(acls) !== JSON.stringify(entry.privileges))
      catalog.put({ ...entry, privileges: acls });
  }
}

export function changeSystemPrivileges(
  catalog: Catalog,
  action: 'grant' | 'revoke',
  id: string,
  letters: string,
): void {
  const privileges = changeLetters(catalog.find('system-privilege', id)?.privileges ?? '', action, letters);
  if (privileges === '') catalog.remove({ kind: 'system-privilege', id });
  else catalog.put({ kind: 'system-privilege', id, privileges });
}

function resolveUserGrantee(draft: Draft, name: string): string {
  const id = resolveGrantee(draft.catalog, name);
  if (id !== PUBLIC_ROLE) requireUserObject(draft, draft.catalog.get('role', id));
  return id;
}

function lettersOf(privileges: readonly Privilege[] | 'all', type: string, object: string): string {
  const applicable = applicablePrivileges(type);
  if (privileges === 'all') return applicable;
  const letters = privileges.map((name) => LETTERS[name]).join('');
  const invalid = selectLetters((letter) => letters.includes(letter) && !applicable.includes(letter));
  return invalid === ''
    ? letters
    : fail(`invalid privilege types ${privilegeNames(invalid).join(', ')} for ${object}`);
}

function resolveScope(draft: Draft, { kind, names }: GrantScope): NamedEntry[] {
  return names.map((name) => resolveObject(draft, kind, name));
}

function targetsOf(draft: Draft, target: Exclude<GrantTarget, { type: 'system' }>): OwnedEntry[] {
  const { catalog } = draft;
  const matches = (entry: NamedEntry): entry is OwnedEntry => grantedAs(objectType(entry)) === target.kind;
  if (target.type === 'objects') {
    return target.names.map((name) => {
      const entry: NamedEntry = resolveObject(draft, target.kind, name);
      const found = `${typeInWords(entry).toUpperCase()} ${fullName(catalog, entry)}`;
      return matches(entry) ? entry : fail(`${found} is not a ${kindInWords(target.kind).toUpperCase()}`);
    });
  }
  const contents = (parent: NamedEntry): NamedEntry[] =>
    parent.kind === 'schema'
      ? catalog.within(parent, 'item')
      : catalog.within(parent, 'schema').flatMap((schema) => [schema, ...contents(schema)]);
  const candidates = target.within
    ? resolveScope(draft, target.within).flatMap(contents)
    : ownedEntries(catalog);
  return candidates
    .filter(matches)
    .filter((entry) => !isBuiltin(entry) && !(entry.kind === 'item' && entry.schemaId === TEMPORARY_SCHEMA));
}

export function alterDefaultPrivileges(draft: Draft, statement: AlterDefaultPrivileges): void {
  const { catalog, scope } = draft;
  const { kind, within, action } = statement;
  const plural = `${kindInWords(kind).toUpperCase()}S`;
  if (grantedAs(kind) !== kind)
    fail(`${plural} is not valid for ALTER DEFAULT PRIVILEGES, use TABLES instead`);
  if (applicablePrivileges(kind) === '') fail(`${plural} do not have privileges`);
  if (within && (['cluster', 'database', 'network-policy'].includes(kind) || kind === within.kind)) {
    fail(`cannot specify ${plural} and IN ${within.kind.toUpperCase()}`);
  }
  const letters = lettersOf(statement.privileges, kind, kindInWords(kind).toUpperCase());
  if (statement.owners === 'all')
    requireSuperuser(catalog, scope.roleId, 'ALTER DEFAULT PRIVILEGES FOR ALL ROLES');
  const owners =
    statement.owners === 'all'
      ? [PUBLIC_ROLE]
      : statement.owners.map((name) => resolveUserGrantee(draft, name));
  const places = within
    ? resolveScope(draft, within).map((entry) =>
        entry.kind === 'schema'
          ? { databaseId: entry.databaseId, schemaId: entry.id }
          : { databaseId: entry.id },
      )
    : [{}];
  for (const role of owners) {
    requireMembership(catalog, scope.roleId, role);
    for (const grantee of statement.roles.map((name) => resolveUserGrantee(draft, name))) {
      for (const place of places) {
        if ('schemaId' in place && place.databaseId)
          requirePrivilege(catalog, scope.roleId, catalog.get('database', place.databaseId), 'USAGE');
        changeDefaultPrivileges(catalog, action, {
          role,
          ...place,
          objectType: kind,
          grantee,
          privileges: letters,
        });
      }
    }
  }
}

export function changeDefaultPrivileges(
  catalog: Catalog,
  action: 'grant' | 'revoke',
  change: Omit<DefaultPrivilegeEntry, 'kind' | 'id'>,
): void {
  const id = defaultPrivilegeId(change);
  const privileges = changeLetters(
    catalog.find('default-privilege', id)?.privileges ?? '',
    action,
    change.privileges,
  );
  if (privileges === '') catalog.remove({ kind: 'default-privilege', id });
  else catalog.put({ kind: 'default-privilege', id, ...change, privileges });
}
