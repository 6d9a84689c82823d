import { execFileSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { commandFirst } from '../../cli/commands/dbt-environment';
import { cleanDbt } from '../../workflows/dbt/clean';
import { listDbt, parseDbt } from '../../workflows/dbt/inspect';
import { installDbtPackages } from '../../workflows/dbt/tools';
import { tempFolder } from '../support/folders';
import { type Materialize, startMaterialize } from '../support/materialize';
import { QUIET_ENV, ROOT, describeWith, toolPath } from '../support/tools';
import { dbtProject } from './project';

const SILENT = { info: () => undefined, warn: () => undefined };

let sandbox: Materialize;
beforeAll(async () => void (sandbox = await startMaterialize()), 120_000);
afterAll(() => sandbox.stop());

const eventsIn = (text: string) =>
  text
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line));

describe('a scheduled job', () => {
  let project: ReturnType<typeof dbtProject>;

  beforeAll(() => {
    project = dbtProject(
      {
        'seeds/loads.csv': 'id,at\n1,2020-01-01 00:00:00\n',
        'models/good.sql':
          "{{ config(persist_docs={'columns': true}) }} select {{ var('n') }} as n {{ log('in passing') }}",
        'models/bad.sql': "select {{ exceptions.raise_compiler_error('not yet') if execute }} as n",
        'models/after.sql': "select n from {{ ref('bad') }}",
        'models/all.yml': `
models: [{ name: good, columns: [{ name: n, description: A number, data_tests: [not_null] }] }]
sources:
  - name: landed
    schema: '{{ target.schema }}'
    config: { freshness: { warn_after: { count: 1, period: hour } }, loaded_at_field: at }
    tables:
      - { name: stale, identifier: loads }
      - { name: rotten, identifier: loads, config: { freshness: { error_after: { count: 1, period: day } } } }
      - { name: asked, identifier: loads, config: { loaded_at_query: "select now() - interval '1 minute' from {{ this }};" } }
      - { name: unchecked, identifier: loads, config: { freshness: null } }
      - { name: missing }
      - { name: bids, config: { loaded_at_field: null } }`,
      },
      { sandbox },
    );
  });

  test("logs dbt's events as JSON, with flags before the command and from the environment", async () => {
    const args = [
      '--log-format',
      'json',
      '--no-use-colors',
      'build',
      '--vars',
      '{n: 7}',
      '--log-path',
      'logs',
    ];
    const { code, stdout, output } = await project.attempt(args, { DBT_LOG_LEVEL: 'DEBUG' });
    expect([code, output]).toEqual([1, stdout]);
    const events = eventsIn(stdout);
    const nodes = events.filter(({ info }) => /Log.*Result|Skipping/.test(info.name));
    expect(
      nodes
        .map(
          ({ info, data: { node_info } }) => `${info.name} ${node_info.node_name} ${node_info.node_status}`,
        )
        .sort(),
    ).toEqual([
      'LogModelResult bad error',
      'LogModelResult good success',
      'LogSeedResult loads success',
      'LogTestResult not_null_good_n pass',
      'SkippingDetails after skipped',
    ]);
    expect(events.map(({ info }) => info.msg)).toEqual(
      expect.arrayContaining(['in passing', expect.stringMatching(/^CREATE VIEW/)]),
    );
    expect(events.at(-1).data).toMatchObject({ command: 'headwater build', success: false });
    expect(events[0].info.invocation_id).toBe(project.json('target/run_results.json').metadata.invocation_id);
    expect(eventsIn(project.read('logs/dbt.log'))).toHaveLength(events.length);
  });

  test('retry runs what is left with the earlier flags, and then nothing', async () => {
    project.write({ 'models/bad.sql': "select {{ var('n') }} as n" });
    await project.headwater('retry');
    expect(project.statuses()).toEqual({ bad: 'success', after: 'success' });
    expect(await sandbox.query(`SELECT n FROM ${project.schema}.after`)).toEqual([{ n: 7 }]);
    expect((await project.headwater('retry')).output).toContain('Nothing to do');
  });

  test('source freshness goes by a field, a query, or the progress of ingestion', async () => {
    await sandbox.query(`CREATE CLUSTER ingest (SIZE '25cc')`);
    await sandbox.query(
      `CREATE SOURCE ${project.schema}.auction IN CLUSTER ingest FROM LOAD GENERATOR AUCTION FOR ALL TABLES`,
    );
    await sandbox.query(`SELECT count(*) FROM ${project.schema}.bids`);
    const check = () => project.attempt(['source', 'freshness', '--log-format-file', 'json']);
    expect((await check()).code).toBe(1);
    const { results } = project.json('target/sources.json');
    expect(
      Object.fromEntries(results.map(({ unique_id, status }) => [unique_id.split('.').pop(), status])),
    ).toEqual({
      ...{ stale: 'warn', rotten: 'error', asked: 'pass', missing: 'runtime error', bids: 'pass' },
    });
    expect(results[0].max_loaded_at).toBe('2020-01-01T00:00:00.000Z');

    const earlier = results.map((result) =>
      result.unique_id.endsWith('.asked') ? { ...result, max_loaded_at: '2020-01-01T00:00:00Z' } : result,
    );
    project.write({
      'before/sources.json': JSON.stringify({ results: earlier }),
      'before/manifest.json': project.read('target/manifest.json'),
    });
    expect(
      listDbt({ projectDir: project.dir, select: ['source_status:fresher'], state: 'before' }, SILENT),
    ).toEqual(['source:shop.landed.asked']);
  });

  test('docs generate writes what the server has of each node', async () => {
    await project.headwater('docs', 'generate', '--vars', '{n: 7}');
    const { nodes, sources } = project.json('target/catalog.json');
    expect(nodes['model.shop.good']).toMatchObject({
      metadata: { type: 'view', schema: project.schema, name: 'good', owner: 'materialize', comment: null },
      columns: { n: { name: 'n', type: 'integer', index: 1, comment: 'A number' } },
    });
    expect(sources['source.shop.landed.bids'].metadata.type).toBe('subsource');
    expect(sources['source.shop.landed.missing']).toBeUndefined();
    expect(project.json('target/manifest.json').nodes['model.shop.good'].compiled_code).toContain('select 7');
  });

  describeWith(['dbt'], "by dbt's own schemas", () => {
    test('the artifacts and the log are valid, and a spoilt artifact is not', async () => {
      const library = dbtProject(
        {},
        { copyOf: join(ROOT, 'test', 'fixtures', 'dbt-context'), profile: 'library' },
      );
      await installDbtPackages({ projectDir: library.dir }, SILENT);
      parseDbt({ projectDir: library.dir }, SILENT);
      const spoilt = tempFolder({
        'run_results.json': project
          .read('target/run_results.json')
          .replace('"thread_id"', '"extra":1,"thread_id"'),
      });
      const files = ['manifest', 'run_results', 'catalog', 'sources'].map((name) => `target/${name}.json`);
      const complaints = execFileSync(
        toolPath('python'),
        [
          join(__dirname, 'validate.py'),
          ...files,
          'logs/dbt.log',
          join(library.dir, 'target/manifest.json'),
          join(spoilt, 'run_results.json'),
        ],
        { cwd: project.dir, env: { ...process.env, ...QUIET_ENV }, encoding: 'utf8' },
      );
      expect(complaints.trim().split('\n')).toEqual([
        expect.stringMatching(/^run_results.json \$.results\[0\] .*'extra'/),
      ]);
    }, 240_000);
  });
});

test('a model that reads a source without tables is told what to read', async () => {
  await sandbox.asSystem('ALTER SYSTEM SET enable_load_generator_counter = true');
  const project = dbtProject(
    {
      'models/ticker.sql': "{{ config(materialized='source') }} FROM LOAD GENERATOR COUNTER",
      'models/next.sql': "select counter + 1 as n from {{ ref('ticker') }}",
    },
    { sandbox },
  );
  const [advice] = /\{\{ config.*\}\}/.exec((await project.attempt(['run'])).output);
  project.write({
    'models/ticks.sql': advice,
    'models/next.sql': "select counter + 1 as n from {{ ref('ticks') }}",
  });
  await project.headwater('run');
});

test('an error that stops the command is an event too, and a wrong variable is named', async () => {
  const project = dbtProject({ 'models/a.sql': "{{ ref('b') }}" });
  const { code, output } = await project.attempt(['parse'], { DBT_LOG_FORMAT: 'json' });
  expect([code, eventsIn(output).at(-1).info.name]).toEqual([2, 'MainEncounteredError']);
  expect((await project.attempt(['parse'], { DBT_QUIET: 'maybe' })).output).toContain("DBT_QUIET is 'maybe'");
});

test.each([
  ['--debug run -s a', 'run -s a --debug'],
  ['--log-format json -x docs generate', 'docs generate --log-format json -x'],
  ['--target=run --no-partial-parse build', 'build --target=run --no-partial-parse'],
  ['--help', '--help'],
])('%s is read as %s', (given, read) => expect(commandFirst(given.split(' ')).join(' ')).toBe(read));

test('warnings fail, show or stay silent by name, and --no-write-json writes nothing', () => {
  const { dir } = dbtProject({
    'dbt_project.yml':
      'name: shop\nprofile: shop\ndata-paths: [data]\nflags: { warn_error_options: { silence: [Deprecations] } }',
    'models/a.sql': "select 1 {{ exceptions.warn('careful') }}",
  });
  const warningsWith = (options: object) => {
    const names: string[] = [];
    parseDbt(
      { projectDir: dir, writeJson: false, ...options },
      { ...SILENT, warn: (_text, name) => names.push(name) },
    );
    return names;
  };
  expect(warningsWith({})).toEqual(['JinjaLogWarning']);
  expect(warningsWith({ warnErrorOptions: '{silence: [JinjaLogWarning]}' })).toEqual([
    'ConfigDataPathDeprecation',
  ]);
  expect(() => warningsWith({ warnError: true })).toThrow(/^models\/a.sql:1:\d+: careful/);
  expect(() => warningsWith({ warnErrorOptions: '{error: all, warn: [JinjaLogWarning]}' })).toThrow(
    "'data-paths' is now spelled",
  );
  expect(existsSync(join(dir, 'target'))).toBe(false);
});

test('clean deletes its targets, and nothing if one is the project, a source folder or outside', () => {
  const outside = tempFolder({ 'kept.txt': '' });
  const cleaning = (...targets: string[]) => {
    const { dir } = dbtProject({
      'dbt_project.yml': JSON.stringify({ name: 'shop', 'clean-targets': ['target', ...targets] }),
      'target/x': '',
      'models/deep/a.sql': '',
    });
    const attempt = () => cleanDbt({ projectDir: dir }, SILENT);
    return { attempt, isLeft: () => existsSync(join(dir, 'target')) };
  };
  for (const target of ['.', 'models', 'models/deep', outside]) {
    const { attempt, isLeft } = cleaning(target);
    expect(attempt).toThrow('nothing was deleted');
    expect(isLeft()).toBe(true);
  }
  const { attempt, isLeft } = cleaning('dbt_packages');
  expect(attempt()).toHaveLength(1);
  expect(isLeft()).toBe(false);
});

describe("dbt-materialize's operations", () => {
  let project: ReturnType<typeof dbtProject>;
  const operate = (macro: string, args: object, flags: string[] = [], env = {}) =>
    project.attempt(['run-operation', macro, '--args', JSON.stringify(args), ...flags], env);
  const cluster = async (name: string) =>
    (
      await sandbox.query(
        'SELECT replication_factor::int AS factor, managed FROM mz_clusters WHERE name = $1',
        [name],
      )
    )[0];

  beforeAll(() => {
    const macro = `{% macro tour() %}
      {% do create_cluster('idle', '25cc', replication_factor=0) %}
      {% do run_query("CREATE CLUSTER by_hand REPLICAS (one (SIZE '25cc'))") %}
      {% do create_unmanaged_cluster('by_hand', 'by_hand', force_deploy_suffix=true) %}
      {% for name, state in are_clusters_ready(['idle', 'nowhere', 'by_hand_dbt_deploy']).items() %}
        {{ print([name, state.failure_reason, state.total_replicas]) }}
      {% endfor %}
      {{ print([await_cluster_ready('ci', 0.1).status, cluster_exists('idle'), schema_exists('nowhere')]) }}
      {% do drop_cluster('idle') %}{% do drop_cluster('ci') %}
    {% endmacro %}`;
    project = dbtProject({ 'macros/tour.sql': macro }, { sandbox });
  });

  test('create_cluster tags its cluster, which another job may then not take', async () => {
    const args = { cluster_name: 'ci', size: '25cc', replication_factor: 2 };
    expect((await operate('create_cluster', args, [], { CI_TAG: "pr 'one'" })).code).toBe(0);
    expect(await cluster('ci')).toEqual({ factor: 2, managed: true });
    await sandbox.query('CREATE SCHEMA job');
    await sandbox.query('CREATE MATERIALIZED VIEW job.total IN CLUSTER ci AS SELECT 1 AS n');
    await sandbox.query('CREATE VIEW job.reader AS SELECT * FROM job.total');
    expect(await operate('create_cluster', args, [], { CI_TAG: "pr 'one'" })).toMatchObject({
      code: 0,
      changes: [],
    });
    expect(await operate('create_cluster', args, [], { CI_TAG: 'pr two' })).toMatchObject({
      code: 1,
      output: expect.stringContaining('another CI job'),
    });
  });

  test('a macro reads readiness, copies replicas, and drops only an empty cluster', async () => {
    const { code, stdout, output } = await operate('tour', {}, ['--quiet']);
    expect(stdout.trim().split('\n')).toEqual([
      "['idle', 'no_replicas', 0]",
      "['nowhere', 'cluster_not_found', 0]",
      "['by_hand_dbt_deploy', None, 1]",
      "['ready', True, False]",
    ]);
    expect([code, output]).toEqual([1, expect.stringContaining('objects still run on the cluster ci')]);
    expect(await cluster('idle')).toBeUndefined();
  });

  test('drop_cluster needs consent for what runs there and for its readers', async () => {
    const refused = await operate('drop_cluster', { cluster_name: 'ci' });
    expect(refused).toMatchObject({ code: 3, changes: [] });
    expect(refused.output).toContain(
      '--allow drops-stray:materialize.job.reader --allow drops-stray:materialize.job.total',
    );
    const dropped = await operate('drop_cluster', { cluster_name: 'ci' }, [
      '--allow',
      'drops-stray:materialize.job.*',
    ]);
    expect(dropped.changes.join()).not.toMatch(/CASCADE/);
    expect(await cluster('ci')).toBeUndefined();
  });
});
