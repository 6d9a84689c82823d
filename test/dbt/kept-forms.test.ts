import { readdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { tempFolder } from '../support/folders';
import { type Materialize, startMaterialize } from '../support/materialize';
import { FULL, SEED } from '../support/tools';
import { dbtProject } from './project';

let server: Materialize;

beforeAll(async () => (server = await startMaterialize()));
afterAll(() => server.stop());

const settings = (more = '') => `name: shop\nprofile: shop\n${more}`;

/** A project with a cache of its own, in which each model rests on another kind of input. */
async function built() {
  const project = dbtProject(
    {
      'macros/scaled.sql': '{% macro scaled(column) %}{{ column }} * 2{% endmacro %}',
      'models/base.sql': 'select 1 as n',
      'models/by_macro.sql': "select {{ scaled('n') }} as n from {{ ref('base') }}",
      'models/by_var.sql': "select n + {{ var('step', 0) }} as n from {{ ref('by_macro') }}",
      'models/by_env.sql': "select {{ env_var('LEVEL', '0') }} as n",
      'models/by_query.sql':
        "select {{ run_query('select count(*) from mz_catalog.mz_roles')[0][0] if execute else 0 }} as n",
      'models/by_config.sql':
        "{{ config(materialized='materialized_view') }} select {{ config.get('width', 0) or 0 }} as n",
      'models/hooked.sql': `{{ config(pre_hook="select 'hunter2'") }} select 1 as n`,
    },
    { sandbox: server },
  );
  const env: Record<string, string> = { XDG_CACHE_HOME: tempFolder() };
  expect(await project.attempt(['run'], env)).toMatchObject({ code: 0 });
  const folder = join(env.XDG_CACHE_HOME, 'headwater', 'forms');
  return { project, env, file: join(folder, readdirSync(folder)[0]) };
}

test('the plan is the same with the cache and without it, whatever was edited', async () => {
  const { project, env, file } = await built();
  const { schema, write } = project;
  let flags = [];
  const edits: Record<string, (n: number) => unknown> = {
    model: (n) => write({ 'models/base.sql': `select ${n} as n` }),
    macro: (n) =>
      write({ 'macros/scaled.sql': `{% macro scaled(column) %}{{ column }} * ${n}{% endmacro %}` }),
    var: (n) => write({ 'dbt_project.yml': settings(`vars: {step: ${n}}`) }),
    flag: (n) => (flags = ['--vars', `{step: ${n}}`]),
    environment: (n) => (env.LEVEL = String(n)),
    alias: (n) => write({ 'models/base.sql': `{{ config(alias='base_${n}') }} select 1 as n` }),
    properties: (n) => write({ 'models/p.yml': `models: [{name: by_config, config: {width: ${n}}}]` }),
    naming: (n) => {
      const name = "{{ custom or node.name }}{{ env_var('LEVEL', '') if node.name == 'by_macro' }}";
      write({ 'macros/alias.sql': `{% macro generate_alias_name(custom, node) %}${name}{% endmacro %}` });
      env.LEVEL = String(n);
    },
    answer: (n) => server.query(`CREATE ROLE ${schema}_${n}`),
    stored: (n) => server.query(`CREATE OR REPLACE VIEW ${schema}.hooked AS SELECT ${n} AS n`),
    damage: (n) => writeFileSync(file, readFileSync(file, 'utf8').replaceAll('select 1', `select ${n}`)),
  };
  const names = Object.keys(edits);
  const orders = fc.sample(fc.shuffledSubarray(names, { minLength: names.length }), {
    seed: SEED,
    numRuns: FULL ? 10 : 1,
  });
  const plan = async (more = {}) => {
    const { code, stdout } = await project.attempt(['plan', '--json', ...flags], { ...env, ...more });
    return { code, plan: JSON.parse(stdout) };
  };
  for (const [index, edit] of orders.flat().entries()) {
    await edits[edit](index + 10);
    const [cached, afresh] = await Promise.all([plan(), plan({ HEADWATER_NO_CACHE: '1' })]);
    expect({ edit, ...cached }).toEqual({ edit, ...afresh, code: 0 });
  }
}, 1_800_000);

test('another order of numeric keys is another input', async () => {
  const project = dbtProject(
    { 'models/first.sql': "select {{ var('tiers') | first }} as n" },
    { sandbox: server },
  );
  const env = { XDG_CACHE_HOME: tempFolder() };
  for (const [first, second] of [
    [10, 100],
    [100, 10],
  ]) {
    project.write({ 'dbt_project.yml': settings(`vars: {tiers: {${first}: x, ${second}: x}}`) });
    expect(await project.attempt(['run'], env)).toMatchObject({ code: 0 });
    expect(await server.query(`SELECT n FROM ${project.schema}.first`)).toEqual([{ n: first }]);
  }
});

test('an unchanged run finds all its forms, and none holds a hook', async () => {
  const { project, env, file } = await built();
  await project.attempt(['run'], env);
  const { ino } = statSync(file);
  expect(await project.attempt(['run'], env)).toMatchObject({ code: 0, changes: [] });
  expect(statSync(file)).toMatchObject({ ino, mode: 0o100600 });
  expect(readFileSync(file, 'utf8')).toContain('n * 2');
  expect(readFileSync(file, 'utf8')).not.toContain('hunter2');
});
