import { execFile } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { promisify } from 'node:util';
import { parse } from 'yaml';
import { createConnections, dbtProject, SHOP_UPSTREAMS } from '../dbt/project';
import { type Materialize, startMaterialize } from '../support/materialize';
import { REAL } from '../support/real/settings';
import { CLI } from '../support/sandbox';
import { terraformProject } from '../support/terraform';
import { describeWith, ROOT } from '../support/tools';

let sandbox: Materialize;

beforeAll(async () => {
  sandbox = await startMaterialize({ upstreams: SHOP_UPSTREAMS });
  await createConnections(sandbox);
  await sandbox.query('CREATE ROLE bi');
});
afterAll(() => sandbox.stop());

const projectOf = (files: Record<string, string>) => dbtProject(files, { sandbox });
const values = async (sql: string) => (await sandbox.query(sql)).map((row) => Object.values(row)[0]);
const leftovers = () =>
  values(
    "SELECT name FROM (SELECT name FROM mz_objects UNION ALL SELECT name FROM mz_schemas) AS n WHERE name LIKE '%hw%'",
  );

const INGESTION = {
  'models/pg.sql':
    "{{ config(materialized='source') }} FROM POSTGRES CONNECTION pg_connection (PUBLICATION 'shop')",
  'models/orders.sql':
    "{{ config(materialized='source_table') }} FROM SOURCE {{ ref('pg') }} (REFERENCE public.orders)",
};

test('a client that polls through a deploy and a rollback always has an answer, and ingestion is untouched', async () => {
  const tagged = (n: number) => ({ 'models/tagged.sql': `select id, ${n} as n from {{ ref('orders') }}` });
  const project = projectOf({
    ...INGESTION,
    ...tagged(1),
    'models/latest.sql': `{{ config(materialized='materialized_view', schema='marts', cluster='marts', indexes=[{'columns': ['n']}]) }}
      select max(n) as n from {{ ref('tagged') }} group by n`,
  });
  const { schema } = project;
  await sandbox.query("CREATE CLUSTER marts (SIZE '25cc')");
  await project.headwater('run');
  const containers = () =>
    values(
      `SELECT id FROM mz_schemas WHERE name = '${schema}_marts' UNION ALL SELECT 'c' || id FROM mz_clusters WHERE name = 'marts'`,
    );
  const [before, first] = [await project.ids(), await containers()];
  if (!REAL) await sandbox.asSystem("ALTER SYSTEM SET sandbox_hydration_delay = '300ms'");

  const client = await sandbox.connect();
  const answers: string[] = [];
  const ask = async () => {
    const answer = await client
      .query(`SELECT DISTINCT tagged.n AS a, latest.n AS b FROM ${schema}.tagged, ${schema}_marts.latest`)
      .then(({ rows }) => rows.map(({ a, b }) => `${a}${b}`).join(), String);
    if (answer !== answers.at(-1)) answers.push(answer);
  };
  let polls = true;
  const polling = (async () => {
    for (; polls; await sleep(REAL ? 500 : 5)) await ask();
  })();
  try {
    project.write(tagged(2));
    await project.headwater('deploy', '--keep');
    await ask();
    expect((await containers()).filter((id) => !first.includes(id))).toHaveLength(2);
    await project.headwater('deploy', 'rollback');
    await project.headwater('deploy', 'cleanup');
  } finally {
    polls = false;
    await polling;
    if (!REAL) await sandbox.asSystem('ALTER SYSTEM RESET sandbox_hydration_delay');
  }
  expect(answers).toEqual(['11', '22', '11']);
  expect(await project.ids()).toEqual(before);
  expect((await containers()).sort()).toEqual(first.sort());
  expect(await leftovers()).toEqual([]);
});

test('in a project of 200 models in 10 schemas, an edited leaf builds objects of its schema only', async () => {
  const model = (index: number, add = 1) =>
    `{{ config(schema='part${Math.floor(index / 20)}') }} ` +
    (index === 0
      ? 'select 0 as n'
      : `select n + ${add} as n from {{ ref('m${Math.floor((index - 1) / 3)}') }}`);
  const project = projectOf(
    Object.fromEntries(Array.from({ length: 200 }, (_, index) => [`models/m${index}.sql`, model(index)])),
  );
  await project.headwater('run');
  project.write({ 'models/m150.sql': model(150, 100) });
  const { changes } = await project.headwater('deploy');
  const built = changes.flatMap((sql) => /^CREATE VIEW materialize\.(\w+)\.m\d+/.exec(sql)?.[1] ?? []);
  expect(built).toEqual(Array(20).fill(`${project.schema}_part7__hw_green`));
  expect(
    changes.filter(
      (sql) => !/^\w+ \w+ materialize\.\w+(_part7|__hw_deploy)|OR REPLACE|headwater_lease/.test(sql),
    ),
  ).toEqual([]);
  expect(await values(`SELECT n FROM ${project.schema}_part7.m150`)).toEqual([104]);
});

test('tests run on the staged side, with its seeds and columns, and one that fails stops the promotion', async () => {
  const project = projectOf({
    'seeds/rates.csv': 'id,rate\n1,5\n',
    'models/base.sql': "select id, rate from {{ ref('rates') }}",
    'models/names.sql': `select '{{ adapter.get_columns_in_relation(ref('base')) | map(attribute='name') | join(',') }}' as list`,
    'models/base.yml': 'models: [{ name: base, columns: [{ name: id, data_tests: [unique] }] }]',
  });
  const { schema } = project;
  await project.headwater('build', '--store-failures');
  project.write({
    'seeds/rates.csv': 'id,rate\n1,5\n1,7\n',
    'models/base.sql': "select id, rate, rate * 2 as twice from {{ ref('rates') }}",
    'models/half.sql': "select twice / 2 as half from {{ ref('base') }}",
    'models/half.yml': `unit_tests:
      - { name: halves, model: half, given: [{ input: "ref('base')", rows: [{ twice: 8 }] }], expect: { rows: [{ half: 4 }] } }`,
  });
  const dry = await project.headwater('deploy', '--dry-run', '--json');
  expect(dry.changes).toEqual([]);
  expect(JSON.parse(dry.stdout).plans.map(({ phase }) => phase)).toEqual(['stage', 'promote']);

  expect(await project.attempt(['deploy'])).toMatchObject({
    code: 1,
    output: expect.stringContaining('1 of the tests failed'),
  });
  expect(project.statuses()).toEqual({ unique_base_id: 'fail', half: 'pass' });
  expect(await values(`SELECT rate FROM ${schema}.base`)).toEqual([5]);

  project.write({ 'seeds/rates.csv': 'id,rate\n1,5\n2,7\n' });
  await project.headwater('deploy');
  expect(await values(`SELECT half FROM ${schema}.half ORDER BY 1`)).toEqual([5, 7]);
  expect(await values(`SELECT list FROM ${schema}.names`)).toEqual(['id,rate,twice']);
  expect(await project.plan()).toMatchObject({ steps: [] });
  expect(await leftovers()).toEqual([]);
});

test('a new version takes the pointer and, with consent, the sink; only then may the old one go', async () => {
  const versions = (list: string) =>
    `models: [{ name: totals, config: { materialized: materialized_view, latest_version_pointer: true }, versions: ${list} }]`;
  const project = projectOf({
    'models/totals_v1.sql': 'select 1 as n',
    'models/totals.yml': versions('[{ v: 1 }]'),
    'models/feed.sql': `{{ config(materialized='sink') }}
      FROM {{ ref('totals') }} INTO KAFKA CONNECTION kafka (TOPIC 'totals') FORMAT JSON ENVELOPE DEBEZIUM`,
  });
  const { schema } = project;
  await project.headwater('run');
  const { feed, totals_v1 } = await project.ids();
  project.remove('models/totals_v1.sql');
  project.write({ 'models/totals_v2.sql': 'select 2 as n', 'models/totals.yml': versions('[{ v: 2 }]') });
  const consent = `sink-diverges:materialize.${schema}.feed`;
  await project.headwater('deploy', 'stage');
  expect(await project.attempt(['deploy', 'promote'])).toMatchObject({
    code: 3,
    changes: [],
    output: expect.stringContaining(`--allow ${consent}`),
  });
  await expect(sandbox.query(`DROP MATERIALIZED VIEW ${schema}.totals_v1`)).rejects.toThrow(/depended upon/);

  await project.headwater('deploy', '--allow', consent);
  expect(await values(`SELECT n FROM ${schema}.totals`)).toEqual([2]);
  expect(await project.ids()).toMatchObject({ feed, totals_v1 });
  await project.headwater('apply', '--auto-approve', '--prune', '--allow', 'drops-stray:*.totals_v1');
  expect(await project.ids()).toEqual({ feed, totals: expect.anything(), totals_v2: expect.anything() });
});

test("a pipeline written for dbt-materialize's blue/green keeps working", async () => {
  const project = projectOf({
    'dbt_project.yml':
      'name: mz_shop\nprofile: shop\nvars: { deployment: { default: { clusters: [quickstart], schemas: [public] } } }',
    'models/a.sql': "{{ config(materialized='materialized_view') }} select 1 as n",
    'tests/is_two.sql': "select * from {{ ref('a') }} where n <> 2",
  });
  const served = () => values(`SELECT n FROM ${project.schema}.a`);
  await project.headwater('run');
  project.write({ 'models/a.sql': project.read('models/a.sql').replace('1', '2') });
  await project.headwater('run-operation', 'deploy_init');
  await project.headwater('run', '--vars', '{deploy: True}');
  await project.headwater('test', '--vars', 'deploy: True');
  await project.headwater(
    'run-operation',
    'deploy_await',
    '--args',
    '{poll_interval: 30, lag_threshold: 5s}',
  );
  expect(
    (await project.headwater('run-operation', 'deploy_promote', '--args', '{dry_run: true}')).changes,
  ).toEqual([]);
  expect(
    await project.attempt(['run-operation', 'deploy_promote', '--args', '{dryrun: true}']),
  ).toMatchObject({
    code: 2,
    changes: [],
  });
  expect(await served()).toEqual([1]);
  await project.headwater('run-operation', 'deploy_promote', '--args', '{wait: true}');
  expect(await served()).toEqual([2]);
  await project.headwater('run-operation', 'deploy_cleanup');
  expect(await leftovers()).toEqual([]);
});

test("the guide's CI workflow posts the plan on a pull request, and deploys on merge", async () => {
  const [, workflow] = /```yaml\n(.*?)```/s.exec(readFileSync(join(ROOT, 'docs', 'deploy.md'), 'utf8'));
  const project = dbtProject({ 'models/a.sql': 'select 1 as n' });
  const standIns = `npm() { :; }; npx() { "$NODE" "$CLI" "\${@:2}"; }; gh() { cat > "comment-$3.md"; }`;
  const env = { PATH: process.env.PATH, NODE: process.execPath, CLI, PR: '7', HEADWATER_URL: sandbox.url };
  const runJob = (job: string) => {
    const scripts = parse(workflow).jobs[job].steps.flatMap(({ run }) => run ?? []);
    return promisify(execFile)('bash', ['-ec', [standIns, ...scripts].join('\n')], { cwd: project.dir, env });
  };
  await runJob('plan');
  expect(project.read('comment-7.md')).toContain(`CREATE VIEW materialize.${project.schema}__hw_green.a AS`);
  await expect(values(`SELECT n FROM ${project.schema}.a`)).rejects.toThrow(/unknown/);
  await runJob('deploy');
  expect(await values(`SELECT n FROM ${project.schema}.a`)).toEqual([1]);
  await project.headwater('deploy', 'cleanup', '--url', sandbox.url);
});

describeWith(['terraform'], 'a Terraform stack of the schema, the cluster and their grants', () => {
  test('plans nothing after a promotion', async () => {
    const model = (n: number) => ({
      'models/a.sql': `{{ config(materialized='materialized_view', cluster='serving') }} select ${n} as n`,
    });
    const project = dbtProject(model(1), { sandbox, schema: 'serving' });
    const inSchema = 'database_name = "materialize"\n schema_name = materialize_schema.it.name';
    const stack = await terraformProject({
      url: sandbox.url,
      hcl: `
        resource "materialize_schema" "it" { name = "serving" }
        resource "materialize_cluster" "it" {
          name = "serving"
          size = "25cc"
          comment = "For readers"
        }
        resource "materialize_cluster_grant" "it" {
          role_name = "bi"
          privilege = "USAGE"
          cluster_name = materialize_cluster.it.name
        }
        resource "materialize_schema_grant" "it" {
          role_name = "bi"
          privilege = "USAGE"
          ${inSchema}
        }
        resource "materialize_table_grant_default_privilege" "it" {
          grantee_name = "bi"
          target_role_name = "materialize"
          privilege = "SELECT"
          ${inSchema}
        }`,
    });
    await stack.apply();
    await project.headwater('run');
    const ids = () =>
      values(
        "SELECT id FROM mz_schemas WHERE name = 'serving' UNION ALL SELECT 'c' || id FROM mz_clusters WHERE name = 'serving'",
      );
    const before = await ids();
    project.write(model(2));
    await project.headwater('deploy', '--keep');
    expect((await ids()).filter((id) => !before.includes(id))).toHaveLength(2);
    await stack.expectEmptyPlan();
    await project.headwater('deploy', 'cleanup');
    await stack.expectEmptyPlan();
  });
});
