import type { Column } from '../../core/sql';
import { applicablePrivileges, defaultPrivilegeId } from '../catalog/acl';
import { Catalog } from '../catalog/catalog';
import { PUBLIC_ROLE, SUPPORT_ROLE, SYSTEM_ROLE } from '../catalog/entries';
import type { Acl, Entry, ItemEntry, ItemType } from '../catalog/entries';
import { BUILTIN_FUNCTIONS } from '../catalog/functions';
import { BUILTIN_TYPES } from '../catalog/types';
import { SYSTEM_RELATIONS } from './relations';

const SCHEMAS = [
  'mz_catalog',
  'pg_catalog',
  'mz_internal',
  'information_schema',
  'mz_unsafe',
  'mz_catalog_unstable',
  'mz_introspection',
];
/** A user may be made a member of the `g` roles, and of no `s` role. */
const ROLES = Object.entries({
  s1: 'mz_system',
  s2: 'mz_support',
  s3: 'mz_analytics',
  s4: 'mz_jwt_sync',
  g1: 'mz_monitor',
  g2: 'mz_monitor_redacted',
});
const CLUSTERS = ['mz_system', 'mz_catalog_server', 'mz_probe', 'mz_support', 'mz_analytics'];
const FIRST_OID = { role: 16_660, schema: 16_680, item: 16_700 };

function systemOwned(type: string, forEveryone: string): { owner: string; privileges: Acl[] } {
  const privileges = [
    { grantee: PUBLIC_ROLE, grantor: SYSTEM_ROLE, privileges: forEveryone },
    { grantee: SYSTEM_ROLE, grantor: SYSTEM_ROLE, privileges: applicablePrivileges(type) },
  ];
  return { owner: SYSTEM_ROLE, privileges: privileges.filter((acl) => acl.privileges !== '') };
}

function item(
  type: ItemType,
  forEveryone: string,
  {
    id,
    schema,
    name,
    oid,
    columns = [],
  }: { id: string; schema: string; name: string; oid?: number; columns?: readonly Column[] },
): ItemEntry {
  const schemaId = `s${SCHEMAS.indexOf(schema) + 1}`;
  const place = { id, oid: oid ?? FIRST_OID.item + Number(id.slice(1)), schemaId, name };
  return { kind: 'item', ...place, type, createSql: '', columns, ...systemOwned(type, forEveryone) };
}

const REPLICA = { size: '25cc', introspectionDebugging: false, introspectionIntervalMs: 1000 };

/** These are in every catalog and in no log, so a new version of the sandbox may add to them. */
const BUILTINS: readonly Entry[] = [
  ...ROLES.map(([id, name], index): Entry => {
    return {
      kind: 'role',
      id,
      oid: FIRST_OID.role + index,
      name,
      inherit: true,
      login: id === SYSTEM_ROLE || id === SUPPORT_ROLE,
      superuser: id === SYSTEM_ROLE,
      memberOf: [],
      variables: {},
    };
  }),
  ...['cluster', 'database', 'schema'].map((objectType): Entry => {
    const granted = { role: PUBLIC_ROLE, objectType, grantee: SUPPORT_ROLE };
    return { kind: 'default-privilege', id: defaultPrivilegeId(granted), ...granted, privileges: 'U' };
  }),
  ...SCHEMAS.map((name, index): Entry => ({
    kind: 'schema',
    id: `s${index + 1}`,
    oid: FIRST_OID.schema + index,
    name,
    ...systemOwned('schema', 'U'),
  })),
  ...CLUSTERS.flatMap((name, index): Entry[] => {
    const id = `s${index + 1}`;
    const isOn = index < 3;
    const managed = { ...REPLICA, replicationFactor: Number(isOn), availabilityZones: [] };
    return [
      {
        kind: 'cluster',
        id,
        name,
        managed,
        ...systemOwned('cluster', name === 'mz_catalog_server' ? 'U' : ''),
      },
      ...(isOn
        ? [
            {
              kind: 'replica',
              id,
              clusterId: id,
              name: 'r1',
              ...REPLICA,
              ...systemOwned('replica', ''),
            } as const,
          ]
        : []),
    ];
  }),
  ...BUILTIN_TYPES.map((type) => item('type', 'U', type)),
  ...SYSTEM_RELATIONS.map((relation) => item('table', 'r', relation)),
  ...BUILTIN_FUNCTIONS.map((builtin) => item('function', '', builtin)),
];

/** A catalog before its first transaction. */
export function emptyCatalog(): Catalog {
  const catalog = new Catalog();
  for (const entry of BUILTINS) catalog.put(entry);
  return catalog;
}
