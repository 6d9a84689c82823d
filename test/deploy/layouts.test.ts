import { ConsentError } from '../../core/plan/checks/consent';
import { type Server, startServer } from '../acceptance/server';
import { KAFKA, LEGACY, REVENUE, sink, TABLES } from '../acceptance/shop';
import { siteOn } from './site';

let server: Server;

beforeAll(async () => {
  server = await startServer();
});
afterAll(() => server.stop());

const MARTS = `
  CREATE CLUSTER $compute (SIZE '25cc');
  CREATE SCHEMA marts;
  CREATE VIEW marts.large AS SELECT customer, total FROM public.orders WHERE total > 0;
  CREATE MATERIALIZED VIEW marts.sums IN CLUSTER $compute AS SELECT sum(total) AS amount FROM marts.large;
  CREATE INDEX by_amount IN CLUSTER $compute ON marts.sums (amount);
  CREATE VIEW marts.apart AS SELECT 1 AS n;
  GRANT USAGE ON SCHEMA marts TO bi;
  GRANT SELECT ON marts.sums TO bi;
  COMMENT ON VIEW marts.apart IS 'It''s apart';
  ALTER VIEW marts.apart OWNER TO steward;`;
const filtered = (sql: string) =>
  sql.replace('total > 0', 'total > 15').replace('orders.total FROM orders', '$& WHERE orders.total > 15');
const SHADOWED = (schema: string, n: number) => `
  CREATE VIEW ${schema}.base AS SELECT ${n} AS n;
  CREATE VIEW ${schema}.top AS WITH b (base) AS (SELECT * FROM ${schema}.base) SELECT base AS n FROM b;
  GRANT SELECT ON ${schema}.top TO bi;`;
const SUNK = (n: number) =>
  `${SHADOWED('public', n).replace('VIEW public.top', 'MATERIALIZED $&')} CREATE INDEX by_n ON top (n); ${sink('top')}`;
const TWO_SCHEMAS = `
  CREATE SCHEMA low; CREATE VIEW low.a AS SELECT 1 AS n; CREATE VIEW low.b AS SELECT 1 AS n;
  CREATE SCHEMA high; CREATE VIEW high.c AS SELECT n FROM low.b;`;

interface Case {
  title: string;
  before: string;
  after: string;
  /** The consent that the deploy needs, and that its rollback needs too. */
  allow?: string[];
  /** What stands beside production once it is staged, in order. */
  green: string[];
  /** The objects whose ids change. */
  replaced: string[];
}

const CASES: Case[] = [
  {
    title: 'a schema and a cluster that hold only models are swapped whole',
    before: TABLES + REVENUE + MARTS,
    after: TABLES + REVENUE + filtered(MARTS),
    green: ['$compute__hw_green', 'marts__hw_green'],
    replaced: ['marts.apart', 'marts.by_amount', 'marts.large', 'marts.sums'],
  },
  {
    title: 'beside ingestion, the changed objects move by renaming',
    before: LEGACY + REVENUE + MARTS,
    after: LEGACY + filtered(REVENUE) + MARTS,
    green: ['spend__hw_green', 'totals__hw_green', 'totals_by_customer__hw_green'],
    replaced: ['spend', 'totals', 'totals_by_customer'],
  },
  {
    title: 'a sink is repointed, and keeps its id',
    before: TABLES + KAFKA + MARTS + sink('marts.sums'),
    after: TABLES + KAFKA + filtered(MARTS) + sink('marts.sums'),
    allow: ['sink-diverges:*.out'],
    green: ['$compute__hw_green', 'marts__hw_green'],
    replaced: ['marts.apart', 'marts.by_amount', 'marts.large', 'marts.sums'],
  },
  {
    title: 'a sink that is only given another input moves at the promotion',
    before: TABLES + KAFKA + REVENUE + sink('totals'),
    after: TABLES + KAFKA + REVENUE + sink('orders'),
    allow: ['sink-diverges:*.out'],
    green: [],
    replaced: [],
  },
  {
    title: 'new views, schemas, indexes and sinks appear at the promotion, and go at a rollback',
    before: TABLES + KAFKA + REVENUE,
    after: `${TABLES + KAFKA + REVENUE}
      CREATE MATERIALIZED VIEW few AS SELECT count(*) AS n FROM spend;
      CREATE INDEX by_total ON spend (total);
      CREATE SCHEMA fresh; CREATE VIEW fresh.more AS SELECT n + 1 AS n FROM public.few; ${sink('few')}`,
    allow: ['sink-diverges:*.out'],
    green: ['by_total__hw_green', 'few__hw_green', 'fresh__hw_green'],
    replaced: [],
  },
  {
    title: 'a schema is not swapped if its unchanged views have readers elsewhere',
    before: TWO_SCHEMAS,
    after: TWO_SCHEMAS.replace('low.a AS SELECT 1', 'low.a AS SELECT 2'),
    green: ['low.a__hw_green'],
    replaced: ['low.a'],
  },
  {
    title: 'a change reaches the schemas that read it',
    before: TWO_SCHEMAS,
    after: TWO_SCHEMAS.replace('low.b AS SELECT 1', 'low.b AS SELECT 2'),
    green: ['high__hw_green', 'low__hw_green'],
    replaced: ['high.c', 'low.a', 'low.b'],
  },
  {
    title: 'a swap of the schema spares a view that the server would not rename around',
    before: `CREATE SCHEMA marts; ${SHADOWED('marts', 1)}`,
    after: `CREATE SCHEMA marts; ${SHADOWED('marts', 2)}`,
    green: ['marts__hw_green'],
    replaced: ['marts.base', 'marts.top'],
  },
  {
    title: 'beside ingestion, such a view is interrupted with consent',
    before: TABLES + SHADOWED('public', 1),
    after: TABLES + SHADOWED('public', 2),
    allow: ['interrupts:*.top'],
    green: ['base__hw_green', 'top__hw_green'],
    replaced: ['base', 'top'],
  },
  {
    title: 'the index and the sink of an interrupted view come back with it',
    before: KAFKA + SUNK(1),
    after: KAFKA + SUNK(2),
    allow: ['interrupts:*', 'sink-diverges:*.out'],
    green: ['base__hw_green', 'top__hw_green'],
    replaced: ['base', 'by_n', 'out', 'top'],
  },
  {
    title: 'a materialized view becomes a pointer to a version, and its edited sink is created again',
    before: `${KAFKA} CREATE MATERIALIZED VIEW sums AS SELECT 1 AS n; ${sink('sums')}`,
    after: `${KAFKA} CREATE MATERIALIZED VIEW sums_v1 AS SELECT 2 AS n; CREATE VIEW sums AS SELECT * FROM sums_v1;
      ${sink('sums_v1').replace("'out'", "'other'")}`,
    allow: ['sink-diverges:*.out'],
    green: ['sums__hw_green', 'sums_v1__hw_green'],
    replaced: ['out', 'sums'],
  },
  {
    title: 'odd names and text stay as they are',
    before: `CREATE SCHEMA "Odd ""one"; CREATE VIEW "Odd ""one"."it's" AS SELECT 'a''; --' AS "x.y";`,
    after: `CREATE SCHEMA "Odd ""one"; CREATE VIEW "Odd ""one"."it's" AS SELECT '\\é' AS "x.y";`,
    green: ['Odd "one__hw_green'],
    replaced: [`Odd "one.it's`],
  },
];

test.each(CASES)('$title', async ({ before, after, allow = [], green, replaced }) => {
  const direct = await siteOn(server, after);
  const wanted = await direct.contents();
  await direct.close();
  const site = await siteOn(server, before);
  const serving = async () =>
    Object.fromEntries(Object.entries(await site.contents()).filter(([name]) => !name.includes('__hw_')));
  const [had, ids] = [await serving(), await site.ids()];
  const deployment = site.deployment(after, { allow });

  await deployment.stage();
  const beside = (await site.leftovers()).filter((name) => name.endsWith('__hw_green'));
  expect(beside.sort()).toEqual(green.map(site.local).sort());
  expect(await serving()).toEqual(had);
  expect(await site.ids()).toMatchObject(ids);
  const staged = await site.ids();
  await deployment.stage();
  expect(await site.ids()).toEqual(staged);

  await deployment.promote();
  expect(await serving()).toEqual(wanted);
  expect(await site.stepsTo(after)).toEqual([]);

  if (allow.length > 0) await expect(site.deployment(after).rollback()).rejects.toThrow(ConsentError);
  await deployment.rollback();
  expect(await serving()).toEqual(had);
  expect(await site.stepsTo(before)).toEqual([]);

  await deployment.all();
  expect(await site.contents()).toEqual(wanted);
  const now = await site.ids();
  expect(
    Object.keys(ids)
      .filter((name) => ids[name] !== now[name])
      .sort(),
  ).toEqual(replaced);
  expect(await site.leftovers()).toEqual([]);
  expect(await site.stepsTo(after)).toEqual([]);
  expect(await deployment.all()).toBeUndefined();
  await site.close();
});
