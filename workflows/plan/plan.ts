import { apply, type ApplyResult, planLive } from '../../core/apply/apply';
import type { RunOptions } from '../../core/apply/events';
import { type Session, withSession } from '../../core/client/session';
import { describeTarget } from '../../core/client/target';
import { RefusedError } from '../../core/errors';
import { isObject, type Resource, sameName } from '../../core/model';
import { checkPermitted, missingConsent } from '../../core/plan/checks/consent';
import { checkNotStale } from '../../core/plan/checks/fingerprint';
import type { Hazard, Plan, Scope } from '../../core/plan/plan-types';
import {
  type Declared,
  type OpenProject,
  openProject,
  projectKind,
  type ProjectOptions,
} from '../project/project';
import { itemsToReplace } from './replace';
import type { SavedPlan } from './saved-plan';
import { type ChosenTarget, chooseTarget, type TargetFlags } from '../project/target';

export interface PlanOptions extends ProjectOptions, TargetFlags, Pick<RunOptions, 'onEvent'> {
  readonly allow?: readonly string[];
  readonly prune?: boolean;
  /** A replaced table takes in the columns that its upstream has gained. */
  readonly newColumns?: boolean;
  /** Declared items to build again although they do not differ, as SQL names. */
  readonly replace?: readonly string[];
  /** Called once the target is known, before anything is sent to it. */
  readonly onTarget?: (announcement: string) => void;
}

export interface ProjectPlan {
  readonly plan: Plan;
  /** Work after the steps that is not DDL. */
  readonly pending: readonly string[];
  readonly missingConsent: readonly Hazard[];
  /** Names the server in a saved plan. */
  readonly target: string;
}

export interface ApplyProjectOptions extends PlanOptions, RunOptions {
  readonly saved?: SavedPlan;
  /** Sees the plan before it is checked for consent. */
  readonly onPlan?: (preview: ProjectPlan) => void;
  /** Has the last word on a plan that may run. */
  readonly approve?: () => Promise<boolean>;
}

/** A project, a connection to its target, and all the consent that was given. */
export interface Connected {
  readonly opened: OpenProject;
  readonly chosen: ChosenTarget;
  readonly session: Session;
  readonly declared: Declared;
  readonly scope: Scope;
  readonly allow: readonly string[];
}

export async function withProject<T>(
  options: PlanOptions,
  use: (connected: Connected) => Promise<T>,
): Promise<T> {
  const opened = await openProject(options);
  const chosen = await chooseTarget(options, opened.settings);
  options.onTarget?.(chosen.announcement);
  return withSession(chosen.target, async (session) => {
    const given = [...chosen.allow, ...(options.allow ?? [])];
    const declared = await opened.declare(session, given);
    const force = [
      ...(declared.scope.force ?? []),
      ...itemsToReplace(options.replace ?? [], declared.project),
    ];
    const scope = { ...declared.scope, prune: options.prune, newColumns: options.newColumns, force };
    return use({ opened, chosen, session, declared, scope, allow: [...given, ...declared.allow] });
  });
}

/** For commands that need only a server, and make use of a project if the folder holds one. */
export async function withServer<T>(
  options: PlanOptions,
  use: (connected: Pick<Connected, 'chosen' | 'session' | 'allow'> & Partial<Connected>) => Promise<T>,
): Promise<T> {
  if (projectKind(options.projectDir)) return withProject(options, use);
  const chosen = await chooseTarget(options, { projectDir: options.projectDir });
  options.onTarget?.(chosen.announcement);
  return withSession(chosen.target, (session) =>
    use({ chosen, session, allow: [...chosen.allow, ...(options.allow ?? [])] }),
  );
}

async function preview(
  { chosen, session, declared, scope, allow }: Connected,
  options?: PlanOptions,
): Promise<ProjectPlan> {
  const { plan } = await planLive(session, declared.project, scope, {
    ...options,
    justRead: declared.justRead,
  });
  return {
    plan: { ...plan, notes: [...plan.notes, ...declared.notes] },
    pending: declared.pending,
    missingConsent: missingConsent(plan, allow),
    target: chosen.isSandbox ? 'sandbox' : describeTarget(chosen.target).replace(/^.*@/s, ''),
  };
}

/** What an apply would do. It sends no DDL. */
export function planProject(options: PlanOptions): Promise<ProjectPlan> {
  return withProject(options, (connected) => preview(connected, options));
}

/** Gives nothing if the plan was not approved. */
export function applyProject(options: ApplyProjectOptions): Promise<ApplyResult | undefined> {
  return withProject(options, async (whole) => {
    const connected = whole.opened.hasTerraformState ? await leaveToTerraform(whole) : whole;
    const { session, declared, scope, allow } = connected;
    const shown = await preview(connected, options);
    const { saved } = options;
    if (saved && saved.request.target !== shown.target) {
      throw new RefusedError(
        `The plan was made for ${saved.request.target}, not ${shown.target}, so it was not applied. Plan again.`,
      );
    }
    const steps = shown.plan.steps.filter(({ rows }) => !rows || saved?.hasSeedRows);
    if (saved) checkNotStale(saved, { ...shown.plan, steps });
    options.onPlan?.(shown);
    checkPermitted(shown.plan, allow);
    const hasWork = shown.plan.steps.length + shown.pending.length > 0;
    if (hasWork && options.approve && !(await options.approve())) return undefined;

    const result =
      shown.plan.steps.length > 0
        ? await apply(session, declared.project, { ...options, scope, allow, expect: shown.plan })
        : { steps: [] };
    await declared.finish();
    return { plan: shown.plan, steps: result.steps };
  });
}

/** Where Terraform has state, all that is left to us is what it cannot do: pruning, and replacing with no gap. */
async function leaveToTerraform(connected: Connected): Promise<Connected> {
  const { opened, scope } = connected;
  const { prune, force = [] } = scope;
  if (!prune && force.length === 0 && (await preview(connected)).plan.steps.length > 0) {
    const command = opened.kind === 'cdktf' ? 'cdktf apply' : 'terraform apply';
    throw new RefusedError(
      `Terraform has state for this stack, so apply its changes with \`${command}\`. Here, \`headwater apply\` only does --prune and --replace.`,
    );
  }
  const select = (resource: Resource): boolean =>
    isObject(resource) && force.some((name) => sameName(name, resource.name));
  return { ...connected, scope: { ...scope, select } };
}
