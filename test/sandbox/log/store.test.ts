import { appendFileSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { isOpaque, queryOf, referencesOf } from '../../../sandbox/catalog/definition';
import type { Entry, ItemEntry, Update } from '../../../sandbox/catalog/entries';
import { secretValue } from '../../../sandbox/catalog/sources';
import { boot } from '../../../sandbox/ddl/boot';
import { migrate } from '../../../sandbox/ddl/migrate';
import { encodeRecord, FORMAT } from '../../../sandbox/log/records';
import { CatalogStore, LOG_FILE } from '../../../sandbox/log/store';
import { SYSTEM_RELATIONS } from '../../../sandbox/system/relations';
import { tempFolder } from '../../support/folders';

const opened: CatalogStore[] = [];
afterEach(() => Promise.all(opened.splice(0).map((store) => store.close())));

async function open(dir: string, follow = false) {
  const store = await CatalogStore.open(dir, { follow });
  opened.push(store);
  return store;
}

const put = (entry: Entry): Update[] => [{ key: `${entry.kind}:${entry.id}`, after: entry }];
const set = (id: string) => put({ kind: 'parameter', id, value: 'é' });
const parameters = (store: CatalogStore) => store.catalog.all('parameter').map(({ id }) => id);
const item = (id: string, fields: Partial<ItemEntry>) =>
  put({
    kind: 'item',
    id,
    oid: 1,
    schemaId: 'u1',
    name: id,
    type: 'view',
    createSql: '',
    columns: [],
    owner: 'u1',
    privileges: [],
    ...fields,
  });

async function written(...ids: string[]) {
  const dir = tempFolder();
  const store = await open(dir);
  for (const id of ids) await store.commit(set(id));
  await store.close();
  return { dir, path: join(dir, LOG_FILE) };
}

test('a subscriber gets what is past its cursor, each with the catalog of its time, and then what is new', async () => {
  const store = await open((await written('a', 'b', 'c')).dir);
  const seen: number[][] = [];
  await store.subscribe({
    cursor: 1,
    apply: ({ position }, catalog) => void seen.push([position, catalog.all('parameter').length]),
  });
  await store.commit(set('d'));
  expect(seen).toEqual([
    [2, 2],
    [3, 3],
    [4, 4],
  ]);
  await expect(store.subscribe({ cursor: 9, apply() {} })).rejects.toThrow(
    'ends at transaction 4, but the data beside it is at 9',
  );
});

test('a subscriber that fails undoes nothing and starves no other', async () => {
  const store = await open(tempFolder());
  const other = jest.fn();
  await store.subscribe({ cursor: 0, apply: () => Promise.reject(new Error('broken')) });
  await store.subscribe({ cursor: 0, apply: other });
  await expect(store.commit(set('a'))).rejects.toThrow('broken');
  expect([parameters(store), other.mock.calls.length]).toEqual([['a'], 1]);
});

describe('a torn last write', () => {
  test.each([1, 17, 60, -1])(
    'cut after %i bytes is dropped by the next writer, and left by a follower',
    async (length) => {
      const { dir, path } = await written('a', 'b');
      const whole = readFileSync(path);
      const torn = whole.subarray(0, length < 0 ? length : whole.lastIndexOf('\n', -2) + 1 + length);
      writeFileSync(path, torn);
      const follower = await open(dir, true);
      expect([parameters(follower), readFileSync(path)]).toEqual([['a'], torn]);

      await (await open(dir)).commit(set('c'));
      await follower.poll();
      expect(parameters(follower)).toEqual(['a', 'c']);
    },
  );

  test('may be zeros and the end of a line', async () => {
    const { dir, path } = await written('a');
    appendFileSync(path, '\0\0\0"]}\n');
    expect(parameters(await open(dir))).toEqual(['a']);
  });
});

test.each<[string, (lines: string[]) => string[], string]>([
  [
    'a changed byte',
    (lines) => lines.with(1, lines[1].replace('"a"', '"x"')),
    'is damaged: line 2 does not match its checksum',
  ],
  [
    'a changed last line',
    (lines) => lines.with(2, lines[2].replace('"b"', '"x"')),
    'is damaged: line 3 does not match its checksum',
  ],
  ['a missing line', (lines) => lines.toSpliced(1, 1), 'is damaged: line 2 should be transaction 1'],
  ['a missing start', (lines) => lines.slice(1), 'is damaged: line 1 comes before any writer'],
  [
    'a newer format',
    (lines) => lines.with(-1, encodeRecord({ type: 'open', format: FORMAT + 1, writer: 'w', generation: 0 })),
    'Upgrade headwater',
  ],
])('a store with %s is refused and left untouched', async (_, spoil, message) => {
  const { dir, path } = await written('a', 'b');
  const spoiled = spoil(readFileSync(path, 'utf8').split('\n')).join('\n');
  writeFileSync(path, spoiled);
  await expect(open(dir)).rejects.toThrow(message);
  expect([readdirSync(dir), readFileSync(path, 'utf8')]).toEqual([[LOG_FILE], spoiled]);
});

test('a second writer is refused, and the first goes on', async () => {
  const dir = tempFolder();
  const first = await open(dir);
  await expect(open(dir)).rejects.toThrow(`is in use by another sandbox (process ${process.pid})`);
  await first.commit(set('a'));
  expect(parameters(first)).toEqual(['a']);
});

test('promotion fences the old writer, even for a commit that was already on its way to the file', async () => {
  const dir = tempFolder();
  const writer = await open(dir);
  const follower = await open(dir, true);
  await writer.commit(set('a'));
  await expect(follower.commit(set('x'))).rejects.toMatchObject({ code: '25006' });

  const promotion = follower.promote();
  await follower.poll();
  await expect(writer.commit(set('y'))).rejects.toMatchObject({ code: '25006' });
  const path = join(dir, LOG_FILE);
  const old = JSON.parse(readFileSync(path, 'utf8').split('\n')[0].slice(17)).writer;
  appendFileSync(
    path,
    encodeRecord({ type: 'commit', writer: old, position: 2, changes: [set('z')[0].after!] }),
  );
  await writer.close();
  await promotion;

  await follower.commit(set('b'));
  expect([writer.generation, follower.generation, parameters(await open(dir, true))]).toEqual([
    0,
    1,
    ['a', 'b'],
  ]);
});

test('the next writer reclaims the temporary items of a killed one, and a follower never does', async () => {
  const dir = tempFolder();
  const killed = await open(dir);
  await boot(killed);
  await killed.commit(
    item('u1', {
      schemaId: '0',
      connectionId: 7,
      createSql: 'CREATE TEMPORARY VIEW "mz_temp"."u1" AS SELECT 1',
    }),
  );
  await killed.close();
  const follower = await open(dir, true);
  expect(follower.catalog.find('item', 'u1')).toBeDefined();
  await boot(await open(dir));
  await follower.poll();
  expect(follower.catalog.find('item', 'u1')).toBeUndefined();
});

test('an item in unknown syntax is kept, listed and depended on, and stops the migration', async () => {
  const store = await open(tempFolder());
  await boot(store);
  const createSql =
    'CREATE SOURCE "materialize"."public"."u2" IN CLUSTER [u1] FROM ORACLE CONNECTION [u1 AS "materialize"."public"."u1"]';
  await store.commit([
    ...item('u1', { type: 'connection', createSql: 'CREATE CONNECTION "u1" TO ORACLE' }),
    ...item('u2', { type: 'source', createSql }),
  ]);
  const source = store.catalog.get('item', 'u2');
  expect([isOpaque(source), store.catalog.dependents('u1')]).toEqual([true, [source]]);
  const rows = Object.fromEntries(SYSTEM_RELATIONS.map(({ name, rows }) => [name, rows?.(store.catalog)]));
  expect(rows.mz_sources).toMatchObject([
    { id: 'u2', type: 'unknown', cluster_id: 'u1', create_sql: createSql },
  ]);
  expect(migrate(store.catalog).obstacles).toEqual([
    'the definition of source materialize.public.u2 is not understood.',
  ]);
});

test.each(Array.from({ length: FORMAT }, (_, index) => index + 1))(
  'a log of format %i is still read',
  async (format) => {
    const { catalog } = await open(
      tempFolder({ [LOG_FILE]: readFileSync(join(__dirname, `format-${format}.sample`)) }),
    );
    const named = (name: string) => catalog.named('item', name, 'u1')!;
    expect(secretValue(catalog, named('token').id)).toBe('not a real secret');
    expect(queryOf(named('census'))).toMatch(/^SELECT "pg_catalog"."count"/);
    expect(referencesOf(named('census')).map((id) => catalog.get('item', id).name)).toEqual([
      'uint8',
      'users',
      'mz_tables',
      'count',
    ]);
    expect(migrate(catalog).updates).toHaveLength(3);
  },
);
