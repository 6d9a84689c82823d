import { type Materialize, startMaterialize } from '../support/materialize';
import { SHOP_UPSTREAMS, createConnections, dbtProject } from './project';

let sandbox: Materialize;

beforeAll(async () => {
  sandbox = await startMaterialize({ upstreams: SHOP_UPSTREAMS });
  await createConnections(sandbox);
  await sandbox.query('CREATE ROLE bi');
});
afterAll(() => sandbox.stop());

const projectOf = (files: Record<string, string>) => dbtProject(files, { sandbox });
const lastParts = (steps: { name: string }[]) => [...new Set(steps.map(({ name }) => name.split('.')[2]))];

const CHAIN = {
  'models/a.sql': 'select 1 as n',
  'models/b.sql':
    "{{ config(materialized='materialized_view', indexes=[{'columns': ['n']}]) }} select n * 10 as n from {{ ref('a') }}",
  'models/c.sql': "select n + 1 as n from {{ ref('b') }}",
  'models/apart.sql': 'select 0 as n',
};

test('a second run sends no DDL, nor does one after reformatting; a selected edit rebuilds its readers as they stand', async () => {
  const project = projectOf(CHAIN);
  await project.headwater('run');
  project.write({ 'models/a.sql': '-- One row.\nSELECT\n  1 AS "n"; /* the end */' });
  expect((await project.headwater('run')).changes).toEqual([]);

  project.write({ 'models/a.sql': 'select 2 as n', 'models/c.sql': "select -n as n from {{ ref('b') }}" });
  expect(lastParts((await project.plan('--select', 'a')).steps)).toEqual(
    expect.arrayContaining(['a', 'b', 'c']),
  );
  await project.headwater('run', '--select', 'a');
  expect(await sandbox.query(`SELECT n FROM ${project.schema}.c`)).toEqual([{ n: 21 }]);
  expect(project.statuses()).toEqual({ a: 'success' });
});

test('a model that fails leaves the old one serving, and skips only what reads it', async () => {
  const project = projectOf(CHAIN);
  await project.headwater('run');
  const before = await project.ids();
  project.write({
    'models/b.sql': CHAIN['models/b.sql'].replace('n * 10', 'missing'),
    'models/apart.sql': 'select 5 as n',
  });
  const { code, output } = await project.attempt(['run']);
  expect(code).toBe(1);
  expect(output).toMatch(/models\/b.sql:1:85: .*column "missing" does not exist/);
  expect(project.statuses()).toEqual({ a: 'success', apart: 'success', b: 'error', c: 'skipped' });
  expect(await project.ids()).toEqual({ ...before, apart: expect.not.stringMatching(`^${before.apart}$`) });
  expect(await sandbox.query(`SELECT n FROM ${project.schema}.c`)).toEqual([{ n: 11 }]);
});

test('a contract is checked against the inputs as they will be, before anything changes', async () => {
  const project = projectOf({
    'models/a.sql': 'select 1 as n',
    'models/b.sql': "select * from {{ ref('a') }}",
    'models/b.yml':
      'models: [{ name: b, config: { contract: { enforced: true } }, columns: [{ name: n, data_type: int }] }]',
  });
  await project.headwater('run');
  const before = await project.ids();
  project.write({ 'models/a.sql': "select 'one' as n, 2 as extra" });
  const { code, output, changes } = await project.attempt(['run']);
  expect(output).toContain('column n is text, not integer');
  expect(output).toContain('column extra (integer) is not in the contract');
  expect({ code, changes }).toEqual({ code: 1, changes: [] });
  expect(await project.attempt(['run', '--select', 'a'])).toMatchObject({
    code: 1,
    output: expect.stringContaining("would change the columns of 'b'"),
  });
  expect(await project.ids()).toEqual(before);
});

test('what was made by hand is adopted, and a deleted model is a stray until it is pruned with consent', async () => {
  const project = projectOf({
    'models/pg.sql':
      "{{ config(materialized='source') }} FROM POSTGRES CONNECTION pg_connection (PUBLICATION 'shop') FOR TABLES (orders)",
    'models/v.sql': 'select id from {{ this.schema }}.orders',
    'models/old.sql': 'select 1 as n',
  });
  const { schema } = project;
  await sandbox.query(`CREATE SCHEMA ${schema}`);
  await sandbox.query(
    `CREATE SOURCE ${schema}.pg FROM POSTGRES CONNECTION pg_connection (PUBLICATION 'shop') FOR TABLES (public.orders AS ${schema}.orders)`,
  );
  await sandbox.query(`CREATE VIEW ${schema}.v AS SELECT id FROM ${schema}.orders`);
  await sandbox.query(`CREATE VIEW ${schema}.old AS SELECT 1 AS n`);
  expect((await project.headwater('run')).changes).toEqual([]);

  project.remove('models/old.sql');
  expect(await project.plan()).toMatchObject({
    steps: [],
    notes: [{ code: 'stray', object: `materialize.${schema}.old` }],
  });
  expect(await project.attempt(['apply', '--auto-approve', '--prune'])).toMatchObject({
    code: 3,
    changes: [],
  });
  await project.headwater(
    'apply',
    '--auto-approve',
    '--prune',
    '--allow',
    `drops-stray:materialize.${schema}.old`,
  );
  expect(Object.keys(await project.ids()).sort()).toEqual(['orders', 'pg', 'pg_progress', 'v']);
});

test('an edited source or source table is planned and needs consent, and --full-refresh stops short of both', async () => {
  const source = (publication: string, clause: string) =>
    `{{ config(materialized='source') }} CREATE SOURCE {{ this }} FROM POSTGRES CONNECTION pg_connection (PUBLICATION '${publication}') ${clause}`;
  const table = (options: string) =>
    `{{ config(materialized='source_table') }} FROM SOURCE {{ ref('pg') }} (REFERENCE orders) ${options}`;
  const project = projectOf({
    'models/pg.sql': source('shop', 'FOR TABLES ()'),
    'models/orders.sql': table('WITH (EXCLUDE COLUMNS (state))'),
    'models/everything.sql': "select * from {{ ref('orders') }}",
  });
  const hazardsOf = async () =>
    (await project.plan()).steps.flatMap(({ hazards }) => hazards.map(({ type }) => type));
  await project.headwater('run');
  const first = await project.ids();
  await project.headwater('run', '--full-refresh');
  expect(await project.ids()).toEqual({
    ...first,
    everything: expect.not.stringMatching(`^${first.everything}$`),
  });

  project.write({ 'models/pg.sql': source('other', 'FOR NO TABLES') });
  expect(await hazardsOf()).toContain('drops-source');

  project.write({ 'models/pg.sql': source('shop', ''), 'models/orders.sql': table('') });
  const { notes } = await project.plan();
  expect(notes).toContainEqual(
    expect.objectContaining({ code: 'shape-changes', object: `materialize.${project.schema}.everything` }),
  );
  const consent = `drops-data:materialize.${project.schema}.orders`;
  expect(await project.attempt(['run'])).toMatchObject({
    code: 3,
    changes: [],
    output: expect.stringContaining(`--allow ${consent}`),
  });
  await project.headwater('run', '--allow', consent);
  expect(await sandbox.query(`SELECT state FROM ${project.schema}.everything WHERE id = 1`)).toEqual([
    { state: 'paid' },
  ]);
  expect((await project.ids()).pg).toBe(first.pg);
});

test('grants and comments are desired state; other hooks run with their model, and on-run hooks always', async () => {
  await sandbox.query('CREATE TABLE hook_log (what text)');
  const note = (what: string) => `insert into hook_log values ('${what}')`;
  const project = projectOf({
    'dbt_project.yml': `name: shop\nprofile: shop\non-run-start: ${note('start')}\non-run-end: "${note('end {{ results | length }}')}"`,
    'macros/m.sql': `{% macro audit() %}{% do run_query("${note('macro')}") %}{% endmacro %}`,
    'models/a.sql': `{{ config(pre_hook="${note('pre')}", post_hook=["grant select on {{ this }} to bi; comment on view {{ this }} is 'it''s a'", "{{ audit() }}"]) }} select 1 as n`,
    'models/b.sql': "{{ config(grants={'select': ['bi']}) }} select 1 as n",
  });
  const { schema } = project;
  await project.plan();
  await project.headwater('run');
  await sandbox.query(`REVOKE SELECT ON ${schema}.a, ${schema}.b FROM bi`);
  await sandbox.query(`COMMENT ON VIEW ${schema}.a IS NULL`);
  const { changes } = await project.headwater('run');
  expect(changes.filter((sql) => /^(GRANT|COMMENT)/.test(sql)).sort()).toEqual([
    `COMMENT ON VIEW materialize.${schema}.a IS 'it''s a'`,
    `GRANT SELECT ON TABLE materialize.${schema}.a TO bi`,
    `GRANT SELECT ON TABLE materialize.${schema}.b TO bi`,
  ]);
  const log = await sandbox.query('SELECT what FROM hook_log ORDER BY 1');
  expect(log.map(({ what }) => what)).toEqual(['end 2', 'end 2', 'macro', 'pre', 'start', 'start']);
});

describe('templates that ask the server', () => {
  const files = {
    'seeds/kinds.csv': 'kind\nx\ny\n',
    'models/a.sql': "select kind, 1 as n from {{ ref('kinds') }}",
    'models/wide.sql': `{% set rows = run_query('select kind from ' ~ ref('a') ~ ' order by 1') %}
select {% for kind in (rows.columns[0].values() if execute else []) %}1 as {{ kind }}, {% endfor %}
  '{{ adapter.get_columns_in_relation(ref('a')) | map(attribute='name') | join(' ') }}' as names`,
  };

  test('wait for their inputs, in a build and in an apply', async () => {
    const project = projectOf(files);
    const wide = () => sandbox.query(`SELECT * FROM ${project.schema}.wide`);
    await project.headwater('build');
    expect(await wide()).toEqual([{ x: 1, y: 1, names: 'kind n' }]);

    project.write({ 'seeds/kinds.csv': 'kind\nx\nz\n' });
    expect(await project.plan()).toMatchObject({
      steps: [{ rows: { added: 1 } }, { rows: { removed: 1 } }],
      pending: [expect.stringContaining('model wide')],
    });
    await project.headwater('apply', '--auto-approve');
    expect(await wide()).toEqual([{ x: 1, z: 1, names: 'kind n' }]);
    expect((await project.attempt(['plan', '--detailed-exitcode'])).code).toBe(0);
  });

  test("see neither another's failed transaction nor its settings", async () => {
    const asking = (sql: string) => `{% if execute %}{% do run_query("${sql}") %}{% endif %}`;
    const project = projectOf({
      'models/a.sql': `${asking('begin; select * from missing')} select 1 as n`,
      'models/b.sql': `${asking('set cluster = elsewhere')} select 1 as n`,
      'models/c.sql': `-- {{ ref('b') }}
        select '{{ run_query('show cluster').rows[0][0] if execute }}' as cluster`,
    });
    expect((await project.attempt(['run'])).output).toContain('PASS=2 WARN=0 ERROR=1');
    expect(await sandbox.query(`TABLE ${project.schema}.c`)).toEqual([{ cluster: 'quickstart' }]);
  });

  test('may only read, unless they are run as an operation', async () => {
    const project = projectOf({
      'macros/m.sql':
        "{% macro make(name) %}{% do run_query('select 1; create table ' ~ name ~ ' (n int)') %}{% endmacro %}",
      'models/a.sql': "select 1 {{ make('made_by_model') }}",
    });
    expect(await project.attempt(['plan'])).toMatchObject({
      code: 1,
      changes: [],
      output: expect.stringContaining('may only read'),
    });
    expect((await project.headwater('run-operation', 'make', '--args', '{name: made}')).changes).toEqual([
      'create table made (n int)',
    ]);
    expect(await project.attempt(['run-operation', 'mkae'])).toMatchObject({
      code: 1,
      output: expect.stringContaining("Did you mean 'make'"),
    });
  });
});

test('--defer reads what is not selected from the environment of an earlier run', async () => {
  const project = projectOf(CHAIN);
  await project.headwater('run', '--target-path', 'production');
  project.write({ 'models/c.sql': "select n + 2 as n from {{ ref('b') }}" });
  await project.headwater(
    'run',
    '--target',
    'other',
    '--select',
    'state:modified',
    '--defer',
    '--state',
    'production',
  );
  expect(project.statuses()).toEqual({ c: 'success' });
  expect(await sandbox.query(`SELECT n FROM ${project.schema}_other.c`)).toEqual([{ n: 12 }]);
  expect((await project.headwater('debug')).output).toContain('All checks passed');
});
