import { parseStatement } from '../../core/sql';
import type { Option } from '../../core/sql';
import type { Catalog } from '../catalog/catalog';
import type { ManagedCluster } from '../catalog/entries';
import { parseInterval } from '../catalog/options';
import { findParameter } from '../catalog/parameters';
import { DEFAULT_CONFIG } from '../ddl/clusters';
import { changeDefaultPrivileges, changeSystemPrivileges } from '../ddl/grants';
import { withScalingAndCompression } from '../ddl/scaling';
import type { Capture, CapturedRow } from './capture';
import { ownedBy, parseSystemAcl, parseTexts, rowsBy } from './values';

/** Databases, schemas, clusters, replicas and network policies. */
export function loadContainers(catalog: Catalog, { relations, shown }: Capture): void {
  for (const row of relations.mz_databases)
    catalog.put({ kind: 'database', ...ownedBy(row), oid: Number(row.oid) });
  for (const row of relations.mz_schemas)
    catalog.put({ kind: 'schema', ...ownedBy(row), oid: Number(row.oid), databaseId: row.database_id });

  const schedules = rowsBy(relations.mz_cluster_schedules, (row) => row.cluster_id);
  for (const row of relations.mz_clusters) {
    const estimate = schedules(row.id)[0]?.refresh_hydration_time_estimate;
    const config = managedConfig(row, estimate);
    const sql = shown.find(({ type, id }) => type === 'cluster' && id === row.id)?.create_sql;
    const managed = config && withScalingAndCompression(config, sql === undefined ? [] : optionsIn(sql));
    catalog.put({ kind: 'cluster', ...ownedBy(row), managed });
  }
  for (const row of relations.mz_cluster_replicas) {
    const { introspectionDebugging, introspectionIntervalMs } =
      catalog.find('cluster', row.cluster_id)?.managed ?? DEFAULT_CONFIG;
    catalog.put({
      kind: 'replica',
      ...ownedBy(row),
      clusterId: row.cluster_id,
      size: row.size ?? '',
      availabilityZone: row.availability_zone ?? undefined,
      introspectionDebugging,
      introspectionIntervalMs,
    });
  }

  const rulesOf = rowsBy(relations.mz_network_policy_rules, (row) => row.policy_id);
  for (const row of relations.mz_network_policies) {
    const rules = rulesOf(row.id).map(({ policy_id, ...rule }) => rule);
    catalog.put({ kind: 'network-policy', ...ownedBy(row), oid: Number(row.oid), rules });
  }
}

function optionsIn(createCluster: string): readonly Option[] {
  const statement = parseStatement(createCluster, { unknownOptions: true });
  return statement.type === 'create-cluster' ? statement.options : [];
}

function managedConfig(
  row: CapturedRow<'mz_clusters'>,
  estimate?: string | null,
): ManagedCluster | undefined {
  if (row.managed === 'false') return undefined;
  return {
    size: row.size ?? '',
    replicationFactor: Number(row.replication_factor),
    availabilityZones: parseTexts(row.availability_zones),
    introspectionDebugging: row.introspection_debugging === 'true',
    introspectionIntervalMs: row.introspection_interval ? parseInterval(row.introspection_interval) : 0,
    hydrationTimeEstimateMs: estimate ? parseInterval(estimate) : undefined,
  };
}

/** Roles, without their passwords, and the privileges that belong to no one object. */
export function loadAccess(catalog: Catalog, { relations, session }: Capture): void {
  const memberships = rowsBy(relations.mz_role_members, (row) => row.member);
  const variables = rowsBy(relations.mz_role_parameters, (row) => row.role_id);
  for (const { id, oid, name, inherit, rolcanlogin, rolsuper } of relations.mz_roles) {
    // The server has more builtin roles than the sandbox, and privileges name them.
    if (catalog.find('role', id)) continue;
    // In Materialize Cloud, who is a superuser is decided at login and is in no relation.
    const isSuperuser = rolsuper === 'true' || (name === session.role && session.superuser);
    catalog.put({
      kind: 'role',
      id,
      oid: Number(oid),
      name,
      inherit: inherit === 'true',
      login: rolcanlogin === 'true',
      superuser: isSuperuser || (rolsuper === null ? undefined : false),
      memberOf: memberships(id).map(({ role_id, grantor }) => ({ role: role_id, grantor })),
      variables: Object.fromEntries(variables(id).map((row) => [row.parameter_name, row.parameter_value])),
    });
  }

  for (const acl of relations.mz_system_privileges.flatMap((row) =>
    parseSystemAcl(row.privileges, relations.mz_roles),
  ))
    changeSystemPrivileges(catalog, 'grant', acl.grantee, acl.privileges);
  for (const row of relations.mz_default_privileges) {
    changeDefaultPrivileges(catalog, 'grant', {
      role: row.role_id,
      databaseId: row.database_id ?? undefined,
      schemaId: row.schema_id ?? undefined,
      objectType: row.object_type.replace(' ', '-'),
      grantee: row.grantee,
      privileges: row.privileges,
    });
  }
}

export function loadParameters(catalog: Catalog, parameters: Capture['parameters']): void {
  for (const [id, value] of Object.entries(parameters)) {
    const known = findParameter(id);
    if (known && known.default !== value) catalog.put({ kind: 'parameter', id, value });
  }
}
