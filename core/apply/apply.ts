import { type Catalog, readCatalog } from '../catalog/catalog';
import { ConnectionError, type Session } from '../client/session';
import { HeadwaterError } from '../errors';
import type { Project } from '../model';
import { checkPermitted } from '../plan/checks/consent';
import { checkNotStale, type EarlierPlan } from '../plan/checks/fingerprint';
import { plan } from '../plan/plan';
import type { HazardType, Plan, Scope, Step } from '../plan/plan-types';
import type { RunOptions } from './events';
import { Journal } from './journal';
import { withLease } from './lease';
import { isResumable, reconnect } from './resume';
import { runSteps, StepError } from './run-steps';

const MAX_BREAKS = 10;

export interface ApplyOptions extends RunOptions {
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

/** Reads the catalog and plans against it. It sends no DDL. */
export async function planLive(
  session: Session,
  project: Project,
  scope: Scope = {},
): Promise<{ plan: Plan; catalog: Catalog }> {
  const catalog = await readCatalog(session, [...project.resources, ...(scope.drop ?? [])]);
  return { plan: plan(project, catalog, scope), catalog };
}

/** Takes the server to the project. A refusal comes before any DDL, and a run that is killed can be run again. */
export function apply(session: Session, project: Project, options: ApplyOptions = {}): Promise<ApplyResult> {
  return converge(session, async (scope) => (await planLive(session, project, scope)).plan, options);
}

/**
 * Runs what `planNow` plans, under the lease. It is asked again whenever the rest must be planned afresh, as after a
 * broken connection: so a statement that got no answer is looked for in the catalog, and never just sent again.
 */
export async function converge(
  session: Session,
  planNow: (scope: Scope) => Promise<Plan>,
  options: ApplyOptions = {},
): Promise<ApplyResult> {
  const { allow = [], guarded, expect } = options;
  let scope = options.scope ?? {};
  const planChecked = async (expected?: EarlierPlan): Promise<Plan> => {
    const planned = await planNow(scope);
    if (expected) checkNotStale(expected, planned);
    checkPermitted(planned, allow, guarded);
    return planned;
  };

  // The lease is DDL too, so it is taken only for a plan that has steps and may run.
  const preview = await planChecked(expect);
  if (preview.steps.length === 0) return { plan: preview, steps: [] };

  const journal = new Journal(options.onEvent);
  const underLease = async (): Promise<ApplyResult> => {
    const tried = new Set<string>();
    for (;;) {
      const current = await planChecked(journal.plans.length === 0 ? expect : undefined);
      const identity = JSON.stringify(current.steps);
      if (tried.has(identity))
        throw new HeadwaterError(
          'The server keeps calling for the same steps. Run `headwater plan` to see them.',
        );
      tried.add(identity);
      journal.record({ type: 'planned', plan: current });
      try {
        if ((await runSteps(session, current.steps, { ...options, onEvent: journal.record })) === 'done')
          return { plan: journal.plans[0] ?? current, steps: journal.finished };
        scope = { ...scope, discardStaged: false };
      } catch (error) {
        scope = scopeAfter(error, scope, journal.finished);
      }
    }
  };

  for (let breaks = 0; ; breaks++) {
    try {
      return await withLease(session, options, underLease);
    } catch (error) {
      const resumable = breaks < MAX_BREAKS && journal.plans.every((begun) => isResumable(begun, scope));
      if (!(error instanceof ConnectionError && resumable)) throw error;
      journal.record({ type: 'reconnecting' });
      await reconnect(session, error, options);
    }
  }
}

/** Three failures have a way round, and all come before any name has moved. The rest end the run. */
function scopeAfter(error: unknown, scope: Scope, done: readonly Step[]): Scope {
  if (!(error instanceof StepError)) throw error;
  const { rebuilds, amends, name } = error.step;
  if (amends && error.reason.includes('replacement schema differs')) {
    return { ...scope, reshaped: [...(scope.reshaped ?? []), amends] };
  }
  if (rebuilds && scope.leaveFailingReaders) return { ...scope, leave: [...(scope.leave ?? []), rebuilds] };
  const builtByThisRun = done.some(
    (step) => step.name === name && (step.action === 'replace' || step.action === 'create'),
  );
  if (error.brokenExport && !builtByThisRun && !scope.discardStaged) return { ...scope, discardStaged: true };
  throw error;
}
