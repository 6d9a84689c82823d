import type { Block } from './description';

/** Attributes that name an item, whose schema and database are in the attributes beside them. */
export const NAMING_ITEMS = {
  connection_name: 'connection',
  materialized_view_name: 'materializedView',
  relation_name: 'relation',
  secret_name: 'secret',
  source_name: 'source',
  table_name: 'table',
  type_name: 'type',
  view_name: 'view',
} as const;

export const NAMING_ROLES = {
  ownership_role: 'owner',
  role_name: 'role',
  member_name: 'member',
  grantee_name: 'grantee',
  target_role_name: 'targetRole',
} as const;

/** Attributes that name another object, whose prop takes its construct as well. */
export const NAMING = {
  ...NAMING_ITEMS,
  ...NAMING_ROLES,
  cluster_name: 'cluster',
  schema_name: 'schema',
  database_name: 'database',
} as const;

export const SHORTENED = {
  ...NAMING,
  postgres_connection: 'connection',
  mysql_connection: 'connection',
  sqlserver_connection: 'connection',
  kafka_connection: 'connection',
  iceberg_catalog_connection: 'connection',
  load_generator_type: 'generator',
  obj_name: 'on',
  column_name: 'column',
  nullable: 'notNull',
} as const;

/** Blocks that may be repeated. */
export const PLURAL = {
  table: 'tables',
  column: 'columns',
  rule: 'rules',
  col_expr: 'keys',
  kafka_broker: 'brokers',
  broker_matching_rule: 'brokerMatchingRules',
} as const;

const camelCase = (name: string): string =>
  name.replace(/_(.)/g, (_, letter: string) => letter.toUpperCase());

/** The prop of a construct that sets an attribute of `block`. provider/constructs/prop-types.ts is its twin in types. */
export function propName(block: Block, attribute: string): string {
  const names: Readonly<Record<string, string>> =
    block.blocks[attribute]?.single === false ? PLURAL : SHORTENED;
  const short = Object.hasOwn(names, attribute) ? names[attribute] : undefined;
  return short === undefined || short in block.attributes ? camelCase(attribute) : short;
}

const WORDS: Readonly<Record<string, string>> = {
  mysql: 'MySql',
  sqlserver: 'SqlServer',
  aws_privatelink: 'PrivateLink',
  aws_glue_schema_registry: 'GlueSchemaRegistry',
  confluent_schema_registry: 'SchemaRegistry',
  source_table_webhook: 'WebhookTable',
  grant_system_privilege: 'SystemGrant',
};

/** The class that declares a resource of this type. */
export function constructName(type: string): string {
  const pascalCase = (name: string): string => WORDS[name] ?? camelCase(`_${name}`);
  const name = type.replace(/^materialize_/, '').replace('_grant_default', '_default');
  if (name in WORDS) return pascalCase(name);
  if (name.startsWith('source_table_')) return 'SourceTable';
  const [, noun, variety] = /^(connection|source|sink)_(?!grant|default)(.+)/.exec(name) ?? [];
  return noun && variety ? pascalCase(variety) + pascalCase(noun) : pascalCase(name);
}
