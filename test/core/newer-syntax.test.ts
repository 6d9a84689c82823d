import { apply, Catalog, connect, parseTargetUrl, plan, readCatalog, resourcesOf } from '../../core';
import { parseStatement, printStatement } from '../../core/sql';
import { cloneInto } from '../../sandbox/clone';
import { captureCatalog } from '../../workflows/clone/capture';
import { Deployment } from '../../workflows/deploy/deployment';
import { tempFolder } from '../support/folders';
import { officialParserError } from '../support/official-parser';
import { startMaterialize } from '../support/materialize';
import { startSandbox } from '../support/sandbox';
import { sqlProject } from '../support/sql-project';

const UPSTREAM = {
  'upstream.yml': 'version: 1\n',
  'topics/events.jsonl': '{"key": {"k": 2}, "value": {"id": 1}}\n',
  'subjects/key.avsc': '{"type": "record", "name": "key", "fields": [{"name": "k", "type": "int"}]}',
  'subjects/event.avsc': '{"type": "record", "name": "event", "fields": [{"name": "id", "type": "int"}]}',
};

let sandbox, session;

beforeAll(async () => {
  const folder = tempFolder(UPSTREAM);
  const shop = `${__dirname}/../fixtures/acceptance`;
  sandbox = await startMaterialize({
    sandbox: [],
    upstreams: { 'kafka.test': folder, schemas: folder, 'db.test': shop },
  });
  session = await connect(parseTargetUrl(sandbox.url));
});

afterAll(async () => {
  await session.close();
  await sandbox.stop();
});

/** Applies the project, demands an empty second plan, and gives the steps of the first. */
async function converge(sql, allow = []) {
  const project = sqlProject(sql);
  const { steps } = plan(project, await readCatalog(session));
  await apply(session, project, { allow });
  expect(plan(project, await readCatalog(session)).steps).toEqual([]);
  return steps;
}

async function statements(sql) {
  const sent = (await converge(sql)).flatMap((step) => step.sql);
  expect(sent.filter(officialParserError)).toEqual([]);
  return sent;
}

describe('a cluster', () => {
  const cluster = (size, rest) => `CREATE CLUSTER c (SIZE '${size}', ${rest})`;
  const bursting = (size, rest = '') =>
    `AUTO SCALING STRATEGY = (ON HYDRATION (HYDRATION SIZE '${size}'${rest}))`;
  const COMPRESSED = 'EXPERIMENTAL ARRANGEMENT COMPRESSION';

  test('changes its scaling strategy and its compression in place', async () => {
    await converge(cluster('25cc', bursting('50cc')));
    const lingering = bursting('100cc', ", LINGER DURATION '60s'");
    expect(await statements(cluster('25cc', lingering))).toEqual([`ALTER CLUSTER c SET (${lingering})`]);
    expect(await statements(cluster('25cc', lingering.replace('60s', '1 minute')))).toEqual([]);
    expect(await statements(cluster('100cc', bursting('25cc')))).toEqual([
      `ALTER CLUSTER c SET (SIZE '100cc', ${bursting('25cc')})`,
    ]);
    expect(await statements(cluster('100cc', `AUTO SCALING STRATEGY = (), ${COMPRESSED} = true`))).toEqual([
      'ALTER CLUSTER c RESET (AUTO SCALING STRATEGY)',
      `ALTER CLUSTER c SET (${COMPRESSED} true)`,
    ]);
    expect(await statements(cluster('100cc', `${COMPRESSED} = false`))).toHaveLength(1);
  });

  test("keeps both in a deploy's twin", async () => {
    const project = (n) =>
      sqlProject(`CREATE MATERIALIZED VIEW served IN CLUSTER serving AS SELECT ${n} AS n`);
    await session.query(`CREATE CLUSTER serving (SIZE '25cc', ${bursting('50cc')}, ${COMPRESSED} = true)`);
    await apply(session, project(1));
    const declare = async () => ({ project: project(2), scope: {}, waiting: [] });
    const deployment = new Deployment(
      session,
      { name: 'shop', settings: {}, declare, test: async () => undefined },
      {},
    );
    await deployment.stage();
    const [{ create_sql }] = await sandbox.query('SHOW CREATE CLUSTER serving__hw_green');
    expect(create_sql).toMatch(/HYDRATION SIZE = '50cc'.*COMPRESSION = true/);
  });

  test('keeps both in a clone', async () => {
    await converge(cluster('100cc', `${bursting('25cc', ", LINGER DURATION '1m'")}, ${COMPRESSED}`));
    const dir = tempFolder({});
    await cloneInto(dir, await captureCatalog(session));
    const clone = await startSandbox({ dir });
    const shown = await clone.query('SHOW CREATE CLUSTER c').finally(() => clone.stop());
    expect(shown).toEqual(await sandbox.query('SHOW CREATE CLUSTER c'));
    expect(shown[0].create_sql).toMatch(/LINGER DURATION = INTERVAL '00:01:00'.*COMPRESSION = true/);
  });
});

test('AWS Glue holds the schemas of a table and of a sink', async () => {
  const glue = (options) => `AVRO USING AWS GLUE SCHEMA REGISTRY CONNECTION glue (${options})`;
  await statements(`
    CREATE CONNECTION aws TO AWS (ASSUME ROLE ARN 'arn:aws:iam::1:role/r');
    CREATE CONNECTION glue TO AWS GLUE SCHEMA REGISTRY (AWS CONNECTION aws, REGISTRY 'schemas');
    CREATE CONNECTION kafka TO KAFKA (BROKER 'kafka.test:9092');
    CREATE SOURCE feed FROM KAFKA CONNECTION kafka (TOPIC 'events');
    CREATE TABLE events FROM SOURCE feed
      KEY FORMAT ${glue("SCHEMA NAME 'key'")} VALUE FORMAT ${glue("SCHEMA NAME 'event'")} ENVELOPE UPSERT;
    CREATE SINK copy FROM events INTO KAFKA CONNECTION kafka (TOPIC 'copy')
      FORMAT ${glue("VALUE SCHEMA NAME 'copy'")} ENVELOPE DEBEZIUM`);
  expect(await sandbox.query('SELECT k, id FROM events')).toEqual([{ k: 2, id: 1 }]);
});

test('an Iceberg sink on GCP needs no AWS connection, and its commit interval changes in place', async () => {
  const lake = (interval) => `
    CREATE SECRET account AS '{"token_uri": "https://oauth2.googleapis.com/token"}';
    CREATE CONNECTION gcp TO GCP (SERVICE ACCOUNT KEY SECRET account);
    CREATE CONNECTION lake TO ICEBERG CATALOG
      (CATALOG TYPE 'rest', URL 'https://biglake.googleapis.com/iceberg/v1/restcatalog', GCP CONNECTION gcp);
    CREATE TABLE facts (id int);
    CREATE SINK out FROM facts INTO ICEBERG CATALOG CONNECTION lake (NAMESPACE 'n', TABLE 't')
      MODE APPEND WITH (COMMIT INTERVAL '${interval}')`;
  await statements(lake('1m'));
  expect(await converge(lake('5m'))).toMatchObject([
    { sql: ["ALTER SINK materialize.public.out SET (COMMIT INTERVAL '5m')"], hazards: [] },
  ]);
});

test('excluded constraints are part of what a table is', async () => {
  const orders = (options) => `
    CREATE CONNECTION pg TO POSTGRES (HOST 'db.test', DATABASE shop, USER app);
    CREATE SOURCE shop FROM POSTGRES CONNECTION pg (PUBLICATION 'shop');
    CREATE TABLE orders FROM SOURCE shop (REFERENCE public.orders) ${options}`;
  const stored = async () => (await readCatalog(session)).item(['materialize', 'public', 'orders']).createSql;
  await converge(orders(''));
  expect(await stored()).toContain('PRIMARY KEY');
  await converge(orders('WITH (EXCLUDE ALL CONSTRAINTS)'), ['drops-data:*']);
  expect(await stored()).not.toMatch(/PRIMARY KEY|NOT NULL/);
});

describe('an option that we do not know', () => {
  const source = (options) => `CREATE SOURCE s FROM KAFKA CONNECTION k (TOPIC 't', ${options})`;

  test.each([
    "TOPIC TTL = '1h'",
    'EAGER FETCH',
    'OAUTH2 TOKEN = SECRET a.b.c',
    'MODES = (a, b)',
    'POLICY = (ON LOAD (ABOVE = 1))',
  ])('is kept on request, and otherwise refused: %s', (option) => {
    const printed = printStatement(parseStatement(source(option), { unknownOptions: true }));
    expect(printed.replace(/\s+/g, ' ')).toContain(option);
    expect(() => parseStatement(source(option))).toThrow('Expected');
  });

  test('is not a known one with a bad value', () => {
    const sql = 'CREATE TABLE t FROM SOURCE s WITH (TEXT COLUMNS 5)';
    expect(() => parseStatement(sql, { unknownOptions: true })).toThrow('Expected');
  });

  test('leaves its object readable, and is compared only where it is declared', async () => {
    const view = (options, n = 1) => `CREATE MATERIALIZED VIEW m ${options} AS SELECT ${n} AS n`;
    const declared = (sql) => ({
      resources: resourcesOf(parseStatement(sql, { unknownOptions: true }), {
        database: 'materialize',
        schema: 'public',
      }),
    });
    await converge(view(''));
    const { rows } = await readCatalog(session);
    const definitions = rows.definitions.map((row) => ({
      ...row,
      create_sql: row.create_sql.replace('WITH (REFRESH', 'WITH (SHARDS = 4, REFRESH'),
    }));
    const later = new Catalog({ ...rows, definitions });
    const differences = (sql) => plan(declared(sql), later).steps.flatMap((step) => step.differences ?? []);

    expect(differences(view(''))).toEqual([]);
    expect(plan(declared(view('')), later).notes).toContainEqual(
      expect.objectContaining({ code: 'unknown-option', object: 'materialize.public.m' }),
    );
    expect(differences(view('WITH (SHARDS = 4)'))).toEqual([]);
    expect(differences(view('WITH (SHARDS = 8)'))).toEqual([
      { property: 'shards', live: '4', declared: '8' },
    ]);
    expect(differences(view('', 2))).toMatchObject([{ property: 'query' }]);
  });
});
