import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { app, appFolder } from '../support/cdktf-app';
import { headwater } from '../support/cli';
import { eventually } from '../support/eventually';
import { tempFolder, writeFiles } from '../support/folders';
import { type Materialize, startMaterialize } from '../support/materialize';
import { CLI } from '../support/sandbox';

const manifest = (total = 'integer', publication = 'shop') => `
version: 1
tables:
  public.orders: { columns: { id: integer, total: ${total} } }
  public.items: { columns: { id: integer } }
publications:
  ${publication}: [public.orders, public.items]`;

const upstream = tempFolder({ 'upstream.yml': manifest(), 'tables/public.orders.csv': 'id,total\n1,20\n' });

const shop = (more = '') =>
  app(`
    const cluster = new h.Cluster(stack, 'ingest', { size: '25cc' });
    const connection = new h.PostgresConnection(stack, 'pg', { host: 'db.test', database: 'shop', user: 'mz' });
    const source = new h.PostgresSource(stack, 'shop', { cluster, connection, publication: 'shop', tables: [] });
    new h.SourceTable(stack, 'orders', { source });
    new h.View(stack, 'big', { statement: 'SELECT id FROM orders WHERE total > 10' });
    ${more}`);

const project = appFolder({ 'main.js': shop() });
const nowhere = tempFolder();
let sandbox: Materialize;

const run = (dir: string, ...args: string[]) => headwater(dir, [...args, '--url', sandbox.url]);
const sources = async () => JSON.parse((await run(nowhere, 'status', '--json')).stdout).sources;
const source = async (name: string) => (await sources()).find((each) => each.name.endsWith(`.${name}`));

beforeAll(async () => {
  sandbox = await startMaterialize({ sandbox: [], upstreams: { 'db.test': upstream } });
  expect(await run(project, 'apply', '--auto-approve')).toMatchObject({ code: 0 });
  await sandbox.query('CREATE SCHEMA old');
  await sandbox.query(
    'CREATE SOURCE old.pg FROM POSTGRES CONNECTION pg (PUBLICATION shop) FOR TABLES (items AS old.items)',
  );
  await sandbox.query('CREATE SOURCE old.hook FROM WEBHOOK BODY FORMAT JSON');
  await sandbox.query('SELECT * FROM old.items');
  await sandbox.query('SELECT * FROM orders');
});
afterAll(() => sandbox.stop());

test('each source and export has its form, health and lag, and nothing but reads is sent', async () => {
  const sent = sandbox.statements().length;
  const { stdout } = await run(project, 'status');
  expect(stdout.replace(/\d+s$/gm, 'LAG').trim().split('\n')).toEqual([
    'NAME                         FORM                  HEALTH   LAG',
    'materialize.old.hook         webhook, old syntax   running  LAG',
    'materialize.old.pg           postgres, old syntax  running  LAG',
    '  materialize.old.items      subsource             running  LAG',
    'materialize.public.shop      postgres              running  LAG',
    '  materialize.public.orders  table, read-only      running  LAG',
    '',
    'The server matches the project.',
  ]);
  expect(sandbox.statements().slice(sent)).toEqual(Array(4).fill(expect.stringMatching(/^\s*(SELECT|SHOW)/)));
});

test('drift names what is missing, edited or undeclared, and not the readers of what is edited', async () => {
  await sandbox.query('CREATE VIEW forgotten AS SELECT 1 AS one');
  const edited = shop("new h.SourceTable(stack, 'items', { source });").replace(
    "'orders', { source }",
    "'orders', { source, textColumns: ['id'] }",
  );
  const { drift } = JSON.parse((await run(appFolder({ 'main.js': edited }), 'status', '--json')).stdout);
  expect(drift.map((each) => `${each.name} ${each.drift} ${each.differences.length}`).sort()).toEqual([
    'materialize.public.forgotten stray 0',
    'materialize.public.items missing 0',
    'materialize.public.orders differs 1',
  ]);
});

test('a cluster with no replica is named once, at the source', async () => {
  await sandbox.query('ALTER CLUSTER ingest SET (REPLICATION FACTOR 0)');
  const paused = await source('shop');
  expect(paused).toMatchObject({
    state: 'paused',
    advice: expect.stringContaining('Cluster ingest has no replica'),
  });
  expect(paused.exports).toEqual([expect.not.objectContaining({ advice: expect.anything() })]);
  await sandbox.query('ALTER CLUSTER ingest SET (REPLICATION FACTOR 1)');
});

test('--watch follows a snapshot to its end and through a restart, and stops on Ctrl-C', async () => {
  await sandbox.asSystem("ALTER SYSTEM SET sandbox_snapshot_delay = 'forever'");
  await sandbox.query('CREATE TABLE items FROM SOURCE shop (REFERENCE items)');
  const args = ['status', '--watch', '--json', '--interval', '0.1', '--url', sandbox.url];
  const watcher = spawn(process.execPath, [CLI, ...args], { cwd: nowhere });
  let output = '';
  watcher.stdout.on('data', (text) => (output += text));
  const latest = () => JSON.parse(output.split('\n').at(-2)).sources.at(-1).exports[0];
  await eventually(async () =>
    expect(latest()).toMatchObject({ name: 'materialize.public.items', state: 'snapshotting' }),
  );
  await sandbox.restart();
  await sandbox.asSystem('ALTER SYSTEM RESET sandbox_snapshot_delay');
  await eventually(async () => expect(latest().state).toBe('running'));
  watcher.kill('SIGINT');
  expect(await once(watcher, 'close')).toEqual([0, null]);
});

test('the advice for a table that the upstream broke mends it, also where Terraform has state', async () => {
  const slot = () =>
    sandbox.query('SELECT id, replication_slot FROM mz_internal.mz_postgres_sources ORDER BY id');
  const before = await slot();
  writeFiles(upstream, { 'upstream.yml': manifest('bigint') });
  await eventually(async () => expect((await source('shop')).exports[1].state).toBe('broken'));
  const { state, exports } = await source('shop');
  expect([state, exports[0].state]).toEqual(['running', 'running']);
  expect(exports[1].error).toContain('incompatible schema change');

  writeFiles(project, {
    'terraform.main.tfstate': JSON.stringify({ resources: [{ mode: 'managed', type: 'materialize_view' }] }),
    'main.js': shop("new h.View(stack, 'terraforms', { statement: 'SELECT 1 AS one' });"),
  });
  const [, ...command] = exports[1].advice.split('\n').at(-1).split(' ');
  expect(await run(project, ...command, '--auto-approve')).toMatchObject({
    code: 0,
    stdout: expect.stringContaining('0 added, 0 changed, 2 replaced, 0 destroyed'),
  });
  expect(await sandbox.query('SELECT * FROM big')).toEqual([{ id: 1 }]);
  expect(await slot()).toEqual(before);
});

test('--replace takes only what the project declares', async () => {
  expect(await run(project, 'plan', '--replace', 'ordrs')).toMatchObject({
    code: 1,
    stderr: expect.stringContaining("Did you mean 'orders'?"),
  });
});

test('a lost publication breaks the source, and the advice is for the source alone', async () => {
  writeFiles(upstream, { 'upstream.yml': manifest('bigint', 'other') });
  await eventually(async () => expect((await source('shop')).state).toBe('broken'));
  const { advice, exports } = await source('shop');
  expect(advice).toMatch(/headwater apply --replace materialize.public.shop$/);
  expect(exports.map((each) => each.advice)).toEqual([undefined, undefined]);
});
