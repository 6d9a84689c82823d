-- Recorded on Materialize v26.39.0-dev.
-- A random walk through DDL, with the catalog read along the way.
CREATE CLUSTER idle (SIZE '25cc', REPLICATION FACTOR 0)
CREATE SCHEMA s
CREATE SCHEMA t
CREATE ROLE bi
CREATE TABLE a (x int, b int)
CREATE SOURCE gen IN CLUSTER idle FROM LOAD GENERATOR AUCTION
CREATE OR REPLACE VIEW a AS SELECT * FROM s.d
  error XX000: unknown catalog item 's.d'
DROP VIEW b
  error XX000: unknown catalog item 'b'
COMMENT ON VIEW a IS 'c'
  error XX000: TABLE a is not a VIEW
CREATE VIEW t.a AS SELECT 1 AS x
CREATE TABLE t.b FROM SOURCE gen (REFERENCE users)
DROP VIEW d
  error XX000: unknown catalog item 'd'
ALTER SCHEMA s SWAP WITH t
CREATE VIEW t.c AS WITH d AS (SELECT * FROM s.f) SELECT 1 AS x FROM e
  error XX000: unknown catalog item 's.f'
ALTER TABLE d RENAME TO e
  error XX000: unknown catalog item 'd'
ALTER TABLE d RENAME TO b
  error XX000: unknown catalog item 'd'
ALTER TABLE c RENAME TO e
  error XX000: unknown catalog item 'c'
ALTER VIEW e RENAME TO a
  error XX000: unknown catalog item 'e'
CREATE MATERIALIZED VIEW d IN CLUSTER idle AS SELECT (SELECT count(*) FROM f) AS e
  error XX000: unknown catalog item 'f'
CREATE MATERIALIZED VIEW public.a IN CLUSTER idle AS WITH d AS (SELECT * FROM e) SELECT 1 AS x FROM e
  error XX000: unknown catalog item 'e'
ALTER SCHEMA s SWAP WITH t
GRANT SELECT ON a TO bi
ALTER MATERIALIZED VIEW b RENAME TO e
  error XX000: unknown catalog item 'b'
ALTER SCHEMA s SWAP WITH t
CREATE TABLE a (x int)
  error XX000: table "materialize.public.a" already exists
DROP VIEW b
  error XX000: unknown catalog item 'b'
DROP TABLE c
  error XX000: unknown catalog item 'c'
ALTER VIEW t.e RENAME TO e
  error XX000: unknown catalog item 't.e'
ALTER TABLE b RENAME TO f
  error XX000: unknown catalog item 'b'
CREATE MATERIALIZED VIEW b IN CLUSTER idle AS WITH f AS (SELECT * FROM e) SELECT 1 AS x FROM a
  error XX000: unknown catalog item 'e'
CREATE TABLE t.b FROM SOURCE gen (REFERENCE users)
ALTER VIEW public.c RENAME TO e
  error XX000: unknown catalog item 'public.c'
CREATE MATERIALIZED VIEW f IN CLUSTER idle AS SELECT (SELECT count(*) FROM d) AS c
  error XX000: unknown catalog item 'd'
CREATE TABLE s.f (x int)
DROP VIEW d
  error XX000: unknown catalog item 'd'
CREATE VIEW s.b AS SELECT 1 AS x
  error XX000: table "materialize.s.b" already exists
DROP VIEW a
  error XX000: a is a table not a view
ALTER MATERIALIZED VIEW c RENAME TO f
  error XX000: unknown catalog item 'c'
ALTER VIEW b RENAME TO b
  error XX000: unknown catalog item 'b'
CREATE VIEW public.c AS SELECT 1 AS f FROM c AS b
  error XX000: unknown catalog item 'c'
COMMENT ON TABLE t.e IS 'c'
  error XX000: unknown catalog item 't.e'
DROP VIEW c
  error XX000: unknown catalog item 'c'
CREATE VIEW t.d AS SELECT (SELECT count(*) FROM d) AS c
  error XX000: unknown catalog item 'd'
ALTER VIEW s.e RENAME TO b
  error XX000: unknown catalog item 's.e'
ALTER TABLE t.a RENAME TO d
  error XX000: unknown catalog item 't.a'
ALTER SCHEMA s SWAP WITH t
SELECT name, create_sql FROM mz_views WHERE id LIKE 'u%' ORDER BY 1, 2
  a | CREATE VIEW "materialize"."t"."a" AS SELECT 1 AS "x"
SELECT s.name, o.name, o.type FROM mz_objects o JOIN mz_schemas s ON s.id = o.schema_id WHERE o.id LIKE 'u%' ORDER BY 1, 2
  public | a | table
  public | gen | source
  s | b | table
  t | a | view
  t | b | table
  t | f | table
ALTER MATERIALIZED VIEW e RENAME TO b
  error XX000: unknown catalog item 'e'
CREATE VIEW a AS SELECT count(*) AS x FROM public.e, c
  error XX000: unknown catalog item 'public.e'
ALTER VIEW t.f RENAME TO d
  error XX000: t.f is a table not a view
CREATE OR REPLACE VIEW a AS SELECT 1 AS x
  error XX000: a is a table not a view
CREATE TABLE c FROM SOURCE gen (REFERENCE users)
ALTER VIEW a RENAME TO d
  error XX000: a is a table not a view
CREATE DEFAULT INDEX IN CLUSTER idle ON public.c
CREATE VIEW a AS SELECT 1 AS b FROM public.a AS b
  error XX000: table "materialize.public.a" already exists
CREATE MATERIALIZED VIEW a IN CLUSTER idle AS SELECT 1 AS e FROM d AS c
  error XX000: unknown catalog item 'd'
ALTER VIEW s.f RENAME TO e
  error XX000: unknown catalog item 's.f'
ALTER TABLE d RENAME TO a
  error XX000: unknown catalog item 'd'
CREATE VIEW e AS SELECT count(*) AS x FROM a, d
  error XX000: unknown catalog item 'd'
CREATE DEFAULT INDEX IN CLUSTER idle ON public.c
CREATE TABLE public.c (x int)
  error XX000: table "materialize.public.c" already exists
CREATE VIEW d AS WITH d AS (SELECT * FROM t.f) SELECT 1 AS x FROM c
CREATE TABLE t.e FROM SOURCE gen (REFERENCE users)
COMMENT ON TABLE public.a IS 'c'
CREATE TABLE c FROM SOURCE gen (REFERENCE users)
  error XX000: catalog item 'c' already exists
ALTER SCHEMA s SWAP WITH t
CREATE VIEW a AS SELECT c.* FROM c
  error XX000: table "materialize.public.a" already exists
CREATE MATERIALIZED VIEW b IN CLUSTER idle AS SELECT c.* FROM c
CREATE TABLE t.a (x int)
ALTER TABLE e RENAME TO f
  error XX000: unknown catalog item 'e'
CREATE TABLE s.e (x int)
  error XX000: table "materialize.s.e" already exists
CREATE MATERIALIZED VIEW t.b IN CLUSTER idle AS SELECT * FROM public.f
  error XX000: unknown catalog item 'public.f'
ALTER VIEW s.a RENAME TO f
  error XX000: catalog item 'f' already exists
ALTER TABLE t.c RENAME TO e
  error XX000: unknown catalog item 't.c'
CREATE OR REPLACE VIEW b AS SELECT 1 AS x
  error XX000: b is not a view
ALTER TABLE d RENAME TO f
  error XX000: d is a view not a table
CREATE TABLE s.f FROM SOURCE gen (REFERENCE users)
  error XX000: catalog item 'f' already exists
DROP VIEW c
  error XX000: c is a table not a view
ALTER SCHEMA s SWAP WITH t
GRANT SELECT ON f TO bi
  error XX000: unknown catalog item 'f'
CREATE DEFAULT INDEX IN CLUSTER idle ON b
CREATE VIEW e AS SELECT c.* FROM c
DROP TABLE public.e
  error XX000: e is a view not a table
DROP TABLE b
  error XX000: b is a materialized view not a table
CREATE DEFAULT INDEX IN CLUSTER idle ON e
CREATE VIEW d AS SELECT * FROM c
  error XX000: view "materialize.public.d" already exists
CREATE DEFAULT INDEX IN CLUSTER idle ON c
SELECT name, create_sql FROM mz_views WHERE id LIKE 'u%' ORDER BY 1, 2
  a | CREATE VIEW "materialize"."t"."a" AS SELECT 1 AS "x"
  d | CREATE VIEW "materialize"."public"."d" AS WITH "d" AS (SELECT * FROM [u_ AS "materialize"."t"."f"]) SELECT 1 AS "x" FROM [u_ AS "materialize"."public"."c"]
  e | CREATE VIEW "materialize"."public"."e" AS SELECT "c".* FROM [u_ AS "materialize"."public"."c"]
SELECT s.name, o.name, o.type FROM mz_objects o JOIN mz_schemas s ON s.id = o.schema_id WHERE o.id LIKE 'u%' ORDER BY 1, 2
  public | a | table
  public | b | materialized-view
  public | b_primary_idx | index
  public | c | table
  public | c_primary_idx | index
  public | c_primary_idx1 | index
  public | c_primary_idx2 | index
  public | d | view
  public | e | view
  public | e_primary_idx | index
  public | gen | source
  s | a | table
  s | b | table
  t | a | view
  t | b | table
  t | e | table
  t | f | table
CREATE VIEW b AS SELECT (SELECT count(*) FROM e) AS d
  error XX000: materialized view "materialize.public.b" already exists
ALTER VIEW d RENAME TO b
  error XX000: catalog item 'b' already exists
GRANT SELECT ON b TO bi
CREATE VIEW e AS SELECT 1 AS f FROM a AS c
  error XX000: view "materialize.public.e" already exists
DROP TABLE a
GRANT SELECT ON s.b TO bi
CREATE MATERIALIZED VIEW t.b IN CLUSTER idle AS SELECT 1 AS f FROM t.c AS d
  error XX000: unknown catalog item 't.c'
COMMENT ON TABLE public.a IS 'c'
  error XX000: unknown catalog item 'public.a'
CREATE VIEW a AS SELECT (SELECT count(*) FROM f) AS c
  error XX000: unknown catalog item 'f'
DROP MATERIALIZED VIEW e
  error XX000: e is a view not a materialized view
ALTER VIEW t.d RENAME TO c
  error XX000: unknown catalog item 't.d'
ALTER TABLE f RENAME TO f
  error XX000: unknown catalog item 'f'
COMMENT ON TABLE s.d IS 'c'
  error XX000: unknown catalog item 's.d'
CREATE TABLE c (x int)
  error XX000: table "materialize.public.c" already exists
GRANT SELECT ON f TO bi
  error XX000: unknown catalog item 'f'
DROP VIEW d
GRANT SELECT ON d TO bi
  error XX000: unknown catalog item 'd'
ALTER MATERIALIZED VIEW t.f RENAME TO e
  error XX000: t.f is a table not a materialized view
CREATE TABLE a (x int)
ALTER TABLE d RENAME TO c
  error XX000: unknown catalog item 'd'
GRANT SELECT ON f TO bi
  error XX000: unknown catalog item 'f'
CREATE VIEW f AS WITH d AS (SELECT * FROM t.c) SELECT 1 AS x FROM f
  error XX000: unknown catalog item 't.c'
CREATE MATERIALIZED VIEW e IN CLUSTER idle AS TABLE s.f
  error XX000: unknown catalog item 's.f'
DROP VIEW public.f
  error XX000: unknown catalog item 'public.f'
COMMENT ON TABLE public.f IS 'c'
  error XX000: unknown catalog item 'public.f'
DROP VIEW t.b
  error XX000: t.b is a table not a view
CREATE VIEW f AS SELECT count(*) AS x FROM s.b, public.f
  error XX000: unknown catalog item 'public.f'
DROP TABLE a
CREATE MATERIALIZED VIEW t.f IN CLUSTER idle AS TABLE e
  error XX000: table "materialize.t.f" already exists
CREATE DEFAULT INDEX IN CLUSTER idle ON c
CREATE TABLE t.f FROM SOURCE gen (REFERENCE users)
  error XX000: catalog item 'f' already exists
CREATE TABLE a FROM SOURCE gen (REFERENCE users)
GRANT SELECT ON d TO bi
  error XX000: unknown catalog item 'd'
CREATE TABLE b FROM SOURCE gen (REFERENCE users)
  error XX000: catalog item 'b' already exists
CREATE VIEW b AS SELECT 1 AS x
  error XX000: materialized view "materialize.public.b" already exists
CREATE MATERIALIZED VIEW public.f IN CLUSTER idle AS SELECT * FROM c
CREATE TABLE d FROM SOURCE gen (REFERENCE users)
CREATE VIEW a AS TABLE t.a
  error XX000: table "materialize.public.a" already exists
ALTER MATERIALIZED VIEW a RENAME TO e
  error XX000: a is a table not a materialized view
CREATE MATERIALIZED VIEW s.b IN CLUSTER idle AS SELECT 1 AS b FROM d AS b
  error XX000: table "materialize.s.b" already exists
SELECT name, create_sql FROM mz_views WHERE id LIKE 'u%' ORDER BY 1, 2
  a | CREATE VIEW "materialize"."t"."a" AS SELECT 1 AS "x"
  e | CREATE VIEW "materialize"."public"."e" AS SELECT "c".* FROM [u_ AS "materialize"."public"."c"]
SELECT s.name, o.name, o.type FROM mz_objects o JOIN mz_schemas s ON s.id = o.schema_id WHERE o.id LIKE 'u%' ORDER BY 1, 2
  public | a | table
  public | b | materialized-view
  public | b_primary_idx | index
  public | c | table
  public | c_primary_idx | index
  public | c_primary_idx1 | index
  public | c_primary_idx2 | index
  public | c_primary_idx3 | index
  public | d | table
  public | e | view
  public | e_primary_idx | index
  public | f | materialized-view
  public | gen | source
  s | a | table
  s | b | table
  t | a | view
  t | b | table
  t | e | table
  t | f | table
DROP MATERIALIZED VIEW s.e
  error XX000: unknown catalog item 's.e'
CREATE VIEW a AS SELECT d.* FROM public.d
  error XX000: table "materialize.public.a" already exists
CREATE VIEW public.f AS SELECT * FROM e
  error XX000: materialized view "materialize.public.f" already exists
ALTER SCHEMA s SWAP WITH t
CREATE VIEW b AS WITH b AS (SELECT * FROM s.a) SELECT 1 AS x FROM a
  error XX000: materialized view "materialize.public.b" already exists
CREATE TABLE d (x int)
  error XX000: table "materialize.public.d" already exists
ALTER MATERIALIZED VIEW s.f RENAME TO f
  error XX000: s.f is a table not a materialized view
CREATE TABLE t.e FROM SOURCE gen (REFERENCE users)
CREATE MATERIALIZED VIEW t.f IN CLUSTER idle AS SELECT (SELECT count(*) FROM e) AS e
CREATE VIEW f AS SELECT * FROM a
  error XX000: materialized view "materialize.public.f" already exists
CREATE VIEW e AS SELECT c.* FROM c
  error XX000: view "materialize.public.e" already exists
ALTER MATERIALIZED VIEW d RENAME TO a
  error XX000: d is a table not a materialized view
DROP VIEW s.a
ALTER VIEW a RENAME TO f
  error XX000: a is a table not a view
CREATE DEFAULT INDEX IN CLUSTER idle ON public.c
ALTER VIEW c RENAME TO a
  error XX000: c is a table not a view
ALTER VIEW b RENAME TO c
  error XX000: b is not a view
ALTER TABLE e RENAME TO d
  error XX000: e is a view not a table
CREATE VIEW s.e AS SELECT 1 AS e FROM f AS f
  error XX000: table "materialize.s.e" already exists
ALTER TABLE a RENAME TO d
  error XX000: catalog item 'd' already exists
ALTER VIEW a RENAME TO c
  error XX000: a is a table not a view
ALTER SCHEMA s SWAP WITH t
ALTER TABLE s.c RENAME TO c
  error XX000: unknown catalog item 's.c'
DROP TABLE public.b
  error XX000: b is a materialized view not a table
ALTER MATERIALIZED VIEW s.e RENAME TO a
  error XX000: s.e is a table not a materialized view
DROP VIEW c
  error XX000: c is a table not a view
ALTER VIEW a RENAME TO b
  error XX000: a is a table not a view
CREATE VIEW e AS WITH e AS (SELECT * FROM c) SELECT 1 AS x FROM f
  error XX000: view "materialize.public.e" already exists
DROP TABLE e
  error XX000: e is a view not a table
DROP VIEW s.f
  error XX000: s.f is not a view
CREATE TABLE a FROM SOURCE gen (REFERENCE users)
  error XX000: catalog item 'a' already exists
CREATE MATERIALIZED VIEW f IN CLUSTER idle AS SELECT 1 AS x
  error XX000: materialized view "materialize.public.f" already exists
CREATE VIEW b AS WITH a AS (SELECT * FROM b) SELECT 1 AS x FROM e
  error XX000: materialized view "materialize.public.b" already exists
CREATE TABLE e FROM SOURCE gen (REFERENCE users)
  error XX000: catalog item 'e' already exists
DROP VIEW f
  error XX000: f is not a view
ALTER TABLE b RENAME TO d
  error XX000: b is a materialized view not a table
CREATE VIEW c AS SELECT 1 AS x
  error XX000: table "materialize.public.c" already exists
COMMENT ON TABLE c IS 'c'
DROP VIEW s.f
  error XX000: s.f is not a view
CREATE VIEW c AS SELECT (SELECT count(*) FROM f) AS e
  error XX000: table "materialize.public.c" already exists
SELECT name, create_sql FROM mz_views WHERE id LIKE 'u%' ORDER BY 1, 2
  e | CREATE VIEW "materialize"."public"."e" AS SELECT "c".* FROM [u_ AS "materialize"."public"."c"]
SELECT s.name, o.name, o.type FROM mz_objects o JOIN mz_schemas s ON s.id = o.schema_id WHERE o.id LIKE 'u%' ORDER BY 1, 2
  public | a | table
  public | b | materialized-view
  public | b_primary_idx | index
  public | c | table
  public | c_primary_idx | index
  public | c_primary_idx1 | index
  public | c_primary_idx2 | index
  public | c_primary_idx3 | index
  public | c_primary_idx4 | index
  public | d | table
  public | e | view
  public | e_primary_idx | index
  public | f | materialized-view
  public | gen | source
  s | a | table
  s | b | table
  s | e | table
  s | f | materialized-view
  t | b | table
  t | e | table
  t | f | table
