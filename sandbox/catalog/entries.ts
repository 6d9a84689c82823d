import type { Column } from '../../core/sql';

/** The role that stands for everyone. */
export const PUBLIC_ROLE = 'p';
export const SYSTEM_ROLE = 's1';
/** `mz_support`, to which the server grants by itself. */
export const SUPPORT_ROLE = 's2';
/** The schema id under which every connection sees temporary items. It has no entry. */
export const TEMPORARY_SCHEMA = '0';

/** An `mz_aclitem`: `privileges` holds one letter for each, such as `r` for SELECT. */
export interface Acl {
  readonly grantee: string;
  readonly grantor: string;
  readonly privileges: string;
}

interface Keyed<Kind extends string> {
  readonly kind: Kind;
  /** Unique within the kind. */
  readonly id: string;
}

interface Owned<Kind extends string> extends Keyed<Kind> {
  readonly name: string;
  readonly owner: string;
  readonly privileges: readonly Acl[];
}

export interface DatabaseEntry extends Owned<'database'> {
  readonly oid: number;
}

export interface SchemaEntry extends Owned<'schema'> {
  readonly oid: number;
  /** System schemas belong to no database. */
  readonly databaseId?: string;
}

export type ItemType =
  | 'table'
  | 'source'
  | 'view'
  | 'materialized-view'
  | 'sink'
  | 'metric-sink'
  | 'index'
  | 'connection'
  | 'type'
  | 'function'
  | 'secret';

/** Anything that lives in a schema. What it is made of is read from `createSql`: see definition.ts. */
export interface ItemEntry extends Owned<'item'> {
  readonly oid: number;
  readonly schemaId: string;
  readonly type: ItemType;
  /** In the server's stored form; empty for a builtin. */
  readonly createSql: string;
  /** Kept because working them out again would take the engine, or the upstream. */
  readonly columns: readonly Column[];
  /** The positions of the columns in each unique key, where `createSql` does not state them: see keys.ts. */
  readonly keys?: readonly (readonly number[])[];
  /** The connection that a temporary item ends with. */
  readonly connectionId?: number;
  /** It came from another server. Its `DETAILS`, and any replication slot that they name, are that server's. */
  readonly cloned?: true;
}

export interface RoleEntry extends Keyed<'role'> {
  readonly oid: number;
  readonly name: string;
  readonly inherit: boolean;
  readonly login?: boolean;
  readonly superuser?: boolean;
  /** A SCRAM-SHA-256 verifier, in Postgres's format. */
  readonly password?: string;
  readonly memberOf: readonly { readonly role: string; readonly grantor: string }[];
  /** Defaults for session variables. */
  readonly variables: Readonly<Record<string, string>>;
}

export interface ReplicaConfig {
  readonly size: string;
  readonly introspectionDebugging: boolean;
  /** Zero when introspection is off. */
  readonly introspectionIntervalMs: number;
}

export interface ManagedCluster extends ReplicaConfig {
  readonly replicationFactor: number;
  readonly availabilityZones: readonly string[];
  /** Present for `SCHEDULE = ON REFRESH`. */
  readonly hydrationTimeEstimateMs?: number;
  /** `AUTO SCALING STRATEGY`. It is recorded, and adds no replica. */
  readonly onHydration?: { readonly size: string; readonly lingerMs?: number };
  /** Absent when it is off. */
  readonly compressed?: true;
}

/** Times are milliseconds since 1970. */
export interface Resize {
  readonly status: 'in-progress' | 'finalized' | 'timed-out' | 'cancelled';
  readonly target: ManagedCluster;
  readonly startedAt: number;
  readonly deadline: number;
  readonly onTimeout: 'commit' | 'rollback';
}

export interface ClusterEntry extends Owned<'cluster'> {
  readonly managed?: ManagedCluster;
  /** The latest one, kept after it ends. */
  readonly resize?: Resize;
}

export interface ReplicaEntry extends Owned<'replica'>, ReplicaConfig {
  readonly clusterId: string;
  readonly availabilityZone?: string;
}

export interface NetworkPolicyEntry extends Owned<'network-policy'> {
  readonly oid: number;
  readonly rules: readonly Readonly<Record<'name' | 'action' | 'direction' | 'address', string>>[];
}

export interface CommentEntry extends Keyed<'comment'> {
  /** The key of the entry that is commented on. */
  readonly on: string;
  /** As it was when the comment was made: the migration changes what an id is, and leaves this. */
  readonly objectType: string;
  /** Counted from 1. */
  readonly column?: number;
  readonly text: string;
}

export interface DefaultPrivilegeEntry extends Keyed<'default-privilege'> {
  readonly role: string;
  readonly databaseId?: string;
  readonly schemaId?: string;
  readonly objectType: string;
  readonly grantee: string;
  readonly privileges: string;
}

/** `id` is the grantee. */
export interface SystemPrivilegeEntry extends Keyed<'system-privilege'> {
  readonly privileges: string;
}

/** An `ALTER SYSTEM SET`; `id` is the parameter. */
export interface ParameterEntry extends Keyed<'parameter'> {
  readonly value: string;
}

/** `id` is the secret's. A cloned secret has none. */
export interface SecretValueEntry extends Keyed<'secret-value'> {
  readonly base64: string;
}

/** `id` is the source's. */
export interface SourceReferencesEntry extends Keyed<'source-references'> {
  readonly updatedAt: string;
  readonly references: readonly {
    readonly namespace?: string;
    readonly name: string;
    readonly columns: readonly string[];
  }[];
}

export interface AuditEventEntry extends Keyed<'audit-event'> {
  readonly eventType: 'create' | 'drop' | 'alter' | 'grant' | 'revoke' | 'comment';
  readonly objectType: string;
  readonly details: Readonly<Record<string, unknown>>;
  readonly user: string;
  readonly occurredAt: string;
}

/** The last number given out for `id`, so that none is used twice. */
export interface CounterEntry extends Keyed<'counter'> {
  readonly last: number;
}

export type OwnedEntry =
  DatabaseEntry | SchemaEntry | ItemEntry | ClusterEntry | ReplicaEntry | NetworkPolicyEntry;

export type NamedEntry = OwnedEntry | RoleEntry;

export type Entry =
  | NamedEntry
  | CommentEntry
  | DefaultPrivilegeEntry
  | SystemPrivilegeEntry
  | ParameterEntry
  | SecretValueEntry
  | SourceReferencesEntry
  | AuditEventEntry
  | CounterEntry;

export type Kind = Entry['kind'];
export type EntryOf<K extends Kind> = Extract<Entry, { kind: K }>;

/** One entry's change: a creation has no `before`, and a drop has no `after`. */
export interface Update<E extends Entry = Entry> {
  readonly key: string;
  readonly before?: E;
  readonly after?: E;
}

export function keyOf({ kind, id }: Pick<Entry, 'kind' | 'id'>): string {
  return `${kind}:${id}`;
}

export function updatesOf<K extends Kind>(kind: K, updates: readonly Update[]): Update<EntryOf<K>>[] {
  return updates.filter(
    (update): update is Update<EntryOf<K>> => (update.after ?? update.before)?.kind === kind,
  );
}

export function isBuiltin({ id }: Pick<Entry, 'id'>): boolean {
  return !id.startsWith('u');
}

/** Orders ids as they were given out, builtins first. */
export function byId(a: Pick<Entry, 'id'>, b: Pick<Entry, 'id'>): number {
  return a.id.charCodeAt(0) - b.id.charCodeAt(0) || Number(a.id.slice(1)) - Number(b.id.slice(1));
}
