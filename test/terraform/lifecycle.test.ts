import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { startMaterialize } from '../support/materialize';
import { failed, succeeded } from '../support/terraform';
import { describeWith } from '../support/tools';
import { ddlDuring, itemIds } from './catalog';
import { CONNECTION, nameOf, projectIn, source, table, view } from './shop';
import { fixtureUpstreams } from './upstreams';

describeWith(['terraform'], 'the lifecycle of a resource', () => {
  let sandbox;
  beforeAll(async () => (sandbox = await startMaterialize({ upstreams: fixtureUpstreams() })));
  afterAll(() => sandbox?.stop());

  test('removing table blocks releases the subsources, and table resources adopt them', async () => {
    const project = await projectIn(sandbox, 'released', source({ tables: ['orders', 'items'] }));
    await project.apply();
    project.write(source() + table('orders'));
    const ddl = await ddlDuring(sandbox, async () => {
      const { text } = await project.apply([], { HEADWATER_ALLOW: 'drops-data:*' });
      expect(text).toMatch(/released.public.shop releases 2 exports .* released.public.items/);
      expect(text).toContain('1 added, 1 changed, 0 destroyed');
    });
    expect(ddl).toEqual([]);
    await project.expectEmptyPlan();
  });

  test('a connection that is dropped by hand is created again, and destroy succeeds without it', async () => {
    const project = await projectIn(sandbox, 'dropped', CONNECTION);
    await project.apply();
    await sandbox.query('DROP CONNECTION dropped.public.pg');
    expect((await project.apply()).text).toContain('1 added, 0 changed, 0 destroyed');
    await sandbox.query('DROP CONNECTION dropped.public.pg');
    await project.apply(['-destroy', '-refresh=false']);
    expect(await itemIds(sandbox, 'dropped')).toEqual({});
  });

  test('renaming a source and a schema renames them, and touches nothing that is in or on them', async () => {
    const stack = (suffix: string) =>
      `resource "materialize_schema" "marts" { name = "marts${suffix}" }` +
      source({ name: `shop${suffix}` }) +
      table('orders') +
      view('notes', `SELECT note FROM ${nameOf('orders')}`, 'schema_name = materialize_schema.marts.name');
    const project = await projectIn(sandbox, 'renamed', stack(''));
    await project.apply();
    project.write(stack('_2'));
    expect((await ddlDuring(sandbox, () => project.apply())).sort()).toEqual([
      'ALTER SCHEMA renamed.marts RENAME TO marts_2',
      'ALTER SOURCE renamed.public.shop RENAME TO shop_2',
    ]);
    await project.expectEmptyPlan();
  });

  test('grants follow names through a schema swap, and access to a second view is one statement', async () => {
    const readable = (
      name: string,
    ) => `${view(name, 'SELECT 1 AS n', 'schema_name = materialize_schema.serving.name')}
      resource "materialize_view_grant" "${name}" {
        role_name     = "reader"
        privilege     = "SELECT"
        database_name = "swapped"
        schema_name   = "serving"
        view_name     = materialize_view.${name}.name
      }`;
    const stack = `resource "materialize_schema" "serving" { name = "serving" }${readable('a')}`;
    await sandbox.query('CREATE ROLE reader');
    const project = await projectIn(sandbox, 'swapped', stack);
    await project.apply();
    for (const sql of [
      'CREATE SCHEMA swapped.twin',
      'CREATE VIEW swapped.twin.a AS SELECT 1 AS n',
      'GRANT SELECT ON swapped.twin.a TO reader',
      'ALTER SCHEMA swapped.serving SWAP WITH twin',
      'DROP SCHEMA swapped.twin CASCADE',
      'CREATE VIEW swapped.serving.b AS SELECT 1 AS n',
    ])
      await sandbox.query(sql);
    project.write(stack + readable('b'));
    const ddl = await ddlDuring(sandbox, async () =>
      expect((await project.apply()).text).toContain('2 added, 0 changed, 0 destroyed'),
    );
    expect(ddl).toEqual(['GRANT SELECT ON TABLE swapped.serving.b TO reader']);
  });

  test("a refresh shows what differs, and keeps the user's spelling of the rest", async () => {
    const statement = 'select 1::int   as one -- mine';
    const project = await projectIn(
      sandbox,
      'spelled',
      view('one', statement, 'comment = "mine"') + source({ tables: ['orders', 'items'] }),
    );
    await project.apply();
    await sandbox.query("COMMENT ON VIEW spelled.public.one IS 'theirs'");
    await sandbox.query('DROP SOURCE spelled.public.items');
    await project.apply(['-refresh-only']);
    expect(project.attributes()).toMatchObject({
      'materialize_view.one': { statement, comment: 'theirs' },
      'materialize_source_postgres.shop': {
        table: [{ upstream_name: 'orders', name: null, upstream_schema_name: null }],
      },
    });
  });

  test('editing a view that has readers is an update, and values that are unknown at plan time still plan', async () => {
    const stack = (number: number) =>
      `resource "terraform_data" "number" { input = ${number} }` +
      view('base', 'SELECT ${terraform_data.number.output} AS n') +
      view('doubled', 'SELECT 2 * n AS n FROM ${materialize_view.base.qualified_sql_name}');
    const project = await projectIn(sandbox, 'edited', stack(1));
    await project.apply();
    project.write(stack(21));
    expect((await project.refused()).text).toContain('"rebuilds-undeclared:edited.public.doubled",');
    const { text } = await project.apply([], {
      HEADWATER_ALLOW: 'rebuilds-undeclared:edited.public.doubled',
    });
    expect(text).toContain('0 added, 1 changed, 0 destroyed');
    expect(await sandbox.query('SELECT n FROM edited.public.doubled')).toEqual([{ n: 42 }]);
  });

  test('numbers beyond a double reach the server and the state exactly', async () => {
    const hcl = `resource "materialize_source_load_generator" "big" {
      name                = "big"
      load_generator_type = "COUNTER"
      no_tables           = true
      counter_options { up_to = 9007199254740993 }
    }`;
    await sandbox.asSystem('ALTER SYSTEM SET enable_load_generator_counter = true');
    const project = await projectIn(sandbox, 'big', hcl);
    expect((await ddlDuring(sandbox, () => project.apply())).join()).toMatch(/UP TO (= )?9007199254740993/);
    expect(readFileSync(join(project.dir, 'terraform.tfstate'), 'utf8')).toContain('9007199254740993');
    await project.expectEmptyPlan();
  });

  test('a write-only secret is in no plan, state, log or error, also when its statement fails', async () => {
    const secret = 'correct-horse-battery';
    const stack = (schema: string, version: number) => `
      variable "secret" { ephemeral = true }
      resource "materialize_secret" "token" {
        name             = "token"
        schema_name      = "${schema}"
        value_wo         = var.secret
        value_wo_version = ${version}
      }`;
    const project = await projectIn(sandbox, 'hidden', stack('public', 1), {
      env: { TF_VAR_secret: secret },
    });
    const log = { TF_LOG: 'trace', TF_LOG_PATH: join(project.dir, 'log') };
    const outputs = [
      succeeded(await project.run(['plan', '-out=saved'], log)),
      succeeded(await project.run(['show', '-json', 'saved'])),
    ];
    outputs.push(succeeded(await project.run(['apply', 'saved'], log)));

    project.write(stack('public', 2));
    const rotation = await ddlDuring(sandbox, async () => outputs.push(await project.apply([], log)));
    expect(rotation).toEqual([expect.stringContaining('ALTER SECRET hidden.public.token')]);

    await sandbox.asSystem('ALTER SYSTEM SET max_secrets = 0');
    project.write(stack('public', 2).replaceAll('"token"', '"another"'));
    outputs.push(await project.refused([], log));
    await sandbox.asSystem('ALTER SYSTEM RESET max_secrets');

    expect(outputs[0].text).toContain("CREATE SECRET hidden.public.token AS '<sensitive>'");
    expect(outputs.at(-1).text).toContain('max_secrets');
    const files = ['log', 'terraform.tfstate', 'terraform.tfstate.backup'].map((name) =>
      readFileSync(join(project.dir, name), 'utf8'),
    );
    expect(
      [...outputs.map(({ output }) => output), ...files].filter((text) => text.includes(secret)),
    ).toEqual([]);
  });

  test('a statement that fails leaves the others of its batch applied, and nothing tainted', async () => {
    const good = source() + table('orders') + table('refunds');
    const project = await projectIn(sandbox, 'failing', good + table('missing'));
    const ddl = await ddlDuring(sandbox, async () => {
      expect((await project.refused()).text).toMatch(/Error: Could not create table failing.public.missing/);
    });
    expect(ddl.join('\n')).toMatch(/BEGIN\nCREATE TABLE \S+orders .*\nCREATE TABLE \S+refunds .*\nCOMMIT/);
    project.write(good);
    await project.expectEmptyPlan();
  });

  test('bad input is named, with the next step', async () => {
    const project = await projectIn(sandbox, 'bad', view('far', 'SELECT 1', 'region = "aws/eu-west-1"'));
    const complaint = async (env = {}) => failed(await project.run(['plan'], env)).text;
    expect(await complaint()).toMatch(
      /in the region aws\/eu-west-1, and its provider is in self-hosted.*one provider alias for each region/,
    );

    project.write(view('near', 'SELECT 1'));
    expect(await complaint({ MZ_SSLMODE: 'verify-full' })).toContain('Check sslmode');
    expect(await complaint({ MZ_HOST: undefined, MZ_PASSWORD: 'x' })).toMatch(/No server is named.*MZ_HOST/);

    project.write(source({ tables: ['orders'], more: 'no_tables = true' }));
    expect(await complaint()).toMatch(/Invalid configuration .*main.tf line \d+.*no_tables/);
  });
});
