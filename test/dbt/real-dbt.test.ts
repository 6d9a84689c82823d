import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { type Materialize, startMaterialize } from '../support/materialize';
import { compareManifests } from '../../scripts/compare-dbt/compare';
import { FULL, describeWith } from '../support/tools';
import { SHOP, SHOP_UPSTREAMS, createConnections, dbtProject } from './project';

/* eslint-disable @typescript-eslint/no-explicit-any -- artifacts are plain JSON */

const SELECTIONS = [
  [],
  ['--select', '+revenue', '--exclude', 'source:*'],
  ['--select', 'version:old', 'tag:keys', 'helpers', 'staging,config.materialized:view'],
  ['--selector', 'serving'],
  ['--select', '@known_orders', '--indirect-selection', 'cautious'],
  ['--select', 'source:store+1', '--output', 'name'],
  ['--select', '+exposure:dashboard', '--resource-type', 'model', '--output', 'path'],
  ['--select', 'accounts.v1+', 'test_name:unique', 'test_type:unit', 'tag:upstream'],
];

describeWith(['dbt'], 'beside real dbt', () => {
  let sandbox: Materialize;
  let project: ReturnType<typeof dbtProject>;

  beforeAll(async () => {
    // dbt's own statements are not ours to check.
    sandbox = await startMaterialize({ upstreams: SHOP_UPSTREAMS, checkSyntax: false });
    await createConnections(sandbox);
    await sandbox.query("CREATE CLUSTER ingest (SIZE '25cc')");
    await sandbox.query('CREATE ROLE bi');
    await sandbox.asSystem('ALTER SYSTEM SET enable_refresh_every_mvs = true');
    await sandbox.asSystem('ALTER SYSTEM SET enable_logical_compaction_window = true');
    project = dbtProject({}, { sandbox, copyOf: SHOP, schema: 'shop' });
    await project.headwater('deps');
    await project.dbt('build', '--target-path', 'theirs');
    await project.headwater('compile');
  }, 240_000);
  afterAll(() => sandbox.stop());

  const compared = (folder: string, pick: (node: any) => unknown) => {
    const { nodes, sources } = project.json(`${folder}/manifest.json`);
    const enabled = Object.entries<any>({ ...nodes, ...sources }).filter(([, node]) => node.config.enabled);
    return Object.fromEntries(enabled.map(([id, node]) => [id, pick(node)]));
  };

  test('nodes have the same SQL, config and manifest entry', () => {
    const comparison = compareManifests(
      project.json('theirs/manifest.json'),
      project.json('target/manifest.json'),
    );
    expect(comparison.differences).toEqual([]);
    expect(comparison.sameSql).toBeGreaterThan(20);
  });

  test('models compile to the same bytes, and tests to the same words', () => {
    const pick = ({ resource_type, compiled_code }: any) =>
      ({ model: compiled_code, test: compiled_code?.replace(/\s+/g, ' ').trim() })[resource_type as string];
    expect(compared('target', pick)).toEqual(compared('theirs', pick));
    const files = (folder: string) =>
      readdirSync(join(project.dir, folder, 'compiled'), { recursive: true }).filter((path) =>
        String(path).endsWith('.sql'),
      );
    // dbt also writes the fixtures of unit tests, and its build leaves out analyses.
    const isRunByBoth = (path: unknown) => !/keeps_names|yml\/regions|top_region/.test(String(path));
    expect(files('target').filter(isRunByBoth).sort()).toEqual(files('theirs').filter(isRunByBoth).sort());
  });

  test.each(SELECTIONS.slice(0, FULL ? undefined : 4).map((args) => [args]))('ls %j', async (args) => {
    const theirs = await project.dbt('ls', '--quiet', '--target-path', 'theirs', ...args);
    expect((await project.headwater('ls', ...args)).stdout).toBe(theirs.stdout);
    expect(theirs.stdout).not.toBe('');
  });

  test("nothing is modified since dbt's manifest", async () => {
    expect((await project.headwater('ls', '--select', 'state:modified', '--state', 'theirs')).stdout).toBe(
      '',
    );
  });

  test('what dbt built is adopted without DDL, before and after the server migrates', async () => {
    const built = await project.headwater('build');
    expect(built.changes).toEqual([]);
    expect(built.output).toContain('ERROR=0 SKIP=0');
    await sandbox.migrate();
    expect((await project.headwater('run')).changes).toEqual([]);
    expect((await project.plan()).steps).toEqual([]);
  });

  test('the same legacy project builds from nothing where the server forces tables', async () => {
    await project.headwater('build', '--target', 'other');
    const revenue = (schema: string) => sandbox.query(`SELECT * FROM ${schema}.fct_revenue ORDER BY 1`);
    expect(await revenue('shop_other')).toEqual([
      { region: 'de', cents: '5970' },
      { region: 'fr', cents: '1500' },
    ]);
    expect(await revenue('shop')).toEqual(await revenue('shop_other'));
    expect((await project.headwater('build', '--target', 'other')).changes).toEqual([]);
  });
});
