import { join } from 'node:path';
import { installProvider, PROVIDER_SOURCE } from '../../provider/install';
import { tempFolder, writeFiles } from '../support/folders';
import { startMaterialize } from '../support/materialize';
import {
  type Binary,
  cdktfProject,
  REQUIRED_PROVIDERS,
  serverEnv,
  succeeded,
  terraformIn,
  terraformProject,
} from '../support/terraform';
import { describeWith } from '../support/tools';
import { ddlDuring, itemIds } from './catalog';
import { hclOf, OFFICIAL_STACK, stateOf } from './official-state';
import { fixtureUpstreams } from './upstreams';

const REPLACE_PROVIDER = [
  'state',
  'replace-provider',
  '-auto-approve',
  'registry.terraform.io/MaterializeInc/materialize',
  PROVIDER_SOURCE,
];
const only = (...names: string[]) => OFFICIAL_STACK.filter(({ name }) => names.includes(name));

describeWith(['terraform', 'tofu', 'cdktf'], 'a stack of the official provider', () => {
  let sandbox;
  let ids: Record<string, string>;

  beforeAll(async () => {
    sandbox = await startMaterialize({ upstreams: fixtureUpstreams() });
    for (const { sql } of OFFICIAL_STACK) await sandbox.query(sql);
    ids = await itemIds(sandbox);
  });
  afterAll(() => sandbox?.stop());

  async function switched(binary: Binary, resources = OFFICIAL_STACK) {
    const dir = tempFolder({
      'versions.tf': REQUIRED_PROVIDERS,
      'main.tf': hclOf(resources),
      'terraform.tfstate': stateOf(resources, ids),
    });
    installProvider(dir);
    const project = terraformIn(dir, binary, serverEnv(sandbox.url));
    succeeded(await project.run(REPLACE_PROVIDER));
    succeeded(await project.run(['init']));
    return project;
  }

  describe.each(['before', 'after'])("%s the server's migration", (when) => {
    beforeAll(async () => {
      if (when === 'before') return;
      await sandbox.migrate();
      expect((await itemIds(sandbox)).shop).not.toBe(ids.shop);
    });

    test.each(['terraform', 'tofu'] as const)('%s plans no changes', async (binary) => {
      const project = await switched(binary);
      await project.expectEmptyPlan();
    });

    test('nor does a cdktf stack whose addresses came from construct paths, through movedFrom', async () => {
      const app = cdktfProject('terraform', serverEnv(sandbox.url));
      app.write(`
        const { App, TerraformStack } = require('cdktf');
        const { MaterializeProvider, PostgresSource, Subsource } = require('headwater');
        const app = new App();
        const stack = new TerraformStack(app, 'main');
        new MaterializeProvider(stack, 'materialize');
        const source = new PostgresSource(stack, 'shop', { connection: 'postgres', publication: 'shop', movedFrom: 'ingest_shop_1A2B3C4D' });
        new Subsource(stack, 'orders', { source, textColumns: ['note'] });
        new Subsource(stack, 'items', { source });
        app.synth();`);
      writeFiles(app.dir, {
        'terraform.main.tfstate': stateOf(only('shop'), ids, (name) => `ingest_${name}_1A2B3C4D`),
      });
      succeeded(
        await terraformIn(app.dir, 'terraform').run([
          ...REPLACE_PROVIDER.toSpliced(2, 0, `-state=${join(app.dir, 'terraform.main.tfstate')}`),
        ]),
      );
      const { text } = succeeded(await app.run(['diff']));
      expect(text).toMatch(/materialize_source_postgres.ingest_shop_1A2B3C4D.* has moved to/);
      expect(text).toContain('Plan: 0 to add, 0 to change, 0 to destroy');
    });

    test.each(['terraform', 'tofu'] as const)(
      '%s moves a Kafka source and a webhook to table types, with no DDL',
      async (binary) => {
        const project = await switched(binary, only('clicks', 'hook'));
        project.write(`
        provider "materialize" {
          declared_exports = { "materialize.public.clicks" = "materialize.public.clicks_progress" }
        }
        resource "materialize_source_kafka" "topic" {
          name  = "clicks_progress"
          topic = "clicks"
          kafka_connection { name = "kafka" }
        }
        resource "materialize_source_table_kafka" "clicks" {
          name           = "clicks"
          include_offset = true
          source { name = materialize_source_kafka.topic.name }
          key_format { text = true }
          value_format { json = true }
          envelope { upsert = true }
        }
        resource "materialize_source_table_webhook" "hook" {
          name        = "hook"
          body_format = "JSON"
        }
        moved {
          from = materialize_source_kafka.clicks
          to   = materialize_source_table_kafka.clicks
        }
        moved {
          from = materialize_source_webhook.hook
          to   = materialize_source_table_webhook.hook
        }`);
        const ddl = await ddlDuring(sandbox, async () =>
          expect((await project.apply()).text).toContain('1 added, 0 changed, 0 destroyed'),
        );
        expect(ddl).toEqual([]);
        await project.expectEmptyPlan();
      },
    );

    test('every source is imported by the id that it had at first', async () => {
      const sources = OFFICIAL_STACK.filter(({ type }) => type.startsWith('source_'));
      const imports = sources.map(
        ({ type, name }) =>
          `import {\nto = materialize_${type}.${name}\nid = "aws/us-east-1:${ids[name]}"\n}\n`,
      );
      const project = await terraformProject({ url: sandbox.url, hcl: hclOf(sources) + imports.join('') });
      expect(Object.values((await project.plan()).changes)).toEqual(sources.map(() => 'import'));
    });
  });

  test('the legacy project is edited after the migration, and then destroyed', async () => {
    const project = await switched('terraform');
    const before = await itemIds(sandbox);
    project.write(
      hclOf(OFFICIAL_STACK)
        .replace(
          'table { upstream_name = "items" }',
          'table { upstream_name = "refunds" }\ncomment = "edited"',
        )
        .replace('topic = "clicks"', 'topic = "clicks"\ncomment = "edited"'),
    );
    const ddl = await ddlDuring(sandbox, async () =>
      expect((await project.apply()).text).toContain('releases an export'),
    );
    expect(ddl.filter((sql) => !/^(BEGIN|COMMIT)$/.test(sql)).sort()).toEqual([
      "COMMENT ON SOURCE materialize.public.shop IS 'edited'",
      "COMMENT ON TABLE materialize.public.clicks IS 'edited'",
      expect.stringMatching(/^CREATE TABLE materialize.public.refunds FROM SOURCE materialize.public.shop /),
    ]);
    expect(await itemIds(sandbox)).toEqual({ ...before, refunds: expect.any(String) });
    await project.expectEmptyPlan();

    // The state has no dependencies but those that the HCL shows, and it names connections by literal.
    const sources = OFFICIAL_STACK.filter(({ type }) => type.startsWith('source_'));
    const targets = sources.map(({ type, name }) => `-target=materialize_${type}.${name}`);
    expect((await project.refused(['-destroy', ...targets])).text).toContain(
      '"drops-data:materialize.public.items",',
    );
    await project.apply(['-destroy', ...targets], { HEADWATER_ALLOW: 'drops-source:*,drops-data:*' });
    const others = OFFICIAL_STACK.filter((resource) => !sources.includes(resource));
    expect(Object.keys(await itemIds(sandbox)).sort()).toEqual(others.map(({ name }) => name).sort());
  });
});
