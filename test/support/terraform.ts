import { spawn } from 'node:child_process';
import { cpSync, existsSync, readFileSync } from 'node:fs';
import { delimiter, dirname, join } from 'node:path';
import { stripVTControlCharacters } from 'node:util';
import { installIntoMirror, installProvider, PROVIDER_SOURCE } from '../../provider/install';
import { appFolder } from './cdktf-app';
import { tempFolder, writeFiles } from './folders';
import { QUIET_ENV, ROOT, toolPath } from './tools';

export type Binary = 'terraform' | 'tofu';
export type Env = Record<string, string | undefined>;

export interface Outcome {
  code: number | null;
  /** Both streams, as the user sees them. */
  output: string;
  stdout: string;
  /** The output on one line, since Terraform wraps its messages. */
  text: string;
}

let cliConfig: string | undefined;

/** A CLI configuration with nothing but a filesystem mirror, so that no registry is asked. */
function mirrorConfig() {
  if (cliConfig) return cliConfig;
  const mirror = tempFolder();
  const plugins = join(ROOT, '.tools/conda/plugins/registry.terraform.io');
  for (const host of ['registry.terraform.io', 'registry.opentofu.org'])
    cpSync(plugins, join(mirror, host), { recursive: true });
  installIntoMirror(mirror);
  const config = `provider_installation {\n  filesystem_mirror { path = ${JSON.stringify(mirror)} }\n}\n`;
  return (cliConfig = join(tempFolder({ 'cli.tfrc': config }), 'cli.tfrc'));
}

/** The environment of a Terraform that knows nothing of the person who runs the tests. */
export function terraformEnv(binary: Binary = 'terraform'): Env {
  const inherited = Object.entries(process.env).filter(([name]) => !/^(MZ|TF|HEADWATER|CDKTF)_/.test(name));
  return {
    ...Object.fromEntries(inherited),
    ...QUIET_ENV,
    PATH: [dirname(process.execPath), process.env.PATH, dirname(toolPath(binary))].join(delimiter),
    TERRAFORM_BINARY_NAME: toolPath(binary),
    TF_CLI_CONFIG_FILE: mirrorConfig(),
    TF_IN_AUTOMATION: '1',
    // `providers lock` ignores the mirror. Should cdktf ever run it, it fails here and not at a registry.
    TF_CLI_ARGS_providers_lock: `-fs-mirror=${dirname(mirrorConfig())}`,
  };
}

/** Starts a program in a process group of its own, which `signal` reaches as a terminal's Ctrl-C would. */
export function start(program: string, args: string[], cwd: string, env: Env) {
  const child = spawn(program, args, { cwd, env, detached: true, stdio: ['ignore', 'pipe', 'pipe'] });
  let output = '';
  let stdout = '';
  child.stdout.setEncoding('utf8').on('data', (chunk) => ((output += chunk), (stdout += chunk)));
  child.stderr.setEncoding('utf8').on('data', (chunk) => (output += chunk));
  const done = new Promise<Outcome>((resolve, reject) => {
    child.on('error', reject);
    child.on('close', (code) => {
      const plain = stripVTControlCharacters(output);
      resolve({ code, output: plain, stdout, text: plain.replace(/[\s│╷╵]+/g, ' ') });
    });
  });
  return { done, output: () => output, signal: (name: NodeJS.Signals) => process.kill(-child.pid!, name) };
}

export function succeeded(outcome: Outcome) {
  if (outcome.code !== 0) throw new Error(`exit code ${outcome.code}:\n${outcome.output}`);
  return outcome;
}

export function failed(outcome: Outcome) {
  if (outcome.code === 0) throw new Error(`expected a failure:\n${outcome.output}`);
  return outcome;
}

/** The provider's settings for the server at `url`, as the environment gives them. */
export function serverEnv(url: string): Env {
  const { hostname, port, username } = new URL(url);
  return { MZ_HOST: hostname, MZ_PORT: port, MZ_USERNAME: username, MZ_SSLMODE: 'disable' };
}

export const REQUIRED_PROVIDERS = `
terraform {
  required_providers {
    materialize = { source = "${PROVIDER_SOURCE}" }
  }
}
`;

/** A folder of HCL with the provider installed, and the commands that tests run in it. */
export async function terraformProject(options: { binary?: Binary; url?: string; env?: Env; hcl?: string }) {
  const { binary = 'terraform', url, hcl = '' } = options;
  const dir = tempFolder({ 'versions.tf': REQUIRED_PROVIDERS, 'main.tf': hcl });
  installProvider(dir);
  const project = terraformIn(dir, binary, { ...(url ? serverEnv(url) : {}), ...options.env });
  succeeded(await project.run(['init']));
  return project;
}

export function terraformIn(dir: string, binary: Binary, projectEnv: Env = {}) {
  const launch = (args: string[], env: Env = {}) =>
    start(toolPath(binary), args, dir, {
      ...terraformEnv(binary),
      TF_CLI_ARGS: '-no-color',
      ...projectEnv,
      ...env,
    });
  const run = (args: string[], env?: Env) => launch(args, env).done;
  const state = () => {
    const path = join(dir, 'terraform.tfstate');
    return existsSync(path) ? JSON.parse(readFileSync(path, 'utf8')) : { resources: [] };
  };

  return {
    dir,
    launch,
    run,
    state,
    write: (hcl: string, file = 'main.tf') => writeFiles(dir, { [file]: hcl }),
    apply: async (args: string[] = [], env?: Env) =>
      succeeded(await run(['apply', '-auto-approve', ...args], env)),
    /** An apply that must fail. */
    refused: async (args: string[] = [], env?: Env) =>
      failed(await run(['apply', '-auto-approve', ...args], env)),

    /** `changes` has the action for each address that has one: `create`, `update`, `delete`, `import` or `move`. */
    async plan(args: string[] = [], env?: Env) {
      const { stdout } = succeeded(await run(['plan', '-json', ...args], env));
      const events = stdout.split('\n').flatMap((line) => (line ? [JSON.parse(line)] : []));
      const of = (type: string) => events.filter((event) => event.type === type);
      return {
        changes: Object.fromEntries(
          of('planned_change').map(({ change }) => [change.resource.addr, change.action]),
        ),
        warnings: of('diagnostic')
          .map(({ diagnostic }) => `${diagnostic.summary}\n${diagnostic.detail}`)
          .join('\n'),
      };
    },

    /** Fails with Terraform's own rendering of the plan, unless it is empty. */
    async expectEmptyPlan(env?: Env) {
      const outcome = succeeded(await run(['plan', '-detailed-exitcode'], env));
      expect(outcome.text).toContain('No changes.');
      return outcome;
    },

    /** The attributes in state, by address. */
    attributes(): Record<string, Record<string, unknown>> {
      const entries = state().resources.flatMap(({ mode, type, name, instances }) =>
        instances.map(({ index_key: key, attributes }) => [
          `${mode === 'data' ? 'data.' : ''}${type}.${name}${key === undefined ? '' : `[${JSON.stringify(key)}]`}`,
          attributes,
        ]),
      );
      return Object.fromEntries(entries);
    },
  };
}

export type TerraformProject = ReturnType<typeof terraformIn>;

/** A cdktf project as a user has it after `npm install`; `main.js` is its app. */
export function cdktfProject(binary: Binary, projectEnv: Env = {}, dir = appFolder()) {
  const env = {
    ...terraformEnv(binary),
    CI: '1',
    CDKTF_HOME: tempFolder(),
    TF_PLUGIN_CACHE_DIR: tempFolder(),
    ...projectEnv,
  };
  return {
    dir,
    write: (app: string) => writeFiles(dir, { 'main.js': app }),
    run: (args: string[], more: Env = {}) =>
      start(toolPath('cdktf'), [...args, '--no-color'], dir, { ...env, ...more }).done,
  };
}
