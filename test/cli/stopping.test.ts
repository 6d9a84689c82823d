import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { chmodSync, existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { dbtProject } from '../dbt/project';
import { eventually } from '../support/eventually';
import { tempFolder } from '../support/folders';
import { type Materialize, startMaterialize } from '../support/materialize';
import { sandboxOnly } from '../support/needs';
import { CLI } from '../support/sandbox';

let server: Materialize;

beforeAll(async () => {
  server = await startMaterialize();
  await server.query("CREATE CLUSTER idle (SIZE '25cc', REPLICATION FACTOR 0)");
  await server.query('CREATE MATERIALIZED VIEW public.cold IN CLUSTER idle AS SELECT 1 AS n');
});
afterAll(() => server.stop());

/** Sends one SIGTERM once `isStuck` holds. */
async function terminated(cwd: string, command: string, isStuck: () => boolean, env = {}) {
  const child = spawn(process.execPath, [CLI, command], { cwd, env: { ...process.env, ...env } });
  let output = '';
  child.stdout.resume();
  child.stderr.on('data', (text) => (output += text));
  const closed = once(child, 'close');
  await eventually(() => expect(isStuck()).toBe(true)).finally(() => child.kill('SIGTERM'));
  const [code, signal] = await closed;
  return { code, signal, output };
}

const received = (text: string) => () => server.statements().some((sql) => sql.includes(text));

test("a signal ends a run inside a template's query, after DDL has been sent", async () => {
  const query = "{% do run_query('SELECT n AS in_template FROM public.cold') %}";
  const { dir } = dbtProject(
    {
      'models/a.sql': 'select 1 as n',
      'models/b.sql': `{% if execute %}${query}{% endif %} select n from {{ ref('a') }}`,
    },
    { sandbox: server },
  );
  expect(await terminated(dir, 'run', received('in_template'))).toMatchObject({ signal: 'SIGTERM' });
});

test('a signal cancels a hook, and the lease is given up', async () => {
  const model = "{{ config(pre_hook='SELECT n AS in_hook FROM public.cold') }} select 1 as n";
  const { dir } = dbtProject({ 'models/a.sql': model }, { sandbox: server });
  const ended = await terminated(dir, 'run', received('in_hook'));
  expect(ended).toMatchObject({ code: 2, output: expect.stringContaining('Stopped before the end') });
  expect(server.statements().at(-1)).toBe('DROP VIEW mz_temp.headwater_lease');
});

test('a signal ends `deps`, and the clone with it', async () => {
  const bin = tempFolder({
    git: '#!/bin/sh\ntrap \'kill $!; echo ended > "$0.state"; exit\' TERM\nsleep 100 &\necho began > "$0.state"\nwait\n',
  });
  chmodSync(join(bin, 'git'), 0o755);
  const state = () =>
    existsSync(join(bin, 'git.state')) && readFileSync(join(bin, 'git.state'), 'utf8').trim();
  const { dir } = dbtProject({ 'packages.yml': 'packages:\n  - git: ../slow\n    revision: main\n' });
  await terminated(dir, 'deps', () => state() === 'began', { PATH: `${bin}:${process.env.PATH}` });
  await eventually(() => expect(state()).toBe('ended'));
});

test('a signal during a synth removes its folder, which may hold secrets', async () => {
  const dir = tempFolder({
    'cdktf.json': JSON.stringify({ app: 'echo "$CDKTF_OUTDIR" > began; exec sleep 100' }),
  });
  const outdir = () =>
    existsSync(join(dir, 'began')) ? readFileSync(join(dir, 'began'), 'utf8').trim() : '';
  expect(await terminated(dir, 'plan', () => outdir() !== '')).toMatchObject({ code: 1 });
  expect(existsSync(outdir())).toBe(false);
});

sandboxOnly('to hold hydration back').test(
  '`run --timeout` gives up a wait, and says what it was for',
  async () => {
    const model = (column: string) => `{{ config(materialized='materialized_view') }} select 1 as ${column}`;
    const project = dbtProject({ 'models/a.sql': model('n') }, { sandbox: server });
    await project.headwater('run');
    project.write({ 'models/a.sql': model('m') });
    await server.asSystem("ALTER SYSTEM SET sandbox_hydration_delay = 'forever'");
    const { code, output } = await project.attempt(['run', '--timeout', '0.1']);
    expect(output).toMatch(/Gave up after 0.1 s of waiting for \S+\.a \(hydrating\)/);
    expect(code).toBe(1);
  },
);
