-- Recorded on Materialize v26.39.0-dev.0.
-- Which cluster answers a query. The session's own has no replica.
CREATE DATABASE routing
SET database = routing
CREATE CLUSTER routing_idle (SIZE '25cc', REPLICATION FACTOR 0)
CREATE TABLE t (a int)
CREATE VIEW constant AS SELECT 1 AS a
CREATE VIEW over_catalog AS SELECT name FROM mz_databases WHERE name = 'materialize'
SET cluster = routing_idle
SELECT 1
  1
SELECT 'a'::text, NULL::int, current_role, current_database(), mz_is_superuser(), mz_version_num() > 0 AS recent
  error 0A000: CLUSTER "routing_idle" has no replicas available to service request
SELECT 'a'::text, NULL::int, current_role, current_database(), mz_is_superuser()
  a | NULL | materialize | routing | f
SELECT 1 + 1
  error 0A000: CLUSTER "routing_idle" has no replicas available to service request
SELECT 1::text
  error 0A000: CLUSTER "routing_idle" has no replicas available to service request
SELECT current_role::text
  materialize
SELECT current_setting('cluster')
  error 0A000: CLUSTER "routing_idle" has no replicas available to service request
SELECT lower('A')
  error 0A000: CLUSTER "routing_idle" has no replicas available to service request
SELECT count(*)
  error 0A000: CLUSTER "routing_idle" has no replicas available to service request
VALUES (1)
  error 0A000: CLUSTER "routing_idle" has no replicas available to service request
SELECT current_setting('cluster') FROM mz_databases LIMIT 1
  routing_idle
SHOW cluster
  routing_idle
SHOW CREATE VIEW constant
  routing.public.constant | CREATE VIEW routing.public.constant AS SELECT 1 AS a;
SELECT * FROM t
  error 0A000: CLUSTER "routing_idle" has no replicas available to service request
SELECT * FROM constant
  error 0A000: CLUSTER "routing_idle" has no replicas available to service request
SELECT * FROM over_catalog
  error 0A000: CLUSTER "routing_idle" has no replicas available to service request
INSERT INTO t VALUES (1)
INSERT INTO t SELECT * FROM t
  error 0A000: CLUSTER "routing_idle" has no replicas available to service request
DELETE FROM t
  error 0A000: CLUSTER "routing_idle" has no replicas available to service request
SET auto_route_catalog_queries = false
SELECT name FROM mz_databases WHERE name = 'materialize'
  error 0A000: CLUSTER "routing_idle" has no replicas available to service request
RESET auto_route_catalog_queries
SET cluster = nope
SELECT name FROM mz_databases WHERE name = 'materialize'
  materialize
SELECT 1 + 1
  error XX000: unknown cluster 'nope'

-- A transaction stays on the cluster of its first query.
SET cluster = quickstart
SELECT 1; SELECT * FROM t
  error 2F003: querying the following items "routing.public.t" is not allowed from the "mz_catalog_server" cluster
BEGIN
SELECT name FROM mz_databases WHERE name = 'materialize'
  materialize
SELECT * FROM t
  error 2F003: querying the following items "routing.public.t" is not allowed from the "mz_catalog_server" cluster
ROLLBACK
SET cluster = mz_catalog_server
SELECT * FROM t
  error 2F003: querying the following items "routing.public.t" is not allowed from the "mz_catalog_server" cluster
SELECT 1 + 1
  2
