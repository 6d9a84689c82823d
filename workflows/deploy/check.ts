import type { Catalog } from '../../core/catalog/catalog';
import { type CheckOptions, checkQueries } from '../../core/check/check';
import { withChecked } from '../../core/check/checked-plan';
import type { Session } from '../../core/client/session';
import { formatName, isObject, type Name, sameName } from '../../core/model';
import { isAllowed } from '../../core/plan/checks/consent';
import type { Plan } from '../../core/plan/plan-types';
import type { StageRequest } from '../../core/plan/strategies/deploy/stage';

/** Has the server check a staging. A reader that the deploy does not take along cannot stop it, and gets a note. */
export async function checkStaging(
  session: Session,
  { project, scope, allow, waiting }: StageRequest,
  catalog: Catalog,
  plan: Plan,
  { onEvent }: CheckOptions,
): Promise<Plan> {
  const declared = new Set(project.resources.filter(isObject).map(({ name }) => formatName(name)));
  const comesAlong = (name: Name): boolean =>
    declared.has(formatName(name)) ||
    scope.declared?.(name) === true ||
    isAllowed(allow, { type: 'rebuilds-undeclared', object: formatName(name) });
  const staysBehind = (name: Name): boolean => !comesAlong(name) || waiting.some((it) => sameName(it, name));
  const options = { onEvent, staysBehind };
  return withChecked(plan, await checkQueries(session, { project, catalog, scope, plan }, options));
}
