import { z } from 'zod';

export const CAPTURE_FORMAT = 'headwater-capture';
export const CAPTURE_VERSION = 1;

/** A capture that cannot be loaded. The message says where it is wrong. */
export class CaptureError extends Error {
  override name = 'CaptureError';
}

const text = z.string();
const optional = text.nullable().default(null);
const id = text.regex(/^[a-z]+\d+$/, 'expected a catalog id, such as u1');
const whole = text.regex(/^-?\d+$/, 'expected a whole number');
const flag = z.enum(['true', 'false']);
const optionalFlag = flag.nullable().default(null);
const acls = text.regex(/^\{("?\w*=\w*\/\w+"?,?)*\}$/, 'expected privileges, such as {u2=r/u1}');
const owned = { id, name: text, owner_id: id, privileges: acls.nullable().default(null) };

/** Each relation under its name on the server, with every value as the server casts it to text. */
export const CAPTURED_ROWS = {
  mz_databases: z.object({ ...owned, oid: whole }),
  mz_schemas: z.object({ ...owned, oid: whole, database_id: id }),
  mz_objects: z.object({ ...owned, oid: whole, schema_id: id, type: text, cluster_id: optional }),
  /** The one column that eight relations have, gathered. */
  create_sql: z.object({ id, create_sql: text }),
  mz_columns: z.object({
    id,
    position: whole,
    name: text,
    nullable: flag,
    type: text,
    type_oid: whole,
    type_mod: whole,
  }),
  mz_comments: z.object({ id, object_type: text, object_sub_id: whole.nullable(), comment: text }),
  mz_source_references: z.object({ source_id: id, namespace: optional, name: text, columns: optional }),
  mz_clusters: z.object({
    ...owned,
    managed: flag,
    size: optional,
    replication_factor: whole.nullable().default(null),
    availability_zones: optional,
    introspection_debugging: optionalFlag,
    introspection_interval: optional,
  }),
  mz_cluster_schedules: z.object({ cluster_id: id, refresh_hydration_time_estimate: optional }),
  mz_cluster_replicas: z.object({
    id,
    name: text,
    owner_id: id,
    cluster_id: id,
    size: optional,
    availability_zone: optional,
  }),
  mz_network_policies: z.object({ ...owned, oid: whole }),
  mz_network_policy_rules: z.object({
    policy_id: id,
    name: text,
    action: text,
    direction: text,
    address: text,
  }),
  mz_roles: z.object({
    id,
    oid: whole,
    name: text,
    inherit: flag,
    rolcanlogin: optionalFlag,
    rolsuper: optionalFlag,
  }),
  mz_role_members: z.object({ role_id: id, member: id, grantor: id }),
  mz_role_parameters: z.object({ role_id: id, parameter_name: text, parameter_value: text }),
  mz_system_privileges: z.object({ privileges: text }),
  mz_default_privileges: z.object({
    role_id: text,
    database_id: optional,
    schema_id: optional,
    object_type: text,
    grantee: text,
    privileges: text,
  }),
};

export type CapturedRelation = keyof typeof CAPTURED_ROWS;
export type CapturedRow<Relation extends CapturedRelation> = z.output<(typeof CAPTURED_ROWS)[Relation]>;
export type CapturedRelations = { readonly [Relation in CapturedRelation]: readonly CapturedRow<Relation>[] };

const relations = Object.entries(CAPTURED_ROWS).map(([name, row]) => [name, z.array(row)] as const);
const amounts = z.record(id, z.number().nonnegative()).default({});

const CAPTURE = z.object({
  format: z.literal(CAPTURE_FORMAT),
  formatVersion: z.literal(CAPTURE_VERSION),
  capturedAt: z.iso.datetime({ offset: true }),
  server: z.object({
    address: text,
    version: text.regex(/^v\d+\.\d+\.\d+$/, 'expected a version, such as v26.24.0'),
  }),
  /** Who read it, and how that session resolved names. */
  session: z.object({ role: text, superuser: z.boolean(), database: text, searchPath: text, cluster: text }),
  /** The system parameters that the role could see. */
  parameters: z.record(text, text),
  /** By item id, where the server had measured them. */
  sizes: z.object({ records: amounts, bytes: amounts }).default({ records: {}, bytes: {} }),
  /** What `SHOW CREATE` gave for clusters, and for items whose statement is in no relation. */
  shown: z.array(z.object({ id, type: text, create_sql: text })).default([]),
  relations: z.object(Object.fromEntries(relations)) as unknown as z.ZodType<CapturedRelations>,
});

/** A server's catalog at one moment: no rows of its users' relations, and no secret values. */
export type Capture = z.output<typeof CAPTURE>;

export function parseCapture(json: unknown): Capture {
  const { format, formatVersion } = (json ?? {}) as Record<string, unknown>;
  if (format !== CAPTURE_FORMAT) throw new CaptureError('it is not a capture');
  if (typeof formatVersion === 'number' && formatVersion > CAPTURE_VERSION)
    throw new CaptureError(`its format, ${formatVersion}, is that of a newer headwater`);
  const { data, error } = CAPTURE.safeParse(json);
  if (data) return data;
  const [first] = error.issues;
  throw new CaptureError(`${z.core.toDotPath(first?.path ?? [])}: ${first?.message ?? ''}`);
}
