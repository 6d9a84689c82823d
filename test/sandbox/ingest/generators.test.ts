import { startSandbox, type Sandbox } from '../../support/sandbox';
import { converges, run, values } from './helpers';

let sandbox: Sandbox;

beforeAll(async () => {
  sandbox = await startSandbox();
  for (const name of ['counter', 'clock', 'datums', 'key_value']) {
    await sandbox.asSystem(`ALTER SYSTEM SET enable_load_generator_${name} = true`);
  }
});

afterAll(() => sandbox?.stop());

const single = (name: string, generator: string, clauses = '') =>
  run(
    sandbox,
    `CREATE SOURCE ${name}_src FROM LOAD GENERATOR ${generator}`,
    `CREATE TABLE ${name} FROM SOURCE ${name}_src ${clauses}`,
  );

const multi = (schema: string, generator: string) =>
  run(
    sandbox,
    `CREATE SCHEMA ${schema}`,
    `CREATE SOURCE ${schema}.src FROM LOAD GENERATOR ${generator} FOR ALL TABLES`,
  );

test.each([
  ['empty', 'AS OF 5, UP TO 5', []],
  ['bounded', 'AS OF 2, UP TO 3', [[1], [2], [3]]],
  ['ticking', `TICK INTERVAL '1ms', UP TO 500, MAX CARDINALITY 2`, [[499], [500]]],
])('COUNTER, %s', async (name, options, rows) => {
  await single(name, `COUNTER (${options})`);
  await converges(sandbox, `SELECT counter::int4 FROM ${name}`, rows);
});

test('AUCTION has bids on its auctions, and a later table gets the same rows', async () => {
  await run(
    sandbox,
    `CREATE SOURCE house FROM LOAD GENERATOR AUCTION (TICK INTERVAL '2ms', UP TO 209)`,
    ...['users', 'auctions', 'bids'].map(
      (name) => `CREATE TABLE ${name} FROM SOURCE house (REFERENCE ${name})`,
    ),
  );
  await converges(sandbox, 'SELECT "offset"::int4 FROM house', [[209]]);
  await sandbox.query('CREATE TABLE later FROM SOURCE house (REFERENCE bids)');
  expect(await values(sandbox, 'SELECT * FROM later')).toEqual(await values(sandbox, 'SELECT * FROM bids'));
  const joined =
    'SELECT count(*)::int4 FROM bids JOIN auctions a ON a.id = auction_id JOIN users u ON u.id = buyer WHERE bid_time < end_time';
  expect(await values(sandbox, joined)).toEqual([[176]]);
});

test('MARKETING converts leads in place', async () => {
  await multi('ads', `MARKETING (TICK INTERVAL '1ms', UP TO 300)`);
  await converges(sandbox, 'SELECT count(*)::int4 FROM ads.impressions', [[299]]);
  const leads =
    'SELECT count(*) = count(DISTINCT id) AS once, count(converted_at) BETWEEN 1 AND count(*) - 1 AS some_of FROM ads.leads';
  expect(await values(sandbox, leads)).toEqual([[true, true]]);
});

test('TPCH is bounded, and keeps its keys while orders are replaced', async () => {
  await multi('tpch', `TPCH (SCALE FACTOR 10, TICK INTERVAL '1ms', UP TO 50)`);
  await converges(sandbox, 'SELECT "offset"::int4 FROM tpch.src_progress', [[50]]);
  expect(await values(sandbox, 'SELECT count(*)::int4 FROM tpch.orders')).toEqual([[1500]]);
  const joined = `
    SELECT count(*) FROM tpch.lineitem JOIN tpch.orders ON l_orderkey = o_orderkey
    JOIN tpch.partsupp ON ps_partkey = l_partkey AND ps_suppkey = l_suppkey JOIN tpch.part ON p_partkey = l_partkey
    JOIN tpch.supplier ON s_suppkey = l_suppkey JOIN tpch.customer ON c_custkey = o_custkey
    JOIN tpch.nation ON n_nationkey = c_nationkey JOIN tpch.region ON r_regionkey = n_regionkey`;
  expect(await values(sandbox, joined)).toEqual(
    await values(
      sandbox,
      'SELECT count(*) FROM (SELECT DISTINCT l_orderkey, l_linenumber FROM tpch.lineitem) l',
    ),
  );
});

test('CLOCK has one row, which moves on', async () => {
  await single('clock', `CLOCK (TICK INTERVAL '100ms')`);
  const [{ time }] = await sandbox.query('SELECT time::text FROM clock');
  await converges(sandbox, `SELECT time > '${time}' FROM clock`, [[true]]);
});

test('DATUMS has the extremes of its types', async () => {
  await single('datums', 'DATUMS');
  expect(
    await values(sandbox, 'SELECT min(_int64)::text AS low, max(_uint64)::text AS high FROM datums'),
  ).toEqual([['-9223372036854775808', '18446744073709551615']]);
});

test('KEY VALUE keeps one value for each key as it ticks', async () => {
  const options = `KEYS 8, PARTITIONS 2, SNAPSHOT ROUNDS 3, VALUE SIZE 5, BATCH SIZE 2, SEED 1, TICK INTERVAL '50ms'`;
  await single('pairs', `KEY VALUE (${options})`, 'INCLUDE OFFSET ENVELOPE UPSERT');
  const summary =
    'SELECT count(*)::int4 AS n, count(DISTINCT key)::int4 AS keys, max(length(value)) AS size, min("offset") > 3 AS ticked FROM pairs';
  await converges(sandbox, summary, [[8, 8, 5, true]]);
});
