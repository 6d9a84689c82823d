import { formatAcl } from '../catalog/acl';
import { SYSTEM_ROLE } from '../catalog/entries';
import { kindInWords } from '../catalog/names';
import { formatInterval } from '../catalog/options';
import { REPLICA_SIZES } from '../catalog/sizes';
import { ACL, acl } from './item-facts';
import { each } from './relation';
import type { Definitions } from './relation';

const GIB = 2 ** 30;

export const CLUSTERS_AND_ROLES: Definitions = {
  mz_clusters: [
    `id, name, ${ACL}, managed bool, size?, replication_factor uint4?, disk bool?, availability_zones text list?, introspection_debugging bool?, introspection_interval interval?`,
    each('cluster', ({ id, name, managed, ...owned }) => ({
      id,
      name,
      ...acl({ id, name, ...owned }),
      managed: managed !== undefined,
      ...(managed && {
        size: managed.size,
        replication_factor: managed.replicationFactor,
        disk: true,
        availability_zones: managed.availabilityZones.length > 0 ? managed.availabilityZones : undefined,
        introspection_debugging: managed.introspectionDebugging,
        introspection_interval:
          managed.introspectionIntervalMs > 0 ? formatInterval(managed.introspectionIntervalMs) : undefined,
      }),
    })),
  ],
  mz_cluster_replicas: [
    'id, name, cluster_id, size?, availability_zone?, owner_id, disk bool?',
    each('replica', ({ id, name, clusterId, size, availabilityZone, owner }) => ({
      id,
      name,
      cluster_id: clusterId,
      size,
      availability_zone: availabilityZone,
      owner_id: owner,
      disk: true,
    })),
  ],
  mz_cluster_replica_sizes: [
    'size, processes uint8, workers uint8, cpu_nano_cores uint8, memory_bytes uint8, disk_bytes uint8?, credits_per_hour numeric',
    () =>
      REPLICA_SIZES.map(({ size, processes, workers, credits }) => ({
        size,
        processes,
        workers,
        cpu_nano_cores: credits * 2e9,
        memory_bytes: credits * 16 * GIB,
        disk_bytes: credits * 32 * GIB,
        credits_per_hour: credits,
      })),
  ],
  mz_roles: [
    'id, oid oid, name, inherit bool, rolcanlogin bool?, rolsuper bool?',
    each('role', ({ id, oid, name, inherit, login, superuser }) => ({
      id,
      oid,
      name,
      inherit,
      rolcanlogin: login ?? false,
      rolsuper: superuser ?? (login ? undefined : false),
    })),
  ],
  mz_role_members: [
    'role_id, member, grantor',
    each('role', ({ id, memberOf }) =>
      memberOf.map(({ role, grantor }) => ({ role_id: role, member: id, grantor })),
    ),
  ],
  mz_role_parameters: [
    'role_id, parameter_name, parameter_value',
    each('role', ({ id, variables }) =>
      Object.entries(variables).map(([name, value]) => ({
        role_id: id,
        parameter_name: name,
        parameter_value: value,
      })),
    ),
  ],
  mz_default_privileges: [
    'role_id, database_id?, schema_id?, object_type, grantee, privileges',
    each('default-privilege', ({ role, databaseId, schemaId, objectType, grantee, privileges }) => ({
      role_id: role,
      database_id: databaseId,
      schema_id: schemaId,
      object_type: kindInWords(objectType),
      grantee,
      privileges,
    })),
  ],
  mz_system_privileges: [
    'privileges mz_aclitem',
    each('system-privilege', ({ id, privileges }) => ({
      privileges: formatAcl({ grantee: id, grantor: SYSTEM_ROLE, privileges }),
    })),
  ],
  mz_audit_events: [
    'id uint8, event_type, object_type, details jsonb, user?, occurred_at timestamptz',
    each('audit-event', ({ id, eventType, objectType, details, user, occurredAt }) => ({
      id,
      event_type: eventType,
      object_type: objectType,
      details,
      user,
      occurred_at: occurredAt,
    })),
  ],
};
