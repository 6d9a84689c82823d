import * as hw from '../../../index';
import { tempFolder, writeFiles } from '../../support/folders';
import { startSandbox } from '../../support/sandbox';
import { succeeded, terraformIn } from '../../support/terraform';
import { ROOT, describeWith } from '../../support/tools';
import { UPSTREAM } from './every-kind';
import { synth } from './synth';

describeWith(['terraform'], 'a synthesized stack, through Terraform', () => {
  let sandbox;
  beforeAll(async () => {
    sandbox = await startSandbox({ upstreams: { 'upstream.example': tempFolder(UPSTREAM) } });
  });
  afterAll(() => sandbox.stop());

  test('runs its models after its sources, and again when they change; a Kafka source is rewritten with no DDL', async () => {
    const projectDir = tempFolder({
      'dbt_project.yml': 'name: p\nprofile: p\n',
      'profiles.yml':
        'p: { target: dev, outputs: { dev: { type: materialize, sandbox: true, database: materialize, schema: public } } }',
      'models/seen.sql': 'SELECT count(*)::int AS n FROM materialize.public.clicks',
    });
    const { hostname: host, port } = new URL(sandbox.url);
    const outdir = tempFolder();
    const deploy = async (declareSource) => {
      const { folder } = synth(
        (stack) => {
          new hw.ModelRun(stack, 'models', { projectDir });
          new hw.Secret(stack, 'password');
          const connection = new hw.KafkaConnection(stack, 'k', {
            brokers: ['upstream.example:9092'],
            securityProtocol: 'PLAINTEXT',
          });
          declareSource(stack, { connection, topic: 'clicks' });
        },
        { host, port: Number(port), sslmode: 'disable' },
        outdir,
      );
      const terraform = terraformIn(folder, 'terraform', { TF_VAR_password: 'hunter2' });
      succeeded(
        await terraform.run([
          'init',
          '-plugin-dir=terraform.d/plugins',
          `-plugin-dir=${ROOT}/.tools/conda/plugins`,
        ]),
      );
      await terraform.apply();
      expect(JSON.stringify(terraform.state())).toMatch(/materialize_secret/);
      expect(JSON.stringify(terraform.state())).not.toContain('hunter2');
    };
    const sources = () => sandbox.query("SELECT id, name FROM mz_sources WHERE id LIKE 'u%' ORDER BY id");

    await deploy((stack, props) => new hw.KafkaSource(stack, 'clicks', { ...props, format: 'json' }));
    expect(await sandbox.query('SELECT * FROM seen')).toEqual([{ n: 1 }]);
    const before = await sources();

    writeFiles(projectDir, {
      'models/seen.sql': 'SELECT count(*)::int + 1 AS n FROM materialize.public.clicks',
    });
    await deploy(
      (stack, props) =>
        new hw.SourceTable(stack, 'clicks', {
          source: new hw.KafkaSource(stack, 'clicks_source', props),
          format: 'json',
        }),
    );
    expect(await sandbox.query('SELECT * FROM seen')).toEqual([{ n: 2 }]);
    expect(await sources()).toEqual(before);
  });
});
