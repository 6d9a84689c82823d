import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { app, appFolder } from '../support/cdktf-app';
import { headwater } from '../support/cli';
import { writeFiles } from '../support/folders';
import { sandboxOnly } from '../support/needs';
import { startUpstreamPostgres } from '../support/postgres';
import { type Materialize, startMaterialize } from '../support/materialize';
import { describeWith, ROOT } from '../support/tools';

const shop = ({ publication = 'shop', orders = '' } = {}) =>
  app(`
    const password = new h.Secret(stack, 'password', { value: 'hunter2' });
    const connection = new h.PostgresConnection(stack, 'pg', { host: 'db.test', database: 'shop', user: 'mz', password });
    const source = new h.PostgresSource(stack, 'shop', { connection, publication: '${publication}', tables: [] });
    new h.SourceTable(stack, 'orders', { source, ${orders} });
    new h.View(stack, 'big', { statement: 'SELECT id FROM orders WHERE total > 10' });`);

const dir = appFolder();

let sandbox: Materialize;
beforeAll(
  async () =>
    (sandbox = await startMaterialize({ upstreams: { 'db.test': join(ROOT, 'test/fixtures/acceptance') } })),
);
afterAll(() => sandbox.stop());

/** Also gives the DDL that the server received meanwhile. */
async function run(main: string, args: string[], options = {}) {
  writeFiles(dir, { 'main.js': main });
  const sent = sandbox.statements().length;
  const result = await headwater(dir, args, {
    ...options,
    env: { HEADWATER_URL: sandbox.url, ...options.env },
  });
  return {
    ...result,
    ddl: sandbox
      .statements()
      .slice(sent)
      .filter((sql) => !/^\s*(SELECT|SHOW|WITH|EXPLAIN)/.test(sql)),
  };
}

describe('a cdktf app, with no Terraform', () => {
  test('plan shows the SQL, names the target, and sends no DDL', async () => {
    const { code, stdout, stderr, ddl } = await run(shop(), [
      'plan',
      '--detailed-exitcode',
      '--out',
      'first.json',
    ]);
    expect({ code, ddl }).toEqual({ code: 2, ddl: [] });
    expect(stderr).toContain(`Target: ${sandbox.url} (from HEADWATER_URL)`);
    expect(stdout).toContain(
      "  + secret materialize.public.password will be created\n      CREATE SECRET materialize.public.password AS '<sensitive>';",
    );
    expect(stdout).toContain('Plan: 5 to add, 0 to change, 0 to replace, 0 to destroy.');
    expect(stdout + readFileSync(join(dir, 'first.json'))).not.toMatch(/hunter2|\[\d+m/);
  });

  test('apply does nothing until it hears yes', async () => {
    expect(await run(shop(), ['apply'], { input: 'y\n' })).toMatchObject({
      code: 1,
      ddl: [],
      stderr: expect.stringContaining('--auto-approve'),
    });
  });

  test('a saved plan applies, and the next plan is empty', async () => {
    expect((await run(shop(), ['apply', 'first.json'])).stdout).toContain('Apply complete! 5 added');
    expect(await sandbox.query('SELECT count(*) FROM big')).toEqual([{ count: '2' }]);
    const { code, stdout } = await run(shop(), ['plan', '--json', '--detailed-exitcode']);
    expect({ code, ...JSON.parse(stdout) }).toMatchObject({
      code: 0,
      formatVersion: 1,
      steps: [],
      notes: [],
    });
  });

  test('a saved plan that no longer holds is refused', async () => {
    const { code, stderr, ddl } = await run(shop(), ['apply', 'first.json']);
    expect({ code, ddl }).toEqual({ code: 3, ddl: [] });
    expect(stderr).toMatch(/stale.*materialize\.public\.orders/);
  });

  test('another publication is refused before any DDL, with the flags to add', async () => {
    const { code, stderr, ddl } = await run(shop({ publication: 'small' }), ['apply', '--auto-approve']);
    expect({ code, ddl }).toEqual({ code: 3, ddl: [] });
    expect(stderr).toContain(
      '--allow drops-data:materialize.public.orders --allow drops-source:materialize.public.shop',
    );
  });

  test('--sql prints a script, with its waits as comments', async () => {
    const { stdout } = await run(shop({ orders: "excludeColumns: ['note']" }), ['plan', '--sql']);
    const lines = stdout.replaceAll('materialize.public.', '').split('\n');
    expect(lines.slice(lines.findIndex((line) => line.startsWith('CREATE VIEW big')))).toEqual([
      'CREATE VIEW big__hw_next AS SELECT id FROM orders__hw_next WHERE total > 10;',
      '-- wait orders: until its snapshot is complete',
      'BEGIN;',
      'ALTER TABLE orders RENAME TO orders__hw_old;',
      'ALTER VIEW big RENAME TO big__hw_old;',
      'ALTER TABLE orders__hw_next RENAME TO orders;',
      'ALTER VIEW big__hw_next RENAME TO big;',
      'COMMIT;',
      'DROP VIEW big__hw_old;',
      'DROP TABLE orders__hw_old;',
      'DROP VIEW orders__hw_memo;',
      '',
    ]);
  });

  sandboxOnly('to hold a snapshot back').test(
    'a wait that times out leaves the old table serving, and the next run goes on from there',
    async () => {
      const narrow = shop({ orders: "excludeColumns: ['note']" });
      const env = { HEADWATER_ALLOW: 'drops-data:*.orders', FORCE_COLOR: '1' };
      await sandbox.asSystem("ALTER SYSTEM SET sandbox_snapshot_delay = 'forever'");
      const first = await run(narrow, ['apply', '--auto-approve', '--timeout', '0'], { env });
      expect(first).toMatchObject({
        code: 1,
        stderr: expect.stringContaining('waiting for materialize.public.orders'),
      });
      expect(first.stdout).toContain('\u001b[33m+/-');
      expect(await sandbox.query('SELECT note FROM orders')).toHaveLength(3);

      await sandbox.asSystem('ALTER SYSTEM RESET sandbox_snapshot_delay');
      const second = await run(narrow, ['apply'], { env, input: 'yes\n' });
      expect(second.stdout).toContain('0 added, 0 changed, 2 replaced');
      expect(second.ddl.filter((sql) => sql.startsWith('CREATE TABLE'))).toEqual([]);
    },
  );
});

describe('bad input', () => {
  const view = (id: string, props: string) => `new h.View(stack, '${id}', { ${props} });`;
  const fails = async (main: string, args: string[], message: RegExp, env = {}) => {
    const { code, stderr, ddl } = await run(main, ['apply', '--auto-approve', ...args], { env });
    expect(stderr).toMatch(message);
    expect(stderr).not.toMatch(/\n\s+at |hunter2/);
    expect({ code, ddl }).toEqual({ code: 1, ddl: [] });
  };

  test.each([
    ['an invalid property', view('v', "statment: 'SELECT 1'"), /main\/v: .*statment/],
    [
      'a cycle',
      view('a', "statement: 'TABLE b'") + view('b', "statement: 'TABLE a'"),
      /cycle: main\/a -> main\/b -> main\/a/,
    ],
    [
      'two objects of one name',
      view('a', "name: 'v', statement: 'SELECT 1'") + view('b', "name: 'v', statement: 'SELECT 2'"),
      /main\/b.*main\/a/s,
    ],
    [
      'a misspelt input',
      view('v', "statement: 'TABLE ordrs'"),
      /main\/v: .*ordrs.*Did you mean 'materialize.public.orders'/,
    ],
    ['SQL that does not parse', view('v', "statement: 'SELECT FROM WHERE'"), /main\/v: /],
  ])('%s', (_, body, message) => fails(app(body), [], message));

  test.each([
    [
      'an unreachable server',
      ['--url', 'postgres://me:hunter2@127.0.0.1:1/db'],
      /Cannot connect to postgres:\/\/me@127.0.0.1:1\/db: .*Check the host/,
    ],
    ['a malformed URL', ['--url', 'me:hunter2@host'], /URL is malformed. Write it as/],
    ['consent without a name', ['--allow', 'drops-data'], /Write HAZARD:NAME/],
    ['a folder with no project', ['--project-dir', 'node_modules'], /holds no cdktf.json/],
    ['a file that is no plan', ['main.js'], /main.js is not a plan/],
    ['an unknown flag', ['--alow', 'x'], /Unknown argument: alow/],
  ])('%s', (_, args, message) => fails(app(''), args, message));

  test('no server is an error, and not the sandbox', () =>
    fails(app(''), [], /No server is named/, { HEADWATER_URL: '' }));

  describeWith(['postgres'], 'a server that is not Materialize', () => {
    test('is told from one that is', async () => {
      const postgres = await startUpstreamPostgres();
      await fails(app(''), ['--url', postgres.url], /is not Materialize. Check the host and port/).finally(
        () => postgres.stop(),
      );
    });
  });
});
