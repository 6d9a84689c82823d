import { clusterIdOf, definitionOf, referencesOf } from './definition';
import { isBuiltin, keyOf, TEMPORARY_SCHEMA } from './entries';
import type { Entry, ItemEntry, ItemType, Kind } from './entries';
import type { Limit } from './parameters';
import { holdsData } from './sources';

/** The questions that the catalog answers without a scan. */
export const tags = {
  kind: (kind: Kind) => kind,
  name: (kind: Kind, scope: string, name: string) => `${kind} ${scope} named ${name}`,
  within: (parentKey: string, kind: Kind) => `${kind} in ${parentKey}`,
  uses: (itemId: string) => `uses ${itemId}`,
  /** `scope` is the id of the database, schema or cluster, for a limit that holds in each. */
  limit: (limit: Limit, scope = '') => `${limit} ${scope}`,
};

/** Types and functions have names of their own, and so has each connection's temporary schema. */
export function itemScope(schemaId: string, type?: ItemType, connectionId?: number): string {
  if (schemaId === TEMPORARY_SCHEMA) return `${schemaId}/${connectionId ?? ''}`;
  return type === 'type' || type === 'function' ? `${schemaId}/${type}` : schemaId;
}

const known = new WeakMap<Entry, readonly string[]>();

export function tagsOf(entry: Entry): readonly string[] {
  const found = known.get(entry) ?? [
    tags.kind(entry.kind),
    ...placeOf(entry),
    ...limitsOf(entry).map(([name, scope]) => tags.limit(name, scope)),
  ];
  known.set(entry, found);
  return found;
}

function placeOf(entry: Entry): string[] {
  const within = (kind: Kind, id?: string): string[] =>
    id ? [tags.within(keyOf({ kind, id }), entry.kind)] : [];
  switch (entry.kind) {
    case 'database':
    case 'cluster':
    case 'role':
    case 'network-policy':
      return [tags.name(entry.kind, '', entry.name)];
    case 'schema':
      return [
        tags.name('schema', entry.databaseId ?? '', entry.name),
        ...within('database', entry.databaseId),
      ];
    case 'replica':
      return [tags.name('replica', entry.clusterId, entry.name), ...within('cluster', entry.clusterId)];
    case 'item':
      return [
        tags.name('item', itemScope(entry.schemaId, entry.type, entry.connectionId), entry.name),
        ...within('schema', entry.schemaId),
        ...within('cluster', clusterIdOf(entry)),
        ...referencesOf(entry).map(tags.uses),
      ];
    case 'comment':
      return [tags.within(entry.on, 'comment')];
    case 'default-privilege':
      return [...within('database', entry.databaseId), ...within('schema', entry.schemaId)];
    default:
      return [];
  }
}

/** The limits that an entry counts against. */
export function limitsOf(entry: Entry): (readonly [limit: Limit, scope?: string])[] {
  if (isBuiltin(entry)) return [];
  switch (entry.kind) {
    case 'database':
      return [['max_databases']];
    case 'schema':
      return [['max_schemas_per_database', entry.databaseId]];
    case 'cluster':
      return [['max_clusters']];
    case 'replica':
      return [['max_replicas_per_cluster', entry.clusterId]];
    case 'role':
      return [['max_roles']];
    case 'network-policy':
      return [['max_network_policies']];
    case 'item': {
      const own = itemLimit(entry);
      const inSchema = [
        'max_objects_per_schema',
        itemScope(entry.schemaId, undefined, entry.connectionId),
      ] as const;
      return own ? [[own], inSchema] : [inSchema];
    }
    default:
      return [];
  }
}

const ITEM_LIMITS: Partial<Record<string, Limit>> = {
  table: 'max_tables',
  sink: 'max_sinks',
  secret: 'max_secrets',
  'materialized-view': 'max_materialized_views',
  KAFKA: 'max_kafka_connections',
  POSTGRES: 'max_postgres_connections',
  MYSQL: 'max_mysql_connections',
  'SQL SERVER': 'max_sql_server_connections',
  'AWS PRIVATELINK': 'max_aws_privatelink_connections',
};

function itemLimit(item: ItemEntry): Limit | undefined {
  if (item.type === 'source') return holdsData(item) ? 'max_sources' : undefined;
  const definition = definitionOf(item);
  return ITEM_LIMITS[definition?.type === 'create-connection' ? definition.connectionType : item.type];
}
