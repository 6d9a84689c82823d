-- Recorded on Materialize v26.39.0-dev.
-- Comments become DOC ON options of an Avro sink, and dependencies of it.
CREATE CONNECTION broker TO KAFKA (BROKER 'kafka.test:9092', SECURITY PROTOCOL PLAINTEXT)
CREATE CONNECTION csr TO CONFLUENT SCHEMA REGISTRY (URL 'http://registry.test:8081')
CREATE TABLE t (a int)
COMMENT ON COLUMN t.a IS 'upstream column'
CREATE MATERIALIZED VIEW mv AS SELECT a FROM t
CREATE MATERIALIZED VIEW mv2 AS SELECT a FROM t WHERE a > 0
COMMENT ON MATERIALIZED VIEW mv IS 'the view'
COMMENT ON COLUMN mv.a IS 'its column'
CREATE SINK out FROM mv INTO KAFKA CONNECTION broker (TOPIC 'recorded-avro') FORMAT AVRO USING CONFLUENT SCHEMA REGISTRY CONNECTION csr ENVELOPE DEBEZIUM
SELECT create_sql FROM mz_sinks WHERE name = 'out'
  CREATE SINK "materialize"."public"."out" IN CLUSTER [u_] FROM [u_ AS "materialize"."public"."mv"] INTO KAFKA CONNECTION [u_ AS "materialize"."public"."broker"] (TOPIC = 'recorded-avro') FORMAT AVRO USING CONFLUENT SCHEMA REGISTRY CONNECTION [u_ AS "materialize"."public"."csr"] (DOC ON COLUMN [u_ AS "materialize"."public"."t"]."a" = 'upstream column', DOC ON TYPE [u_ AS "materialize"."public"."mv"] = 'the view', DOC ON COLUMN [u_ AS "materialize"."public"."mv"]."a" = 'its column') ENVELOPE DEBEZIUM
ALTER SINK out SET FROM mv2
SELECT create_sql FROM mz_sinks WHERE name = 'out'
  CREATE SINK "materialize"."public"."out" IN CLUSTER [u_] FROM [u_ AS "materialize"."public"."mv2"] INTO KAFKA CONNECTION [u_ AS "materialize"."public"."broker"] (TOPIC = 'recorded-avro') FORMAT AVRO USING CONFLUENT SCHEMA REGISTRY CONNECTION [u_ AS "materialize"."public"."csr"] (DOC ON COLUMN [u_ AS "materialize"."public"."t"]."a" = 'upstream column', DOC ON TYPE [u_ AS "materialize"."public"."mv"] = 'the view', DOC ON COLUMN [u_ AS "materialize"."public"."mv"]."a" = 'its column') ENVELOPE DEBEZIUM WITH (VERSION = 1)
SELECT b.name FROM mz_internal.mz_object_dependencies d JOIN mz_sinks a ON a.id = d.object_id JOIN mz_objects b ON b.id = d.referenced_object_id ORDER BY 1
  broker
  csr
  mv
  mv2
  t
DROP MATERIALIZED VIEW mv
  error XX000: cannot drop materialized view "mv": still depended upon by sink "out"
SELECT create_sql FROM mz_sinks WHERE name = 'out'
  CREATE SINK "materialize"."public"."out" IN CLUSTER [u_] FROM [u_ AS "materialize"."public"."mv2"] INTO KAFKA CONNECTION [u_ AS "materialize"."public"."broker"] (TOPIC = 'recorded-avro') FORMAT AVRO USING CONFLUENT SCHEMA REGISTRY CONNECTION [u_ AS "materialize"."public"."csr"] (DOC ON COLUMN [u_ AS "materialize"."public"."t"]."a" = 'upstream column', DOC ON TYPE [u_ AS "materialize"."public"."mv"] = 'the view', DOC ON COLUMN [u_ AS "materialize"."public"."mv"]."a" = 'its column') ENVELOPE DEBEZIUM WITH (VERSION = 1)
