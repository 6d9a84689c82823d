import { isDeepStrictEqual } from 'node:util';
import {
  ConsentError,
  formatName,
  HeadwaterError,
  isObject,
  missingConsent,
  type Plan,
  ProjectError,
  type Resource,
} from '../../core';
import { holdsUnknown, type Values } from '../schema';
import { declareNext, removal, upsert } from './change';
import { plannedValues } from './computed';
import type { Context } from './context';
import { declareState, type StackType, twinOf } from './declarations';
import { warning } from './diagnostics';
import { deferredWarning, noteWarnings, preview, releaseWarning, stepsWarning } from './preview';
import type { Diagnostic } from './protocol/messages';
import { checkRegion } from './region';

export interface Planned {
  readonly state: Values | null;
  readonly diagnostics: readonly Diagnostic[];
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
  const { type } = stackType;
  if (context) checkRegion(config.region, context.region);
  if (!context || holdsUnknown(config)) return planBlind(stackType, prior, config);

  const declaration = declareNext(stackType, prior, config);
  const { renames, connection } = context;
  const before = prior && declareState(stackType, prior);
  const catalog = renames.appliedTo(await connection.snapshot([...declaration, ...(before ?? [])]));
  const change = upsert(stackType, { prior, next: config }, catalog, renames);
  const [main] = change.resources;
  const subject = subjectOf(main, type.type);

  const previewed = change.collision ?? preview(change, catalog, context);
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
    ...releaseWarning(subject, change.released),
    ...noteWarnings(previewed.notes),
  ];
  // Where both spellings mean what is live, the state keeps its own, and Terraform sees no change.
  const unchanged = before && !sendsSql && !change.redeclared && twinOf(type, before, catalog)?.equal;
  return {
    state: unchanged ? prior : plannedValues(type, prior, config, { declaration, sendsSql }),
    diagnostics,
  };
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

export async function planDestroy(
  stackType: StackType,
  prior: Values,
  context: Context | undefined,
): Promise<Planned> {
  if (!context) return { state: null, diagnostics: [] };
  const declaration = declareState(stackType, prior);
  const catalog = await context.connection.snapshot(declaration);
  const previewed = preview(removal(stackType.type, declaration, catalog), catalog, context);
  const subject = subjectOf(declaration[0], stackType.type.type);
  if (previewed instanceof HeadwaterError) {
    return {
      state: null,
      diagnostics: [
        warning(
          'A drop waits for others',
          `If they are destroyed too, this one follows them. For now, ${previewed.message}`,
        ),
      ],
    };
  }
  requireConsent(previewed, context.allow);
  return { state: null, diagnostics: stepsWarning(subject, previewed.steps) };
}

/** Missing privileges are only a note here, since a grant earlier in the same apply may give them. */
function requireConsent(plan: Plan, allow: readonly string[]): void {
  const missing = missingConsent(plan, allow);
  if (missing.length > 0) throw new ConsentError(missing);
}

function adoptionWarning(subject: string): Diagnostic {
  return warning('Adopting what exists', `${subject} exists already. It is not created again.`);
}

function subjectOf(resource: Resource, type: string): string {
  if (isObject(resource)) return formatName(resource.name);
  const { kind, ...fields } = resource;
  const words = Object.values(fields).flatMap((value: unknown) => {
    if (typeof value === 'string') return value;
    const name: unknown = Array.isArray(value) ? value : (value as { name?: unknown } | undefined)?.name;
    return Array.isArray(name) && name.length > 0 ? formatName(name as string[]) : [];
  });
  return `${type} (${words.join(', ')})`;
}
