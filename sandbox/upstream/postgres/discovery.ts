import type { Client } from 'pg';
import { materializeType } from '../types';
import { MissingPublicationError, UpstreamError, type UpstreamTable } from '../upstream';

const FIRST_USER_OID = 16384;

/** One for the source, and one for a snapshot. */
const SLOTS_NEEDED = 2;

export async function requireReplication(client: Client): Promise<void> {
  const { rows } = await client.query<{ level: string; senders: number; slots: number }>(`
    SELECT current_setting('wal_level') AS level,
           current_setting('max_wal_senders')::int AS senders,
           current_setting('max_replication_slots')::int - (SELECT count(*) FROM pg_replication_slots)::int AS slots`);
  for (const { level, senders, slots } of rows) {
    if (level !== 'logical')
      throw new UpstreamError(`server must have wal_level >= logical, but has ${level}`);
    if (senders < 1) {
      throw new UpstreamError(
        'replication disabled on server',
        undefined,
        'set max_wal_senders to a value > 0',
      );
    }
    if (slots < SLOTS_NEEDED) {
      throw new UpstreamError(
        'PostgreSQL server has insufficient number of replication slots available',
        `executing this statement requires ${SLOTS_NEEDED} replication slots`,
        'you might be able to wait for other sources to finish snapshotting and try again',
      );
    }
  }
}

const TABLES = `
  SELECT json_strip_nulls(json_build_object(
    'reference', json_build_array(current_database(), n.nspname, c.relname),
    'schema', n.nspname,
    'name', c.relname,
    'oid', c.oid::int8,
    'replicaIdentityFull', c.relreplident = 'f',
    'lacks', CASE
      WHEN NOT has_schema_privilege(n.oid, 'usage') THEN 'usage'
      WHEN NOT has_table_privilege(c.oid, 'select') THEN 'select'
      WHEN row_security_active(c.oid) THEN 'bypassrls' END,
    'columns', (
      SELECT coalesce(json_agg(json_build_object(
        'name', attname, 'number', attnum, 'upstreamType', format_type(atttypid, atttypmod),
        'typeOid', atttypid::int8, 'notNull', attnotnull) ORDER BY attnum), '[]')
      FROM pg_attribute
      WHERE attrelid = c.oid AND attnum > 0 AND NOT attisdropped AND attgenerated = ''),
    'keyOids', (
      SELECT json_object_agg(conname, oid::int8) FROM pg_constraint
      WHERE conrelid = c.oid AND contype IN ('p', 'u')),
    'keys', (
      SELECT coalesce(json_agg(json_build_object(
        'kind', CASE contype WHEN 'p' THEN 'primary' ELSE 'unique' END,
        'name', conname,
        'nullsNotDistinct', nullif(pg_get_constraintdef(k.oid) LIKE 'UNIQUE NULLS NOT DISTINCT%', false),
        'columns', (
          SELECT json_agg(attname ORDER BY array_position(conkey, attnum))
          FROM pg_attribute WHERE attrelid = c.oid AND attnum = ANY (conkey))) ORDER BY contype, k.oid), '[]')
      FROM pg_constraint k
      WHERE conrelid = c.oid AND contype IN ('p', 'u')))) AS table
  FROM pg_publication_tables p
  JOIN pg_namespace n ON n.nspname = p.schemaname
  JOIN pg_class c ON c.relnamespace = n.oid AND c.relname = p.tablename
  WHERE p.pubname = $1
  ORDER BY n.nspname, c.relname`;

export async function publishedTables(client: Client, publication: string): Promise<UpstreamTable[]> {
  const found = await client.query('SELECT FROM pg_publication WHERE pubname = $1', [publication]);
  if (found.rowCount === 0) throw new MissingPublicationError(publication);
  const { rows } = await client.query<{ table: UpstreamTable }>(TABLES, [publication]);
  return rows.map(({ table }) => ({
    ...table,
    columns: table.columns.map((column) =>
      (column.typeOid ?? 0) < FIRST_USER_OID
        ? { ...column, dataType: materializeType('postgres', column.upstreamType) }
        : column,
    ),
    // A generated column is not replicated, so neither is a key that has one.
    keys: table.keys.filter((key) => key.columns.every((name) => table.columns.some((c) => c.name === name))),
  }));
}
