import type { Address, DefaultPrivilege, Grant, Namespace, Setting } from '../model';
import type { Directory } from './directory';
import type { LiveObject } from './live';
import type { CatalogRows } from './rows';

const PRIVILEGES: Readonly<Record<string, string>> = {
  a: 'INSERT',
  r: 'SELECT',
  w: 'UPDATE',
  d: 'DELETE',
  U: 'USAGE',
  C: 'CREATE',
  R: 'CREATEROLE',
  B: 'CREATEDB',
  N: 'CREATECLUSTER',
  P: 'CREATENETWORKPOLICY',
};

/** All settings but those that are attached to items. */
export function readOuterSettings(rows: CatalogRows, directory: Directory): Setting[] {
  const grantsIn = (namespace: Namespace, owners: readonly { id: string; privileges: string }[]): Grant[] =>
    owners.flatMap(({ id, privileges }) =>
      grants({ namespace, name: directory.name(namespace, id) }, privileges, directory),
    );
  return [
    ...rows.systemPrivileges.flatMap((row) => grants('system', row.privileges, directory)),
    ...grantsIn('database', rows.databases),
    ...grantsIn('schema', rows.schemas),
    ...grantsIn('cluster', rows.clusters),
    ...grantsIn('network-policy', rows.policies),
    ...rows.members.map((row): Setting => ({
      kind: 'membership',
      role: directory.role(row.role_id),
      member: directory.role(row.member),
    })),
    ...rows.defaultPrivileges
      .filter(({ grantee }) => !isSystemRole(grantee))
      .flatMap((row) =>
        privilegesIn(row.privileges).map((privilege): Setting => ({
          kind: 'default-privilege',
          creator: directory.role(row.role_id),
          within: row.schema_id
            ? directory.name('schema', row.schema_id)
            : directory.name('database', row.database_id),
          objectType: row.object_type.toUpperCase() as DefaultPrivilege['objectType'],
          role: directory.role(row.grantee),
          privilege,
        })),
      ),
    ...rows.roleParameters.map(({ role_id, parameter_name, parameter_value }): Setting => ({
      kind: 'parameter',
      role: directory.role(role_id),
      parameter: parameter_name,
      value: parameter_value,
    })),
    ...Object.entries(rows.variables).map(([parameter, value]): Setting => ({
      kind: 'parameter',
      parameter,
      value,
    })),
  ];
}

export function readItemSettings(
  { id, name, shape }: LiveObject,
  privileges: string,
  directory: Directory,
): Setting[] {
  return [
    ...grants({ namespace: 'item', name }, privileges, directory),
    ...directory.comments('item', id).flatMap(({ object_sub_id, comment }): Setting[] => {
      const column = shape[Number(object_sub_id) - 1];
      return column ? [{ kind: 'column-comment', on: name, column: column.name, text: comment }] : [];
    }),
  ];
}

/** Reads `{u2=rU/u1,=U/s1}`: grantee, privileges and grantor, where no grantee means `PUBLIC`. */
function grants(on: Address | 'system', acl: string, directory: Directory): Grant[] {
  const entries = [...acl.matchAll(/(\w*)=(\w*)\//g)].filter(([, grantee = '']) => !isSystemRole(grantee));
  return entries.flatMap(([, grantee = '', letters = '']) =>
    privilegesIn(letters).map((privilege): Grant => ({
      kind: 'grant',
      on,
      role: directory.role(grantee || 'p'),
      privilege,
    })),
  );
}

/** Nobody can grant to the server's own roles, such as `mz_support`, or revoke from them. So what they hold is not ours to see. */
function isSystemRole(id: string): boolean {
  return /^[sg]\d/.test(id);
}

function privilegesIn(letters: string): string[] {
  return letters.split('').flatMap((letter) => PRIVILEGES[letter] ?? []);
}
