import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { TerraformVariable } from 'cdktf';
import { Construct } from 'constructs';
import * as hw from '../../../index';
import { PROVIDER_SOURCE } from '../../../provider/install';
import { RESOURCES } from '../../../provider/schema';
import { constructName } from '../../../provider/schema/prop-names';
import { tempFolder, writeFiles } from '../../support/folders';
import { synth } from './synth';

const at = (type, name, schema = 'public') => `materialize_${type}.materialize-${schema}-${name}`;
const ref = (name, schema_name = 'public', database_name = 'materialize') => ({
  name,
  schema_name,
  database_name,
});
const shop = (scope, props = {}) =>
  new hw.PostgresSource(scope, 'shop', { connection: 'pg', publication: 'p', ...props });
const view = (scope, id, statement, props = {}) => new hw.View(scope, id, { statement, ...props });

function errorOf(...args: Parameters<typeof synth>) {
  try {
    synth(...args);
  } catch (error) {
    expect(error.stack).not.toMatch(/^\s+at /m);
    return error.message.split('\n');
  }
  throw new Error('it synthesized');
}

test('every resource type has its construct', () => {
  const others = RESOURCES.filter(({ type }) => constructName(type) !== 'SourceTable');
  const made = [];
  errorOf((stack) => made.push(...others.map(({ type }) => new hw[constructName(type)](stack, type, {}))));
  expect(made.map((resource) => resource.terraformResourceType)).toEqual(others.map(({ type }) => type));
});

test('synth installs the provider beside the stack', () => {
  expect(existsSync(join(synth(() => undefined).folder, 'terraform.d/plugins', PROVIDER_SOURCE))).toBe(true);
});

describe('addresses', () => {
  test('come from names, so a new parent changes nothing', () => {
    expect(synth((stack) => shop(new Construct(stack, 'ingest'))).resources).toEqual(synth(shop).resources);
  });

  test('differ for names that look alike', () => {
    const names = ['a-b', 'a_b', 'a b', 'A_b', '1', 'é'];
    const { resources } = synth((stack) =>
      names.map((name, index) => new hw.Role(stack, `r${index}`, { name })),
    );
    expect(
      Object.values(resources)
        .map(({ name }) => name)
        .sort(),
    ).toEqual(names.toSorted());
    for (const address of Object.keys(resources))
      expect(address).toMatch(/^materialize_role\.[A-Za-z_][\w-]*$/);
  });

  test("come from the path where Terraform computes the name, which the provider's block then leaves out", () => {
    const { resources, provider, json } = synth((stack) => {
      const name = new hw.Role(stack, 'r').getStringAttribute('id');
      new hw.Secret(stack, 'computed', { name });
    });
    expect(resources['materialize_secret.computed'].name).toBe('${materialize_role.r.id}');
    expect([provider.declared_names, Object.keys(json.variable)]).toEqual([['r'], ['computed_value']]);
  });

  test('form a chain of moves from earlier ones', () => {
    const { json, resources } = synth((stack) =>
      view(stack, 'now', 'SELECT 1', { renamedFrom: 'before', movedFrom: 'views_before_1A2B' }),
    );
    expect(resources[at('view', 'now')].renamed_from).toBe('before');
    expect(json.moved).toEqual([
      { from: 'materialize_view.views_before_1A2B', to: at('view', 'before') },
      { from: at('view', 'before'), to: at('view', 'now') },
    ]);
  });
});

describe('a source', () => {
  const declare = (Export) => (stack) => {
    const source = shop(stack, { schema: 'raw', ...(Export === hw.SourceTable && { tables: [] }) });
    new Export(stack, 'orders', { source, textColumns: ['State'] });
    view(stack, 'v', 'SELECT * FROM raw.orders');
  };

  test('holds its subsources as table blocks', () => {
    const { resources, provider } = synth(declare(hw.Subsource));
    expect(Object.keys(resources)).toEqual([at('source_postgres', 'shop', 'raw'), at('view', 'v')]);
    expect(resources[at('source_postgres', 'shop', 'raw')]).toMatchObject({
      table: [{ ...ref('orders', 'raw'), upstream_name: 'orders', upstream_schema_name: 'public' }],
      text_columns: ['orders."State"'],
    });
    expect(resources[at('view', 'v')].depends_on).toEqual([at('source_postgres', 'shop', 'raw')]);
    expect(provider.declared_names).toEqual([
      'materialize.public.v',
      'materialize.raw.orders',
      'materialize.raw.shop',
    ]);
  });

  test('keeps its address and its names when they become tables', () => {
    const { resources, provider } = synth(declare(hw.SourceTable));
    expect(resources[at('source_postgres', 'shop', 'raw')].no_tables).toBe(true);
    expect(resources[at('source_table_postgres', 'orders', 'raw')]).toEqual({
      ...ref('orders', 'raw'),
      source: ref('shop', 'raw'),
      upstream_name: 'orders',
      text_columns: ['State'],
      depends_on: [at('source_postgres', 'shop', 'raw')],
    });
    expect(provider.declared_names).toEqual(synth(declare(hw.Subsource)).provider.declared_names);
  });

  test('of Kafka takes over the address of the legacy source whose name its table has', () => {
    const { json, provider } = synth((stack) => {
      const source = new hw.KafkaSource(stack, 'clicks_source', { connection: 'k', topic: 't' });
      new hw.SourceTable(stack, 'clicks', { source, format: 'json', envelope: 'none' });
    });
    expect(json.moved).toEqual([
      { from: at('source_kafka', 'clicks'), to: at('source_kafka', 'clicks_source') },
    ]);
    expect(provider.declared_exports).toEqual({
      'materialize.public.clicks': 'materialize.public.clicks_source',
    });
  });
});

describe('dependencies', () => {
  test('follow the relations in a query, in any order of declaration, and not its CTEs or columns', () => {
    const { resources } = synth((stack) => {
      view(stack, 'top', `WITH b AS (SELECT 1) SELECT c FROM a, b, bids WHERE c <> 'FROM c'`);
      for (const name of ['a', 'b', 'c']) view(stack, name, 'SELECT 1 AS top');
      new hw.LoadGeneratorSource(stack, 'auction', { generator: 'AUCTION' });
    });
    expect(resources[at('view', 'top')].depends_on).toEqual([
      at('source_load_generator', 'auction'),
      at('view', 'a'),
    ]);
  });

  test("follow names as they do constructs, in the provider's database", () => {
    const { resources } = synth(
      (stack) => {
        new hw.TableGrant(stack, 'g', { role: 'bi', privilege: 'SELECT', table: 'raw.t' });
        const schema = new hw.Schema(stack, 'raw', { owner: new hw.Role(stack, 'bi') });
        new hw.Table(stack, 't', { schema, columns: [{ name: 'a', type: 'raw.ints', notNull: true }] });
        new hw.Type(stack, 'ints', { schema, listProperties: 'int4' });
      },
      { database: 'd' },
    );
    expect(resources['materialize_table.d-raw-t'].depends_on).toEqual([
      'materialize_schema.d-raw',
      'materialize_type.d-raw-ints',
    ]);
    expect(resources['materialize_table_grant.bi-select-d-raw-t'].depends_on).toEqual([
      'materialize_role.bi',
      'materialize_schema.d-raw',
      'materialize_table.d-raw-t',
    ]);
  });
});

test('a secret with no value comes from an ephemeral variable, through a write-only attribute', () => {
  const { json, resources } = synth((stack) => [
    new hw.Secret(stack, 'pg'),
    new hw.Secret(stack, 'other', { name: 'pg', schema: 'raw' }),
  ]);
  expect(resources[at('secret', 'pg')]).toEqual({ ...ref('pg'), value_wo: '${var.pg}', value_wo_version: 1 });
  expect(json.variable).toEqual({
    pg: expect.objectContaining({ sensitive: true, ephemeral: true }),
    raw__pg: expect.anything(),
  });
});

describe('mistakes', () => {
  test('are reported together, by construct path and prop', () => {
    const problems = errorOf((stack) => {
      shop(new Construct(stack, 'ingest'), { publication: undefined, publicaton: 'p' });
      new hw.KafkaConnection(stack, 'k', {
        brokers: [{ broker: 'b', targetGroupPort: 'x' }],
        saslMechanisms: 'PLAIN',
      });
      new hw.Secret(stack, 'unset', { value: process.env.NO_SUCH_VARIABLE });
      new hw.Index(stack, 'i', { on: 'a b', default: true });
      view(stack, 'broken', 'SELECT 1\nFROM (');
      view(stack, 'a', 'SELECT * FROM b');
      view(stack, 'b', 'SELECT * FROM a');
      new hw.Table(stack, 'again', { name: 'broken', columns: [{ name: 'a', type: 'int' }] });
    });
    expect(problems).toEqual([
      expect.stringMatching(/^s\/ingest\/shop: publicaton: is not a prop\. The props are .*publication/),
      's/ingest/shop: publication: is required',
      's/k: brokers[0].targetGroupPort: must be a number',
      's/k: `saslMechanisms` needs `saslUsername`, `saslPassword`',
      's/unset: set at least one of `value`, `valueWo`, `valueWoVersion`',
      expect.stringMatching(/^s\/i: on: is not a name as in SQL/),
      expect.stringMatching(/^s\/broken: statement: .*on line 2$/),
      's/again: materialize.public.broken is also declared by s/broken. Rename or remove one of them',
      's/a: is in a cycle: s/a -> s/b -> s/a. Remove one of these references',
    ]);
  });

  test.each([
    [
      'a subsource that is a table too',
      (stack, source) => [
        new hw.Subsource(stack, 'a', { source, name: 't' }),
        new hw.SourceTable(stack, 't', { source }),
      ],
      /public\.t is also declared by s\/shop/,
    ],
    [
      'a source of unknown connector',
      (stack) => new hw.SourceTable(stack, 't', { source: 'elsewhere' }),
      /^s\/t: source: give a source's construct/,
    ],
    [
      'a subsource with no source',
      (stack) => new hw.Subsource(stack, 't', {}),
      /^s\/t: source: must be the construct/,
    ],
    [
      'a second provider',
      (stack) => new hw.MaterializeProvider(stack, 'again'),
      /Give one of them an `alias`/,
    ],
    [
      'a model run with no project',
      (stack) => new hw.ModelRun(stack, 'm', { projectDir: 'nowhere' }),
      /no dbt_project.yml in nowhere/,
    ],
  ])('include %s', (_, build, message) => {
    expect(errorOf((stack) => build(stack, shop(stack)))).toEqual([expect.stringMatching(message)]);
  });

  test('include a missing provider', () => {
    expect(errorOf(shop, null)).toEqual([expect.stringMatching(/^s\/shop: the stack has no provider/)]);
  });
});

describe('a model run', () => {
  const projectDir = tempFolder({ 'dbt_project.yml': 'name: p', 'models/a.sql': 'SELECT 1' });
  const run = () => {
    const { resources } = synth((stack) => {
      const password = new TerraformVariable(stack, 'password', { sensitive: true }).stringValue;
      const provider = new hw.MaterializeProvider(stack, 'materialize', {
        host: 'h',
        password,
        allow: ['drops-data:*'],
      });
      new hw.ModelRun(stack, 'models', { projectDir, provider, args: ['--select', '$(rm -r .) ${x}'] });
      view(stack, 'later', 'SELECT 1');
      shop(stack);
    }, null);
    return Object.entries(resources).find(([address]) => address.startsWith('null_resource.'))[1];
  };

  test('waits for the sources, uses no shell, and has the password in its environment alone', () => {
    const { depends_on, provisioner, triggers } = run();
    const { environment, interpreter, command } = provisioner[0]['local-exec'];
    expect(depends_on).toEqual([at('source_postgres', 'shop')]);
    expect(interpreter).toEqual([
      'node',
      expect.stringMatching(/dist\/cli\/main\.js$/),
      'run',
      '--select',
      '$(rm -r .) $${x}',
    ]);
    expect(environment).toMatchObject({ MZ_HOST: 'h', MZ_PASSWORD: '${var.password}' });
    expect(JSON.parse(environment.HEADWATER_STACK_TARGET).allow).toEqual(['drops-data:*']);
    expect(JSON.stringify([interpreter, command, triggers])).not.toContain('password');
  });

  test("is triggered by the project's files, and not by what a run writes", () => {
    const before = run().triggers;
    writeFiles(projectDir, { 'target/manifest.json': '{}', 'logs/dbt.log': '', '.headwater/x': '' });
    expect(run().triggers).toEqual(before);
    writeFiles(projectDir, { 'models/a.sql': 'SELECT 2' });
    expect(run().triggers).not.toEqual(before);
  });
});
