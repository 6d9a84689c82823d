import { type Catalog, HeadwaterError, planLive, type Resource, type Session } from '../../core';
import type { Emitted } from '../../core/emit';
import { openProject } from '../project/project';
import type { ChosenTarget } from '../project/target';
import { appDependencies, installSteps, projectName } from './files';

/** The server that is imported. */
export interface Origin {
  readonly chosen: ChosenTarget;
  readonly session: Session;
  readonly catalog: Catalog;
}

/** A project that is ready to be written. */
export interface Draft extends Emitted {
  /** Call it once the files are there. `kept` are those that were there before. */
  finish(
    kept: readonly string[],
  ): Promise<{ readonly setUp: readonly string[]; readonly warnings: readonly string[] }>;
}

export async function draftStack(
  to: 'cdktf' | 'hcl',
  dir: string,
  resources: readonly Resource[],
  { chosen, catalog }: Origin,
  name = projectName(dir),
): Promise<Draft> {
  const { Outline, emitCdktf, emitHcl } = await import('../../provider/emit/index.js');
  const { host, port, user, ssl } = chosen.target;
  const server = chosen.isSandbox ? {} : { host, port, username: user, sslmode: ssl.mode };
  const choices = { name, provider: { ...server, database: catalog.session.database } };
  const outline = new Outline(resources, catalog, to);
  const { files, leftOut } =
    to === 'hcl'
      ? emitHcl(outline, choices)
      : emitCdktf(outline, { ...choices, dependencies: appDependencies(dir) });
  return {
    files,
    leftOut,
    async finish(kept) {
      if (to === 'cdktf') return { setUp: installSteps({ dir, kept }), warnings: [] };
      (await import('../../provider/install/index.js')).installProvider(dir);
      return { setUp: ['terraform init'], warnings: [] };
    },
  };
}

export async function draftModels(
  dir: string,
  resources: readonly Resource[],
  { chosen, catalog, session }: Origin,
  name = projectName(dir),
): Promise<Draft> {
  const { asTemplate, emitDbt } = await import('../../adapter/emit/index.js');
  const { host, port, user, ssl } = chosen.target;
  const password = "{{ env_var('MZ_PASSWORD', '') }}";
  const output = chosen.isSandbox
    ? {}
    : { host: asTemplate(host), port, user: asTemplate(user), password, sslmode: ssl.mode };
  const choices = { name, database: catalog.session.database, target: 'imported', output };
  return {
    ...emitDbt(resources, choices, catalog),
    finish: async () => ({ setUp: [], warnings: await changesOf(dir, session) }),
  };
}

/** What a model means shows only when it is compiled, so the new project is held to the server. */
async function changesOf(projectDir: string, session: Session): Promise<string[]> {
  try {
    const declared = await (await openProject({ projectDir })).declare(session, []);
    const { plan } = await planLive(session, declared.project, declared.scope, { check: false });
    const names = [...new Set(plan.steps.map(({ name }) => name))];
    return names.length === 0
      ? []
      : [`The models do not quite match ${names.join(', ')}. Read the plan before you run them.`];
  } catch (error) {
    if (!(error instanceof HeadwaterError)) throw error;
    return [`The project needs an edit before it can be planned:\n${error.message}`];
  }
}
