import { eventually } from '../../support/eventually';
import type { Sandbox } from '../../support/sandbox';
import { CONNECTIONS, startShop } from '../catalog/shop';

let sandbox: Sandbox;

beforeAll(async () => {
  sandbox = await startShop();
  for (const sql of [...CONNECTIONS, 'CREATE TABLE t (a int)']) await sandbox.query(sql);
});
afterAll(() => sandbox.stop());

test('ALTER SINK waits until the sink runs', async () => {
  await sandbox.query("CREATE CLUSTER idle (SIZE '25cc', REPLICATION FACTOR 0)");
  await sandbox.query('CREATE TABLE next (a int)');
  await sandbox.query(
    "CREATE SINK out IN CLUSTER idle FROM t INTO KAFKA CONNECTION k (TOPIC 'out') FORMAT JSON ENVELOPE DEBEZIUM",
  );
  const stored = async () => (await sandbox.query('SELECT create_sql FROM mz_sinks'))[0].create_sql;

  const altering = (await sandbox.connect()).query('ALTER SINK out SET FROM next');
  await eventually(() => expect(sandbox.statements()).toContain('ALTER SINK out SET FROM next'));
  expect(await stored()).not.toContain('"next"');

  await sandbox.query('ALTER CLUSTER idle SET (REPLICATION FACTOR 1)');
  await altering;
  expect(await stored()).toContain('"next"');
});

test('nothing hydrates on a cluster that keeps running out of memory', async () => {
  await sandbox.query("CREATE CLUSTER small (SIZE '25cc')");
  await sandbox.asSystem("ALTER SYSTEM SET sandbox_out_of_memory = 'small'");
  await sandbox.query('CREATE MATERIALIZED VIEW big IN CLUSTER small AS TABLE t');
  const status = () =>
    sandbox.query(`SELECT hydrated, reason FROM mz_internal.mz_hydration_statuses
                   JOIN mz_internal.mz_cluster_replica_statuses USING (replica_id)
                   JOIN mz_objects ON id = object_id WHERE name = 'big'`);
  expect(await status()).toEqual([{ hydrated: false, reason: 'oom-killed' }]);
  await sandbox.asSystem('ALTER SYSTEM RESET sandbox_out_of_memory');
  expect(await status()).toEqual([{ hydrated: true, reason: null }]);
});
