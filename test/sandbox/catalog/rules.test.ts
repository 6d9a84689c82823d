import type { Sandbox } from '../../support/sandbox';
import { freshDatabase, startShop } from './shop';

let sandbox: Sandbox;
let db: Awaited<ReturnType<typeof freshDatabase>>;

beforeAll(async () => void (sandbox = await startShop()));
afterAll(() => sandbox.stop());
beforeEach(async () => void (db = await freshDatabase(sandbox)));
afterEach(async () => {
  await db.client.end();
  await sandbox.query(`DROP DATABASE ${db.database}`);
});

const names = async () =>
  (await db.run('SHOW OBJECTS')).map(([name]) => name).filter((name) => name !== 'pg' && name !== 'k');
const inThisDatabase = `schema_id IN (SELECT s.id FROM mz_schemas s JOIN mz_databases d ON d.id = s.database_id WHERE d.name = current_database())`;
const stored = async (relation: string, name: string) => {
  const [[sql]] = await db.run(`SELECT create_sql FROM ${relation} WHERE name = '${name}' AND id LIKE 'u%'`);
  return String(sql)
    .replaceAll(`"${db.database}".`, '')
    .replace(/\[[us]\d+/g, '[id');
};

describe('drops', () => {
  const SOURCE = "CREATE SOURCE s FROM POSTGRES CONNECTION pg (PUBLICATION 'pub') FOR TABLES (items)";

  test('a plain DROP SOURCE takes the readers of its progress', async () => {
    await db.run(SOURCE, 'CREATE VIEW lag AS TABLE s_progress', 'DROP SOURCE items');
    expect(await names()).toEqual(['lag', 's', 's_progress']);
    await db.run('DROP SOURCE s');
    expect(await names()).toEqual([]);
  });

  test('cascading from the progress takes the source and its exports', async () => {
    await db.run(SOURCE, 'DROP SOURCE s_progress CASCADE');
    expect(await names()).toEqual([]);
  });

  test('indexes and comments go with their relation, and one DROP may name views that read each other', async () => {
    await db.run(
      'CREATE VIEW a AS SELECT 1 AS x',
      'CREATE VIEW b AS TABLE a',
      'CREATE DEFAULT INDEX ON a',
      'CREATE INDEX ON a (x)',
    );
    await db.run('CREATE INDEX ON a (x)', "COMMENT ON COLUMN a.x IS 'doomed'");
    expect(await names()).toEqual(['a', 'a_primary_idx', 'a_x_idx', 'a_x_idx1', 'b']);
    await db.run('DROP VIEW a, b');
    expect(await names()).toEqual([]);
    expect(await db.run("SELECT 1 FROM mz_internal.mz_comments WHERE comment = 'doomed'")).toEqual([]);
  });
});

describe('stored SQL', () => {
  test('gives the dependencies: ids, array types and functions, but no CTE and no string', async () => {
    await db.run('CREATE TABLE t (a int)', 'CREATE TABLE u (a int)');
    await db.run(
      `CREATE VIEW v AS WITH u AS (SELECT * FROM t) SELECT count(*) AS n, '{1}'::int[] AS l, '[u1 AS "x"]' AS s FROM u`,
    );
    const used = await db.run(
      `SELECT r.name FROM mz_internal.mz_object_dependencies d JOIN mz_objects o ON o.id = d.object_id
       JOIN mz_objects r ON r.id = d.referenced_object_id WHERE o.name = 'v' ORDER BY 1`,
    );
    expect(used.flat().sort()).toEqual(['_int4', 'count', 't']);
  });

  test('follows a rename in views, and keeps the stale name in a subsource', async () => {
    await db.run("CREATE SOURCE s FROM POSTGRES CONNECTION pg (PUBLICATION 'pub') FOR TABLES (items)");
    await db.run(
      'CREATE VIEW v AS SELECT items.id FROM items',
      'ALTER SOURCE items RENAME TO goods',
      'ALTER SOURCE s RENAME TO s2',
    );
    expect(await stored('mz_views', 'v')).toBe(
      'CREATE VIEW "public"."v" AS SELECT "goods"."id" FROM [id AS "public"."goods"]',
    );
    expect(await stored('mz_sources', 'goods')).toContain('OF SOURCE [id AS "public"."s"]');
  });

  test('follows a schema swap, in which every reader keeps its input', async () => {
    await db.run(
      'CREATE SCHEMA blue',
      'CREATE SCHEMA green',
      'CREATE VIEW blue.v AS SELECT 1 AS n',
      'CREATE VIEW green.v AS SELECT 2 AS n',
    );
    await db.run('CREATE VIEW reader AS TABLE blue.v', 'ALTER SCHEMA blue SWAP WITH green');
    expect(await db.run('SELECT (TABLE reader), (TABLE blue.v)')).toEqual([[1, 2]]);
    expect(await stored('mz_views', 'reader')).toBe(
      'CREATE VIEW "public"."reader" AS TABLE [id AS "green"."v"]',
    );
  });

  test('of a source merges the column options of added subsources', async () => {
    await db.run(
      "CREATE SOURCE s FROM POSTGRES CONNECTION pg (PUBLICATION 'pub', EXCLUDE COLUMNS (items.tags)) FOR TABLES (items)",
    );
    await db.run('ALTER SOURCE s ADD SUBSOURCE orders WITH (TEXT COLUMNS (orders.state, orders.notes))');
    expect(await stored('mz_sources', 'orders')).toContain('TEXT COLUMNS = ("notes", "state")');
    expect(await stored('mz_sources', 's')).toContain('EXCLUDE COLUMNS = ("items"."tags")');
    expect(await db.run('SHOW SUBSOURCES ON s')).toEqual([
      ['items', 'subsource'],
      ['orders', 'subsource'],
      ['s_progress', 'progress'],
    ]);
  });

  test('of a replaced materialized view is the replacement’s, under the old id', async () => {
    const id = () => db.run("SELECT id FROM mz_materialized_views WHERE name = 'mv'");
    await db.run(
      'CREATE TABLE t (a int)',
      'INSERT INTO t VALUES (1)',
      'CREATE MATERIALIZED VIEW mv AS SELECT a FROM t',
      'CREATE VIEW v AS TABLE mv',
    );
    const before = await id();
    await db.run(
      'CREATE REPLACEMENT MATERIALIZED VIEW r FOR mv AS SELECT a + 1 AS a FROM t',
      'ALTER MATERIALIZED VIEW mv APPLY REPLACEMENT r',
    );
    expect([await id(), await names(), await db.run('TABLE v')]).toEqual([before, ['mv', 't', 'v'], [[2]]]);
  });
});

test('a secret’s value is in no relation and no error', async () => {
  await db.run(
    "CREATE SECRET a AS 'hunter2'",
    "CREATE SECRET b AS decode('aHVudGVyMg==', 'base64')",
    "ALTER SECRET a AS 'hunter3'",
  );
  expect(await db.refusal("CREATE SECRET c AS 'hunter2'::int")).not.toMatch(/hunter|accepted/);
  expect(await db.refusal("CREATE SECRET c AS 'hunter\\2'")).not.toMatch(/hunter|accepted/);
  expect(
    JSON.stringify([await db.run('TABLE mz_secrets'), await db.run('TABLE mz_audit_events')]),
  ).not.toContain('hunter');
});

test('temporary names are apart for each connection, and all are listed under schema 0', async () => {
  const other = await sandbox.connect({ database: db.database });
  await other.query('CREATE TEMP VIEW lease AS SELECT 1 AS n');
  await db.run('CREATE TEMP VIEW lease AS SELECT 2 AS n');
  const listed = () => db.run("SELECT schema_id FROM mz_views WHERE name = 'lease'");
  expect([await db.run('TABLE lease'), await listed()]).toEqual([[[2]], [['0'], ['0']]]);
  await other.query('DISCARD ALL');
  expect(await listed()).toEqual([['0']]);
  await other.end();
});

test('tables from a source count as tables, subsources as sources, and the source itself as neither', async () => {
  await sandbox.asSystem('ALTER SYSTEM SET max_sources = 1');
  await sandbox.asSystem('ALTER SYSTEM SET max_tables = 0');
  try {
    await db.run("CREATE SOURCE s FROM POSTGRES CONNECTION pg (PUBLICATION 'pub') FOR TABLES (items)");
    expect(await db.refusal('ALTER SOURCE s ADD SUBSOURCE items AS again')).toBe(
      'creating source would violate max_sources limit (desired: 2, limit: 1, current: 1)',
    );
    expect(await db.refusal('CREATE TABLE t FROM SOURCE s (REFERENCE items)')).toBe(
      'creating table would violate max_tables limit (desired: 1, limit: 0, current: 0)',
    );
  } finally {
    await sandbox.asSystem('ALTER SYSTEM RESET ALL');
  }
});

describe('privileges', () => {
  test('are needed step by step, and come through memberships', async () => {
    await db.run(
      'CREATE ROLE ana LOGIN',
      'CREATE ROLE analysts',
      'GRANT analysts TO ana',
      'CREATE TABLE t (a int)',
    );
    const ana = await sandbox.connect({ user: 'ana', database: db.database });
    const mv = 'CREATE MATERIALIZED VIEW mv AS TABLE t';
    await expect(ana.query(mv)).rejects.toMatchObject({
      code: '42501',
      message: `permission denied for SCHEMA "${db.database}.public"`,
    });
    await db.run('GRANT CREATE ON SCHEMA public TO analysts');
    await expect(ana.query(mv)).rejects.toMatchObject({
      detail: `The 'ana' role needs CREATE privileges on CLUSTER "quickstart"`,
    });
    await ana.query('CREATE VIEW v AS TABLE t');
    await expect(ana.query('TABLE v')).rejects.toThrow('permission denied for TABLE');
    await expect(ana.query('DROP TABLE t CASCADE')).rejects.toThrow(
      `must be owner of TABLE ${db.database}.public.t`,
    );
    await db.run('GRANT SELECT ON t TO analysts');
    expect((await ana.query('TABLE v')).rows).toEqual([]);
    await ana.end();
  });

  test('by default reach new relations, as far as they apply', async () => {
    await db.run(
      'CREATE ROLE reader',
      'ALTER DEFAULT PRIVILEGES FOR ALL ROLES IN SCHEMA public GRANT ALL ON TABLES TO reader',
    );
    await db.run('CREATE VIEW v AS SELECT 1');
    expect(await db.run("SHOW PRIVILEGES ON TABLES FOR reader WHERE name = 'v'")).toEqual([]);
    expect(await db.run("SHOW PRIVILEGES FOR reader WHERE name = 'v'")).toEqual([
      ['materialize', 'reader', db.database, 'public', 'v', 'view', 'SELECT'],
    ]);
  });

  test('a new owner gets the indexes and the progress, and not the exports', async () => {
    await db.run(
      'CREATE ROLE heir',
      "CREATE SOURCE s FROM POSTGRES CONNECTION pg (PUBLICATION 'pub') FOR TABLES (items)",
    );
    await db.run(
      'CREATE VIEW v AS TABLE items',
      'CREATE INDEX i ON v (id)',
      'ALTER SOURCE s OWNER TO heir',
      'ALTER VIEW v OWNER TO heir',
    );
    const owned = await db.run(
      "SELECT o.name FROM mz_objects o JOIN mz_roles r ON r.id = o.owner_id WHERE r.name = 'heir' ORDER BY 1",
    );
    expect(owned.flat()).toEqual(['i', 's', 's_progress', 'v']);
  });
});

test('Postgres’s own relations show the session’s database alone', async () => {
  await db.run('CREATE SCHEMA only_here');
  const sql = "SELECT nspname FROM pg_namespace WHERE nspname IN ('only_here', 'mz_catalog')";
  expect([(await db.run(sql)).length, await sandbox.query(sql)]).toEqual([2, [{ nspname: 'mz_catalog' }]]);
});

test.each([
  'max_tables = lots',
  'enable_rbac_checks = maybe',
  "sandbox_snapshot_delay = 'soon'",
  'no_such = 1',
])('ALTER SYSTEM SET %s is refused', (setting) =>
  expect(sandbox.asSystem(`ALTER SYSTEM SET ${setting}`)).rejects.toThrow(
    /requires a|invalid input|unrecognized/,
  ),
);

test('a managed cluster has the replicas that its options say', async () => {
  const replicas = () => db.run("SHOW CLUSTER REPLICAS WHERE cluster = 'sized'");
  await db.run(
    "CREATE CLUSTER sized (SIZE '25cc', REPLICATION FACTOR 2)",
    "ALTER CLUSTER sized SET (SIZE '50cc')",
  );
  expect(await replicas()).toEqual([
    ['sized', 'r1', '50cc', true, ''],
    ['sized', 'r2', '50cc', true, ''],
  ]);
  await db.run('ALTER CLUSTER sized SET (REPLICATION FACTOR 0)');
  expect(await replicas()).toEqual([]);
});

test('every kind of object shows in its relations, and every relation can be read', async () => {
  await sandbox.asSystem('ALTER SYSTEM SET max_aws_privatelink_connections = 1');
  await sandbox.asSystem('ALTER SYSTEM SET enable_refresh_every_mvs = true');
  await db.run(
    "CREATE SECRET pw AS 'x'",
    "CREATE CONNECTION ssh TO SSH TUNNEL (HOST 'bastion', USER u, PORT 22)",
    'ALTER CONNECTION ssh ROTATE KEYS',
    "CREATE CONNECTION link TO AWS PRIVATELINK (SERVICE NAME 'svc', AVAILABILITY ZONES ('use1-az1'))",
    "CREATE CONNECTION aws TO AWS (ACCESS KEY ID 'id', SECRET ACCESS KEY SECRET pw)",
    "CREATE CONNECTION k2 TO KAFKA (BROKERS ('broker:1' USING SSH TUNNEL ssh, 'broker:2' USING AWS PRIVATELINK link (PORT 1)))",
    "CREATE CONNECTION csr TO CONFLUENT SCHEMA REGISTRY (URL 'http://broker', USERNAME 'u', PASSWORD SECRET pw)",
    "CREATE CONNECTION ice TO ICEBERG CATALOG (CATALOG TYPE 's3tablesrest', URL 'https://ice/', WAREHOUSE 'w', AWS CONNECTION aws)",
    "CREATE CONNECTION my TO MYSQL (HOST 'db', USER u, PASSWORD SECRET pw, SSH TUNNEL ssh)",
    "CREATE CONNECTION ms TO SQL SERVER (HOST 'db', DATABASE shop, USER u, PASSWORD SECRET pw, AWS PRIVATELINK link)",
    'CREATE SOURCE s_my FROM MYSQL CONNECTION my FOR TABLES (other.items AS my_items)',
    'CREATE SOURCE s_ms FROM SQL SERVER CONNECTION ms',
    'CREATE TABLE ms_items FROM SOURCE s_ms (REFERENCE other.items)',
    "CREATE SOURCE s_k FROM KAFKA CONNECTION k (TOPIC 'web.clicks', START TIMESTAMP 0)",
    'CREATE TABLE clicks FROM SOURCE s_k KEY FORMAT TEXT VALUE FORMAT JSON ENVELOPE UPSERT',
    "CREATE SOURCE hook FROM WEBHOOK BODY FORMAT JSON CHECK (WITH (HEADERS, SECRET pw) headers->'key' = pw)",
    'CREATE TABLE hook_table FROM WEBHOOK BODY FORMAT TEXT',
    'CREATE TYPE m AS MAP (KEY TYPE = text, VALUE TYPE = int4)',
    "CREATE MATERIALIZED VIEW mv WITH (REFRESH EVERY '1 day', REFRESH AT CREATION) AS SELECT id FROM ms_items",
    'CREATE INDEX i ON mv (id, id + 1)',
    "CREATE SINK to_k FROM mv INTO KAFKA CONNECTION k (TOPIC 'o') FORMAT AVRO USING CONFLUENT SCHEMA REGISTRY CONNECTION csr ENVELOPE DEBEZIUM",
    'ALTER SINK to_k SET FROM ms_items',
    "CREATE SINK to_ice FROM mv INTO ICEBERG CATALOG CONNECTION ice (NAMESPACE 'n', TABLE 't') USING AWS CONNECTION aws KEY (id) NOT ENFORCED MODE UPSERT WITH (COMMIT INTERVAL '1m')",
    "CREATE NETWORK POLICY office (RULES (desk (action = 'allow', direction = 'ingress', address = '10.0.0.0/8')))",
  );
  expect(
    await db.run(
      `SELECT name, type, envelope_type FROM mz_sources WHERE ${inThisDatabase} ORDER BY id LIKE 'u%', oid`,
    ),
  ).toEqual([
    ['s_my_progress', 'progress', null],
    ['s_my', 'mysql', null],
    ['my_items', 'subsource', null],
    ['s_ms', 'sql-server', null],
    ['s_k', 'kafka', null],
    ['hook', 'webhook', null],
  ]);
  expect(
    await db.run(
      'SELECT topic, envelope_type, key_format, value_format FROM mz_internal.mz_kafka_source_tables',
    ),
  ).toEqual([['web.clicks', 'upsert', 'text', 'json']]);
  expect(await db.run('SELECT schema_name, table_name FROM mz_internal.mz_sql_server_source_tables')).toEqual(
    [['other', 'items']],
  );
  expect(
    await db.run('SELECT on_position::int, on_expression FROM mz_index_columns ORDER BY index_position'),
  ).toEqual([
    [1, null],
    [null, 'id + 1'],
  ]);
  expect(await db.run('SHOW COLUMNS FROM ms_items')).toEqual([['id', true, 'bigint', '']]);

  const relations = await db.run(
    "SELECT s.name || '.' || r.name FROM mz_relations r JOIN mz_schemas s ON s.id = r.schema_id WHERE r.id LIKE 's%'",
  );
  expect(relations.length).toBeGreaterThan(80);
  for (const [relation] of relations)
    expect([relation, await db.refusal(`SELECT * FROM ${relation}`)]).toEqual([relation, 'accepted']);
  const kinds =
    'DATABASES,SCHEMAS,ROLES,CLUSTERS,CONNECTIONS,SECRETS,SOURCES,TABLES,VIEWS,MATERIALIZED VIEWS,INDEXES,SINKS,TYPES,NETWORK POLICIES,ROLE MEMBERSHIP,DEFAULT PRIVILEGES,CREATE CLUSTER quickstart,REDACTED CREATE CONNECTION k2';
  for (const kind of kinds.split(','))
    expect([kind, await db.refusal(`SHOW ${kind}`)]).toEqual([kind, 'accepted']);
  expect(await db.run("SHOW SINKS LIKE '%ice'")).toEqual([['to_ice', 'iceberg', 'quickstart', '']]);
});
