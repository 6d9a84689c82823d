import { join } from 'node:path';
import { connect, parseTargetUrl, type Session, withSession } from '../../core';
import { splitStatements } from '../../core/sql';
import { startMaterialize } from '../support/materialize';
import { officialParserError } from '../support/official-parser';
import { isDdl } from '../support/statements';
import { ROOT } from '../support/tools';

const FIXTURES = join(ROOT, 'test', 'fixtures', 'acceptance');

const HOSTS = ['db.test', 'db2.test', 'kafka.test', 'mysql.test', 'mssql.test', 'registry.test'];

const PARAMETERS = {
  enable_load_generator_counter: true,
  enable_load_generator_key_value: true,
  enable_logical_compaction_window: true,
  enable_refresh_every_mvs: true,
  max_objects_per_schema: 5000,
  max_secrets: 5000,
  max_sources: 5000,
  max_tables: 5000,
};

export type Server = Awaited<ReturnType<typeof startServer>>;

/** `startMaterialize` with the shop's upstreams, for cases that each take a database and use the client's sessions. */
export async function startServer() {
  const upstreams = Object.fromEntries(HOSTS.map((host) => [host, FIXTURES]));
  const { url, asSystem, asSuperuser, query: asUser, migrate, stop } = await startMaterialize({ upstreams });
  const target = parseTargetUrl(url);
  let count = 0;

  for (const [name, value] of Object.entries(PARAMETERS))
    await asSystem(`ALTER SYSTEM SET ${name} = ${value}`);
  for (const role of ['bi', 'steward']) await asUser(`CREATE ROLE ${role}`);
  await asUser(`GRANT steward TO ${target.user}`);

  return {
    target,
    version: await withSession(target, async ({ version }) => version),
    asSystem,
    asSuperuser,
    forceTables: (on: boolean) => asSystem(`ALTER SYSTEM SET force_source_table_syntax = ${on}`),
    connect: (database: string) => connect({ ...target, database }),
    use: <T>(database: string, work: (session: Session) => Promise<T>) =>
      withSession({ ...target, database }, work),
    async createDatabase() {
      const name = `site_${++count}`;
      await asUser(`CREATE DATABASE ${name}`);
      return name;
    },
    dropDatabase: (name: string) => asUser(`DROP DATABASE ${name} CASCADE`),
    migrate,
    stop,
  };
}

export async function runScript(session: Session, sql: string) {
  for (const statement of splitStatements(sql)) await session.query(statement);
}

export class Killed extends Error {}

/** Holds every statement to Materialize's own parser, and plays dead once `limit` that write have been sent. */
export function watched(session: Session, limit = Infinity) {
  const sent: string[] = [];
  const query = async (sql: string, params?: unknown[]) => {
    if (sent.filter(isDdl).length >= limit) throw new Killed();
    expect({ sql, error: officialParserError(sql) }).toEqual({ sql, error: undefined });
    sent.push(sql);
    return session.query(sql, params);
  };
  return {
    ...session,
    query,
    sent,
    ddl: () => sent.filter((sql) => isDdl(sql) && !sql.includes('headwater_lease')),
  };
}
