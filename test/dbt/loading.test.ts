import { cpSync } from 'node:fs';
import { join } from 'node:path';
import { fromPlain } from '../../adapter/jinja';
import { compileDbt, listDbt } from '../../workflows/dbt/inspect';
import { Workspace } from '../../workflows/dbt/workspace';
import { dbtProject } from './project';

type Files = Record<string, string>;

function reporter() {
  const warnings: string[] = [];
  return { warnings, info: () => undefined, warn: (message: string) => void warnings.push(message) };
}

async function compile(files: Files, options = {}) {
  const said = reporter();
  const { compiled } = await compileDbt(
    { projectDir: dbtProject(files, { schema: 'app' }).dir, ...options },
    said,
  );
  return {
    sql: Object.fromEntries([...compiled].map(([node, sql]) => [node.name, sql.trim()])),
    warnings: said.warnings,
  };
}

const errorsOf = (files: Files) =>
  compile(files).then(
    () => [],
    (error) => error.problems ?? [error.message],
  );

const model = (materialized: string, body: string) => ({
  'models/m.sql': `{{ config(materialized='${materialized}') }}\n${body}`,
});

describe('errors', () => {
  test('all come in one run, by file, line and column', async () => {
    expect(
      await errorsOf({
        'models/orders.sql': 'select 1 as id',
        'models/a.sql': "\n\nselect *\nfrom {{ ref('ordres') }}",
        'models/b.sql': 'select {{ 1 + }}',
        'models/c.sql': 'select\n  {{ no_such_macro() }}',
        'models/e.sql': "select * from {{ source('shop', 'item') }}",
        'models/f.yml':
          'sources:\n  - name: shop\n    tables: [{ name: items }]\nmodels:\n  - name: orders\n    columns:\n      - name: id\n        tests: [uniqe]\n  - columns: []\n',
      }),
    ).toEqual([
      "models/a.sql:4:9: there is no model or seed 'ordres'. Did you mean 'orders'?",
      expect.stringMatching(/^models\/b.sql:1:15: /),
      expect.stringMatching(/^models\/c.sql:2:6: .*no_such_macro/),
      "models/e.sql:1:18: there is no source 'shop.item'. Did you mean 'shop.items'?",
      "models/f.yml:8:17: there is no generic test 'uniqe'. Did you mean 'unique'?",
      'models/f.yml:9:5: name: this is required',
    ]);
  });

  test.each<[string, Files, RegExp]>([
    [
      'a misspelt materialization',
      model('materialised_view', 'select 1'),
      /Did you mean 'materialized_view'/,
    ],
    [
      'START OFFSET on a table',
      model('source_table', 'FROM SOURCE k\nWITH (START OFFSET (5))'),
      /^models\/m.sql:3:7: .*Set it on the source/,
    ],
    [
      'IGNORE ERRORS',
      model('source_table', 'FROM SOURCE k WITH (IGNORE ERRORS)'),
      /^models\/m.sql:2:21: .*DECODING ERRORS = INLINE/,
    ],
    [
      'ERRORS ONLY',
      model('source_table', 'FROM SOURCE k\n  ERRORS ONLY'),
      /^models\/m.sql:3:3: .*DECODING ERRORS = INLINE/,
    ],
    [
      'SIZE',
      model('source', "CREATE SOURCE {{ this }}\nFROM LOAD GENERATOR AUCTION\nWITH (SIZE = '1')"),
      /^models\/m.sql:4:7: .*config\(cluster=/,
    ],
    [
      'KAFKA BROKER',
      model('source', "FROM KAFKA BROKER 'k:9092' TOPIC 't'"),
      /^models\/m.sql:2:6: .*KAFKA CONNECTION/,
    ],
    [
      'mz_generate_name',
      model('source', "CREATE SOURCE {{ mz_generate_name('m') }}"),
      /^models\/m.sql:2:18: .*\{\{ this \}\}/,
    ],
    [
      'a statement for another name',
      model('source', 'CREATE SOURCE other FROM LOAD GENERATOR AUCTION'),
      /creates other, but the model is materialize.app.m/,
    ],
    [
      'a query as a source',
      model('source', 'select 1'),
      /^models\/m.sql:2:1: the body of a source model is FROM/,
    ],
    ['a source as a view', { 'models/m.sql': 'FROM LOAD GENERATOR AUCTION' }, /set materialized to 'source'/],
    [
      'an index without columns',
      { 'models/m.sql': "{{ config(indexes=[{'name': 'i'}]) }} select 1" },
      /indexes\[0\]: an index needs/,
    ],
    [
      'a cycle',
      { 'models/a.sql': "select * from {{ ref('b') }}", 'models/b.sql': "select * from {{ ref('a') }}" },
      /a -> b -> a/,
    ],
    [
      'a disabled model',
      { 'models/a.sql': '{{ config(enabled=false) }}', 'models/b.sql': "table {{ ref('a') }}" },
      /^models\/b.sql:1:10: 'a' is disabled/,
    ],
    [
      'two files of one name',
      { 'models/x/a.sql': 'select 1', 'models/y/a.sql': 'select 2' },
      /also declared at models\/x\/a.sql/,
    ],
    [
      'two models of one relation',
      { 'models/a.sql': 'select 1', 'models/b.sql': "{{ config(alias='a') }} select 2" },
      /would both be materialize.app.a/,
    ],
    [
      'a missing version',
      {
        'models/a_v1.sql': 'select 1',
        'models/a.yml': 'models: [{ name: a, versions: [{ v: 1 }] }]',
        'models/b.sql': "table {{ ref('a', v=2) }}",
      },
      /no 'a.v2', only a.v1/,
    ],
    [
      'an ambiguous date',
      {
        'models/a.sql': 'select 1',
        'models/a.yml': 'models:\n  - name: a\n    deprecation_date: 01/02/2030',
      },
      /^models\/a.yml:3:23: .*YYYY-MM-DD/,
    ],
    [
      'a missing var',
      { 'models/a.sql': "select {{ var('limit') }}" },
      /^models\/a.sql:1:11: the var 'limit' is not set/,
    ],
    [
      'a secret in a model',
      { 'models/a.sql': "select '{{ env_var('DBT_ENV_SECRET_KEY', '') }}'" },
      /only profiles.yml and packages.yml/,
    ],
    [
      'another adapter',
      { 'profiles.yml': 'shop:\n  outputs:\n    default: { type: postgres, schema: s }' },
      /^profiles.yml:3:22: type: .*Materialize alone/,
    ],
    [
      'a misspelt target',
      { 'profiles.yml': 'shop:\n  target: prd\n  outputs:\n    prod: {}' },
      /no target 'prd'.*Did you mean 'prod'/,
    ],
  ])('%s', async (_title, files, message) => {
    expect(await errorsOf(files)).toEqual([expect.stringMatching(message)]);
  });
});

test('what cannot be built or compiled here stops only itself', async () => {
  const files = {
    ...model('incremental', 'select 1'),
    'snapshots/s.sql': '\n{% snapshot s %}select 1{% endsnapshot %}',
    'models/p.py': "def model(dbt, session):\n    return dbt.ref('m')",
    'models/odd.sql': 'select {{ adapter.behavior }}',
    'models/fine.sql': "select * from {{ ref('s') }}",
    'tests/orphan.sql': "select * from {{ ref('fien') }}",
  };
  const { sql, warnings } = await compile(files, { exclude: ['odd'] });
  expect(sql).toEqual({ m: 'select 1', s: 'select 1', fine: 'select * from "materialize"."app"."s"' });
  expect(warnings.sort()).toEqual([
    expect.stringMatching(/^models\/m.sql:1:1: .*'incremental'.*materialized_view/),
    expect.stringMatching(/^models\/odd.sql:1:1: 'odd' will fail when it is selected/),
    expect.stringMatching(/^models\/p.py:1:1: .*Python models/),
    expect.stringMatching(/^snapshots\/s.sql:2:1: .*retain_history/),
    expect.stringMatching(/^tests\/orphan.sql:1:18: the test 'orphan' is left out: .*Did you mean 'fine'/),
  ]);
  expect(await errorsOf(files)).toEqual([
    expect.stringMatching(/^models\/odd.sql:1:\d+: 'behavior' of this adapter is not supported/),
  ]);
});

test('a query that does not parse is compiled all the same, with a warning at its place in the template', async () => {
  const { sql, warnings } = await compile({
    'models/a.sql': "{{ config(tags=[\n'x']) }}\nselect {{ 1 }} as n\n  from {{ this }} where where",
    'models/b.sql': 'select 1;\ndrop table t',
  });
  expect(Object.keys(sql)).toEqual(['a', 'b']);
  expect(warnings).toEqual([
    expect.stringMatching(/^models\/a.sql:4:25: /),
    'models/b.sql:2:1: Expected end of statement, found DROP',
  ]);
});

test('--inline compiles a text in place of the nodes', async () => {
  const { sql } = await compile({ 'models/a.sql': 'select 1' }, { inline: "table {{ ref('a') }}" });
  expect(sql).toEqual({ inline_query: 'table "materialize"."app"."a"' });
});

test('outdated forms that are still valid SQL compile', async () => {
  const { sql, warnings } = await compile({
    ...model('source', 'CREATE SOURCE {{ this }} FROM LOAD GENERATOR AUCTION FOR TABLES ();'),
    'models/v.sql': "{{ config(materialized='materializedview') }} select 1",
  });
  expect(Object.keys(sql)).toEqual(['m', 'v']);
  expect(warnings).toEqual(["models/v.sql:1:1: 'materializedview' is outdated; write 'materialized_view'"]);
});

test('ephemeral models go before WITH MUTUALLY RECURSIVE, not into it', async () => {
  const { sql } = await compile({
    'models/e.sql': "{{ config(materialized='ephemeral') }}select 1 as n",
    'models/r.sql': "-- with a comment\nwith mutually recursive t (n int) as (table {{ ref('e') }}) table t",
  });
  expect(sql.r).toMatch(
    /^with __dbt__cte__e as \(\nselect 1 as n\n\) select \* from \(\n-- with a comment\nwith mutually/,
  );
});

test('the template outranks properties, and they the project file; tags, hooks and +grants add up', () => {
  const { dir } = dbtProject({
    'dbt_project.yml':
      'name: shop\nprofile: shop\nmodels:\n  +cluster: top\n  shop:\n    +tags: a\n    +post_hook: first\n    +grants: { select: [x] }\n    +retain_history: 1h\n    deep: { +cluster: deep, +alias: project }',
    'models/deep/m.yml':
      'models: [{ name: m, config: { alias: properties, retain_history: 2h, tags: [b], grants: { +select: y } } }]',
    'models/deep/m.sql': "{{ config(alias='template', post_hook='second') }} select 1",
  });
  const [{ config }] = new Workspace('parse', { projectDir: dir }, reporter()).select(['model']);
  expect(config).toMatchObject({
    ...{ cluster: 'deep', alias: 'template', retain_history: '2h', tags: ['a', 'b'] },
    ...{ 'post-hook': ['first', 'second'], grants: { select: ['x', 'y'] } },
  });
});

test('configs that differ only in the order or the type of their keys stay apart', () => {
  const tiers = { a: '{10: x, 100: x}', b: '{100: x, 10: x}', c: "{'10': x, '100': x}" };
  const properties = Object.entries(tiers).map(([name, map]) => `{name: ${name}, config: {tiers: ${map}}}`);
  const { dir } = dbtProject({
    'models/p.yml': `models: [${properties.join()}]`,
    ...{ 'models/a.sql': 'select 1', 'models/b.sql': 'select 1', 'models/c.sql': 'select 1' },
  });
  const models = new Workspace('parse', { projectDir: dir }, reporter()).select(['model']);
  expect(models.map(({ config }) => [...fromPlain(config.tiers).keys()])).toEqual([
    [10, 100],
    [100, 10],
    ['10', '100'],
  ]);
});

test('a profile gives TLS and session settings, and templates never see its password', async () => {
  const files = {
    'profiles.yml': `shop:
  target: prod
  outputs:
    unused: { host: "{{ env_var('NOT_SET_ANYWHERE') }}" }
    prod:
      { type: materialize, host: 127.0.0.1, port: "{{ env_var('NOT_SET_ANYWHERE', '6000') }}", user: me, pass: 1234,
        dbname: db, schema: s, sslmode: verify-full, sslrootcert: ca.pem, search_path: a, options: { statement_timeout: 5s } }`,
    'models/m.sql': 'select $${{ target }}$$',
  };
  expect(
    new Workspace('parse', { projectDir: dbtProject(files).dir }, reporter()).project.profile.server,
  ).toEqual({
    ...{ host: '127.0.0.1', port: 6000, user: 'me', password: '1234', database: 'db' },
    ssl: { mode: 'verify-full', rootCert: 'ca.pem' },
    options: { search_path: 'a', statement_timeout: '5s' },
  });
  const { sql } = await compile(files);
  expect(sql.m).toContain("'user': 'me'");
  expect(sql.m).not.toContain('1234');
});

test('files with a BOM and CRLF give what clean ones do, and a doubled key is named', async () => {
  const files = {
    'dbt_project.yml': 'name: shop\nprofile: shop\nvars:\n  n: 1\n  n: 2\n',
    'models/m.sql': "select\n  {{ var('n') }} from {{ source('a', 'b') }}\n",
    'models/m.yml': 'sources:\n  - name: a\n    tables:\n      - name: b\n',
  };
  const saved = Object.fromEntries(
    Object.entries(files).map(([path, text]) => [path, `\uFEFF${text.replaceAll('\n', '\r\n')}`]),
  );
  const { sql, warnings } = await compile(saved);
  expect(sql).toEqual({ m: 'select\n  2 from "materialize"."a"."b"' });
  expect(warnings).toEqual([expect.stringMatching(/^dbt_project.yml:5:3: /)]);
});

test('state:modified finds edited bodies, configs, macros and seeds, and new models', () => {
  const project = dbtProject({
    'macros/m.sql': '{% macro outer() %}{{ inner() }}{% endmacro %}{% macro inner() %}1{% endmacro %}',
    'models/same.sql': 'select 1 as inner',
    'models/body.sql': 'select 1',
    'models/configured.sql': 'select 1',
    'models/caller.sql': 'select {{ outer() }}',
    'seeds/rows.csv': 'n\n1\n',
  });
  const list = (...select: string[]) =>
    listDbt({ projectDir: project.dir, select, state: 'before', output: 'name' }, reporter());
  listDbt({ projectDir: project.dir }, reporter());
  cpSync(join(project.dir, 'target'), join(project.dir, 'before'), { recursive: true });
  project.write({
    'macros/m.sql': '{% macro outer() %}{{ inner() }}{% endmacro %}{% macro inner() %}2{% endmacro %}',
    'models/body.sql': 'select 2',
    'models/p.yml': 'models: [{ name: configured, config: { materialized: materialized_view } }]',
    'models/added.sql': 'select 1',
    'seeds/rows.csv': 'n\n2\n',
  });
  expect(list('state:modified')).toEqual(['added', 'body', 'caller', 'configured', 'rows']);
  expect(list('state:modified.macros')).toEqual(['added', 'caller']);
  expect(list('state:unmodified')).toEqual(['same']);
});

test('state:modified finds what comes through a var, a macro passed as a value, or a deleted override', () => {
  const macros = (
    value: number,
  ) => `{% macro piece() %}${value}{% endmacro %}{% macro apply(f) %}{{ f() }}{% endmacro %}
    {% macro late() %}{{ var('floor') if execute else 0 }}{% endmacro %}`;
  const settings = (floor: number) =>
    `name: shop\nprofile: shop\nvars: { floor: ${floor}, same: 1, indirect: "{{ var('floor') }}" }`;
  const project = dbtProject({
    'dbt_project.yml': settings(1),
    'macros/m.sql': macros(1),
    'macros/override.sql': '{% macro materialize__type_int() %}int8{% endmacro %}',
    'models/by_value.sql': 'select {{ apply(piece) }}',
    'models/by_var.sql': "select {{ var('flo' ~ 'or') }}",
    'models/by_other_var.sql': "select {{ var('indirect') }}",
    'models/in_macro.sql': 'select {{ late() }}',
    'models/overridden.sql': 'select 1::{{ dbt.type_int() }}',
    'models/same.sql': "select {{ var('same') }} as piece, {{ 1 }} as floor",
  });
  const list = (...select: string[]) =>
    listDbt({ projectDir: project.dir, select, state: 'before', output: 'name' }, reporter());
  listDbt({ projectDir: project.dir, targetPath: 'before' }, reporter());
  project.write({ 'dbt_project.yml': settings(2), 'macros/m.sql': macros(5) });
  project.remove('macros/override.sql');
  expect(list('state:modified.vars')).toEqual(['by_other_var', 'by_var', 'in_macro']);
  expect(list('state:modified.macros')).toEqual(['by_value', 'overridden']);
  expect(list('state:unmodified')).toEqual(['same']);
});

test("commands keep dbt's exit codes, and its other commands are refused by name", async () => {
  const project = dbtProject({ 'models/a.sql': 'select 1' });
  const codeOf = async (...args: string[]) => (await project.attempt(args)).code;
  expect(await codeOf('parse', '--no-partial-parse')).toBe(0);
  expect(await codeOf('run', '--select', 'nothing')).toBe(0);
  expect(await codeOf('run', '--no-such-flag')).toBe(2);
  expect(await project.attempt(['run'], { HEADWATER_URL: '' })).toMatchObject({
    code: 2,
    output: expect.stringContaining('No server is named'),
  });
  expect(await project.attempt(['snapshot', '--select', 'a'])).toMatchObject({
    code: 2,
    output: expect.stringContaining("dbt's command `snapshot`"),
  });
});
