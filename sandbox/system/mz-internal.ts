import type { Option } from '../../core/sql';
import type { Catalog } from '../catalog/catalog';
import { clusterIdOf, definitionOf, referencesOf, replacementTargetOf } from '../catalog/definition';
import { TEMPORARY_SCHEMA } from '../catalog/entries';
import type { ItemEntry } from '../catalog/entries';
import {
  findOption,
  formatInterval,
  optionDuration,
  optionText,
  parseInterval,
  valueText,
} from '../catalog/options';
import { exportOf, sourceOf } from '../catalog/sources';
import type { SystemRow } from '../engine/engine';
import { decodeDetails, UpstreamError } from '../upstream';
import { ACL, acl, connectionOptions, decoded, listedClusterId } from './item-facts';
import { AWS_PRINCIPAL } from './connectors';
import { defaultPrivilegeRows, privilegeRows } from './privilege-rows';
import { defineRelations, each, eachAfresh, eachItem, eachUserItem } from './relation';
import { replicaStatuses } from './replica-statuses';
import { resizeRow, scalingRow } from './resize-row';
import type { Definitions } from './relation';

const STATUS = 'id, name, type, last_status_change_at timestamptz?, status, error?, details jsonb?';
const EDGE = 'object_id, referenced_object_id';

export const MZ_INTERNAL = defineRelations('mz_internal', 400, {
  mz_object_dependencies: [
    EDGE,
    eachUserItem((item) => edges(item, item.schemaId === TEMPORARY_SCHEMA ? [] : referencesOf(item))),
  ],
  mz_object_transitive_dependencies: [
    EDGE,
    eachAfresh('item', (item, catalog) => {
      const reached = new Set(item.schemaId === TEMPORARY_SCHEMA ? [] : referencesOf(item));
      for (const id of reached) for (const next of referencesOf(catalog.get('item', id))) reached.add(next);
      return edges(item, [...reached]);
    }),
  ],
  mz_object_fully_qualified_names: [
    'id, name, object_type, schema_id, schema_name, database_id?, database_name?, cluster_id?',
    eachAfresh('item', (item, catalog) => {
      const schema = catalog.find('schema', item.schemaId);
      const database = catalog.find('database', schema?.databaseId ?? '');
      const place = {
        schema_id: schema?.id,
        schema_name: schema?.name,
        database_id: database?.id,
        database_name: database?.name,
      };
      return (
        schema && {
          id: item.id,
          name: item.name,
          object_type: item.type,
          ...place,
          cluster_id: listedClusterId(catalog, item),
        }
      );
    }),
  ],
  mz_object_global_ids: ['id, global_id', eachUserItem(({ id }) => ({ id, global_id: id }))],
  mz_object_lifetimes: [
    'id?, previous_id?, object_type, event_type, occurred_at timestamptz',
    each(
      'audit-event',
      ({ eventType, objectType, details, occurredAt }) =>
        ['create', 'drop'].includes(eventType) && {
          id: String(details.id),
          object_type: objectType,
          event_type: eventType,
          occurred_at: occurredAt,
        },
    ),
  ],
  mz_comments: [
    'id, object_type, object_sub_id int4?, comment',
    each('comment', ({ on, objectType, column, text }) => ({
      id: on.slice(on.indexOf(':') + 1),
      object_type: objectType,
      object_sub_id: column,
      comment: text,
    })),
  ],
  mz_source_references: [
    'source_id, namespace?, name, updated_at timestamptz, columns _text?',
    each('source-references', ({ id, updatedAt, references }) =>
      references.map(({ namespace, name, columns }) => ({
        source_id: id,
        namespace,
        name,
        updated_at: updatedAt,
        columns: columns.length > 0 ? columns : undefined,
      })),
    ),
  ],
  mz_postgres_source_tables: sourceTables('postgres'),
  mz_mysql_source_tables: sourceTables('mysql'),
  mz_sql_server_source_tables: sourceTables('sql-server'),
  mz_kafka_source_tables: [
    'id, topic, envelope_type?, key_format?, value_format?',
    eachItem('table', (item, catalog) => {
      const exported = exportOf(item);
      return (
        exported &&
        connectorOf(catalog, item) === 'kafka' && {
          id: item.id,
          topic: exported.reference[0],
          ...decoded(exported.decoding),
        }
      );
    }),
  ],
  mz_postgres_sources: [
    'id, replication_slot, timeline_id uint8?',
    eachItem('source', (item) => {
      const ingestion = sourceOf(item)?.ingestion;
      return (
        ingestion?.connector === 'postgres' && {
          id: item.id,
          replication_slot: slotOf(ingestion.options),
          timeline_id: 1,
        }
      );
    }),
  ],
  mz_replacements: [
    'id, target_id',
    eachUserItem(
      (item) =>
        replacementTargetOf(item) !== undefined && { id: item.id, target_id: replacementTargetOf(item) },
    ),
  ],
  mz_materialized_view_refresh_strategies: [
    'materialized_view_id, type, interval interval?, aligned_to timestamptz?, at timestamptz?',
    eachItem('materialized-view', (item) =>
      optionsOf(item).flatMap(({ value }): SystemRow[] => {
        const id = { materialized_view_id: item.id };
        if (value?.type !== 'refresh') return [];
        if (value.on === 'time') return [{ ...id, type: 'at', at: momentOf(value.at) }];
        if (value.on !== 'interval') return [{ ...id, type: 'on-commit' }];
        return [
          {
            ...id,
            type: 'every',
            interval: formatInterval(parseInterval(value.every)),
            aligned_to: momentOf(value.alignedTo),
          },
        ];
      }),
    ),
  ],
  mz_history_retention_strategies: [
    'id, strategy, value jsonb',
    eachUserItem(
      (item) =>
        ['source', 'table', 'materialized-view', 'index'].includes(item.type) && {
          id: item.id,
          strategy: 'FOR',
          value: optionDuration(optionsOf(item), 'RETAIN HISTORY') ?? 1000,
        },
    ),
  ],
  mz_aws_connections: [
    'id, endpoint?, region?, access_key_id?, access_key_id_secret_id?, secret_access_key_secret_id?, session_token?, session_token_secret_id?, assume_role_arn?, assume_role_session_name?, principal?, external_id?, example_trust_policy jsonb?',
    eachUserItem((item) => {
      const options = connectionOptions(item, 'AWS');
      if (!options) return undefined;
      const values = options.map(({ name, value }): [string, string | undefined] => {
        const column = name.toLowerCase().replaceAll(' ', '_');
        return value?.type === 'secret'
          ? [`${column}_secret_id`, value.secret.id]
          : [column, valueText(value)];
      });
      const assumed = findOption(options, 'ASSUME ROLE ARN') && {
        principal: AWS_PRINCIPAL,
        external_id: `mz_sandbox_${item.id}`,
      };
      return { id: item.id, ...Object.fromEntries(values), ...assumed };
    }),
  ],
  mz_network_policies: [
    `id, name, ${ACL}, oid oid`,
    each('network-policy', (entry) => ({ id: entry.id, name: entry.name, oid: entry.oid, ...acl(entry) })),
  ],
  mz_network_policy_rules: [
    'name, policy_id, action, address, direction',
    each('network-policy', ({ id, rules }) => rules.map((rule) => ({ ...rule, policy_id: id }))),
  ],
  mz_cluster_schedules: [
    'cluster_id, type, refresh_hydration_time_estimate interval?',
    each('cluster', ({ id, managed }) => {
      const estimate = managed?.hydrationTimeEstimateMs;
      const schedule =
        estimate === undefined
          ? { type: 'manual' }
          : { type: 'on-refresh', refresh_hydration_time_estimate: formatInterval(estimate) };
      return managed && { cluster_id: id, ...schedule };
    }),
  ],
  mz_cluster_workload_classes: ['id, workload_class?', each('cluster', ({ id }) => ({ id }))],
  mz_cluster_replica_statuses: [
    'replica_id, process_id uint8, status, reason?, updated_at timestamptz',
    replicaStatuses('updated_at', 1),
  ],
  mz_cluster_replica_status_history: [
    'replica_id, process_id uint8, status, reason?, occurred_at timestamptz',
    replicaStatuses('occurred_at', 5),
  ],
  mz_overridden_system_parameters: [
    'name, value',
    each('parameter', ({ id, value }) => ({ name: id, value })),
  ],
  mz_show_default_privileges: [
    'object_owner?, database?, schema?, object_type, grantee?, privilege_type',
    defaultPrivilegeRows,
  ],
  mz_show_all_privileges: [
    'grantor, grantee?, database?, schema?, name?, object_type, privilege_type',
    privilegeRows,
  ],
  mz_sink_statuses: [
    STATUS,
    eachAfresh('item', (item, catalog) => {
      if (item.type !== 'sink') return undefined;
      const definition = definitionOf(item);
      const replicas = catalog.within({ kind: 'cluster', id: clusterIdOf(item) ?? '' }, 'replica');
      return {
        id: item.id,
        name: item.name,
        type: definition?.type === 'create-sink' ? definition.output.connector : 'unknown',
        status: replicas.length > 0 ? 'running' : 'paused',
      };
    }),
  ],

  mz_cluster_reconfigurations: [
    'cluster_id, status, deadline mz_timestamp?, on_timeout?, target jsonb, changes jsonb?',
    each('cluster', resizeRow),
  ],
  mz_cluster_auto_scaling_strategies: [
    'cluster_id, strategy jsonb, state jsonb?',
    each('cluster', scalingRow),
  ],
  mz_pending_cluster_replicas: ['id'],
  mz_internal_cluster_replicas: ['id'],

  mz_sessions: [
    'id uuid, connection_id uint4, role_id, client_ip?, connected_at timestamptz, deploy_generation uint8',
  ],
  mz_subscriptions: [
    'id, session_id uuid, cluster_id, created_at timestamptz, referenced_object_ids text list',
  ],
  mz_webhook_sources: ['id, name, url'],
  mz_source_statuses: [STATUS],
  mz_source_status_history: [
    'occurred_at timestamptz, source_id, status, error?, details jsonb?, replica_id?',
  ],
  mz_source_statistics: [
    'id, replica_id?, messages_received uint8, bytes_received uint8, updates_staged uint8, updates_committed uint8, records_indexed uint8, bytes_indexed uint8, ' +
      'rehydration_latency interval?, snapshot_records_known uint8?, snapshot_records_staged uint8?, snapshot_committed bool, offset_known uint8?, offset_committed uint8?',
  ],
  mz_hydration_statuses: ['object_id, replica_id?, hydrated bool?'],
  mz_compute_hydration_statuses: ['object_id, replica_id, hydrated bool, hydration_time interval?'],
  mz_wallclock_global_lag: ['object_id, lag interval?'],
  mz_wallclock_lag_history: ['object_id, replica_id?, lag interval?, occurred_at timestamptz'],
  mz_frontiers: ['object_id, read_frontier mz_timestamp?, write_frontier mz_timestamp?'],
  mz_materialization_lag: [
    'object_id, local_lag interval?, global_lag interval?, slowest_local_input_id, slowest_global_input_id',
  ],
  mz_show_my_database_privileges: ['grantor, grantee?, name, privilege_type'],
});

function edges(item: ItemEntry, ids: readonly string[]): SystemRow[] {
  return ids.map((id) => ({ object_id: item.id, referenced_object_id: id }));
}

function optionsOf(item: ItemEntry): readonly Option[] {
  const definition = definitionOf(item);
  return definition && 'withOptions' in definition ? definition.withOptions : [];
}

function connectorOf(catalog: Catalog, item: ItemEntry): string | undefined {
  const exported = exportOf(item);
  return exported && sourceOf(catalog.get('item', exported.sourceId))?.ingestion.connector;
}

function sourceTables(connector: string): Definitions[string] {
  return [
    'id, schema_name, table_name',
    eachUserItem((item, catalog) => {
      const [schema, table] = exportOf(item)?.reference.slice(-2) ?? [];
      return (
        connectorOf(catalog, item) === connector && { id: item.id, schema_name: schema, table_name: table }
      );
    }),
  ];
}

/** A cloned source has the real server's `DETAILS`, a protobuf message in which the name is plain to see. */
function slotOf(options: readonly Option[]): string {
  const details = optionText(options, 'DETAILS') ?? '';
  try {
    return decodeDetails(details).slot ?? '';
  } catch (error) {
    if (!(error instanceof UpstreamError || error instanceof SyntaxError)) throw error;
    return /materialize_[\da-f]{32}/.exec(Buffer.from(details, 'hex').toString('latin1'))?.[0] ?? '';
  }
}

/** The moment that an expression is, where that can be seen without evaluating it. */
function momentOf(expression = ''): Date | undefined {
  const [, millis, text = ''] = /^(?:(\d+)|'([^']*)')(?:::\[[^\]]*\])?$/.exec(expression) ?? [];
  const moment = new Date(millis ? Number(millis) : /(z|[+-]\d\d:?\d\d)$/i.test(text) ? text : `${text}Z`);
  return Number.isNaN(moment.getTime()) ? undefined : moment;
}
