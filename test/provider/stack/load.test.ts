import { readFileSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { formatName } from '../../../core/model';
import { loadCdktfProject, loadHclProject } from '../../../provider/stack';
import { tempFolder, writeFiles } from '../../support/folders';
import { REQUIRED_PROVIDERS, cdktfProject, terraformEnv } from '../../support/terraform';
import { ROOT, describeWith } from '../../support/tools';

const original = process.env;
afterEach(() => {
  process.env = original;
});

function app(body: string) {
  const { dir } = cdktfProject('terraform');
  writeFiles(dir, {
    'cdktf.json': JSON.stringify({ app: `"${process.execPath}" main.js` }),
    'main.js': `
      const { App, Fn, TerraformStack, TerraformVariable, TerraformLocal } = require('cdktf');
      const hw = require('headwater');
      const app = new App();
      const stack = (name) => {
        const made = new TerraformStack(app, name);
        new hw.MaterializeProvider(made, 'materialize', { sandbox: true, options: { search_path: 'public', DateStyle: 'ISO' } });
        return made;
      };
      const s = stack('s');
      ${body}
      app.synth();`,
  });
  return dir;
}

const byName = ({ project }) =>
  Object.fromEntries(project.resources.flatMap((one) => (one.name ? [[formatName(one.name), one]] : [])));

const AWKWARD = ['${a}', '$${a}', '%{ if }', '%%{', 'a $', '"\\n${"x"}', '}${'];

/** Each awkward text alone, and on both sides of a variable whose value is `v`. */
const TEXTS = `
  const v = new TerraformVariable(s, 'v', { type: 'string', default: 'v' }).stringValue;
  ${JSON.stringify(AWKWARD)}.forEach((text, i) => {
    new hw.Role(s, 'alone' + i, { comment: text });
    new hw.Role(s, 'beside' + i, { comment: text + v + text });
    new hw.KafkaSink(s, 'sink' + i, { from: 'v', connection: 'k', topic: 't', topicConfig: { [text]: text } });
  });`;

function expectTexts(loaded) {
  const found = byName(loaded);
  expect(AWKWARD.map((_, i) => found[`alone${i}`].comment)).toEqual(AWKWARD);
  expect(AWKWARD.map((_, i) => found[`beside${i}`].comment)).toEqual(
    AWKWARD.map((text) => `${text}v${text}`),
  );
  const configs = AWKWARD.map((_, i) => found[`materialize.public.sink${i}`].output.options[1].value.entries);
  expect(configs).toEqual(AWKWARD.map((value) => [[value, { type: 'string', value }]]));
}

describe('a cdktf app, with no Terraform', () => {
  beforeEach(() => {
    process.env = { PATH: '' };
  });

  test('the shop declares the same pipeline in both forms', async () => {
    const load = (file) =>
      loadCdktfProject(ROOT, { app: `"${process.execPath}" dist/examples/shop/${file}.js` });
    const [legacy, tables] = await Promise.all([load('legacy'), load('tables')]);
    expect(Object.keys(byName(tables)).sort()).toEqual(Object.keys(byName(legacy)).sort());
    expect(byName(legacy)['materialize.public.orders']).toMatchObject({
      form: 'subsource',
      textColumns: ['state'],
      origin: 'shop/shop_source',
    });
    expect(byName(tables)['materialize.public.orders']).toMatchObject({
      form: 'table',
      textColumns: ['state'],
      origin: 'shop/orders',
    });
    expect(legacy.settings).toMatchObject({ sandbox: true, project_dir: ROOT });
  });

  test('text stays text, and variables, locals and plain references are evaluated', async () => {
    Object.assign(process.env, { TF_VAR_pg: 'hunter2', TF_VAR_replicas: '0' });
    const dir = app(`${TEXTS}
      new hw.Secret(s, 'pg');
      const replicas = new TerraformVariable(s, 'replicas', { type: 'number', default: 2 });
      new hw.Cluster(s, 'c', { size: new TerraformLocal(s, 'size', '25cc').asString, replicationFactor: replicas.numberValue });
      const a = new hw.View(s, 'a', { statement: 'SELECT 1' });
      new hw.View(s, 'b', { statement: 'TABLE ' + a.getStringAttribute('qualified_sql_name') });`);
    writeFiles(dir, {
      'terraform.s.tfstate': JSON.stringify({ resources: [{ mode: 'managed', type: 'materialize_role' }] }),
    });
    const loaded = await loadCdktfProject(dir);
    expectTexts(loaded);
    expect(byName(loaded)['materialize.public.pg'].value.reveal()).toBe('hunter2');
    expect(
      byName(loaded)
        .c.options.slice(0, 2)
        .map(({ value }) => value.value),
    ).toEqual(['25cc', '0']);
    expect(byName(loaded)['materialize.public.b'].query).toBe('TABLE "materialize"."public"."a"');
    expect(loaded).toMatchObject({ hasState: true, settings: { options: { DateStyle: 'ISO' } } });
  });

  test.each([
    [
      "new hw.Role(s, 'r', { comment: Fn.upper('a') });",
      /^s\/r: it uses \$\{upper\("a"\)\}, which only Terraform can evaluate/,
    ],
    [
      "new hw.Role(s, 'r', { comment: new TerraformVariable(s, 'v', {}).stringValue });",
      /^s\/r: the variable v has no value\. Set TF_VAR_v$/,
    ],
    [
      "new hw.View(s, 'v', {}); new hw.Role(s, 'r', { login: 1 });",
      /^s\/v: statement: is required\ns\/r: login: must be true or false$/,
    ],
    ["stack('t');", /Choose with --stack: s, t/],
    ["throw new Error('no config');", /failed:\n[^]*no config/],
  ])('%s is refused by name', async (body, message) => {
    await expect(loadCdktfProject(app(body))).rejects.toThrow(message);
  });

  test('one stack of several is chosen by name', async () => {
    const loaded = await loadCdktfProject(app("new hw.Role(s, 'a'); new hw.Role(stack('t'), 'b');"), {
      stack: 't',
    });
    expect([Object.keys(byName(loaded)), loaded.hasState]).toEqual([['b'], false]);
  });

  test.each([
    ['{', /cdktf\.json: it is not valid JSON/],
    ['[]', /needs an "app"/],
    ['\uFEFF{"app": "exit 0"}\r\n', /synthesized nothing/],
  ])('cdktf.json with %j gets a clear error', async (text, message) => {
    await expect(loadCdktfProject(tempFolder({ 'cdktf.json': text }))).rejects.toThrow(message);
  });
});

describeWith(['terraform', 'tofu'], 'evaluation by Terraform', () => {
  test('a cdktf app with functions: text stays text there too', async () => {
    process.env = terraformEnv();
    const loaded = await loadCdktfProject(app(`${TEXTS} new hw.Role(s, 'r', { comment: Fn.upper('a') });`));
    expectTexts(loaded);
    expect(byName(loaded).r).toMatchObject({ comment: 'A', origin: 's/r' });
  });

  test.each(['terraform', 'tofu'] as const)(
    'a folder of HCL, by %s, which leaves it as it is',
    async (binary) => {
      process.env = { ...terraformEnv(binary), TF_VAR_password: 'hunter2' };
      const instance = (attributes) => [{ schema_version: 0, attributes }];
      const state = JSON.stringify({
        version: 4,
        serial: 1,
        lineage: 'l',
        resources: [
          {
            mode: 'managed',
            type: 'materialize_role',
            name: 'gone',
            provider: 'provider["registry.terraform.io/materializeinc/materialize"]',
            instances: instance({ name: 'gone' }),
          },
        ],
      });
      const root = tempFolder({
        'modules/views/main.tf': `${REQUIRED_PROVIDERS}
        resource "materialize_view" "v" {
          for_each  = toset(["a", "b"])
          name      = each.key
          statement = file("\${path.module}/query.sql")
        }
        output "a" { value = materialize_view.v["a"].qualified_sql_name }`,
        'modules/views/query.sql': 'SELECT 1',
        'prod/terraform.tfstate': state,
        'prod/terraform.tfvars': 'host = "mz.example"',
        'prod/main.tf': `${REQUIRED_PROVIDERS}
        variable "host" {}
        variable "password" { ephemeral = true }
        provider "materialize" { host = var.host }
        module "views" { source = "../modules/views" }
        resource "terraform_data" "note" {}
        resource "materialize_view" "top" {
          name      = "top"
          statement = "TABLE \${module.views.a}"
        }
        resource "materialize_secret" "s" {
          name             = "s"
          value_wo         = var.password
          value_wo_version = 1
        }`,
      });
      const dir = join(root, 'prod');
      const files = readdirSync(root, { recursive: true });
      const loaded = await loadHclProject(dir);
      expect(byName(loaded)).toMatchObject({
        'materialize.public.b': { query: 'SELECT 1', origin: 'module.views.materialize_view.v["b"]' },
        'materialize.public.top': { query: 'TABLE "materialize"."public"."a"' },
      });
      expect(byName(loaded)['materialize.public.s'].value.reveal()).toBe('hunter2');
      expect(loaded).toMatchObject({
        hasState: true,
        others: ['terraform_data.note'],
        settings: { host: 'mz.example', project_dir: dir },
      });
      expect([
        readdirSync(root, { recursive: true }),
        readFileSync(join(dir, 'terraform.tfstate'), 'utf8'),
      ]).toEqual([files, state]);
    },
  );

  test('what is known only at apply is refused by name', async () => {
    process.env = terraformEnv();
    const hcl = `resource "materialize_role" "a" { name = uuid() }
      resource "materialize_role" "b" { name = "b" }
      resource "materialize_role" "c" { name = materialize_role.b.id }`;
    await expect(loadHclProject(tempFolder({ 'main.tf': hcl }))).rejects.toThrow(
      /^materialize_role\.a: name is known only .*\nmaterialize_role\.c: name is known only/,
    );
  });
});
