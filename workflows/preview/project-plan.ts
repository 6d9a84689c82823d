import { planLive } from '../../core/apply/apply';
import { withSession } from '../../core/client/session';
import type { Target } from '../../core/client/target';
import { HeadwaterError } from '../../core/errors';
import type { Capture } from '../../sandbox/clone';
import type { OpenProject } from '../project/project';
import type { PlanOutcome } from './report';

/** What `headwater plan` would say, to the role that made the capture. The clone has no rows, so seeds' are left out. */
export function planOnClone(project: OpenProject, clone: Target, capture: Capture): Promise<PlanOutcome> {
  const { role, database, searchPath, cluster } = capture.session;
  const target = { ...clone, user: role, database, options: { search_path: searchPath, cluster } };
  return withSession(target, async (session) => {
    try {
      const declared = await project.declare(session, project.settings.allow ?? []);
      const { steps, notes } = (await planLive(session, declared.project, declared.scope, { check: false }))
        .plan;
      return { steps, notes: [...notes, ...declared.notes] };
    } catch (error) {
      if (error instanceof HeadwaterError) return { error: error.message };
      throw error;
    }
  });
}
