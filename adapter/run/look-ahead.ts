// A run may take several plans, with tests and hooks between them. All that can be planned at its start is judged then.
import { CheckError, checkPermitted, checkedPlan, plan } from '../../core';
import type { Session } from '../../core';
import { applyParts } from '../../core/apply/blame';
import type { CheckOptions } from '../../core/check/check';
import { ProjectError } from '../../core/errors';
import type { Node } from '../project/nodes';
import { hasContract } from '../resources/contract';
import type { DeclaredNode } from '../resources/declare';
import { accountability } from './apply-wave';
import { isBuilt } from './rollout';
import type { Rollout } from './rollout';

/** What can be declared without the server. Nothing if the run is one plan, which is judged as it is applied. */
export function knownAhead(rollout: Rollout, hasHooks: boolean): DeclaredNode[] {
  const known = rollout.nodes.filter(isBuilt).flatMap((node) => rollout.declareOffline(node) ?? []);
  const isOnePlan =
    !hasHooks && known.length === rollout.nodes.length && !known.some(({ node }) => hasContract(node));
  return isOnePlan ? [] : known;
}

/** Throws for missing consent or privileges. Says whether there may be anything to build. */
export function refuseAhead(rollout: Rollout, known: readonly DeclaredNode[]): boolean {
  if (known.length === 0) return false;
  const { project, scope, allow } = rollout.desiredState(known);
  try {
    const planned = plan(project, rollout.setting.catalog, { ...scope, assumeInputs: true });
    checkPermitted(planned, allow);
    return planned.steps.length > 0;
  } catch (error) {
    // A mistake fails the node that made it, when its turn comes.
    if (!(error instanceof ProjectError)) throw error;
    return true;
  }
}

/** The edits that the server would refuse, with why. Failing them now means that none is built whose readers cannot follow. */
export async function checkAhead(
  rollout: Rollout,
  session: Session,
  known: readonly DeclaredNode[],
  { onEvent }: CheckOptions,
): Promise<Map<Node, string>> {
  const declared = new Set<Node>(known.map(({ node }) => node));
  const unknown = new Set(rollout.nodes.filter((node) => isBuilt(node) && !declared.has(node)));
  const checkable = known.filter(
    ({ node }) =>
      unknown.size === 0 || ![...rollout.prerequisites.ancestorsOf(node)].some((it) => unknown.has(it)),
  );
  const check = async (left: readonly DeclaredNode[]): Promise<void> => {
    const { project, scope } = rollout.desiredState(left);
    const early = { ...scope, assumeInputs: true, leaveFailingReaders: unknown.size > 0, seeds: [] };
    await checkedPlan(session, project, rollout.setting.catalog, early, { onEvent }).catch(
      (error: unknown) => {
        if (error instanceof CheckError || !(error instanceof ProjectError)) throw error;
      },
    );
  };
  const parts = [...checkable, ...rollout.storedFailuresOf(checkable.map(({ node }) => node))];
  const { failures } = await applyParts(parts, check, accountability(rollout));
  return new Map([...failures].map(([{ node }, { message }]) => [node, message]));
}
