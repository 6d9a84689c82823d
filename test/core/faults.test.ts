import { join } from 'node:path';
import {
  apply,
  ConnectionError,
  parseTargetUrl,
  planLive,
  type Project,
  RefusedError,
  type Session,
  withSession,
} from '../../core';
import { idsIn, objectsIn } from '../acceptance/inspect';
import { type Server, startServer, watched } from '../acceptance/server';
import { LEGACY, REVENUE, source, table, TABLES } from '../acceptance/shop';
import { headwater } from '../support/cli';
import { eventually } from '../support/eventually';
import { type Fault, startFaultProxy } from '../support/fault-proxy';
import { startSandbox } from '../support/sandbox';
import { sqlProject } from '../support/sql-project';
import { isDdl } from '../support/statements';
import { ROOT } from '../support/tools';

describe('on one server', () => {
  let server: Server;
  let database: string;
  let session: Session;

  beforeAll(async () => (server = await startServer()));
  afterAll(() => server.stop());
  beforeEach(async () => (session = await server.connect((database = await server.createDatabase()))));
  afterEach(() => session.close().then(() => server.dropDatabase(database)));

  const project = (sql: string) => sqlProject(sql, database);

  /** Works through a proxy in which the first statement after the lease meets the fault. */
  async function through(fault: Fault, work: (session: Session) => Promise<unknown>) {
    const proxy = await startFaultProxy(server.target, fault, 2);
    const outcome = await withSession({ ...server.target, ...proxy.address, database }, work).catch(
      (error) => error,
    );
    proxy.stop();
    return { outcome, delivered: proxy.delivered.filter((sql) => !sql.includes('headwater_lease')) };
  }

  test.each(['cut before', 'cut after'] as const)(
    'a statement that is %s reaches the server once, and is reported once',
    async (fault) => {
      const views = project('CREATE VIEW a AS SELECT 1 AS n; CREATE VIEW b AS SELECT n FROM a');
      const { outcome, delivered } = await through(fault, (troubled) => apply(troubled, views));
      expect(delivered.map((sql) => /\.(\w) AS/.exec(sql)[1])).toEqual(['a', 'b']);
      expect(outcome.steps.flatMap(({ sql }) => sql)).toEqual(delivered);
    },
  );

  test('a run with hooks stops at a broken connection, since the catalog cannot show whether one ran', async () => {
    await session.query('CREATE TABLE log (n int)');
    const [view] = project('CREATE VIEW a AS SELECT 1 AS n').resources;
    const hooked: Project = {
      resources: [{ ...view, hooks: { before: ['insert into log values (1)'], after: [] } }],
    };
    const { outcome } = await through('cut after', (troubled) => apply(troubled, hooked));
    expect(outcome).toBeInstanceOf(ConnectionError);
    expect(await session.query('SELECT n FROM log')).toHaveLength(1);
  });

  test('a new connection has the search path that the old one was set to', async () => {
    await session.query('CREATE SCHEMA "Other one"');
    await session.query('SET search_path = "Other one", public');
    await session.reconnect();
    expect(await session.query('SELECT current_schema() AS name')).toEqual([{ name: 'Other one' }]);
  });

  describe("the server's limits", () => {
    const limited = async (limit: string, value: number, work: () => Promise<void>) => {
      await server.asSystem(`ALTER SYSTEM SET ${limit} = ${value}`);
      await work().finally(() => server.asSystem(`ALTER SYSTEM SET ${limit} = 5000`));
    };
    const narrow = source() + table('orders', 'WITH (EXCLUDE COLUMNS (note))') + table('items');

    test.each([
      ['max_tables', 3, TABLES, TABLES + table('refunds')],
      ['max_tables', 3, TABLES, narrow],
      ['max_sources', 3, LEGACY, TABLES + table('refunds')],
      ['max_objects_per_schema', 9, LEGACY, LEGACY + REVENUE],
    ])(
      '%s: a plan that needs %i is refused before any DDL with one less',
      async (limit, needed, before, after) => {
        await apply(session, project(before));
        const client = watched(session);
        const run = () => apply(client, project(after), { allow: ['drops-data:*'] });
        await limited(limit, needed - 1, async () => {
          await expect(run()).rejects.toThrow(RefusedError);
          await expect(run()).rejects.toThrow(`ALTER SYSTEM SET ${limit} = ${needed}`);
          expect(client.sent.filter(isDdl)).toEqual([]);
        });
        await limited(limit, needed, async () => expect((await run()).steps).not.toEqual([]));
      },
    );
  });
});

test('a server that is too old is refused at the connection', async () => {
  const sandbox = await startSandbox({ args: ['--server-version', 'v0.147.2'] });
  await expect(withSession(parseTargetUrl(sandbox.url), () => Promise.resolve())).rejects.toThrow(
    /runs Materialize v0.147.2, and headwater needs v26 or later/,
  );
  await sandbox.stop();
});

test("an apply runs through a follower's promotion, and the migration that comes with it", async () => {
  const upstreams = { 'db.test': join(ROOT, 'test/fixtures/acceptance') };
  const writer = await startSandbox({ upstreams });
  const follower = await startSandbox({ dir: writer.dir, follow: true, upstreams });
  const edited = sqlProject(LEGACY + REVENUE.replace('orders.total', 'orders.total * 2 AS total'));

  await withSession(parseTargetUrl(writer.url), async (session) => {
    await apply(session, sqlProject(LEGACY + REVENUE));
    const ids = await idsIn(session);
    await withSession(parseTargetUrl(follower.url), async (early) => {
      await eventually(async () => expect((await idsIn(early)).size).toBe(ids.size));
      await expect(apply(early, edited)).rejects.toThrow(/is read-only.*after the promotion/);
    });

    await writer.asSystem("ALTER SYSTEM SET sandbox_hydration_delay = 'forever'");
    const events = [];
    const applying = apply(session, edited, { onEvent: ({ type }) => events.push(type) });
    await eventually(() => expect(events).toContain('waiting'));
    await writer.asSystem('ALTER SYSTEM SET force_source_table_syntax = true');
    expect((await headwater(writer.dir, ['sandbox', 'promote', '--dir', '.'])).code).toBe(0);
    await withSession(parseTargetUrl(writer.systemUrl), (system) =>
      system.query('ALTER SYSTEM RESET sandbox_hydration_delay'),
    );
    await applying;

    expect(events).toContain('reconnecting');
    expect((await planLive(session, edited)).plan.steps).toEqual([]);
    expect((await objectsIn(session)).get('orders')).toMatchObject({ id: ids.get('orders'), type: 'table' });
    expect(
      await session.query('SELECT sum(amount) = 2 * (SELECT sum(total) FROM orders) AS doubled FROM totals'),
    ).toEqual([{ doubled: true }]);
  });
  await follower.stop();
});
