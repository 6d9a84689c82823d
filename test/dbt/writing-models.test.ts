import { type Materialize, startMaterialize } from '../support/materialize';
import { needing } from '../support/needs';
import { createConnections, dbtProject, SHOP_UPSTREAMS } from './project';

let sandbox: Materialize;

beforeAll(async () => {
  sandbox = await startMaterialize({ upstreams: SHOP_UPSTREAMS });
});
afterAll(() => sandbox.stop());

const projectOf = (files: Record<string, string>) => dbtProject(files, { sandbox });

const GRAPH = {
  'seeds/prices.csv': 'id,cents\n1,150\n2,300\n',
  'models/base.sql': "select id, cents from {{ ref('prices') }}",
  'models/total.sql':
    "{{ config(materialized='materialized_view', indexes=[{'columns': ['cents']}]) }}\nselect\n  sum(cents) as cents\nfrom {{ ref('base') }}",
  'models/other.sql': 'select 1 as one',
  'models/tests.yml': 'models: [{ name: total, columns: [{ name: cents, data_tests: [not_null] }] }]',
};

test('an edit that breaks a reader stops every command before its first statement', async () => {
  const project = projectOf(GRAPH);
  await project.headwater('build');
  project.write({ 'models/base.sql': "select id from {{ ref('prices') }}" });
  const expected = `models/total.sql:3:7: materialized view materialize.${project.schema}.total would break on the new materialize.${project.schema}.base: column "cents" does not exist`;
  for (const command of [['plan'], ['run', '--select', 'base'], ['build'], ['deploy']]) {
    const { code, output, changes } = await project.attempt(command);
    expect({ command, code, changes }).toEqual({ command, code: 1, changes: [] });
    expect(output).toContain(expected);
    expect(output).toMatch(/3 \| {3}sum\(cents\) as cents\n *\| {7}\^/);
  }
});

needing('kafka').test('a sink shows the columns that it will write, and must keep its key', async () => {
  const project = projectOf({
    'models/m.sql': "{{ config(materialized='materialized_view') }} select 1 as id",
    'models/out.sql': `{{ config(materialized='sink') }} FROM {{ ref('m') }}
      INTO KAFKA CONNECTION public.kafka (TOPIC 'out') KEY (id) NOT ENFORCED FORMAT JSON ENVELOPE UPSERT`,
  });
  await createConnections(sandbox);
  await project.headwater('run');
  project.write({
    'models/m.sql': "{{ config(materialized='materialized_view') }} select 1 as id, true as flag",
  });
  expect((await project.plan()).columnChanges).toMatchObject([
    { kind: 'materialized-view', added: [{ name: 'flag', type: 'boolean' }] },
    { kind: 'sink', added: [{ name: 'flag', type: 'boolean' }] },
  ]);
  project.write({ 'models/m.sql': "{{ config(materialized='materialized_view') }} select 1 as renamed" });
  expect((await project.attempt(['plan'])).output).toContain('column referenced in KEY does not exist: id');
});

test('show and explain work on what is not deployed, and send no DDL', async () => {
  const project = projectOf(GRAPH);
  const shown = await project.headwater('show', '--select', 'total');
  expect(shown).toMatchObject({
    stdout: "Previewing node 'total':\n| cents |\n| ----- |\n|   450 |\n",
    changes: [],
  });
  const inline = "select id, cents > 200 as dear from {{ ref('base') }} order by id desc";
  const { stdout } = await project.headwater('show', '--inline', inline, '--limit', '1', '--output', 'json');
  expect(JSON.parse(stdout)).toEqual({ show: [{ id: 2, dear: true }] });
  const explained = await project.headwater('explain', '--select', 'total');
  expect(explained).toMatchObject({
    stdout: expect.stringMatching(/^The plan of node 'total':\n./),
    changes: [],
  });

  project.write({ 'models/base.sql': "select id,\n  cnets from {{ ref('prices') }}" });
  expect((await project.attempt(['show', '-s', 'total'])).output).toContain(
    'models/base.sql:2:3: column "cnets" does not exist',
  );
  expect(await project.attempt(['show', '--inline', 'delete from t'])).toMatchObject({
    code: 2,
    changes: [],
  });
});

test('unit tests need nothing deployed, not even a source', async () => {
  const unitTest = (model: string, input: string, rows: string, expected: string) =>
    `  - { name: ${model}_test, model: ${model}, given: [{ input: "${input}", rows: ${rows} }], expect: { rows: ${expected} } }`;
  const project = projectOf({
    'models/base.sql': 'select 1.5 as n',
    'models/half.sql': "select n / 2 as n from {{ ref('base') }}",
    'models/staged.sql': "select amount from {{ source('shop', 'typed') }}",
    'models/share.sql': "select amount / 2 as n from {{ ref('staged') }}",
    'models/guessed.sql':
      "select id + 1 as n, extract(year from day) as year from {{ source('shop', 'untyped') }}",
    'models/s.yml': [
      'sources: [{ name: shop, tables: [{ name: typed, columns: [{ name: amount, data_type: numeric }] }, { name: untyped }] }]',
      'unit_tests:',
      unitTest('half', "ref('base')", '[{ n: 1 }]', '[{ n: 0.5 }]'),
      unitTest('share', "ref('staged')", '[{ amount: 1 }]', '[{ n: 0.5 }]'),
      unitTest(
        'guessed',
        "source('shop', 'untyped')",
        "[{ id: 1, day: '2020-02-03' }]",
        '[{ n: 2, year: 2020 }]',
      ),
    ].join('\n'),
  });
  expect(await project.headwater('test')).toMatchObject({
    changes: [],
    output: expect.stringContaining('PASS=3'),
  });
});

test('--empty builds the columns and no rows, and the next run brings the rows', async () => {
  const project = projectOf(GRAPH);
  const rows = () => sandbox.query(`SELECT id FROM ${project.schema}.base ORDER BY id`);
  await project.headwater('seed');
  await project.headwater('run', '--empty');
  expect(await rows()).toEqual([]);
  await project.headwater('run');
  expect(await rows()).toEqual([{ id: 1 }, { id: 2 }]);
});

test('dev copies what differs and its readers, follows further edits, and leaves production alone', async () => {
  const project = projectOf(GRAPH);
  await project.headwater('build');
  const production = await project.ids();
  const dev = `${project.schema}_dev_pr_7`;
  const up = async (...args: string[]) => {
    const finished = await project.headwater('dev', '--name', 'PR-7', ...args);
    const objects = await sandbox.query(
      'SELECT o.name, o.type FROM mz_objects o JOIN mz_schemas s ON s.id = o.schema_id WHERE s.name = $1 ORDER BY 1',
      [dev],
    );
    return { ...finished, objects: objects.map(({ name, type }) => `${type} ${name}`) };
  };

  project.write({
    'models/base.sql':
      "{{ config(post_hook='drop table nowhere') }} select id, cents * 2 as cents from {{ ref('prices') }}",
  });
  expect(await up('--test')).toMatchObject({
    objects: ['view base', 'view total'],
    output: expect.stringContaining('PASS=1'),
  });
  expect(await sandbox.query(`SELECT cents::int FROM ${dev}.total`)).toEqual([{ cents: 900 }]);

  project.write({ ...GRAPH, 'seeds/prices.csv': 'id,cents\n1,7\n' });
  expect((await up('--cluster', 'quickstart')).objects).toEqual([
    'view base',
    'table prices',
    'materialized-view total',
    'index total_cents_idx',
  ]);
  expect(await sandbox.query(`SELECT cents::int FROM ${dev}.total`)).toEqual([{ cents: 7 }]);

  project.write({ ...GRAPH, 'models/total.sql': "select max(cents) as cents from {{ ref('base') }}" });
  expect((await up()).objects).toEqual(['view total']);

  project.write({ 'models/total.sql': '{{ broken' });
  await up('--down');
  expect(await sandbox.query('SELECT FROM mz_schemas WHERE name = $1', [dev])).toEqual([]);
  expect(await project.ids()).toEqual(production);
  expect(await sandbox.query(`SELECT cents::int FROM ${project.schema}.total`)).toEqual([{ cents: 450 }]);
});

test('dev makes and removes a database of its own, and takes no schema that is in use', async () => {
  const project = projectOf({ 'models/a.sql': 'select 1 as n' });
  await project.headwater('dev', '--name', 'x', '--database', 'scratch');
  expect(await sandbox.query(`SELECT n FROM scratch.${project.schema}_dev_x.a`)).toEqual([{ n: 1 }]);
  await project.headwater('dev', '--name', 'x', '--down');
  expect(await sandbox.query("SELECT FROM mz_databases WHERE name = 'scratch'")).toEqual([]);

  await sandbox.query(`CREATE SCHEMA ${project.schema}_dev_x`);
  await sandbox.query(`CREATE VIEW ${project.schema}_dev_x.theirs AS SELECT 1`);
  expect(await project.attempt(['dev', '--name', 'x'])).toMatchObject({ code: 3, changes: [] });
  expect((await project.headwater('dev', '--name', 'x', '--down')).changes).toEqual([]);
});
