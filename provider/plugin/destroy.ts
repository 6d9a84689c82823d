import { ConsentError, formatName, HeadwaterError, isAllowed, isObject } from '../../core';
import { replacementHazards } from '../../core/plan/kinds/traits';
import type { Values } from '../schema';
import { keeping, removal } from './change';
import { claimOf } from './claims';
import { requireConsent } from './consent';
import type { ResourceContext } from './context';
import { declareState, type StackType, twinOf } from './declarations';
import { warning } from './diagnostics';
import type { Intent } from './intent';
import type { Planned } from './plan-change';
import { preview, stepsWarning, subjectOf } from './preview';

const GONE: Planned = { state: null, diagnostics: [] };

export async function planDestroy(
  stackType: StackType,
  prior: Values,
  context: ResourceContext | undefined,
): Promise<Planned> {
  if (!context) return GONE;
  const { type } = stackType;
  const declaration = declareState(stackType, prior);
  const subject = subjectOf(declaration[0], type.type);
  const catalog = await context.connection.snapshot(declaration);
  const claim = claimOf(type, prior);
  if (claim && !(await context.claims.destroy(claim))) {
    const detail = `${subject} is still declared, so only this entry of the state goes.`;
    return {
      state: null,
      diagnostics: [warning('Nothing is dropped', detail)],
      intent: { keepsObject: true },
    };
  }

  const previewed = preview(removal(type, declaration, catalog), catalog, context);
  if (previewed instanceof HeadwaterError) {
    const detail = `If they are destroyed too, this one follows them. For now, ${previewed.message}`;
    return { state: null, diagnostics: [warning('A drop waits for others', detail)] };
  }
  requireConsent(previewed, context.allow);
  return { state: null, diagnostics: stepsWarning(subject, previewed.steps) };
}

/**
 * `-replace` and `taint` come here without a destroy plan. An item that is to come back under its name is not dropped:
 * the create that follows builds its successor beside it, as an edit does, with its readers, indexes and grants.
 */
export async function applyDestroy(
  stackType: StackType,
  prior: Values,
  intent: Intent,
  context: ResourceContext,
): Promise<Planned> {
  if (intent.keepsObject) return GONE;
  const { type } = stackType;
  const declaration = declareState(stackType, prior);
  const [main] = declaration;
  const catalog = await context.connection.snapshot(declaration);
  const claim = claimOf(type, prior);

  if (intent.creates !== undefined && isObject(main) && twinOf(type, declaration, catalog)) {
    if (main.name.length === 3 && claim && intent.creates === claim.key) {
      // Asked here, since a refusal in the create would leave the object out of the state.
      const change = { ...keeping(declaration), force: [main.name] };
      const previewed = preview(change, catalog, context);
      if (previewed instanceof HeadwaterError) throw previewed;
      requireConsent(previewed, context.allow);
      context.claims.replace(claim);
      return GONE;
    }
    const hazards = replacementHazards(main).map((hazard) => ({
      type: hazard,
      object: formatName(main.name),
    }));
    const missing = hazards.filter((hazard) => !isAllowed(context.allow, hazard));
    if (missing.length > 0) throw new ConsentError(missing);
  }
  await context.queue.run(removal(type, declaration, catalog));
  return GONE;
}
