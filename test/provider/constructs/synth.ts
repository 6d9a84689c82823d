import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { App, LocalBackend, TerraformStack } from 'cdktf';
import { MaterializeProvider, type MaterializeProviderProps } from '../../../index';
import { tempFolder } from '../../support/folders';

/** Synthesizes a stack named `s`. `resources` has each one's attributes by address. */
export function synth(
  build: (stack: TerraformStack) => unknown,
  provider: MaterializeProviderProps | null = { sandbox: true },
  outdir = tempFolder(),
) {
  const app = new App({ outdir });
  const stack = new TerraformStack(app, 's');
  new LocalBackend(stack, { path: 'terraform.tfstate' });
  if (provider) new MaterializeProvider(stack, 'materialize', provider);
  build(stack);
  app.synth();
  const folder = join(app.outdir, 'stacks/s');
  const text = readFileSync(join(folder, 'cdk.tf.json'), 'utf8');
  const json = JSON.parse(text, (key, value) => (key === '//' ? undefined : value));
  const entries = Object.entries(json.resource ?? {}).flatMap(([type, byName]) =>
    Object.entries(byName).map(([name, attributes]) => [`${type}.${name}`, attributes]),
  );
  return {
    folder,
    text,
    json,
    resources: Object.fromEntries(entries),
    provider: json.provider?.materialize[0],
  };
}
