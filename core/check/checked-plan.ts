import type { Catalog } from '../catalog/catalog';
import type { Session } from '../client/session';
import type { Project } from '../model';
import { plan } from '../plan/plan';
import type { Plan, Scope } from '../plan/plan-types';
import { type Checked, type CheckOptions, checkQueries } from './check';
import { compareSeeds } from './seed-rows';

/** Plans, has the server check what would change, and plans again with what it found. It sends no DDL. */
export async function checkedPlan(
  session: Session,
  project: Project,
  catalog: Catalog,
  scope: Scope = {},
  options: CheckOptions = {},
): Promise<Plan> {
  const first = plan(project, catalog, scope);
  if (options.check === false) return first;
  const checked = await checkQueries(session, { project, catalog, scope, plan: first }, options);
  const { replacements } = checked;
  const rows = await compareSeeds(session, scope.seeds ?? [], catalog, first);
  const hasFindings = replacements.size + rows.length > 0;
  const findings = { replacements, rows };
  return withChecked(hasFindings ? plan(project, catalog, { ...scope, findings }) : first, checked);
}

/** The plan, with what the check has to tell its reader. */
export function withChecked(planned: Plan, { columnChanges, notes }: Omit<Checked, 'replacements'>): Plan {
  return {
    ...planned,
    notes: [...planned.notes, ...notes],
    ...(columnChanges.length > 0 && { columnChanges }),
  };
}
