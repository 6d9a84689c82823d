import { apply, connect, parseTargetUrl, planLive, type Scope, type Session } from '../../core';
import { startMaterialize } from '../support/materialize';
import { sqlProject } from '../support/sql-project';

const WRITES = /^\s*(CREATE|ALTER|DROP|GRANT|REVOKE|COMMENT|INSERT|DELETE|UPDATE)\b/i;

export async function startServer() {
  const server = await startMaterialize();
  // The largest case has 1,000 models and their table in one schema.
  await server.asSystem('ALTER SYSTEM SET max_objects_per_schema = 5000');
  const sessions: Session[] = [];

  /** A database of its own, and a session in it that notes what it sends. */
  async function site() {
    const database = `site_${sessions.length}`;
    await server.query(`CREATE DATABASE ${database}`);
    const real = await connect({ ...parseTargetUrl(server.url), database });
    sessions.push(real);
    const sent: string[] = [];
    const session = Object.create(real) as Session;
    for (const method of ['query', 'queryText', 'describe'])
      session[method] = (sql, ...rest) => (
        sent.push(method === 'describe' ? `DESCRIBE ${sql}` : sql),
        real[method](sql, ...rest)
      );
    const project = (sql: string) => sqlProject(sql, database);
    return {
      database,
      session,
      project,
      sent,
      writes: () => sent.filter((sql) => WRITES.test(sql)),
      questions: () => sent.filter((sql) => /^(DESCRIBE|EXPLAIN) /.test(sql)),
      short: (name: string) => name.replaceAll(`${database}.public.`, ''),
      async plan(sql: string, scope?: Scope, options?: object) {
        sent.length = 0;
        return (await planLive(session, project(sql), scope, options)).plan;
      },
      apply(sql: string, options?: object) {
        sent.length = 0;
        return apply(session, project(sql), options);
      },
    };
  }

  return {
    site,
    async stop() {
      for (const session of sessions) await session.close();
      await server.stop();
    },
  };
}

export type Server = Awaited<ReturnType<typeof startServer>>;
