import { cpSync, readdirSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { installProvider } from '../../provider/install';
import { headwater } from '../support/cli';
import { tempFolder, writeFiles } from '../support/folders';
import { type Materialize, startMaterialize } from '../support/materialize';
import { serverEnv, succeeded, terraformIn } from '../support/terraform';
import { describeWith, ROOT } from '../support/tools';
import { ddlDuring } from '../terraform/catalog';
import { fixtureUpstreams } from '../terraform/upstreams';
import { buildConnections } from './environment';
import { appAround, planOf, projectFolder, rewrite, succeed } from './projects';

const FIXTURES = join(ROOT, 'test/fixtures/rewrite');

let sandbox: Materialize;

beforeAll(async () => {
  // The projects have a SQL Server source.
  sandbox = await startMaterialize({ upstreams: fixtureUpstreams(), sandbox: [] });
  await buildConnections(sandbox);
});
afterAll(() => sandbox?.stop());

function copyOf(kind: string) {
  const dir = tempFolder();
  cpSync(join(FIXTURES, kind), dir, { recursive: true });
  return dir;
}

function filesIn(dir: string): Record<string, string> {
  const paths = readdirSync(dir, { recursive: true, encoding: 'utf8' }).filter(
    (path) => !/^(target|\.)/.test(path) && statSync(join(dir, path)).isFile(),
  );
  return Object.fromEntries(paths.map((path) => [path, readFileSync(join(dir, path), 'utf8')]));
}

const expectedDiff = (kind: string) => readFileSync(join(FIXTURES, `${kind}.diff`), 'utf8');
const inProject = (cwd: string, ...args: string[]) => succeed([...args, '--url', sandbox.url], { cwd });

describe('a dbt project that a person wrote', () => {
  beforeAll(() => inProject(copyOf('dbt'), 'run'));

  test('is shown as a diff, and not touched', async () => {
    const dir = copyOf('dbt');
    const { stdout, stderr } = await inProject(dir, 'migrate', 'rewrite');
    expect(stdout).toBe(expectedDiff('dbt'));
    expect(stderr).toMatch(/depot.sql:1:1: left as it is, since .* inside a Jinja block/);
    expect(filesIn(dir)).toEqual(filesIn(join(FIXTURES, 'dbt')));
  });

  test('once written, builds with no DDL, and builds afresh as tables', async () => {
    const dir = copyOf('dbt');
    const ddl = await ddlDuring(sandbox, async () => {
      await inProject(dir, 'migrate', 'rewrite', '--write');
      await inProject(dir, 'run');
    });
    expect(ddl).toEqual([]);
    expect(await rewrite(dir, sandbox.url, 'dbt')).toMatchObject({ sources: [], diff: '' });

    writeFiles(dir, {
      'profiles.yml': filesIn(dir)['profiles.yml'].replace('schema: hand', 'schema: fresh'),
    });
    await inProject(dir, 'build');
    const tables = await sandbox.query('SHOW TABLES FROM fresh_raw');
    expect(tables.map(({ name }) => name).sort()).toEqual(['clicks', 'orders', 'users']);
  });

  test('keeps its line breaks and byte order marks', async () => {
    const [plain, windows] = [copyOf('dbt'), copyOf('dbt')];
    const crlf = (text: string) => text.replaceAll('\n', '\r\n');
    const before = filesIn(windows);
    for (const [path, text] of Object.entries(before)) writeFiles(windows, { [path]: `\ufeff${crlf(text)}` });
    for (const dir of [plain, windows]) await rewrite(dir, sandbox.url, 'dbt', ['shop', 'clicks', '--write']);
    const expected = Object.entries(filesIn(plain)).map(([path, text]) => [
      path,
      (path in before ? '\ufeff' : '') + crlf(text),
    ]);
    expect(filesIn(windows)).toEqual(Object.fromEntries(expected));
    expect(filesIn(plain)['models/ingest/accounts.sql']).toBe(before['models/ingest/accounts.sql']);
  });

  test('is put back if the rewrite would change what it means', async () => {
    const dir = copyOf('dbt');
    const hook = '+post-hook: "CREATE INDEX {{ this.name }}_all ON {{ this }} (1)"';
    writeFiles(dir, { 'dbt_project.yml': `${filesIn(dir)['dbt_project.yml']}      ${hook}\n` });
    const before = filesIn(dir);
    const { code, stderr } = await headwater(dir, [
      'migrate',
      'rewrite',
      'shop',
      '--write',
      '--url',
      sandbox.url,
    ]);
    expect(stderr).toContain('It would create index materialize.hand_raw.orders_all');
    expect(code).toBe(1);
    expect(filesIn(dir)).toEqual(before);
  });
});

describeWith(['terraform'], 'HCL that a person wrote', () => {
  test('keeps its comments and expressions, and Terraform applies it with no DDL', async () => {
    const project = terraformIn(copyOf('hcl'), 'terraform', serverEnv(sandbox.url));
    installProvider(project.dir);
    succeeded(await project.run(['init']));
    await project.apply();

    const { diff, notes } = await rewrite(project.dir, sandbox.url, 'hcl', ['--write']);
    expect(diff).toBe(expectedDiff('hcl'));
    expect(notes).toEqual([expect.stringMatching(/optional\[0\]: left as it is, since it has `count`/)]);
    succeeded(await project.run(['fmt', '-check', '-diff', '-recursive']));
    const ddl = await ddlDuring(sandbox, async () => {
      expect((await project.apply()).text).toMatch(/4 imported, 0 added, \d changed, 0 destroyed/);
    });
    expect(ddl).toEqual([]);
    await project.expectEmptyPlan();
  });
});

test('the constructs for a cdktf app take over the addresses in its state', async () => {
  const dir = projectFolder();
  const attributes = { name: 'taps', schema_name: 'public', database_name: 'materialize' };
  const resource = {
    mode: 'managed',
    type: 'materialize_source_kafka',
    name: 'shop_taps_1A2B',
    instances: [{ attributes }],
  };
  writeFiles(dir, {
    'cdktf.json': JSON.stringify({ app: 'node -r headwater/register main.ts' }),
    'terraform.shop.tfstate': JSON.stringify({ resources: [resource] }),
    'main.ts': appAround(`
      import { KafkaSource } from 'headwater';
      new KafkaSource(stack, 'taps', { connection: 'kafka', topic: 'clicks', format: 'text' });`),
  });
  const { code } = await rewrite(dir, sandbox.url, 'cdktf');
  expect(code).toContain("movedFrom: 'shop_taps_1A2B'");
  expect(code).toContain("new SourceTable(stack, 'taps', { source: tapsSource, format: 'text' });");
  writeFiles(dir, { 'main.ts': appAround(code) });
  const { steps } = await planOf(dir, sandbox.url, 'cdktf');
  expect(
    steps.filter(({ action }) => action === 'create').map(({ kind, name }) => `${kind} ${name}`),
  ).toEqual(['source materialize.public.taps_progress', 'table materialize.public.taps']);
});
