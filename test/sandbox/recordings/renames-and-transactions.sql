-- Recorded on Materialize v26.39.0-dev.
-- Which renames are refused, what may share a transaction, and replacement views.
CREATE CLUSTER idle (SIZE '25cc', REPLICATION FACTOR 0)
CREATE TABLE orders (id int, total int)
CREATE VIEW by_cte AS WITH orders AS (SELECT * FROM orders) SELECT * FROM orders
ALTER TABLE orders RENAME TO orders__old
  error XX000: renaming conflict: in materialize.public.by_cte, which uses materialize.public.orders, "orders" potentially used ambiguously as item and database, schema, or function
DROP VIEW by_cte
CREATE VIEW by_alias AS SELECT o.id FROM orders AS o
CREATE VIEW by_name AS SELECT orders.id, public.orders.total FROM orders
ALTER TABLE orders RENAME TO o
  error XX000: renaming conflict: in materialize.public.by_alias, which uses materialize.public.orders, found reference to "o"; cannot rename "orders" to any identity used in any existing view definitions
ALTER TABLE orders RENAME TO id
  error XX000: renaming conflict: in materialize.public.by_alias, which uses materialize.public.orders, found reference to "id"; cannot rename "orders" to any identity used in any existing view definitions
ALTER TABLE orders RENAME TO sales
SELECT name, create_sql FROM mz_views WHERE id LIKE 'u%' ORDER BY name
  by_alias | CREATE VIEW "materialize"."public"."by_alias" AS SELECT "o"."id" FROM [u_ AS "materialize"."public"."sales"] AS "o"
  by_name | CREATE VIEW "materialize"."public"."by_name" AS SELECT "sales"."id", "public"."sales"."total" FROM [u_ AS "materialize"."public"."sales"]
CREATE VIEW revenue AS SELECT sum(total) AS revenue FROM sales
ALTER VIEW revenue RENAME TO takings
  error XX000: renaming conflict: in materialize.public.revenue, "revenue" potentially used ambiguously as item and alias or column
CREATE VIEW reader AS SELECT revenue FROM takings
  error XX000: unknown catalog item 'takings'
ALTER VIEW takings RENAME TO revenue
  error XX000: unknown catalog item 'takings'
CREATE VIEW star AS SELECT sales.* FROM sales
ALTER TABLE sales RENAME TO sold
SELECT create_sql FROM mz_views WHERE name = 'star'
  CREATE VIEW "materialize"."public"."star" AS SELECT "sold".* FROM [u_ AS "materialize"."public"."sold"]
CREATE SCHEMA blue
CREATE SCHEMA green
CREATE VIEW blue.v AS SELECT 1 AS blue
CREATE VIEW green.v AS SELECT 2 AS blue
CREATE VIEW outside AS SELECT blue.v.blue FROM blue.v
ALTER SCHEMA blue SWAP WITH green
  error XX000: renaming conflict: in materialize.public.outside, which uses materialize.blue, ambiguous reference to schema named blue
DROP VIEW outside
CREATE VIEW outside AS SELECT * FROM blue.v
ALTER SCHEMA blue SWAP WITH green
SELECT create_sql FROM mz_views WHERE name = 'outside'
  CREATE VIEW "materialize"."public"."outside" AS SELECT * FROM [u_ AS "materialize"."green"."v"]
DROP VIEW outside
DROP VIEW blue.v
DROP VIEW green.v
BEGIN
ALTER VIEW star RENAME TO star2
ALTER SCHEMA blue RENAME TO red
ALTER CLUSTER idle RENAME TO lazy
COMMIT
BEGIN
ALTER VIEW star2 RENAME TO star3
CREATE VIEW inside AS SELECT 1
  error 25000: transactions which modify objects are restricted to just modifying objects
COMMIT
BEGIN
ALTER VIEW star2 RENAME TO star3
DROP VIEW by_alias
  error 25000: transactions which modify objects are restricted to just modifying objects
COMMIT
BEGIN
ALTER VIEW star2 RENAME TO star3
GRANT SELECT ON star3 TO PUBLIC
  error 25000: transactions which modify objects are restricted to just modifying objects
COMMIT
BEGIN
ALTER VIEW star2 RENAME TO star3
SELECT count(*) FROM mz_views WHERE name = 'star3'
  error 25000: transactions which modify objects are restricted to just modifying objects
COMMIT
BEGIN
ALTER VIEW star2 RENAME TO star3
@second CREATE VIEW unrelated AS SELECT 1
COMMIT
  error 40001: another session modified the catalog while this DDL transaction was open
BEGIN
CREATE SOURCE gen IN CLUSTER lazy FROM LOAD GENERATOR AUCTION
CREATE TABLE bids FROM SOURCE gen (REFERENCE bids)
CREATE TABLE users FROM SOURCE gen (REFERENCE users)
COMMIT
BEGIN
CREATE TABLE accounts FROM SOURCE gen (REFERENCE accounts)
CREATE TABLE nothing FROM SOURCE gen (REFERENCE nothing)
  error XX000: reference to nothing not found in source
COMMIT
BEGIN
ALTER TABLE bids RENAME TO bids__old
CREATE TABLE bids FROM SOURCE gen (REFERENCE bids)
COMMIT
SELECT name, type FROM mz_objects WHERE id LIKE 'u%' ORDER BY 1, 2
  bids | table
  bids__old | table
  by_alias | view
  by_name | view
  gen | source
  revenue | view
  sold | table
  star2 | view
  unrelated | view
  users | table
INSERT INTO users VALUES (1, 1, 'x')
  error XX000: cannot insert into non-writeable table 'materialize.public.users'
DROP SOURCE gen
  error XX000: cannot drop source "gen": still depended upon by table "users"
CREATE TEMPORARY VIEW lease AS SELECT 'me' AS holder
@second SELECT name, schema_id, definition FROM mz_views WHERE name = 'lease'
  lease | 0 | SELECT 'me' AS "holder";
@second CREATE TEMPORARY VIEW lease AS SELECT 'you' AS holder
SELECT count(*) FROM mz_views WHERE name = 'lease'
  2
SELECT count(*) FROM mz_objects WHERE name = 'lease'
  2
DROP VIEW mz_temp.lease
CREATE MATERIALIZED VIEW mv AS SELECT id, total FROM sold
CREATE INDEX mv_index ON mv (id)
CREATE REPLACEMENT MATERIALIZED VIEW rp FOR mv AS SELECT id FROM sold
  error 0A000: replacement schema differs from target schema
CREATE REPLACEMENT MATERIALIZED VIEW rp FOR mv AS SELECT coalesce(id, 0) AS id, total FROM sold
  error 0A000: replacement schema differs from target schema
CREATE REPLACEMENT MATERIALIZED VIEW rp2 FOR mv AS SELECT id, total + 1 AS total FROM sold
SELECT name, create_sql FROM mz_materialized_views WHERE id LIKE 'u%' ORDER BY name
  mv | CREATE MATERIALIZED VIEW "materialize"."public"."mv" IN CLUSTER [u_] WITH (REFRESH = ON COMMIT) AS SELECT "id", "total" FROM [u_ AS "materialize"."public"."sold"]
  rp2 | CREATE REPLACEMENT MATERIALIZED VIEW "materialize"."public"."rp2" FOR [u_ AS "materialize"."public"."mv"] IN CLUSTER [u_] WITH (REFRESH = ON COMMIT) AS SELECT "id", "total" + 1 AS "total" FROM [u_ AS "materialize"."public"."sold"]
CREATE VIEW on_replacement AS SELECT * FROM rp2
  error XX000: replacement materialized view rp2 cannot be depended upon
DROP MATERIALIZED VIEW mv
  error XX000: cannot drop materialized view "mv": still depended upon by materialized view "rp2"
ALTER MATERIALIZED VIEW mv APPLY REPLACEMENT rp2
SELECT name, create_sql FROM mz_materialized_views WHERE id LIKE 'u%' ORDER BY name
  mv | CREATE MATERIALIZED VIEW "materialize"."public"."mv" IN CLUSTER [u_] WITH (REFRESH = ON COMMIT) AS SELECT "id", "total" + 1 AS "total" FROM [u_ AS "materialize"."public"."sold"]
