import { join } from 'node:path';
import {
  apply,
  converge,
  parseTargetUrl,
  planLive,
  readCatalog,
  type Scope,
  type Session,
  withSession,
} from '../../core';
import { findDiscrepancy } from '../../core/apply/verify';
import { type CutoverPhase, planCutover } from '../../core/plan/strategies/cutover';
import { contentsOf, idsIn, objectsIn } from '../acceptance/inspect';
import { Killed, runScript, watched } from '../acceptance/server';
import {
  KAFKA,
  LEGACY,
  LEGACY_AUCTION,
  legacyClicks,
  REVENUE,
  sink,
  source,
  table,
  tableClicks,
  TABLES,
} from '../acceptance/shop';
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
    await sandbox.asSystem('ALTER SYSTEM SET enable_logical_compaction_window = true');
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

  const run = (session: Session, phase: CutoverPhase, name = 'shop') =>
    converge(
      session,
      async (scope) =>
        planCutover(phase, [[session.target.database, 'public', name]], await readCatalog(session), scope),
      { allow: ANYTHING },
    );

  test('it says first that waiting is free, and sends no DDL without consent or in a dry run', () =>
    inDatabase(SHOP, async (session, url) => {
      const ids = await idsIn(session);
      const refused = await cli(url, 'shop', ...allowing('sink-diverges'));
      expect(refused.code).toBe(3);
      expect(refused.stdout).toMatch(/^Waiting for the server's own migration costs nothing/);
      expect(refused.stdout).toContain('a second replication slot');
      expect(refused.stderr).toMatch(/--allow rebuilds-undeclared:\S+totals/);
      expect(refused.stderr).not.toContain('mixed-syntax');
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
      expect((await planOf(TABLES + REVENUE)).plan.steps).toEqual([]);
      expect((await planOf(LEGACY + REVENUE)).plan.notes).toContainEqual(
        expect.objectContaining({ code: 'cutover', message: expect.stringContaining('it fails to boot') }),
      );
      const status = await headwater(tempFolder(), ['status', '--url', sandbox.url]);
      expect(status.stdout).toMatch(/shop__hw_kept.*\n.*while this cutover is open, it fails to boot/);
      const force = [[session.target.database, 'public', 'pg']];
      await expect(planLive(session, sqlProject(LEGACY, session.target.database), { force })).rejects.toThrow(
        'End the cutover first',
      );

      // An edit that is made meanwhile outlives the abort.
      const edited = LEGACY + REVENUE.replace('sum(total)', 'max(total)');
      await apply(session, sqlProject(edited, session.target.database));
      await run(session, 'abort');
      expect((await planOf(edited)).plan.steps).toEqual([]);
      expect(Object.keys(await typesIn(session)).join()).not.toContain('__hw_');
    }));

  test.each([
    ['a retention', source("FOR TABLES (orders) WITH (RETAIN HISTORY FOR '1h')"), 'shop'],
    ['a reader of progress', `${LEGACY} CREATE VIEW position AS SELECT lsn FROM shop_progress;`, 'shop'],
    ['a generator', LEGACY_AUCTION, 'auction'],
    ['a topic', legacyClicks().replace(/;$/, " WITH (RETAIN HISTORY FOR '1h');"), 'clicks'],
  ])('with %s, it goes back, and once finished the project plans nothing', (_, sql, name) =>
    inDatabase(sql, async (session) => {
      const ids = await idsIn(session);
      for (const phase of ['start', 'abort']) await run(session, phase, name);
      expect(await idsIn(session)).toEqual(ids);
      for (const phase of ['start', 'finish']) await run(session, phase, name);
      const { plan, catalog } = await planLive(session, sqlProject(sql, session.target.database), {
        prune: true,
      });
      expect(plan.steps).toEqual([]);
      const here = catalog.objects.filter((live) => live.name[0] === session.target.database);
      expect(here.filter((live) => live.kind === 'source').map(({ syntax }) => syntax)).toEqual(['tables']);
      for (const { kind, createSql } of here)
        if (kind === 'export') expect(createSql.includes('RETAIN')).toBe(sql.includes('RETAIN'));
    }),
  );

  test.each([
    ['the old syntax', legacyClicks()],
    ['the table syntax', tableClicks().replaceAll('feed', 'clicks_progress')],
    ['the table syntax, with a source name of its own', tableClicks()],
  ])('a project in %s is warned of the open cutover of a topic', (_, sql) =>
    inDatabase(legacyClicks(), async (session) => {
      await run(session, 'start', 'clicks');
      const { plan } = await planLive(session, sqlProject(sql, session.target.database));
      expect(plan.notes.filter(({ message }) => message.includes('it fails to boot'))).toHaveLength(1);
    }),
  );

  test('consent to mixed-syntax keeps the source, which is then warned of until it gets a new one', () =>
    inDatabase(LEGACY, async (session, url) => {
      const ids = await idsIn(session);
      const notes = async () =>
        (await planLive(session, sqlProject(LEGACY, session.target.database))).plan.notes
          .filter(({ code }) => code === 'mixed-syntax')
          .map(({ message }) => message);
      expect((await cli(url, 'shop', ...allowing('mixed-syntax'))).code).toBe(0);
      expect((await idsIn(session)).get('shop')).toBe(ids.get('shop'));
      expect(await notes()).toEqual([expect.stringMatching(/never boots again[^]*shop --abort$/)]);
      await run(session, 'finish');

      const mixed = await idsIn(session);
      const [warning] = await notes();
      const [, advised] = /headwater migrate cutover (\S+ --new-source)$/.exec(warning);
      expect((await headwater(tempFolder(), ['status', '--url', url])).stdout).toContain(advised);
      expect((await cli(url, ...advised.split(' '), ...allowing('mixed-syntax'))).code).toBe(0);
      expect((await cli(url, 'shop', '--abort')).code).toBe(0);
      expect(await idsIn(session)).toEqual(mixed);
      for (const phase of ['start', 'finish']) await run(session, phase);
      expect(await notes()).toEqual([]);
    }));

  // What version 0.1.0 leaves after its cutover, and after the first transaction of its abort.
  const leftOpen = (held: string) => `${source('FOR TABLES (orders)')}
    CREATE VIEW spend AS SELECT total FROM orders;
    ALTER VIEW spend RENAME TO spend__hw_${held}; ALTER SOURCE orders RENAME TO orders__hw_${held};
    ${table('orders')} CREATE VIEW spend AS SELECT total FROM orders;`;
  test.each([
    ['kept', 'finish', ''],
    ['kept', 'abort', '__hw_kept'],
    ['next', 'abort', '__hw_next'],
  ])('what the first release left as %s is ended by %s', (held, phase, suffix) =>
    inDatabase(leftOpen(held), async (session) => {
      const ids = await idsIn(session);
      await run(session, phase);
      const now = await idsIn(session);
      expect([...now.keys()].filter((name) => name.includes('__hw_'))).toEqual([]);
      for (const name of ['orders', 'spend']) expect(now.get(name)).toBe(ids.get(name + suffix));
    }),
  );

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
          const whole = [session.target.database, 'public', name];
          const { steps } = planCutover('finish', [whole], await readCatalog(session));
          const unguarded = steps.filter(({ hazards }) => hazards.length === 0).flatMap((step) => step.sql);
          expect(unguarded.join()).not.toMatch(`DROP SOURCE ${whole.join('.')}__hw_`);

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
            expect([...now.keys()].sort()).toEqual([...ids.keys()].sort());
            expect(now.get('out')).toBe(ids.get('out'));
            for (const name of ['shop', 'orders', 'totals'])
              expect(now.get(name) === ids.get(name)).toBe(form === 'subsource');
          });
        }
      },
      FULL ? 900_000 : 120_000,
    );
  });
});

describeWith(['postgres'], 'on a real Postgres', () => {
  const PROJECT = `${LEGACY.replace(', items', '').replace('DATABASE shop', 'DATABASE postgres')} ${REVENUE}
    CREATE VIEW wide AS SELECT * FROM orders; COMMENT ON SOURCE orders IS 'every order'`;
  let postgres: Awaited<ReturnType<typeof startUpstreamPostgres>>, sandbox: Materialize;
  const inSession = <T>(work: (session: Session) => Promise<T>) =>
    withSession(parseTargetUrl(sandbox.url), work);
  const columns = async () => Object.keys((await sandbox.query('SELECT * FROM wide LIMIT 1'))[0]).join();
  beforeAll(async () => {
    postgres = await startUpstreamPostgres();
    await postgres.query(`
      CREATE TABLE orders (id serial PRIMARY KEY, customer text, total int); ALTER TABLE orders REPLICA IDENTITY FULL;
      INSERT INTO orders (customer, total) SELECT 'c' || n % 7, n FROM generate_series(1, 500) n;
      CREATE PUBLICATION shop FOR TABLE orders`);
    sandbox = await startMaterialize({ upstreams: { 'db.test': postgres.target } });
    await inSession((session) => runScript(session, PROJECT));
    await sandbox.query('SELECT 1 FROM totals');
  });
  afterAll(async () => {
    await sandbox?.stop();
    await postgres?.stop();
  });

  test('under writes, a reader never misses a name or its rows, and a gained column stays out', async () => {
    await postgres.query("CREATE TYPE mood AS ENUM ('ok'); ALTER TABLE orders ADD COLUMN mood mood");
    const slots = () => postgres.query('SELECT slot_name FROM pg_replication_slots WHERE NOT temporary');
    const [oldSlot] = await slots();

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
    const started = await cli(sandbox.url, ...allowing('rebuilds-undeclared'));
    const slotsMeanwhile = await slots();
    const unconsented = await cli(sandbox.url, '--finish');
    const finished = await cli(sandbox.url, '--finish', ...allowing('drops-data', 'drops-source'));
    running = false;
    await background;

    expect(started).toMatchObject({
      code: 0,
      stdout: expect.stringMatching(/upstream has gained: mood\.[^]*orders: verified/),
    });
    expect([unconsented.code, finished.code, slotsMeanwhile.length]).toEqual([3, 0, 2]);
    expect([...sizes]).toEqual([7]);
    expect(await columns()).toBe('id,customer,total');
    const checksum = "SELECT md5(string_agg(id || ':' || total, ',' ORDER BY id)) FROM";
    await eventually(async () => {
      expect(await sandbox.query(`${checksum} wide`)).toEqual(await postgres.query(`${checksum} orders`));
      expect(await slots()).toEqual(
        slotsMeanwhile.filter(({ slot_name }) => slot_name !== oldSlot.slot_name),
      );
    });
    const { plan } = await inSession((session) => planLive(session, sqlProject(PROJECT)));
    expect(plan.steps).toEqual([]);
    expect(plan.notes).toContainEqual(expect.objectContaining({ code: 'columns-left-out' }));
  });

  test('a replacement keeps the old columns too, until it is asked for the new ones', async () => {
    await postgres.query('ALTER TABLE orders ADD COLUMN email text');
    const replace = (sql: string, scope: Scope) =>
      inSession(async (session) => {
        const force = [['materialize', 'public', 'orders']];
        await apply(session, sqlProject(sql), { allow: ANYTHING, scope: { force, ...scope } });
        expect((await planLive(session, sqlProject(sql))).plan.steps).toEqual([]);
      });
    await replace(PROJECT, {});
    expect(await columns()).toBe('id,customer,total');
    await replace(PROJECT.replace("'shop'", "'shop', TEXT COLUMNS (orders.mood)"), { newColumns: true });
    expect(await columns()).toBe('id,customer,total,mood,email');
  });

  test('one wrong value among the rows is a discrepancy', () =>
    inSession(async (session) => {
      await session.query('CREATE VIEW off AS SELECT id, total + (id = 7)::int AS total FROM orders');
      await session.query('CREATE VIEW exact AS SELECT id, total FROM orders');
      expect(await findDiscrepancy(session, ['exact'], ['orders'])).toBeUndefined();
      expect(await findDiscrepancy(session, ['off'], ['orders'])).toContain('differ in at least');
    }));
});
