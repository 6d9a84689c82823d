import { type ApplyResult, converge } from '../../core/apply/apply';
import type { RunOptions } from '../../core/apply/events';
import type { Catalog } from '../../core/catalog/catalog';
import { readCatalog } from '../../core/catalog/read';
import { HeadwaterError, messageOf } from '../../core/errors';
import { formatName, isObject, type Name } from '../../core/model';
import { checkPermitted, consentFor, GUARDED, missingConsent } from '../../core/plan/checks/consent';
import { type CutoverPhase, planCutover } from '../../core/plan/strategies/cutover';
import type { Hazard, HazardType, Plan, Scope } from '../../core/plan/plan-types';
import { isScratch } from '../../core/plan/scratch';
import { parseName } from '../../core/sql';
import { type PlanOptions, withServer } from '../plan/plan';

export interface CutoverOptions extends PlanOptions, RunOptions {
  readonly phase: CutoverPhase;
  /** As SQL names. With none, every source that loses nothing by it. */
  readonly sources: readonly string[];
  readonly dryRun?: boolean;
  readonly onPlan?: (plan: Plan, missing: readonly Hazard[]) => void;
}

/** A cutover is made for the readers' sake, so here an interruption needs consent too. */
const CUTOVER_GUARDED: readonly HazardType[] = [...GUARDED, 'interrupts'];

/** Makes real tables of subsources on the same source, or ends a cutover that did. A project is optional. */
export function cutover(options: CutoverOptions): Promise<ApplyResult> {
  return withServer(options, async ({ session, allow: given, declared }) => {
    const names = new Set(declared?.project.resources.filter(isObject).map(({ name }) => formatName(name)));
    const scope: Scope = { declared: (name) => names.has(formatName(name)) };
    const planOn = (catalog: Catalog, current: Scope): Plan =>
      planCutover(
        options.phase,
        options.sources.map((text) => wholeName(text, catalog)),
        catalog,
        current,
      );

    const catalog = await readCatalog(session);
    const plan = planOn(catalog, scope);
    const allow = [
      ...given,
      ...(options.phase === 'abort' ? copiesDropped(plan, catalog).map(consentFor) : []),
    ];
    options.onPlan?.(plan, missingConsent(plan, allow, CUTOVER_GUARDED));
    if (options.dryRun) return { plan, steps: [] };
    checkPermitted(plan, allow, CUTOVER_GUARDED);
    const planNow = async (current: Scope): Promise<Plan> => planOn(await readCatalog(session), current);
    return converge(session, planNow, { ...options, scope, allow, guarded: CUTOVER_GUARDED, expect: plan });
  });
}

/** A subsource went on ingesting while it was held, so the table that gives way to it takes no rows along. */
function copiesDropped({ steps }: Plan, catalog: Catalog): Hazard[] {
  const onOldSources = catalog.objects
    .filter((live) => live.kind === 'source' && live.syntax === 'legacy' && !live.primary)
    .flatMap(({ name }) => catalog.exportsOf(name))
    .filter(({ name }) => !isScratch(name));
  const names = new Set(onOldSources.map(({ name }) => formatName(name)));
  return steps
    .flatMap(({ hazards }) => hazards)
    .filter(({ type, object }) => type === 'drops-data' && names.has(object));
}

function wholeName(text: string, { session }: Catalog): Name {
  try {
    const parts = parseName(text);
    return [
      ...[session.database, session.searchPath[0] ?? 'public'].slice(0, Math.max(0, 3 - parts.length)),
      ...parts,
    ];
  } catch (error) {
    throw new HeadwaterError(
      `${text} is not the name of a source (${messageOf(error)}). Write it as in SQL.`,
    );
  }
}
