// A cutover of each kind of source while its upstream is written to, and then the server's own migration.
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { Kafka, logLevel, Partitioners } from 'kafkajs';
import { createConnection } from 'mysql2/promise';
import { Client } from 'pg';
import { apply, parseTargetUrl, planLive, withSession } from '../../core';
import { LEGACY, legacyClicks, REVENUE, sink } from '../acceptance/shop';
import { headwater } from '../support/cli';
import { eventually } from '../support/eventually';
import { tempFolder } from '../support/folders';
import { startMaterialize } from '../support/materialize';
import { needing } from '../support/needs';
import { GIVEN } from '../support/real/settings';
import { sqlProject } from '../support/sql-project';
import { ROOT } from '../support/tools';

const PROJECT = sqlProject(`${LEGACY} ${REVENUE} ${legacyClicks()} ${sink('totals')}
  CREATE SECRET app AS 'hunter2';
  CREATE CONNECTION my TO MYSQL (HOST 'mysql.test', USER app, PASSWORD SECRET app);
  CREATE SOURCE store FROM MYSQL CONNECTION my FOR TABLES (store.stock);
  CREATE SOURCE waiting FROM POSTGRES CONNECTION pg (PUBLICATION 'shop') FOR TABLES (refunds);
  CREATE VIEW position AS SELECT lsn FROM shop_progress;
  CREATE MATERIALIZED VIEW shelves AS SELECT shelf, count(*) AS n FROM stock GROUP BY shelf;
  CREATE MATERIALIZED VIEW pages AS SELECT data ->> 'page' AS page FROM clicks;
  CREATE ROLE bi; GRANT SELECT ON orders TO bi; GRANT SELECT ON clicks TO bi; GRANT SELECT ON shop_progress TO bi;
  GRANT SELECT ON waiting_progress TO bi; COMMENT ON SOURCE waiting IS 'left to the migration'`);
const SOURCES = ['shop', 'store', 'clicks'];
const READ = ['orders', 'totals', 'position', 'stock', 'shelves', 'clicks', 'pages'];
const CONSENT = ['rebuilds-undeclared', 'sink-diverges', 'drops-data', 'drops-source'].flatMap((type) => [
  '--allow',
  `${type}:*`,
]);

/** Repeats each piece of work until the result is called, which gives how often each ran. */
function inLoops(...works: ((round: number) => Promise<unknown>)[]) {
  let isRunning = true;
  const loops = works.map(async (work) => {
    let rounds = 0;
    while (isRunning) await Promise.all([work(++rounds), sleep(100)]);
    return rounds;
  });
  return () => ((isRunning = false), Promise.all(loops));
}

async function openUpstreams() {
  const postgres = new Client(new URL('/shop', GIVEN.postgres).href);
  const mysql = await createConnection(GIVEN.mysql);
  const kafka = new Kafka({ brokers: [GIVEN.kafka], logLevel: logLevel.NOTHING, connectionTimeout: 30_000 });
  const producer = kafka.producer({ createPartitioner: Partitioners.DefaultPartitioner });
  await Promise.all([postgres.connect(), producer.connect()]);
  const pages = new Map([
    ['ann', '/cart'],
    ['bob', '/tea'],
  ]);
  let id = 100;
  return {
    postgres,
    mysql,
    pages,
    async write() {
      const key = `visitor ${++id % 50}`;
      await postgres.query(`INSERT INTO orders (id, customer, total) VALUES (${id}, 'c${id % 7}', ${id});
        UPDATE orders SET total = total + 1 WHERE id = 1; DELETE FROM orders WHERE id = ${id - 20} AND id % 3 = 0`);
      await mysql.query(`INSERT INTO store.stock (id, sku, shelf) VALUES (${id}, 'sku ${id}', 's${id % 5}')`);
      await mysql.query(`UPDATE store.stock SET sku = 'sku ${id}' WHERE id = 1`);
      await producer.send({
        topic: 'clicks',
        messages: [{ key, value: JSON.stringify({ page: `/${id}` }) }],
      });
      pages.set(key, `/${id}`);
    },
    close: () => Promise.all([postgres.end(), mysql.end(), producer.disconnect()]),
  };
}

needing('postgres', 'mysql', 'kafka', 'restart').test(
  'no read fails, the server boots after its migration, and the rows are those of the upstreams',
  async () => {
    const fixtures = join(ROOT, 'test/fixtures/acceptance');
    const server = await startMaterialize({ upstreams: { 'db.test': fixtures } });
    const upstreams = await openUpstreams();
    const target = parseTargetUrl(server.url);
    const cwd = tempFolder();
    const migrate = async (...args: string[]) => {
      const { code, stdout, stderr } = await headwater(cwd, ['migrate', ...args, '--url', server.url]);
      expect({ code, stderr }).toMatchObject({ code: 0 });
      return stdout;
    };
    const pendingSteps = async () =>
      (await withSession(target, (session) => planLive(session, PROJECT))).plan.steps;
    const slots = async () =>
      (await upstreams.postgres.query('SELECT 1 FROM pg_replication_slots WHERE NOT temporary')).rowCount;

    await withSession(target, (session) => apply(session, PROJECT));
    for (const name of READ) await server.query(`SELECT count(*) FROM ${name}`);
    await upstreams.postgres.query('ALTER TABLE orders ADD COLUMN email text');
    await upstreams.mysql.query('ALTER TABLE store.stock ADD COLUMN supplier varchar(20)');

    const reader = await server.connect();
    const failures: string[] = [];
    const read = async (round: number) => {
      const name = READ[round % READ.length];
      await reader.query(`SELECT * FROM ${name} LIMIT 1`).then(
        ({ rowCount }) => rowCount === 1 || failures.push(`${name} is empty`),
        (error) => failures.push(`${name}: ${error.message}`),
      );
    };
    const stop = inLoops(upstreams.write, read);
    try {
      await migrate('cutover', ...SOURCES, ...CONSENT);
      await migrate(
        'cutover',
        ...SOURCES,
        '--abort',
        '--allow',
        'sink-diverges:*',
        '--allow',
        'rebuilds-undeclared:*',
      );
      expect(await pendingSteps()).toEqual([]);
      const output = await migrate('cutover', ...SOURCES, ...CONSENT);
      expect(output.match(/(?<=has gained: )\w+/g).sort()).toEqual(['email', 'supplier']);
      await eventually(async () => expect(await slots()).toBe(3));
      await migrate('cutover', ...SOURCES, '--finish', ...CONSENT);
    } finally {
      const [writes, reads] = await stop();
      process.stderr.write(`${writes} rounds of writes, ${reads} reads, ${failures.length} failed\n`);
    }
    expect(failures).toEqual([]);
    expect(await pendingSteps()).toEqual([]);
    await eventually(async () => expect(await slots()).toBe(2));

    const preview = JSON.parse(await migrate('preview', '--json', '--save-capture', 'before.json'));
    expect(preview.findings).toMatchObject([{ code: 'grants-move', object: 'materialize.public.waiting' }]);
    await server.migrate();
    await upstreams.write();
    await migrate('repair', '--before', 'before.json');
    await migrate('verify', '--before', 'before.json');
    expect(await pendingSteps()).toEqual([]);

    const orders = await upstreams.postgres.query('SELECT id, customer, total, note FROM orders ORDER BY id');
    const [stock] = await upstreams.mysql.query('SELECT id, sku, shelf FROM store.stock ORDER BY id');
    await eventually(async () => {
      expect(await server.query('SELECT * FROM orders ORDER BY id')).toEqual(orders.rows);
      expect(await server.query('SELECT * FROM stock ORDER BY id')).toEqual(stock);
      const clicks = await server.query("SELECT key, data ->> 'page' AS page FROM clicks");
      expect(new Map(clicks.map(({ key, page }) => [key, page]))).toEqual(upstreams.pages);
    });
    process.stderr.write(`${orders.rowCount}, ${stock.length} and ${upstreams.pages.size} rows are equal\n`);
    await upstreams.close();
    await server.stop();
  },
  1_800_000,
);
