-- Recorded on Materialize v26.39.0-dev.
-- The stored SQL of each kind of object.
CREATE SECRET pw AS 'postgres'
CREATE CONNECTION pg TO POSTGRES (HOST 'db.test', DATABASE shop, USER postgres, PASSWORD SECRET pw)
CREATE CONNECTION pg2 TO POSTGRES (HOST 'db.test', PORT 5432, DATABASE 'shop', USER 'postgres', PASSWORD SECRET pw, SSL MODE 'disable') WITH (VALIDATE = false)
CREATE CONNECTION broker TO KAFKA (BROKER 'kafka.test:9092', SECURITY PROTOCOL PLAINTEXT)
CREATE CONNECTION brokers TO KAFKA (BROKERS ('kafka.test:9092'), SECURITY PROTOCOL = 'PLAINTEXT', PROGRESS TOPIC 'p', PROGRESS TOPIC REPLICATION FACTOR 1)
CREATE CONNECTION my TO MYSQL (HOST 'mysql.test', USER app, PASSWORD SECRET pw) WITH (VALIDATE = false)
CREATE CONNECTION csr TO CONFLUENT SCHEMA REGISTRY (URL 'http://registry.test:8081') WITH (VALIDATE = false)
CREATE CONNECTION bastion TO SSH TUNNEL (HOST 'db.test', USER 'me', PORT 22)
CREATE CONNECTION keys TO AWS (ACCESS KEY ID 'k', SECRET ACCESS KEY SECRET pw, REGION 'eu-west-1')
CREATE SECRET account AS '{"token_uri": "https://oauth2.googleapis.com/token"}'
CREATE CONNECTION gcp TO GCP (SERVICE ACCOUNT KEY = SECRET account) WITH (VALIDATE = false)
CREATE CONNECTION glue TO AWS GLUE SCHEMA REGISTRY (AWS CONNECTION = keys, REGISTRY = 'r') WITH (VALIDATE = false)
SELECT name, type, create_sql FROM mz_connections WHERE id LIKE 'u%' ORDER BY name
  bastion | ssh-tunnel | CREATE CONNECTION "materialize"."public"."bastion" TO SSH TUNNEL (HOST = 'db.test', PORT = 22, PUBLIC KEY 1 = 'KEY', PUBLIC KEY 2 = 'KEY', USER = 'me')
  broker | kafka | CREATE CONNECTION "materialize"."public"."broker" TO KAFKA (BROKER = 'kafka.test:9092', SECURITY PROTOCOL = "plaintext")
  brokers | kafka | CREATE CONNECTION "materialize"."public"."brokers" TO KAFKA (BROKERS = ('kafka.test:9092'), PROGRESS TOPIC = 'p', PROGRESS TOPIC REPLICATION FACTOR = 1, SECURITY PROTOCOL = 'PLAINTEXT')
  csr | confluent-schema-registry | CREATE CONNECTION "materialize"."public"."csr" TO CONFLUENT SCHEMA REGISTRY (URL = 'http://registry.test:8081')
  gcp | gcp | CREATE CONNECTION "materialize"."public"."gcp" TO GCP (SERVICE ACCOUNT KEY = SECRET [u_ AS "materialize"."public"."account"])
  glue | glue-schema-registry | CREATE CONNECTION "materialize"."public"."glue" TO AWS GLUE SCHEMA REGISTRY (AWS CONNECTION = [u_ AS "materialize"."public"."keys"], REGISTRY = 'r')
  keys | aws | CREATE CONNECTION "materialize"."public"."keys" TO AWS (ACCESS KEY ID = 'k', REGION = 'eu-west-1', SECRET ACCESS KEY = SECRET [u_ AS "materialize"."public"."pw"])
  my | mysql | CREATE CONNECTION "materialize"."public"."my" TO MYSQL (HOST = 'mysql.test', PASSWORD = SECRET [u_ AS "materialize"."public"."pw"], USER = 'app')
  pg | postgres | CREATE CONNECTION "materialize"."public"."pg" TO POSTGRES (DATABASE = "shop", HOST = 'db.test', PASSWORD = SECRET [u_ AS "materialize"."public"."pw"], USER = 'postgres')
  pg2 | postgres | CREATE CONNECTION "materialize"."public"."pg2" TO POSTGRES (DATABASE = 'shop', HOST = 'db.test', PASSWORD = SECRET [u_ AS "materialize"."public"."pw"], PORT = 5432, SSL MODE = 'disable', USER = 'postgres')
CREATE SOURCE old FROM POSTGRES CONNECTION pg (PUBLICATION 'shop', TEXT COLUMNS (orders.total), EXCLUDE COLUMNS (orders.note)) FOR TABLES (orders, items AS lines)
CREATE SOURCE bare FROM POSTGRES CONNECTION pg (PUBLICATION 'shop')
CREATE TABLE t_orders FROM SOURCE bare (REFERENCE orders) WITH (TEXT COLUMNS (total), EXCLUDE COLUMNS (note))
CREATE TABLE t_items FROM SOURCE bare (REFERENCE shop.public.items)
CREATE TABLE t_named (a, b) FROM SOURCE bare (REFERENCE refunds)
  error XX000: columns cannot be named for Postgres sources
CREATE TABLE t_none FROM SOURCE bare
  error XX000: POSTGRES source validation: missing TABLES specification
CREATE TABLE t_typo FROM SOURCE bare (REFERENCE ordrs)
  error XX000: reference to ordrs not found in source
CREATE SOURCE none FROM POSTGRES CONNECTION pg (PUBLICATION 'shop') FOR TABLES ()
  error 42601: Expected identifier, found right parenthesis
ALTER SOURCE old ADD SUBSOURCE refunds WITH (TEXT COLUMNS (refunds.amount))
ALTER SOURCE bare ADD SUBSOURCE refunds AS r2
CREATE SOURCE k_old FROM KAFKA CONNECTION broker (TOPIC 'clicks', START OFFSET (0), GROUP ID PREFIX 'g') KEY FORMAT TEXT VALUE FORMAT JSON INCLUDE KEY AS who, PARTITION, OFFSET, TIMESTAMP AS at, HEADERS ENVELOPE UPSERT
CREATE SOURCE k_text (line) FROM KAFKA CONNECTION broker (TOPIC 'clicks') FORMAT TEXT EXPOSE PROGRESS AS k_position
CREATE SOURCE k_new FROM KAFKA CONNECTION broker (TOPIC 'clicks')
CREATE TABLE k_table FROM SOURCE k_new (REFERENCE clicks) KEY FORMAT TEXT VALUE FORMAT JSON ENVELOPE UPSERT (VALUE DECODING ERRORS = (INLINE))
CREATE TABLE k_csv (a, b) FROM SOURCE k_new FORMAT CSV WITH 2 COLUMNS DELIMITED BY ';'
CREATE TABLE k_bytes FROM SOURCE k_new
CREATE SOURCE hook FROM WEBHOOK BODY FORMAT JSON ARRAY INCLUDE HEADER 'x-id' AS id CHECK (WITH (HEADERS, BODY AS b, SECRET pw) constant_time_eq(headers->'x-key', pw))
CREATE TABLE hook_table FROM WEBHOOK BODY FORMAT TEXT INCLUDE HEADERS (NOT 'authorization')
SELECT name, type, envelope_type, key_format, value_format, create_sql FROM mz_sources WHERE id LIKE 'u%' ORDER BY name
  bare | postgres | NULL | NULL | NULL | CREATE SOURCE "materialize"."public"."bare" IN CLUSTER [u_] FROM POSTGRES CONNECTION [u_ AS "materialize"."public"."pg"] (PUBLICATION = 'shop', DETAILS = '')
  hook | webhook | NULL | NULL | NULL | CREATE SOURCE "materialize"."public"."hook" IN CLUSTER [u_] FROM WEBHOOK BODY FORMAT JSON ARRAY INCLUDE HEADER 'x-id' AS "id" CHECK (WITH (HEADERS, BODY AS "b", SECRET [u_ AS "materialize"."public"."pw"]) "mz_catalog"."constant_time_eq"("headers" -> 'x-key', "pw"))
  k_new | kafka | NULL | NULL | NULL | CREATE SOURCE "materialize"."public"."k_new" IN CLUSTER [u_] FROM KAFKA CONNECTION [u_ AS "materialize"."public"."broker"] (TOPIC = 'clicks')
  k_old | kafka | upsert | text | json | CREATE SOURCE "materialize"."public"."k_old" IN CLUSTER [u_] FROM KAFKA CONNECTION [u_ AS "materialize"."public"."broker"] (TOPIC = 'clicks', START OFFSET = (0), GROUP ID PREFIX = 'g') KEY FORMAT TEXT VALUE FORMAT JSON INCLUDE KEY AS "who", PARTITION, OFFSET, TIMESTAMP AS "at", HEADERS ENVELOPE UPSERT EXPOSE PROGRESS AS [u_ AS "materialize"."public"."k_old_progress"]
  k_old_progress | progress | NULL | NULL | NULL | CREATE SUBSOURCE "materialize"."public"."k_old_progress" ("partition" [s_ AS "pg_catalog"."numrange"] NOT NULL, "offset" [s_ AS "mz_catalog"."uint8"]) WITH (PROGRESS = true)
  k_position | progress | NULL | NULL | NULL | CREATE SUBSOURCE "materialize"."public"."k_position" ("partition" [s_ AS "pg_catalog"."numrange"] NOT NULL, "offset" [s_ AS "mz_catalog"."uint8"]) WITH (PROGRESS = true)
  k_text | kafka | none | NULL | text | CREATE SOURCE "materialize"."public"."k_text" ("line") IN CLUSTER [u_] FROM KAFKA CONNECTION [u_ AS "materialize"."public"."broker"] (TOPIC = 'clicks') FORMAT TEXT EXPOSE PROGRESS AS [u_ AS "materialize"."public"."k_position"]
  lines | subsource | NULL | NULL | NULL | CREATE SUBSOURCE "materialize"."public"."lines" ("id" [s_ AS "pg_catalog"."int4"] NOT NULL, "order_id" [s_ AS "pg_catalog"."int4"], "sku" [s_ AS "pg_catalog"."text"], CONSTRAINT "items_pkey" PRIMARY KEY ("id")) OF SOURCE [u_ AS "materialize"."public"."old"] WITH (EXTERNAL REFERENCE = "shop"."public"."items", DETAILS = '')
  old | postgres | NULL | NULL | NULL | CREATE SOURCE "materialize"."public"."old" IN CLUSTER [u_] FROM POSTGRES CONNECTION [u_ AS "materialize"."public"."pg"] (PUBLICATION = 'shop', EXCLUDE COLUMNS = ("orders"."note"), DETAILS = '', TEXT COLUMNS = ("shop"."public"."orders"."total", "shop"."public"."refunds"."amount")) EXPOSE PROGRESS AS [u_ AS "materialize"."public"."old_progress"]
  old_progress | progress | NULL | NULL | NULL | CREATE SUBSOURCE "materialize"."public"."old_progress" ("lsn" [s_ AS "mz_catalog"."uint8"]) WITH (PROGRESS = true)
  orders | subsource | NULL | NULL | NULL | CREATE SUBSOURCE "materialize"."public"."orders" ("id" [s_ AS "pg_catalog"."int4"] NOT NULL, "customer" [s_ AS "pg_catalog"."text"], "total" [s_ AS "pg_catalog"."text"], CONSTRAINT "orders_pkey" PRIMARY KEY ("id")) OF SOURCE [u_ AS "materialize"."public"."old"] WITH (EXTERNAL REFERENCE = "shop"."public"."orders", DETAILS = '', TEXT COLUMNS = ("total"), EXCLUDE COLUMNS = ("note"))
  r2 | subsource | NULL | NULL | NULL | CREATE SUBSOURCE "materialize"."public"."r2" ("order_id" [s_ AS "pg_catalog"."int4"] NOT NULL, "amount" [s_ AS "pg_catalog"."int4"], CONSTRAINT "refunds_pkey" PRIMARY KEY ("order_id")) OF SOURCE [u_ AS "materialize"."public"."bare"] WITH (EXTERNAL REFERENCE = "shop"."public"."refunds", DETAILS = '')
  refunds | subsource | NULL | NULL | NULL | CREATE SUBSOURCE "materialize"."public"."refunds" ("order_id" [s_ AS "pg_catalog"."int4"] NOT NULL, "amount" [s_ AS "pg_catalog"."text"], CONSTRAINT "refunds_pkey" PRIMARY KEY ("order_id")) OF SOURCE [u_ AS "materialize"."public"."old"] WITH (EXTERNAL REFERENCE = "shop"."public"."refunds", DETAILS = '', TEXT COLUMNS = ("amount"))
SELECT t.name, s.name, t.create_sql FROM mz_tables t LEFT JOIN mz_sources s ON s.id = t.source_id WHERE t.id LIKE 'u%' ORDER BY 1
  hook_table | NULL | CREATE TABLE "materialize"."public"."hook_table" FROM WEBHOOK BODY FORMAT TEXT INCLUDE HEADERS (NOT 'authorization')
  k_bytes | k_new | CREATE TABLE "materialize"."public"."k_bytes" FROM SOURCE [u_ AS "materialize"."public"."k_new"] (REFERENCE = "clicks") WITH (DETAILS = '')
  k_csv | k_new | CREATE TABLE "materialize"."public"."k_csv" ("a", "b") FROM SOURCE [u_ AS "materialize"."public"."k_new"] (REFERENCE = "clicks") FORMAT CSV WITH 2 COLUMNS DELIMITED BY ';' WITH (DETAILS = '')
  k_table | k_new | CREATE TABLE "materialize"."public"."k_table" FROM SOURCE [u_ AS "materialize"."public"."k_new"] (REFERENCE = "clicks") KEY FORMAT TEXT VALUE FORMAT JSON ENVELOPE UPSERT (VALUE DECODING ERRORS = (INLINE)) WITH (DETAILS = '')
  t_items | bare | CREATE TABLE "materialize"."public"."t_items" ("id" [s_ AS "pg_catalog"."int4"] NOT NULL, "order_id" [s_ AS "pg_catalog"."int4"], "sku" [s_ AS "pg_catalog"."text"], CONSTRAINT "items_pkey" PRIMARY KEY ("id")) FROM SOURCE [u_ AS "materialize"."public"."bare"] (REFERENCE = "shop"."public"."items") WITH (DETAILS = '')
  t_orders | bare | CREATE TABLE "materialize"."public"."t_orders" ("id" [s_ AS "pg_catalog"."int4"] NOT NULL, "customer" [s_ AS "pg_catalog"."text"], "total" [s_ AS "pg_catalog"."text"], CONSTRAINT "orders_pkey" PRIMARY KEY ("id")) FROM SOURCE [u_ AS "materialize"."public"."bare"] (REFERENCE = "shop"."public"."orders") WITH (TEXT COLUMNS = ("total"), EXCLUDE COLUMNS = ("note"), DETAILS = '')
SELECT o.name, o.type, c.name FROM mz_objects o LEFT JOIN mz_clusters c ON c.id = o.cluster_id WHERE o.id LIKE 'u%' ORDER BY 1
  account | secret | NULL
  bare | source | quickstart
  bastion | connection | NULL
  broker | connection | NULL
  brokers | connection | NULL
  csr | connection | NULL
  gcp | connection | NULL
  glue | connection | NULL
  hook | source | quickstart
  hook_table | table | NULL
  k_bytes | table | NULL
  k_csv | table | NULL
  k_new | source | quickstart
  k_old | source | quickstart
  k_old_progress | source | NULL
  k_position | source | NULL
  k_table | table | NULL
  k_text | source | quickstart
  keys | connection | NULL
  lines | source | quickstart
  my | connection | NULL
  old | source | quickstart
  old_progress | source | NULL
  orders | source | quickstart
  pg | connection | NULL
  pg2 | connection | NULL
  pw | secret | NULL
  r2 | source | quickstart
  refunds | source | quickstart
  t_items | table | NULL
  t_orders | table | NULL
-- The sandbox differs: it gives jsonb for Kafka's headers and for decoding errors.
SELECT o.name, c.name, c.type, c.nullable FROM mz_columns c JOIN mz_objects o ON o.id = c.id WHERE o.id LIKE 'u%' ORDER BY o.name, c.position
  bare | lsn | uint8 | t
  hook | body | jsonb | f
  hook | id | text | t
  hook_table | body | text | f
  hook_table | headers | map | f
  k_bytes | value | bytea | t
  k_csv | a | text | f
  k_csv | b | text | f
  k_new | partition | numrange | f
  k_new | offset | uint8 | t
  k_old | who | text | f
  k_old | data | jsonb | f
  k_old | partition | integer | f
  k_old | offset | uint8 | f
  k_old | at | timestamp without time zone | f
  k_old | headers | list | f
  k_old_progress | partition | numrange | f
  k_old_progress | offset | uint8 | t
  k_position | partition | numrange | f
  k_position | offset | uint8 | t
  k_table | key | text | f
  k_table | error | record | t
  k_table | data | jsonb | t
  k_text | line | text | f
  lines | id | integer | f
  lines | order_id | integer | t
  lines | sku | text | t
  old_progress | lsn | uint8 | t
  orders | id | integer | f
  orders | customer | text | t
  orders | total | text | t
  r2 | order_id | integer | f
  r2 | amount | integer | t
  refunds | order_id | integer | f
  refunds | amount | text | t
  t_items | id | integer | f
  t_items | order_id | integer | t
  t_items | sku | text | t
  t_orders | id | integer | f
  t_orders | customer | text | t
  t_orders | total | text | t
SELECT a.name, b.name FROM mz_internal.mz_object_dependencies d JOIN mz_objects a ON a.id = d.object_id JOIN mz_objects b ON b.id = d.referenced_object_id WHERE a.id LIKE 'u%' AND b.id LIKE 'u%' ORDER BY 1, 2
  bare | pg
  gcp | account
  glue | keys
  hook | pw
  k_bytes | k_new
  k_csv | k_new
  k_new | broker
  k_old | broker
  k_old | k_old_progress
  k_table | k_new
  k_text | broker
  k_text | k_position
  keys | pw
  lines | old
  my | pw
  old | old_progress
  old | pg
  orders | old
  pg | pw
  pg2 | pw
  r2 | bare
  refunds | old
  t_items | bare
  t_orders | bare
SELECT s.name, r.namespace, r.name, r.columns::text FROM mz_internal.mz_source_references r JOIN mz_sources s ON s.id = r.source_id ORDER BY 1, 2, 3
  bare | public | items | {id,order_id,sku}
  bare | public | orders | {id,customer,total,note}
  bare | public | refunds | {order_id,amount}
  k_new | NULL | clicks | NULL
  k_old | NULL | clicks | NULL
  k_text | NULL | clicks | NULL
  old | public | items | {id,order_id,sku}
  old | public | orders | {id,customer,total,note}
  old | public | refunds | {order_id,amount}
SHOW CREATE SOURCE old
  materialize.public.old | CREATE SOURCE materialize.public.old\nIN CLUSTER quickstart\nFROM\n    POSTGRES CONNECTION materialize.public.pg (PUBLICATION = 'shop', EXCLUDE COLUMNS = (orders.note), TEXT COLUMNS = (shop.public.orders.total, shop.public.refunds.amount))\nFOR TABLES (\n    shop.public.items AS materialize.public.lines,\n    shop.public.orders AS materialize.public.orders,\n    shop.public.refunds AS materialize.public.refunds\n)\nEXPOSE PROGRESS AS materialize.public.old_progress;
SHOW CREATE SOURCE orders
  materialize.public.orders | CREATE SUBSOURCE\n    materialize.public.orders\n        (\n            id pg_catalog.int4 NOT NULL,\n            customer pg_catalog.text,\n            total pg_catalog.text,\n            CONSTRAINT orders_pkey PRIMARY KEY (id)\n        )\nOF SOURCE materialize.public.old\nWITH (EXTERNAL REFERENCE = shop.public.orders, TEXT COLUMNS = (total), EXCLUDE COLUMNS = (note));
SHOW CREATE TABLE t_orders
  materialize.public.t_orders | CREATE TABLE materialize.public.t_orders\nFROM SOURCE materialize.public.bare (REFERENCE = shop.public.orders)\nWITH (TEXT COLUMNS = (total), EXCLUDE COLUMNS = (note));
SHOW CREATE TABLE k_table
  materialize.public.k_table | CREATE TABLE materialize.public.k_table\nFROM SOURCE materialize.public.k_new (REFERENCE = clicks)\nKEY FORMAT TEXT VALUE FORMAT JSON\nENVELOPE UPSERT (VALUE DECODING ERRORS = (INLINE));
DROP SOURCE old_progress
  error XX000: cannot drop source "old_progress": still depended upon by source "old"
DROP SOURCE refunds
DROP SOURCE old
  error XX000: cannot drop source "old": still depended upon by source "lines"
DROP SOURCE bare
  error XX000: cannot drop source "bare": still depended upon by table "t_orders"
DROP SOURCE k_text
CREATE TYPE ints AS LIST (ELEMENT TYPE = int)
CREATE TYPE tags AS MAP (KEY TYPE = text, VALUE TYPE = text)
CREATE TYPE pair AS (a int, b varchar(3))
CREATE TABLE plain (a int NOT NULL DEFAULT 1, b decimal(10,2), c timestamp(3) with time zone DEFAULT now(), d ints, e map[text=>int], f text[], g double precision, h character varying(5), i pair, j json, k smallint list, l float(10), m char)
CREATE VIEW star AS SELECT * FROM plain
CREATE VIEW named (x) AS select A+1 from PLAIN as P where b between 1 and 2 and f[1] not like 'x%' order by 1 limit 3
CREATE MATERIALIZED VIEW mv WITH (ASSERT NOT NULL a, PARTITION BY (a)) AS SELECT a, count(*) AS n FROM plain GROUP BY a
CREATE DEFAULT INDEX ON mv
CREATE INDEX ON plain (a + 1, lower(h))
CREATE INDEX by_name IN CLUSTER quickstart ON star (b, a)
CREATE SINK out FROM mv INTO KAFKA CONNECTION broker (TOPIC 'recorded-out', COMPRESSION TYPE 'gzip', TOPIC PARTITION COUNT 1) KEY (a) FORMAT JSON ENVELOPE UPSERT
SELECT create_sql FROM mz_types WHERE id LIKE 'u%' ORDER BY name
  CREATE TYPE "materialize"."public"."ints" AS LIST (ELEMENT TYPE = [s_ AS "pg_catalog"."int4"])
  CREATE TYPE "materialize"."public"."pair" AS ("a" [s_ AS "pg_catalog"."int4"], "b" [s_ AS "pg_catalog"."varchar"](3))
  CREATE TYPE "materialize"."public"."tags" AS MAP (KEY TYPE = [s_ AS "pg_catalog"."text"], VALUE TYPE = [s_ AS "pg_catalog"."text"])
SELECT create_sql FROM mz_tables WHERE name = 'plain'
  CREATE TABLE "materialize"."public"."plain" ("a" [s_ AS "pg_catalog"."int4"] NOT NULL DEFAULT 1, "b" [s_ AS "pg_catalog"."numeric"](10, 2), "c" [s_ AS "pg_catalog"."timestamptz"](3) DEFAULT "pg_catalog"."now"(), "d" [u_ AS "materialize"."public"."ints"], "e" map[[s_ AS "pg_catalog"."text"]=>[s_ AS "pg_catalog"."int4"]], "f" [s_ AS "pg_catalog"."_text"], "g" [s_ AS "pg_catalog"."float8"], "h" [s_ AS "pg_catalog"."varchar"](5), "i" [u_ AS "materialize"."public"."pair"], "j" [s_ AS "pg_catalog"."jsonb"], "k" [s_ AS "pg_catalog"."int2"] list, "l" [s_ AS "pg_catalog"."float4"], "m" [s_ AS "pg_catalog"."bpchar"])
SELECT create_sql FROM mz_views WHERE id LIKE 'u%' ORDER BY name
  CREATE VIEW "materialize"."public"."named" ("x") AS SELECT "a" + 1 FROM [u_ AS "materialize"."public"."plain"] AS "p" WHERE "b" BETWEEN 1 AND 2 AND "f"[1] NOT LIKE 'x%' ORDER BY 1 LIMIT 3
  CREATE VIEW "materialize"."public"."star" AS SELECT * FROM [u_ AS "materialize"."public"."plain"]
SELECT create_sql FROM mz_materialized_views WHERE id LIKE 'u%'
  CREATE MATERIALIZED VIEW "materialize"."public"."mv" IN CLUSTER [u_] WITH (ASSERT NOT NULL = "a", PARTITION BY = ("a"), REFRESH = ON COMMIT) AS SELECT "a", "pg_catalog"."count"(*) AS "n" FROM [u_ AS "materialize"."public"."plain"] GROUP BY "a"
SELECT name, create_sql FROM mz_indexes WHERE id LIKE 'u%' ORDER BY name
  by_name | CREATE INDEX "by_name" IN CLUSTER [u_] ON [u_ AS "materialize"."public"."star"] ("b", "a")
  mv_primary_idx | CREATE INDEX "mv_primary_idx" IN CLUSTER [u_] ON [u_ AS "materialize"."public"."mv"] ("a")
  plain_expr_expr_idx | CREATE INDEX "plain_expr_expr_idx" IN CLUSTER [u_] ON [u_ AS "materialize"."public"."plain"] ("a" + 1, "pg_catalog"."lower"("h"))
SELECT create_sql FROM mz_sinks WHERE id LIKE 'u%'
  CREATE SINK "materialize"."public"."out" IN CLUSTER [u_] FROM [u_ AS "materialize"."public"."mv"] INTO KAFKA CONNECTION [u_ AS "materialize"."public"."broker"] (TOPIC = 'recorded-out', COMPRESSION TYPE = 'gzip', TOPIC PARTITION COUNT = 1) KEY ("a") FORMAT JSON ENVELOPE UPSERT
SELECT o.name, c.name, c.type, c.nullable FROM mz_columns c JOIN mz_objects o ON o.id = c.id WHERE o.name IN ('plain', 'star', 'named', 'mv') AND o.id LIKE 'u%' ORDER BY o.name, c.position
  mv | a | integer | f
  mv | n | bigint | f
  named | x | integer | f
  plain | a | integer | f
  plain | b | numeric | t
  plain | c | timestamp with time zone | t
  plain | d | ints | t
  plain | e | map | t
  plain | f | text[] | t
  plain | g | double precision | t
  plain | h | character varying | t
  plain | i | pair | t
  plain | j | jsonb | t
  plain | k | list | t
  plain | l | real | t
  plain | m | character | t
  star | a | integer | f
  star | b | numeric | t
  star | c | timestamp with time zone | t
  star | d | ints | t
  star | e | map | t
  star | f | text[] | t
  star | g | double precision | t
  star | h | character varying | t
  star | i | pair | t
  star | j | jsonb | t
  star | k | list | t
  star | l | real | t
  star | m | character | t
