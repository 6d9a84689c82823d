import type { z } from 'zod';
import type { DefaultPrivilege, Namespace } from '../../../core/model/resources';
import { type Strict, resource } from '../define';
import type { ResourceDescription } from '../description';
import { choice, identifier } from '../fields';
import { needs } from '../rules';

/** What may be granted on each kind of object, and the attributes that name one, outermost first. */
const GRANTABLE = {
  cluster: { privileges: ['USAGE', 'CREATE'], parts: ['cluster_name'] },
  database: { privileges: ['USAGE', 'CREATE'], parts: ['database_name'] },
  schema: { privileges: ['USAGE', 'CREATE'], parts: ['database_name', 'schema_name'] },
  connection: { privileges: ['USAGE'], parts: ['database_name', 'schema_name', 'connection_name'] },
  secret: { privileges: ['USAGE'], parts: ['database_name', 'schema_name', 'secret_name'] },
  type: { privileges: ['USAGE'], parts: ['database_name', 'schema_name', 'type_name'] },
  source: { privileges: ['SELECT'], parts: ['database_name', 'schema_name', 'source_name'] },
  view: { privileges: ['SELECT'], parts: ['database_name', 'schema_name', 'view_name'] },
  materialized_view: {
    privileges: ['SELECT'],
    parts: ['database_name', 'schema_name', 'materialized_view_name'],
  },
  table: {
    privileges: ['SELECT', 'INSERT', 'UPDATE', 'DELETE'],
    parts: ['database_name', 'schema_name', 'table_name'],
  },
} as const;

type Grantable = keyof typeof GRANTABLE;

type Part<Target extends Grantable> = (typeof GRANTABLE)[Target]['parts'][number];

type Described<Shape extends z.ZodRawShape> = ResourceDescription<Strict<Shape>>;

const noun = (attribute: string): string => attribute.replace(/_name$/, '').replace('_', ' ');

const grantee = identifier('The role that gets it, or `PUBLIC` for all.');

const zip = <Entry>(
  keys: readonly string[],
  entry: (key: string, index: number) => Entry,
): Record<string, Entry> => Object.fromEntries(keys.map((key, index) => [key, entry(key, index)]));

function grantOn<Target extends Grantable>(
  target: Target,
): Described<Record<'role_name' | 'privilege' | Part<Target>, z.ZodString>> {
  const { privileges, parts }: Record<'privileges' | 'parts', readonly string[]> = GRANTABLE[target];
  const namespace = (parts.length === 3 ? 'item' : target) as Namespace;
  const attributes: Record<string, z.ZodString> = {
    role_name: grantee,
    privilege: choice(privileges, 'The privilege.'),
    ...zip(parts, (part) => identifier(`The ${noun(part)}.`)),
  };
  return resource({
    type: `${target}_grant`,
    kind: 'grant',
    accepts: ({ on, privilege }) =>
      on !== 'system' && on.namespace === namespace && privileges.includes(privilege),
    summary: `One privilege of one role on a ${noun(target)}.`,
    attributes,
    toModel: ({ role_name = '', privilege = '', ...names }) => ({
      kind: 'grant',
      on: { namespace, name: parts.map((part) => names[part] ?? '') },
      role: role_name,
      privilege: privilege.toUpperCase(),
    }),
    fromModel: ({ on, role, privilege }) => ({
      role_name: role,
      privilege,
      ...zip(parts, (_, index) => (on === 'system' ? undefined : on.name[index])),
    }),
  });
}

type DefaultShape<Target extends Grantable> = Record<
  'grantee_name' | 'target_role_name' | 'privilege',
  z.ZodString
> &
  Record<Extract<Exclude<Part<Target>, `${Target}_name`>, string>, z.ZodOptional<z.ZodString>>;

function defaultsOn<Target extends Exclude<Grantable, 'source' | `${string}view`>>(
  target: Target,
): Described<DefaultShape<Target>> {
  const { privileges, parts }: Record<'privileges' | 'parts', readonly string[]> = GRANTABLE[target];
  const scopes = parts.slice(0, -1);
  const objectType = target.toUpperCase() as DefaultPrivilege['objectType'];
  const attributes: Record<string, z.ZodString | z.ZodOptional<z.ZodString>> = {
    grantee_name: grantee,
    target_role_name: identifier('The role whose new objects it covers, or `PUBLIC` for all.'),
    privilege: choice(privileges, 'The privilege.'),
    ...zip(scopes, (scope) => identifier(`Only in this ${noun(scope)}.`).optional()),
  };
  const description: ResourceDescription = resource({
    type: `${target}_grant_default_privilege`,
    kind: 'default-privilege',
    accepts: (privilege) => privilege.objectType === objectType,
    summary: `One privilege of one role on every ${target} that is created from now on.`,
    attributes,
    rules: scopes.length === 2 ? [needs('schema_name', 'database_name')] : [],
    toModel: ({ grantee_name = '', target_role_name = '', privilege = '', ...names }) => ({
      kind: 'default-privilege',
      creator: target_role_name,
      within: scopes.flatMap((scope) => names[scope] ?? []),
      objectType,
      role: grantee_name,
      privilege: privilege.toUpperCase(),
    }),
    fromModel: ({ creator, within, role, privilege }) => ({
      grantee_name: role,
      target_role_name: creator,
      privilege,
      ...zip(scopes, (_, index) => within[index]),
    }),
  });
  return description as Described<DefaultShape<Target>>;
}

export const clusterGrant = grantOn('cluster');
export const connectionGrant = grantOn('connection');
export const databaseGrant = grantOn('database');
export const materializedViewGrant = grantOn('materialized_view');
export const schemaGrant = grantOn('schema');
export const secretGrant = grantOn('secret');
export const sourceGrant = grantOn('source');
export const tableGrant = grantOn('table');
export const typeGrant = grantOn('type');
export const viewGrant = grantOn('view');

export const clusterDefaultPrivilege = defaultsOn('cluster');
export const connectionDefaultPrivilege = defaultsOn('connection');
export const databaseDefaultPrivilege = defaultsOn('database');
export const schemaDefaultPrivilege = defaultsOn('schema');
export const secretDefaultPrivilege = defaultsOn('secret');
export const tableDefaultPrivilege = defaultsOn('table');
export const typeDefaultPrivilege = defaultsOn('type');

export const systemGrant = resource({
  type: 'grant_system_privilege',
  kind: 'grant',
  accepts: ({ on }) => on === 'system',
  summary: 'One privilege of one role on the system as a whole.',
  attributes: {
    role_name: grantee,
    privilege: choice(['CREATEROLE', 'CREATEDB', 'CREATECLUSTER', 'CREATENETWORKPOLICY'], 'The privilege.'),
  },
  toModel: ({ role_name, privilege }) => ({
    kind: 'grant',
    on: 'system',
    role: role_name,
    privilege: privilege.toUpperCase(),
  }),
  fromModel: ({ role, privilege }) => ({ role_name: role, privilege }),
});

export const roleGrant = resource({
  type: 'role_grant',
  kind: 'membership',
  summary: 'Makes one role a member of another.',
  attributes: {
    role_name: identifier('The role that is granted.'),
    member_name: identifier('The role that gets it.'),
  },
  toModel: ({ role_name, member_name }) => ({ kind: 'membership', role: role_name, member: member_name }),
  fromModel: ({ role, member }) => ({ role_name: role, member_name: member }),
});
