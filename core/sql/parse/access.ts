import type {
  AccessStatement,
  AlterDefaultPrivileges,
  GrantScope,
  GrantTarget,
  Privilege,
  ReassignOwned,
} from '../ast/access';
import { KIND_FACTS, type ObjectKind } from '../kinds';
import { compact, type Cursor } from './cursor';
import { kindKeyword, KINDS, livesInSchema, objectName, PLURAL_KINDS, takeKind } from './kinds';
import { identifier } from './names';

type Action = 'grant' | 'revoke';

const PRIVILEGES: readonly Privilege[] = [
  'INSERT',
  'SELECT',
  'UPDATE',
  'DELETE',
  'USAGE',
  'CREATE',
  'CREATEROLE',
  'CREATEDB',
  'CREATECLUSTER',
  'CREATENETWORKPOLICY',
];

/** After the word `GRANT` or `REVOKE`. */
export function grantOrRevoke(cursor: Cursor, action: Action): AccessStatement {
  if (!cursor.atOneOf('ALL', ...PRIVILEGES)) {
    return { type: `${action}-role`, roles: cursor.list(identifier), members: grantees(cursor, action) };
  }
  const privileges = privilegesOn(cursor);
  return { type: action, privileges, target: target(cursor, action), roles: grantees(cursor, action) };
}

function privilegesOn(cursor: Cursor): Privilege[] | 'all' {
  const privileges = cursor.takeOneOf('ALL PRIVILEGES', 'ALL')
    ? 'all'
    : cursor.list(() => cursor.oneOf(...PRIVILEGES));
  cursor.expect('ON');
  return privileges;
}

function grantees(cursor: Cursor, action: Action): string[] {
  cursor.expect(action === 'grant' ? 'TO' : 'FROM');
  return cursor.list(() => {
    cursor.take('GROUP');
    return identifier(cursor);
  });
}

function grantable(cursor: Cursor, kind: ObjectKind, action: Action): ObjectKind {
  const { privileges } = KIND_FACTS[kind];
  if (kind !== 'table' && privileges.includes('SELECT')) {
    cursor.refuse(`For object type ${kindKeyword(kind)}, you must specify 'TABLE' or omit the object type`);
  }
  if (privileges.length === 0) {
    cursor.refuse(`Unsupported ${action.toUpperCase()} on ${kindKeyword(kind)}`);
  }
  return kind;
}

function pluralKind(cursor: Cursor, action: Action): ObjectKind {
  const kind =
    takeKind<ObjectKind>(cursor, { ...PLURAL_KINDS, POLICIES: 'network-policy' }) ??
    cursor.expected('one of TABLES or TYPES or SECRETS or CONNECTIONS or SCHEMAS or DATABASES or CLUSTERS');
  return grantable(cursor, kind, action);
}

function scope(cursor: Cursor): GrantScope {
  const kind = cursor.choose({ DATABASE: 'database', SCHEMA: 'schema' } as const);
  return { kind, names: cursor.list(() => objectName(cursor, kind)) };
}

function target(cursor: Cursor, action: Action): GrantTarget {
  if (cursor.take('SYSTEM')) return { type: 'system' };
  if (!cursor.take('ALL')) {
    const kind = grantable(cursor, takeKind(cursor, KINDS) ?? 'table', action);
    return { type: 'objects', kind, names: cursor.list(() => objectName(cursor, kind)) };
  }
  const kind = pluralKind(cursor, action);
  if (!cursor.take('IN')) return { type: 'all', kind };
  if (kind !== 'schema' && !livesInSchema(kind)) cursor.refuse(`IN invalid for ${kindKeyword(kind)}S`);
  if (kind === 'schema' && cursor.at('SCHEMA')) cursor.expected('DATABASE');
  return { type: 'all', kind, within: scope(cursor) };
}

export function alterDefaultPrivileges(cursor: Cursor): AlterDefaultPrivileges {
  cursor.expect('FOR');
  const owners = cursor.oneOf('ROLE', 'USER', 'ALL ROLES') === 'ALL ROLES' ? 'all' : cursor.list(identifier);
  const within = cursor.after('IN', scope);
  const action = cursor.choose({ GRANT: 'grant', REVOKE: 'revoke' } as const);
  return compact({
    type: 'alter-default-privileges',
    owners,
    within,
    action,
    privileges: privilegesOn(cursor),
    kind: pluralKind(cursor, action),
    roles: grantees(cursor, action),
  });
}

export function reassignOwned(cursor: Cursor): ReassignOwned {
  cursor.expect('OWNED BY');
  const roles = cursor.list(identifier);
  cursor.expect('TO');
  return { type: 'reassign-owned', roles, to: identifier(cursor) };
}
