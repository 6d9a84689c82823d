import type { DataType, Option, OptionValue } from '../../core/sql';
import { clusterIdOf, definitionOf, indexedId, isRelation, queryOf } from '../catalog/definition';
import { isBuiltin, SYSTEM_ROLE } from '../catalog/entries';
import type { ItemEntry } from '../catalog/entries';
import { kindInWords } from '../catalog/names';
import { findOption, formatInterval, optionList, optionText, valueText } from '../catalog/options';
import { formatAcl } from '../catalog/privileges';
import { REPLICA_SIZES } from '../catalog/sizes';
import { exportOf, sourceOf, sourceType } from '../catalog/sources';
import { columnOf } from '../catalog/stored-sql';
import { findBuiltinType } from '../catalog/types';
import type { SystemRow } from '../engine/engine';
import {
  ACL,
  acl,
  columnTypeOid,
  connectionOptions,
  connectionType,
  decoded,
  described,
  formats,
  HEAD,
  head,
  listedClusterId,
  NULLABLE_SQL,
  SQL,
  sql,
  typeLabel,
  typeModifier,
} from './item-facts';
import { defineRelations, each, eachItem, eachUserItem } from './relation';

export const ENVIRONMENT = 'sandbox-local-00000000-0000-0000-0000-000000000000-0';
export const AWS_PRINCIPAL = 'arn:aws:iam::000000000000:role/sandbox';

const OBJECT = `${HEAD}, type, owner_id, cluster_id?, privileges _mz_aclitem?`;
const FORMATS = 'key_format?, value_format?';
const GIB = 2 ** 30;

export const MZ_CATALOG = defineRelations('mz_catalog', 200, {
  mz_databases: [
    `id, oid oid, name, ${ACL}`,
    each('database', (entry) => ({ id: entry.id, oid: entry.oid, name: entry.name, ...acl(entry) })),
  ],
  mz_schemas: [
    `id, oid oid, database_id?, name, ${ACL}`,
    each('schema', (entry) => ({
      id: entry.id,
      oid: entry.oid,
      database_id: entry.databaseId,
      name: entry.name,
      ...acl(entry),
    })),
  ],
  mz_objects: [
    OBJECT,
    each('item', (item, catalog) => ({
      ...head(item),
      ...(['index', 'sink', 'function'].includes(item.type) ? { owner_id: item.owner } : acl(item)),
      type: item.type,
      cluster_id: listedClusterId(catalog, item),
    })),
  ],
  mz_relations: [
    OBJECT,
    each(
      'item',
      (item, catalog) =>
        isRelation(item) && {
          ...head(item),
          ...acl(item),
          type: item.type,
          cluster_id: listedClusterId(catalog, item),
        },
    ),
  ],
  mz_sources: [
    `${HEAD}, type, connection_id?, size?, envelope_type?, ${FORMATS}, cluster_id?, ${ACL}, ${NULLABLE_SQL}`,
    eachItem('source', (item, catalog) => {
      const source = sourceOf(item);
      const decoding = source?.progress ? source.decoding : exportOf(item)?.decoding;
      const connection =
        source && 'connection' in source.ingestion ? source.ingestion.connection.id : undefined;
      return {
        ...described(item),
        ...(decoding && decoded(decoding)),
        type: sourceType(item),
        connection_id: connection,
        cluster_id: listedClusterId(catalog, item),
      };
    }),
  ],
  mz_tables: [
    `${HEAD}, ${ACL}, ${NULLABLE_SQL}, source_id?`,
    eachItem('table', (item) => ({ ...described(item), source_id: exportOf(item)?.sourceId })),
  ],
  mz_views: [
    `${HEAD}, definition, ${ACL}, ${SQL}`,
    eachItem('view', (item) => ({ ...described(item), definition: `${queryOf(item) ?? ''};` })),
  ],
  mz_materialized_views: [
    `${HEAD}, cluster_id, definition, ${ACL}, ${SQL}`,
    eachItem('materialized-view', (item) => ({
      ...described(item),
      cluster_id: clusterIdOf(item),
      definition: `${queryOf(item) ?? ''};`,
    })),
  ],
  mz_indexes: [
    `id, oid oid, name, on_id, cluster_id, owner_id, ${SQL}`,
    eachItem('index', (item) => ({
      id: item.id,
      oid: item.oid,
      name: item.name,
      on_id: indexedId(item),
      cluster_id: clusterIdOf(item),
      owner_id: item.owner,
      ...sql(item),
    })),
  ],
  mz_index_columns: [
    'index_id, index_position uint8, on_position uint8?, on_expression?, nullable bool',
    eachItem('index', (item, catalog) => {
      const definition = definitionOf(item);
      const { columns } = catalog.get('item', indexedId(item));
      return (definition?.type === 'create-index' ? (definition.keys ?? []) : []).map((key, index) => {
        const position = /^\d+$/.test(key)
          ? Number(key)
          : columns.findIndex(({ name }) => name === columnOf(key)) + 1;
        const on = position > 0 ? { on_position: position } : { on_expression: key };
        return {
          index_id: item.id,
          index_position: index + 1,
          ...on,
          nullable: !columns[position - 1]?.notNull,
        };
      });
    }),
  ],
  mz_sinks: [
    `${HEAD}, type, connection_id?, size?, envelope_type?, format?, ${FORMATS}, cluster_id, owner_id, ${SQL}`,
    eachItem('sink', (item) => ({
      ...head(item),
      ...sql(item),
      ...sinkFacts(item),
      cluster_id: clusterIdOf(item),
      owner_id: item.owner,
    })),
  ],
  mz_connections: [
    `${HEAD}, type, ${ACL}, ${SQL}`,
    eachItem('connection', (item) => ({ ...described(item), type: connectionType(item) })),
  ],
  mz_secrets: [`${HEAD}, ${ACL}`, eachItem('secret', (item) => ({ ...head(item), ...acl(item) }))],
  mz_columns: [
    'id, name, position uint8, nullable bool, type, default?, type_oid oid, type_mod int4',
    each('item', (item, catalog) =>
      (isRelation(item) ? item.columns : []).map((column, index) => ({
        id: item.id,
        name: column.name,
        position: index + 1,
        nullable: !column.notNull,
        type: typeLabel(column.dataType),
        default: column.default,
        type_oid: columnTypeOid(catalog, column),
        type_mod: typeModifier(column),
      })),
    ),
  ],
  mz_types: [
    `${HEAD}, category, ${ACL}, ${NULLABLE_SQL}`,
    eachItem('type', (item) => ({ ...described(item), category: typeCategory(item) })),
  ],
  mz_array_types: [
    'id, element_id',
    eachItem('type', (item) => {
      const element = isBuiltin(item) && findBuiltinType(findBuiltinType(item.name)?.element ?? '');
      return element && { id: item.id, element_id: element.id };
    }),
  ],
  mz_base_types: [
    'id',
    eachItem(
      'type',
      (item) => isBuiltin(item) && !['array', 'pseudo'].includes(typeCategory(item)) && { id: item.id },
    ),
  ],
  mz_pseudo_types: ['id', eachItem('type', (item) => typeCategory(item) === 'pseudo' && { id: item.id })],
  mz_list_types: [
    'id, element_id, element_modifiers int8 list?',
    eachItem('type', (item) => typeParts(item, ['element'])),
  ],
  mz_map_types: [
    'id, key_id, value_id, key_modifiers int8 list?, value_modifiers int8 list?',
    eachItem('type', (item) => typeParts(item, ['key', 'value'])),
  ],
  mz_functions: [
    `${HEAD}, argument_type_ids _text, variadic_argument_type_id?, return_type_id?, returns_set bool, owner_id`,
    eachItem('function', (item) => ({
      ...head(item),
      argument_type_ids: [],
      returns_set: false,
      owner_id: item.owner,
    })),
  ],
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
  mz_kafka_sources: [
    'id, group_id_prefix, topic',
    eachItem('source', (item) => {
      const ingestion = sourceOf(item)?.ingestion;
      if (ingestion?.connector !== 'kafka') return undefined;
      const group = `${optionText(ingestion.options, 'GROUP ID PREFIX') ?? ''}materialize-${ENVIRONMENT}-${ingestion.connection.id ?? ''}-${item.id}`;
      return { id: item.id, group_id_prefix: group, topic: optionText(ingestion.options, 'TOPIC') };
    }),
  ],
  mz_kafka_sinks: ['id, topic', eachItem('sink', (item) => sinkOptions(item, 'kafka', ['TOPIC']))],
  mz_iceberg_sinks: [
    'id, namespace, table',
    eachItem('sink', (item) => sinkOptions(item, 'iceberg', ['NAMESPACE', 'TABLE'])),
  ],
  mz_kafka_connections: [
    'id, brokers _text, sink_progress_topic',
    eachUserItem((item) => {
      const options = connectionOptions(item, 'KAFKA');
      const topic =
        options &&
        (optionText(options, 'PROGRESS TOPIC') ?? `_materialize-progress-${ENVIRONMENT}-${item.id}`);
      return options && { id: item.id, brokers: brokersOf(options), sink_progress_topic: topic };
    }),
  ],
  mz_ssh_tunnel_connections: [
    'id, public_key_1, public_key_2',
    eachUserItem((item) => {
      const options = connectionOptions(item, 'SSH TUNNEL');
      return (
        options && {
          id: item.id,
          public_key_1: optionText(options, 'PUBLIC KEY 1'),
          public_key_2: optionText(options, 'PUBLIC KEY 2'),
        }
      );
    }),
  ],
  mz_aws_privatelink_connections: [
    'id, principal',
    eachUserItem(
      (item) =>
        connectionOptions(item, 'AWS PRIVATELINK') && {
          id: item.id,
          principal: `${AWS_PRINCIPAL}_${item.id}`,
        },
    ),
  ],
  mz_egress_ips: [
    'egress_ip, prefix_length int4, cidr',
    () => [{ egress_ip: '127.0.0.1', prefix_length: 32, cidr: '127.0.0.1/32' }],
  ],
  mz_cluster_replica_frontiers: ['object_id, replica_id, write_frontier mz_timestamp?'],
});

function sinkFacts(item: ItemEntry): SystemRow {
  const definition = definitionOf(item);
  if (definition?.type !== 'create-sink') return { type: 'unknown' };
  const { connector, connection, envelope, mode, format, key } = definition.output;
  const named = formats(format, key !== undefined);
  const [keyFormat, valueFormat] = [format?.key?.type, format?.value.type];
  const combined =
    keyFormat && keyFormat !== valueFormat
      ? `key-${keyFormat}-value-${valueFormat ?? ''}`
      : named.value_format;
  return {
    type: connector,
    connection_id: connection.id,
    envelope_type: envelope ?? mode,
    format: combined,
    ...named,
  };
}

function sinkOptions(item: ItemEntry, connector: string, names: readonly string[]): SystemRow | undefined {
  const definition = definitionOf(item);
  if (definition?.type !== 'create-sink' || definition.output.connector !== connector) return undefined;
  return {
    id: item.id,
    ...Object.fromEntries(
      names.map((name) => [name.toLowerCase(), optionText(definition.output.options, name)]),
    ),
  };
}

function brokersOf(options: readonly Option[]): string[] {
  const address = (value?: OptionValue): string | undefined =>
    value?.type === 'broker' ? value.address : valueText(value);
  return [findOption(options, 'BROKER')?.value, ...optionList(options, 'BROKERS')].flatMap(
    (value) => address(value) ?? [],
  );
}

function typeCategory(item: ItemEntry): string {
  const definition = definitionOf(item);
  if (definition?.type === 'create-type')
    return definition.category === 'row' ? 'composite' : definition.category;
  return findBuiltinType(item.name)?.category ?? 'unknown';
}

function typeParts(item: ItemEntry, parts: readonly string[]): SystemRow | undefined {
  const definition = definitionOf(item);
  const row: Record<string, SystemRow[string]> = { id: item.id };
  for (const part of parts) {
    const value =
      definition?.type === 'create-type'
        ? findOption(definition.options, `${part.toUpperCase()} TYPE`)?.value
        : undefined;
    const type: DataType | undefined = value?.type === 'data-type' ? value.dataType : undefined;
    if (type?.type !== 'named') return undefined;
    row[`${part}_id`] = type.name.id;
    row[`${part}_modifiers`] = type.modifiers.length > 0 ? type.modifiers : undefined;
  }
  return row;
}
