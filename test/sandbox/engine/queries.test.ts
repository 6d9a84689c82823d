import { createHmac } from 'node:crypto';
import type { Client } from 'pg';
import { eventually } from '../../support/eventually';
import { startSandbox, type Sandbox } from '../../support/sandbox';

let sandbox: Sandbox;
let client: Client;
beforeAll(async () => {
  sandbox = await startSandbox();
  client = await sandbox.connect({ types: { getTypeParser: () => String } });
});
afterAll(() => sandbox.stop());

async function run(...statements: string[]) {
  let rows = [];
  for (const text of statements) ({ rows } = await client.query({ text, rowMode: 'array' }));
  return rows.map((row) => row.join('|'));
}

const columnsOf = (name: string) =>
  run(
    `SELECT c.name, c.type FROM mz_columns c JOIN mz_objects o USING (id) WHERE o.name = '${name}' ORDER BY position`,
  );

test.each([
  ['18446744073709551615::uint8', '18446744073709551615', 16464],
  ['7::uint4 / 2::uint4', '3', 16462],
  ["'2020-01-01'::timestamp::mz_timestamp", '1577836800000', 16552],
  ['LIST[1, 2] || 3', '{1,2,3}', 1007],
  ["list_append(LIST['a'], 'b c')", '{a,"b c"}', 16384],
  ["list_length('{1,2}'::int list)", '2', 23],
  [`'{b => 2, a=>1}'::map[text=>int]`, '{a=>1,b=>2}', 16385],
  ["MAP['a' => 1] -> 'a'", '1', 23],
  ["ARRAY[mz_internal.make_mz_aclitem('u1', 's1', 'SELECT, INSERT')]", '{u1=ar/s1}', 16567],
  [
    "jsonb_build_object('bb', 1.50, 'c', ARRAY['x y', NULL], 'a', 12345678901234567890)",
    '{"a":12345678901234567890,"bb":1.5,"c":["x y",null]}',
    3802,
  ],
  ['1.50::numeric(10, 2) * 100', '150', 1700],
  ["INTERVAL '2' MONTH + INTERVAL '90 minutes'", '2 months 01:30:00', 1186],
  [
    "encode(hmac('body', 'key', 'sha512'), 'hex')",
    createHmac('sha512', 'key').update('body').digest('hex'),
    25,
  ],
  ["extract(year FROM DATE '2020-05-01')", '2020', 1700],
  ["trim(BOTH 'x' FROM substring('axbx' FROM 2)) || position('b' IN 'ab')", 'b2', 25],
  [
    "current_database() || '.' || current_schema || '.' || current_user",
    'materialize.public.materialize',
    25,
  ],
])('SELECT %s', async (expression, value, oid) => {
  const { rows, fields } = await client.query({ text: `SELECT ${expression}`, rowMode: 'array' });
  expect([rows[0][0], fields[0].dataTypeID]).toEqual([value, oid]);
});

test.each([
  ['SELECT 1::uint2 - 2::uint2', 'uint2 out of range'],
  ["SELECT 'nonsense'::map[text=>int]", 'invalid input syntax for type map'],
  ["SELECT pg_read_file('x')", 'function "pg_read_file" does not exist'],
  ['SELECT * FROM data.cursors', "unknown schema 'data'"],
  ['SHOW TABLES WHERE EXISTS (SELECT 1 FROM data.cursors)', "unknown schema 'data'"],
  ['SELECT t.nope FROM mz_tables t', 'column "t.nope" does not exist'],
  ['SUBSCRIBE mz_tables', 'the sandbox does not support SUBSCRIBE'],
])('%s is refused', (sql, message) => expect(run(sql)).rejects.toThrow(message));

test('views follow their rows through renames and swaps, across databases', async () => {
  await run(
    'CREATE DATABASE other',
    'CREATE SCHEMA other.green',
    "CREATE TABLE other.public.points (xmin int DEFAULT 1, label text DEFAULT 'none', tags text list)",
    'CREATE VIEW labels (name) AS SELECT points.label FROM other.public.points WHERE other.public.points.xmin > 0',
    'CREATE MATERIALIZED VIEW totals AS WITH l AS (SELECT * FROM labels) SELECT name, count(*) FROM l GROUP BY 1',
  );
  expect(await run('TABLE totals')).toEqual([]);
  await run(
    "INSERT INTO other.public.points VALUES (2, 'x', LIST['b']), (0, 'x', NULL)",
    "INSERT INTO other.public.points (tags) VALUES ('{a}')",
    'ALTER TABLE other.public.points RENAME TO dots',
    'ALTER SCHEMA other.public SWAP WITH green',
  );
  expect(await run('SELECT * FROM totals ORDER BY name DESC')).toEqual(['x|1', 'none|1']);
  expect(await columnsOf('totals')).toEqual(['name|text', 'count|bigint']);
});

test('a temporal filter compares with the present', async () => {
  await run(
    'CREATE TABLE events (name text, happened timestamptz)',
    "INSERT INTO events VALUES ('old', now() - INTERVAL '2 days'), ('new', now())",
    "CREATE MATERIALIZED VIEW recent AS SELECT name FROM events WHERE mz_now() <= happened + INTERVAL '1 day'",
  );
  expect(await run('TABLE recent')).toEqual(['new']);
});

test("users' types, records and long names pass through views", async () => {
  const long = 'n'.repeat(100);
  await run(
    'CREATE TYPE pair AS (a int, b uint8)',
    'CREATE TYPE ints AS LIST (ELEMENT TYPE = int4)',
    'CREATE TABLE pairs (p pair, l ints)',
    "INSERT INTO pairs VALUES (ROW(1, 2)::pair, '{3}')",
    `CREATE VIEW wrapped AS SELECT ROW((p).b, l[1]) AS r, 1 AS ${long} FROM pairs`,
  );
  expect(await sandbox.query(`SELECT (r).f2, ${long} FROM wrapped`)).toEqual([{ f2: 3, [long]: 1 }]);
});

test('a view that cannot be evaluated has its columns, and gives no rows to anyone', async () => {
  await run(
    'CREATE VIEW counted AS WITH MUTUALLY RECURSIVE n (i int) AS (SELECT 1 UNION SELECT i + 1 FROM n WHERE i < 3) SELECT * FROM n',
    "CREATE VIEW hashed AS SELECT seahash('a')",
    'CREATE VIEW reader AS SELECT count(*) FROM counted',
  );
  expect([await columnsOf('counted'), await columnsOf('hashed')]).toEqual([['i|integer'], ['seahash|uint8']]);
  await expect(run('TABLE reader')).rejects.toThrow('the sandbox cannot evaluate WITH MUTUALLY RECURSIVE');
  await expect(run('TABLE hashed')).rejects.toThrow('the sandbox cannot evaluate seahash()');
});

test('a deep chain of views is evaluated', async () => {
  await run('CREATE VIEW deep0 AS SELECT 0 AS n');
  for (let n = 1; n <= 300; n++) await run(`CREATE VIEW deep${n} AS SELECT n + 1 AS n FROM deep${n - 1}`);
  expect(await run('TABLE deep300')).toEqual(['300']);
});

test('privileges can be taken apart', async () => {
  const privileges =
    await run(`SELECT privilege_type FROM mz_schemas s, mz_internal.mz_aclexplode(s.privileges)
                                WHERE name = 'public' AND database_id = 'u1' AND grantee = 'p'`);
  expect(privileges).toEqual(['USAGE']);
});

test('hydration can be held back, and reads wait for it', async () => {
  const hydrated = () =>
    sandbox.query(`SELECT name, hydrated FROM mz_internal.mz_hydration_statuses JOIN mz_objects ON id = object_id
                   WHERE name IN ('early', 'late') ORDER BY 1`);
  await run('CREATE MATERIALIZED VIEW early AS SELECT 1');
  await sandbox.asSystem("ALTER SYSTEM SET sandbox_hydration_delay = 'forever'");
  await run('CREATE MATERIALIZED VIEW late AS SELECT 2');
  let answer: string[] | undefined;
  const reading = run('TABLE late').then((rows) => (answer = rows));
  await eventually(() => expect(sandbox.statements()).toContain('TABLE late'));
  expect(await hydrated()).toEqual([
    { name: 'early', hydrated: true },
    { name: 'late', hydrated: false },
  ]);
  expect(answer).toBeUndefined();

  await sandbox.asSystem('ALTER SYSTEM RESET sandbox_hydration_delay');
  expect(await reading).toEqual(['2']);
  expect(await hydrated()).toMatchObject([{ hydrated: true }, { hydrated: true }]);
});

test('a read transaction sees the whole of a snapshot that arrives during it', async () => {
  await sandbox.asSystem("ALTER SYSTEM SET sandbox_snapshot_delay = 'forever'");
  await run(
    'CREATE SCHEMA slow',
    'CREATE TABLE slow.t (a int)',
    'CREATE SOURCE slow.auction FROM LOAD GENERATOR AUCTION FOR ALL TABLES',
  );
  await run('BEGIN', 'TABLE slow.t');
  await sandbox.asSystem('ALTER SYSTEM RESET sandbox_snapshot_delay');
  const [{ count }] = await sandbox.query('SELECT count(*) FROM slow.users');
  expect(Number(count)).toBeGreaterThan(0);
  expect(await run('SELECT count(*) FROM slow.users')).toEqual([count]);
  await run('COMMIT', 'DROP SCHEMA slow CASCADE');
});

test('rows survive the reclaiming of space', async () => {
  await run(
    'CREATE TABLE many (a int)',
    'INSERT INTO many SELECT generate_series(1, 60000)',
    'DELETE FROM many WHERE a > 2',
  );
  expect(await run('SELECT sum(a) FROM many')).toEqual(['3']);
});

test("Postgres's catalog functions answer from Materialize's catalog", async () => {
  await run('CREATE TABLE noted (a uint8)', "COMMENT ON COLUMN noted.a IS 'why'");
  const row =
    await run(`SELECT col_description(oid, attnum), format_type(atttypid, atttypmod), pg_get_userbyid(relowner),
                           pg_table_is_visible(oid), has_system_privilege('CREATECLUSTER')
                         FROM pg_class JOIN pg_attribute ON attrelid = oid WHERE relname = 'noted'`);
  expect(row).toEqual(['why|uint8|materialize|t|t']);
});

test('SHOW can be a subquery', async () => {
  await run('CREATE SCHEMA shown', 'CREATE TABLE shown.t (a int)');
  expect(await run('SELECT upper(name) FROM (SHOW TABLES FROM shown)')).toEqual(['T']);
});

test("Postgres's catalog shows the session's database alone", async () => {
  await run('CREATE DATABASE apart', 'CREATE SCHEMA apart.hidden');
  const found = "SELECT count(*) FROM pg_namespace WHERE nspname = 'hidden'";
  expect([await run(found), await run('SET database = apart', found)]).toEqual([['0'], ['1']]);
  await run('RESET database');
});
