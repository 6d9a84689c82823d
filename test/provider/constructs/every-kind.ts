import type { Construct } from 'constructs';
import * as hw from '../../../index';

export const UPSTREAM = {
  'upstream.yml':
    'version: 1\ntables:\n  public.orders:\n    columns: { id: integer, note: text }\n  dbo.items:\n    columns: { id: int }\n',
  'topics/clicks.jsonl': '{"key": "a", "value": {"page": "/"}}\n',
};

/** A stack with most kinds in it, each written the short way. Every host is `upstream.example`. */
export function declareEveryKind(s: Construct): void {
  const host = 'upstream.example';
  const role = new hw.Role(s, 'bi', { comment: "it's ${text}" });
  const database = new hw.Database(s, 'shop');
  const schema = new hw.Schema(s, 'Raw Data', { database, owner: role });
  const cluster = new hw.Cluster(s, 'ingest', { size: '25cc', replicationFactor: 1 });
  new hw.ClusterReplica(s, 'r1', { cluster: new hw.Cluster(s, 'by_hand'), size: '25cc' });
  new hw.NetworkPolicy(s, 'office', {
    rules: [{ name: 'lan', action: 'allow', direction: 'ingress', address: '192.0.2.0/24' }],
  });

  const password = new hw.Secret(s, 'password', { schema, value: 'x' });
  const postgres = new hw.PostgresConnection(s, 'pg', { host, database: 'up', user: 'u', password });
  const mysql = new hw.MySqlConnection(s, 'my', { host, user: password, password, sslMode: 'required' });
  const sqlServer = new hw.SqlServerConnection(s, 'ms', { host, database: 'up', user: 'u', password });
  const kafka = new hw.KafkaConnection(s, 'k', { brokers: [`${host}:9092`], securityProtocol: 'plaintext' });
  new hw.SchemaRegistryConnection(s, 'csr', {
    url: `http://${host}`,
    username: 'u',
    password,
    validate: false,
  });
  new hw.SshTunnelConnection(s, 'bastion', { host, port: 22, user: 'u' });
  new hw.AwsConnection(s, 'aws', {
    awsRegion: 'r',
    accessKeyId: 'id',
    secretAccessKey: password,
    sessionToken: 't',
  });

  const legacy = new hw.PostgresSource(s, 'pg_source', {
    schema,
    cluster,
    connection: postgres,
    publication: 'p',
  });
  const orders = new hw.Subsource(s, 'orders', { source: legacy, excludeColumns: ['note'] });
  const modern = new hw.MySqlSource(s, 'my_source', { cluster, connection: mysql, tables: [] });
  new hw.SourceTable(s, 'my_orders', {
    source: modern,
    upstreamName: 'orders',
    upstreamSchemaName: 'public',
  });
  new hw.SqlServerSource(s, 'ms_source', { cluster, connection: sqlServer, tables: ['dbo.items'] });
  new hw.KafkaSource(s, 'old_clicks', {
    cluster,
    connection: kafka,
    topic: 'clicks',
    format: 'json',
    includeOffset: true,
  });
  const clicks = new hw.KafkaSource(s, 'clicks_source', {
    cluster,
    connection: kafka,
    topic: 'clicks',
    startOffset: [0],
  });
  new hw.SourceTable(s, 'clicks', {
    source: clicks,
    keyFormat: 'text',
    valueFormat: 'json',
    envelope: 'upsert',
  });
  const auction = new hw.LoadGeneratorSource(s, 'auction', { cluster, generator: 'AUCTION', tables: [] });
  new hw.SourceTable(s, 'bids', { source: auction });
  new hw.WebhookSource(s, 'old_hook', { cluster, bodyFormat: 'json', includeHeaders: 'all' });
  new hw.WebhookTable(s, 'hook', {
    bodyFormat: 'text',
    checkOptions: [{ field: 'body' }, { field: password, alias: 'key' }],
    checkExpression: 'body = key',
  });

  const ints = new hw.Type(s, 'ints', { listProperties: 'int' });
  const table = new hw.Table(s, 'notes', {
    columns: [
      { name: 'id', type: 'int', notNull: true, default: '0', comment: 'The key' },
      { name: 'tags', type: `${ints}` },
    ],
  });
  const view = new hw.View(s, 'ids', { statement: `SELECT id FROM ${orders} UNION SELECT id FROM notes` });
  const totals = new hw.MaterializedView(s, 'totals', {
    cluster,
    statement: 'SELECT count(*) AS n FROM ids',
    notNullAssertion: ['n'],
  });
  new hw.Index(s, 'by_id', { on: view, cluster, default: true });
  new hw.KafkaSink(s, 'out', {
    cluster,
    from: totals,
    connection: kafka,
    topic: 'out',
    format: 'json',
    envelope: 'debezium',
  });

  new hw.TableGrant(s, 'insert_notes', { role, table, privilege: 'INSERT' });
  new hw.SourceGrant(s, 'read_orders', { role: 'PUBLIC', source: orders, privilege: 'SELECT' });
  new hw.ClusterGrant(s, 'use_ingest', { role, cluster, privilege: 'USAGE' });
  new hw.SystemGrant(s, 'create_clusters', { role, privilege: 'CREATECLUSTER' });
  new hw.TableDefaultPrivilege(s, 'read_new', {
    grantee: role,
    targetRole: 'PUBLIC',
    schema,
    privilege: 'SELECT',
  });
  new hw.RoleGrant(s, 'ann_is_bi', { role, member: new hw.Role(s, 'ann') });
  new hw.RoleParameter(s, 'bi_cluster', { role, variableName: 'cluster', variableValue: 'ingest' });
}
