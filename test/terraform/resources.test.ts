import { RESOURCES } from '../../provider/schema';
import { DATA_SOURCES } from '../../provider/schema/listings';
import { startMaterialize } from '../support/materialize';
import { type Binary, succeeded, terraformProject, type TerraformProject } from '../support/terraform';
import { describeWith, FULL } from '../support/tools';
import { catalogIds, ddlDuring } from './catalog';
import { DATA_SOURCE_CASES } from './data-source-cases';
import { ALL_CASES, PREPARATION, RESOURCE_CASES, type ResourceCase } from './resource-cases';
import { fixtureUpstreams } from './upstreams';

const addressOf = ({ type }: ResourceCase) => `materialize_${type}.it`;
const each = (action: (one: ResourceCase) => unknown) =>
  Object.fromEntries(RESOURCE_CASES.map((one) => [addressOf(one), action(one)]));

test('the cases cover every resource type and data source', () => {
  const names = (types: string[]) => types.map((type) => type.replace('materialize_', '')).sort();
  expect(names(ALL_CASES.map(({ type }) => type))).toEqual(names(RESOURCES.map(({ type }) => type)));
  expect(names(DATA_SOURCE_CASES.map(([type]) => type))).toEqual(names(DATA_SOURCES.map(({ type }) => type)));
});

for (const binary of ['terraform', 'tofu'] satisfies Binary[]) {
  describeWith([binary], `every resource type under ${binary}`, () => {
    let sandbox;
    let project: TerraformProject;
    let untouched;

    function configuration(edited: boolean) {
      const { port, username } = new URL(sandbox.systemUrl);
      const resources = RESOURCE_CASES.map(({ type, body, asSystem }) => {
        const attributes = body((first, second) => (edited ? second : first));
        return `resource "materialize_${type}" "it" {\n${asSystem ? 'provider = materialize.system\n' : ''}${attributes}\n}`;
      });
      return [
        `provider "materialize" {\nalias = "system"\nport = ${port}\nusername = "${username}"\n}`,
        ...resources,
      ].join('\n');
    }

    const userState = async () => ({
      objects: await catalogIds(sandbox),
      members: await sandbox.query('SELECT * FROM mz_role_members ORDER BY 1, 2'),
      defaults: await sandbox.query('SELECT * FROM mz_default_privileges ORDER BY 1, 4, 5'),
      system: await sandbox.query('SELECT privileges::text FROM mz_system_privileges ORDER BY 1'),
      parameters: await sandbox.query('SELECT * FROM mz_role_parameters'),
      maxTables: await sandbox.query('SHOW max_tables'),
    });

    beforeAll(async () => {
      sandbox = await startMaterialize({ upstreams: fixtureUpstreams(), superuser: true });
      for (const sql of PREPARATION)
        await (sql.includes('SYSTEM') ? sandbox.asSystem(sql) : sandbox.query(sql));
      untouched = await userState();
      project = await terraformProject({ binary, url: sandbox.url, hcl: configuration(false) });
    });
    afterAll(() => sandbox?.stop());

    test('is created', async () => {
      const { text } = await project.apply();
      expect(text).toContain(`${RESOURCE_CASES.length} added, 0 changed, 0 destroyed`);
      expect(project.attributes()).toMatchObject({
        ...each(() => ({ id: expect.stringMatching(/^self-hosted:.+/), region: 'self-hosted' })),
        'materialize_view.it': {
          create_sql: expect.stringContaining('CREATE VIEW'),
          ownership_role: 'materialize',
        },
        'materialize_connection_ssh_tunnel.it': { public_key_1: expect.stringContaining('ssh-') },
        'materialize_source_webhook.it': {
          url: expect.stringContaining('/my_source_webhook'),
          cluster_name: 'quickstart',
        },
      });
    });

    test('then plans nothing, and the plan sends no DDL', async () => {
      expect(await ddlDuring(sandbox, () => project.expectEmptyPlan())).toEqual([]);
    });

    test('is changed in place', async () => {
      // The server has no ALTER for a metric sink.
      const alterable = async () =>
        Object.entries(await catalogIds(sandbox))
          .filter(([, name]) => name !== 'gauges_out')
          .sort();
      const ids = await alterable();
      const before = project.attributes();
      project.write(configuration(true));
      const { text } = await project.apply();
      expect(text).toContain(`0 added, ${RESOURCE_CASES.length} changed, 0 destroyed`);
      expect(await alterable()).toEqual(ids);
      expect(project.attributes()).toMatchObject(each((one) => ({ id: before[addressOf(one)].id })));
      await project.expectEmptyPlan();
    });

    test('shows what is changed by hand, and puts it back', async () => {
      for (const statement of RESOURCE_CASES.flatMap(({ drift }) => drift)) await sandbox.asSystem(statement);
      const { changes } = await project.plan(['-out=repair']);
      expect(changes).toEqual(each(({ drift }) => (/REVOKE|^DROP/.test(drift[0]) ? 'create' : 'update')));
      succeeded(await project.run(['apply', 'repair']));
      await project.expectEmptyPlan();
    });

    const ways = FULL ? ['name', 'id'] : { terraform: ['id'], tofu: ['name'] }[binary];
    test.each(ways)('is imported by %s with nothing left to change', async (by) => {
      const imports = RESOURCE_CASES.map((one) => {
        const id = by === 'name' ? one.importAs : project.attributes()[addressOf(one)].id;
        return `import {\nto = ${addressOf(one)}\nid = ${JSON.stringify(id)}\n}`;
      });
      const fresh = await terraformProject({
        binary,
        url: sandbox.url,
        hcl: [configuration(true), ...imports].join('\n'),
      });
      const { changes } = await fresh.plan();
      expect(changes).toEqual(each(({ holdsSecret }) => (holdsSecret ? 'update' : 'import')));
    });

    test('is found by the data sources', async () => {
      const blocks = DATA_SOURCE_CASES.map(([type, body]) => `data "materialize_${type}" "it" {\n${body}\n}`);
      project.write(blocks.join('\n'), 'data.tf');
      await project.apply();
      project.write('', 'data.tf');
      const expected = DATA_SOURCE_CASES.map(([type, , found]) => [`data.materialize_${type}.it`, found()]);
      expect(project.attributes()).toMatchObject(Object.fromEntries(expected));
    });

    test('is destroyed, leaving nothing behind', async () => {
      await project.apply(['-destroy'], { HEADWATER_ALLOW: 'drops-source:*,drops-data:*,sink-diverges:*' });
      expect(project.attributes()).toEqual({});
      expect(await userState()).toEqual(untouched);
    });
  });
}
