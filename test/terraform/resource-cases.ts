import { REAL } from '../support/real/settings';

/** One resource, at the address `materialize_TYPE.it`. */
export interface ResourceCase {
  type: string;
  /** `v(a, b)` is `a` at creation and `b` after the edit. No edit may replace an object that the server can alter. */
  body: (v: (first: string, second: string) => string) => string;
  /** What someone does by hand after the edit. */
  drift: string[];
  /** What `import` is given, besides the id in the state. */
  importAs: string;
  /** Its state holds a secret value, which no import can read. */
  holdsSecret?: boolean;
  asSystem?: boolean;
}

const ref = (type: string) => `{ name = materialize_${type}.it.name }`;
const TEXT_USER = 'user { text = "app" }';
const PASSWORD = `password ${ref('secret')}`;

/** Each line of `attributes` is an attribute or a block. Every object's comment is edited, and then drifts. */
function object(
  type: string,
  keyword: string,
  attributes: ResourceCase['body'],
  more: Partial<ResourceCase> & { name?: string } = {},
): ResourceCase {
  const { name = `my_${type}`, drift = [], importAs = name } = more;
  return {
    ...more,
    type,
    body: (v) => `name = "${name}"\ncomment = "${v('first', "it's second")}"\n${attributes(v)}`,
    drift: [`COMMENT ON ${keyword} ${importAs} IS 'by hand'`, ...drift],
    importAs,
  };
}

const lines = (...all: string[]) => all.join('\n');
const none = () => '';
const connection = (type: string, attributes: ResourceCase['body'], ...drift: string[]) =>
  object(`connection_${type}`, 'CONNECTION', attributes, { drift });
const tableOf = (connector: string, upstream: string, more = '') =>
  object(`source_table_${connector}`, 'TABLE', () =>
    lines(`source ${ref(`source_${connector}`)}`, upstream, more),
  );

const OBJECTS: ResourceCase[] = [
  object('database', 'DATABASE', (v) => v('', 'ownership_role = materialize_role.it.name')),
  object('schema', 'SCHEMA', () => 'database_name = materialize_database.it.name', {
    importAs: 'my_database.my_schema',
  }),
  object('cluster', 'CLUSTER', (v) => `size = "25cc"\nreplication_factor = ${v('1', '2')}`, {
    drift: ['ALTER CLUSTER my_cluster SET (REPLICATION FACTOR 0)'],
  }),
  object('cluster_replica', 'CLUSTER REPLICA', () => 'cluster_name = "unmanaged"\nsize = "25cc"', {
    importAs: 'unmanaged.my_cluster_replica',
  }),
  object('role', 'ROLE', none),
  object('network_policy', 'NETWORK POLICY', (v) =>
    lines(
      'rule {',
      'name = "office"',
      'action = "allow"',
      'direction = "ingress"',
      `address = "${v('192.0.2.0/24', '198.51.100.0/24')}"`,
      '}',
    ),
  ),
  object('secret', 'SECRET', (v) => `value = "${v('hunter2', 'hunter3')}"`, { holdsSecret: true }),
  object('type', 'TYPE', () => 'list_properties { element_type = "int" }'),
  object('table', 'TABLE', (v) =>
    lines(
      'column {',
      'name = "id"',
      'type = "int"',
      'nullable = true',
      v('comment = "the key"', ''),
      '}',
      'column {',
      'name = "tags"',
      'type = "text list"',
      '}',
    ),
  ),
  object(
    'view',
    'VIEW',
    () => 'statement = "select id from ${materialize_table.it.qualified_sql_name} where id != 0;"',
  ),
  object('materialized_view', 'MATERIALIZED VIEW', () =>
    lines(
      'cluster_name = materialize_cluster.it.name',
      'not_null_assertion = ["id"]',
      'statement = "SELECT id, count(*) AS n FROM ${materialize_view.it.name} GROUP BY id"',
    ),
  ),
  object('index', 'INDEX', () =>
    lines(`obj_name ${ref('view')}`, 'cluster_name = "quickstart"', 'col_expr { field = "id" }'),
  ),

  connection(
    'postgres',
    (v) => lines(`host = "${v('pg', 'pg2')}.example.com"`, 'database = "shop"', TEXT_USER, PASSWORD),
    "ALTER CONNECTION my_connection_postgres SET (USER = 'mz')",
  ),
  connection('mysql', (v) =>
    lines(`host = "mysql.${v('example.com', 'test')}"`, v('', 'port = 3306'), TEXT_USER, PASSWORD),
  ),
  connection('sqlserver', (v) =>
    lines('host = "mssql.example.com"', v('', 'port = 1434'), 'database = "shop"', TEXT_USER, PASSWORD),
  ),
  connection('kafka', (v) =>
    lines(
      `kafka_broker { broker = "kafka.${v('example.com', 'test')}:9092" }`,
      'security_protocol = "PLAINTEXT"',
    ),
  ),
  connection('confluent_schema_registry', (v) => `url = "http://registry.${v('example.com', 'test')}:8081"`),
  connection('ssh_tunnel', (v) =>
    lines('host = "bastion.example.com"', `port = ${v('22', '2222')}`, 'user = "tunnel"', 'validate = false'),
  ),
  connection('aws', (v) =>
    lines(
      `aws_region = "${v('us-east-1', 'eu-west-1')}"`,
      'access_key_id { text = "key" }',
      `secret_access_key ${ref('secret')}`,
      'validate = false',
    ),
  ),
  connection('gcp', () => 'service_account_key {\nname = "account"\nschema_name = "aside"\n}'),
  connection('aws_glue_schema_registry', () =>
    lines(`aws_connection ${ref('connection_aws')}`, 'registry = "one"', 'validate = false'),
  ),
  connection('aws_privatelink', () =>
    lines(
      'service_name = "com.amazonaws.vpce.us-east-1.vpce-svc-0e123abc"',
      'availability_zones = ["use1-az1"]',
    ),
  ),
  connection('iceberg_catalog', () =>
    lines(
      'catalog_type = "s3tablesrest"',
      'url = "https://iceberg.example.com/iceberg"',
      'warehouse = "lake"',
      `aws_connection ${ref('connection_aws')}`,
      'validate = false',
    ),
  ),

  object('source_postgres', 'SOURCE', () =>
    lines(`postgres_connection ${ref('connection_postgres')}`, 'publication = "shop"'),
  ),
  object('source_mysql', 'SOURCE', () => `mysql_connection ${ref('connection_mysql')}`),
  object('source_sqlserver', 'SOURCE', () =>
    lines(`sqlserver_connection ${ref('connection_sqlserver')}`, 'no_tables = true'),
  ),
  object('source_kafka', 'SOURCE', () =>
    lines(`kafka_connection ${ref('connection_kafka')}`, 'topic = "clicks"', 'start_offset = [0]'),
  ),
  object('source_load_generator', 'SOURCE', () =>
    lines('load_generator_type = "AUCTION"', 'auction_options { tick_interval = "1h" }', 'no_tables = true'),
  ),
  object('source_webhook', 'SOURCE', () => lines('body_format = "json"', 'include_headers { only = ["a"] }')),
  tableOf('postgres', 'upstream_name = "orders"', 'exclude_columns = ["extra"]'),
  tableOf('mysql', 'upstream_name = "users"', 'upstream_schema_name = "shop"'),
  tableOf('sqlserver', 'upstream_name = "stock"', 'upstream_schema_name = "dbo"'),
  tableOf(
    'kafka',
    'key_format { text = true }\nvalue_format { json = true }',
    'envelope { upsert = true }\ninclude_offset = true',
  ),
  tableOf('load_generator', 'upstream_name = "bids"'),
  object('source_table_webhook', 'TABLE', () => 'body_format = "TEXT"'),

  object('sink_kafka', 'SINK', () =>
    lines(
      `from ${ref('materialized_view')}`,
      `kafka_connection ${ref('connection_kafka')}`,
      'topic = "events"',
      'format { json = true }',
      'envelope { debezium = true }',
    ),
  ),
  {
    type: 'sink_metric',
    body: (v) =>
      lines(`name = "gauges_out"`, 'from { name = "gauges" }', `prefix = "mz_metric_sink_${v('a', 'b')}_"`),
    drift: ['DROP METRIC SINK gauges_out'],
    importAs: 'gauges_out',
  },
  object('sink_iceberg', 'SINK', (v) =>
    lines(
      `from ${ref('materialized_view')}`,
      `iceberg_catalog_connection ${ref('connection_iceberg_catalog')}`,
      'namespace = "shop"\ntable = "totals"\nkey = ["id"]\nkey_not_enforced = true',
      `commit_interval = "${v('1m', '5m')}"`,
    ),
  ),
];

/** Made before the run, and left by it. */
export const PREPARATION = [
  'ALTER SYSTEM SET max_aws_privatelink_connections = 5',
  ...(REAL ? [] : ['ALTER SYSTEM SET enable_metric_sink = true']),
  `CREATE VIEW gauges AS SELECT 'n' AS metric_name, 'gauge' AS metric_type, '{}'::map[text => text] AS labels,
     1::float8 AS value, 'h' AS help`,
  'CREATE ROLE ann',
  'CREATE ROLE bob',
  'CREATE SCHEMA aside',
  `CREATE SECRET aside.account AS '{"token_uri": "https://oauth2.googleapis.com/token"}'`,
  'CREATE VIEW aside.described AS SELECT 1 AS n',
  'CREATE CLUSTER unmanaged REPLICAS ()',
];

const IN_PUBLIC = 'database_name = "materialize"\nschema_name = "public"';

/** The grant moves from `ann` to `bob`, and is then revoked by hand. */
function grant(
  kind: string,
  keyword: string,
  privilege: string,
  place = IN_PUBLIC,
  target = kind,
  name = `materialize.public.my_${target}`,
): ResourceCase {
  return {
    type: `${kind}_grant`,
    body: (v) =>
      lines(
        `role_name = "${v('ann', 'bob')}"`,
        `privilege = "${privilege}"`,
        `${kind}_name = materialize_${target}.it.name`,
        place,
      ),
    drift: [`REVOKE ${privilege} ON ${keyword} ${name} FROM bob`],
    importAs: `GRANT|${keyword}|${name}|bob|${privilege}`,
  };
}

function defaults(kind: string, privilege: string, inSchema = false): ResourceCase {
  return {
    type: `${kind}_grant_default_privilege`,
    body: (v) =>
      lines(
        `grantee_name = "${v('ann', 'bob')}"`,
        'target_role_name = materialize_role.it.name',
        `privilege = "${privilege}"`,
        inSchema ? IN_PUBLIC : kind === 'secret' ? 'database_name = ""\nschema_name = ""' : '',
      ),
    drift: [
      `ALTER DEFAULT PRIVILEGES FOR ROLE my_role ${inSchema ? 'IN SCHEMA public' : ''} REVOKE ${privilege} ON ${kind}s FROM bob`,
    ],
    importAs: `GRANT DEFAULT|${kind}|bob|my_role|${inSchema ? 'materialize|materialize.public' : '|'}|${privilege}`,
  };
}

const SETTINGS: ResourceCase[] = [
  grant('cluster', 'CLUSTER', 'USAGE', '', 'cluster', 'my_cluster'),
  grant('database', 'DATABASE', 'CREATE', '', 'database', 'my_database'),
  grant(
    'schema',
    'SCHEMA',
    'USAGE',
    'database_name = materialize_database.it.name',
    'schema',
    'my_database.my_schema',
  ),
  grant('connection', 'CONNECTION', 'USAGE', IN_PUBLIC, 'connection_kafka'),
  grant('secret', 'SECRET', 'USAGE'),
  grant('type', 'TYPE', 'USAGE'),
  grant('source', 'TABLE', 'SELECT', IN_PUBLIC, 'source_webhook'),
  grant('table', 'TABLE', 'INSERT'),
  grant('view', 'TABLE', 'SELECT'),
  grant('materialized_view', 'TABLE', 'SELECT'),
  ...['cluster', 'database', 'schema', 'connection', 'secret'].map((kind) => defaults(kind, 'USAGE')),
  defaults('type', 'USAGE', true),
  defaults('table', 'SELECT', true),
  {
    type: 'grant_system_privilege',
    body: (v) => `role_name = "${v('ann', 'bob')}"\nprivilege = "CREATEDB"`,
    drift: ['REVOKE CREATEDB ON SYSTEM FROM bob'],
    importAs: 'GRANT SYSTEM|bob|CREATEDB',
    asSystem: true,
  },
  {
    type: 'role_grant',
    body: (v) => `role_name = materialize_role.it.name\nmember_name = "${v('ann', 'bob')}"`,
    drift: ['REVOKE my_role FROM bob'],
    importAs: 'ROLE MEMBER|my_role|bob',
  },
  {
    type: 'column_comment',
    body: (v) =>
      lines(
        IN_PUBLIC.replace('public', 'aside'),
        'relation_name = "described"',
        'column_name = "n"',
        `comment = "${v('first', 'second')}"`,
      ),
    drift: ["COMMENT ON COLUMN materialize.aside.described.n IS 'by hand'"],
    importAs: 'materialize.aside.described|n',
  },
  {
    type: 'role_parameter',
    body: (v) =>
      `role_name = "ann"\nvariable_name = "cluster"\nvariable_value = "${v('quickstart', 'unmanaged')}"`,
    drift: ["ALTER ROLE ann SET cluster = 'other'"],
    importAs: 'ann|cluster',
  },
  {
    type: 'system_parameter',
    body: (v) => `name = "max_tables"\nvalue = "${v('300', '400')}"`,
    drift: ['ALTER SYSTEM SET max_tables = 500'],
    importAs: 'max_tables',
    asSystem: true,
  },
];

export const ALL_CASES = [...OBJECTS, ...SETTINGS];

/** On a real server these need a SQL Server, an AWS account, an Iceberg catalog, or a release after v26.40. */
const SANDBOX_ONLY = /sqlserver|privatelink|sink_iceberg|sink_metric/;

export const RESOURCE_CASES = ALL_CASES.filter(({ type }) => !(REAL && SANDBOX_ONLY.test(type)));
