import { existsSync, readdirSync } from 'node:fs';
import { delimiter, dirname, join, resolve } from 'node:path';
import { z } from 'zod';
import { HeadwaterError, ProjectError } from '../../core/errors';
import { NeedsTerraform, type Synthesized, constructPath, evaluateLiterals, synthesized } from './literals';
import { type Evaluated, type LoadedStack, assemble } from './loaded-stack';
import { readJson, run, withScratch } from './run';
import { type State, readState, tracksOurs } from './state';
import { evaluateWithTerraform, findTerraform } from './terraform';

export interface CdktfOptions {
  /** Needed where several stacks use the provider. */
  readonly stack?: string;
  /** A command to run in place of the `app` of cdktf.json. */
  readonly app?: string;
  /** The alias of a provider block. Needed where the resources use several. */
  readonly provider?: string;
}

const configuration = z.object({
  app: z.string().min(1).optional(),
  context: z.record(z.string(), z.unknown()).default({}),
});

const manifest = z.object({
  stacks: z.record(
    z.string(),
    z.object({
      synthesizedStackPath: z.string(),
      annotations: z.array(z.object({ constructPath: z.string(), level: z.string(), message: z.string() })),
    }),
  ),
});

interface Stack {
  readonly name: string;
  readonly folder: string;
  readonly body: Synthesized;
}

/** Runs a cdktf app and loads one of its stacks. Terraform is needed only for what goes beyond literals and plain references. */
export function loadCdktfProject(dir: string, options: CdktfOptions = {}): Promise<LoadedStack> {
  const projectDir = resolve(dir);
  return withScratch(async (outdir) => {
    await synthesize(projectDir, outdir, options.app);
    const stack = choose(readStacks(outdir), options.stack);
    const { backend = {}, cloud } = stack.body.terraform;
    const path = backend.local?.path;
    const state =
      typeof path === 'string'
        ? readState(resolve(projectDir, 'cdktf.out', 'stacks', stack.name, path))
        : undefined;
    const isRemote = cloud !== undefined || Object.keys(backend).some((type) => type !== 'local');
    const { provider, ...evaluated } = await evaluate(stack, projectDir, state, options.provider);
    const loaded = assemble(
      { ...evaluated, provider: { ...provider, project_dir: provider.project_dir ?? projectDir } },
      stack.folder,
      isRemote || tracksOurs(state),
    );
    return { ...loaded, state };
  });
}

async function synthesize(projectDir: string, outdir: string, override: string | undefined): Promise<void> {
  const file = join(projectDir, 'cdktf.json');
  const { data } = configuration.safeParse(readJson(file));
  const app = override ?? data?.app;
  if (!data || app === undefined)
    throw new HeadwaterError(`${file} needs an "app": the command that runs it, such as "node main.js".`);
  const { ok, stdout, stderr } = await run(app, [], {
    cwd: projectDir,
    shell: true,
    env: {
      PATH: [join(projectDir, 'node_modules', '.bin'), process.env.PATH].join(delimiter),
      CDKTF_OUTDIR: outdir,
      CDKTF_CONTEXT_JSON: JSON.stringify(data.context),
      CDKTF_CONTINUE_SYNTH_ON_ERROR_ANNOTATIONS: 'true',
      SYNTH_HCL_OUTPUT: 'false',
    },
  });
  if (!ok) throw new HeadwaterError(`The app of ${file} (${app}) failed:\n${(stderr || stdout).trim()}`);
  if (!existsSync(join(outdir, 'manifest.json'))) {
    throw new HeadwaterError(
      `The app of ${file} (${app}) synthesized nothing. It must call app.synth(), and leave \`outdir\` unset.`,
    );
  }
}

function readStacks(outdir: string): Stack[] {
  const stacks = Object.entries(manifest.parse(readJson(join(outdir, 'manifest.json'))).stacks);
  const errors = stacks.flatMap(([, { annotations }]) =>
    annotations.filter(({ level }) => level === '@cdktf/error'),
  );
  if (errors.length > 0)
    throw new ProjectError(errors.map((error) => `${error.constructPath}: ${error.message}`));
  return stacks.map(([name, { synthesizedStackPath }]) => {
    const file = join(outdir, synthesizedStackPath);
    return { name, folder: dirname(file), body: synthesized.parse(readJson(file)) };
  });
}

function choose(stacks: readonly Stack[], wanted: string | undefined): Stack {
  const ours = stacks.filter(({ body }) => 'materialize' in body.provider);
  const [chosen, ...more] = ours.filter(({ name }) => name === (wanted ?? name));
  if (chosen && more.length === 0) return chosen;
  if (ours.length === 0) throw new HeadwaterError('No stack of this app has a MaterializeProvider. Add one.');
  const problem =
    wanted === undefined
      ? 'Several stacks have a MaterializeProvider'
      : `No stack ${wanted} has a MaterializeProvider`;
  throw new HeadwaterError(`${problem}. Choose with --stack: ${ours.map(({ name }) => name).join(', ')}.`);
}

async function evaluate(
  { body, folder }: Stack,
  projectDir: string,
  state: State | undefined,
  alias: string | undefined,
): Promise<Evaluated> {
  // The files that cdktf hands to Terraform unasked, the later ones winning.
  const names = readdirSync(projectDir).sort();
  const automatic = [
    ...names.filter((name) => name === 'terraform.tfvars'),
    ...names.filter((name) => name.endsWith('.auto.tfvars')),
  ];
  const variableFiles = automatic.map((name) => join(projectDir, name));
  try {
    return evaluateLiterals(body, variableFiles.length > 0, alias);
  } catch (error) {
    if (!(error instanceof NeedsTerraform)) throw error;
    const binary = findTerraform();
    if (binary === undefined)
      throw new ProjectError([
        `${error.message}, which only Terraform can evaluate. Put terraform or tofu on the PATH`,
      ]);
    const originOf = (address: string): string | undefined => {
      const [type = '', name = ''] = address.split('.');
      return constructPath(body.resource[type]?.[name]);
    };
    return evaluateWithTerraform({ binary, folder, state, variableFiles, originOf, alias });
  }
}
