import { spawnSync } from 'node:child_process';
import { join } from 'node:path';
import { ROOT } from '../../support/tools';

const node = (...args: string[]) => spawnSync(process.execPath, args, { cwd: ROOT, encoding: 'utf8' });

test('the plugin, which Terraform starts several times a run, loads neither cdktf nor the sandbox', () => {
  const { stdout } = node(
    '-p',
    "require('./dist/provider/plugin/provider'), Object.keys(require.cache).join('\\n')",
  );
  const loaded = stdout.split('\n');
  expect(loaded).toContain(join(ROOT, 'dist/provider/plugin/provider.js'));
  expect(
    loaded.filter((path) => /node_modules\/(@?cdktf|constructs|@electric-sql)\/|dist\/sandbox\//.test(path)),
  ).toEqual([]);
});

test('a start that only wants the schema loads no description of a resource', () => {
  const { stdout } = node('-p', "require('./dist/provider/plugin'), Object.keys(require.cache).join('\\n')");
  expect(stdout).toContain('protocol/server.js');
  expect(stdout).not.toMatch(/node_modules\/zod\/|schema\/kinds\//);
});

test('started by hand, it says how it is meant to be used', () => {
  const { status, stderr } = node('dist/cli/main.js', 'provider', 'serve');
  expect(stderr).toContain('Run `headwater provider install`, then `terraform init`.');
  expect(status).toBe(1);
});
