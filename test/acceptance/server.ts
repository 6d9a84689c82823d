import { execSync } from 'node:child_process';
import { join } from 'node:path';
import { connect, parseTargetUrl, type Session, withSession } from '../../core';
import { splitStatements } from '../../core/sql';
import { eventually } from '../support/eventually';
import { officialParserError } from '../support/official-parser';
import { startSandbox } from '../support/sandbox';
import { isDdl } from '../support/statements';
import { ROOT } from '../support/tools';

const { HEADWATER_TEST_URL, HEADWATER_TEST_SYSTEM_URL, HEADWATER_TEST_RESTART } = process.env;
const FIXTURES = join(ROOT, 'test', 'fixtures', 'acceptance');

/** What the server under test can do. A real one has only a Postgres upstream, and migrates only if we can restart it. */
export const CAN = {
  fixtures: !HEADWATER_TEST_URL,
  migrate: !HEADWATER_TEST_URL || Boolean(HEADWATER_TEST_SYSTEM_URL && HEADWATER_TEST_RESTART),
};

export type Server = Awaited<ReturnType<typeof startServer>>;

/** A new sandbox, or the Materialize that `HEADWATER_TEST_URL` names. Tests reach either by SQL alone. */
export async function startServer() {
  const hosts = ['db.test', 'db2.test', 'kafka.test', 'mysql.test', 'mssql.test'];
  const sandbox = HEADWATER_TEST_URL
    ? undefined
    : await startSandbox({ upstreams: Object.fromEntries(hosts.map((host) => [host, FIXTURES])) });
  const target = parseTargetUrl(sandbox?.url ?? HEADWATER_TEST_URL);
  const systemUrl = sandbox?.systemUrl ?? HEADWATER_TEST_SYSTEM_URL;
  const asSystem = (sql: string) => withSession(parseTargetUrl(systemUrl), (session) => session.query(sql));
  const asUser = (sql: string) => withSession(target, (session) => session.query(sql));
  const forceTables = (on: boolean) => asSystem(`ALTER SYSTEM SET force_source_table_syntax = ${on}`);
  const prefix = `t${Date.now().toString(36)}`;
  let count = 0;

  if (systemUrl) {
    for (const flag of [
      'enable_load_generator_counter',
      'enable_load_generator_key_value',
      'enable_logical_compaction_window',
      'enable_refresh_every_mvs',
    ]) {
      await asSystem(`ALTER SYSTEM SET ${flag} = true`);
    }
    for (const limit of ['max_tables', 'max_sources', 'max_secrets', 'max_objects_per_schema'])
      await asSystem(`ALTER SYSTEM SET ${limit} = 5000`);
  }
  for (const role of ['bi', 'steward']) {
    if ((await asUser(`SELECT 1 FROM mz_roles WHERE name = '${role}'`)).length === 0)
      await asUser(`CREATE ROLE ${role}`);
  }
  await asUser(`GRANT steward TO ${target.user}`);

  return {
    target,
    asSystem,
    forceTables,
    connect: (database: string) => connect({ ...target, database }),
    use: <T>(database: string, work: (session: Session) => Promise<T>) =>
      withSession({ ...target, database }, work),
    async createDatabase() {
      const name = `${prefix}_${++count}`;
      await asUser(`CREATE DATABASE ${name}`);
      return name;
    },
    dropDatabase: (name: string) => asUser(`DROP DATABASE ${name} CASCADE`),
    async migrate() {
      if (sandbox) return sandbox.migrate();
      await forceTables(true);
      execSync(HEADWATER_TEST_RESTART, { cwd: ROOT });
      await eventually(() => asUser('SELECT 1'));
    },
    stop: async () => (sandbox ? sandbox.stop() : systemUrl && forceTables(false)),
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
