import { appendFileSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { diagnose } from '../../workflows/doctor/doctor';
import { poolerFindings } from '../../workflows/doctor/server-checks';
import { connect, parseTargetUrl } from '../../core';
import { projectFolder } from '../emit/projects';
import { headwater } from '../support/cli';
import { tempFolder, writeFiles } from '../support/folders';
import { type Materialize, startMaterialize } from '../support/materialize';
import { needing } from '../support/needs';
import { ROOT } from '../support/tools';

const FIXTURES = join(ROOT, 'test/fixtures/acceptance');
const statementsIn = (sql: string) =>
  sql
    .replace(/^--.*\n/gm, '')
    .split(';\n')
    .filter((one) => one.trim());

let server: Materialize;

beforeAll(async () => {
  server = await startMaterialize({
    upstreams: { 'db.test': FIXTURES, 'mysql.test': FIXTURES, 'kafka.test': FIXTURES },
  });
});
afterAll(() => server?.stop());

const urlOf = (role: string) => server.url.replace(/\/\/[^@]*@/, `//${role}@`);

async function succeed(role: string, cwd: string, ...args: string[]) {
  const { code, stdout, stderr } = await headwater(cwd, [...args, '--url', urlOf(role)]);
  if (code !== 0) throw new Error(`exit code ${code}:\n${stdout}${stderr}`);
  return stdout;
}

needing('postgres', 'mysql', 'kafka').test(
  'an environment is adopted by an ordinary role, with no edit by hand',
  async () => {
    await server.asSystem('ALTER SYSTEM SET enable_logical_compaction_window = true');
    for (const sql of statementsIn(readFileSync(join(ROOT, 'test/fixtures/estate/estate.sql'), 'utf8')))
      await server.query(sql);
    await server.asSystem('CREATE ROLE adopter');
    const empty = tempFolder();

    const before = await headwater(empty, ['doctor', '--sql', '--url', urlOf('adopter')]);
    expect(before).toMatchObject({ code: 3, stdout: 'GRANT materialize TO adopter;\n' });
    await server.asSystem(before.stdout);
    expect((await succeed('adopter', empty, 'doctor')).match(/ yes$/gm)).toHaveLength(4);

    const out = projectFolder();
    const imported = JSON.parse(
      await succeed('adopter', empty, 'import', '--to', 'cdktf', '--models', 'dbt', '--out', out, '--json'),
    );
    expect(imported.warnings).toEqual([]);
    expect(imported.leftOut.filter(({ what }) => !what.includes('network policy default'))).toEqual([]);
    expect(imported.files.filter((file) => file.endsWith('.sql'))).toEqual([
      'models/models/public/position.sql',
      'models/models/public/totals.sql',
    ]);
    const stack = readFileSync(join(out, 'infra/main.ts'), 'utf8');
    expect(stack).toContain("comment: 'every order'");
    expect(stack).not.toMatch(/View\(/);
    for (const project of ['infra', 'models']) {
      const plan = JSON.parse(await succeed('adopter', join(out, project), 'plan', '--prune', '--json'));
      expect(plan).toMatchObject({ steps: [], notes: [] });
    }

    appendFileSync(join(out, 'models/models/public/totals.sql'), "HAVING customer = 'nobody'\n");
    expect(await server.query('SELECT * FROM totals')).not.toEqual([]);
    await succeed('adopter', join(out, 'models'), 'deploy');
    expect(await server.query('SELECT * FROM totals')).toEqual([]);
  },
);

test("the manual's role deploys, and needs each of its grants", async () => {
  const [, recipe] = /```sql\n(.*?)```/s.exec(readFileSync(join(ROOT, 'docs/doctor.md'), 'utf8'));
  const open = ['USAGE ON DATABASE materialize', 'USAGE ON CLUSTER quickstart'];
  for (const sql of [
    'CREATE SCHEMA raw',
    'CREATE TABLE raw.orders (total int)',
    'INSERT INTO raw.orders VALUES (2)',
  ])
    await server.query(sql);
  for (const sql of [...open.map((one) => `REVOKE ${one} FROM PUBLIC`), ...statementsIn(recipe)])
    await server.asSystem(sql);

  const model = (factor: number) =>
    `{{ config(materialized='materialized_view') }} SELECT sum(total) * ${factor} AS n FROM raw.orders`;
  const projectDir = tempFolder({
    'dbt_project.yml': 'name: p\nprofile: p\n',
    'profiles.yml':
      'p: { target: dev, outputs: { dev: { type: materialize, database: materialize, schema: marts, cluster: quickstart } } }',
    'models/takings.sql': model(1),
    'tests/positive.sql': "SELECT * FROM {{ ref('takings') }} WHERE n < 0",
  });
  await succeed('deployer', projectDir, 'run');
  for (const grant of statementsIn(recipe).slice(1)) {
    await server.asSystem(grant.replace('GRANT', 'REVOKE').replace(' TO ', ' FROM '));
    const { sql } = await diagnose({ projectDir, url: urlOf('deployer') });
    expect(sql.map((fix) => fix.replace('materialize.', ''))).toEqual([grant]);
    await server.asSystem(sql[0]);
  }
  writeFiles(projectDir, { 'models/takings.sql': model(2) });
  await succeed('deployer', projectDir, 'deploy');
  const reader = await server.connect({ user: 'deployer' });
  expect((await reader.query('SELECT n::int FROM marts.takings')).rows).toEqual([{ n: 4 }]);
  for (const one of open) await server.asSystem(`GRANT ${one} TO PUBLIC`);
});

test('a cluster with no replica and a limit that leaves no room each stop a deploy', async () => {
  for (const sql of [
    "CREATE CLUSTER paused (SIZE '25cc', REPLICATION FACTOR 0)",
    'CREATE SCHEMA tight',
    'CREATE MATERIALIZED VIEW tight.one IN CLUSTER paused AS SELECT 1 AS a',
  ])
    await server.query(sql);
  const [{ count }] = await server.query(
    "SELECT count(*)::int FROM mz_materialized_views WHERE id LIKE 'u%'",
  );
  await server.asSystem(`ALTER SYSTEM SET max_materialized_views = ${count}`);
  await server.asSystem("ALTER ROLE materialize SET cluster = 'paused'");
  const { verdicts, warnings, sql } = await diagnose({
    projectDir: tempFolder(),
    url: server.url,
    only: ['materialize.tight'],
    for: ['deploy'],
  });
  await server.asSystem('ALTER SYSTEM RESET max_materialized_views');

  expect(verdicts.map(({ possible }) => possible)).toEqual([true, true, false]);
  expect(verdicts[2].findings.map(({ problem }) => problem)).toEqual([
    expect.stringContaining('paused, has no replica'),
    expect.stringContaining('max_materialized_views'),
  ]);
  expect(warnings).toEqual([expect.stringContaining('Cluster paused has no replica')]);
  expect(sql).toEqual(["ALTER ROLE materialize SET cluster TO 'quickstart'"]);
  await server.asSystem(sql[0]);
});

test('a connection that changes between statements is taken for a pooler', async () => {
  const target = parseTargetUrl(server.url);
  const pool = [await connect(target), await connect(target)];
  expect(await poolerFindings(pool[0])).toEqual([]);
  const pooled = { target, query: (sql) => pool.reverse()[0].query(sql) };
  expect(await poolerFindings(pooled)).toEqual([{ problem: expect.stringContaining('pooler') }]);
  await Promise.all(pool.map((session) => session.close()));
});
