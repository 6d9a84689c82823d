import type { Session } from '../../core/client/session';
import { RefusedError } from '../../core/errors';
import type { Green } from '../../core/plan/strategies/deploy/green';
import type { StageRequest } from '../../core/plan/strategies/deploy/stage';
import type { OpenProject } from '../project/project';
import type { TargetSettings } from '../project/target';

export type Wanted = Pick<StageRequest, 'project' | 'scope' | 'waiting'>;

/** A project of any kind, as a deploy needs it. */
export interface Deployable {
  /** Tells this project's deploys from those of others in the database. */
  readonly name: string;
  readonly settings: TargetSettings;
  /** `green` is what is staged so far, which may be nothing. */
  declare(session: Session, green: Green, allow: readonly string[]): Promise<Wanted>;
  /** Throws if a test fails. */
  test(session: Session, green: Green): Promise<void>;
}

/** A stack has no tests of its own. */
export function deployableStack(opened: OpenProject, name: string): Deployable {
  return {
    name,
    settings: opened.settings,
    async declare(session, _green, allow) {
      if (opened.hasTerraformState) {
        throw new RefusedError(
          "Terraform has state for this stack, so its changes are Terraform's to make. Deploy models from a dbt project, or from a stack without state.",
        );
      }
      const { project, scope } = await opened.declare(session, allow);
      return { project, scope, waiting: [] };
    },
    test: () => Promise.resolve(),
  };
}
