import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { eventually } from '../support/eventually';
import { type UpstreamPostgres, startUpstreamPostgres } from '../support/postgres';
import { startMaterialize } from '../support/materialize';
import { type Binary, cdktfProject, serverEnv, succeeded, terraformIn } from '../support/terraform';
import { describeWith } from '../support/tools';
import { ddlDuring } from './catalog';

const TABLES = ['orders', 'items'];

/** The null provider is there because it is what makes cdktf ask a registry on the first run. */
const app = (schema: string, form: 'Subsource' | 'SourceTable', { wrapped = false } = {}) => `
  const { App, TerraformStack } = require('cdktf');
  const { Construct } = require('constructs');
  const { NullProvider } = require('@cdktf/provider-null/lib/provider');
  const { Resource } = require('@cdktf/provider-null/lib/resource');
  const headwater = require('headwater');
  const app = new App();
  const stack = new TerraformStack(app, 'shop');
  new headwater.MaterializeProvider(stack, 'materialize');
  new NullProvider(stack, 'null');
  const scope = ${wrapped ? "new Construct(stack, 'ingestion')" : 'stack'};
  const password = new headwater.Secret(scope, 'password', { value: 'hunter2' });
  const connection = new headwater.PostgresConnection(scope, 'pg', { host: 'db.example.com', database: 'postgres', user: 'postgres', password });
  const source = new headwater.PostgresSource(scope, 'shop', { connection, publication: '${schema}' });
  const [orders] = ${JSON.stringify(TABLES)}.map((name) => new headwater.${form}(scope, name, { source, upstreamSchemaName: '${schema}' }));
  new headwater.MaterializedView(stack, 'revenue', { statement: \`SELECT sum(amount) AS total FROM \${orders}\` });
  new Resource(stack, 'follower', { triggers: { source: source.getStringAttribute('id') } });
  app.synth();`;

describeWith(['terraform', 'tofu', 'cdktf', 'postgres'], 'cdktf apply, from subsources to tables', () => {
  let postgres: UpstreamPostgres;
  beforeAll(async () => (postgres = await startUpstreamPostgres()));
  afterAll(() => postgres?.stop());

  /** Inserts, updates and deletes until it is stopped, and then says how often. */
  function keepWriting(schema: string) {
    let stopped = false;
    const writing = (async () => {
      let round = 0;
      for (; !stopped; await sleep(150)) {
        const write = (table: string) => `
          INSERT INTO ${schema}.${table} VALUES (${1000 + round}, ${round});
          UPDATE ${schema}.${table} SET amount = amount + 1 WHERE id % 50 = ${round % 50};
          DELETE FROM ${schema}.${table} WHERE id = ${round};`;
        await postgres.query(TABLES.map(write).join(''));
        round++;
      }
      return round;
    })();
    return () => ((stopped = true), writing);
  }

  const checksum = (relation: string) =>
    `SELECT md5(string_agg(id::text || ':' || amount::text, ',' ORDER BY id)) AS sum, count(*)::int AS rows FROM ${relation}`;

  test.each<[Binary, string]>([
    ['terraform', 'server'],
    ['terraform', 'code'],
    ['tofu', 'server'],
    ['tofu', 'code'],
  ])(
    'under %s, when the %s goes first',
    async (binary, first) => {
      const schema = `${binary}_${first}`;
      const create = (table: string) => `
      CREATE TABLE ${schema}.${table} (id int PRIMARY KEY, amount int NOT NULL);
      ALTER TABLE ${schema}.${table} REPLICA IDENTITY FULL;
      INSERT INTO ${schema}.${table} SELECT n, n FROM generate_series(0, 499) n;`;
      await postgres.query(
        `CREATE SCHEMA ${schema}; ${TABLES.map(create).join('')} CREATE PUBLICATION ${schema} FOR TABLES IN SCHEMA ${schema}`,
      );
      const otherSlots = await postgres.slots();
      const ownSlots = async () => (await postgres.slots()).filter((slot) => !otherSlots.includes(slot));
      const sandbox = await startMaterialize({ upstreams: { 'db.example.com': postgres.target } });
      const stopWriting = keepWriting(schema);
      try {
        const project = cdktfProject(binary, serverEnv(sandbox.url));
        const stack = terraformIn(join(project.dir, 'cdktf.out/stacks/shop'), binary, serverEnv(sandbox.url));
        const apply = async () => succeeded(await project.run(['apply', '--auto-approve'])).text;

        project.write(app(schema, 'Subsource'));
        expect(await apply()).toContain('5 added, 0 changed, 0 destroyed');
        await eventually(async () => expect(await ownSlots()).toHaveLength(1));
        const slots = await ownSlots();
        for (const table of TABLES) await sandbox.query(checksum(table));

        if (first === 'server') {
          await sandbox.migrate();
          await stack.expectEmptyPlan();
        }
        project.write(app(schema, 'SourceTable', { wrapped: true }));
        const ddl = await ddlDuring(sandbox, async () =>
          expect(await apply()).toMatch(/Plan: 2 to add, 1 to change, 0 to destroy/),
        );
        expect(ddl).toEqual([]);
        if (first === 'code') await sandbox.migrate();
        await stack.expectEmptyPlan();

        expect(await stopWriting()).toBeGreaterThan(10);
        for (const table of TABLES) {
          const expected = await postgres.query(checksum(`${schema}.${table}`));
          await eventually(async () => expect(await sandbox.query(checksum(table))).toEqual(expected));
          expect(postgres.copiesOf(table, schema)).toBe(1);
        }
        expect(await ownSlots()).toEqual(slots);
        expect(
          await sandbox.query('SELECT name FROM mz_tables WHERE source_id IS NOT NULL ORDER BY name'),
        ).toEqual([{ name: 'items' }, { name: 'orders' }]);
        expect(await sandbox.query('SELECT total::int FROM revenue')).toEqual(
          await postgres.query(`SELECT sum(amount)::int AS total FROM ${schema}.orders`),
        );
      } finally {
        await stopWriting();
        await sandbox.stop();
      }
    },
    240_000,
  );
});
