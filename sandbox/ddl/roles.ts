import { createHash, createHmac, pbkdf2Sync, randomBytes } from 'node:crypto';
import type { AlterAction, ChangeMembership, CreateRole, Option } from '../../core/sql';
import type { Catalog } from '../catalog/catalog';
import { SYSTEM_ROLE } from '../catalog/entries';
import type { RoleEntry } from '../catalog/entries';
import { fullName, resolveRole, roleName, typeInWords } from '../catalog/names';
import { findOption, firstRepeat, optionFlag, valueText } from '../catalog/options';
import { parameter, unrecognizedParameter } from '../catalog/parameters';
import { requirePrivilege, requireSuperuser, rolesOf } from '../catalog/privileges';
import { fail } from '../catalog/sql-error';
import { nextId, nextOid, requireUnreserved } from './allocate';
import type { Draft } from './context';
import { requireUserObject } from './lookup';
import { ownedEntries } from './owned-entries';
import { formatVariable } from './system-parameters';

const ROLE_DOCS = 'https://materialize.com/docs/sql/create-role/#details';

export function newRole(catalog: Catalog, name: string): RoleEntry {
  requireUnreserved('role', name);
  return {
    kind: 'role',
    id: nextId(catalog, 'role'),
    oid: nextOid(catalog),
    name,
    inherit: true,
    memberOf: [],
    variables: {},
  };
}

export function createRole(draft: Draft, { name: [name = ''], options }: CreateRole): void {
  const { catalog, scope } = draft;
  requirePrivilege(catalog, scope.roleId, 'system', 'CREATEROLE');
  if (optionFlag(options, 'SUPERUSER')) requireSuperuser(catalog, scope.roleId, 'create superuser role');
  if (catalog.named('role', name)) fail(`role '${name}' already exists`);
  catalog.put(withAttributes(catalog, newRole(catalog, name), options));
}

export function alterRole(draft: Draft, role: RoleEntry, action: AlterAction): void {
  const { catalog, scope } = draft;
  const options = action.type === 'set-options' ? action.options : [];
  const isOwnAffair = role.id === scope.roleId && options.every((option) => option.name === 'PASSWORD');
  if (!isOwnAffair) requirePrivilege(catalog, scope.roleId, 'system', 'CREATEROLE');
  if (findOption(options, 'SUPERUSER')) requireSuperuser(catalog, scope.roleId, 'alter superuser role');
  if (!isOwnAffair && findOption(options, 'PASSWORD'))
    requireSuperuser(catalog, scope.roleId, 'alter password of role');
  requireUserObject(draft, role);
  if (action.type !== 'set-variable' && action.type !== 'reset-variable') {
    catalog.put(withAttributes(catalog, role, options));
    return;
  }
  const variable = action.variable.toLowerCase();
  if (!draft.isSessionVariable(variable)) unrecognizedParameter(action.variable);
  const variables = Object.fromEntries(Object.entries(role.variables).filter(([name]) => name !== variable));
  if (action.type === 'set-variable' && action.value !== 'default')
    variables[variable] = formatVariable(variable, action.value);
  catalog.put({ ...role, variables });
  draft.notices.push({
    message: `variable "${variable}" was updated for "${role.name}", this will have no effect on the current session`,
  });
}

function withAttributes(catalog: Catalog, role: RoleEntry, options: readonly Option[]): RoleEntry {
  if (firstRepeat(options.map((option) => option.name))) fail('conflicting or redundant options');
  const legacy = options.find((option) => /CREATE(CLUSTER|DB|ROLE)$/.test(option.name));
  if (legacy) {
    fail(
      `${legacy.name} attribute is not supported, for more information consult the documentation at ` +
        ROLE_DOCS,
      { code: '0A000', detail: 'Use system privileges instead.' },
    );
  }
  if (optionFlag(options, 'INHERIT') === false)
    fail('non inherit roles not yet supported', { code: '0A000' });
  const password = findOption(options, 'PASSWORD');
  if (
    (password ?? findOption(options, 'SUPERUSER')) &&
    parameter(catalog, 'enable_password_auth') === 'off'
  ) {
    fail(
      'SUPERUSER and PASSWORD attributes is not supported in this environment. For more information consult the documentation at ' +
        ROLE_DOCS,
      { code: '0A000' },
    );
  }
  const text = valueText(password?.value);
  const verifier = text ? scramVerifier(text) : undefined;
  return {
    ...role,
    login: optionFlag(options, 'LOGIN') ?? role.login,
    superuser: optionFlag(options, 'SUPERUSER') ?? role.superuser,
    password: password ? verifier : role.password,
  };
}

const SCRAM_ITERATIONS = 4096;

function scramVerifier(password: string): string {
  const salt = randomBytes(16);
  const salted = pbkdf2Sync(password.normalize('NFKC'), salt, SCRAM_ITERATIONS, 32, 'sha256');
  const key = (name: string): Buffer => createHmac('sha256', salted).update(name).digest();
  const storedKey = createHash('sha256').update(key('Client Key')).digest('base64');
  return `SCRAM-SHA-256$${SCRAM_ITERATIONS}:${salt.toString('base64')}$${storedKey}:${key('Server Key').toString('base64')}`;
}

export function changeMembership(draft: Draft, { type, roles, members }: ChangeMembership): void {
  const { catalog, scope, notices } = draft;
  requirePrivilege(catalog, scope.roleId, 'system', 'CREATEROLE');
  const resolve = (name: string): RoleEntry =>
    name === 'public' ? fail('role name "public" is reserved') : resolveRole(catalog, name);
  for (const role of roles.map(resolve)) {
    for (const member of members.map(resolve)) {
      requireUserObject(draft, member);
      if (role.id.startsWith('s')) fail(`role name "${role.name}" cannot be granted`);
      const others = member.memberOf.filter((membership) => membership.role !== role.id);
      const isMember = others.length < member.memberOf.length;
      if (isMember === (type === 'grant-role')) {
        notices.push({
          message: `role "${member.name}" is ${isMember ? 'already' : 'not'} a member of role "${role.name}"`,
        });
      } else if (isMember) {
        catalog.put({ ...member, memberOf: others });
      } else {
        if (rolesOf(catalog, role.id).has(member.id))
          fail(`role "${role.name}" is a member of role "${member.name}"`);
        catalog.put({ ...member, memberOf: [...others, { role: role.id, grantor: SYSTEM_ROLE }] });
      }
    }
  }
}

/** Also ends the memberships in the role, which are no obstacle. */
export function requireRoleDroppable(draft: Draft, role: RoleEntry): void {
  const { catalog, scope } = draft;
  requirePrivilege(catalog, scope.roleId, 'system', 'CREATEROLE');
  if (role.id === scope.roleId) fail('current role cannot be dropped');
  requireUserObject(draft, role);
  const uses = usesOfRole(catalog, role.id);
  if (uses.length > 0) {
    fail(`role "${role.name}" cannot be dropped because some objects depend on it`, {
      code: '2BP01',
      detail: uses.map((use) => `${role.name}: ${use}`).join('\n'),
    });
  }
  for (const member of catalog.all('role')) {
    const memberOf = member.memberOf.filter((membership) => membership.role !== role.id);
    if (memberOf.length < member.memberOf.length) catalog.put({ ...member, memberOf });
  }
}

function usesOfRole(catalog: Catalog, id: string): string[] {
  const onObjects = ownedEntries(catalog).flatMap((entry) => {
    const object = (): string => `${typeInWords(entry).toUpperCase()} "${fullName(catalog, entry)}"`;
    return [
      ...(entry.owner === id ? [`owner of ${object()}`] : []),
      ...entry.privileges
        .filter((acl) => acl.grantee === id)
        .map((acl) => `privileges on ${object()} granted by ${roleName(catalog, acl.grantor)}`),
    ];
  });
  const byDefault = catalog
    .all('default-privilege')
    .filter((entry) => entry.role === id || entry.grantee === id)
    .map(
      (entry) =>
        `default privileges on ${entry.objectType.toUpperCase()}S created by ${roleName(catalog, entry.role)}`,
    );
  const onSystem = catalog.find('system-privilege', id) ? ['privileges on SYSTEM granted by mz_system'] : [];
  return [...onObjects, ...byDefault, ...onSystem];
}
