const TABLE = 'CREATE TABLE t (a int, b text)';
const VIEW = 'CREATE VIEW v AS SELECT a FROM t';
const MV = 'CREATE MATERIALIZED VIEW mv AS SELECT a FROM t';
const pg = (rest: string, publication = 'pub') =>
  `CREATE SOURCE s FROM POSTGRES CONNECTION pg (PUBLICATION '${publication}'${rest}`;
const OLD = pg(') FOR TABLES (items)');
const NEW = pg(')');
const KAFKA = "CREATE SOURCE c FROM KAFKA CONNECTION k (TOPIC 'web.clicks')";
const sink = (from: string, rest: string) =>
  `CREATE SINK out FROM ${from} INTO KAFKA CONNECTION k (TOPIC 'out') ${rest}`;
const invalid = (problem: string) => `POSTGRES source validation: ${problem}`;

/** Each case is its setup, then the statement that is refused, then the server's words. */
export const REFUSALS: string[][] = [
  ['CREATE VIEW v AS SELECT * FROM nope', "unknown catalog item 'nope'"],
  ['CREATE VIEW nope.v AS SELECT 1', "unknown schema 'nope'"],
  ['CREATE VIEW nope.public.v AS SELECT 1', "unknown database 'nope'"],
  ['CREATE MATERIALIZED VIEW v IN CLUSTER nope AS SELECT 1', "unknown cluster 'nope'"],
  ['CREATE TABLE t (a nope)', 'type "nope" does not exist'],
  ['CREATE VIEW v AS SELECT nope(1)', 'function "nope" does not exist'],
  ['CREATE SCHEMA public', "schema 'public' already exists"],
  ['CREATE SCHEMA mz_x', "unacceptable schema name 'mz_x'"],
  [TABLE, VIEW, VIEW, 'view "DB.public.v" already exists'],
  ['CREATE VIEW v AS SELECT 1 AS a, 2 AS a', 'column "a" specified more than once'],
  ['CREATE VIEW v AS SELECT * FROM mz_internal.mz_comments', 'cannot create view with unstable dependencies'],
  ['CREATE TEMP TABLE t (a int)', VIEW, "non-temporary items cannot depend on temporary item 't'"],
  ['CREATE TEMP VIEW public.v AS SELECT 1', 'cannot create temporary item in non-temporary schema'],
  [
    'CREATE TABLE t (a int PRIMARY KEY)',
    'CREATE TABLE with a primary key or unique constraint is not supported',
  ],
  [
    TABLE,
    `COMMENT ON TABLE t IS '${'é'.repeat(513)}'`,
    'provided comment was 1026 bytes long, max size is 1024 bytes',
  ],

  ['CREATE MATERIALIZED VIEW m AS SELECT now()', 'cannot materialize call to current_timestamp'],
  [
    'CREATE VIEW v AS SELECT current_user AS who',
    'CREATE VIEW w AS TABLE v',
    'CREATE DEFAULT INDEX ON w',
    'cannot materialize call to current_user',
  ],
  [TABLE, 'CREATE INDEX ON t (mz_now())', 'cannot materialize call to mz_now'],

  [TABLE, MV, 'DROP TABLE t', 'cannot drop table "t": still depended upon by materialized view "mv"'],
  [
    TABLE,
    VIEW,
    'CREATE VIEW w AS TABLE v',
    'CREATE OR REPLACE VIEW v AS SELECT 1',
    'cannot drop view "v": still depended upon by view "w"',
  ],
  [TABLE, 'DROP SOURCE IF EXISTS t', 't is a table not a source'],
  [TABLE, MV, 'DROP VIEW mv', 'mv is not a view'],
  ['DROP SCHEMA public', "schema 'DB.public' cannot be dropped without CASCADE while it contains objects"],
  ['DROP TABLE mz_tables', 'cannot drop table mz_tables because it is required by the database system'],
  [OLD, 'DROP SOURCE s', 'cannot drop source "s": still depended upon by source "items"'],
  [OLD, 'DROP SOURCE s_progress', 'cannot drop source "s_progress": still depended upon by source "s"'],
  [
    'CREATE TYPE l AS LIST (ELEMENT TYPE = int4)',
    'CREATE TABLE t (a l)',
    'DROP TYPE l',
    'cannot drop type "l": still depended upon by table "t"',
  ],

  [TABLE, VIEW, 'ALTER VIEW v RENAME TO t', "catalog item 't' already exists"],
  [
    TABLE,
    'CREATE VIEW v AS WITH t AS (SELECT * FROM t) SELECT * FROM t',
    'ALTER TABLE t RENAME TO u',
    'renaming conflict: in DB.public.v, which uses DB.public.t, "t" potentially used ambiguously as item and',
  ],
  [
    TABLE,
    VIEW,
    'ALTER TABLE t RENAME TO a',
    'renaming conflict: in DB.public.v, which uses DB.public.t, found reference to "a"',
  ],
  [TABLE, VIEW, 'ALTER VIEW v RENAME TO a', 'renaming conflict: in DB.public.v, found reference to "a"'],

  [pg(') FOR TABLES (nope)'), 'reference to nope not found in source'],
  [
    pg(') FOR TABLES (items)', 'wide'),
    'reference items is ambiguous, consider specifying an additional layer of qualification',
  ],
  [pg(') FOR TABLES (public.items, other.items)', 'wide'), 'multiple subsources would be named items'],
  [pg(') FOR TABLES (items AS a, items AS b)'), 'multiple subsources refer to table shop.public.items'],
  [pg(') FOR SCHEMAS (nope)'), 'no tables found in referenced schemas: "nope"'],
  [pg(') FOR ALL TABLES'), invalid('referenced tables use unsupported types')],
  [pg(') FOR TABLES (partial)', 'wide'), invalid('referenced items not tables with REPLICA IDENTITY FULL')],
  [pg(')', 'nothing'), invalid('PUBLICATION nothing is empty')],
  [pg(", DETAILS 'ab')"), invalid('CREATE SOURCE specifies DETAILS option')],
  [
    pg(', TEXT COLUMNS (orders.state))'),
    invalid('TEXT COLUMNS option is unnecessary when no tables are added'),
  ],
  [
    pg(', TEXT COLUMNS (orders.state)) FOR TABLES (items)'),
    invalid('TEXT COLUMNS refers to table not currently being added'),
  ],
  [
    pg(', TEXT COLUMNS (orders.x)) FOR ALL TABLES'),
    'invalid TEXT COLUMNS option value: column "orders.x" does not exist',
  ],
  [
    pg(', TEXT COLUMNS (orders.state, public.orders.state)) FOR ALL TABLES'),
    'invalid TEXT COLUMNS option value: unexpected multiple references to shop.public.orders.state',
  ],
  [
    NEW,
    'CREATE TABLE o FROM SOURCE s (REFERENCE orders) WITH (TEXT COLUMNS (state), EXCLUDE COLUMNS (state))',
    invalid('duplicated column name references: ["state"]'),
  ],
  [NEW, 'CREATE TABLE o FROM SOURCE s', invalid('missing TABLES specification')],
  [NEW, 'CREATE TABLE o (x) FROM SOURCE s (REFERENCE items)', 'columns cannot be named for Postgres sources'],
  [OLD, 'CREATE TABLE o FROM SOURCE items (REFERENCE items)', 'cannot ALTER this type of source'],
  [OLD, 'ALTER SOURCE s ADD SUBSOURCE items', "catalog item 'items' already exists"],
  [
    OLD,
    'ALTER SOURCE s DROP SUBSOURCE items',
    'ALTER SOURCE...DROP SUBSOURCE no longer supported; use DROP SOURCE',
  ],
  [KAFKA, 'ALTER SOURCE c ADD SUBSOURCE x', 'source c does not support ALTER SOURCE.'],
  [
    `${KAFKA} FOR ALL TABLES`,
    'KAFKA source validation: FOR ALL TABLES is only valid for multi-output sources',
  ],
  [
    "CREATE SOURCE s FROM POSTGRES CONNECTION k (PUBLICATION 'pub')",
    invalid('DB.public.k is not a POSTGRES CONNECTION'),
  ],
  [NEW, pg(') FOR TABLES (absent)'), 'reference to absent not found in source'],
  ['CREATE SOURCE g FROM LOAD GENERATOR AUCTION (UP TO -1)', 'invalid UP TO: invalid unsigned numeric value'],
  [
    "CREATE SOURCE g FROM LOAD GENERATOR AUCTION (TICK INTERVAL '-1s')",
    'invalid TICK INTERVAL: cannot convert negative interval to duration',
  ],
  ['CREATE VIEW v AS SELECT * FROM (SHOW TABLES)', 'SHOW commands are not allowed in views'],
  ['CREATE SOURCE g FROM LOAD GENERATOR CLOCK', 'Create a LOAD GENERATOR CLOCK is not available'],
  [
    'CREATE SOURCE g FROM LOAD GENERATOR AUCTION (SCALE FACTOR 1)',
    'AUCTION load generators do not support SCALE FACTOR values',
  ],
  [
    NEW,
    "ALTER SOURCE s SET (TIMESTAMP INTERVAL '500ms')",
    'invalid timestamp interval of 500ms, must be in the range [1000ms, 1000ms]',
  ],
  [NEW, "ALTER SOURCE s SET (RETAIN HISTORY FOR '1h')", 'RETAIN HISTORY is not available'],

  ["CREATE CONNECTION c TO POSTGRES (HOST 'db', USER mz)", 'DATABASE option is required'],
  [
    "CREATE CONNECTION c TO POSTGRES (HOST 'db', DATABASE d, USER u, PASSWORD 'plain')",
    'invalid PASSWORD: must provide a secret value',
  ],
  [
    "CREATE CONNECTION c TO KAFKA (BROKER 'broker', HOST 'h')",
    'KAFKA connections do not support HOST values',
  ],
  ["CREATE CONNECTION c TO KAFKA (BROKER 'broker', SSH TUNNEL pg)", 'DB.public.pg is not an SSH connection'],
  [
    "CREATE CONNECTION c TO AWS (REGION 'r')",
    'must specify either ASSUME ROLE ARN or ACCESS KEY ID and SECRET ACCESS KEY',
  ],
  ["ALTER CONNECTION k SET (PROGRESS TOPIC 'p')", 'cannot ALTER KAFKA option PROGRESS TOPIC'],
  ['ALTER CONNECTION pg DROP (HOST)', 'HOST option is required'],

  [TABLE, VIEW, sink('v', 'FORMAT JSON ENVELOPE DEBEZIUM'), 'view v cannot be exported as a sink'],
  [TABLE, sink('t', 'FORMAT JSON ENVELOPE UPSERT'), 'upsert sinks must specify a key'],
  [TABLE, sink('t', 'KEY (a) FORMAT JSON ENVELOPE UPSERT'), 'upsert key could not be validated as unique'],
  [
    TABLE,
    MV,
    'CREATE REPLACEMENT MATERIALIZED VIEW r FOR mv AS SELECT b FROM t',
    'replacement schema differs from target schema',
  ],
  [
    TABLE,
    MV,
    'CREATE REPLACEMENT MATERIALIZED VIEW r FOR mv AS SELECT a FROM t',
    'CREATE VIEW v AS TABLE r',
    'replacement materialized view r cannot be depended upon',
  ],

  ["CREATE CLUSTER c (SIZE 'huge')", 'unknown cluster replica size huge'],
  [
    "CREATE CLUSTER c (SIZE '25cc', REPLICATION FACTOR 6)",
    'creating cluster replica would violate max_replicas_per_cluster limit (desired: 6, limit: 5, current: 0)',
  ],
  ["CREATE CLUSTER REPLICA quickstart.r2 (SIZE '25cc')", 'cannot modify managed cluster quickstart'],
  [
    TABLE,
    MV,
    'DROP CLUSTER quickstart',
    'cannot drop cluster "quickstart" because other objects depend on it',
  ],
  [
    'CREATE ROLE used',
    'GRANT USAGE ON SCHEMA public TO used',
    'DROP ROLE used',
    'role "used" cannot be dropped because some objects depend on it',
  ],
  [
    'CREATE ROLE r1',
    'CREATE ROLE r2',
    'GRANT r1 TO r2',
    'GRANT r2 TO r1',
    'role "r2" is a member of role "r1"',
  ],
  ['GRANT SELECT ON SCHEMA public TO PUBLIC', 'invalid privilege types SELECT for SCHEMA "DB.public"'],
  ['ALTER SYSTEM SET force_source_table_syntax = true', 'permission denied to alter system'],
];
