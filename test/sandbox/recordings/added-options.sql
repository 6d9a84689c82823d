-- Recorded on Materialize v26.39.0-dev.0.
-- What the server adds to a statement. First, DOC ON options beside the user's own, and with two formats.
CREATE CLUSTER idle (SIZE '25cc', REPLICATION FACTOR 0)
CREATE CONNECTION k TO KAFKA (BROKER 'kafka.test:9092', SECURITY PROTOCOL PLAINTEXT)
CREATE CONNECTION csr TO CONFLUENT SCHEMA REGISTRY (URL 'http://registry.test:8081')
CREATE TYPE point AS (x int, y int)
COMMENT ON TYPE point IS 'a place'
CREATE TABLE t (a int, p point)
COMMENT ON TABLE t IS 'the table'
COMMENT ON COLUMN t.a IS 'its column'
CREATE SINK own IN CLUSTER idle FROM t INTO KAFKA CONNECTION k (TOPIC 'recorded-own') FORMAT AVRO USING CONFLUENT SCHEMA REGISTRY CONNECTION csr (DOC ON COLUMN t.a = 'mine', VALUE DOC ON TYPE t = 'mine too') ENVELOPE DEBEZIUM
CREATE SINK two IN CLUSTER idle FROM t INTO KAFKA CONNECTION k (TOPIC 'recorded-two') KEY (a) NOT ENFORCED KEY FORMAT AVRO USING CONFLUENT SCHEMA REGISTRY CONNECTION csr VALUE FORMAT AVRO USING CONFLUENT SCHEMA REGISTRY CONNECTION csr ENVELOPE UPSERT
CREATE SINK plain IN CLUSTER idle FROM t INTO KAFKA CONNECTION k (TOPIC 'recorded-plain') FORMAT JSON ENVELOPE DEBEZIUM
SHOW CREATE SINK own
  materialize.public.own | CREATE SINK materialize.public.own\nIN CLUSTER idle\nFROM materialize.public.t\nINTO KAFKA CONNECTION materialize.public.k (TOPIC = 'recorded-own')\nFORMAT\n    AVRO USING CONFLUENT SCHEMA REGISTRY CONNECTION materialize.public.csr (DOC ON COLUMN materialize.public.t.a = 'mine', VALUE DOC ON TYPE materialize.public.t = 'mine too', DOC ON TYPE materialize.public.point = 'a place', DOC ON TYPE materialize.public.t = 'the table')\nENVELOPE DEBEZIUM;
SHOW CREATE SINK two
  materialize.public.two | CREATE SINK materialize.public.two\nIN CLUSTER idle\nFROM materialize.public.t\nINTO KAFKA CONNECTION materialize.public.k (TOPIC = 'recorded-two') KEY (a) NOT ENFORCED\nKEY FORMAT\n    AVRO USING CONFLUENT SCHEMA REGISTRY CONNECTION materialize.public.csr (KEY DOC ON TYPE materialize.public.point = 'a place', KEY DOC ON TYPE materialize.public.t = 'the table', KEY DOC ON COLUMN materialize.public.t.a = 'its column')\nVALUE FORMAT\n    AVRO USING CONFLUENT SCHEMA REGISTRY CONNECTION materialize.public.csr (VALUE DOC ON TYPE materialize.public.point = 'a place', VALUE DOC ON TYPE materialize.public.t = 'the table', VALUE DOC ON COLUMN materialize.public.t.a = 'its column')\nENVELOPE UPSERT;
SHOW CREATE SINK plain
  materialize.public.plain | CREATE SINK materialize.public.plain\nIN CLUSTER idle\nFROM materialize.public.t\nINTO KAFKA CONNECTION materialize.public.k (TOPIC = 'recorded-plain')\nFORMAT JSON\nENVELOPE DEBEZIUM;
COMMENT ON TABLE t IS 'changed'
ALTER TABLE t RENAME TO renamed
SHOW CREATE SINK own
  materialize.public.own | CREATE SINK materialize.public.own\nIN CLUSTER idle\nFROM materialize.public.renamed\nINTO KAFKA CONNECTION materialize.public.k (TOPIC = 'recorded-own')\nFORMAT\n    AVRO USING CONFLUENT SCHEMA REGISTRY CONNECTION materialize.public.csr (DOC ON COLUMN [u_ AS materialize.public.t].a = 'mine', VALUE DOC ON TYPE [u_ AS materialize.public.t] = 'mine too', DOC ON TYPE materialize.public.point = 'a place', DOC ON TYPE [u_ AS materialize.public.t] = 'the table')\nENVELOPE DEBEZIUM;

-- Only the subsources that are made with a source take its retention.
@mz_system ALTER SYSTEM SET enable_logical_compaction_window = true
CREATE CONNECTION pg TO POSTGRES (HOST 'db.test', DATABASE shop, USER postgres)
CREATE SOURCE shop IN CLUSTER idle FROM POSTGRES CONNECTION pg (PUBLICATION 'shop') FOR TABLES (orders) WITH (RETAIN HISTORY FOR '1h')
ALTER SOURCE shop ADD SUBSOURCE items WITH (EXCLUDE COLUMNS (items.sku))
ALTER SOURCE shop RESET (RETAIN HISTORY)
SHOW CREATE SOURCE shop
  materialize.public.shop | CREATE SOURCE materialize.public.shop\nIN CLUSTER idle\nFROM POSTGRES CONNECTION materialize.public.pg (PUBLICATION = 'shop')\nFOR TABLES (\n    shop.public.items AS materialize.public.items, shop.public.orders AS materialize.public.orders\n)\nEXPOSE PROGRESS AS materialize.public.shop_progress;
SHOW CREATE SOURCE orders
  materialize.public.orders | CREATE SUBSOURCE\n    materialize.public.orders\n        (\n            id pg_catalog.int4 NOT NULL,\n            customer pg_catalog.text,\n            total pg_catalog.int4,\n            note pg_catalog.text,\n            CONSTRAINT orders_pkey PRIMARY KEY (id)\n        )\nOF SOURCE materialize.public.shop\nWITH (EXTERNAL REFERENCE = shop.public.orders, RETAIN HISTORY = FOR '1h');
SHOW CREATE SOURCE items
  materialize.public.items | CREATE SUBSOURCE\n    materialize.public.items\n        (\n            id pg_catalog.int4 NOT NULL,\n            order_id pg_catalog.int4,\n            CONSTRAINT items_pkey PRIMARY KEY (id)\n        )\nOF SOURCE materialize.public.shop\nWITH (EXTERNAL REFERENCE = shop.public.items, EXCLUDE COLUMNS = (sku));

-- Keys that come from an envelope or an upstream show in a default index.
CREATE SOURCE web IN CLUSTER idle FROM KAFKA CONNECTION k (TOPIC 'clicks')
CREATE TABLE latest FROM SOURCE web KEY FORMAT TEXT VALUE FORMAT JSON ENVELOPE UPSERT
CREATE DEFAULT INDEX IN CLUSTER idle ON latest
CREATE DEFAULT INDEX IN CLUSTER idle ON orders
SHOW CREATE INDEX latest_primary_idx
  materialize.public.latest_primary_idx | CREATE INDEX latest_primary_idx IN CLUSTER idle ON materialize.public.latest (key);
SHOW CREATE INDEX orders_primary_idx
  materialize.public.orders_primary_idx | CREATE INDEX orders_primary_idx IN CLUSTER idle ON materialize.public.orders (id);
CREATE CLUSTER quiet (SIZE '25cc', REPLICATION FACTOR 0, INTROSPECTION INTERVAL 0)
SHOW CREATE CLUSTER quiet
  quiet | CREATE CLUSTER "quiet" (EXPERIMENTAL ARRANGEMENT COMPRESSION = false, INTROSPECTION DEBUGGING = false, INTROSPECTION INTERVAL = NULL, MANAGED = true, REPLICATION FACTOR = 0, SIZE = '25cc', SCHEDULE = MANUAL)
