import { execFile } from 'node:child_process';
import { existsSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { promisify } from 'node:util';
import { tempFolder } from '../support/folders';
import { type Materialize, startMaterialize } from '../support/materialize';
import { CLI } from '../support/sandbox';
import { ROOT } from '../support/tools';
import { ddlDuring } from '../terraform/catalog';

const GUIDE = readFileSync(join(ROOT, 'docs/migration.md'), 'utf8');
const [check, preview, rewrite, afterwards, cutover, abort, finish, ...untried] = [
  ...GUIDE.matchAll(/```sh\n(.*?)```/gs),
].map(([, commands]) => commands);

let sandbox: Materialize;
let cwd: string;

async function run(commands: string) {
  const script = `headwater() { node "$CLI" "$@"; }\n${commands}`;
  const env = { PATH: dirname(process.execPath), HOME: process.env.HOME, CLI, HEADWATER_URL: sandbox.url };
  return (await promisify(execFile)('/bin/sh', ['-ec', script], { cwd, env })).stdout;
}

const formOfOrders = async () =>
  (await sandbox.query("SELECT count(*)::int FROM mz_tables WHERE name = 'orders'"))[0].count === 1
    ? 'table'
    : 'subsource';

beforeEach(async () => {
  sandbox = await startMaterialize({ upstreams: { 'db.test': join(ROOT, 'test/fixtures/acceptance') } });
  await sandbox.query("CREATE CONNECTION db TO POSTGRES (HOST 'db.test', DATABASE shop, USER app)");
  cwd = tempFolder({
    'dbt_project.yml': 'name: shop\nprofile: shop\n',
    'profiles.yml': 'shop: { target: dev, outputs: { dev: { type: materialize, schema: public } } }\n',
    'models/shop.sql': `{{ config(materialized='source') }}
      FROM POSTGRES CONNECTION db (PUBLICATION 'shop') FOR TABLES (orders)`,
    'models/sources.yml': 'sources: [{ name: shop, schema: public, tables: [{ name: orders }] }]\n',
    'models/takings.sql': "SELECT sum(total) AS amount FROM {{ source('shop', 'orders') }}",
  });
  await run('headwater run');
});
afterEach(() => sandbox.stop());

test('the four steps reach tables with no DDL', async () => {
  expect(untried).toEqual([]);
  const rows = await sandbox.query('SELECT * FROM takings');
  expect(await ddlDuring(sandbox, () => run(check + preview + rewrite))).toEqual([]);
  expect(existsSync(join(cwd, 'preview.html'))).toBe(true);
  expect(readFileSync(join(cwd, 'models/takings.sql'), 'utf8')).toContain("ref('orders')");

  await sandbox.migrate();
  expect(await run(afterwards)).toMatch(/orders +table, read-only/);
  expect(await sandbox.query('SELECT * FROM takings')).toEqual(rows);
});

test('a cutover goes back, and finishes', async () => {
  const rows = await sandbox.query('SELECT * FROM takings');
  await run(cutover);
  expect(await formOfOrders()).toBe('table');
  expect(await sandbox.query('SELECT * FROM takings__hw_kept')).toEqual(rows);
  await run(abort);
  expect(await formOfOrders()).toBe('subsource');

  await run(cutover + finish + check);
  expect(await formOfOrders()).toBe('table');
  expect(await sandbox.query("SELECT name FROM mz_objects WHERE name LIKE '%hw_kept'")).toEqual([]);
  expect(await sandbox.query('SELECT * FROM takings')).toEqual(rows);
});
