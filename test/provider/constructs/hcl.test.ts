import { join } from 'node:path';
import { App, Fn, LocalBackend, TerraformOutput, TerraformStack, TerraformVariable } from 'cdktf';
import * as hw from '../../../index';
import { DATA_SOURCES } from '../../../provider/schema/listings';
import { loadHclProject } from '../../../provider/stack';
import { tempFolder } from '../../support/folders';
import { startSandbox } from '../../support/sandbox';
import { succeeded, terraformEnv, terraformIn } from '../../support/terraform';
import { describeWith, FULL, ROOT } from '../../support/tools';
import { declareEveryKind } from './every-kind';
import { synth } from './synth';

const original = process.env;
afterEach(() => {
  process.env = original;
});

function synthHcl(build, provider: object = { sandbox: true }) {
  // As `cdktf synth --hcl` asks for it.
  process.env.SYNTH_HCL_OUTPUT = 'true';
  const app = new App({ outdir: tempFolder() });
  const stack = new TerraformStack(app, 's');
  delete process.env.SYNTH_HCL_OUTPUT;
  new LocalBackend(stack, { path: 'terraform.tfstate' });
  new hw.MaterializeProvider(stack, 'materialize', provider);
  build(stack);
  app.synth();
  return join(app.outdir, 'stacks/s');
}

const TEXTS = [
  '${a}',
  '$${a}',
  '%{ if }',
  'a $',
  '"\\n${"x"}',
  '}${',
  'two\r\nlines\nEOF\n',
  '[1]',
  '7',
  'back\\',
];

const dataSourceClasses = () => Object.keys(hw).filter((name) => /^Data[A-Z]/.test(name));

function declareAwkward(stack) {
  declareEveryKind(stack);
  const v = new TerraformVariable(stack, 'v', { type: 'string', default: 'v' }).stringValue;
  TEXTS.forEach((text, i) => {
    new hw.Role(stack, `alone${i}`, { comment: text });
    new hw.Role(stack, `beside${i}`, { comment: text + v + text });
  });
  new hw.Role(stack, 'computed', { comment: `"${Fn.join(Fn.rawString('"}'), ['a', v])}"` });
  new hw.Schema(stack, 'moved', { renamedFrom: 'earlier', lifecycle: { ignoreChanges: ['comment'] } });
  new hw.Secret(stack, 'unset');
}

test('every data source has its construct', () => {
  const { json } = synth((stack) => {
    for (const name of dataSourceClasses())
      new hw[name](stack, name, name === 'DataSourceReferences' ? { sourceId: 'u1' } : {});
  });
  expect(Object.keys(json.data).sort()).toEqual(DATA_SOURCES.map(({ type }) => type).sort());
});

describeWith(['terraform'], 'a stack that is synthesized as HCL', () => {
  test('means what its JSON means', async () => {
    process.env = terraformEnv();
    const [hcl, json] = [
      await loadHclProject(synthHcl(declareAwkward)),
      await loadHclProject(synth(declareAwkward).folder),
    ];
    expect(hcl.project).toEqual(json.project);
    expect(hcl.projectOn).toBeDefined();
    const comments = hcl.project.resources.map(({ comment }) => comment);
    expect(comments).toEqual(expect.arrayContaining([...TEXTS, '"a"}v"']));
  });

  // It takes as long as all the others together.
  if (!FULL) return;
  test('applies, with its data sources and its model run', async () => {
    const sandbox = await startSandbox();
    const projectDir = tempFolder({
      'dbt_project.yml': 'name: p\nprofile: p\n',
      'profiles.yml':
        'p: { target: dev, outputs: { dev: { type: materialize, sandbox: true, database: materialize, schema: raw } } }',
      'models/one.sql': 'SELECT 1 AS n',
    });
    const folder = synthHcl(
      (stack) => {
        const schema = new hw.Schema(stack, 'raw');
        const run = new hw.ModelRun(stack, 'models', { projectDir });
        const views = new hw.DataViews(stack, 'views', { schema, dependsOn: [run] });
        const outputs = {
          names: views.names,
          schema: views.get(0, 'schema_name'),
          cluster: new hw.DataCurrentCluster(stack, 'current').name,
        };
        for (const [name, value] of Object.entries(outputs)) new TerraformOutput(stack, name, { value });
      },
      { host: '127.0.0.1', port: sandbox.port, sslmode: 'disable', options: { search_path: 'raw' } },
    );
    const terraform = terraformIn(folder, 'terraform');
    succeeded(
      await terraform.run([
        'init',
        '-plugin-dir=terraform.d/plugins',
        `-plugin-dir=${ROOT}/.tools/conda/plugins`,
      ]),
    );
    await terraform.apply();
    expect(terraform.state().outputs).toMatchObject({
      names: { value: ['one'] },
      schema: { value: 'raw' },
      cluster: { value: 'quickstart' },
    });
    await sandbox.stop();
  });
});
