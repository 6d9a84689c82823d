import type { Catalog } from '../catalog/catalog';
import { readCatalog } from '../catalog/read';
import type { CheckOptions } from '../check/check';
import { checkedPlan } from '../check/checked-plan';
import { withLimits } from '../client/limits';
import type { Session } from '../client/session';
import type { Project } from '../model';
import type { EarlierPlan } from '../plan/checks/fingerprint';
import type { HazardType, Plan, Scope, Step } from '../plan/plan-types';
import { Convergence } from './convergence';
import type { RunOptions } from './events';

export interface ReadOptions {
  /**
   * The catalog that the caller has just read, with no write since, which saves asking the server what has changed.
   * An apply only decides by it whether there is anything to do: its steps are planned on a fresh one.
   */
  readonly justRead?: Catalog;
}

export interface ApplyOptions extends RunOptions, ReadOptions {
  readonly scope?: Scope;
  /** Consent, as `HAZARD:NAME`. */
  readonly allow?: readonly string[];
  /** The hazards that need consent, where that is not the usual set. */
  readonly guarded?: readonly HazardType[];
  /** The plan that was approved or saved. If the server now calls for another, nothing runs. */
  readonly expect?: EarlierPlan;
}

export interface ApplyResult {
  /** The plan that the apply began with. */
  readonly plan: Plan;
  /** The steps that ran. They are the plan's, unless part of it was deferred or a reader was left. */
  readonly steps: readonly Step[];
}

/** Reads the catalog, plans against it, and has the server check the queries that change. It sends no DDL. */
export async function planLive(
  session: Session,
  project: Project,
  scope: Scope = {},
  options: CheckOptions & ReadOptions = {},
): Promise<{ plan: Plan; catalog: Catalog }> {
  const catalog =
    options.justRead ?? (await readCatalog(session, [...project.resources, ...(scope.drop ?? [])]));
  return { plan: await checkedPlan(session, project, catalog, scope, options), catalog };
}

/** Takes the server to the project. A refusal comes before any DDL, and a run that is killed can be run again. */
export function apply(session: Session, project: Project, options: ApplyOptions = {}): Promise<ApplyResult> {
  const unused = [options.justRead];
  const planNow = async (scope: Scope): Promise<Plan> =>
    (await planLive(session, project, scope, { ...options, justRead: unused.pop() })).plan;
  return converge(session, planNow, options);
}

/**
 * Runs what `planNow` plans, under the lease. It is asked again for what is left after every wait, just before a swap
 * and after a broken connection, so that no step rests on a catalog that may have changed. Each plan needs consent.
 */
export function converge(
  session: Session,
  planNow: (scope: Scope) => Promise<Plan>,
  options: ApplyOptions = {},
): Promise<ApplyResult> {
  return withLimits(options, () => new Convergence(session, planNow, options).run());
}
