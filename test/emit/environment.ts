import type { Materialize } from '../support/materialize';
import { canRun } from '../support/needs';
import { REAL } from '../support/real/settings';

const CONNECTIONS = `
  CREATE ROLE analysts;
  CREATE CLUSTER ingest (SIZE '25cc');
  CREATE SCHEMA raw;
  CREATE SECRET password AS 'hunter2';
  CREATE CONNECTION pg TO POSTGRES (HOST 'pg.example.com', DATABASE shop, USER app, PASSWORD SECRET password);
  CREATE CONNECTION my TO MYSQL (HOST 'mysql.example.com', PORT ${REAL ? 3306 : 3307}, USER app, PASSWORD SECRET password);
  CREATE CONNECTION ms TO SQL SERVER (HOST 'mssql.example.com', DATABASE shop, USER app, PASSWORD SECRET password);
  CREATE CONNECTION kafka TO KAFKA (BROKER 'kafka.example.com:9092', SECURITY PROTOCOL PLAINTEXT)`;

/** Sources of every connector in the old syntax, and what reads them. */
const LEGACY = `
  CREATE SOURCE raw.shop IN CLUSTER ingest
    FROM POSTGRES CONNECTION pg (PUBLICATION 'shop', TEXT COLUMNS (orders.note), EXCLUDE COLUMNS (items.extra))
    FOR TABLES (orders AS raw.orders, items AS public."Line Items");
  CREATE SOURCE raw.accounts FROM MYSQL CONNECTION my (EXCLUDE COLUMNS (shop.users.extra))
    FOR TABLES (shop.users AS raw.people) EXPOSE PROGRESS AS raw.binlog;
  CREATE SOURCE raw.depot FROM SQL SERVER CONNECTION ms FOR TABLES (dbo.stock AS raw.stock);
  CREATE SOURCE clicks IN CLUSTER ingest FROM KAFKA CONNECTION kafka (TOPIC 'clicks')
    KEY FORMAT TEXT VALUE FORMAT JSON INCLUDE OFFSET AS at ENVELOPE UPSERT;
  CREATE SCHEMA demo;
  CREATE SOURCE demo.auction FROM LOAD GENERATOR AUCTION (TICK INTERVAL '1h') FOR ALL TABLES;
  CREATE SOURCE demo.ticks FROM LOAD GENERATOR COUNTER (TICK INTERVAL '1h') EXPOSE PROGRESS AS demo.ticks_progress;
  CREATE VIEW lag AS SELECT lsn FROM raw.shop_progress;
  CREATE VIEW spend AS
    SELECT o.id, upper(o.note) AS note, count(*)::int AS lines, extract(year FROM DATE '2020-01-01') AS year
    FROM raw.orders o JOIN "Line Items" i ON i.id = o.id WHERE o.id <> 0 GROUP BY o.id, o.note;
  CREATE MATERIALIZED VIEW totals IN CLUSTER ingest WITH (ASSERT NOT NULL id, RETAIN HISTORY FOR '1h') AS
    SELECT id, lines, (SELECT count(*) FROM clicks) AS visits FROM spend;
  CREATE MATERIALIZED VIEW daily WITH (REFRESH AT CREATION, REFRESH EVERY '1 day') AS SELECT count(*) FROM demo.bids;
  CREATE INDEX totals_by_id ON totals (id, lines + 1);
  CREATE INDEX orders_by_id ON raw.orders (id);
  CREATE DEFAULT INDEX ON clicks;
  CREATE SINK feed FROM totals INTO KAFKA CONNECTION kafka (TOPIC 'events') KEY (id) NOT ENFORCED FORMAT JSON ENVELOPE UPSERT;
  COMMENT ON SOURCE clicks IS 'Page views';
  COMMENT ON SOURCE raw.shop IS 'The shop''s Postgres';
  COMMENT ON COLUMN totals.lines IS 'How many';
  GRANT SELECT ON raw.orders, clicks, totals TO analysts`;

/** The kinds that are no part of a pipeline. */
const OTHERS = `
  CREATE ROLE ann;
  CREATE DATABASE lab;
  CREATE SCHEMA lab.drafts;
  CREATE CLUSTER manual REPLICAS ();
  CREATE CLUSTER REPLICA manual.r1 (SIZE '25cc');
  CREATE CLUSTER nightly (SIZE '25cc', SCHEDULE = ON REFRESH (HYDRATION TIME ESTIMATE = '10 minutes'));
  CREATE NETWORK POLICY office (RULES (desk (ACTION = 'allow', DIRECTION = 'ingress', ADDRESS = '192.0.2.0/24')));
  CREATE TYPE ids AS LIST (ELEMENT TYPE = int4);
  CREATE TABLE lab.drafts.notes (id int NOT NULL, body varchar(20) DEFAULT 'none', seen materialize.public.ids);
  CREATE VIEW lab.public.spend AS SELECT id FROM lab.drafts.notes;
  CREATE CONNECTION tunnel TO SSH TUNNEL (HOST 'bastion.example.com', USER 'tunnel', PORT 22);
  CREATE CONNECTION registry TO CONFLUENT SCHEMA REGISTRY (URL 'http://registry.example.com:8081');
  CREATE CONNECTION aws TO AWS (REGION 'us-east-1', ACCESS KEY ID 'key', SECRET ACCESS KEY SECRET password) WITH (VALIDATE = false);
  CREATE SECRET lab.drafts.account AS '{"token_uri": "https://oauth2.googleapis.com/token"}';
  CREATE CONNECTION lab.drafts.gcp TO GCP (SERVICE ACCOUNT KEY = SECRET lab.drafts.account) WITH (VALIDATE = false);
  CREATE CONNECTION lab.drafts.glue TO AWS GLUE SCHEMA REGISTRY (AWS CONNECTION = aws, REGISTRY = 'r') WITH (VALIDATE = false);
  CREATE CONNECTION link TO AWS PRIVATELINK (SERVICE NAME 'com.amazonaws.vpce.us-east-1.vpce-svc-0e123abc', AVAILABILITY ZONES ('use1-az1'));
  CREATE CONNECTION lake TO ICEBERG CATALOG (CATALOG TYPE = 's3tablesrest', URL = 'https://iceberg.example.com/iceberg', WAREHOUSE = 'lake', AWS CONNECTION = aws) WITH (VALIDATE = false);
  CREATE SINK archive FROM totals INTO ICEBERG CATALOG CONNECTION lake (NAMESPACE = 'shop', TABLE = 'totals')
    USING AWS CONNECTION aws KEY (id) NOT ENFORCED MODE UPSERT WITH (COMMIT INTERVAL = '1m');
  CREATE SOURCE hook FROM WEBHOOK BODY FORMAT JSON INCLUDE HEADER 'x-id' AS id
    CHECK (WITH (HEADERS, SECRET password AS key) constant_time_eq(headers->'key', key));
  CREATE TABLE hook_table FROM WEBHOOK BODY FORMAT TEXT;
  COMMENT ON COLUMN lab.drafts.notes.id IS 'The key';
  GRANT analysts TO ann;
  ALTER ROLE ann SET cluster = 'ingest';
  GRANT USAGE ON CLUSTER ingest, quickstart TO analysts;
  GRANT USAGE ON DATABASE lab TO analysts;
  GRANT USAGE ON SCHEMA lab.drafts TO PUBLIC;
  GRANT USAGE ON CONNECTION pg TO ann;
  GRANT USAGE ON SECRET password TO ann;
  GRANT USAGE ON TYPE ids TO ann;
  GRANT SELECT ON hook, spend TO ann;
  GRANT INSERT ON lab.drafts.notes TO ann;
  ALTER DEFAULT PRIVILEGES FOR ROLE materialize IN SCHEMA lab.drafts GRANT SELECT ON TABLES TO analysts;
  ALTER DEFAULT PRIVILEGES FOR ROLE materialize IN DATABASE lab GRANT USAGE ON SCHEMAS TO analysts;
  ${['TYPES', 'SECRETS', 'CONNECTIONS', 'DATABASES', 'CLUSTERS']
    .map((kind) => `ALTER DEFAULT PRIVILEGES FOR ROLE materialize GRANT USAGE ON ${kind} TO ann`)
    .join(';\n')}`;

const FEATURES = [
  'load_generator_counter',
  'logical_compaction_window',
  'refresh_every_mvs',
  'cluster_schedule_refresh',
];

export async function runAll(sandbox: Materialize, script: string) {
  for (const sql of script.split(/;\n/).filter(canRun)) await sandbox.query(sql);
}

export async function buildConnections(sandbox: Materialize) {
  for (const feature of FEATURES) await sandbox.asSystem(`ALTER SYSTEM SET enable_${feature} = true`);
  await runAll(sandbox, CONNECTIONS);
}

export async function buildLegacy(sandbox: Materialize) {
  await buildConnections(sandbox);
  await runAll(sandbox, LEGACY);
}

export async function buildOtherKinds(sandbox: Materialize) {
  await sandbox.asSystem('ALTER SYSTEM SET max_aws_privatelink_connections = 5');
  await runAll(sandbox, OTHERS);
  await sandbox.asSystem('GRANT CREATEDB ON SYSTEM TO ann');
  await sandbox.asSystem('ALTER VIEW lab.public.spend OWNER TO ann');
}

/** Tables on old-syntax sources, beside a source in the new syntax. The server could not migrate these. */
export const MIXED = `
  CREATE TABLE raw.refunds FROM SOURCE raw.shop (REFERENCE public.refunds);
  CREATE TABLE click_bytes FROM SOURCE clicks (REFERENCE clicks) FORMAT BYTES;
  CREATE SOURCE modern FROM POSTGRES CONNECTION pg (PUBLICATION 'shop');
  CREATE TABLE raw.items FROM SOURCE modern (REFERENCE public.items) WITH (TEXT COLUMNS (note))`;

export const UNMIXED = 'DROP TABLE raw.refunds;\nDROP TABLE click_bytes';
