import { mkdirSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { headwater } from '../support/cli';
import { tempFolder } from '../support/folders';
import { terraformEnv } from '../support/terraform';
import { ROOT } from '../support/tools';

/** The path of a project that is not there yet, below a folder where `npm install` has run. */
export function projectFolder(name = 'shop') {
  const parent = tempFolder();
  mkdirSync(join(parent, 'node_modules'));
  symlinkSync(ROOT, join(parent, 'node_modules/headwater'));
  for (const one of ['cdktf', 'constructs'])
    symlinkSync(join(ROOT, 'node_modules', one), join(parent, 'node_modules', one));
  return join(parent, name);
}

/** Runs a command that must succeed. */
export async function succeed(args: string[], { withTerraform = false, cwd = ROOT } = {}) {
  const outcome = await headwater(cwd, args, { env: withTerraform ? terraformEnv() : {} });
  if (outcome.code !== 0) throw new Error(`exit code ${outcome.code}:\n${outcome.stdout}${outcome.stderr}`);
  return outcome;
}

export async function planOf(dir: string, url: string, kind: string) {
  const args = ['plan', '--json', '--project-dir', dir, '--url', url];
  return JSON.parse((await succeed(args, { withTerraform: kind === 'hcl' })).stdout);
}

export async function rewrite(dir: string, url: string, kind: string, more: string[] = []) {
  const args = ['migrate', 'rewrite', '--json', '--project-dir', dir, '--url', url, ...more];
  return JSON.parse((await succeed(args, { withTerraform: kind === 'hcl' })).stdout);
}

/** An app of the constructs that `migrate rewrite` prints. */
export const appAround = (code: string) => `
  import { App, TerraformStack } from 'cdktf';
  import { MaterializeProvider } from 'headwater';
  const app = new App();
  const stack = new TerraformStack(app, 'shop');
  new MaterializeProvider(stack, 'materialize', {});
  ${code}
  app.synth();`;
