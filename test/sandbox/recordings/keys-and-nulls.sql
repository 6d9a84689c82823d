-- Recorded on Materialize v26.39.0-dev.0.
-- What the server infers of a query: a ? marks a nullable column, and a key lists positions from 0.
CREATE TABLE t (a int NOT NULL, b int, s text NOT NULL, u text, j jsonb NOT NULL, at timestamp NOT NULL)
CREATE VIEW k AS SELECT a AS id, max(b) AS n FROM t GROUP BY a
\root EXPLAIN LOCALLY OPTIMIZED PLAN WITH (TYPES, KEYS) AS VERBOSE TEXT FOR CREATE VIEW x AS SELECT 1 AS one, NULL::int AS nothing, 'x' AS word
  { arity: 3, types: "(r_int32, r_int32?, r_string)", keys: "([])" }
\root EXPLAIN LOCALLY OPTIMIZED PLAN WITH (TYPES, KEYS) AS VERBOSE TEXT FOR CREATE VIEW x AS VALUES (1, 'a'), (2, 'a'), (3, NULL)
  { arity: 2, types: "(r_int32, r_string?)", keys: "([0])" }
\root EXPLAIN LOCALLY OPTIMIZED PLAN WITH (TYPES, KEYS) AS VERBOSE TEXT FOR CREATE VIEW x AS SELECT * FROM k
  { arity: 2, types: "(r_int32, r_int32?)", keys: "([0])" }
\root EXPLAIN LOCALLY OPTIMIZED PLAN WITH (TYPES, KEYS) AS VERBOSE TEXT FOR CREATE VIEW x AS SELECT n, id FROM k
  { arity: 2, types: "(r_int32?, r_int32)", keys: "([1])" }
\root EXPLAIN LOCALLY OPTIMIZED PLAN WITH (TYPES, KEYS) AS VERBOSE TEXT FOR CREATE VIEW x AS SELECT n FROM k
  { arity: 1, types: "(r_int32?)", keys: "()" }
\root EXPLAIN LOCALLY OPTIMIZED PLAN WITH (TYPES, KEYS) AS VERBOSE TEXT FOR CREATE VIEW x AS SELECT id, id AS again FROM k
  { arity: 2, types: "(r_int32, r_int32)", keys: "([0])" }
\root EXPLAIN LOCALLY OPTIMIZED PLAN WITH (TYPES, KEYS) AS VERBOSE TEXT FOR CREATE VIEW x AS SELECT id::int8 AS id FROM k
  { arity: 1, types: "(r_int64)", keys: "([0])" }
\root EXPLAIN LOCALLY OPTIMIZED PLAN WITH (TYPES, KEYS) AS VERBOSE TEXT FOR CREATE VIEW x AS SELECT id::text AS id FROM k
  { arity: 1, types: "(r_string)", keys: "([0])" }
\root EXPLAIN LOCALLY OPTIMIZED PLAN WITH (TYPES, KEYS) AS VERBOSE TEXT FOR CREATE VIEW x AS SELECT id::int4 AS id FROM k
  { arity: 1, types: "(r_int32)", keys: "([0])" }
\root EXPLAIN LOCALLY OPTIMIZED PLAN WITH (TYPES, KEYS) AS VERBOSE TEXT FOR CREATE VIEW x AS SELECT id + 1 AS id FROM k
  { arity: 1, types: "(r_int32)", keys: "()" }
\root EXPLAIN LOCALLY OPTIMIZED PLAN WITH (TYPES, KEYS) AS VERBOSE TEXT FOR CREATE VIEW x AS SELECT a + 1 AS x, a + b AS y, -a AS z, a > 0 AS p, s || 'x' AS q, lower(s) AS r, length(u) AS w FROM t
  { arity: 7, types: "(r_int32, r_int32?, r_int32, r_bool, r_string, r_string, r_int32?)", keys: "()" }
\root EXPLAIN LOCALLY OPTIMIZED PLAN WITH (TYPES, KEYS) AS VERBOSE TEXT FOR CREATE VIEW x AS SELECT coalesce(b, 0) AS x, coalesce(b, a) AS y, coalesce(b, length(u)) AS z, nullif(a, 0) AS w FROM t
  { arity: 4, types: "(r_int32, r_int32, r_int32?, r_int32?)", keys: "()" }
\root EXPLAIN LOCALLY OPTIMIZED PLAN WITH (TYPES, KEYS) AS VERBOSE TEXT FOR CREATE VIEW x AS SELECT greatest(a, b) AS x, least(a, 0) AS y, greatest(b, length(u)) AS z FROM t
  { arity: 3, types: "(r_int32?, r_int32, r_int32?)", keys: "()" }
\root EXPLAIN LOCALLY OPTIMIZED PLAN WITH (TYPES, KEYS) AS VERBOSE TEXT FOR CREATE VIEW x AS SELECT CASE WHEN b > 0 THEN a ELSE 0 END AS x, CASE WHEN b > 0 THEN a END AS y, CASE b WHEN 1 THEN b ELSE 0 END AS z FROM t
  { arity: 3, types: "(r_int32, r_int32?, r_int32?)", keys: "()" }
\root EXPLAIN LOCALLY OPTIMIZED PLAN WITH (TYPES, KEYS) AS VERBOSE TEXT FOR CREATE VIEW x AS SELECT b IS NULL AS x, a > 0 AND b > 0 AS y, a > 0 OR a < -5 AS z, NOT (a > 0) AS w, b IS DISTINCT FROM a AS v FROM t
  { arity: 5, types: "(r_bool, r_bool?, r_bool, r_bool, r_bool?)", keys: "()" }
\root EXPLAIN LOCALLY OPTIMIZED PLAN WITH (TYPES, KEYS) AS VERBOSE TEXT FOR CREATE VIEW x AS SELECT a IN (1, 2) AS x, b IN (1, 2) AS y, a BETWEEN 1 AND 2 AS z, s LIKE 'x%' AS w FROM t
  { arity: 4, types: "(r_bool, r_bool?, r_bool, r_bool)", keys: "()" }
\root EXPLAIN LOCALLY OPTIMIZED PLAN WITH (TYPES, KEYS) AS VERBOSE TEXT FOR CREATE VIEW x AS SELECT j -> 'k' AS x, j ->> 'k' AS y, j::text AS z, jsonb_build_object('k', b) AS w, to_jsonb(a) AS v, jsonb_typeof(j) AS y2 FROM t
  { arity: 6, types: "(r_jsonb?, r_string?, r_string, r_jsonb?, r_jsonb, r_string)", keys: "()" }
\root EXPLAIN LOCALLY OPTIMIZED PLAN WITH (TYPES, KEYS) AS VERBOSE TEXT FOR CREATE VIEW x AS SELECT concat(u, 'x') AS x, concat_ws(',', u, s) AS y, replace(s, 'a', 'b') AS z, substr(s, 1, 2) AS w, split_part(s, ',', 1) AS v, trim(s) AS r, md5(s) AS m FROM t
  { arity: 7, types: "(r_string, r_string, r_string, r_string, r_string, r_string, r_string)", keys: "()" }
\root EXPLAIN LOCALLY OPTIMIZED PLAN WITH (TYPES, KEYS) AS VERBOSE TEXT FOR CREATE VIEW x AS SELECT date_trunc('day', at) AS x, extract(year FROM at) AS y, at + INTERVAL '1 day' AS z, at::date AS w, to_char(at, 'YYYY') AS v, to_timestamp(a) AS r FROM t
  { arity: 6, types: "(r_timestamp, r_numeric, r_timestamp, r_date, r_string, r_timestamptz)", keys: "()" }
\root EXPLAIN LOCALLY OPTIMIZED PLAN WITH (TYPES, KEYS) AS VERBOSE TEXT FOR CREATE VIEW x AS SELECT ARRAY[b] AS x, LIST[b] AS y, (ARRAY[a, 1])[a] AS z, abs(a) AS w, round(a::numeric / 3, 2) AS v FROM t
  { arity: 5, types: "(r_array(r_int32), r_list(r_int32), r_int32?, r_int32, r_numeric)", keys: "()" }
\root EXPLAIN LOCALLY OPTIMIZED PLAN WITH (TYPES, KEYS) AS VERBOSE TEXT FOR CREATE VIEW x AS SELECT b FROM t WHERE b IS NOT NULL
  { arity: 1, types: "(r_int32)", keys: "()" }
\root EXPLAIN LOCALLY OPTIMIZED PLAN WITH (TYPES, KEYS) AS VERBOSE TEXT FOR CREATE VIEW x AS SELECT b, u FROM t WHERE b > 0 AND lower(u) = 'x'
  { arity: 2, types: "(r_int32, r_string)", keys: "()" }
\root EXPLAIN LOCALLY OPTIMIZED PLAN WITH (TYPES, KEYS) AS VERBOSE TEXT FOR CREATE VIEW x AS SELECT b, u FROM t WHERE b > 0 OR u = 'x'
  { arity: 2, types: "(r_int32?, r_string?)", keys: "()" }
\root EXPLAIN LOCALLY OPTIMIZED PLAN WITH (TYPES, KEYS) AS VERBOSE TEXT FOR CREATE VIEW x AS SELECT b FROM t WHERE b IN (1, 2)
  { arity: 1, types: "(r_int32?)", keys: "()" }
\root EXPLAIN LOCALLY OPTIMIZED PLAN WITH (TYPES, KEYS) AS VERBOSE TEXT FOR CREATE VIEW x AS SELECT b FROM t WHERE b BETWEEN 1 AND 2
  { arity: 1, types: "(r_int32)", keys: "()" }
\root EXPLAIN LOCALLY OPTIMIZED PLAN WITH (TYPES, KEYS) AS VERBOSE TEXT FOR CREATE VIEW x AS SELECT u FROM t WHERE u LIKE 'x%'
  { arity: 1, types: "(r_string)", keys: "()" }
\root EXPLAIN LOCALLY OPTIMIZED PLAN WITH (TYPES, KEYS) AS VERBOSE TEXT FOR CREATE VIEW x AS SELECT b FROM t WHERE coalesce(b, 0) > 0
  { arity: 1, types: "(r_int32?)", keys: "()" }
\root EXPLAIN LOCALLY OPTIMIZED PLAN WITH (TYPES, KEYS) AS VERBOSE TEXT FOR CREATE VIEW x AS SELECT b FROM t WHERE NOT (b IS NULL)
  { arity: 1, types: "(r_int32)", keys: "()" }
\root EXPLAIN LOCALLY OPTIMIZED PLAN WITH (TYPES, KEYS) AS VERBOSE TEXT FOR CREATE VIEW x AS SELECT * FROM k WHERE id = 1
  { arity: 2, types: "(r_int32, r_int32?)", keys: "([])" }
\root EXPLAIN LOCALLY OPTIMIZED PLAN WITH (TYPES, KEYS) AS VERBOSE TEXT FOR CREATE VIEW x AS SELECT * FROM k WHERE n > 1
  { arity: 2, types: "(r_int32, r_int32)", keys: "([0])" }
\root EXPLAIN LOCALLY OPTIMIZED PLAN WITH (TYPES, KEYS) AS VERBOSE TEXT FOR CREATE VIEW x AS SELECT a, b FROM t WHERE false
  { arity: 2, types: "(r_int32, r_int32)", keys: "([])" }
\root EXPLAIN LOCALLY OPTIMIZED PLAN WITH (TYPES, KEYS) AS VERBOSE TEXT FOR CREATE VIEW x AS SELECT a, b FROM t LIMIT 0
  { arity: 2, types: "(r_int32, r_int32)", keys: "([])" }
\root EXPLAIN LOCALLY OPTIMIZED PLAN WITH (TYPES, KEYS) AS VERBOSE TEXT FOR CREATE VIEW x AS SELECT a, b FROM t ORDER BY a LIMIT 1
  { arity: 2, types: "(r_int32, r_int32?)", keys: "([])" }
\root EXPLAIN LOCALLY OPTIMIZED PLAN WITH (TYPES, KEYS) AS VERBOSE TEXT FOR CREATE VIEW x AS SELECT * FROM k ORDER BY n LIMIT 1
  { arity: 2, types: "(r_int32, r_int32?)", keys: "([])" }
\root EXPLAIN LOCALLY OPTIMIZED PLAN WITH (TYPES, KEYS) AS VERBOSE TEXT FOR CREATE VIEW x AS SELECT * FROM k ORDER BY n LIMIT 5
  { arity: 2, types: "(r_int32, r_int32?)", keys: "([0])" }
\root EXPLAIN LOCALLY OPTIMIZED PLAN WITH (TYPES, KEYS) AS VERBOSE TEXT FOR CREATE VIEW x AS SELECT DISTINCT a, b FROM t
  { arity: 2, types: "(r_int32, r_int32?)", keys: "([0, 1])" }
\root EXPLAIN LOCALLY OPTIMIZED PLAN WITH (TYPES, KEYS) AS VERBOSE TEXT FOR CREATE VIEW x AS SELECT DISTINCT * FROM k
  { arity: 2, types: "(r_int32, r_int32?)", keys: "([0])" }
\root EXPLAIN LOCALLY OPTIMIZED PLAN WITH (TYPES, KEYS) AS VERBOSE TEXT FOR CREATE VIEW x AS SELECT DISTINCT a, 1 AS one FROM t
  { arity: 2, types: "(r_int32, r_int32)", keys: "([0])" }
\root EXPLAIN LOCALLY OPTIMIZED PLAN WITH (TYPES, KEYS) AS VERBOSE TEXT FOR CREATE VIEW x AS SELECT DISTINCT ON (b) a, b FROM t ORDER BY b, a
  { arity: 2, types: "(r_int32, r_int32?)", keys: "([1])" }
\root EXPLAIN LOCALLY OPTIMIZED PLAN WITH (TYPES, KEYS) AS VERBOSE TEXT FOR CREATE VIEW x AS SELECT DISTINCT ON (n) id, n FROM k ORDER BY n, id
  { arity: 2, types: "(r_int32, r_int32?)", keys: "([0], [1])" }
\root EXPLAIN LOCALLY OPTIMIZED PLAN WITH (TYPES, KEYS) AS VERBOSE TEXT FOR CREATE VIEW x AS SELECT count(*) AS c, sum(a) AS x, max(a) AS y FROM t
  { arity: 3, types: "(r_int64, r_int64?, r_int32?)", keys: "([])" }
\root EXPLAIN LOCALLY OPTIMIZED PLAN WITH (TYPES, KEYS) AS VERBOSE TEXT FOR CREATE VIEW x AS SELECT b, count(*) AS c, sum(a) AS x, min(u) AS y, avg(a) AS z FROM t GROUP BY b
  { arity: 5, types: "(r_int32?, r_int64, r_int64, r_string?, r_numeric?)", keys: "([0])" }
\root EXPLAIN LOCALLY OPTIMIZED PLAN WITH (TYPES, KEYS) AS VERBOSE TEXT FOR CREATE VIEW x AS SELECT b, sum(a) FILTER (WHERE a > 0) AS x, count(*) FILTER (WHERE a > 0) AS y, count(DISTINCT u) AS z FROM t GROUP BY 1
  { arity: 4, types: "(r_int32?, r_int64?, r_int64, r_int64)", keys: "([0])" }
\root EXPLAIN LOCALLY OPTIMIZED PLAN WITH (TYPES, KEYS) AS VERBOSE TEXT FOR CREATE VIEW x AS SELECT b, string_agg(s, ',') AS x, array_agg(u) AS y, jsonb_agg(u) AS z, list_agg(u) AS w, bool_and(a > 0) AS v FROM t GROUP BY b
  { arity: 6, types: "(r_int32?, r_string, r_array(r_string), r_jsonb, r_list(r_string), r_bool)", keys: "([0])" }
\root EXPLAIN LOCALLY OPTIMIZED PLAN WITH (TYPES, KEYS) AS VERBOSE TEXT FOR CREATE VIEW x AS SELECT b, a, count(*) AS c FROM t GROUP BY a, b
  { arity: 3, types: "(r_int32?, r_int32, r_int64)", keys: "([0, 1])" }
\root EXPLAIN LOCALLY OPTIMIZED PLAN WITH (TYPES, KEYS) AS VERBOSE TEXT FOR CREATE VIEW x AS SELECT a, count(*) AS c FROM t GROUP BY a, b
  { arity: 2, types: "(r_int32, r_int64)", keys: "()" }
\root EXPLAIN LOCALLY OPTIMIZED PLAN WITH (TYPES, KEYS) AS VERBOSE TEXT FOR CREATE VIEW x AS SELECT lower(s) AS word, count(*) AS c FROM t GROUP BY lower(s)
  { arity: 2, types: "(r_string, r_int64)", keys: "([0])" }
\root EXPLAIN LOCALLY OPTIMIZED PLAN WITH (TYPES, KEYS) AS VERBOSE TEXT FOR CREATE VIEW x AS SELECT lower(s) AS word, count(*) AS c FROM t GROUP BY word
  { arity: 2, types: "(r_string, r_int64)", keys: "([0])" }
\root EXPLAIN LOCALLY OPTIMIZED PLAN WITH (TYPES, KEYS) AS VERBOSE TEXT FOR CREATE VIEW x AS SELECT id, n, count(*) AS c FROM k GROUP BY id, n
  { arity: 3, types: "(r_int32, r_int32?, r_int64)", keys: "([0])" }
-- The sandbox differs: it learns nothing of an aggregate from HAVING.
\root EXPLAIN LOCALLY OPTIMIZED PLAN WITH (TYPES, KEYS) AS VERBOSE TEXT FOR CREATE VIEW x AS SELECT b, sum(length(u)) AS x FROM t GROUP BY b HAVING sum(length(u)) > 0 AND b > 0
  { arity: 2, types: "(r_int32, r_int64)", keys: "([0])" }
\root EXPLAIN LOCALLY OPTIMIZED PLAN WITH (TYPES, KEYS) AS VERBOSE TEXT FOR CREATE VIEW x AS SELECT a, b, count(*) AS c FROM t WHERE a = 1 GROUP BY a, b
  { arity: 3, types: "(r_int32, r_int32?, r_int64)", keys: "([1])" }
\root EXPLAIN LOCALLY OPTIMIZED PLAN WITH (TYPES, KEYS) AS VERBOSE TEXT FOR CREATE VIEW x AS SELECT t.a, t.b, k.n FROM t JOIN k ON k.id = t.b
  { arity: 3, types: "(r_int32, r_int32, r_int32?)", keys: "()" }
\root EXPLAIN LOCALLY OPTIMIZED PLAN WITH (TYPES, KEYS) AS VERBOSE TEXT FOR CREATE VIEW x AS SELECT k.id, other.n FROM k JOIN k AS other ON other.id = k.n
  { arity: 2, types: "(r_int32, r_int32?)", keys: "([0])" }
\root EXPLAIN LOCALLY OPTIMIZED PLAN WITH (TYPES, KEYS) AS VERBOSE TEXT FOR CREATE VIEW x AS SELECT other.id, k.n FROM k JOIN k AS other ON other.id = k.id
  { arity: 2, types: "(r_int32, r_int32?)", keys: "([0])" }
\root EXPLAIN LOCALLY OPTIMIZED PLAN WITH (TYPES, KEYS) AS VERBOSE TEXT FOR CREATE VIEW x AS SELECT k.id, other.n FROM k, k AS other WHERE other.id = k.n
  { arity: 2, types: "(r_int32, r_int32?)", keys: "([0])" }
\root EXPLAIN LOCALLY OPTIMIZED PLAN WITH (TYPES, KEYS) AS VERBOSE TEXT FOR CREATE VIEW x AS SELECT * FROM k JOIN (SELECT id, n AS m FROM k) AS other USING (id)
  { arity: 3, types: "(r_int32, r_int32?, r_int32?)", keys: "([0])" }
\root EXPLAIN LOCALLY OPTIMIZED PLAN WITH (TYPES, KEYS) AS VERBOSE TEXT FOR CREATE VIEW x AS SELECT k.id, t.a FROM k JOIN t ON t.a = k.id
  { arity: 2, types: "(r_int32, r_int32)", keys: "()" }
\root EXPLAIN LOCALLY OPTIMIZED PLAN WITH (TYPES, KEYS) AS VERBOSE TEXT FOR CREATE VIEW x AS SELECT k.id, total.c FROM k CROSS JOIN (SELECT count(*) AS c FROM t) AS total
  { arity: 2, types: "(r_int32, r_int64)", keys: "([0])" }
\root EXPLAIN LOCALLY OPTIMIZED PLAN WITH (TYPES, KEYS) AS VERBOSE TEXT FOR CREATE VIEW x AS SELECT k.id, t.a FROM k LEFT JOIN t ON t.a = k.id
  { arity: 2, types: "(r_int32, r_int32?)", keys: "()" }
\root EXPLAIN LOCALLY OPTIMIZED PLAN WITH (TYPES, KEYS) AS VERBOSE TEXT FOR CREATE VIEW x AS SELECT k.id, other.id AS parent FROM k LEFT JOIN k AS other ON other.id = k.n
  { arity: 2, types: "(r_int32, r_int32?)", keys: "()" }
\root EXPLAIN LOCALLY OPTIMIZED PLAN WITH (TYPES, KEYS) AS VERBOSE TEXT FOR CREATE VIEW x AS SELECT k.id, t.a FROM k LEFT JOIN t ON t.a = k.id WHERE t.a > 0
  { arity: 2, types: "(r_int32, r_int32)", keys: "()" }
\root EXPLAIN LOCALLY OPTIMIZED PLAN WITH (TYPES, KEYS) AS VERBOSE TEXT FOR CREATE VIEW x AS SELECT k.id, t.a FROM k RIGHT JOIN t ON t.a = k.id
  { arity: 2, types: "(r_int32?, r_int32)", keys: "()" }
\root EXPLAIN LOCALLY OPTIMIZED PLAN WITH (TYPES, KEYS) AS VERBOSE TEXT FOR CREATE VIEW x AS SELECT k.id, t.a FROM k FULL JOIN t ON t.a = k.id
  { arity: 2, types: "(r_int32?, r_int32?)", keys: "()" }
\root EXPLAIN LOCALLY OPTIMIZED PLAN WITH (TYPES, KEYS) AS VERBOSE TEXT FOR CREATE VIEW x AS SELECT id FROM k LEFT JOIN (SELECT a AS id FROM t) AS other USING (id)
  { arity: 1, types: "(r_int32)", keys: "()" }
\root EXPLAIN LOCALLY OPTIMIZED PLAN WITH (TYPES, KEYS) AS VERBOSE TEXT FOR CREATE VIEW x AS SELECT a FROM t UNION SELECT id FROM k
  { arity: 1, types: "(r_int32)", keys: "([0])" }
\root EXPLAIN LOCALLY OPTIMIZED PLAN WITH (TYPES, KEYS) AS VERBOSE TEXT FOR CREATE VIEW x AS SELECT a FROM t UNION ALL SELECT n FROM k
  { arity: 1, types: "(r_int32?)", keys: "()" }
\root EXPLAIN LOCALLY OPTIMIZED PLAN WITH (TYPES, KEYS) AS VERBOSE TEXT FOR CREATE VIEW x AS SELECT a FROM t EXCEPT SELECT n FROM k
  { arity: 1, types: "(r_int32?)", keys: "()" }
\root EXPLAIN LOCALLY OPTIMIZED PLAN WITH (TYPES, KEYS) AS VERBOSE TEXT FOR CREATE VIEW x AS SELECT a FROM t INTERSECT SELECT id FROM k
  { arity: 1, types: "(r_int32)", keys: "([0])" }
\root EXPLAIN LOCALLY OPTIMIZED PLAN WITH (TYPES, KEYS) AS VERBOSE TEXT FOR CREATE VIEW x AS SELECT id FROM k WHERE EXISTS (SELECT FROM t WHERE t.a = k.id)
  { arity: 1, types: "(r_int32)", keys: "([0])" }
\root EXPLAIN LOCALLY OPTIMIZED PLAN WITH (TYPES, KEYS) AS VERBOSE TEXT FOR CREATE VIEW x AS SELECT id FROM k WHERE NOT EXISTS (SELECT FROM t WHERE t.a = k.id)
  { arity: 1, types: "(r_int32)", keys: "()" }
\root EXPLAIN LOCALLY OPTIMIZED PLAN WITH (TYPES, KEYS) AS VERBOSE TEXT FOR CREATE VIEW x AS SELECT id, n FROM k WHERE n IN (SELECT a FROM t)
  { arity: 2, types: "(r_int32, r_int32)", keys: "([0])" }
\root EXPLAIN LOCALLY OPTIMIZED PLAN WITH (TYPES, KEYS) AS VERBOSE TEXT FOR CREATE VIEW x AS SELECT id, (SELECT max(a) FROM t) AS x FROM k
  { arity: 2, types: "(r_int32, r_int32?)", keys: "([0])" }
\root EXPLAIN LOCALLY OPTIMIZED PLAN WITH (TYPES, KEYS) AS VERBOSE TEXT FOR CREATE VIEW x AS SELECT id, (SELECT count(*) FROM t WHERE t.a = k.id) AS x FROM k
  { arity: 2, types: "(r_int32, r_int64?)", keys: "([0])" }
\root EXPLAIN LOCALLY OPTIMIZED PLAN WITH (TYPES, KEYS) AS VERBOSE TEXT FOR CREATE VIEW x AS SELECT id, EXISTS (SELECT FROM t WHERE t.a = k.id) AS x FROM k
  { arity: 2, types: "(r_int32, r_bool)", keys: "()" }
\root EXPLAIN LOCALLY OPTIMIZED PLAN WITH (TYPES, KEYS) AS VERBOSE TEXT FOR CREATE VIEW x AS SELECT id, row_number() OVER (ORDER BY n) AS x FROM k
  { arity: 2, types: "(r_int32?, r_int64?)", keys: "()" }
\root EXPLAIN LOCALLY OPTIMIZED PLAN WITH (TYPES, KEYS) AS VERBOSE TEXT FOR CREATE VIEW x AS SELECT id, lag(id) OVER (ORDER BY n) AS x, sum(id) OVER (PARTITION BY n) AS y FROM k
  { arity: 3, types: "(r_int32?, r_int32?, r_int64?)", keys: "()" }
\root EXPLAIN LOCALLY OPTIMIZED PLAN WITH (TYPES, KEYS) AS VERBOSE TEXT FOR CREATE VIEW x AS SELECT id, g FROM k, generate_series(1, k.id) AS g
  { arity: 2, types: "(r_int32, r_int32)", keys: "()" }
\root EXPLAIN LOCALLY OPTIMIZED PLAN WITH (TYPES, KEYS) AS VERBOSE TEXT FOR CREATE VIEW x AS SELECT a, e.key, e.value FROM t, jsonb_each(t.j) AS e
  { arity: 3, types: "(r_int32, r_string, r_jsonb)", keys: "()" }
\root EXPLAIN LOCALLY OPTIMIZED PLAN WITH (TYPES, KEYS) AS VERBOSE TEXT FOR CREATE VIEW x AS SELECT a, e FROM t, unnest(ARRAY[a, 1]) AS e
  { arity: 2, types: "(r_int32, r_int32?)", keys: "()" }
\root EXPLAIN LOCALLY OPTIMIZED PLAN WITH (TYPES, KEYS) AS VERBOSE TEXT FOR CREATE VIEW x AS SELECT CAST(CAST(g AS text) AS int4) AS x FROM generate_series(1, 1000000000) AS g
  { arity: 1, types: "(r_int32)", keys: "()" }
\root EXPLAIN LOCALLY OPTIMIZED PLAN WITH (TYPES, KEYS) AS VERBOSE TEXT FOR CREATE VIEW x AS WITH counted AS (SELECT b, count(*) AS c FROM t GROUP BY b), kept (b, c) AS (SELECT * FROM counted WHERE b > 0) SELECT c, b FROM kept
  { arity: 2, types: "(r_int64, r_int32)", keys: "([1])" }
-- The sandbox differs: it infers nothing of a recursive binding.
\root EXPLAIN LOCALLY OPTIMIZED PLAN WITH (TYPES, KEYS) AS VERBOSE TEXT FOR CREATE VIEW x AS WITH MUTUALLY RECURSIVE r (x int) AS (SELECT a FROM t UNION SELECT x + 1 FROM r WHERE x < 5) SELECT * FROM r
  { arity: 1, types: "(r_int32)", keys: "([0])" }
\root EXPLAIN LOCALLY OPTIMIZED PLAN WITH (TYPES, KEYS) AS VERBOSE TEXT FOR CREATE VIEW x AS SELECT a FROM t WHERE mz_now() < at
  { arity: 1, types: "(r_int32)", keys: "()" }
