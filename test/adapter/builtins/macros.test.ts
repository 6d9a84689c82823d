import { spawnSync } from 'node:child_process';
import { readFileSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { tempFolder } from '../../support/folders';
import { CLI } from '../../support/sandbox';
import { QUIET_ENV, describeWith, toolPath } from '../../support/tools';

const CALLS = [
  ...'string timestamp float numeric bigint int boolean'.split(' ').map((type) => `type_${type}()`),
  ...'year quarter month week day hour minute second millisecond microsecond'
    .split(' ')
    .map((part) => `datediff('a', 'b', '${part}')`),
  ...`cast('a', 'int'); cast('null', 'map'); cast(' NULL', 'list'); cast('null', 'record'); safe_cast('a', 'int'); cast_bool_to_text('a')
  string_literal('a'); escape_single_quotes("it's"); concat(['a', 'b']); hash('a'); length('a'); position('a', 'b'); replace('a', 'b', 'c')
  right('a', 2); split_part('a', "'|'", 2); split_part(string_text='a', delimiter_text="'|'", part_number=-1); any_value('a'); bool_or('a')
  array_append('a', 1); array_concat('a', 'b'); array_construct([1, 2]); array_construct(); equals('a', 'b'); except(); intersect()
  get_powers_of_two(9); generate_series(1); generate_series(10); current_timestamp(); current_timestamp_backcompat()
  current_timestamp_in_utc_backcompat(); date(2024, 1, 2); date_trunc('day', 'a'); dateadd('day', -1, 'a'); last_day('a', 'month')
  last_day('a', 'quarter'); should_full_refresh(); get_quoted_csv(['a', 'b']); generate_schema_name(' x ', none)
  generate_schema_name_for_env('x', none); generate_alias_name(none, {'name': 'a', 'version': 1.5}); generate_database_name('x')
  generate_cluster_name('c'); generate_deploy_cluster_name('c')`.split(/[;\n]\s*/),
];

const PROJECT = {
  'dbt_project.yml': 'name: p\nprofile: p',
  'profiles.yml':
    'p: { target: t, outputs: { t: { type: materialize, host: 127.0.0.1, port: 1, user: u, password: p, database: d, schema: s } } }',
  'models/a.sql': 'select 1 as id',
  'models/calls.sql': ['select $$', ...CALLS.map((call) => `{{ dbt.${call} }}`), '$$ as id'].join(' ;\n'),
  'models/schema.yml': `
models:
  - name: a
    columns:
      - name: id
        data_tests:
          - unique: { config: { where: id > 0 } }
          - not_null
          - not_null: { name: stored, config: { store_failures: true } }
          - accepted_values: { name: quoted, values: [x, z] }
          - accepted_values: { name: bare, values: [1, 2], quote: false }
          - relationships: { to: "ref('calls')", field: id }
`,
};

/** The pieces of each compiled file, without comments and with single spaces. */
function compileWith(program: string, args: string[]) {
  const cwd = tempFolder(PROJECT);
  const env = { ...process.env, ...QUIET_ENV };
  const { status, stdout, stderr } = spawnSync(program, [...args, '--profiles-dir', '.'], {
    cwd,
    env,
    encoding: 'utf8',
  });
  if (status !== 0) throw new Error(stdout + stderr);
  const folder = join(cwd, 'target', 'compiled');
  const files = readdirSync(folder, { recursive: true, encoding: 'utf8' }).filter((file) =>
    file.endsWith('.sql'),
  );
  const pieces = (sql: string) => sql.replace(/--.*/g, '').replace(/\s+/g, ' ').trim().split(/ ?; ?/);
  return Object.fromEntries(files.map((file) => [file, pieces(readFileSync(join(folder, file), 'utf8'))]));
}

describeWith(['dbt'], 'the built-in macros', () => {
  test(`${CALLS.length} calls and the generic tests give dbt-materialize's SQL`, () => {
    const expected = compileWith(toolPath('dbt'), ['compile', '--no-populate-cache', '--no-introspect']);
    expect(Object.keys(expected)).toHaveLength(8);
    expect(compileWith(process.execPath, [CLI, 'compile'])).toEqual(expected);
  });
});
