import { DATA_SOURCES } from '../../../provider/schema/listings';
import { tempFolder } from '../../support/folders';
import { startSandbox } from '../../support/sandbox';

let sandbox;

beforeAll(async () => {
  const upstream = tempFolder({
    'upstream.yml': 'version: 1\ntables:\n  public.orders:\n    columns: { id: integer }\n',
    'topics/out.jsonl': '',
  });
  sandbox = await startSandbox({ upstreams: { 'db.example': upstream, 'kafka.example': upstream } });
  for (const sql of [
    'CREATE DATABASE d',
    'CREATE SCHEMA d.s',
    'CREATE ROLE analyst',
    "CREATE CLUSTER c (SIZE '25cc')",
    "CREATE NETWORK POLICY office (RULES (lan (action = 'allow', direction = 'ingress', address = '192.0.2.0/24')))",
    "COMMENT ON NETWORK POLICY office IS 'desks'",
    "CREATE SECRET d.s.pass AS 'x'",
    "CREATE CONNECTION d.s.pg TO POSTGRES (HOST 'db.example', DATABASE 'shop', USER 'u')",
    "CREATE CONNECTION d.public.k TO KAFKA (BROKER 'kafka.example:9092', SECURITY PROTOCOL PLAINTEXT)",
    "CREATE SOURCE d.s.shop IN CLUSTER c FROM POSTGRES CONNECTION d.s.pg (PUBLICATION 'p')",
    'CREATE TABLE d.s.orders FROM SOURCE d.s.shop (REFERENCE public.orders)',
    'CREATE TYPE d.s.ints AS LIST (ELEMENT TYPE = int4)',
    'CREATE VIEW d.s.v AS SELECT 1 AS a',
    'CREATE VIEW d.public.elsewhere AS SELECT 1 AS a',
    'CREATE MATERIALIZED VIEW d.s.mv IN CLUSTER c AS SELECT 1 AS a',
    'CREATE INDEX i IN CLUSTER c ON d.s.v (a)',
    "CREATE SINK d.s.out IN CLUSTER c FROM d.s.mv INTO KAFKA CONNECTION d.public.k (TOPIC 'out') FORMAT JSON ENVELOPE DEBEZIUM",
  ]) {
    await sandbox.query(sql);
  }
});

afterAll(() => sandbox.stop());

const read = (type, config) =>
  DATA_SOURCES.find((one) => one.type === `materialize_${type}`).read(config, sandbox.query);
const place = { database_name: 'd', schema_name: 's' };
const item = (name, more = {}) => ({ id: expect.stringMatching(/^u\d+$/), name, ...place, ...more });
const including = (entry) => expect.arrayContaining([expect.objectContaining(entry)]);

const CASES = [
  ['database', {}, { databases: [{ name: 'd' }, { name: 'materialize' }] }],
  ['schema', { database_name: 'd' }, { schemas: [{ name: 'public' }, { name: 's', database_name: 'd' }] }],
  ['role', { like_pattern: 'ana%' }, { roles: [{ name: 'analyst' }] }],
  ['role', { like_pattern: "' OR '' = '" }, { roles: [] }],
  ['cluster', {}, { clusters: including({ name: 'c', managed: true, size: '25cc', replication_factor: 1 }) }],
  ['cluster_replica', {}, { cluster_replicas: including({ name: 'r1', cluster: 'c', size: '25cc' }) }],
  [
    'network_policy',
    {},
    {
      network_policies: including({
        name: 'office',
        comment: 'desks',
        rules: [{ name: 'lan', action: 'allow', direction: 'ingress', address: '192.0.2.0/24' }],
      }),
    },
  ],
  ['secret', place, { secrets: [item('pass')] }],
  ['connection', place, { connections: [item('pg', { type: 'postgres' })] }],
  [
    'source',
    place,
    { sources: [item('shop', { type: 'postgres', size: '25cc', connection_name: 'pg', cluster_name: 'c' })] },
  ],
  ['table', place, { tables: [item('orders')] }],
  [
    'source_table',
    place,
    {
      tables: [
        item('orders', {
          source: [{ name: 'shop', ...place }],
          source_type: 'postgres',
          upstream_name: 'orders',
          upstream_schema_name: 'public',
          owner_name: 'materialize',
        }),
      ],
    },
  ],
  ['type', place, { types: [item('ints', { category: 'list' })] }],
  ['view', place, { views: [item('v')] }],
  ['view', { database_name: 'd' }, { views: [{ name: 'elsewhere' }, { name: 'v' }] }],
  ['materialized_view', place, { materialized_views: [item('mv')] }],
  ['index', place, { indexes: [{ name: 'i', obj_name: 'v', obj_schema: 's', obj_database: 'd' }] }],
  [
    'sink',
    place,
    { sinks: [item('out', { type: 'kafka', envelope_type: 'debezium', connection_name: 'k' })] },
  ],
  ['current_cluster', {}, { name: 'quickstart' }],
  ['current_database', {}, { name: 'materialize' }],
  ['egress_ips', {}, { egress_ips: ['127.0.0.1'] }],
  ['system_parameter', { name: 'database' }, { parameters: [{ name: 'database', setting: 'materialize' }] }],
  ['system_parameter', {}, { parameters: including({ name: 'cluster', setting: 'quickstart' }) }],
];

test.each(CASES)('%s with %j', async (type, config, expected) => {
  expect(await read(type, config)).toMatchObject(expected);
});

test('source_reference lists what is upstream of a source', async () => {
  const { sources } = await read('source', place);
  expect(await read('source_reference', { source_id: sources[0].id })).toMatchObject({
    references: [
      { namespace: 'public', name: 'orders', columns: ['id'], source_name: 'shop', source_type: 'postgres' },
    ],
  });
});

test('every data source has a case', () => {
  const covered = new Set([...CASES.map(([type]) => type), 'source_reference']);
  expect(DATA_SOURCES.map(({ type }) => type.replace('materialize_', '')).sort()).toEqual(
    [...covered].sort(),
  );
});
