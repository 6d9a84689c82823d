import { redactSql } from '../../core/sql';
import { dbtProject } from '../dbt/project';
import { headwater } from '../support/cli';
import { tempFolder } from '../support/folders';
import { startMaterialize } from '../support/materialize';

test.each([
  ["create secret if not exists s as 'hunter2'", "create secret if not exists s as '<sensitive>'"],
  [
    `ALTER SECRET "as" AS decode('hunter2', 'base64'); SELECT 'a'`,
    `ALTER SECRET "as" AS '<sensitive>'; SELECT 'a'`,
  ],
  ["ALTER ROLE r PASSWORD E'hunter\\'2' LOGIN", "ALTER ROLE r PASSWORD '<sensitive>' LOGIN"],
  [
    'ALTER CONNECTION c SET (SESSION TOKEN = $$hunter2$$)',
    "ALTER CONNECTION c SET (SESSION TOKEN = '<sensitive>')",
  ],
  [
    "INSERT INTO t VALUES ('https://me:hunter2@host/x')",
    "INSERT INTO t VALUES ('https://me:<sensitive>@host/x')",
  ],
  ["ALTER ROLE r PASSWORD 'hunter2", 'ALTER ROLE r PASSWORD <sensitive>'],
  ["INSERT INTO log VALUES ('password', 'a')", "INSERT INTO log VALUES ('password', 'a')"],
])('%s is shown as %s', (sql, shown) => {
  expect(redactSql(sql)).toBe(shown);
});

test("a hook's secret reaches the server, and no plan", async () => {
  const server = await startMaterialize();
  const model = `{{ config(post_hook="create secret public.key as decode('aHVudGVyMg==', 'base64')") }} select 1 as n`;
  const project = dbtProject({ 'models/a.sql': model }, { sandbox: server });
  const runs = [
    await project.attempt(['deploy']),
    await project.headwater('plan', '--verbose', '--out', 'plan.json'),
    await project.headwater('apply', 'plan.json', '--json'),
  ];
  const shown = [...runs.map(({ output }) => output), project.read('plan.json')];
  expect(shown.join()).not.toContain('aHVudGVyMg');
  expect(shown[0]).toContain('holds a secret or a password');
  for (const text of shown.slice(1)) expect(text).toContain("create secret public.key as '<sensitive>'");
  expect(await server.query('SELECT name FROM mz_secrets')).toEqual([{ name: 'key' }]);
  await server.stop();
});

test.each(['apply', 'run --select a', 'plan --json', 'plan --project-dir'])(
  'a URL after `%s` is not repeated with its password',
  async (words) => {
    const { code, stdout, stderr } = await headwater(tempFolder(), [
      ...words.split(' '),
      'postgres://me:hunter/2@127.0.0.1:1/db',
    ]);
    expect(code).not.toBe(0);
    expect(stdout + stderr).not.toContain('hunter');
  },
);

test("a profile's role, which the server lacks, is warned of", async () => {
  const profile =
    'shop: {target: dev, outputs: {dev: {type: materialize, user: me, role: deployer, schema: s}}}';
  const { output } = await dbtProject({ 'profiles.yml': profile }).headwater('parse');
  expect(output).toContain("Materialize has no SET ROLE: all is done as 'me'");
});
