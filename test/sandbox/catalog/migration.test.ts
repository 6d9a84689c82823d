import type { Sandbox } from '../../support/sandbox';
import { CONNECTIONS, startShop } from './shop';

let sandbox: Sandbox;

async function run(...statements: string[]) {
  for (const sql of statements) await sandbox.query(sql);
}

/** Each source, table and view as `id type: stored SQL`, without what is the server's own to choose. */
async function listing() {
  const rows = await sandbox.query(`
    SELECT id, type, create_sql FROM mz_sources
    UNION ALL SELECT id, 'table of ' || source_id, create_sql FROM mz_tables WHERE id LIKE 'u%'
    UNION ALL SELECT id, 'view', create_sql FROM mz_views WHERE id LIKE 'u%'`);
  return rows
    .map(({ id, type, create_sql }) => `${id} ${type}: ${create_sql}`)
    .map((line) =>
      line
        .replaceAll('"materialize"."public".', '')
        .replace(/\[s\d+/g, '[s')
        .replace(/DETAILS = '\w+'/, 'DETAILS'),
    )
    .sort();
}

const slots = () => sandbox.query('SELECT id, replication_slot FROM mz_internal.mz_postgres_sources');
const ORDERS =
  '"orders" ("id" [s AS "pg_catalog"."int4"] NOT NULL, "state" [s AS "pg_catalog"."text"], "notes" [s AS "pg_catalog"."text"], CONSTRAINT "orders_pkey" PRIMARY KEY ("id"))';
const PG = '"pg_src" IN CLUSTER [u1] FROM POSTGRES CONNECTION [u1 AS "pg"]';
const KAFKA = `IN CLUSTER [u1] FROM KAFKA CONNECTION [u2 AS "k"] (TOPIC = 'web.clicks')`;
const READER = 'u8 view: CREATE VIEW "lag" AS SELECT * FROM [u3 AS "pg_src_progress"]';

const BEFORE = [
  'u3 progress: CREATE SUBSOURCE "pg_src_progress" ("lsn" [s AS "mz_catalog"."uint8"]) WITH (PROGRESS = true)',
  `u4 postgres: CREATE SOURCE ${PG} (PUBLICATION = 'pub', TEXT COLUMNS = ("shop"."public"."orders"."state"), DETAILS) EXPOSE PROGRESS AS [u3 AS "pg_src_progress"]`,
  `u5 subsource: CREATE SUBSOURCE ${ORDERS} OF SOURCE [u4 AS "pg_src"] WITH (EXTERNAL REFERENCE = "shop"."public"."orders", DETAILS, TEXT COLUMNS = ("state"))`,
  'u6 progress: CREATE SUBSOURCE "clicks_progress" ("partition" [s AS "pg_catalog"."numrange"] NOT NULL, "offset" [s AS "mz_catalog"."uint8"]) WITH (PROGRESS = true)',
  `u7 kafka: CREATE SOURCE "clicks" ${KAFKA} FORMAT JSON ENVELOPE NONE EXPOSE PROGRESS AS [u6 AS "clicks_progress"]`,
  READER,
];

const AFTER = [
  `u3 postgres: CREATE SOURCE ${PG} (PUBLICATION = 'pub', DETAILS)`,
  'u4 view: CREATE VIEW "pg_src_progress" AS TABLE [u3 AS "pg_src"]',
  `u5 table of u3: CREATE TABLE ${ORDERS} FROM SOURCE [u3 AS "pg_src"] (REFERENCE = "shop"."public"."orders") WITH (DETAILS, TEXT COLUMNS = ("state"))`,
  `u6 kafka: CREATE SOURCE "clicks_progress" ${KAFKA}`,
  'u7 table of u6: CREATE TABLE "clicks" FROM SOURCE [u6 AS "clicks_progress"] (REFERENCE = "web.clicks") FORMAT JSON ENVELOPE NONE WITH (DETAILS)',
  READER,
];

beforeAll(async () => {
  sandbox = await startShop();
  await run(
    ...CONNECTIONS,
    "CREATE SOURCE pg_src FROM POSTGRES CONNECTION pg (PUBLICATION 'pub', TEXT COLUMNS (public.orders.state)) FOR TABLES (public.orders AS orders)",
    "CREATE SOURCE clicks FROM KAFKA CONNECTION k (TOPIC 'web.clicks') FORMAT JSON ENVELOPE NONE",
    'CREATE VIEW lag AS SELECT * FROM pg_src_progress',
    "COMMENT ON SOURCE pg_src IS 'the shop'",
  );
});
afterAll(() => sandbox.stop());

test('the story of a migration: refused while forms are mixed, then done once', async () => {
  expect(await listing()).toEqual(BEFORE);
  const [{ replication_slot }] = await slots();

  await run(
    'CREATE TABLE early FROM SOURCE pg_src (REFERENCE items)',
    "CREATE SOURCE bare FROM POSTGRES CONNECTION pg (PUBLICATION 'pub')",
    'ALTER SOURCE bare ADD SUBSOURCE items AS late',
  );
  await sandbox.migrate();
  expect(sandbox.output()).toContain(
    'table materialize.public.early reads the old-syntax source materialize.public.pg_src',
  );
  expect(sandbox.output()).toContain('subsource materialize.public.late belongs to the new-syntax source');
  await run('DROP TABLE early', 'DROP SOURCE bare CASCADE');
  expect(await listing()).toEqual(BEFORE);

  const events = await sandbox.query('SELECT count(*) FROM mz_audit_events');
  await sandbox.restart();
  expect(await listing()).toEqual(AFTER);
  expect(await slots()).toEqual([{ id: 'u3', replication_slot }]);
  expect(await sandbox.query('SELECT count(*) FROM mz_audit_events')).toEqual(events);
  expect(await sandbox.query('SELECT id, object_type FROM mz_internal.mz_comments')).toEqual([
    { id: 'u4', object_type: 'source' },
  ]);

  await sandbox.restart();
  expect(await listing()).toEqual(AFTER);
});

test('the first name of a renamed progress subsource may not belong to another object', async () => {
  await sandbox.asSystem('ALTER SYSTEM RESET ALL');
  await run(
    "CREATE SOURCE moved FROM POSTGRES CONNECTION pg (PUBLICATION 'pub') EXPOSE PROGRESS AS first",
    'ALTER SOURCE first RENAME TO second',
    'CREATE VIEW first AS SELECT 1',
  );
  await sandbox.migrate();
  expect(sandbox.output()).toContain('now that of another object, materialize.public.first');
  expect(await sandbox.query('SHOW SUBSOURCES ON moved')).toEqual([{ name: 'second', type: 'progress' }]);
  await run('DROP SOURCE moved CASCADE');
});

test('a progress subsource in another schema cannot trade names with its source if that name is taken there', async () => {
  await sandbox.asSystem('ALTER SYSTEM RESET ALL');
  await run('CREATE SCHEMA apart', 'CREATE VIEW apart.split AS SELECT 1');
  await run(
    "CREATE SOURCE split FROM POSTGRES CONNECTION pg (PUBLICATION 'pub') EXPOSE PROGRESS AS apart.position",
  );
  await sandbox.migrate();
  expect(sandbox.output()).toContain('two objects would be named materialize.apart.split');
  expect(await sandbox.query('SHOW SUBSOURCES ON split')).toEqual([{ name: 'position', type: 'progress' }]);
});

test.each([
  ['CREATE SOURCE a FROM LOAD GENERATOR AUCTION FOR ALL TABLES', 'FOR ALL TABLES'],
  [
    "CREATE SOURCE a FROM KAFKA CONNECTION k (TOPIC 'web.clicks') FORMAT JSON",
    'CREATE SOURCE (ENVELOPE|FORMAT|INCLUDE)',
  ],
  ['ALTER SOURCE pg_src ADD SUBSOURCE items', 'ALTER SOURCE .. ADD SUBSOURCES ..'],
])('with tables forced, %s is refused', async (sql, what) => {
  await sandbox.asSystem('ALTER SYSTEM SET force_source_table_syntax = true');
  await expect(sandbox.query(sql)).rejects.toThrow(
    `${what} not supported; use CREATE TABLE .. FROM SOURCE instead`,
  );
});
