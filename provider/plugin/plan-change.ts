import { isDeepStrictEqual } from 'node:util';
import { HeadwaterError, isObject, ProjectError } from '../../core';
import { holdsUnknown, type Values } from '../schema';
import { declareNext, keeping, upsert } from './change';
import { claimNames, withUpdate } from './claim-names';
import { claimOf } from './claims';
import { plannedValues } from './computed';
import { requireConsent } from './consent';
import type { ResourceContext } from './context';
import { declareState, type StackType, twinOf } from './declarations';
import { warning } from './diagnostics';
import type { Intent } from './intent';
import {
  columnsWarning,
  deferredWarning,
  noteWarnings,
  preview,
  releaseWarning,
  stepsWarning,
  subjectOf,
} from './preview';
import type { Diagnostic } from './protocol/messages';
import { checkRegion } from './region';
import { inStateSpelling } from './spelling';

export interface Planned {
  readonly state: Values | null;
  readonly diagnostics: readonly Diagnostic[];
  readonly intent?: Intent;
}

/**
 * Plans a create or an update, and never a replacement: Terraform would drop first, where the planner builds beside.
 * Without a context the provider block is not known yet, and there is no server to ask.
 */
export async function planUpsert(
  stackType: StackType,
  prior: Values | null,
  config: Values,
  context: ResourceContext | undefined,
): Promise<Planned> {
  if (context) {
    checkRegion(config.region, context.region);
    await claimNames(stackType, prior, config, context);
    if (prior && holdsUnknown(config)) context.planned.recordUnknown();
  }
  const planned =
    !context || holdsUnknown(config)
      ? planBlind(stackType, prior, config)
      : await planKnown(stackType, prior, config, context);
  const claim = claimOf(stackType.type, config);
  if (!prior) return { ...planned, intent: { creates: claim?.key ?? null } };
  return claim && context?.claims.isShared(claim) ? withUpdate(planned, claim) : planned;
}

async function planKnown(
  stackType: StackType,
  prior: Values | null,
  config: Values,
  context: ResourceContext,
): Promise<Planned> {
  const { type } = stackType;
  const declaration = declareNext(stackType, prior, config);
  const { renames, connection } = context;
  // Most resources are configured as their state has them, and then there is no earlier declaration to compare with.
  const isAsInState =
    prior !== null && isDeepStrictEqual(plannedValues(type, prior, config, { sendsSql: false }), prior);
  const before = prior && !isAsInState ? declareState(stackType, prior) : undefined;
  const catalog = renames.appliedTo(await connection.snapshot([...declaration, ...(before ?? [])]));
  const change = isAsInState
    ? keeping(declaration)
    : upsert(stackType, { prior, next: config }, catalog, renames);
  const [main] = change.resources;
  const subject = subjectOf(main, type.type);
  if (main.kind === 'secret' && !main.value && change.rotate.length > 0)
    throw new ProjectError([
      `Secret ${subject} is to be sent again, and value_wo is null. Set its variable.`,
    ]);

  const first = change.collision ?? preview(change, catalog, context);
  const previewed =
    first instanceof HeadwaterError ? first : await context.planned.check(change, first, catalog, context);
  if (isObject(main)) renames.record(main);
  if (previewed instanceof HeadwaterError) {
    if (previewed instanceof ProjectError && change.drop.length === 0) throw previewed;
    const state = plannedValues(type, prior, config, { declaration, sendsSql: true });
    return { state, diagnostics: [deferredWarning(subject, previewed.message)] };
  }

  requireConsent(previewed, context.allow);
  const sendsSql = previewed.steps.length > 0;
  const diagnostics = [
    ...(!prior && twinOf(type, declaration, catalog) && isObject(main) ? [adoptionWarning(subject)] : []),
    ...stepsWarning(subject, previewed.steps),
    ...columnsWarning(subject, previewed),
    ...releaseWarning(subject, change.released),
    ...noteWarnings(previewed.notes),
  ];
  // Where both spellings mean what is live, the state keeps its own, and Terraform sees no change.
  const meansTheSame = (): boolean =>
    before !== undefined && !change.redeclared && twinOf(type, before, catalog)?.equal === true;
  if (!sendsSql && (isAsInState || meansTheSame())) return { state: prior, diagnostics };
  const shown = prior ? inStateSpelling(stackType, config, prior, catalog) : config;
  return { state: plannedValues(type, prior, shown, { declaration, sendsSql }), diagnostics };
}

function planBlind({ type }: StackType, prior: Values | null, config: Values): Planned {
  const quiet = plannedValues(type, prior, config, { sendsSql: false });
  if (isDeepStrictEqual(quiet, prior) && !holdsUnknown(config)) return { state: prior, diagnostics: [] };
  const state = plannedValues(type, prior, config, { sendsSql: true });
  const subject = typeof config.name === 'string' ? config.name : type.type;
  return {
    state,
    diagnostics: prior ? [deferredWarning(subject, 'Some of its values are not known yet.')] : [],
  };
}

function adoptionWarning(subject: string): Diagnostic {
  return warning(
    'Adopting what exists',
    `${subject} exists already. It is not created again, unless this is a -replace or a taint.`,
  );
}
