-- Recorded on Materialize v26.39.0-dev.
-- Where RETAIN HISTORY is stored, and the options of clusters.
@mz_system ALTER SYSTEM SET enable_logical_compaction_window = true
@mz_system ALTER SYSTEM SET enable_refresh_every_mvs = true
@mz_system ALTER SYSTEM SET enable_cluster_schedule_refresh = true
CREATE CLUSTER idle (SIZE '25cc', REPLICATION FACTOR 0)
CREATE SOURCE house IN CLUSTER idle FROM LOAD GENERATOR AUCTION FOR ALL TABLES WITH (RETAIN HISTORY FOR '1h')
SELECT name, create_sql FROM mz_sources WHERE name IN ('house', 'house_progress', 'bids') ORDER BY name
  bids | CREATE SUBSOURCE "materialize"."public"."bids" ("id" [s_ AS "pg_catalog"."int8"] NOT NULL, "buyer" [s_ AS "pg_catalog"."int8"] NOT NULL, "auction_id" [s_ AS "pg_catalog"."int8"] NOT NULL, "amount" [s_ AS "pg_catalog"."int4"] NOT NULL, "bid_time" [s_ AS "pg_catalog"."timestamptz"] NOT NULL, UNIQUE ("id")) OF SOURCE [u_ AS "materialize"."public"."house"] WITH (EXTERNAL REFERENCE = "mz_load_generators"."auction"."bids", DETAILS = '', RETAIN HISTORY = FOR '1h')
  house | CREATE SOURCE "materialize"."public"."house" IN CLUSTER [u_] FROM LOAD GENERATOR AUCTION EXPOSE PROGRESS AS [u_ AS "materialize"."public"."house_progress"] WITH (RETAIN HISTORY = FOR '1h')
  house_progress | CREATE SUBSOURCE "materialize"."public"."house_progress" ("offset" [s_ AS "mz_catalog"."uint8"]) WITH (RETAIN HISTORY = FOR '1h', PROGRESS = true)
ALTER SOURCE house SET (RETAIN HISTORY FOR '2h')
ALTER SOURCE users SET (RETAIN HISTORY FOR '3h')
  error XX000: internal error: planner should have rejected invalid alter retain history item type
SELECT name, create_sql FROM mz_sources WHERE name IN ('house', 'house_progress', 'bids', 'users') ORDER BY name
  bids | CREATE SUBSOURCE "materialize"."public"."bids" ("id" [s_ AS "pg_catalog"."int8"] NOT NULL, "buyer" [s_ AS "pg_catalog"."int8"] NOT NULL, "auction_id" [s_ AS "pg_catalog"."int8"] NOT NULL, "amount" [s_ AS "pg_catalog"."int4"] NOT NULL, "bid_time" [s_ AS "pg_catalog"."timestamptz"] NOT NULL, UNIQUE ("id")) OF SOURCE [u_ AS "materialize"."public"."house"] WITH (EXTERNAL REFERENCE = "mz_load_generators"."auction"."bids", DETAILS = '', RETAIN HISTORY = FOR '1h')
  house | CREATE SOURCE "materialize"."public"."house" IN CLUSTER [u_] FROM LOAD GENERATOR AUCTION EXPOSE PROGRESS AS [u_ AS "materialize"."public"."house_progress"] WITH (RETAIN HISTORY = FOR '2h')
  house_progress | CREATE SUBSOURCE "materialize"."public"."house_progress" ("offset" [s_ AS "mz_catalog"."uint8"]) WITH (RETAIN HISTORY = FOR '1h', PROGRESS = true)
  users | CREATE SUBSOURCE "materialize"."public"."users" ("id" [s_ AS "pg_catalog"."int8"] NOT NULL, "org_id" [s_ AS "pg_catalog"."int8"] NOT NULL, "name" [s_ AS "pg_catalog"."text"] NOT NULL, UNIQUE ("id")) OF SOURCE [u_ AS "materialize"."public"."house"] WITH (EXTERNAL REFERENCE = "mz_load_generators"."auction"."users", DETAILS = '', RETAIN HISTORY = FOR '1h')
CREATE SOURCE modern IN CLUSTER idle FROM LOAD GENERATOR AUCTION WITH (RETAIN HISTORY FOR '1h')
CREATE TABLE modern_bids FROM SOURCE modern (REFERENCE bids)
CREATE TABLE kept_bids FROM SOURCE modern (REFERENCE bids) WITH (RETAIN HISTORY FOR '5m')
ALTER TABLE modern_bids SET (RETAIN HISTORY FOR '10m')
  error XX000: internal error: planner should have rejected invalid alter retain history item type
ALTER TABLE kept_bids RESET (RETAIN HISTORY)
  error XX000: internal error: planner should have rejected invalid alter retain history item type
SELECT name, create_sql FROM mz_tables WHERE id LIKE 'u%' ORDER BY name
  kept_bids | CREATE TABLE "materialize"."public"."kept_bids" ("id" [s_ AS "pg_catalog"."int8"] NOT NULL, "buyer" [s_ AS "pg_catalog"."int8"] NOT NULL, "auction_id" [s_ AS "pg_catalog"."int8"] NOT NULL, "amount" [s_ AS "pg_catalog"."int4"] NOT NULL, "bid_time" [s_ AS "pg_catalog"."timestamptz"] NOT NULL, UNIQUE ("id")) FROM SOURCE [u_ AS "materialize"."public"."modern"] (REFERENCE = "mz_load_generators"."auction"."bids") WITH (RETAIN HISTORY = FOR '5m', DETAILS = '')
  modern_bids | CREATE TABLE "materialize"."public"."modern_bids" ("id" [s_ AS "pg_catalog"."int8"] NOT NULL, "buyer" [s_ AS "pg_catalog"."int8"] NOT NULL, "auction_id" [s_ AS "pg_catalog"."int8"] NOT NULL, "amount" [s_ AS "pg_catalog"."int4"] NOT NULL, "bid_time" [s_ AS "pg_catalog"."timestamptz"] NOT NULL, UNIQUE ("id")) FROM SOURCE [u_ AS "materialize"."public"."modern"] (REFERENCE = "mz_load_generators"."auction"."bids") WITH (DETAILS = '')
CREATE CLUSTER bursting (SIZE '25cc', REPLICATION FACTOR 0, AUTO SCALING STRATEGY = (ON HYDRATION (HYDRATION SIZE = '50cc')))
-- The sandbox differs: it casts jsonb to text as Postgres does, with spaces.
SELECT c.name, s.strategy::text FROM mz_internal.mz_cluster_auto_scaling_strategies s JOIN mz_clusters c ON c.id = s.cluster_id ORDER BY 1
  bursting | {"on_hydration":{"hydration_size":"50cc","linger_duration":null}}
SHOW CREATE CLUSTER bursting
  bursting | CREATE CLUSTER "bursting" (AUTO SCALING STRATEGY = (ON HYDRATION (HYDRATION SIZE = '50cc')), EXPERIMENTAL ARRANGEMENT COMPRESSION = false, INTROSPECTION DEBUGGING = false, INTROSPECTION INTERVAL = INTERVAL '00:00:01', MANAGED = true, REPLICATION FACTOR = 0, SIZE = '25cc', SCHEDULE = MANUAL)
ALTER CLUSTER bursting RESET (AUTO SCALING STRATEGY)
SELECT count(*) FROM mz_internal.mz_cluster_auto_scaling_strategies
  0
CREATE CLUSTER quiet (SIZE '25cc', REPLICATION FACTOR 0, INTROSPECTION INTERVAL 0)
CREATE CLUSTER nightly (SIZE '25cc', SCHEDULE = ON REFRESH (HYDRATION TIME ESTIMATE = '10 minutes'))
CREATE CLUSTER loose REPLICAS ()
ALTER CLUSTER nightly SET (REPLICATION FACTOR 1)
  error XX000: REPLICATION FACTOR cannot be set if the cluster SCHEDULE is anything other than MANUAL
ALTER CLUSTER idle SET (SIZE 'huge')
  error XX000: unknown cluster replica size huge
ALTER CLUSTER idle SET (SIZE '50cc')
-- The sandbox differs: it has already finished the resize, which the server does in the background.
SELECT name, managed, size, replication_factor, disk, availability_zones::text, introspection_debugging, introspection_interval::text FROM mz_clusters WHERE id LIKE 'u%' ORDER BY name
  bursting | t | 25cc | 0 | t | NULL | f | 00:00:01
  idle | t | 25cc | 0 | t | NULL | f | 00:00:01
  loose | f | NULL | NULL | NULL | NULL | NULL | NULL
  nightly | t | 25cc | 0 | t | NULL | f | 00:00:01
  quickstart | t | 25cc | 1 | t | NULL | f | 00:00:01
  quiet | t | 25cc | 0 | t | NULL | f | NULL
SELECT c.name, s.type, s.refresh_hydration_time_estimate::text FROM mz_internal.mz_cluster_schedules s JOIN mz_clusters c ON c.id = s.cluster_id WHERE c.id LIKE 'u%' ORDER BY 1
  bursting | manual | NULL
  idle | manual | NULL
  nightly | on-refresh | 00:10:00
  quickstart | manual | NULL
  quiet | manual | NULL
ALTER CLUSTER idle SWAP WITH quiet
SELECT c.name FROM mz_sources s JOIN mz_clusters c ON c.id = s.cluster_id WHERE s.name = 'house'
  quiet
DROP CLUSTER quiet
  error XX000: cannot drop cluster "quiet" because other objects depend on it
