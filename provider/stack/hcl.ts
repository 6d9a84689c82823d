import { existsSync, readFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { HeadwaterError } from '../../core/errors';
import { type LoadedStack, assemble } from './loaded-stack';
import { type State, parseState, readState, tracksOurs } from './state';
import { evaluateWithTerraform, findTerraform, terraform } from './terraform';
import { configurationIn } from './workspace';

const BACKEND = /^[^#\n]*(\bbackend\s+"\w+"|\bcloud\s*\{|"(backend|cloud)"\s*:)/m;

/** Loads a folder of Terraform configuration, which Terraform evaluates. Nothing in the folder or its state changes. */
export async function loadHclProject(dir: string, alias?: string): Promise<LoadedStack> {
  const folder = resolve(dir);
  const binary = findTerraform();
  if (binary === undefined) {
    throw new HeadwaterError(
      `Reading the HCL in ${folder} takes terraform or tofu. Put one on the PATH, or set TERRAFORM_BINARY_NAME.`,
    );
  }
  const data = resolve(folder, process.env.TF_DATA_DIR ?? '.terraform');
  const selected = join(data, 'environment');
  const workspace =
    process.env.TF_WORKSPACE ?? (existsSync(selected) ? readFileSync(selected, 'utf8').trim() : 'default');
  const initialized = existsSync(join(data, 'terraform.tfstate'));
  const local =
    workspace === 'default'
      ? 'terraform.tfstate'
      : join('terraform.tfstate.d', workspace, 'terraform.tfstate');
  const state = initialized ? await pullState(binary, folder) : readState(join(folder, local));
  const unasked = !initialized && configurationIn(folder).some((text) => BACKEND.test(text));
  return assemble(
    await evaluateWithTerraform({ binary, folder, state, workspace, alias }),
    folder,
    unasked || tracksOurs(state),
  );
}

async function pullState(binary: string, folder: string): Promise<State | undefined> {
  const text = await terraform(binary, ['state', 'pull', '-no-color'], folder);
  return text.trim() === '' ? undefined : parseState(JSON.parse(text), "The backend's state");
}
