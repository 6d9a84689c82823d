import { type ApplyResult, converge } from '../../core/apply/apply';
import type { RunOptions } from '../../core/apply/events';
import type { Catalog } from '../../core/catalog/catalog';
import { readCatalog } from '../../core/catalog/read';
import type { LiveExport } from '../../core/catalog/live';
import { HeadwaterError, messageOf } from '../../core/errors';
import { formatName, isObject, type Name, sameName } from '../../core/model';
import {
  checkPermitted,
  consentFor,
  GUARDED,
  isAllowed,
  missingConsent,
} from '../../core/plan/checks/consent';
import { type CutoverMethod, type CutoverPhase, planCutover } from '../../core/plan/strategies/cutover';
import { copiesDropped } from '../../core/plan/strategies/cutover/abort';
import type { Hazard, HazardType, Plan, Scope } from '../../core/plan/plan-types';
import { parseName } from '../../core/sql';
import { type PlanOptions, withServer } from '../plan/plan';

export interface CutoverOptions extends PlanOptions, RunOptions, CutoverMethod {
  readonly phase: CutoverPhase;
  /** As SQL names. With none, every source that loses nothing by it. */
  readonly sources: readonly string[];
  readonly dryRun?: boolean;
  readonly onPlan?: (plan: Plan, missing: readonly Hazard[]) => void;
}

/** A cutover is made for the readers' sake, so here an interruption needs consent too. */
const CUTOVER_GUARDED: readonly HazardType[] = [...GUARDED, 'interrupts'];

/** Makes real tables of subsources, or ends a cutover that did. A project is optional. */
export function cutover(options: CutoverOptions): Promise<ApplyResult> {
  return withServer(options, async ({ session, allow: given, declared }) => {
    const names = new Set(declared?.project.resources.filter(isObject).map(({ name }) => formatName(name)));
    const scope: Scope = { declared: (name) => names.has(formatName(name)), newColumns: options.newColumns };
    const catalog = await readCatalog(session);
    const sources = options.sources.map((text) => wholeName(text, catalog));
    const { phase, verify, newSource = !consentsToMixing(sources, catalog, given) } = options;
    const planOn = (now: Catalog, current: Scope): Plan =>
      planCutover(phase, sources, now, current, { newSource, verify });

    const plan = planOn(catalog, scope);
    const allow = [...given, ...(phase === 'abort' ? copiesDropped(plan, catalog).map(consentFor) : [])];
    options.onPlan?.(plan, missingConsent(plan, allow, CUTOVER_GUARDED));
    if (options.dryRun) return { plan, steps: [] };
    checkPermitted(plan, allow, CUTOVER_GUARDED);
    const planNow = async (current: Scope): Promise<Plan> => planOn(await readCatalog(session), current);
    return converge(session, planNow, { ...options, scope, allow, guarded: CUTOVER_GUARDED, expect: plan });
  });
}

/** Consent to `mixed-syntax` for an export of these sources asks for tables on the old source. */
function consentsToMixing(sources: readonly Name[], catalog: Catalog, allow: readonly string[]): boolean {
  const isChosen = ({ name, source }: LiveExport): boolean =>
    sources.length === 0 || sources.some((chosen) => sameName(chosen, source) || sameName(chosen, name));
  return [...catalog.named()].some(
    (live) =>
      live.kind === 'export' &&
      isChosen(live) &&
      isAllowed(allow, { type: 'mixed-syntax', object: formatName(live.name) }),
  );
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
