import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { parseTargetUrl, withSession } from '../../core';
import { CAPTURE_VERSION } from '../../sandbox/clone';
import { captureCatalog, loadCapture } from '../../workflows/clone/capture';
import { cloneCapture } from '../../workflows/clone/clone';
import { headwater } from '../support/cli';
import { tempFolder } from '../support/folders';
import type { Materialize } from '../support/materialize';
import { REAL } from '../support/real/settings';
import { type Sandbox, startSandbox } from '../support/sandbox';
import { ROOT } from '../support/tools';
import { fileOf, idsByName, preview, runScript, SHOP, short, startWith } from './environments';
import { expectStaysText } from './stays-text';

const dir = join(tempFolder(), 'clone');
const file = join(tempFolder(), 'capture.json');
const clone = (...args: string[]) => headwater(tempFolder(), ['sandbox', 'clone', ...args]);
const sample = (version: number) => join(ROOT, `test/fixtures/capture/format-${version}.json`);
const saved = () => JSON.parse(readFileSync(file, 'utf8'));

let original: Materialize, copy: Sandbox, cloned: Awaited<ReturnType<typeof clone>>;
beforeAll(async () => {
  original = await startWith(
    `${SHOP}
     CREATE TYPE pair AS (a int, b text);
     CREATE TABLE notes (id int NOT NULL, body varchar(20) DEFAULT 'none', pair pair);
     INSERT INTO notes (id, body) VALUES (1, 'a private row');
     CREATE CLUSTER spare (SIZE '50cc', REPLICATION FACTOR 2);
     GRANT bi TO monitor; ALTER ROLE bi SET cluster = spare;
     ALTER DEFAULT PRIVILEGES FOR ALL ROLES GRANT SELECT ON TABLES TO bi;
     CREATE ROLE "jo@shop.example"; GRANT CREATEDB ON SYSTEM TO "jo@shop.example";
     CREATE TEMPORARY VIEW fleeting AS SELECT 1;`,
    { max_tables: 77 },
    { superuser: true },
  );
  cloned = await clone('--url', original.url, '--dir', dir, '--save-capture', file);
  copy = await startSandbox({ dir });
});
afterAll(() => Promise.all([original.stop(), copy.stop()]));

test('a clone has the catalog of the original, id for id', async () => {
  expect(cloned).toMatchObject({ code: 0, stdout: expect.stringContaining('Cloned 20 objects') });
  const again = await withSession(parseTargetUrl(copy.url), captureCatalog);
  // A real server numbers its builtins and roles in its own way, and keeps the comments of some dropped objects.
  const compared = (relations) => (REAL ? [relations.mz_objects, relations.mz_columns] : relations);
  expect(compared(again.relations)).toEqual(compared(saved().relations));
  expect(again.parameters).toEqual({ ...saved().parameters, max_tables: '77' });
  const { fleeting, ...permanent } = await idsByName(original);
  expect([fleeting, await idsByName(copy)]).toEqual([expect.any(String), permanent]);
});

test('its roles have their system privileges, which a capture gives by name', async () => {
  const sql = 'SHOW PRIVILEGES ON SYSTEM FOR "jo@shop.example"';
  expect(await copy.query(sql)).toEqual([expect.objectContaining({ privilege_type: 'CREATEDB' })]);
});

test('it has no rows and no secret values, and its sources run with no upstream', async () => {
  expect(await original.query('SELECT id FROM orders')).toHaveLength(2);
  for (const name of ['orders', 'paid', 'clicks', 'notes'])
    expect(await copy.query(`SELECT * FROM ${name}`)).toEqual([]);
  expect(await copy.query('SELECT DISTINCT status FROM mz_internal.mz_source_statuses')).toEqual([
    { status: 'running' },
  ]);
  for (const path of [file, join(dir, 'catalog.log')])
    expect(readFileSync(path, 'utf8')).not.toMatch(new RegExp(`hunter2|${btoa('hunter2')}|private row`));
});

test('it can be worked in, and new objects take new ids', async () => {
  const taken = Object.values(await idsByName(copy));
  await runScript(copy, 'INSERT INTO notes (id) VALUES (2); CREATE VIEW more AS SELECT body FROM notes');
  expect(await copy.query('SELECT * FROM more')).toEqual([{ body: 'none' }]);
  expect(taken).not.toContain((await idsByName(copy)).more);
});

test('a folder that holds a sandbox is left alone', async () => {
  const used = join(tempFolder(), 'used');
  await cloneCapture(loadCapture(file), used);
  await expect(cloneCapture(loadCapture(file), used)).rejects.toThrow('already holds a sandbox');
});

describe("the kept capture, with a real server's marks", () => {
  const SLOT = `materialize_${'ab'.repeat(16)}`;
  let foreign: string;
  beforeAll(() => {
    const capture = JSON.parse(readFileSync(sample(1), 'utf8'));
    const edit = (name: string, change: (sql: string) => string) => {
      const { id } = capture.relations.mz_objects.find((row) => row.name === name);
      const row = capture.relations.create_sql.find((each) => each.id === id);
      row.create_sql = change(row.create_sql);
    };
    // Builtins have other ids there, and DETAILS is a protobuf message.
    const details = `122c${Buffer.from(SLOT).toString('hex')}1801`;
    for (const row of capture.relations.create_sql)
      row.create_sql = row.create_sql
        .replace(/\[s(\d+) AS/g, '[s9$1 AS')
        .replace(/DETAILS = '\w+'/, `DETAILS = '${details}'`);
    edit('clicks', (sql) => sql.replace('ENVELOPE UPSERT', 'ENVELOPE OF THE FUTURE'));
    edit('position', (sql) => `${sql}, [s777 AS "mz_internal"."mz_novelties"]`);
    foreign = fileOf(capture);
  });

  test('what the sandbox cannot understand is kept and listed', async () => {
    const dir = join(tempFolder(), 'clone');
    const { stdout } = await clone('--capture', foreign, '--dir', dir);
    expect(stdout).toContain('source materialize.public.clicks: its SQL is new to the sandbox');
    expect(stdout).toMatch(/view materialize.public.position: it uses mz_internal.mz_novelties/);
    const sandbox = await startSandbox({ dir });
    expect(Object.keys(await idsByName(sandbox))).toHaveLength(18);
    expect(await sandbox.query('SELECT * FROM orders')).toEqual([]);
    expect(
      await sandbox.query('SELECT DISTINCT replication_slot FROM mz_internal.mz_postgres_sources'),
    ).toEqual([{ replication_slot: SLOT }]);
    await sandbox.stop();
  });

  test('it is previewed with no server, and says what it had to leave out', async () => {
    const { report, stderr } = short(await preview(['--capture', foreign]));
    expect(stderr).toContain('Target: none');
    expect(report.opaque.map(({ name }) => name)).toEqual(['clicks', 'position']);
    expect(report.findings.map(({ code, object }) => [code, object])).toEqual([
      ['not-rehearsed', 'clicks'],
      ['not-rehearsed', 'clicks_progress'],
      ['grants-move', 'shop'],
    ]);
    expect(report.sources.find(({ name }) => name === 'shop').names.at(-1).after.kind).toBe('table');
    expectStaysText(report, /\b(clicks|position|mz_novelties)/g);
  });
});

describe('a capture file', () => {
  test.each(Array.from({ length: CAPTURE_VERSION }, (_, index) => index + 1))(
    'of format %i is still read',
    async (version) => {
      const capture = loadCapture(sample(version));
      expect(capture.relations.mz_comments).toContainEqual(
        expect.objectContaining({ comment: 'every order' }),
      );
      expect(await cloneCapture(capture, join(tempFolder(), 'clone'))).toEqual([]);
    },
  );

  test.each([
    ['with a byte order mark and CRLF', (text: string) => `\ufeff${text.replaceAll('\n', '\r\n')}`],
    ['as UTF-16', (text: string) => Buffer.from(`\ufeff${text}`, 'utf16le')],
  ])('is read %s', (_, change) => {
    const variant = join(tempFolder(), 'variant.json');
    writeFileSync(variant, change(readFileSync(file, 'utf8')));
    expect(loadCapture(variant)).toEqual(saved());
  });

  test.each([
    ['of another kind', (capture) => delete capture.format, 'it is not a capture'],
    ['of a later version', (capture) => (capture.formatVersion = 2), 'that of a newer headwater'],
    ['with a bad value', (capture) => (capture.relations.mz_objects[3].id = 7), 'relations.mz_objects[3].id'],
    [
      'with bad privileges',
      (capture) => (capture.relations.mz_schemas[0].privileges = 'all'),
      'expected privileges',
    ],
    [
      'with an object twice',
      ({ relations: { mz_objects } }) => mz_objects.push(mz_objects[0]),
      'have the same name',
    ],
    [
      'with its objects missing',
      (capture) => (capture.relations.mz_objects = []),
      'is missing from mz_objects',
    ],
    [
      'with a part missing',
      (capture) => (capture.relations.mz_clusters = []),
      /needs cluster u\d+, which is missing/,
    ],
  ])('%s is refused, and no sandbox is made', async (_, spoil, message) => {
    const [capture, dir] = [saved(), join(tempFolder(), 'clone')];
    spoil(capture);
    await expect((async () => cloneCapture(loadCapture(fileOf(capture)), dir))()).rejects.toThrow(message);
    expect(existsSync(dir)).toBe(false);
  });
});
