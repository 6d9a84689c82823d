import type { Sandbox } from '../../support/sandbox';
import { freshDatabase, startShop } from './shop';

let sandbox: Sandbox;
let db: Awaited<ReturnType<typeof freshDatabase>>;

beforeAll(async () => {
  sandbox = await startShop({ args: ['--server-version', 'v26.24.0'] });
  db = await freshDatabase(sandbox);
});
afterAll(() => sandbox.stop());

test('an older version behaves as that version did', async () => {
  await db.run(
    "CREATE SOURCE s FROM POSTGRES CONNECTION pg (PUBLICATION 'pub')",
    'CREATE TABLE items FROM SOURCE s (REFERENCE items)',
  );
  await db.run(
    'ALTER SOURCE s RENAME TO renamed',
    'CREATE VIEW a AS SELECT 1 AS x',
    'CREATE VIEW b AS TABLE a',
  );
  const [[, shown]] = await db.run('SHOW CREATE TABLE items');
  expect(shown).toMatch(/id pg_catalog\.int8.*FROM SOURCE\s+\[u\d+ AS \w+\.public\.s\].*DETAILS/s);
  expect(await db.refusal('DROP VIEW a, b')).toBe('cannot drop view "a": still depended upon by view "b"');
});

test('a role can be dropped once what it owns and holds has been handed on', async () => {
  await db.run(
    'CREATE ROLE leaver',
    'CREATE ROLE stayer',
    'GRANT leaver TO stayer',
    'CREATE TABLE kept (a int)',
    'ALTER TABLE kept OWNER TO leaver',
  );
  await db.run(
    'GRANT CREATEDB ON SYSTEM TO leaver',
    `GRANT SELECT ON ALL TABLES IN DATABASE ${db.database} TO leaver`,
  );
  await db.run(
    'ALTER DEFAULT PRIVILEGES FOR ROLE leaver GRANT USAGE ON SECRETS TO stayer',
    'REASSIGN OWNED BY leaver TO stayer',
  );
  expect(await db.refusal('DROP ROLE leaver')).toContain('some objects depend on it');
  await db.run('DROP OWNED BY leaver', 'DROP ROLE leaver');
  expect(await db.run("SHOW PRIVILEGES WHERE name = 'kept' AND privilege_type = 'SELECT'")).toEqual([
    ['stayer', 'stayer', db.database, 'public', 'kept', 'table', 'SELECT'],
  ]);
  expect(await db.run('SHOW ROLE MEMBERSHIP')).toEqual([]);
});

test('a role’s defaults are set and reset', async () => {
  const defaults = () => db.run('SELECT parameter_name, parameter_value FROM mz_role_parameters ORDER BY 1');
  await db.run(
    'CREATE ROLE tuned',
    "ALTER ROLE tuned SET cluster = 'big'",
    'ALTER ROLE tuned SET search_path = a, "B"',
  );
  expect(await defaults()).toEqual([
    ['cluster', 'big'],
    ['search_path', 'a, "B"'],
  ]);
  await db.run('ALTER ROLE tuned RESET search_path');
  expect(await defaults()).toEqual([['cluster', 'big']]);
  expect(await db.refusal('ALTER ROLE tuned SET nope = 1')).toBe(
    'unrecognized configuration parameter "nope"',
  );
});

test('an unmanaged cluster’s replicas are the user’s, until it is made managed', async () => {
  await db.run(
    "CREATE CLUSTER manual (REPLICAS (a (SIZE '25cc')))",
    "CREATE CLUSTER REPLICA manual.r2 (SIZE '25cc')",
  );
  expect(await db.refusal('ALTER CLUSTER manual SET (MANAGED)')).toContain('invalid replica names: a');
  await db.run(
    'ALTER CLUSTER REPLICA manual.a RENAME TO r1',
    'ALTER CLUSTER manual SET (MANAGED)',
    'ALTER CLUSTER manual RESET (REPLICATION FACTOR)',
  );
  await db.run("CREATE CLUSTER other (SIZE '50cc')", 'ALTER CLUSTER manual SWAP WITH other');
  await db.run("ALTER CLUSTER manual SET (SIZE '100cc') WITH (WAIT UNTIL READY (TIMEOUT '1m'))");
  expect(await db.run("SHOW CLUSTERS WHERE name IN ('manual', 'other')")).toEqual([
    ['manual', 'r1 (100cc)', ''],
    ['other', 'r1 (25cc)', ''],
  ]);
});

test('a network policy’s rules are replaced, and the policy in force stays', async () => {
  const rule = (name: string, address: string) =>
    `(RULES (${name} (action = 'allow', direction = 'ingress', address = '${address}')))`;
  await db.run(
    `CREATE NETWORK POLICY office ${rule('one', '10.0.0.0/8')}`,
    `ALTER NETWORK POLICY office SET ${rule('two', '::1/128')}`,
  );
  expect(await db.run("SHOW NETWORK POLICIES LIKE 'office'")).toEqual([['office', 'two', '']]);
  expect(await db.refusal(`ALTER NETWORK POLICY office SET ${rule('bad', '10.0.0.1')}`)).toBe(
    'Value must be valid IPV4 or IPV6 CIDR',
  );
  expect(await db.refusal('DROP NETWORK POLICY "default"')).toBe('network policy is currently in use');
});

test('what is behind a flag works once the flag is on', async () => {
  await sandbox.asSystem('ALTER SYSTEM SET enable_logical_compaction_window = true');
  await sandbox.asSystem('ALTER SYSTEM SET enable_alter_table_add_column = true');
  await db.run(
    'CREATE TABLE grows (a int)',
    'INSERT INTO grows VALUES (1)',
    'ALTER TABLE grows ADD COLUMN b text',
  );
  await db.run("ALTER TABLE grows SET (RETAIN HISTORY FOR '1h')");
  expect(await db.run('TABLE grows')).toEqual([[1, null]]);
  const history =
    "SELECT value FROM mz_internal.mz_history_retention_strategies JOIN mz_tables USING (id) WHERE name = 'grows'";
  expect(await db.run(history)).toEqual([[3_600_000]]);
  await db.run('ALTER TABLE grows RESET (RETAIN HISTORY)');
  expect(await db.run(history)).toEqual([[1000]]);
});

test('IF [NOT] EXISTS changes nothing and says so', async () => {
  const notices: unknown[] = [];
  db.client.on('notice', ({ message }) => notices.push(message));
  await db.run(
    'CREATE VIEW once AS SELECT 1 AS n',
    'CREATE VIEW IF NOT EXISTS once AS SELECT 2 AS n',
    'DROP TABLE IF EXISTS nowhere.t',
  );
  expect(notices).toEqual([
    'view "once" already exists, skipping',
    'TABLE "nowhere.t" does not exist, skipping',
  ]);
  expect(await db.run('TABLE once')).toEqual([[1]]);
});
