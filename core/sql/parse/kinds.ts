import type { ObjectKind } from '../ast/alter';
import type { Cursor } from './cursor';
import { dottedName, identifier, replicaName } from './names';

export type KindWords = Readonly<Record<string, ObjectKind>>;

export const KINDS: KindWords = {
  TABLE: 'table',
  VIEW: 'view',
  'MATERIALIZED VIEW': 'materialized-view',
  SOURCE: 'source',
  SINK: 'sink',
  INDEX: 'index',
  TYPE: 'type',
  ROLE: 'role',
  USER: 'role',
  'CLUSTER REPLICA': 'replica',
  CLUSTER: 'cluster',
  SECRET: 'secret',
  CONNECTION: 'connection',
  DATABASE: 'database',
  SCHEMA: 'schema',
  FUNCTION: 'function',
  'NETWORK POLICY': 'network-policy',
};

/** Network policies are left out: each statement has its own word for them. */
export const PLURAL_KINDS: KindWords = {
  TABLES: 'table',
  VIEWS: 'view',
  'MATERIALIZED VIEWS': 'materialized-view',
  SOURCES: 'source',
  SINKS: 'sink',
  INDEXES: 'index',
  TYPES: 'type',
  ROLES: 'role',
  USERS: 'role',
  'CLUSTER REPLICAS': 'replica',
  CLUSTERS: 'cluster',
  SECRETS: 'secret',
  CONNECTIONS: 'connection',
  DATABASES: 'database',
  SCHEMAS: 'schema',
};

export function takeKind<Kind>(cursor: Cursor, table: Readonly<Record<string, Kind>>): Kind | undefined {
  return Object.entries(table).find(([syntax]) => cursor.take(syntax))?.[1];
}

/** A kind as SQL spells it, such as `MATERIALIZED VIEW`. */
export function kindKeyword(kind: ObjectKind): string {
  return kind === 'replica' ? 'CLUSTER REPLICA' : kind.toUpperCase().replace('-', ' ');
}

export function livesInSchema(kind: ObjectKind): boolean {
  return !['cluster', 'database', 'network-policy', 'replica', 'role', 'schema'].includes(kind);
}

export function objectName(cursor: Cursor, kind: ObjectKind): string[] {
  if (kind === 'replica') return replicaName(cursor);
  return kind === 'schema' || livesInSchema(kind) ? dottedName(cursor) : [identifier(cursor)];
}
