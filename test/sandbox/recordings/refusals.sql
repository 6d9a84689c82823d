-- Recorded on Materialize v26.39.0-dev.0.
-- Statements that the server refuses, in its own words.
CREATE CLUSTER idle (SIZE '25cc', REPLICATION FACTOR 0)
SET cluster = idle
CREATE TABLE t (a int, b text)
CREATE VIEW v AS SELECT a FROM t
CREATE MATERIALIZED VIEW mv AS SELECT a FROM t

-- Names
CREATE VIEW x AS SELECT * FROM nope
  error XX000: unknown catalog item 'nope'
CREATE VIEW nope.x AS SELECT 1
  error XX000: unknown schema 'nope'
CREATE VIEW nope.public.x AS SELECT 1
  error XX000: unknown database 'nope'
CREATE MATERIALIZED VIEW x IN CLUSTER nope AS SELECT 1
  error XX000: unknown cluster 'nope'
CREATE TABLE x (a nope)
  error XX000: type "nope" does not exist
CREATE VIEW x AS SELECT nope(1)
  error XX000: function "nope" does not exist
CREATE SCHEMA public
  error XX000: schema 'public' already exists
CREATE SCHEMA mz_x
  error XX000: unacceptable schema name 'mz_x'
CREATE VIEW v AS SELECT a FROM t
  error XX000: view "materialize.public.v" already exists
CREATE VIEW x AS SELECT 1 AS a, 2 AS a
  error XX000: column "a" specified more than once
CREATE VIEW x (one) AS SELECT a, b FROM t
  error XX000: view materialize.public.x definition names 1 column, but view materialize.public.x has 2 columns
CREATE VIEW x (one, two, three) AS SELECT a, b FROM t
  error XX000: view materialize.public.x definition names 3 columns, but view materialize.public.x has 2 columns
CREATE VIEW x AS SELECT * FROM mz_internal.mz_comments
  error 0A000: cannot use wildcard expansions or NATURAL JOINs in a view that depends on system objects
CREATE VIEW x AS SELECT * FROM (SHOW TABLES)
  error XX000: SHOW commands are not allowed in views
CREATE VIEW x AS SELECT $1::int
  error 42P02: views cannot have parameters
CREATE TEMP TABLE fleeting (a int)
CREATE VIEW x AS SELECT a FROM fleeting
  error XX000: non-temporary items cannot depend on temporary item 'fleeting'
DROP TABLE fleeting
CREATE TEMP VIEW public.x AS SELECT 1
  error XX000: cannot create temporary item in non-temporary schema
CREATE TABLE x (a int PRIMARY KEY)
  error XX000: CREATE TABLE with a primary key or unique constraint is not supported
COMMENT ON TABLE t IS 'ééééééééééééééééééééééééééééééééééééééééééééééééééééééééééééééééééééééééééééééééééééééééééééééééééééééééééééééééééééééééééééééééééééééééééééééééééééééééééééééééééééééééééééééééééééééééééééééééééééééééééééééééééééééééééééééééééééééééééééééééééééééééééééééééééééééééééééééééééééééééééééééééééééééééééééééééééééééééééééééééééééééééééééééééééééééééééééééééééééééééééééééééééééééééééééééééééééééééééééééééééééééééééééééééééééééééééééééééééééééééééééééééééééééééééééééééééééééééééééééééééééééééééééééééééééééééééééééééé'
  error XX000: provided comment was 1026 bytes long, max size is 1024 bytes

-- What cannot be materialized
CREATE MATERIALIZED VIEW x AS SELECT now()
  error 0A000: cannot materialize call to current_timestamp
CREATE VIEW who AS SELECT current_user AS name
CREATE VIEW whom AS TABLE who
CREATE DEFAULT INDEX ON whom
  error 0A000: cannot materialize call to current_user
CREATE INDEX ON t (mz_now())
  error 0A000: cannot materialize call to mz_now

-- Drops
DROP VIEW who
  error XX000: cannot drop view "who": still depended upon by view "whom"
CREATE OR REPLACE VIEW who AS SELECT 1
  error XX000: cannot drop view "who": still depended upon by view "whom"
DROP VIEW who, whom
DROP TABLE t
  error XX000: cannot drop table "t": still depended upon by view "v"
DROP SOURCE IF EXISTS t
  error XX000: t is a table not a source
DROP VIEW mv
  error XX000: mv is not a view
-- The sandbox differs: it checks ownership before it looks at the contents.
DROP SCHEMA public
  error XX000: schema 'materialize.public' cannot be dropped without CASCADE while it contains objects
-- The sandbox differs: all its system relations are tables.
DROP TABLE mz_tables
  error XX000: mz_tables is a materialized view not a table
DROP CLUSTER idle
  error XX000: cannot drop cluster "idle" because other objects depend on it
CREATE TYPE l AS LIST (ELEMENT TYPE = int4)
CREATE TABLE lists (a l)
DROP TYPE l
  error XX000: cannot drop type "l": still depended upon by table "lists"

-- Renames
ALTER VIEW v RENAME TO t
  error XX000: catalog item 't' already exists
ALTER TABLE t RENAME TO a
  error XX000: renaming conflict: in materialize.public.v, which uses materialize.public.t, found reference to "a"; cannot rename "t" to any identity used in any existing view definitions
ALTER VIEW v RENAME TO a
  error XX000: renaming conflict: in materialize.public.v, found reference to "a"; cannot rename "v" to any identity used in any existing view definitions
CREATE VIEW shadow AS WITH t AS (SELECT * FROM t) SELECT * FROM t
ALTER TABLE t RENAME TO u
  error XX000: renaming conflict: in materialize.public.shadow, which uses materialize.public.t, "t" potentially used ambiguously as item and database, schema, or function

-- Connections
CREATE CONNECTION pg TO POSTGRES (HOST 'db.test', DATABASE shop, USER postgres)
CREATE CONNECTION k TO KAFKA (BROKER 'kafka.test:9092', SECURITY PROTOCOL PLAINTEXT)
CREATE CONNECTION x TO POSTGRES (HOST 'db.test', USER postgres)
  error XX000: DATABASE option is required
CREATE CONNECTION x TO POSTGRES (HOST 'db.test', DATABASE shop, USER postgres, PASSWORD 'plain')
  error XX000: invalid PASSWORD: must provide a secret value
CREATE CONNECTION x TO KAFKA (BROKER 'kafka.test:9092', HOST 'kafka.test')
  error XX000: KAFKA connections do not support HOST values
-- The sandbox differs: it gives the whole name.
CREATE CONNECTION x TO KAFKA (BROKER 'kafka.test:9092', SSH TUNNEL pg)
  error XX000: pg is not an SSH connection
CREATE CONNECTION x TO AWS (REGION 'r')
  error XX000: must specify either ASSUME ROLE ARN or ACCESS KEY ID and SECRET ACCESS KEY
ALTER CONNECTION k SET (PROGRESS TOPIC 'p')
  error XX000: cannot ALTER KAFKA option PROGRESS TOPIC
-- The sandbox differs: it refuses this in the words of CREATE CONNECTION.
ALTER CONNECTION pg DROP (HOST)
  error 0A000: invalid ALTER CONNECTION: HOST option is required

-- Sources
CREATE SOURCE x FROM POSTGRES CONNECTION pg (PUBLICATION 'odd') FOR TABLES (nope)
  error XX000: reference to nope not found in source
CREATE SOURCE x FROM POSTGRES CONNECTION pg (PUBLICATION 'wide') FOR TABLES (items)
  error XX000: reference items is ambiguous, consider specifying an additional layer of qualification
CREATE SOURCE x FROM POSTGRES CONNECTION pg (PUBLICATION 'wide') FOR TABLES (public.items, odd.items)
  error XX000: multiple subsources would be named items
CREATE SOURCE x FROM POSTGRES CONNECTION pg (PUBLICATION 'odd') FOR TABLES (items AS a, items AS b)
  error XX000: multiple subsources refer to table shop.public.items
CREATE SOURCE x FROM POSTGRES CONNECTION pg (PUBLICATION 'odd') FOR SCHEMAS (nope)
  error XX000: no tables found in referenced schemas: "nope"
CREATE SOURCE x FROM POSTGRES CONNECTION pg (PUBLICATION 'odd') FOR ALL TABLES
  error XX000: POSTGRES source validation: referenced tables use unsupported types
CREATE SOURCE x FROM POSTGRES CONNECTION pg (PUBLICATION 'wide') FOR TABLES (partial)
  error XX000: POSTGRES source validation: referenced items not tables with REPLICA IDENTITY FULL
CREATE SOURCE x FROM POSTGRES CONNECTION pg (PUBLICATION 'nothing')
  error XX000: POSTGRES source validation: PUBLICATION nothing is empty
CREATE SOURCE x FROM POSTGRES CONNECTION pg (PUBLICATION 'odd', DETAILS 'ab')
  error XX000: POSTGRES source validation: CREATE SOURCE specifies DETAILS option
CREATE SOURCE x FROM POSTGRES CONNECTION pg (PUBLICATION 'odd', TEXT COLUMNS (tickets.state))
  error XX000: POSTGRES source validation: TEXT COLUMNS option is unnecessary when no tables are added
CREATE SOURCE x FROM POSTGRES CONNECTION pg (PUBLICATION 'odd', TEXT COLUMNS (tickets.state)) FOR TABLES (items)
  error XX000: POSTGRES source validation: TEXT COLUMNS refers to table not currently being added
CREATE SOURCE x FROM POSTGRES CONNECTION pg (PUBLICATION 'odd', TEXT COLUMNS (tickets.nope)) FOR ALL TABLES
  error XX000: invalid TEXT COLUMNS option value: column "tickets.nope" does not exist
CREATE SOURCE x FROM POSTGRES CONNECTION pg (PUBLICATION 'odd', TEXT COLUMNS (tickets.state, odd.tickets.state)) FOR ALL TABLES
  error XX000: invalid TEXT COLUMNS option value: unexpected multiple references to shop.odd.tickets.state
CREATE SOURCE x FROM POSTGRES CONNECTION k (PUBLICATION 'odd')
  error XX000: POSTGRES source validation: materialize.public.k is not a POSTGRES CONNECTION
CREATE SOURCE modern FROM POSTGRES CONNECTION pg (PUBLICATION 'odd')
CREATE SOURCE modern FROM POSTGRES CONNECTION pg (PUBLICATION 'odd') FOR TABLES (absent)
  error XX000: reference to absent not found in source
CREATE TABLE x FROM SOURCE modern (REFERENCE tickets) WITH (TEXT COLUMNS (state), EXCLUDE COLUMNS (state))
  error XX000: POSTGRES source validation: duplicated column name references: ["state"]
CREATE TABLE x FROM SOURCE modern
  error XX000: POSTGRES source validation: missing TABLES specification
CREATE TABLE x (a) FROM SOURCE modern (REFERENCE items)
  error XX000: columns cannot be named for Postgres sources
ALTER SOURCE modern SET (TIMESTAMP INTERVAL '500ms')
  error XX000: invalid timestamp interval of 500ms, must be in the range [1000ms, 1000ms]
ALTER SOURCE modern SET (RETAIN HISTORY FOR '1h')
  error XX000: RETAIN HISTORY is not available
CREATE SOURCE old FROM POSTGRES CONNECTION pg (PUBLICATION 'odd') FOR TABLES (items)
CREATE TABLE x FROM SOURCE items (REFERENCE items)
  error XX000: cannot ALTER this type of source
ALTER SOURCE old ADD SUBSOURCE items
  error XX000: catalog item 'items' already exists
ALTER SOURCE old DROP SUBSOURCE items
  error XX000: ALTER SOURCE...DROP SUBSOURCE no longer supported; use DROP SOURCE
DROP SOURCE old
  error XX000: cannot drop source "old": still depended upon by source "items"
DROP SOURCE old_progress
  error XX000: cannot drop source "old_progress": still depended upon by source "old"
CREATE SOURCE x FROM KAFKA CONNECTION k (TOPIC 'clicks') FOR ALL TABLES
  error XX000: KAFKA source validation: FOR ALL TABLES is only valid for multi-output sources
CREATE SOURCE clicks FROM KAFKA CONNECTION k (TOPIC 'clicks')
ALTER SOURCE clicks ADD SUBSOURCE x
  error XX000: source clicks does not support ALTER SOURCE.
CREATE SOURCE x FROM LOAD GENERATOR AUCTION (UP TO -1)
  error XX000: invalid UP TO: invalid unsigned numeric value: invalid digit found in string
CREATE SOURCE x FROM LOAD GENERATOR AUCTION (TICK INTERVAL '-1s')
  error XX000: invalid TICK INTERVAL: cannot convert negative interval to duration
CREATE SOURCE x FROM LOAD GENERATOR AUCTION (SCALE FACTOR 1)
  error XX000: AUCTION load generators do not support SCALE FACTOR values
CREATE SOURCE x FROM LOAD GENERATOR CLOCK
  error XX000: Create a LOAD GENERATOR CLOCK is not available

-- Sinks
CREATE SINK x FROM v INTO KAFKA CONNECTION k (TOPIC 'out') FORMAT JSON ENVELOPE DEBEZIUM
  error XX000: view v cannot be exported as a sink
CREATE SINK x FROM t INTO KAFKA CONNECTION k (TOPIC 'out') FORMAT JSON ENVELOPE UPSERT
  error XX000: upsert sinks must specify a key
CREATE SINK x FROM t INTO KAFKA CONNECTION k (TOPIC 'out') KEY (a) FORMAT JSON ENVELOPE UPSERT
  error XX000: upsert key could not be validated as unique
CREATE SINK x FROM mv INTO KAFKA CONNECTION k (TOPIC 'out') KEY (a) FORMAT JSON ENVELOPE UPSERT
  error XX000: upsert key could not be validated as unique
CREATE SINK x FROM t INTO KAFKA CONNECTION k (TOPIC 'out') KEY (nope) NOT ENFORCED FORMAT JSON ENVELOPE UPSERT
  error XX000: column referenced in KEY does not exist: nope

-- Clusters, roles and parameters
CREATE CLUSTER x (SIZE 'huge')
  error XX000: unknown cluster replica size huge
CREATE CLUSTER x (SIZE '25cc', REPLICATION FACTOR 6)
  error 53000: creating cluster replica would violate max_replicas_per_cluster limit (desired: 6, limit: 5, current: 0)
CREATE CLUSTER REPLICA idle.r2 (SIZE '25cc')
  error XX000: cannot modify managed cluster idle
CREATE ROLE used
GRANT USAGE ON SCHEMA public TO used
  error 42501: must be owner of SCHEMA materialize.public
CREATE SCHEMA mine
GRANT USAGE ON SCHEMA mine TO used
DROP ROLE used
  error 2BP01: role "used" cannot be dropped because some objects depend on it
CREATE ROLE other
GRANT used TO other
GRANT other TO used
  error XX000: role "other" is a member of role "used"
GRANT mz_support TO used
  error XX000: role name "mz_support" cannot be granted
GRANT mz_monitor TO used
GRANT used TO mz_monitor
  error XX000: role name "mz_monitor" is reserved
GRANT SELECT ON SCHEMA mine TO PUBLIC
  error XX000: invalid privilege types SELECT for SCHEMA "materialize.mine"
ALTER SYSTEM SET force_source_table_syntax = true
  error 42501: permission denied to alter system
SET role = used
  error 42704: unrecognized configuration parameter "role"
