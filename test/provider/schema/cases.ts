const named = (name: string) => ({ name });
const viaSecret = (name: string) => ({ secret: { name } });
const ref = (name: string, schema_name = 'public') => ({
  upstream_name: name,
  upstream_schema_name: schema_name,
});
const subsource = (upstream: object, name: string, schema_name = 'public') => ({
  ...upstream,
  name,
  schema_name,
  database_name: 'materialize',
});
const csr = { schema_registry_connection: named('csr') };

/** A resource type, its attributes, and the SQL that means the same. The object is named `x`. */
export const SQL_CASES: [type: string, attributes: object, sql: string][] = [
  [
    'connection_postgres',
    {
      host: 'h',
      port: 0,
      database: '',
      user: { text: 'u' },
      password: named('p'),
      ssl_mode: 'require',
      ssl_certificate_authority: viaSecret('ca'),
      ssl_certificate: { text: 'pem' },
      ssl_key: named('k'),
      ssh_tunnel: named('t'),
    },
    `CREATE CONNECTION x TO POSTGRES (HOST 'h', PORT 0, DATABASE '', USER 'u', PASSWORD SECRET p, SSL MODE 'require',
       SSL CERTIFICATE AUTHORITY SECRET ca, SSL CERTIFICATE 'pem', SSL KEY SECRET k, SSH TUNNEL t)`,
  ],
  [
    'connection_mysql',
    {
      host: 'h',
      user: viaSecret('u'),
      aws_connection: named('a'),
      aws_privatelink: { name: 'l', schema_name: 's' },
      ssl_mode: 'verify-ca',
    },
    `CREATE CONNECTION x TO MYSQL (HOST 'h', PORT 3306, USER SECRET u, AWS CONNECTION a, AWS PRIVATELINK s.l, SSL MODE 'verify-ca')`,
  ],
  [
    'connection_sqlserver',
    { host: 'h', database: 'd', user: { text: 'u' } },
    `CREATE CONNECTION x TO SQL SERVER (HOST 'h', PORT 1433, DATABASE 'd', USER 'u')`,
  ],
  [
    'connection_confluent_schema_registry',
    { url: 'https://r', username: { text: 'u' }, password: named('p') },
    `CREATE CONNECTION x TO CONFLUENT SCHEMA REGISTRY (URL 'https://r', USERNAME 'u', PASSWORD SECRET p)`,
  ],
  [
    'connection_ssh_tunnel',
    { host: 'h', port: 22, user: 'u' },
    `CREATE CONNECTION x TO SSH TUNNEL (HOST 'h', PORT 22, USER 'u')`,
  ],
  [
    'connection_aws',
    {
      endpoint: 'e',
      aws_region: 'r',
      access_key_id: { text: 'id' },
      secret_access_key: named('k'),
      session_token: viaSecret('t'),
      assume_role_arn: 'arn',
      assume_role_session_name: 'n',
    },
    `CREATE CONNECTION x TO AWS (ENDPOINT 'e', REGION 'r', ACCESS KEY ID 'id', SECRET ACCESS KEY SECRET k, SESSION TOKEN SECRET t,
       ASSUME ROLE ARN 'arn', ASSUME ROLE SESSION NAME 'n')`,
  ],
  [
    'connection_aws_privatelink',
    { service_name: 's', availability_zones: ['a', 'b'] },
    `CREATE CONNECTION x TO AWS PRIVATELINK (SERVICE NAME 's', AVAILABILITY ZONES ('a', 'b'))`,
  ],
  [
    'connection_aws_privatelink',
    { service_name: 's', availability_zones: [] },
    `CREATE CONNECTION x TO AWS PRIVATELINK (SERVICE NAME 's', AVAILABILITY ZONES ())`,
  ],
  [
    'connection_iceberg_catalog',
    {
      catalog_type: 'rest',
      url: 'u',
      warehouse: 'w',
      aws_connection: named('a'),
      credential: viaSecret('c'),
      scope: 's',
    },
    `CREATE CONNECTION x TO ICEBERG CATALOG (CATALOG TYPE 'rest', URL 'u', WAREHOUSE 'w', AWS CONNECTION a, CREDENTIAL SECRET c, SCOPE 's')`,
  ],
  [
    'connection_iceberg_catalog',
    { catalog_type: 'rest', url: 'u', gcp_connection: named('g') },
    `CREATE CONNECTION x TO ICEBERG CATALOG (CATALOG TYPE 'rest', URL 'u', GCP CONNECTION g)`,
  ],
  [
    'connection_gcp',
    { service_account_key: named('k') },
    'CREATE CONNECTION x TO GCP (SERVICE ACCOUNT KEY SECRET k)',
  ],
  [
    'connection_aws_glue_schema_registry',
    { aws_connection: named('a'), registry: 'r' },
    `CREATE CONNECTION x TO AWS GLUE SCHEMA REGISTRY (AWS CONNECTION a, REGISTRY 'r')`,
  ],
  [
    'source_table_kafka',
    { source: named('s'), format: { avro_glue: { ...csr, schema: 'n' } } },
    `CREATE TABLE x FROM SOURCE s FORMAT AVRO USING AWS GLUE SCHEMA REGISTRY CONNECTION csr (SCHEMA NAME 'n')`,
  ],
  [
    'sink_kafka',
    {
      from: named('v'),
      kafka_connection: named('k'),
      topic: 't',
      format: { avro_glue: { ...csr, value_schema_name: 'n', value_compatibility_level: 'FULL' } },
    },
    `CREATE SINK x FROM v INTO KAFKA CONNECTION k (TOPIC 't') FORMAT AVRO USING AWS GLUE SCHEMA REGISTRY CONNECTION csr
       (VALUE SCHEMA NAME 'n', VALUE COMPATIBILITY LEVEL 'FULL') WITH (SNAPSHOT = true)`,
  ],
  [
    'connection_kafka',
    {
      kafka_broker: [
        { broker: 'a:1' },
        { broker: 'b:1', ssh_tunnel: named('t') },
        { broker: 'c:1', privatelink_connection: named('l'), target_group_port: 9, availability_zone: 'z' },
      ],
      broker_matching_rule: [{ pattern: '*.z', privatelink_connection: named('l') }],
      security_protocol: 'SASL_SSL',
      sasl_mechanisms: 'PLAIN',
      sasl_username: { text: 'u' },
      sasl_password: named('p'),
      progress_topic: 'p',
      progress_topic_replication_factor: 0,
    },
    `CREATE CONNECTION x TO KAFKA (BROKERS ('a:1', 'b:1' USING SSH TUNNEL t, 'c:1' USING AWS PRIVATELINK l (PORT 9, AVAILABILITY ZONE 'z'),
       MATCHING '*.z' USING AWS PRIVATELINK l), SECURITY PROTOCOL 'SASL_SSL', SASL MECHANISMS 'PLAIN', SASL USERNAME 'u',
       SASL PASSWORD SECRET p, PROGRESS TOPIC 'p', PROGRESS TOPIC REPLICATION FACTOR 0)`,
  ],
  [
    'connection_kafka',
    { aws_privatelink: { privatelink_connection: named('l'), privatelink_connection_port: 9 } },
    'CREATE CONNECTION x TO KAFKA (AWS PRIVATELINK l (PORT 9))',
  ],
  [
    'source_postgres',
    {
      cluster_name: 'c',
      postgres_connection: named('pg'),
      publication: 'p',
      timestamp_interval: '2s',
      retain_history: '1h',
    },
    `CREATE SOURCE x IN CLUSTER c FROM POSTGRES CONNECTION pg (PUBLICATION 'p') WITH (TIMESTAMP INTERVAL '2s', RETAIN HISTORY FOR '1h')`,
  ],
  [
    'source_postgres',
    {
      postgres_connection: named('pg'),
      publication: 'p',
      table: [subsource(ref('a'), 'a'), subsource(ref('B', 's'), 'b', 'raw')],
      text_columns: ['s."B"."T"'],
      exclude_columns: ['public.a.e'],
      expose_progress: named('lag'),
    },
    `CREATE SOURCE x FROM POSTGRES CONNECTION pg (PUBLICATION 'p', TEXT COLUMNS (s."B"."T"), EXCLUDE COLUMNS (public.a.e))
       FOR TABLES (public.a, s."B" AS raw.b) EXPOSE PROGRESS AS lag`,
  ],
  [
    'source_mysql',
    { mysql_connection: named('my'), all_tables: true, ignore_columns: ['d.t.c'] },
    'CREATE SOURCE x FROM MYSQL CONNECTION my (IGNORE COLUMNS (d.t.c)) FOR ALL TABLES',
  ],
  [
    'source_sqlserver',
    { sqlserver_connection: named('ms') },
    'CREATE SOURCE x FROM SQL SERVER CONNECTION ms FOR ALL TABLES',
  ],
  [
    'source_sqlserver',
    { sqlserver_connection: named('ms'), no_tables: true },
    'CREATE SOURCE x FROM SQL SERVER CONNECTION ms',
  ],
  [
    'source_load_generator',
    { load_generator_type: 'TPCH', tpch_options: { scale_factor: 0.1, tick_interval: '1s' } },
    `CREATE SOURCE x FROM LOAD GENERATOR TPCH (SCALE FACTOR 0.1, TICK INTERVAL '1s') FOR ALL TABLES`,
  ],
  [
    'source_load_generator',
    { load_generator_type: 'AUCTION', table: [subsource({ upstream_name: 'bids' }, 'b')] },
    'CREATE SOURCE x FROM LOAD GENERATOR AUCTION FOR TABLES (bids AS b)',
  ],
  [
    'source_load_generator',
    { load_generator_type: 'COUNTER', counter_options: { up_to: 0 }, expose_progress: named('lag') },
    'CREATE SOURCE x FROM LOAD GENERATOR COUNTER (UP TO 0) EXPOSE PROGRESS AS lag',
  ],
  [
    'source_load_generator',
    {
      load_generator_type: 'KEY VALUE',
      no_tables: true,
      key_value_options: { keys: 8, seed: 0, transactional_snapshot: false },
    },
    'CREATE SOURCE x FROM LOAD GENERATOR KEY VALUE (KEYS 8, SEED 0, TRANSACTIONAL SNAPSHOT false)',
  ],
  [
    'source_kafka',
    { kafka_connection: named('k'), topic: 't', start_offset: [0, 2n ** 53n + 1n], group_id_prefix: '' },
    `CREATE SOURCE x FROM KAFKA CONNECTION k (TOPIC 't', START OFFSET (0, 9007199254740993), GROUP ID PREFIX '')`,
  ],
  [
    'source_kafka',
    {
      kafka_connection: named('k'),
      topic: 't',
      start_timestamp: 0,
      key_format: { text: true },
      value_format: { json: true },
      include_key: true,
      include_key_alias: '"K"',
      include_offset: true,
      envelope: {
        upsert: true,
        upsert_options: { value_decoding_errors: { inline: { enabled: true, alias: 'e' } } },
      },
    },
    `CREATE SOURCE x FROM KAFKA CONNECTION k (TOPIC 't', START TIMESTAMP 0) KEY FORMAT TEXT VALUE FORMAT JSON INCLUDE KEY AS "K", OFFSET
       ENVELOPE UPSERT (VALUE DECODING ERRORS = (INLINE AS e))`,
  ],
  ...['postgres', 'mysql', 'sqlserver'].map((type): [string, object, string] => [
    `source_table_${type}`,
    {
      source: named('s'),
      ...ref('T', 'u'),
      text_columns: ['A'],
      exclude_columns: ['b'],
      partition_by: ['c'],
    },
    'CREATE TABLE x FROM SOURCE s (REFERENCE u."T") WITH (TEXT COLUMNS ("A"), EXCLUDE COLUMNS (b), PARTITION BY (c))',
  ]),
  [
    'source_table_load_generator',
    { source: named('s'), upstream_name: 'bids' },
    'CREATE TABLE x FROM SOURCE s (REFERENCE bids)',
  ],
  ...(
    [
      [
        {
          format: { avro: { ...csr, key_strategy: 'LATEST', value_strategy: 'ID', value_schema: '0' } },
          envelope: { debezium: true },
        },
        'FORMAT AVRO USING CONFLUENT SCHEMA REGISTRY CONNECTION csr KEY STRATEGY LATEST VALUE STRATEGY ID 0 ENVELOPE DEBEZIUM',
      ],
      [{ format: { protobuf: csr } }, 'FORMAT PROTOBUF USING CONFLUENT SCHEMA REGISTRY CONNECTION csr'],
      [{ format: { csv: [{ column: 2, delimited_by: ';' }] } }, `FORMAT CSV WITH 2 COLUMNS DELIMITED BY ';'`],
      [{ format: { csv: [{ header: ['a', '"B"'] }] } }, 'FORMAT CSV WITH HEADER (a, "B")'],
      [{ format: { regex: '(.)' }, envelope: { none: true } }, `FORMAT REGEX '(.)' ENVELOPE NONE`],
      [
        { format: { avro_inline: { schema: '{}', confluent_wire_format: false } } },
        `FORMAT AVRO USING SCHEMA '{}' (CONFLUENT WIRE FORMAT = false)`,
      ],
      [
        { format: { protobuf_inline: { message: 'm', schema: 's' } } },
        `FORMAT PROTOBUF MESSAGE 'm' USING SCHEMA 's'`,
      ],
      [
        {
          format: { bytes: true },
          include_timestamp: true,
          include_partition: true,
          include_header: [{ header: 'h', alias: 'a', bytes: true }],
          include_order: ['timestamp', 'header', 'partition'],
        },
        `FORMAT BYTES INCLUDE TIMESTAMP, HEADER 'h' AS a BYTES, PARTITION`,
      ],
    ] as const
  ).map(([attributes, sql]): [string, object, string] => [
    'source_table_kafka',
    { source: named('s'), topic: 'a.b', ...attributes },
    `CREATE TABLE x FROM SOURCE s (REFERENCE "a.b") ${sql}`,
  ]),
  [
    'source_webhook',
    {
      cluster_name: 'c',
      body_format: 'JSON ARRAY',
      include_header: [{ header: 'h', alias: 'a' }],
      include_headers: { only: ['o'], not: ['n'] },
      check_options: [
        { field: { headers: true } },
        { field: { body: true }, alias: 'b', bytes: true },
        { field: viaSecret('s') },
      ],
      check_expression: 'b = s',
    },
    `CREATE SOURCE x IN CLUSTER c FROM WEBHOOK BODY FORMAT JSON ARRAY INCLUDE HEADER 'h' AS a INCLUDE HEADERS ('o', NOT 'n')
       CHECK (WITH (HEADERS, BODY AS b BYTES, SECRET s) b = s)`,
  ],
  [
    'source_table_webhook',
    { body_format: 'TEXT', include_headers: { all: true } },
    'CREATE TABLE x FROM WEBHOOK BODY FORMAT TEXT INCLUDE HEADERS',
  ],
  [
    'table',
    {
      column: [
        { name: 'a', type: 'int4', nullable: true, default: '0' },
        { name: 'B', type: 'map[text=>text list]' },
      ],
    },
    'CREATE TABLE x (a int4 NOT NULL DEFAULT 0, "B" map[text => text list])',
  ],
  ['type', { list_properties: { element_type: 'int4' } }, 'CREATE TYPE x AS LIST (ELEMENT TYPE = int4)'],
  [
    'type',
    { map_properties: { key_type: 'text', value_type: 'int4' } },
    'CREATE TYPE x AS MAP (KEY TYPE = text, VALUE TYPE = int4)',
  ],
  ['type', { row_properties: [{ field_name: 'a', field_type: 'text' }] }, 'CREATE TYPE x AS (a text)'],
  ['view', { statement: 'SELECT 1', column_names: ['one'] }, 'CREATE VIEW x (one) AS SELECT 1'],
  [
    'materialized_view',
    {
      cluster_name: 'c',
      statement: 'SELECT 1 AS a',
      not_null_assertion: ['a'],
      refresh: [{ at_creation: true }, { every: '1 day', aligned_to: "'2030-01-01'" }],
      retain_history: '1h',
    },
    `CREATE MATERIALIZED VIEW x IN CLUSTER c WITH (ASSERT NOT NULL a, REFRESH AT CREATION, REFRESH EVERY '1 day' ALIGNED TO '2030-01-01',
       RETAIN HISTORY FOR '1h') AS SELECT 1 AS a`,
  ],
  [
    'index',
    {
      obj_name: { name: 'v', schema_name: 's' },
      cluster_name: 'c',
      col_expr: [{ field: 'b' }, { field: 'lower(a)' }],
    },
    'CREATE INDEX x IN CLUSTER c ON s.v (b, lower(a))',
  ],
  ['index', { obj_name: named('v'), default: true }, 'CREATE DEFAULT INDEX x ON v'],
  [
    'sink_kafka',
    {
      from: named('v'),
      kafka_connection: named('k'),
      topic: 't',
      compression_type: 'none',
      topic_partition_count: 0,
      topic_config: { a: '' },
      partition_by: 'a + 1',
      key: ['a'],
      key_not_enforced: true,
      headers: 'h',
      key_format: { text: true },
      value_format: { json: true },
      envelope: { upsert: true },
      snapshot: false,
    },
    `CREATE SINK x FROM v INTO KAFKA CONNECTION k (TOPIC 't', COMPRESSION TYPE 'none', TOPIC PARTITION COUNT 0, TOPIC CONFIG MAP['a' => ''],
       PARTITION BY a + 1) KEY (a) NOT ENFORCED HEADERS h KEY FORMAT TEXT VALUE FORMAT JSON ENVELOPE UPSERT WITH (SNAPSHOT = false)`,
  ],
  [
    'sink_kafka',
    {
      from: named('v'),
      kafka_connection: named('k'),
      topic: 't',
      envelope: { debezium: true },
      format: {
        avro: {
          ...csr,
          avro_value_fullname: 'n',
          null_defaults: false,
          key_compatibility_level: 'FULL',
          avro_doc_type: [{ object: named('v'), doc: 'd' }],
          avro_doc_column: [{ object: named('v'), column: 'a', doc: '', key: true }],
        },
      },
    },
    `CREATE SINK x FROM v INTO KAFKA CONNECTION k (TOPIC 't') FORMAT AVRO USING CONFLUENT SCHEMA REGISTRY CONNECTION csr (AVRO VALUE FULLNAME 'n',
       NULL DEFAULTS false, KEY COMPATIBILITY LEVEL 'FULL', DOC ON TYPE v = 'd', KEY DOC ON COLUMN v.a = '') ENVELOPE DEBEZIUM WITH (SNAPSHOT = true)`,
  ],
  [
    'sink_metric',
    { from: named('v'), cluster_name: 'c', prefix: 'p' },
    `CREATE METRIC SINK x IN CLUSTER c FROM v WITH (PREFIX 'p')`,
  ],
  [
    'sink_iceberg',
    {
      from: named('v'),
      iceberg_catalog_connection: named('i'),
      aws_connection: named('a'),
      namespace: 'n',
      table: 't',
      key: ['a'],
      commit_interval: '1m',
    },
    `CREATE SINK x FROM v INTO ICEBERG CATALOG CONNECTION i (NAMESPACE 'n', TABLE 't') USING AWS CONNECTION a KEY (a) MODE UPSERT
       WITH (COMMIT INTERVAL '1m', SNAPSHOT = true)`,
  ],
];

const options = (entries: Record<string, unknown>) =>
  expect.arrayContaining(Object.entries(entries).map(([name, value]) => ({ name, value })));
const grant = { role_name: 'r', privilege: 'USAGE' };
const place = { database_name: 'd', schema_name: 's' };
const defaults = { grantee_name: 'r', target_role_name: 'PUBLIC', privilege: 'USAGE' };

/** The types that have no stored SQL, with what their attributes declare. */
export const MODEL_CASES: [type: string, attributes: object, model: object][] = [
  ['database', { name: 'd' }, { name: ['d'] }],
  [
    'schema',
    { name: 's', database_name: 'd', renamed_from: 'd.old' },
    { name: ['d', 's'], renamedFrom: ['d', 'old'] },
  ],
  [
    'cluster',
    { name: 'c', ownership_role: 'o', comment: 'hi' },
    { name: ['c'], owner: 'o', comment: 'hi', options: [] },
  ],
  [
    'source_table_postgres',
    { name: 't', source: named('s'), upstream_name: 't', exclude_constraints: ['t_pkey'] },
    { withOptions: [{ name: 'EXCLUDE CONSTRAINTS', value: { values: [{ value: 't_pkey' }] } }] },
  ],
  [
    'source_table_postgres',
    { name: 't', source: named('s'), upstream_name: 't', exclude_all_constraints: true },
    { withOptions: [{ name: 'EXCLUDE ALL CONSTRAINTS' }] },
  ],
  [
    'cluster',
    {
      name: 'c',
      size: '25cc',
      replication_factor: 0,
      introspection_interval: '0',
      arrangement_compression: true,
      auto_scaling_strategy: { on_hydration: { hydration_size: "it's", linger_duration: '1s' } },
    },
    {
      options: options({
        'REPLICATION FACTOR': { type: 'number', value: '0' },
        'INTROSPECTION DEBUGGING': { type: 'boolean', value: false },
        SCHEDULE: { type: 'schedule', on: 'manual' },
      }),
    },
  ],
  [
    'cluster',
    { name: 'c', size: '25cc', scheduling: { on_refresh: { enabled: true, hydration_time_estimate: '1h' } } },
    { options: options({ SCHEDULE: { type: 'schedule', on: 'refresh', hydrationTimeEstimate: '1h' } }) },
  ],
  [
    'cluster_replica',
    { name: 'r', cluster_name: 'c', size: '25cc' },
    { name: ['c', 'r'], options: options({ SIZE: { type: 'string', value: '25cc' } }) },
  ],
  [
    'network_policy',
    { name: 'n', rule: [{ name: 'a', action: 'allow', direction: 'ingress', address: '192.0.2.0/24' }] },
    { rules: [{ address: '192.0.2.0/24' }] },
  ],
  ['role', { name: 'r', login: false, superuser: true }, { login: false, superuser: true }],
  ['role_grant', { role_name: 'r', member_name: 'm' }, { kind: 'membership', role: 'r', member: 'm' }],
  [
    'role_parameter',
    { role_name: 'r', variable_name: 'v', variable_value: '' },
    { role: 'r', parameter: 'v', value: '' },
  ],
  [
    'column_comment',
    { database_name: 'd', schema_name: 's', relation_name: 'v', column_name: 'c', comment: 'x' },
    { on: ['d', 's', 'v'], column: 'c', text: 'x' },
  ],
  ['system_parameter', { name: 'p', value: '0' }, { parameter: 'p', value: '0' }],
  [
    'grant_system_privilege',
    { role_name: 'r', privilege: 'CREATEDB' },
    { on: 'system', privilege: 'CREATEDB' },
  ],
  ['cluster_grant', { ...grant, cluster_name: 'c' }, { on: { namespace: 'cluster', name: ['c'] } }],
  ['database_grant', { ...grant, database_name: 'd' }, { on: { namespace: 'database', name: ['d'] } }],
  ['schema_grant', { ...grant, ...place }, { on: { namespace: 'schema', name: ['d', 's'] } }],
  ...Object.entries({
    connection: 'USAGE',
    secret: 'USAGE',
    type: 'USAGE',
    source: 'SELECT',
    view: 'SELECT',
    materialized_view: 'SELECT',
    table: 'DELETE',
  }).map(([type, privilege]): [string, object, object] => [
    `${type}_grant`,
    { ...grant, ...place, privilege, [`${type}_name`]: 'x' },
    { on: { namespace: 'item', name: ['d', 's', 'x'] }, role: 'r', privilege },
  ]),
  ...['cluster', 'database', 'secret'].map((type): [string, object, object] => [
    `${type}_grant_default_privilege`,
    defaults,
    { objectType: type.toUpperCase(), within: [], creator: 'PUBLIC', role: 'r' },
  ]),
  ...['schema', 'type'].map((type): [string, object, object] => [
    `${type}_grant_default_privilege`,
    { ...defaults, database_name: 'd' },
    { objectType: type.toUpperCase(), within: ['d'] },
  ]),
  [
    'connection_grant_default_privilege',
    { ...defaults, ...place },
    { objectType: 'CONNECTION', within: ['d', 's'] },
  ],
  [
    'table_grant_default_privilege',
    { ...defaults, privilege: 'SELECT' },
    { objectType: 'TABLE', privilege: 'SELECT' },
  ],
];
