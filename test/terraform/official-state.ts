import { canRun } from '../support/needs';

/** A stack as the provider MaterializeInc/materialize leaves it: the SQL that it sent, the HCL, and the state. */
export interface OfficialResource {
  type: string;
  name: string;
  sql: string;
  hcl: string;
  attributes: object;
}

const PLACE = { schema_name: 'public', database_name: 'materialize' };
const named = (name: string) => [{ name, ...PLACE }];
const tableEntry = (schema: string, name: string) => ({
  name,
  ...PLACE,
  upstream_name: name,
  upstream_schema_name: schema,
});
const SOURCE = { cluster_name: 'quickstart', size: '25cc', expose_progress: [] };
const NO_ROUTE = {
  aws_privatelink: [],
  ssh_tunnel: [],
  ssl_certificate: [],
  ssl_certificate_authority: [],
  ssl_key: [],
};

function connection(
  type: string,
  keyword: string,
  host: string,
  port: number,
  database?: string,
): OfficialResource {
  return {
    type: `connection_${type}`,
    name: type,
    sql: `CREATE CONNECTION ${type} TO ${keyword} (HOST '${host}', PORT ${port}, USER 'app', PASSWORD SECRET password${database ? `, DATABASE '${database}'` : ''})`,
    hcl: `host = "${host}"\nuser { text = "app" }\npassword { name = "password" }\n${database ? `database = "${database}"` : ''}`,
    attributes: {
      host,
      port,
      database,
      user: [{ text: 'app', secret: [] }],
      password: named('password'),
      ssl_mode: '',
      validate: true,
      ...NO_ROUTE,
    },
  };
}

const format = (chosen: string) => [
  { avro: [], csv: [], protobuf: [], bytes: false, json: false, text: false, [chosen]: true },
];

export const OFFICIAL_STACK: OfficialResource[] = [
  {
    type: 'secret',
    name: 'password',
    sql: "CREATE SECRET password AS 'hunter2'",
    hcl: 'value = "hunter2"',
    attributes: { value: 'hunter2', value_wo: null, value_wo_version: null },
  },
  connection('postgres', 'POSTGRES', 'pg.example.com', 5432, 'shop'),
  connection('mysql', 'MYSQL', 'mysql.example.com', 3306),
  connection('sqlserver', 'SQL SERVER', 'mssql.example.com', 1433, 'shop'),
  {
    type: 'connection_kafka',
    name: 'kafka',
    sql: "CREATE CONNECTION kafka TO KAFKA (BROKERS ('kafka.example.com:9092'), SECURITY PROTOCOL = 'PLAINTEXT')",
    hcl: 'kafka_broker { broker = "kafka.example.com:9092" }\nsecurity_protocol = "PLAINTEXT"',
    attributes: {
      kafka_broker: [
        {
          broker: 'kafka.example.com:9092',
          availability_zone: '',
          target_group_port: 0,
          privatelink_connection: [],
          ssh_tunnel: [],
        },
      ],
      security_protocol: 'PLAINTEXT',
      progress_topic: null,
      validate: true,
      ...NO_ROUTE,
    },
  },
  {
    type: 'source_postgres',
    name: 'shop',
    sql: "CREATE SOURCE shop FROM POSTGRES CONNECTION postgres (PUBLICATION 'shop', TEXT COLUMNS (orders.note)) FOR TABLES (public.orders AS orders, public.items AS items)",
    hcl: 'postgres_connection { name = "postgres" }\npublication = "shop"\ntext_columns = ["orders.note"]\ntable { upstream_name = "orders" }\ntable { upstream_name = "items" }',
    attributes: {
      ...SOURCE,
      postgres_connection: named('postgres'),
      publication: 'shop',
      text_columns: ['orders.note'],
      exclude_columns: null,
      table: [tableEntry('public', 'items'), tableEntry('public', 'orders')],
    },
  },
  {
    type: 'source_mysql',
    name: 'accounts_db',
    sql: 'CREATE SOURCE accounts_db FROM MYSQL CONNECTION mysql FOR TABLES (shop.users AS members)',
    hcl: 'mysql_connection { name = "mysql" }\ntable {\nupstream_name = "users"\nupstream_schema_name = "shop"\nname = "members"\n}',
    attributes: {
      ...SOURCE,
      mysql_connection: named('mysql'),
      all_tables: false,
      ignore_columns: null,
      table: [{ ...tableEntry('shop', 'users'), name: 'members' }],
    },
  },
  {
    type: 'source_sqlserver',
    name: 'warehouse',
    sql: 'CREATE SOURCE warehouse FROM SQL SERVER CONNECTION sqlserver FOR TABLES (dbo.stock AS stock)',
    hcl: 'sqlserver_connection { name = "sqlserver" }\ntable { upstream_name = "stock" }',
    attributes: {
      ...SOURCE,
      sqlserver_connection: named('sqlserver'),
      aws_privatelink: [],
      table: [tableEntry('dbo', 'stock')],
    },
  },
  {
    type: 'source_kafka',
    name: 'clicks',
    sql: "CREATE SOURCE clicks FROM KAFKA CONNECTION kafka (TOPIC 'clicks') KEY FORMAT TEXT VALUE FORMAT JSON INCLUDE OFFSET ENVELOPE UPSERT",
    hcl: 'kafka_connection { name = "kafka" }\ntopic = "clicks"\nkey_format { text = true }\nvalue_format { json = true }\ninclude_offset = true\nenvelope { upsert = true }',
    attributes: {
      ...SOURCE,
      kafka_connection: named('kafka'),
      topic: 'clicks',
      format: [],
      key_format: format('text'),
      value_format: format('json'),
      envelope: [{ debezium: false, none: false, upsert: true, upsert_options: [] }],
      include_headers: false,
      include_key: null,
      include_offset: true,
      start_offset: null,
    },
  },
  {
    type: 'source_load_generator',
    name: 'auction',
    sql: "CREATE SOURCE auction FROM LOAD GENERATOR AUCTION (TICK INTERVAL '1h') FOR ALL TABLES",
    hcl: 'load_generator_type = "AUCTION"\nauction_options { tick_interval = "1h" }',
    attributes: {
      ...SOURCE,
      load_generator_type: 'AUCTION',
      auction_options: [{ tick_interval: '1h', scale_factor: 0.01 }],
      marketing_options: [],
      tpch_options: [],
    },
  },
  {
    type: 'source_webhook',
    name: 'hook',
    sql: 'CREATE SOURCE hook IN CLUSTER quickstart FROM WEBHOOK BODY FORMAT JSON',
    hcl: 'cluster_name = "quickstart"\nbody_format = "json"',
    attributes: {
      cluster_name: 'quickstart',
      size: '',
      body_format: 'json',
      check_expression: null,
      check_options: [],
      include_header: [],
      include_headers: [],
      url: 'https://HOST/api/webhook/materialize/public/hook',
    },
  },
].filter(({ sql }) => canRun(sql));

export const hclOf = (resources: OfficialResource[]) =>
  resources
    .map(({ type, name, hcl }) => `resource "materialize_${type}" "${name}" {\nname = "${name}"\n${hcl}\n}\n`)
    .join('');

/** `ids` are the catalog's, by name, as they were when the state was written. */
export function stateOf(
  resources: OfficialResource[],
  ids: Record<string, string>,
  addressOf = (name: string) => name,
) {
  const shared = (name: string) => ({
    id: `aws/us-east-1:${ids[name]}`,
    name,
    ...PLACE,
    qualified_sql_name: `"materialize"."public"."${name}"`,
    comment: '',
    ownership_role: 'materialize',
    region: 'aws/us-east-1',
  });
  return JSON.stringify({
    version: 4,
    terraform_version: '1.9.0',
    serial: 1,
    lineage: '5d1f0a52-0000-4000-8000-000000000000',
    outputs: {},
    resources: resources.map(({ type, name, attributes }) => ({
      mode: 'managed',
      type: `materialize_${type}`,
      name: addressOf(name),
      provider: 'provider["registry.terraform.io/materializeinc/materialize"]',
      instances: [
        {
          schema_version: 0,
          attributes: { ...shared(name), ...attributes },
          sensitive_attributes: [],
          private: 'bnVsbA==',
        },
      ],
    })),
  });
}
