import { execFile } from 'node:child_process';
import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { eventually } from '../support/eventually';
import { tempFolder } from '../support/folders';
import { CLI, startSandbox } from '../support/sandbox';

const headwater = (...args: string[]) => promisify(execFile)(process.execPath, [CLI, 'sandbox', ...args]);
const refusal = (...args: string[]) =>
  headwater(...args).then(
    () => 'accepted',
    ({ stderr }) => stderr,
  );

test('one writer has the folder, and a killed one loses nothing that it acknowledged', async () => {
  const sandbox = await startSandbox();
  const serverFile = join(sandbox.dir, 'server.json');
  expect(JSON.parse(readFileSync(serverFile, 'utf8'))).toEqual({
    formatVersion: 1,
    pid: expect.any(Number),
    url: sandbox.url,
  });
  expect(await refusal('start', '--dir', sandbox.dir, '--port', '0')).toContain(
    'is in use by another sandbox',
  );
  expect(await refusal('start', '--dir', tempFolder(), '--port', String(sandbox.port))).toContain(
    `Port ${sandbox.port} is not free`,
  );

  await sandbox.query('CREATE TABLE t (a int)');
  await sandbox.query('CREATE TEMP TABLE scratch (a int)');
  await sandbox.query('INSERT INTO t VALUES (1)');
  await sandbox.kill();
  await sandbox.restart();
  expect(await sandbox.query("SELECT name, a FROM t, mz_tables WHERE id LIKE 'u%'")).toEqual([
    { name: 't', a: 1 },
  ]);

  await sandbox.stop();
  expect(existsSync(serverFile)).toBe(false);

  writeFileSync(join(sandbox.dir, 'engine', 'headwater.json'), '{"formatVersion":99}');
  expect(await refusal('start', '--dir', sandbox.dir, '--port', '0')).toContain('its rows are in format 99');
});

test('an idle sandbox stops by itself', async () => {
  const dir = tempFolder();
  const { stdout } = await headwater('start', '--dir', dir, '--port', '0', '--idle-timeout', '0.2');
  expect(stdout).toMatch(/^listening on postgres:\/\/materialize@127\.0\.0\.1:\d+\/materialize$/m);
  expect(existsSync(join(dir, 'server.json'))).toBe(false);
});

test.each([
  [[], 'Name the folder'],
  [['--dir', '$dir', '--port', 'x'], '--port takes a number'],
  [['--dir', '$dir', '--server-version', 'latest'], 'such as v26.24.0'],
  [['--dir', '$dir', '--upstream', 'db'], 'HOST=TARGET'],
  [['--dir', '$dir', '--tls-cert', '$dir/no', '--tls-key', '$dir/no'], 'Cannot use --tls-cert'],
  [['--follow', '$dir'], 'holds no sandbox to follow'],
])('start %j is refused in plain words', async (args, message) => {
  const dir = tempFolder();
  const said = await refusal('start', ...args.map((arg) => arg.replace('$dir', dir)));
  expect(said).toContain(message);
  expect(said).not.toMatch(/\n\s+at /);
});

test('a follower serves the catalog, and once promoted it migrates and takes the place of the writer', async () => {
  const writer = await startSandbox();
  await writer.query('CREATE SOURCE auction FROM LOAD GENERATOR AUCTION FOR ALL TABLES');
  const users = await writer.query('SELECT * FROM users ORDER BY id');
  const follower = await startSandbox({ dir: writer.dir, follow: true });
  await writer.query('CREATE TEMP VIEW lease AS SELECT 1');
  await writer.asSystem('ALTER SYSTEM SET force_source_table_syntax = true');

  const OBJECTS = "SELECT id, name, type FROM mz_objects WHERE id LIKE 'u%' ORDER BY id";
  const GENERATION = 'SELECT DISTINCT deploy_generation::int AS n FROM mz_internal.mz_sessions';
  await eventually(async () => expect(await follower.query(OBJECTS)).toEqual(await writer.query(OBJECTS)));
  expect([await writer.query(GENERATION), await follower.query(GENERATION)]).toEqual([
    [{ n: 0 }],
    [{ n: 1 }],
  ]);
  await expect(follower.query('CREATE TABLE t (a int)')).rejects.toMatchObject({
    code: '25006',
    message: 'cannot write in read-only mode',
  });
  await expect(follower.query('SELECT * FROM users')).rejects.toThrow('a follower serves the catalog alone');

  const overtaken = await writer.connect();
  await overtaken.query('BEGIN; ALTER SOURCE auction RENAME TO lost');
  expect((await headwater('promote', '--dir', writer.dir)).stdout).toContain(writer.url);
  await expect(overtaken.query('COMMIT')).rejects.toThrow();
  expect(await writer.exited()).toBe(0);

  const client = await writer.connect();
  const objects = (await client.query(OBJECTS)).rows.map(({ name, type }) => `${type} ${name}`);
  expect(objects).toEqual(expect.arrayContaining(['source auction', 'view auction_progress', 'table users']));
  expect(objects).not.toContain('view lease');
  expect((await client.query('SELECT * FROM users ORDER BY id')).rows).toEqual(users);
  expect((await client.query(GENERATION)).rows).toEqual([{ n: 1 }]);
  await client.query('CREATE TABLE t (a int)');
  await follower.stop();
});
