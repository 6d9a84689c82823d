import { createHash } from 'node:crypto';
import { existsSync, readFileSync, readdirSync, statSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { NullProvider } from '@cdktf/provider-null/lib/provider';
import { Resource as NullResource } from '@cdktf/provider-null/lib/resource';
import { type ITerraformDependable, TerraformStack, dependable } from 'cdktf';
import { Construct } from 'constructs';
import { providerBlock } from '../schema';
import { STACK_TARGET_VARIABLE } from '../schema/provider-block';
import { hclFragment } from './hcl';
import { Inventory } from './inventory';
import { type MaterializeProvider, fromStack } from './provider';
import { reportAtSynth } from './report';
import { literally } from './tokens';

export interface ModelRunProps {
  /** The folder that holds `dbt_project.yml`, from where the app runs. */
  readonly projectDir: string;
  /** More arguments of `headwater run`, such as `['--select', 'tag:core']`. */
  readonly args?: readonly string[];
  /** Variables for the project's `env_var()`. Changing them does not run it again, so they may hold secrets. */
  readonly environment?: Readonly<Record<string, string>>;
  /** What to wait for. If omitted, every source and source table of the stack, and what holds or runs models. */
  readonly dependsOn?: readonly ITerraformDependable[];
  readonly provider?: MaterializeProvider;
}

const AWAITED = [
  'database',
  'schema',
  'cluster',
  'role',
  'secret',
  'connection',
  'source',
  'export',
  'webhook',
  'table',
];

/** What a run writes into the project, and what is not dbt's. */
const OUTPUT_FOLDERS = ['target', 'logs', 'node_modules', 'cdktf.out'];

/** Runs a dbt project against the stack's server after its sources, and again whenever its files change. */
export class ModelRun extends Construct implements ITerraformDependable {
  readonly #resource: NullResource;

  constructor(scope: Construct, id: string, props: ModelRunProps) {
    super(scope, id);
    const stack = TerraformStack.of(this);
    if (!stack.allProviders().some(({ terraformResourceType }) => terraformResourceType === 'null')) {
      new NullProvider(stack, 'headwater.null');
    }
    const found =
      typeof props.projectDir === 'string' && existsSync(join(props.projectDir, 'dbt_project.yml'));
    const inventory = Inventory.of(this, props.provider?.alias);
    reportAtSynth(stack, () => [
      ...(found
        ? []
        : [
            [
              this,
              `projectDir: there is no dbt_project.yml in ${props.projectDir}, seen from ${process.cwd()}`,
            ] as const,
          ]),
      ...(inventory.provider
        ? []
        : [[this, 'the stack has no MaterializeProvider to say where to run'] as const]),
    ]);
    this.#resource = found
      ? new Run(this, inventory, props, fingerprint(props.projectDir))
      : new NullResource(this, 'run');
  }

  get fqn(): string {
    return this.#resource.fqn;
  }
}

class Run extends NullResource {
  constructor(
    scope: Construct,
    private readonly inventory: Inventory,
    private readonly props: ModelRunProps,
    files: string,
  ) {
    super(scope, 'run', { triggers: { files, args: literally((props.args ?? []).join(' ')) } });
  }

  override toTerraform(): object {
    const { projectDir, args = [], environment, dependsOn } = this.props;
    const awaited = this.inventory.resources.filter(({ description }) => AWAITED.includes(description.kind));
    this.dependsOn =
      dependsOn?.map(dependable) ?? awaited.map(({ terraformAddress }) => terraformAddress).sort();
    const entry = join(dirname(require.resolve('headwater/package.json')), 'dist', 'cli', 'main.js');
    // Terraform runs the interpreter with the command as its last argument, so no shell sees any of this.
    const run = {
      interpreter: ['node', fromStack(this.cdktfStack, entry), 'run', ...args],
      command: `--project-dir=${fromStack(this.cdktfStack, projectDir)}`,
      environment: { ...environment, ...this.#target() },
    };
    this.addOverride('provisioner', [{ 'local-exec': literally(run) }]);
    return super.toTerraform() as object;
  }

  override toHclTerraform(): object {
    return hclFragment(this, this.toTerraform());
  }

  /** The provider block: what has an `MZ_*` variable in that, since Terraform may compute it, and the rest as JSON. */
  #target(): Record<string, unknown> {
    const settings = Object.entries(this.inventory.provider?.settings() ?? {});
    const variableOf = (name: string): string | undefined => providerBlock.block.attributes[name]?.env;
    const variables = settings.flatMap(([name, value]) =>
      [variableOf(name) ?? []].flat().map((variable) => [variable, value] as const),
    );
    const rest = Object.fromEntries(settings.filter(([name]) => variableOf(name) === undefined));
    return { ...Object.fromEntries(variables), [STACK_TARGET_VARIABLE]: JSON.stringify(rest) };
  }
}

function fingerprint(projectDir: string): string {
  const hash = createHash('sha256');
  const visit = (folder: string): void => {
    for (const name of readdirSync(join(projectDir, folder)).sort()) {
      const path = join(folder, name);
      const ignored =
        name.startsWith('.') ||
        (folder === '.' && (OUTPUT_FOLDERS.includes(name) || name.includes('.tfstate')));
      const entry = ignored ? undefined : statSync(join(projectDir, path), { throwIfNoEntry: false });
      if (entry?.isDirectory()) visit(path);
      if (entry?.isFile())
        hash.update(`${path}\0${entry.size}\0`).update(readFileSync(join(projectDir, path)));
    }
  };
  visit('.');
  return hash.digest('hex');
}
