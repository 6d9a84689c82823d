import { headwater } from '../support/cli';
import { appFolder, app } from '../support/cdktf-app';
import { tempFolder } from '../support/folders';
import { type Materialize, startMaterialize } from '../support/materialize';
import { REQUIRED_PROVIDERS, succeeded, terraformEnv, terraformProject } from '../support/terraform';
import { describeWith } from '../support/tools';

let sandbox: Materialize;

beforeAll(async () => {
  sandbox = await startMaterialize();
  await sandbox.query("CREATE CLUSTER tuned (SIZE '50cc', REPLICATION FACTOR 0)");
  await sandbox.query("CREATE SECRET pw AS 'hunter2'");
});
afterAll(() => sandbox.stop());

const plan = (dir: string, ...more: string[]) =>
  headwater(dir, ['plan', '--json', '--url', sandbox.url, ...more], { env: terraformEnv() });

async function expectChoices(dir: string) {
  expect(await plan(dir)).toMatchObject({
    code: 1,
    stderr: expect.stringContaining('--provider: default, west'),
  });
  const sqlOf = async (alias) =>
    JSON.parse((await plan(dir, '--provider', alias)).stdout).steps.flatMap(({ sql }) => sql);
  expect(await sqlOf('default')).toEqual(['CREATE ROLE east']);
  // The size is ignored, and the comment is not.
  expect(await sqlOf('west')).toEqual(["COMMENT ON CLUSTER tuned IS 'ours'"]);
}

test('a cdktf plan is for one provider alias, honours ignoreChanges, and needs no secret that it will not send', () =>
  expectChoices(
    appFolder({
      'main.js': app(`
        const provider = new h.MaterializeProvider(stack, 'west', { alias: 'west' });
        new h.Role(stack, 'east');
        new h.Secret(stack, 'pw');
        new h.Cluster(stack, 'tuned', { provider, size: '25cc', comment: 'ours', lifecycle: { ignoreChanges: ['size'] } });`),
    }),
  ));

describeWith(['terraform'], 'with Terraform', () => {
  test('so does a plan of HCL, inside modules too', () =>
    expectChoices(
      tempFolder({
        'main.tf': `${REQUIRED_PROVIDERS}
          provider "materialize" {}
          provider "materialize" { alias = "west" }
          resource "materialize_role" "east" { name = "east" }
          module "m" {
            for_each  = toset(["a.b"])
            source    = "./m"
            providers = { materialize = materialize.west }
          }`,
        'm/main.tf': `${REQUIRED_PROVIDERS}
          resource "materialize_cluster" "it" {
            name    = "tuned"
            size    = "25cc"
            comment = "ours"
            lifecycle { ignore_changes = [size] }
          }`,
      }),
    ));

  test('a resize shows the size alone, and a secret is asked for only when it is sent', async () => {
    const hcl = (size: number, lifecycle: string) => `
      import {
        to = materialize_cluster.it
        id = "tuned"
      }
      import {
        to = materialize_secret.it
        id = "pw"
      }
      resource "materialize_cluster" "it" {
        name = "tuned"
        size = "${size}"
      }
      resource "materialize_secret" "it" {
        name             = "pw"
        value_wo         = null
        value_wo_version = 1
        ${lifecycle}
      }`;
    const keep = 'lifecycle { ignore_changes = [value_wo_version] }';
    const project = await terraformProject({ url: sandbox.url, hcl: hcl('50cc', keep) });
    await project.apply();
    project.write(hcl('25cc', keep));
    const { output } = succeeded(await project.run(['plan']));
    expect(output.match(/^ +[~+-] \w+ +=/gm).map((line) => line.match(/\w+/)[0])).toEqual(['size']);
    expect(output).not.toMatch(/introspection/i);
    project.write(hcl('50cc', ''));
    expect((await project.refused()).text).toContain('value_wo is null. Set its variable.');
  });

  test('what is not made yet is not called undeclared', async () => {
    await sandbox.query('CREATE ROLE demo_reader');
    const project = await terraformProject({
      url: sandbox.url,
      hcl: `
        resource "materialize_role" "r" {
          name       = "demo_loader"
          depends_on = [materialize_role_parameter.p]
        }
        resource "materialize_role_parameter" "p" {
          role_name      = "demo_loader"
          variable_name  = "search_path"
          variable_value = "raw"
        }`,
    });
    const { text } = await project.refused();
    expect(text).toContain('refer to its resource in place of the literal name, or add depends_on');
    expect(text).not.toMatch(/neither declared|demo_reader/);
  });
});
