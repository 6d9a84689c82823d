-- Recorded on Materialize v26.39.0-dev.0.
-- What a wait goes by: frontiers, hydration and the status of a source.
CREATE CLUSTER later (SIZE '25cc', REPLICATION FACTOR 0)
CREATE CONNECTION pg TO POSTGRES (HOST 'db.test', DATABASE shop, USER postgres)
CREATE TABLE t (a int)

-- Without a replica, no snapshot is taken and nothing is computed.
CREATE SOURCE shop IN CLUSTER later FROM POSTGRES CONNECTION pg (PUBLICATION 'shop')
CREATE TABLE orders FROM SOURCE shop (REFERENCE orders)
CREATE MATERIALIZED VIEW counted IN CLUSTER later AS SELECT count(*) AS n FROM t
CREATE INDEX by_a IN CLUSTER later ON t (a)
\until SELECT write_frontier = 0 FROM mz_internal.mz_frontiers f JOIN mz_objects o ON o.id = f.object_id WHERE o.name = 'orders'
  t
\until SELECT write_frontier <= read_frontier FROM mz_internal.mz_frontiers f JOIN mz_objects o ON o.id = f.object_id WHERE o.name = 'counted'
  t
\until SELECT status = 'paused' FROM mz_internal.mz_source_statuses WHERE name = 'shop'
  t
SELECT status FROM mz_internal.mz_source_statuses WHERE name = 'orders'
  paused
SELECT h.hydrated FROM mz_internal.mz_hydration_statuses h JOIN mz_objects o ON o.id = h.object_id WHERE o.name = 'counted' AND h.replica_id IS NOT NULL
  (no rows)
SELECT h.hydrated FROM mz_internal.mz_hydration_statuses h JOIN mz_objects o ON o.id = h.object_id WHERE o.name = 'by_a' AND h.replica_id IS NOT NULL
  (no rows)

-- With one, the frontiers move and the replica reports hydration.
ALTER CLUSTER later SET (REPLICATION FACTOR 1)
\until SELECT write_frontier > 0 FROM mz_internal.mz_frontiers f JOIN mz_objects o ON o.id = f.object_id WHERE o.name = 'orders'
  t
\until SELECT status = 'running' FROM mz_internal.mz_source_statuses WHERE name = 'orders'
  t
\until SELECT h.hydrated FROM mz_internal.mz_hydration_statuses h JOIN mz_objects o ON o.id = h.object_id WHERE o.name = 'counted' AND h.replica_id IS NOT NULL
  t
\until SELECT h.hydrated FROM mz_internal.mz_hydration_statuses h JOIN mz_objects o ON o.id = h.object_id WHERE o.name = 'by_a' AND h.replica_id IS NOT NULL
  t
\until SELECT write_frontier > read_frontier FROM mz_internal.mz_frontiers f JOIN mz_objects o ON o.id = f.object_id WHERE o.name = 'counted'
  t

-- A view that reads no relation is complete for all time, and its frontier closes.
CREATE MATERIALIZED VIEW constant IN CLUSTER later AS SELECT 1 AS n
\until SELECT write_frontier IS NULL FROM mz_internal.mz_frontiers f JOIN mz_objects o ON o.id = f.object_id WHERE o.name = 'constant'
  t
\until SELECT h.hydrated FROM mz_internal.mz_hydration_statuses h JOIN mz_objects o ON o.id = h.object_id WHERE o.name = 'constant' AND h.replica_id IS NOT NULL
  t

-- When the replica goes, so do its reports. What was computed can still be read.
ALTER CLUSTER later SET (REPLICATION FACTOR 0)
\until SELECT count(*) = 0 FROM mz_internal.mz_hydration_statuses h JOIN mz_objects o ON o.id = h.object_id WHERE o.name = 'counted' AND h.replica_id IS NOT NULL
  t
\until SELECT status = 'paused' FROM mz_internal.mz_source_statuses WHERE name = 'orders'
  t
SELECT write_frontier > read_frontier FROM mz_internal.mz_frontiers f JOIN mz_objects o ON o.id = f.object_id WHERE o.name = 'counted'
  t
SELECT write_frontier > 0 FROM mz_internal.mz_frontiers f JOIN mz_objects o ON o.id = f.object_id WHERE o.name = 'orders'
  t

-- With introspection off, only the frontiers say that a view is ready.
CREATE CLUSTER silent (SIZE '25cc', INTROSPECTION INTERVAL 0)
CREATE MATERIALIZED VIEW unreported IN CLUSTER silent AS SELECT count(*) AS n FROM t
\until SELECT write_frontier > read_frontier FROM mz_internal.mz_frontiers f JOIN mz_objects o ON o.id = f.object_id WHERE o.name = 'unreported'
  t
SELECT h.hydrated FROM mz_internal.mz_hydration_statuses h JOIN mz_objects o ON o.id = h.object_id WHERE o.name = 'unreported' AND h.replica_id IS NOT NULL
  (no rows)
SELECT introspection_interval::text FROM mz_clusters WHERE name = 'silent'
  NULL
