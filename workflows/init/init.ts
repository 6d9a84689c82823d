import type { Files } from '../../core/emit';
import { type Resource, resourcesOf } from '../../core/model';
import { isCreate, parseStatements } from '../../core/sql';
import {
  appDependencies,
  checkRoom,
  enterSteps,
  installSteps,
  projectName,
  writeProject,
} from '../import/files';
import type { Written } from '../import/files';

const HOST = 'db.example.com';

const CONNECTION = `shop_db TO POSTGRES (HOST '${HOST}', DATABASE 'shop', USER 'materialize')`;

const SOURCE = "CREATE SOURCE shop FROM POSTGRES CONNECTION materialize.public.shop_db (PUBLICATION 'shop')";

const WITH_TABLES = `${SOURCE};
  CREATE TABLE customers FROM SOURCE materialize.public.shop (REFERENCE public.customers);
  CREATE TABLE orders FROM SOURCE materialize.public.shop (REFERENCE public.orders)`;

const WITH_SUBSOURCES = `${SOURCE} FOR TABLES (public.customers, public.orders)`;

const MODELS = `
  CREATE MATERIALIZED VIEW revenue AS
    SELECT c.name AS customer, sum(o.total) AS amount
    FROM materialize.public.orders AS o JOIN materialize.public.customers AS c ON c.id = o.customer_id
    GROUP BY c.name;
  CREATE INDEX revenue_by_customer ON revenue (customer)`;

const FIXTURES: Files = {
  'upstream/upstream.yml': `# What the sandbox reads in place of the Postgres at ${HOST}.
version: 1
tables:
  public.customers:
    columns: { id: integer not null, name: text not null }
    primary_key: [id]
  public.orders:
    columns: { id: integer not null, customer_id: integer not null, total: 'numeric(10, 2) not null' }
    primary_key: [id]
publications:
  shop: [public.customers, public.orders]
`,
  'upstream/tables/public.customers.csv': 'id,name\n1,Corner Bakery\n2,Harbour Cafe\n',
  'upstream/tables/public.orders.csv': 'id,customer_id,total\n1,1,19.90\n2,1,5.10\n3,2,42.00\n',
};

const DATA_TEST = `-- A test passes when it finds no rows.\nSELECT * FROM {{ ref('revenue') }} WHERE amount < 0\n`;

/** Writes a small pipeline that runs on the project's own sandbox, with fixtures for its upstream. */
export async function initProject(
  kind: 'cdktf' | 'dbt',
  dir: string,
  { subsources = false } = {},
): Promise<Written> {
  checkRoom(dir);
  const pipeline = `CREATE CONNECTION ${CONNECTION}; ${subsources ? WITH_SUBSOURCES : WITH_TABLES}; ${MODELS}`;
  const resources: Resource[] = parseStatements(pipeline).flatMap(({ statement }) =>
    isCreate(statement) ? resourcesOf(statement, { database: 'materialize', schema: 'public' }) : [],
  );
  const sandbox = { sandbox: true, sandbox_upstreams: { [HOST]: 'upstream' } };
  const name = projectName(dir);

  if (kind === 'cdktf') {
    const { Outline, emitCdktf } = await import('../../provider/emit/index.js');
    const { files } = emitCdktf(new Outline(resources), {
      name,
      provider: sandbox,
      dependencies: appDependencies(dir),
    });
    const written = writeProject(dir, { ...files, ...FIXTURES });
    return { ...written, nextSteps: [...enterSteps(dir), ...installSteps(written), 'headwater apply'] };
  }
  const { emitDbt } = await import('../../adapter/emit/index.js');
  // dbt has no model for a connection.
  const settings = { 'on-run-start': [`CREATE CONNECTION IF NOT EXISTS ${CONNECTION}`] };
  const { files } = emitDbt(resources, {
    name,
    database: 'materialize',
    target: 'sandbox',
    output: sandbox,
    settings,
  });
  const written = writeProject(dir, {
    ...files,
    ...FIXTURES,
    'tests/revenue_is_not_negative.sql': DATA_TEST,
  });
  return { ...written, nextSteps: [...enterSteps(dir), 'headwater build'] };
}
