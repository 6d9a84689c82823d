import { resolve } from 'node:path';
import type { Reporter } from '../../adapter';
import { withSession } from '../../core/client/session';
import { openProject, projectKind, type ProjectOptions } from '../project/project';
import { chooseTarget, type TargetFlags } from '../project/target';
import type { DbtDeployOptions } from './dbt';
import { type Deployable, deployableStack } from './deployable';
import { Deployment, type DeploymentOptions } from './deployment';

export interface ConnectOptions extends DeploymentOptions, TargetFlags {
  /** In place of the name that the project gives its deploys. */
  readonly name?: string;
  readonly onTarget?: (announcement: string) => void;
}

export async function openDeployable(
  options: ProjectOptions & DbtDeployOptions,
  reporter: Reporter,
): Promise<Deployable> {
  if (projectKind(resolve(options.projectDir)) !== 'dbt')
    return deployableStack(await openProject(options), options.stack ?? 'stack');
  const { deployableDbt, deployWorkspace } = await import('./dbt.js');
  return deployableDbt(deployWorkspace(options, reporter), options);
}

export async function withDeployment<T>(
  project: Deployable,
  options: ConnectOptions,
  use: (deployment: Deployment) => Promise<T>,
): Promise<T> {
  const { name = project.name } = options;
  const chosen = await chooseTarget(options, project.settings);
  options.onTarget?.(chosen.announcement);
  const allow = [...chosen.allow, ...(options.allow ?? [])];
  return withSession(chosen.target, (session) =>
    use(new Deployment(session, { ...project, name }, { ...options, allow })),
  );
}
