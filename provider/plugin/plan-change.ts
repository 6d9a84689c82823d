import { isDeepStrictEqual } from 'node:util';
import { addressOf, formatName, HeadwaterError, isObject, ProjectError, sameName } from '../../core';
import { holdsUnknown, UNKNOWN, type Values } from '../schema';
import { declareNext, upsert } from './change';
import { type Claim, claimOf } from './claims';
import { plannedValues } from './computed';
import { requireConsent } from './consent';
import type { Context } from './context';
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
  context: Context | undefined,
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
  context: Context,
): Promise<Planned> {
  const { type } = stackType;
  const declaration = declareNext(stackType, prior, config);
  const { renames, connection } = context;
  const before = prior && declareState(stackType, prior);
  const catalog = renames.appliedTo(await connection.snapshot([...declaration, ...(before ?? [])]));
  const change = upsert(stackType, { prior, next: config }, catalog, renames);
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
  const unchanged = before && !sendsSql && !change.redeclared && twinOf(type, before, catalog)?.equal;
  if (unchanged) return { state: prior, diagnostics };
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

/**
 * Records what the resource wants with its names, and refuses what clashes with another resource. Only the names
 * count, so it holds while other values are unknown. A rename that `renamed_from` asks for is taken at its word.
 */
async function claimNames(
  stackType: StackType,
  prior: Values | null,
  config: Values,
  context: Context,
): Promise<void> {
  const { claims, connection, renames } = context;
  const [from, to] = [prior, config].map(
    (values) => (values && claimOf(stackType.type, values)) ?? undefined,
  );
  if (!to) return;
  if (!prior || !from || from.key === to.key) {
    claims.use(to, prior ? 'keeps' : 'creates');
    return;
  }
  const before = declareState(stackType, prior);
  const followsContainer = isObject(before[0]) && sameName(renames.follow(addressOf(before[0])), to.name);
  if (typeof config.renamed_from === 'string' || followsContainer) return;
  claims.use(to, 'moves');
  const catalog = renames.appliedTo(await connection.snapshot(before));
  const vacates = holdsUnknown(config)
    ? twinOf(stackType.type, before, catalog)
    : upsert(stackType, { prior, next: config }, catalog, renames).vacates;
  if (vacates) claims.vacate(from);
}

/**
 * Terraform applies an update before it destroys the resource's deposed copy, but says nothing of a resource that
 * has no change. So the resource is given one, and the apply then knows that the object is still declared.
 */
function withUpdate({ state, diagnostics }: Planned, { name }: Claim): Planned {
  const detail =
    `The state has ${formatName(name)} twice. If one entry is deposed or no longer declared, it is forgotten and ` +
    'the object stays. If two resources declare this name, remove one of them.';
  return {
    state: { ...state, in_sync: UNKNOWN },
    diagnostics: [...diagnostics, warning('One object is in the state twice', detail)],
  };
}
