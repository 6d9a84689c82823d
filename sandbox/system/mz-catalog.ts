import { clusterIdOf, definitionOf, indexedId, isRelation, queryOf } from '../catalog/definition';
import type { ItemEntry } from '../catalog/entries';
import { exportOf, sourceOf, sourceType } from '../catalog/sources';
import { columnOf, listedExpression } from '../catalog/stored-sql';
import type { SystemRow } from '../engine/engine';
import { CLUSTERS_AND_ROLES } from './clusters-and-roles';
import { CONNECTORS } from './connectors';
import {
  ACL,
  acl,
  columnTypeOid,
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
import { defineRelations, each, eachItem } from './relation';
import { TYPES_AND_FUNCTIONS } from './types-and-functions';

const OBJECT = `${HEAD}, type, owner_id, cluster_id?, privileges _mz_aclitem?`;
const FORMATS = 'key_format?, value_format?';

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
      ...(['index', 'sink', 'metric-sink', 'function'].includes(item.type)
        ? { owner_id: item.owner }
        : acl(item)),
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
      const decoding =
        source?.progress && source.ingestion.connector === 'kafka' ? source.decoding : undefined;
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
        const on = position > 0 ? { on_position: position } : { on_expression: listedExpression(key) };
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
  ...TYPES_AND_FUNCTIONS,
  ...CLUSTERS_AND_ROLES,
  ...CONNECTORS,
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
