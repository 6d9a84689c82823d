// Models as dbt's own guides write them, with a client that reads every one of them all the while.
import { dbtProject, SHOP_UPSTREAMS } from '../dbt/project';
import { type Materialize, startMaterialize } from '../support/materialize';
import { describeWith } from '../support/tools';

let server: Materialize;

beforeAll(async () => {
  server = await startMaterialize({ upstreams: SHOP_UPSTREAMS });
  await server.query(
    "CREATE CONNECTION pg_connection TO POSTGRES (HOST 'db.test', USER 'postgres', DATABASE 'postgres')",
  );
}, 600_000);
afterAll(() => server.stop());

const model = (materialized: string, inputs: string[], select: string) =>
  `{{ config(materialized='${materialized}') }}
  with ${inputs.map((name) => `${name} as (select * from {{ ref('${name}') }})`).join(', ')},
  final as (${select}) select * from final`;
const table = (name: string) =>
  `{{ config(materialized='source_table') }} FROM SOURCE {{ ref('pg') }} (REFERENCE public.${name})`;
const staged = (limit: number) => ({
  'models/stg_orders.sql': model(
    'view',
    ['orders'],
    `select id, customer_id, total, state from orders where id < ${limit}`,
  ),
});
const FILES = {
  'models/pg.sql':
    "{{ config(materialized='source') }} FROM POSTGRES CONNECTION pg_connection (PUBLICATION 'shop')",
  'models/orders.sql': table('orders'),
  'models/customers.sql': table('customers'),
  ...staged(100),
  'models/stg_customers.sql': model('view', ['customers'], 'select id, name, region from customers'),
  'models/paid.sql': model('view', ['stg_orders'], "select * from stg_orders where state = 'paid'"),
  'models/facts.sql': model(
    'materialized_view',
    ['paid', 'stg_customers'],
    'select paid.id, paid.total, stg_customers.region from paid join stg_customers on paid.customer_id = stg_customers.id',
  ),
  'models/revenue.sql': model(
    'materialized_view',
    ['facts'],
    'select region, sum(total) as revenue from facts group by region',
  ),
  'models/regions.sql': model('view', ['stg_customers'], 'select distinct region from stg_customers'),
  'models/report.sql': model(
    'view',
    ['regions', 'revenue'],
    'select regions.region from regions join revenue using (region)',
  ),
  'models/states.sql': model(
    'view',
    ['stg_orders'],
    'select state, count(*) as n from stg_orders group by state',
  ),
};
const NAMES = Object.keys(FILES)
  .map((path) => path.slice('models/'.length, -'.sql'.length))
  .filter((name) => name !== 'pg');

/** Reads each model in turn until it is stopped. A name whose object has not hydrated is `cold`. */
async function readInALoop(schema: string) {
  const client = await server.connect();
  const seen = { reads: 0, failures: [] as string[] };
  let goesOn = true;
  const reading = (async () => {
    while (goesOn) {
      for (const name of NAMES) {
        await client
          .query(`SELECT count(*) FROM ${schema}.${name}`)
          .catch((error) => seen.failures.push(`${name}: ${error.message}`));
        seen.reads++;
      }
      const cold = await client.query(
        `SELECT v.name FROM mz_materialized_views v JOIN mz_schemas s ON s.id = v.schema_id JOIN mz_internal.mz_frontiers f ON f.object_id = v.id
         WHERE s.name = $1 AND v.name NOT LIKE '%hw%' AND f.write_frontier <= f.read_frontier`,
        [schema],
      );
      seen.failures.push(...cold.rows.map(({ name }) => `${name}: cold`));
      await new Promise((resolve) => setTimeout(resolve, 200));
    }
  })();
  return async () => {
    goesOn = false;
    await reading.finally(() => client.end());
    return seen;
  };
}

async function changeWhileRead(builder: 'headwater' | 'dbt') {
  const project = dbtProject(FILES, { sandbox: server });
  const { schema } = project;
  await project[builder]('run');
  expect((await project.plan()).steps).toEqual([]);
  for (const name of NAMES) await server.query(`SELECT count(*) FROM ${schema}.${name}`);
  const { orders } = await project.ids();

  const stop = await readInALoop(schema);
  const changes: string[] = [];
  const run = async (...args: string[]) => changes.push(...(await project.headwater(...args)).changes);
  let seen;
  try {
    project.write(staged(200));
    await run('run');
    project.write(staged(300));
    await run('deploy', '--keep', '--max-lag', '120');
    await run('deploy', 'rollback');
    await run('deploy', 'cleanup');
    project.remove('models/customers.sql');
    project.write({
      ...staged(200),
      'models/customers_v1.sql': table('customers'),
      'models/customers_v2.sql': table('customers'),
      'models/versions.yml': 'models: [{name: customers, latest_version: 2, versions: [{v: 1}, {v: 2}]}]',
    });
    await run('run');
  } finally {
    seen = await stop();
  }
  expect((await project.plan()).steps).toEqual([]);
  expect((await project.ids()).orders).toBe(orders);
  if (process.env.HEADWATER_TEST_URL) console.info(`built by ${builder}:`, seen);
  const dropped = changes
    .flatMap((sql) => /^DROP .*\.(\w+)$/.exec(sql)?.[1] ?? [])
    .filter((name) => NAMES.includes(name));
  // The server ends a query that began before the swap and is still running when the old object is dropped.
  const failures = seen.failures.filter((failure) => !/__hw_(old|blue|green)" was dropped/.test(failure));
  return { dropped, failures };
}

test('what headwater built is never missing or cold', async () => {
  expect(await changeWhileRead('headwater')).toEqual({ dropped: [], failures: [] });
}, 1_800_000);

describeWith(['dbt'], 'what dbt built', () => {
  test('has one gap, in the view that mentions its own name', async () => {
    const { dropped, failures } = await changeWhileRead('dbt');
    expect(dropped).toEqual(['revenue']);
    expect(failures.filter((failure) => !/^revenue: unknown catalog item/.test(failure))).toEqual([]);
  }, 1_800_000);
});
