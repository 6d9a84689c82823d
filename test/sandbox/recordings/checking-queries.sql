-- Recorded on Materialize v26.39.0-dev.0.
-- Describing and explaining queries, which sends no DDL.
CREATE CLUSTER idle (SIZE '25cc', REPLICATION FACTOR 0)
CREATE SCHEMA work
CREATE TYPE work.ints AS LIST (ELEMENT TYPE = int4)
CREATE TABLE work.t (a int NOT NULL, b text, c numeric(10, 2), d varchar(5), e timestamp(3), f uint8, g int list, h map[text => int], i text[], j jsonb, k mz_timestamp, l char(2), m work.ints)
CREATE VIEW work.clock AS SELECT now() AS at
CREATE MATERIALIZED VIEW work.mv IN CLUSTER idle AS SELECT a, count(*) AS n FROM work.t GROUP BY a
CREATE ROLE reader

-- A column is its name, its type's oid and its type's modifier.
\describe SELECT a, b, c, d, e, f, g, h, i, j, k, l FROM work.t
  a | 23 | -1
  b | 25 | -1
  c | 1700 | 2555910
  d | 1043 | 9
  e | 1114 | 3
  f | 16464 | -1
  g | 16384 | -1
  h | 16385 | -1
  i | 1009 | -1
  j | 3802 | -1
  k | 16552 | -1
  l | 1042 | 6
-- The sandbox differs: a cast to numeric forgets the scale, as in Postgres.
\describe SELECT a + 1, c * 2, d || 'x', a::int8, c::numeric, coalesce(d, 'x'), CASE WHEN true THEN 1 END, 'x', NULL, 1.5 FROM work.t
  ?column? | 23 | -1
  ?column? | 1700 | -1
  ?column? | 25 | -1
  a | 20 | -1
  c | 1700 | 2555910
  coalesce | 1043 | -1
  case | 23 | -1
  ?column? | 25 | -1
  ?column? | 25 | -1
  ?column? | 1700 | -1
-- The sandbox differs: an aggregate forgets the scale of a numeric, as in Postgres.
\describe SELECT count(*), sum(a), sum(a::int8), avg(a), max(c), min(d), sum(c), sum(f), sum(a::float4) FROM work.t
  count | 20 | -1
  sum | 20 | -1
  sum | 1700 | 2555908
  avg | 1700 | -1
  max | 1700 | 2555910
  min | 25 | -1
  sum | 1700 | 2555910
  sum | 1700 | 2555908
  sum | 700 | -1
\describe SELECT extract(year FROM e), date_trunc('day', e), e::date, e - e, length(b), round(c, 1), a / 2, j -> 'k', j ->> 'k', i[1] FROM work.t
  extract | 1700 | -1
  date_trunc | 1114 | -1
  e | 1082 | -1
  ?column? | 1186 | -1
  length | 23 | -1
  round | 1700 | -1
  ?column? | 23 | -1
  ?column? | 3802 | -1
  ?column? | 25 | -1
  i | 25 | -1
\describe SELECT now(), mz_now(), row_number() OVER (ORDER BY a), array_agg(a), list_agg(a), jsonb_agg(a), string_agg(b, ',') FROM work.t GROUP BY a
  now | 1184 | -1
  mz_now | 16552 | -1
  row_number | 20 | -1
  array_agg | 1007 | -1
  list_agg | 16384 | -1
  jsonb_agg | 3802 | -1
  string_agg | 25 | -1
\describe WITH "work.v" ("x") AS (SELECT a FROM work.t) SELECT q0.*, NULL AS "next", q1.* FROM "work.v" AS q0, work.mv AS q1
  x | 23 | -1
  next | 25 | -1
  a | 23 | -1
  n | 20 | -1
\describe SELECT nope FROM work.t
  error XX000: column "nope" does not exist
\describe SELECT t.nope FROM work.t
  error XX000: column "t.nope" does not exist
-- The sandbox differs: it refuses this in other words.
\describe SELECT nope.a FROM work.t
  error XX000: column "nope.a" does not exist
\describe SELECT a FROM work.nope
  error XX000: unknown catalog item 'work.nope'
\describe SELECT a FROM work.t, work.mv
  error XX000: column reference "a" is ambiguous
\describe SELECT nope(a) FROM work.t
  error XX000: function "nope" does not exist
\describe SELECT lower(a) FROM work.t
  error XX000: function lower(integer) does not exist
\describe SELECT sum(b) FROM work.t
  error XX000: function sum(text) does not exist
\describe SELECT b + a FROM work.t
  error XX000: operator does not exist: text + integer
\describe SELECT a = b FROM work.t
  error XX000: operator does not exist: integer = text
\describe SELECT a::nope FROM work.t
  error XX000: type "nope" does not exist
\describe SELECT e::int FROM work.t
  error XX000: CAST does not support casting from timestamp without time zone to integer
\describe SELECT b, count(*) FROM work.t
  error XX000: column "t.b" must appear in the GROUP BY clause or be used in an aggregate function
\describe SELECT a FROM work.t WHERE a
  error XX000: WHERE clause must have type boolean, not type integer
-- The sandbox differs: it refuses this in other words.
\describe SELECT a FROM work.t WHERE count(*) > 0
  error XX000: WHERE clause error: aggregate functions are not allowed in WHERE clause (function pg_catalog.count)
\describe SELECT a FROM work.t UNION SELECT b FROM work.t
  error XX000: UNION types integer and text cannot be matched
-- The sandbox differs: it refuses this in other words.
\describe SELECT a FROM work.t UNION SELECT a, a FROM work.t
  error XX000: each UNION query must have the same number of columns: 1 vs 2
\describe SELECT coalesce(a, b) FROM work.t
  error XX000: coalesce types integer and text cannot be matched
\describe SELECT CASE WHEN true THEN a ELSE b END FROM work.t
  error XX000: CASE types integer and text cannot be matched
\describe SELECT * FROM work.t JOIN work.mv USING (nope)
  error XX000: column "nope" specified in USING clause does not exist in left table
\describe SELECT a FROM work.t ORDER BY nope
  error XX000: column "nope" does not exist
\describe SELECT '😀' AS é, FROM work.t
  error 42601 at 16: invalid trailing comma in SELECT list
@reader \describe SELECT a FROM work.t
  a | 23 | -1

-- EXPLAIN finds what cannot be materialized.
\root EXPLAIN LOCALLY OPTIMIZED PLAN WITH (TYPES, KEYS) AS VERBOSE TEXT FOR MATERIALIZED VIEW work.mv
  { arity: 2, types: "(r_int32, r_int64)", keys: "([0])" }
\root EXPLAIN LOCALLY OPTIMIZED PLAN WITH (TYPES, KEYS) AS VERBOSE TEXT FOR CREATE MATERIALIZED VIEW work.mv IN CLUSTER idle AS SELECT a, b, c, d, e, f, g, h, i, j, k, l FROM work.t
  { arity: 12, types: "(r_int32, r_string?, r_numeric?, r_string?, r_timestamp?, r_uint64?, r_list(r_int32)?, r_map(r_int32)?, r_array(r_string)?, r_jsonb?, r_mz_timestamp?, r_string?)", keys: "()" }
\root EXPLAIN LOCALLY OPTIMIZED PLAN WITH (TYPES, KEYS) AS VERBOSE TEXT FOR CREATE MATERIALIZED VIEW work.x (y) IN CLUSTER idle WITH (ASSERT NOT NULL y) AS SELECT b FROM work.t
  { arity: 1, types: "(r_string?)", keys: "()" }
\root EXPLAIN LOCALLY OPTIMIZED PLAN WITH (TYPES, KEYS) AS VERBOSE TEXT FOR CREATE MATERIALIZED VIEW work.x AS SELECT a FROM work.t WHERE mz_now() BETWEEN e AND e + INTERVAL '1 day'
  { arity: 1, types: "(r_int32)", keys: "()" }
EXPLAIN CREATE MATERIALIZED VIEW work.x AS SELECT now()
  error 0A000: cannot materialize call to current_timestamp
EXPLAIN CREATE MATERIALIZED VIEW work.x AS SELECT a FROM work.t WHERE e < current_timestamp
  error 0A000: cannot materialize call to current_timestamp
EXPLAIN CREATE MATERIALIZED VIEW work.x AS SELECT * FROM work.clock
  error 0A000: cannot materialize call to current_timestamp
EXPLAIN CREATE MATERIALIZED VIEW work.x AS SELECT current_user AS who
  error 0A000: cannot materialize call to current_user
EXPLAIN CREATE MATERIALIZED VIEW work.x AS SELECT current_setting('cluster')
  error 0A000: cannot materialize call to viewable_variables
EXPLAIN CREATE MATERIALIZED VIEW work.x AS SELECT a, mz_now() FROM work.t
  error 0A000: cannot materialize call to mz_now
-- The sandbox differs: it cannot print the expression as the optimizer does.
EXPLAIN CREATE MATERIALIZED VIEW work.x AS SELECT a FROM work.t WHERE mz_now() < e OR a = 1
  error 0A000: Unsupported temporal predicate. Note: `mz_now()` must be directly compared to a non-temporal expression of mz_timestamp-castable type. Expression found: ((#0{a} = 1) OR (mz_now() < timestamp_to_mz_timestamp(#4{e})))
-- The sandbox differs: it cannot print the expression as the optimizer does.
EXPLAIN CREATE MATERIALIZED VIEW work.x AS SELECT a FROM work.t WHERE mz_now()::text::numeric - 5 < a
  error 0A000: Unsupported temporal predicate. Note: `mz_now()` must be directly compared to a mz_timestamp-castable expression. Expression found: ((text_to_numeric(mz_timestamp_to_text(mz_now())) - 5) < integer_to_numeric(#0{a}))
EXPLAIN CREATE MATERIALIZED VIEW work.x AS SELECT nope FROM work.t
  error XX000: column "nope" does not exist
EXPLAIN CREATE MATERIALIZED VIEW work.x AS SELECT a, a FROM work.t
  error XX000: column "a" specified more than once
EXPLAIN CREATE MATERIALIZED VIEW work.x WITH (ASSERT NOT NULL nope) AS SELECT a FROM work.t
  error XX000: column "nope" in ASSERT NOT NULL option not found
EXPLAIN CREATE MATERIALIZED VIEW work.x IN CLUSTER nope AS SELECT 1
  error XX000: unknown cluster 'nope'
EXPLAIN CREATE MATERIALIZED VIEW nope.x AS SELECT 1
  error XX000: unknown schema 'nope'
EXPLAIN CREATE MATERIALIZED VIEW IF NOT EXISTS work.x AS SELECT 1
  error XX000: Cannot EXPLAIN a CREATE MATERIALIZED VIEW that explictly sets IF NOT EXISTS (the behavior is implied within the scope of an enclosing EXPLAIN)
EXPLAIN CREATE VIEW work.x AS SELECT 1
  error 42601: EXPLAIN statement for a view needs an explicit stage
EXPLAIN CREATE INDEX ON work.clock (at)
  error 0A000: cannot materialize call to current_timestamp
EXPLAIN MATERIALIZED VIEW work.clock
  error XX000: Expected [u_ AS materialize.work.clock] to be a materialized view, not a view
\describe EXPLAIN SELECT 1
  Physical Plan | 25 | -1
\describe EXPLAIN OPTIMIZED PLAN FOR SELECT 1
  Optimized Plan | 25 | -1

-- It takes USAGE on the schemas that the query reads, and no other privilege.
@reader EXPLAIN CREATE MATERIALIZED VIEW work.x IN CLUSTER idle AS SELECT a FROM work.t
  error 42501: permission denied for SCHEMA "materialize.work"
GRANT USAGE ON SCHEMA work TO reader
@reader \root EXPLAIN LOCALLY OPTIMIZED PLAN WITH (TYPES, KEYS) AS VERBOSE TEXT FOR CREATE MATERIALIZED VIEW work.x IN CLUSTER idle AS SELECT a FROM work.t
  { arity: 1, types: "(r_int32)", keys: "()" }

-- A replacement has the names, types, nullability and keys of its target.
\detail CREATE REPLACEMENT MATERIALIZED VIEW work.x FOR work.mv IN CLUSTER idle AS SELECT a FROM work.t GROUP BY a
  error 0A000: replacement schema differs from target schema
  detail: missing column "n" at position 2
\detail CREATE REPLACEMENT MATERIALIZED VIEW work.x FOR work.mv IN CLUSTER idle AS SELECT a, count(*) AS n, 1 AS more FROM work.t GROUP BY a
  error 0A000: replacement schema differs from target schema
  detail: extra column "more" at position 3
\detail CREATE REPLACEMENT MATERIALIZED VIEW work.x FOR work.mv IN CLUSTER idle AS SELECT a, count(*) AS total FROM work.t GROUP BY a
  error 0A000: replacement schema differs from target schema
  detail: column at position 2: name mismatch (target: "n", replacement: "total")
\detail CREATE REPLACEMENT MATERIALIZED VIEW work.x FOR work.mv IN CLUSTER idle AS SELECT a, sum(length(b)) AS n FROM work.t GROUP BY a
  error 0A000: replacement schema differs from target schema
  detail: column "n" at position 2: nullability mismatch (target: NOT NULL, replacement: NULL)
\detail CREATE REPLACEMENT MATERIALIZED VIEW work.x FOR work.mv IN CLUSTER idle AS SELECT a, count(*) AS n FROM work.t GROUP BY a, b
  error 0A000: replacement schema differs from target schema
  detail: keys differ (target: {a}, replacement: (none))
CREATE REPLACEMENT MATERIALIZED VIEW work.x FOR work.mv IN CLUSTER idle AS SELECT a, count(*)::int4 AS n FROM work.t GROUP BY a
  error 0A000: replacement schema differs from target schema
CREATE REPLACEMENT MATERIALIZED VIEW work.x FOR work.mv IN CLUSTER idle WITH (ASSERT NOT NULL n) AS SELECT a, sum(length(b)) AS n FROM work.t GROUP BY a
CREATE REPLACEMENT MATERIALIZED VIEW work.y FOR work.mv IN CLUSTER idle AS SELECT a, count(b) AS n FROM work.t GROUP BY a
  error XX000: cannot replace work.mv because it already has a replacement: work.x
CREATE VIEW work.y AS TABLE work.x
  error XX000: replacement materialized view work.x cannot be depended upon
