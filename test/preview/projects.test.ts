import { join } from 'node:path';
import { headwater } from '../support/cli';
import { tempFolder } from '../support/folders';
import { type Materialize, startMaterialize } from '../support/materialize';
import { terraformEnv } from '../support/terraform';
import { describeWith, ROOT } from '../support/tools';
import { preview, short } from './environments';

// The shop of examples/, deployed by cdktf. The other two projects declare a part of it.
const app = tempFolder({
  'cdktf.json': JSON.stringify({ app: `node "${join(ROOT, 'dist/examples/shop/legacy.js')}"` }),
});
const codesOf = (plan) => [...new Set(plan.notes.map(({ code }) => code))];

let sandbox: Materialize, deployed: number;
beforeAll(async () => {
  sandbox = await startMaterialize({
    upstreams: { 'db.shop.example': join(ROOT, 'examples/shop/upstream') },
  });
  expect(await headwater(app, ['apply', '--auto-approve', '--url', sandbox.url])).toMatchObject({ code: 0 });
  deployed = sandbox.statements().length;
});
afterEach(() =>
  expect(
    sandbox
      .statements()
      .slice(deployed)
      .filter((sql) => !/^(SELECT|SHOW) /.test(sql)),
  ).toEqual([]),
);
afterAll(() => sandbox.stop());

test('a cdktf app plans nothing on either side of the migration', async () => {
  const { report, code } = short(await preview(['--url', sandbox.url, '--detailed-exitcode'], { cwd: app }));
  expect([report.verdict, code]).toEqual(['ready', 0]);
  expect(report.sources).toMatchObject([{ name: 'shop_source', newTables: 2 }]);
  expect(report.project).toMatchObject({
    kind: 'cdktf',
    before: { steps: [], notes: [] },
    after: { steps: [] },
  });
  expect(codesOf(report.project.after)).toEqual(['server-migrated']);
});

test("a dbt project's pending model is a subsource now, and a table afterwards", async () => {
  const cwd = tempFolder({
    'dbt_project.yml': 'name: shop\nprofile: shop\n',
    'profiles.yml': `shop:\n  target: dev\n  outputs:\n    dev: { type: materialize, host: 127.0.0.1, port: ${sandbox.port}, user: materialize, password: none, database: materialize, schema: public, sslmode: disable }\n`,
    'models/shop_source.sql': `{{ config(materialized='source', cluster='shop') }} FROM POSTGRES CONNECTION shop_db (PUBLICATION 'shop')`,
    'models/refunds.sql': `{{ config(materialized='source_table') }} FROM SOURCE {{ ref('shop_source') }} (REFERENCE public.refunds)`,
  });
  // The clone dials no upstream, but it has the source's list of upstream tables.
  const { report } = short(await preview([], { cwd }));
  expect(report.project).toMatchObject({
    kind: 'dbt',
    before: { steps: [{ action: 'create', kind: 'subsource', name: 'refunds' }] },
    after: { steps: [{ action: 'create', kind: 'table', name: 'refunds' }] },
  });
  expect(report.findings).toEqual([]);
});

describeWith(['terraform'], 'an HCL project', () => {
  test('adds its plans to the Markdown', async () => {
    const cwd = tempFolder({
      'main.tf': `
        terraform {
          required_providers {
            materialize = { source = "terraform.local/headwater/materialize" }
          }
        }
        provider "materialize" {
          host    = "127.0.0.1"
          port    = ${sandbox.port}
          sslmode = "disable"
        }
        resource "materialize_view" "big" {
          name      = "big"
          statement = "SELECT id FROM orders WHERE total > 100"
        }`,
    });
    const { code, stdout } = await headwater(cwd, ['migrate', 'preview', '--markdown'], {
      env: terraformEnv(),
    });
    expect([code, stdout]).toEqual([0, expect.stringContaining('### The Terraform project')]);
    expect(stdout.match(/\+ view materialize.public.big will be created/g)).toHaveLength(2);
  });
});
