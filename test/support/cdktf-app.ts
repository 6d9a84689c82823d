import { mkdirSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { tempFolder } from './folders';
import { ROOT } from './tools';

export const CDKTF_JSON = JSON.stringify({
  language: 'typescript',
  app: 'node main.js',
  projectId: 'test',
  sendCrashReports: 'false',
});

/** The `main.js` of an app with one stack, `main`. In `body`, the package is `h`. */
export const app = (body: string) => `
  const { App, TerraformStack } = require('cdktf');
  const h = require('headwater');
  const app = new App();
  const stack = new TerraformStack(app, 'main');
  new h.MaterializeProvider(stack, 'materialize', {});
  ${body}
  app.synth();`;

/** A cdktf project that runs `main.js`, and finds this checkout as `headwater`. */
export function appFolder(files: Record<string, string> = {}) {
  const dir = tempFolder({ 'cdktf.json': CDKTF_JSON, 'package.json': '{"name": "app"}', ...files });
  mkdirSync(join(dir, 'node_modules'));
  symlinkSync(ROOT, join(dir, 'node_modules', 'headwater'));
  for (const name of ['cdktf', 'constructs', '@cdktf'])
    symlinkSync(join(ROOT, 'node_modules', name), join(dir, 'node_modules', name));
  return dir;
}
