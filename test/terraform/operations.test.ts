import { cpSync, existsSync, mkdirSync, rmSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { isWholeCatalogRead } from '../../core/catalog/rows';
import { installProvider } from '../../provider/install';
import { stopSharedSandbox } from '../../workflows/project/shared-sandbox';
import { eventually } from '../support/eventually';
import { tempFolder } from '../support/folders';
import { startPostgres } from '../support/postgres';
import { startMaterialize } from '../support/materialize';
import {
  failed,
  REQUIRED_PROVIDERS,
  serverEnv,
  succeeded,
  terraformIn,
  terraformProject,
} from '../support/terraform';
import { describeWith, ROOT } from '../support/tools';
import { ddlDuring, itemIds } from './catalog';
import { nameOf, projectIn, source, table, view } from './shop';
import { fixtureUpstreams } from './upstreams';

const MANY = Array.from({ length: 30 }, (_, index) => `t${index}`);

const views = (count: number) => `
resource "materialize_view" "many" {
  count     = ${count}
  name      = "v\${count.index}"
  statement = "SELECT \${count.index} AS n"
  comment   = "one of many"
}`;

describeWith(['terraform', 'postgres'], 'running Terraform in earnest', () => {
  let sandbox;
  beforeAll(
    async () =>
      (sandbox = await startMaterialize({
        upstreams: fixtureUpstreams(MANY.map((name) => `public.${name}`)),
      })),
  );
  afterAll(() => sandbox?.stop());

  test('a plan that is saved in one checkout applies in a fresh one, with the state in a remote backend', async () => {
    const postgres = await startPostgres();
    try {
      const env = { ...serverEnv(sandbox.url), PG_CONN_STR: `${postgres.url}?sslmode=disable` };
      const first = tempFolder({
        'main.tf': `${REQUIRED_PROVIDERS}terraform {\n backend "pg" {}\n}${view('saved', 'SELECT 1 AS n')}`,
      });
      installProvider(first);
      // With no CLI configuration, `terraform.d/plugins` is all that finds the provider.
      const plain = { ...env, TF_CLI_CONFIG_FILE: join(tempFolder({ 'empty.tfrc': '' }), 'empty.tfrc') };
      const planner = terraformIn(first, 'terraform', plain);
      succeeded(await planner.run(['init']));
      succeeded(await planner.run(['plan', '-out=saved']));

      const second = tempFolder();
      for (const name of ['main.tf', '.terraform.lock.hcl', 'terraform.d', 'saved'])
        cpSync(join(first, name), join(second, name), { recursive: true });
      rmSync(first, { recursive: true });
      const applier = terraformIn(second, 'terraform', plain);
      succeeded(await applier.run(['init', '-lockfile=readonly']));
      const withoutPackage = failed(await applier.run(['apply', 'saved'], { PATH: '/usr/bin:/bin' }));
      expect(withoutPackage.text).toContain("Run 'npm ci' in the project");

      mkdirSync(join(second, 'node_modules'));
      symlinkSync(ROOT, join(second, 'node_modules/headwater'));
      succeeded(await applier.run(['apply', 'saved']));
      expect(await sandbox.query('SELECT n FROM saved')).toEqual([{ n: 1 }]);
      expect(existsSync(join(second, 'terraform.tfstate'))).toBe(false);
      await applier.expectEmptyPlan();
    } finally {
      await postgres.stop();
    }
  });

  test('-parallelism=50 aborts no transaction, tables that arrive together share one, and a plan reads the catalog once', async () => {
    const tables = `
      resource "materialize_source_table_postgres" "many" {
        for_each      = toset(${JSON.stringify(MANY)})
        name          = each.key
        upstream_name = each.key
        source { name = materialize_source_postgres.shop.name }
      }`;
    const project = await projectIn(sandbox, 'parallel', source() + tables + views(20));
    const ddl = await ddlDuring(sandbox, () => project.apply(['-parallelism=50']));
    const creates = ddl.filter((sql) => sql.startsWith('CREATE TABLE'));
    expect(creates).toHaveLength(MANY.length);
    const first = ddl.indexOf(creates[0]);
    expect(ddl.slice(first - 1, first + MANY.length + 1)).toEqual(['BEGIN', ...creates, 'COMMIT']);

    const before = (await sandbox.statements()).length;
    await project.expectEmptyPlan();
    expect((await sandbox.statements()).length - before).toBeLessThanOrEqual(3);
  });

  test('a chain of 20 views takes at most 4 whole reads of the catalog and 2 leases', async () => {
    const input = (n: number) =>
      n === 0 ? '(SELECT 1 AS n)' : `\${materialize_view.v${n - 1}.qualified_sql_name}`;
    const chain = Array.from({ length: 20 }, (_, n) => view(`v${n}`, `SELECT n FROM ${input(n)} AS input`));
    const project = await projectIn(sandbox, 'chain', chain.join(''));
    const before = (await sandbox.statements()).length;
    await project.apply();
    const sent = (await sandbox.statements()).slice(before);
    expect([1, 2, 3, 4]).toContain(sent.filter(isWholeCatalogRead).length);
    expect([1, 2]).toContain(sent.filter((sql) => sql.startsWith('CREATE TEMPORARY VIEW')).length);
  });

  test('Ctrl-C leaves the state and the catalog in agreement', async () => {
    const project = await projectIn(sandbox, 'interrupted', views(200));
    const apply = project.launch(['apply', '-auto-approve']);
    await eventually(() => expect(apply.output()).toContain('Creation complete'));
    apply.signal('SIGINT');
    expect(failed(await apply.done).text).toContain('Interrupt received');

    const inState = Object.values(project.attributes()).map(({ name }) => name);
    expect(inState.length).toBeLessThan(200);
    expect(Object.keys(await itemIds(sandbox, 'interrupted')).sort()).toEqual(inState.sort());
    project.write(views(0));
    await project.apply();
    expect(await itemIds(sandbox, 'interrupted')).toEqual({});
  });

  test('a query is checked at plan, against its input as this run will leave it', async () => {
    const stack = (input: string, reader: string) =>
      'provider "materialize" { declared_names = ["checked.public.input", "checked.public.reader"] }' +
      view('input', `SELECT ${input}`) +
      view('reader', `SELECT ${reader} FROM \${materialize_view.input.qualified_sql_name}`);
    const project = await projectIn(sandbox, 'checked', stack('1 AS a', 'a'));
    await project.apply();

    project.write(stack('1 AS b', 'a'));
    const sent = await ddlDuring(sandbox, async () => {
      expect((await project.refused()).text).toMatch(
        /reader would break on the new .*column "a" does not exist/,
      );
    });
    expect(sent).toEqual([]);

    project.write(stack('1 AS b', 'b'));
    expect((await project.apply()).text).toMatch(
      /Columns change with checked.public.input .*\+ b integer - a integer/,
    );
  });

  test('the next apply finishes a replacement that was killed', async () => {
    const stack = (more: string) =>
      source() + table('orders', more) + view('notes', `SELECT note FROM ${nameOf('orders')}`);
    const env = {
      HEADWATER_ALLOW: 'drops-data:killed.public.orders,rebuilds-undeclared:killed.public.notes',
    };
    const project = await projectIn(sandbox, 'killed', stack(''), { env });
    await project.apply();
    const names = Object.keys(await itemIds(sandbox, 'killed')).sort();

    project.write(stack('exclude_columns = ["extra"]'));
    const apply = project.launch(['apply', '-auto-approve']);
    await eventually(() =>
      expect(sandbox.statements().join()).toContain('CREATE TABLE killed.public.orders__hw_next'),
    );
    apply.signal('SIGKILL');
    await apply.done;
    await project.apply();
    expect(await sandbox.query('SELECT * FROM killed.public.orders WHERE id = 1')).toEqual([
      { id: 1, note: 'one' },
    ]);

    // As a kill between the swap and the last drop leaves it: no attribute differs.
    await sandbox.query(
      'CREATE TABLE killed.public.orders__hw_old FROM SOURCE killed.public.shop (REFERENCE orders)',
    );
    expect((await project.apply()).text).toContain('in_sync = true -> (known after apply)');
    expect(Object.keys(await itemIds(sandbox, 'killed')).sort()).toEqual(names);
  });

  test("`sandbox = true` starts the project's sandbox, and every launch of the provider shares it", async () => {
    const project = await terraformProject({
      hcl: `provider "materialize" { sandbox = true }${view('one', 'SELECT 1')}`,
    });
    try {
      await project.apply();
      await project.expectEmptyPlan();
    } finally {
      await stopSharedSandbox(project.dir);
    }
  });
});
