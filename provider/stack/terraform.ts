import { existsSync, writeFileSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { z } from 'zod';
import { HeadwaterError, ProjectError } from '../../core/errors';
import { PROVIDER_SOURCE } from '../install';
import { aliasesIn, chooseAlias, planModule } from './aliases';
import { readIgnored } from './ignored';
import { type Evaluated, isOurs } from './loaded-stack';
import { RECORD_VARIABLE, type Recorded, readRecords } from './records';
import { run, withScratch } from './run';
import { type State, withoutOurs } from './state';
import { mirror } from './workspace';

const planFile = z.object({
  configuration: z.object({ root_module: planModule }),
  resource_changes: z
    .array(
      z.object({
        address: z.string(),
        mode: z.string(),
        type: z.string(),
        change: z.object({ after: z.looseObject({ id: z.unknown().optional() }).nullish() }),
      }),
    )
    .default([]),
});

/** `TERRAFORM_BINARY_NAME`, as for cdktf, or else whichever of terraform and tofu is on the PATH. */
export function findTerraform(): string | undefined {
  const folders = (process.env.PATH ?? '').split(delimiter);
  const installed = (name: string): boolean => folders.some((folder) => existsSync(join(folder, name)));
  return process.env.TERRAFORM_BINARY_NAME || ['terraform', 'tofu'].find(installed);
}

export async function terraform(
  binary: string,
  args: readonly string[],
  cwd: string,
  env: NodeJS.ProcessEnv = {},
): Promise<string> {
  const { ok, stdout, stderr } = await run(binary, args, {
    cwd,
    env: { CHECKPOINT_DISABLE: '1', TF_IN_AUTOMATION: '1', ...env },
  });
  if (ok) return stdout;
  throw new HeadwaterError(
    `Terraform could not evaluate the project (${args[0] ?? ''}):\n${(stderr || stdout).trim()}`,
  );
}

export interface Evaluation {
  readonly binary: string;
  readonly folder: string;
  readonly state?: State;
  readonly workspace?: string;
  /** Of the provider block whose resources to take. */
  readonly alias?: string;
  readonly variableFiles?: readonly string[];
  /** Where a resource is declared, if there is a better name for it than its address. */
  readonly originOf?: (address: string) => string | undefined;
}

/** Has Terraform plan a mirror of the folder as if none of our resources existed, and reads what it sent the provider. */
export function evaluateWithTerraform({
  binary,
  folder,
  state,
  workspace,
  variableFiles = [],
  originOf,
  alias,
}: Evaluation): Promise<Evaluated> {
  return withScratch(async (scratch) => {
    const work = await mirror(folder, scratch);
    const [records, plan, stateFile] = [
      join(scratch, 'records'),
      join(scratch, 'plan'),
      join(scratch, 'state'),
    ];
    if (state) writeFileSync(stateFile, JSON.stringify(withoutOurs(state)));
    // Flags that the user keeps in the environment for `init` are about their backend.
    const env = {
      [RECORD_VARIABLE]: records,
      TF_DATA_DIR: '.terraform',
      TF_WORKSPACE: workspace,
      TF_CLI_ARGS_init: '',
    };
    const quiet = ['-input=false', '-no-color', '-lock=false'];
    const variables = variableFiles.map((file) => `-var-file=${file}`);
    await terraform(binary, ['init', ...quiet], work, env);
    await terraform(
      binary,
      ['plan', ...quiet, ...variables, '-refresh=false', `-state=${stateFile}`, `-out=${plan}`],
      work,
      env,
    );
    const { resource_changes, configuration } = planFile.parse(
      JSON.parse(await terraform(binary, ['show', '-json', plan], work, env)),
    );

    const recorded = readRecords(records);
    const managed = resource_changes.filter(({ mode, change }) => mode === 'managed' && change.after);
    const [aliases, ignored] = [new Map(aliasesIn(configuration.root_module)), await readIgnored(work)];
    const aliasAt = (address: string): string => aliases.get(withoutKeys(address)) ?? '';
    const everyAlias = managed.filter(({ type }) => isOurs(type));
    const chosen = chooseAlias(
      everyAlias.map(({ address }) => aliasAt(address)),
      alias,
    );
    const ours = everyAlias
      .filter(({ address }) => aliasAt(address) === chosen.alias)
      .map(({ type, address, change }) => {
        const record = recorded.get(String(change.after?.id));
        if (!record)
          throw new HeadwaterError(
            `${address} belongs to another provider. In its module, set the source of materialize to ${PROVIDER_SOURCE}.`,
          );
        return {
          type,
          origin: originOf?.(address) ?? address,
          record,
          ignored: ignored.get(withoutKeys(address)) ?? [],
        };
      });
    const [session, ...more] = new Set(ours.map(({ record }) => record.session));
    if (more.length > 0)
      throw new HeadwaterError(
        `The provider ${chosen.alias} has several instances, and a plan is for one server. Plan with Terraform.`,
      );
    const provider = session === undefined ? [...recorded.values()][0] : recorded.get(session);
    const problems = [
      ...unknownIn('provider "materialize"', provider),
      ...ours.flatMap(({ origin, record }) => unknownIn(origin, record)),
    ];
    if (problems.length > 0) throw new ProjectError(problems);
    return {
      provider: provider?.values ?? {},
      resources: ours.map(({ record, ...resource }) => ({ ...resource, values: record.values })),
      otherAliases: chosen.others,
      others: managed.filter(({ type }) => !isOurs(type)).map(({ address }) => address),
    };
  });
}

function withoutKeys(address: string): string {
  return address.replace(/\[(?:"(?:[^"\\]|\\.)*"|\d+)\]/g, '');
}

function unknownIn(origin: string, record: Recorded | undefined): string[] {
  const advice =
    'is known only when Terraform applies. Give it a literal or a variable, or plan with Terraform';
  return record?.unknown.map((attribute) => `${origin}: ${attribute} ${advice}`) ?? [];
}
