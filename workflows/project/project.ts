import { existsSync, readdirSync } from 'node:fs';
import { join, resolve } from 'node:path';
import type { ReadOptions } from '../../core/apply/apply';
import { readCatalog } from '../../core/catalog/read';
import type { Session } from '../../core/client/session';
import { HeadwaterError } from '../../core/errors';
import type { Project } from '../../core/model';
import type { Note, Scope } from '../../core/plan/plan-types';
import type { LoadedStack } from '../../provider/stack';
import type { DbtOptions } from '../dbt/workspace';
import { readManagedElsewhere } from './ownership';
import { fromProviderBlock, type TargetSettings } from './target';

export type ProjectKind = 'cdktf' | 'hcl' | 'dbt';

export interface ProjectOptions extends DbtOptions {
  readonly projectDir: string;
  /** For cdktf: the stack, where there are several, and a command to run in place of the app's. */
  readonly stack?: string;
  readonly app?: string;
  /** The alias of a provider block, where a stack's resources use several. */
  readonly provider?: string;
}

/** What a project declares, and what its front end adds to a plan. */
export interface Declared extends ReadOptions {
  readonly project: Project;
  readonly scope: Scope;
  /** Consent that the front end gives for what it can restore itself. */
  readonly allow: readonly string[];
  readonly notes: readonly Note[];
  /** Work that is not DDL, such as loading a seed's rows: described here, and done by `finish` after the steps. */
  readonly pending: readonly string[];
  finish(): Promise<void>;
}

/** A project of any kind, loaded as far as it can be without a server. */
export interface OpenProject {
  readonly kind: ProjectKind;
  readonly settings: TargetSettings;
  /** Terraform tracks its resources, so changes are Terraform's to make. */
  readonly hasTerraformState: boolean;
  /** Absent for dbt. */
  readonly stack?: LoadedStack;
  declare(session: Session, allow: readonly string[]): Promise<Declared>;
}

export function projectKind(dir: string): ProjectKind | undefined {
  if (!existsSync(dir)) throw new HeadwaterError(`There is no folder ${dir}. Check --project-dir.`);
  if (existsSync(join(dir, 'cdktf.json'))) return 'cdktf';
  if (existsSync(join(dir, 'dbt_project.yml'))) return 'dbt';
  return readdirSync(dir).some((file) => /\.tf(\.json)?$/.test(file)) ? 'hcl' : undefined;
}

export async function openProject(options: ProjectOptions): Promise<OpenProject> {
  const opened = await openFrontEnd(options);
  const managedElsewhere = await readManagedElsewhere(options.projectDir);
  if (!managedElsewhere) return opened;
  return {
    ...opened,
    async declare(...given) {
      const declared = await opened.declare(...given);
      return { ...declared, scope: { managedElsewhere, ...declared.scope } };
    },
  };
}

async function openFrontEnd(options: ProjectOptions): Promise<OpenProject> {
  const dir = resolve(options.projectDir);
  const kind = projectKind(dir);
  if (kind === 'dbt') {
    const { openDbtProject } = await import('../dbt/project.js');
    // Stdout is for the plan alone.
    return openDbtProject(options, {
      info: console.error,
      warn: (message) => console.error(`Warning: ${message}`),
    });
  }
  if (kind === 'cdktf' || kind === 'hcl') {
    const { loadCdktfProject, loadHclProject } = await import('../../provider/stack/index.js');
    return fromStack(
      kind,
      await (kind === 'cdktf' ? loadCdktfProject(dir, options) : loadHclProject(dir, options.provider)),
    );
  }
  throw new HeadwaterError(
    `${dir} holds no cdktf.json, *.tf or dbt_project.yml. Name the project's folder with --project-dir.`,
  );
}

function fromStack(kind: ProjectKind, stack: LoadedStack): OpenProject {
  const { project, projectOn, settings, hasState, others, otherAliases } = stack;
  const notes = others.map((object): Note => ({
    code: 'terraform-only',
    object,
    message: 'Only Terraform applies this.',
  }));
  // Another provider block may reach the same server, and what it declares is not known here.
  const scope: Scope = otherAliases.length > 0 ? { managedElsewhere: () => true } : {};
  for (const alias of otherAliases) {
    const message = `Its resources are not in this plan, so nothing is reported as undeclared or pruned. Plan them with --provider ${alias}.`;
    notes.push({ code: 'terraform-only', object: `provider ${alias}`, message });
  }
  return {
    kind,
    settings: fromProviderBlock(settings),
    hasTerraformState: hasState,
    stack,
    declare: async (session) => ({
      project: projectOn ? projectOn(await readCatalog(session)) : project,
      scope,
      allow: [],
      notes,
      pending: [],
      finish: () => Promise.resolve(),
    }),
  };
}
