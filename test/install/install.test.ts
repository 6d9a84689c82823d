import { cpSync, readFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { stopSharedSandbox } from '../../workflows/project/shared-sandbox';
import { CDKTF_JSON } from '../support/cdktf-app';
import { tempFolder, writeFiles } from '../support/folders';
import { cdktfProject, start, succeeded, terraformEnv } from '../support/terraform';
import { describeWith, ROOT } from '../support/tools';

const MINUTES = 60_000;
const IGNORED = ['.git', 'node_modules', 'dist', '.tools', '.headwater', 'cdktf.out', 'test'];

const IMPORTS = {
  require: `const { App, TerraformStack } = require('cdktf');
    const { MaterializeProvider, PostgresConnection, PostgresSource, SourceTable, Subsource } = require('headwater');`,
  import: `import { App, TerraformStack } from 'cdktf';
    import { MaterializeProvider, PostgresConnection, PostgresSource, SourceTable, Subsource } from 'headwater';`,
};

const shop = (how: keyof typeof IMPORTS, form: 'Subsource' | 'SourceTable') => `${IMPORTS[how]}
  const app = new App();
  const stack = new TerraformStack(app, 'shop');
  new MaterializeProvider(stack, 'materialize', { sandbox: true, sandboxUpstreams: { 'db.test': 'upstream' } });
  const connection = new PostgresConnection(stack, 'pg', { host: 'db.test', database: 'shop', user: 'mz' });
  const source = new PostgresSource(stack, 'shop', { connection, publication: 'shop' });
  new ${form}(stack, 'customers', { source });
  app.synth();`;

// npm may need the machine's certificates, which jest's configuration keeps from other programs.
const npmEnv = () => ({
  ...Object.fromEntries(
    Object.entries(terraformEnv()).filter(([name]) => !/^npm_(package|lifecycle|config_local)/.test(name)),
  ),
  NODE_EXTRA_CA_CERTS: process.env.HEADWATER_TEST_CA_CERTS,
  npm_config_prefer_offline: 'true',
  npm_config_audit: 'false',
  npm_config_update_notifier: 'false',
});
const run = async (dir: string, program: string, ...args: string[]) =>
  succeeded(await start(program, args, dir, npmEnv()).done).stdout;

async function tarball() {
  const dir = tempFolder();
  // As the test run has built it. `npm pack` would build again, under the other suites' feet.
  const manifest = JSON.parse(readFileSync(join(ROOT, 'package.json'), 'utf8'));
  writeFiles(dir, { 'package.json': JSON.stringify({ ...manifest, scripts: {} }) });
  cpSync(join(ROOT, 'dist'), join(dir, 'dist'), { recursive: true });
  return join(dir, (await run(dir, 'npm', 'pack', '--silent')).trim());
}

async function gitUrl() {
  const dir = tempFolder();
  const isIgnored = (path: string) => IGNORED.includes(basename(path)) && join(ROOT, basename(path)) === path;
  cpSync(ROOT, dir, { recursive: true, filter: (path) => !isIgnored(path) });
  await run(dir, 'git', 'init', '--quiet');
  await run(dir, 'git', 'add', '.');
  await run(dir, 'git', '-c', 'user.name=test', '-c', 'user.email=test@example.com', 'commit', '-qm', 'Test');
  return `git+${pathToFileURL(dir)}`;
}

async function emptyProject(manifest: object, ...packages: string[]) {
  const dir = tempFolder({
    'package.json': JSON.stringify({ name: 'app', ...manifest }),
    'cdktf.json': CDKTF_JSON,
  });
  cpSync(join(ROOT, 'examples/shop/upstream'), join(dir, 'upstream'), { recursive: true });
  await run(dir, 'npm', 'install', ...packages);
  return dir;
}

/** Deploys subsources through `require`, and then tables through `import`. */
async function mainJob(dir: string, { terraform }: { terraform: boolean }) {
  const headwater = (...args: string[]) => run(dir, join(dir, 'node_modules/.bin/headwater'), ...args);
  writeFiles(dir, { 'main.js': shop('require', 'Subsource'), 'main.mjs': shop('import', 'SourceTable') });
  try {
    expect(await headwater('apply', '--auto-approve')).toContain('4 added');
    expect(await headwater('plan', '--app', 'node main.mjs')).toContain('No changes.');
    if (!terraform) return;
    const applied = await cdktfProject('terraform', {}, dir).run([
      'apply',
      '--auto-approve',
      '--app',
      'node main.mjs',
    ]);
    expect(succeeded(applied).text).toContain('3 added');
    expect(applied.text).not.toContain('CREATE');
  } finally {
    await stopSharedSandbox(dir);
  }
}

describeWith(['terraform', 'cdktf'], 'installed outside the checkout', () => {
  test(
    'from the tarball, with cdktf and then with cdktn as the manual has it',
    async () => {
      const packed = await tarball();
      await mainJob(await emptyProject({}, packed), { terraform: true });

      const manual = /```json\n(.*?cdktn.*?)```/s.exec(readFileSync(join(ROOT, 'docs/cdktf.md'), 'utf8'))[1];
      const dir = await emptyProject(JSON.parse(manual), packed);
      expect(await run(dir, 'node', '-p', "require('cdktf/package.json').name")).toBe('cdktn\n');
      await mainJob(dir, { terraform: false });
    },
    5 * MINUTES,
  );

  test(
    'from a git URL',
    async () => mainJob(await emptyProject({}, await gitUrl()), { terraform: false }),
    6 * MINUTES,
  );
});
