import { setTimeout as sleep } from 'node:timers/promises';
import { parseTargetUrl, withSession } from '../../core';
import { withLease } from '../../core/apply/lease';
import { eventually } from '../support/eventually';
import { type Materialize, startMaterialize } from '../support/materialize';
import { dbtProject } from './project';

let sandbox: Materialize;

beforeAll(async () => {
  sandbox = await startMaterialize();
});
afterAll(() => sandbox.stop());

const projectOf = (files: Record<string, string>) => dbtProject(files, { sandbox });

test('a seed is loaded only where it differs, and a bad cell changes nothing', async () => {
  const project = projectOf({
    'dbt_project.yml': 'name: shop\nprofile: shop\nseeds: { +column_types: { n: smallint } }',
    'seeds/s.csv': "n,word\n1,it's\n2,\n2,\n2,\n",
  });
  const rows = async () =>
    (await sandbox.query(`SELECT * FROM ${project.schema}.s ORDER BY 1`)).map((row) => Object.values(row));
  await project.headwater('seed');
  const ids = await project.ids();

  project.write({ 'seeds/s.csv': "\uFEFFn;word\r\n2;\r\n\r\n1;it's\r\n2;\r\n2;\r\n" });
  expect((await project.headwater('seed')).changes).toEqual([]);

  project.write({ 'seeds/s.csv': "n,word\n1,it's\n2,\n3,\\new\n" });
  expect((await project.headwater('seed')).output).toContain('rows +1 -2');
  const loaded = [
    [1, "it's"],
    [2, null],
    [3, '\\new'],
  ];
  expect(await rows()).toEqual(loaded);

  project.write({ 'seeds/s.csv': 'n,word\n4,fine\n99999,too large\n' });
  expect(await project.attempt(['seed'])).toMatchObject({
    code: 1,
    output: expect.stringContaining('seeds/s.csv'),
  });
  expect(await rows()).toEqual(loaded);
  expect(await project.ids()).toEqual(ids);
});

test('runs that overlap load the rows of a seed once', async () => {
  const project = projectOf({ 'seeds/s.csv': 'n\n1\n' });
  await project.headwater('seed');
  project.write({ 'seeds/s.csv': 'n\n1\n2\n' });
  const rows = () => sandbox.query(`SELECT n FROM ${project.schema}.s ORDER BY n`);
  const comparisons = () => sandbox.statements().filter((sql) => sql.includes('AS typed')).length;

  // Both find the row missing while a third holds the lease.
  const before = comparisons();
  let runs: Promise<unknown>;
  await withSession(parseTargetUrl(sandbox.url), (session) =>
    withLease(session, {}, async () => {
      runs = Promise.all([project.headwater('seed'), project.headwater('seed')]);
      await eventually(() => expect(comparisons()).toBeGreaterThanOrEqual(before + 2));
      await sleep(500);
      expect(await rows()).toEqual([{ n: 1 }]);
    }),
  );
  await runs;
  expect(await rows()).toEqual([{ n: 1 }, { n: 2 }]);
});

test('a seed takes new columns with --full-refresh, and its readers follow', async () => {
  const many = Array.from({ length: 2500 }, (_, n) => n);
  const project = projectOf({
    'seeds/s.csv': 'n\n1\n',
    'models/total.sql': "select count(*)::int as n from {{ ref('s') }}",
  });
  await project.headwater('build');
  project.write({ 'seeds/s.csv': `n,half\n${many.map((n) => `${n},${n / 2}\n`).join('')}` });
  expect(await project.attempt(['seed'])).toMatchObject({ code: 3, changes: [] });
  await project.headwater('seed', '--full-refresh');
  expect(await sandbox.query(`SELECT n FROM ${project.schema}.total`)).toEqual([{ n: 2500 }]);
  expect((await project.headwater('build')).changes).toEqual([]);
});

test('data tests pass, warn, fail and err, and in a build a failure skips what comes after it', async () => {
  const project = projectOf({
    'models/a.sql': 'select * from (values (1), (1), (null)) t (n)',
    'models/after.sql': "select * from {{ ref('a') }}",
    'models/a.yml': `models:
  - name: a
    columns:
      - name: n
        data_tests:
          - unique
          - not_null: { config: { severity: warn } }
          - accepted_values: { values: [1], quote: false }
          - not_null: { name: tolerated, config: { error_if: '> 5', warn_if: '> 2' } }`,
    'tests/broken.sql': "select missing from {{ ref('a') }};",
  });
  const { code, output } = await project.attempt(['build', '--threads', '2']);
  expect(code).toBe(1);
  expect(project.statuses()).toEqual({
    ...{ a: 'success', after: 'skipped', broken: 'error', tolerated: 'pass' },
    ...{ unique_a_n: 'fail', not_null_a_n: 'warn', accepted_values_a_n__False__1: 'pass' },
  });
  expect(output).toContain('Got 1 result, configured to fail if != 0');
  expect(output).toContain('PASS=3 WARN=1 ERROR=2 SKIP=1 TOTAL=7');
  expect(Object.keys(await project.ids())).toEqual(['a']);
  expect((await project.attempt(['test', '--select', 'not_null_a_n'])).code).toBe(0);
  expect((await project.attempt(['test', '--select', 'not_null_a_n', '--warn-error'])).code).toBe(1);
});

test('stored failures belong to the project, and follow their model without consent', async () => {
  const project = projectOf({
    'models/a.sql': 'select 1 as n',
    'tests/positive.sql': "{{ config(store_failures=true) }} select n from {{ ref('a') }} where n < 0",
  });
  await project.headwater('build');
  project.write({
    'models/a.sql': 'select -1 as renamed',
    'tests/positive.sql':
      "{{ config(store_failures=true) }} select renamed from {{ ref('a') }} where renamed < 0",
  });
  await project.headwater('run');
  expect(await sandbox.query(`SELECT * FROM ${project.schema}_dbt_test__audit.positive`)).toEqual([
    { renamed: -1 },
  ]);
  expect(await project.attempt(['test'])).toMatchObject({ code: 1, changes: [] });
  expect(await project.plan()).toMatchObject({ steps: [], notes: [] });
});

test('a unit test runs on its fixtures before its model is built, and shows the rows that differ', async () => {
  const properties = (expected: string) => `unit_tests:
  - name: doubles
    model: b
    overrides: { vars: { factor: 2 }, macros: { today: "'2020-01-01'::date" } }
    given: [{ input: ref('a'), rows: [{ n: 1.5, word: "it's" }, { n: 2 }] }]
    expect:
      format: csv
      rows: "n,word,day\\n4,,2020-01-01\\n${expected},it's,2020-01-01"`;
  const project = projectOf({
    'macros/m.sql': '{% macro today() %}null::date{% endmacro %}',
    'models/a.sql': "select 0.0 as n, '' as word",
    'models/b.sql':
      "with input as (table {{ ref('a') }}) select n * {{ var('factor', 1) }} as n, word, {{ today() }} as day from input",
    'models/b.yml': properties('30'),
  });
  const { code, output } = await project.attempt(['build']);
  expect(code).toBe(1);
  expect(output).toMatch(/missing +\{"n":"30","word":"it's"/);
  expect(Object.keys(await project.ids())).toEqual(['a']);
  project.write({ 'models/b.yml': properties('3') });
  expect(await project.headwater('test')).toMatchObject({
    changes: [],
    output: expect.stringContaining('PASS=1'),
  });
});
