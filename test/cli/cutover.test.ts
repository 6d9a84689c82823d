import { join } from 'node:path';
import { converge, parseTargetUrl, planLive, readCatalog, type Session, withSession } from '../../core';
import { type CutoverPhase, planCutover } from '../../core/plan/strategies/cutover';
import { contentsOf, idsIn, objectsIn } from '../acceptance/inspect';
import { Killed, runScript, watched } from '../acceptance/server';
import { KAFKA, LEGACY, legacyClicks, REVENUE, sink } from '../acceptance/shop';
import { headwater } from '../support/cli';
import { eventually } from '../support/eventually';
import { tempFolder } from '../support/folders';
import { startUpstreamPostgres } from '../support/postgres';
import { type Materialize, startMaterialize } from '../support/materialize';
import { sqlProject } from '../support/sql-project';
import { describeWith, FULL, ROOT } from '../support/tools';

const FIXTURES = join(ROOT, 'test/fixtures/acceptance');
const ANYTHING = [
  'mixed-syntax',
  'rebuilds-undeclared',
  'interrupts',
  'sink-diverges',
  'drops-data',
  'drops-source',
].map((type) => `${type}:*`);
const allowing = (...types: string[]) => types.flatMap((type) => ['--allow', `${type}:*`]);
const cli = (url: string, ...args: string[]) =>
  headwater(tempFolder(), ['migrate', 'cutover', '--url', url, ...args]);
const typesIn = async (session: Session) =>
  Object.fromEntries([...(await objectsIn(session))].map(([name, { type }]) => [name, type]));

describe('on fixtures', () => {
  const SHOP = `${KAFKA} ${LEGACY} ${REVENUE} ${sink('totals')}
    GRANT SELECT ON orders TO bi; COMMENT ON SOURCE orders IS 'every order';
    CREATE VIEW big AS WITH items AS (SELECT id FROM public.items) SELECT id FROM items; GRANT SELECT ON big TO bi;`;
  let sandbox: Materialize;
  let count = 0;
  beforeAll(async () => {
    sandbox = await startMaterialize({ upstreams: { 'db.test': FIXTURES, 'kafka.test': FIXTURES } });
    await sandbox.query('CREATE ROLE bi');
  });
  afterAll(() => sandbox.stop());

  async function inDatabase(sql: string, work: (session: Session, url: string) => Promise<unknown>) {
    const database = `d${++count}`;
    const url = sandbox.url.replace(/materialize$/, database);
    await sandbox.query(`CREATE DATABASE ${database}`);
    await withSession(
      parseTargetUrl(url),
      async (session) => (await runScript(session, sql), work(session, url)),
    );
    await sandbox.query(`DROP DATABASE ${database} CASCADE`);
  }

  const run = (session: Session, phase: CutoverPhase, source = 'shop') =>
    converge(
      session,
      async (scope) =>
        planCutover(phase, [[session.target.database, 'public', source]], await readCatalog(session), scope),
      { allow: ANYTHING },
    );

  test('it says first that waiting is free, and sends no DDL without consent or in a dry run', () =>
    inDatabase(SHOP, async (session, url) => {
      const ids = await idsIn(session);
      const refused = await cli(url, 'shop', ...allowing('rebuilds-undeclared', 'sink-diverges'));
      expect(refused.code).toBe(3);
      expect(refused.stdout).toMatch(/^Waiting for the server's own migration costs nothing/);
      expect(refused.stderr).toMatch(
        /--allow mixed-syntax:\S+items --allow mixed-syntax:\S+orders --allow interrupts:\S+big/,
      );
      const { steps } = JSON.parse((await cli(url, '--dry-run', '--json')).stdout);
      const tables = steps.filter(({ action, kind }) => action === 'replace' && kind === 'table');
      expect(tables.map(({ transaction }) => transaction)).toEqual([1, 1]);
      expect(await idsIn(session)).toEqual(ids);
    }));

  test('a project plans nothing during a cutover, and may not replace what is held', () =>
    inDatabase(LEGACY + REVENUE, async (session) => {
      await run(session, 'start');
      const planOf = (sql: string) =>
        planLive(session, sqlProject(sql, session.target.database), { prune: true });
      expect((await planOf(LEGACY + REVENUE)).plan.steps).toEqual([]);
      await expect(planOf(LEGACY.replace("'shop'", "'small'") + REVENUE)).rejects.toThrow(
        'End the cutover first',
      );
    }));

  test('DDL that lands during the swap costs a retry', () =>
    inDatabase(LEGACY, async (session) => {
      let commits = 0;
      const query = async (sql: string) => {
        if (sql === 'COMMIT' && ++commits === 2) await sandbox.query('CREATE ROLE newcomer');
        return session.query(sql);
      };
      await run({ ...session, query }, 'start');
      expect({ commits, ...(await typesIn(session)) }).toMatchObject({
        commits: 3,
        orders: 'table',
        items: 'table',
      });
    }));

  test.each([
    [
      'a Kafka source',
      legacyClicks() + 'CREATE VIEW pages AS SELECT data FROM clicks',
      'clicks',
      /no longer retains/,
    ],
    ['a webhook', 'CREATE SOURCE hook FROM WEBHOOK BODY FORMAT JSON', 'hook', /starts empty/],
  ])('%s is left out unless named, and then needs consent', (_, sql, name, explanation) =>
    inDatabase(sql, async (session, url) => {
      const ids = await idsIn(session);
      expect((await cli(url)).stdout).toMatch(explanation);
      expect(await cli(url, name)).toMatchObject({
        code: 3,
        stderr: expect.stringMatching(`--allow drops-data:\\S+${name}`),
      });
      await run(session, 'start', name);
      expect((await typesIn(session))[name]).toBe('table');
      await run(session, 'abort', name);
      expect(await idsIn(session)).toEqual(ids);
      await run(session, 'start', name);
      await run(session, 'finish', name);
      expect([...(await idsIn(session)).keys()].sort()).toEqual([...ids.keys()].sort());
    }),
  );

  const HOOK = 'CREATE SOURCE hook FROM WEBHOOK BODY FORMAT JSON';
  test.each([
    ['start', 'clicks', legacyClicks()],
    ['abort', 'clicks', legacyClicks()],
    ['start', 'hook', HOOK],
    ['abort', 'hook', HOOK],
  ])(
    'wherever the %s of %s is killed, the original goes only by consent, and comes back',
    async (phase, name, sql) => {
      for (let limit = 1, killed = true; killed; limit++) {
        await inDatabase(sql, async (session) => {
          const ids = await idsIn(session);
          if (phase === 'abort') await run(session, 'start', name);
          killed = await withSession(session.target, (doomed) =>
            run(watched(doomed, limit), phase, name),
          ).then(
            () => false,
            (error) => (expect(error).toBeInstanceOf(Killed), true),
          );
          const source = [session.target.database, 'public', name];
          const { steps } = planCutover('finish', [source], await readCatalog(session));
          const unguarded = steps.filter(({ hazards }) => hazards.length === 0).flatMap((step) => step.sql);
          expect(unguarded.join()).not.toMatch(`DROP SOURCE ${source.join('.')}__hw_next`);

          await run(session, 'abort', name);
          expect(await idsIn(session)).toEqual(ids);
        });
      }
    },
  );

  describe.each([
    ['start', [], 'finish', 'table'],
    ['finish', ['start'], 'finish', 'table'],
    ['abort', ['start'], 'abort', 'subsource'],
    ['start', [], 'abort', 'subsource'],
  ])('%s, killed, after %j and before %s', (phase, earlier, last, form) => {
    test(
      'ends in the same state wherever the kill falls',
      async () => {
        for (let limit = FULL ? 2 : 4, killed = true; killed; limit += FULL ? 1 : 9) {
          await inDatabase(SHOP, async (session) => {
            const [contents, ids] = [await contentsOf(session), await idsIn(session)];
            for (const each of earlier) await run(session, each);
            killed = await withSession(session.target, (doomed) => run(watched(doomed, limit), phase)).then(
              () => false,
              (error) => (expect(error).toBeInstanceOf(Killed), true),
            );
            if (last !== 'abort') await run(session, phase);
            await run(session, last);

            expect({ limit, contents: await contentsOf(session) }).toEqual({ limit, contents });
            expect(await typesIn(session)).toMatchObject({ orders: form, items: form });
            const now = await idsIn(session);
            for (const name of ['shop', 'out', ...(form === 'subsource' ? ['orders', 'totals'] : [])])
              expect(now.get(name)).toBe(ids.get(name));
          });
        }
      },
      FULL ? 900_000 : 120_000,
    );
  });
});

describeWith(['postgres'], 'under continuous writes to a real Postgres', () => {
  test('a reader never misses a name or its rows, the slot stays, and the checksums match', async () => {
    const postgres = await startUpstreamPostgres();
    await postgres.query(`
      CREATE TABLE orders (id serial PRIMARY KEY, customer text, total int); ALTER TABLE orders REPLICA IDENTITY FULL;
      INSERT INTO orders (customer, total) SELECT 'c' || n % 7, n FROM generate_series(1, 500) n;
      CREATE PUBLICATION shop FOR TABLE orders`);
    const sandbox = await startMaterialize({ upstreams: { 'db.test': postgres.target } });
    const script = `${LEGACY.replace(', items', '').replace('DATABASE shop', 'DATABASE postgres')} ${REVENUE} CREATE VIEW wide AS SELECT * FROM orders`;
    await withSession(parseTargetUrl(sandbox.url), (session) => runScript(session, script));
    await sandbox.query('SELECT 1 FROM totals');
    await postgres.query('ALTER TABLE orders ADD COLUMN coupon text');
    const slots = () => postgres.query('SELECT slot_name FROM pg_replication_slots WHERE NOT temporary');
    const slotsBefore = await slots();

    let running = true;
    const sizes = new Set();
    const repeat = async (work: () => Promise<unknown>) => {
      while (running) await Promise.all([work(), new Promise((resolve) => setTimeout(resolve, 15))]);
    };
    const background = Promise.all([
      repeat(() =>
        postgres.query(
          "INSERT INTO orders (customer, total) VALUES ('c1', 1); UPDATE orders SET total = total + 1 WHERE id = 1",
        ),
      ),
      repeat(() =>
        sandbox.query('SELECT * FROM totals').then(
          (rows) => sizes.add(rows.length),
          (error) => sizes.add(error.message),
        ),
      ),
    ]);
    const started = await cli(sandbox.url, ...allowing('mixed-syntax', 'rebuilds-undeclared'));
    const unconsented = await cli(sandbox.url, '--finish');
    const finished = await cli(sandbox.url, '--finish', '--allow', 'drops-data:materialize.public.orders');
    running = false;
    await background;

    expect(started).toMatchObject({
      code: 0,
      stdout: expect.stringMatching(/wide\n.*selects \*[^]*orders: verified/),
    });
    expect([unconsented.code, finished.code]).toEqual([3, 0]);
    expect([...sizes]).toEqual([7]);
    expect(await slots()).toEqual(slotsBefore);
    const checksum = "SELECT md5(string_agg(id || ':' || total, ',' ORDER BY id)), count(coupon) FROM";
    await eventually(async () =>
      expect(await sandbox.query(`${checksum} wide`)).toEqual(await postgres.query(`${checksum} orders`)),
    );
    await sandbox.stop();
    await postgres.stop();
  });
});
