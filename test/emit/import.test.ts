import { cpSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { RESOURCES } from '../../provider/schema';
import { headwater } from '../support/cli';
import { tempFolder, writeFiles } from '../support/folders';
import { type Materialize, startMaterialize } from '../support/materialize';
import { sandboxOnly } from '../support/needs';
import { REAL } from '../support/real/settings';
import { succeeded, terraformIn } from '../support/terraform';
import { describeWith } from '../support/tools';
import { ddlDuring } from '../terraform/catalog';
import { fixtureUpstreams } from '../terraform/upstreams';
import { buildLegacy, buildOtherKinds, MIXED, runAll, UNMIXED } from './environment';
import { appAround, planOf, projectFolder, rewrite, succeed } from './projects';

let sandbox: Materialize;
const typesWritten = new Set<string>();

beforeAll(async () => {
  sandbox = await startMaterialize({ upstreams: fixtureUpstreams(), superuser: true });
  await buildLegacy(sandbox);
  await buildOtherKinds(sandbox);
});
afterAll(() => sandbox?.stop());

async function importTo(kind: string, ...more: string[]) {
  const dir = projectFolder();
  const args = ['import', '--to', kind, '--out', dir, '--url', sandbox.url, '--json', ...more];
  let imported;
  expect(await ddlDuring(sandbox, async () => (imported = JSON.parse((await succeed(args)).stdout)))).toEqual(
    [],
  );
  expect(imported.warnings).toEqual([]);
  const text = imported.files.map((file) => readFileSync(join(dir, file), 'utf8')).join('\n');
  return { dir, text, leftOut: imported.leftOut.map(({ what }) => what) };
}

const legacyProjects: Record<string, string> = {};

/** Rewrites a copy of the project, or where that is in the table form already, of the last one that was not. */
async function expectRewritten(kind: string, imported: string, environment: string) {
  if (environment === 'legacy') legacyProjects[kind] = imported;
  const dir = projectFolder();
  cpSync(environment === 'mixed' ? imported : legacyProjects[kind], dir, { recursive: true });
  const { sources, code } = await rewrite(dir, sandbox.url, kind, kind === 'cdktf' ? [] : ['--write']);
  expect(
    sources
      .map((name) => name.split('.').at(-1))
      .sort()
      .join(' '),
  ).toBe(`accounts auction clicks ${REAL ? '' : 'depot '}shop ticks`);
  if (kind === 'cdktf') writeFiles(dir, { 'main.ts': appAround(code) });
  const { steps, notes } = await planOf(dir, sandbox.url, kind);
  expect(steps).toEqual([]);
  const count = (code) => notes.filter((note) => note.code === code).length;
  expect(['still-subsource', 'still-primary', 'server-migrated'].map(count)).toEqual(
    environment === 'migrated' ? [0, 0, 0] : [REAL ? 8 : 9, 2, 0],
  );
}

const ENVIRONMENTS = {
  legacy: () => undefined,
  mixed: () => runAll(sandbox, MIXED),
  migrated: () => runAll(sandbox, UNMIXED).then(() => sandbox.migrate()),
};

describe.each(Object.keys(ENVIRONMENTS))('a %s environment', (environment) => {
  beforeAll(async () => void (await ENVIRONMENTS[environment]()));

  test('as cdktf leaves no stray and plans no change, nor does its rewrite', async () => {
    const { dir, text, leftOut } = await importTo('cdktf');
    expect(leftOut).toEqual([]);
    expect(text).not.toContain('hunter2');
    expect(text).toContain("comment: 'How many'");
    expect(text.includes('new Subsource(')).toBe(environment !== 'migrated');
    expect(text.includes('new SourceTable(')).toBe(environment !== 'legacy');
    const { steps, notes } = await planOf(dir, sandbox.url, 'cdktf');
    expect([steps, notes.filter(({ code }) => code !== 'mixed-syntax')]).toEqual([[], []]);
    await expectRewritten('cdktf', dir, environment);
  });

  test('as dbt has every pipeline and plans no change, nor does its rewrite', async () => {
    const { dir, leftOut } = await importTo('dbt');
    expect(
      leftOut.filter((what) => /^(source|export|webhook|view|materialized|index|sink)/.test(what)),
    ).toEqual([]);
    const { steps, notes } = await planOf(dir, sandbox.url, 'dbt');
    expect(steps).toEqual([]);
    const strays = notes.filter(({ code }) => code !== 'mixed-syntax');
    expect(strays.map(({ object }) => object.split('.').at(-1))).toEqual(
      REAL ? ['aws', 'lake', 'registry', 'tunnel'] : ['link', 'registry', 'tunnel'],
    );
    await expectRewritten('dbt', dir, environment);
  });

  describeWith(['terraform'], 'as HCL', () => {
    test('is taken into the state by Terraform with no change, and its rewrite plans none', async () => {
      const { dir, text, leftOut } = await importTo('hcl', '--system-parameter', 'max_tables');
      expect(leftOut).toEqual([]);
      const types = [...text.matchAll(/^resource "(\w+)"/gm)].map(([, type]) => type);
      for (const type of types) typesWritten.add(type);

      const project = terraformIn(dir, 'terraform');
      succeeded(await project.run(['fmt', '-check', '-diff']));
      succeeded(await project.run(['init']));
      const { changes } = await project.plan();
      expect(Object.entries(changes).filter(([, action]) => action !== 'import')).toEqual([]);
      expect(Object.keys(changes)).toHaveLength(types.length);
      await expectRewritten('hcl', dir, environment);
    });
  });
});

describeWith(['terraform'], 'these environments', () => {
  sandboxOnly('for metric sinks').test('and a metric sink are imported as HCL with no change', async () => {
    await sandbox.asSystem('ALTER SYSTEM SET enable_metric_sink = true');
    await runAll(
      sandbox,
      `CREATE DATABASE metrics;
      CREATE VIEW metrics.public.gauges AS SELECT 'orders' AS metric_name, 'gauge' AS metric_type,
        '{}'::map[text => text] AS labels, 1::float8 AS value, 'How many' AS help;
      CREATE METRIC SINK metrics.public.published FROM metrics.public.gauges WITH (PREFIX 'mz_metric_sink_shop_')`,
    );
    const { dir, text } = await importTo('hcl', '--only', 'metrics');
    for (const [, type] of text.matchAll(/^resource "(\w+)"/gm)) typesWritten.add(type);
    expect((await planOf(dir, sandbox.url, 'hcl')).steps).toEqual([]);
  });

  sandboxOnly('for SQL Server, PrivateLink, Iceberg and metric sinks').test(
    'have had every resource type written',
    () => {
      expect([...typesWritten].sort()).toEqual(RESOURCES.map(({ type }) => type).sort());
    },
  );
});

test('--only takes one schema, and what it reads stays a name', async () => {
  const { dir, text } = await importTo('cdktf', '--only', 'lab.public');
  expect(text.match(/(?<=new )\w+(?=\(stack)/g)).toEqual(['MaterializeProvider', 'Schema', 'View']);
  expect(text).toContain('FROM lab.drafts.notes');
  expect((await planOf(dir, sandbox.url, 'cdktf')).steps).toEqual([]);
});

test('names that every JavaScript object has are names like any other', async () => {
  await runAll(
    sandbox,
    `CREATE DATABASE odd;
    CREATE SCHEMA odd.__proto__;
    CREATE VIEW odd.__proto__.constructor AS SELECT 1 AS a;
    CREATE VIEW odd.__proto__.__proto__ AS TABLE odd.__proto__.constructor;
    CREATE SECRET odd.public.constructor AS 'x';
    CREATE ROLE __proto__;
    CREATE ROLE constructor`,
  );
  const { dir } = await importTo('cdktf');
  expect(await planOf(dir, sandbox.url, 'cdktf')).toMatchObject({ steps: [], notes: [] });
  await sandbox.query('DROP ROLE __proto__, constructor');
  expect((await planOf(dir, sandbox.url, 'cdktf')).steps.map(({ name }) => name)).toEqual([
    '__proto__',
    'constructor',
  ]);
});

test.each([
  [{ 'main.tf': '' }, [], 'holds a project already'],
  [{ 'main.ts': 'mine' }, [], 'has main.ts already'],
  [{}, ['--only', 'materialize.rwa'], 'materialize.raw'],
])('a refusal writes nothing: %j %j', async (files, more, message) => {
  const dir = tempFolder(files);
  const args = ['import', '--to', 'cdktf', '--out', dir, '--url', sandbox.url, ...more];
  expect(await headwater(tempFolder(), args)).toMatchObject({
    code: 1,
    stderr: expect.stringContaining(message),
  });
  expect(readdirSync(dir)).toEqual(Object.keys(files));
});
