import { cpSync } from 'node:fs';
import { join } from 'node:path';
import { eventually } from '../support/eventually';
import { startUpstreamPostgres, type UpstreamPostgres } from '../support/postgres';
import { type Materialize, startMaterialize } from '../support/materialize';
import { ROOT, describeWith } from '../support/tools';
import { dbtProject } from './project';

const EXAMPLE = join(ROOT, 'examples', 'versioned');

describeWith(['postgres'], 'versions of a source table, on a real Postgres', () => {
  let postgres: UpstreamPostgres;
  let sandbox: Materialize;

  beforeAll(async () => {
    postgres = await startUpstreamPostgres();
    await postgres.query(`
      CREATE TABLE customers (id int PRIMARY KEY, name text);
      ALTER TABLE customers REPLICA IDENTITY FULL;
      INSERT INTO customers VALUES (1, 'Ann');
      CREATE PUBLICATION shop FOR TABLE customers`);
    sandbox = await startMaterialize({ upstreams: { 'db.example.com': postgres.target } });
  });
  afterAll(async () => {
    await sandbox.stop().finally(() => postgres.stop());
  });

  const example = () => dbtProject({}, { sandbox, copyOf: EXAMPLE, profile: 'versioned' });

  /** A run ends before Postgres has a slot or a copy to count; a read waits for the snapshot. */
  const snapshotOf = (table: string) => sandbox.query(`SELECT * FROM ${table}`);

  test('the example goes from v1 to v2 after an upstream column is added, and then prunes v1', async () => {
    const project = example();
    const { schema } = project;
    await project.headwater('run');
    await snapshotOf(`${schema}.customers_v1`);
    const [slots, before] = [await postgres.slots(), await project.ids()];

    await postgres.query(
      "ALTER TABLE customers ADD email text; INSERT INTO customers VALUES (2, 'Bo', 'bo@example.com')",
    );
    cpSync(join(EXAMPLE, 'next'), project.dir, { recursive: true });
    const planned = new Set((await project.plan()).steps.map(({ name }) => name.split('.')[2]));
    expect(
      ['customers', 'customers_v2', 'directory', 'customer_count', 'customers_v1', 'shop'].filter((name) =>
        planned.has(name),
      ),
    ).toEqual(['customers', 'customers_v2', 'directory']);
    await project.headwater('run');

    const { shop, customers_v1, customer_count } = before;
    expect(await project.ids()).toMatchObject({ shop, customers_v1, customer_count });
    await snapshotOf(`${schema}.customers_v2`);
    expect(await postgres.slots()).toEqual(slots);
    expect(postgres.copiesOf('customers')).toBe(2);
    for (const name of ['directory', 'customers']) {
      expect(await sandbox.query(`SELECT email FROM ${schema}.${name} WHERE id = 2`)).toEqual([
        { email: 'bo@example.com' },
      ]);
    }
    await eventually(async () =>
      expect(await sandbox.query(`SELECT * FROM ${schema}.customer_count`)).toEqual([{ customers: '2' }]),
    );
    expect(await project.plan()).toMatchObject({ steps: [], notes: [] });

    project.write({
      'models/customer_count.sql': "select count(*) as customers from {{ ref('customers') }}",
    });
    expect((await project.headwater('run')).output).toMatch(
      /customers_v1: This version is past its deprecation date/,
    );
    expect((await project.ids()).customers_v1).toBe(customers_v1);
    await project.headwater(
      'apply',
      '--auto-approve',
      '--prune',
      '--allow',
      'drops-stray:*.customers_v1',
      '--allow',
      'drops-data:*.customers_v1',
    );
    expect(await project.ids()).not.toHaveProperty('customers_v1');
    expect(await project.plan()).toMatchObject({ steps: [], notes: [] });
  });

  test('a model that becomes versioned keeps its name resolving and its readers granted, and nothing is read again', async () => {
    const project = example();
    const { schema } = project;
    project.remove('models/customers.yml');
    project.remove('models/customer_count.sql');
    project.write({
      'dbt_project.yml': `${project.read('dbt_project.yml')}\nmodels: { versioned: { customers_v1: { +alias: customers } } }`,
    });
    project.write({ 'models/directory.sql': "select * from {{ ref('customers_v1') }}" });
    await project.headwater('run');
    await sandbox.query('CREATE ROLE reader');
    await sandbox.query(`GRANT SELECT ON ${schema}.customers TO reader`);
    await snapshotOf(`${schema}.customers`);
    const [before, copies] = [await project.ids(), postgres.copiesOf('customers')];

    for (const path of ['dbt_project.yml', 'models/customers.yml', 'models/directory.sql'])
      cpSync(join(EXAMPLE, path), join(project.dir, path));
    await project.headwater('run');
    expect(await project.ids()).toMatchObject({
      customers_v1: before.customers,
      directory: before.directory,
    });
    expect(await sandbox.query(`SELECT name FROM ${schema}.customers WHERE id = 1`)).toEqual([
      { name: 'Ann' },
    ]);
    expect(postgres.copiesOf('customers')).toBe(copies);
    const [{ privileges }] = await sandbox.query('SELECT privileges::text FROM mz_views WHERE id = $1', [
      (await project.ids()).customers,
    ]);
    const [{ id }] = await sandbox.query("SELECT id FROM mz_roles WHERE name = 'reader'");
    expect(privileges).toContain(`${id}=r/`);
    expect((await project.plan()).steps).toEqual([]);
  });
});
