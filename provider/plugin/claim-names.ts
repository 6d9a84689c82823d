import { addressOf, formatName, isObject, sameName } from '../../core';
import { holdsUnknown, UNKNOWN, type Values } from '../schema';
import { upsert } from './change';
import { type Claim, claimOf } from './claims';
import type { ResourceContext } from './context';
import { declareState, type StackType, twinOf } from './declarations';
import { warning } from './diagnostics';
import type { Planned } from './plan-change';

/**
 * Records what the resource wants with its names, and refuses what clashes with another resource. Only the names
 * count, so it holds while other values are unknown. A rename that `renamed_from` asks for is taken at its word.
 */
export async function claimNames(
  stackType: StackType,
  prior: Values | null,
  config: Values,
  context: ResourceContext,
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
  const [former] = before;
  const renamedFrom = isObject(former) ? renames.follow(addressOf(former)) : [];
  if (sameName(renamedFrom, to.name)) return;
  const isBlind = holdsUnknown(config);
  if (typeof config.renamed_from !== 'string') {
    claims.use(to, 'moves');
    const catalog = renames.appliedTo(await connection.snapshot(before));
    const vacates = isBlind
      ? twinOf(stackType.type, before, catalog)
      : upsert(stackType, { prior, next: config }, catalog, renames).vacates;
    if (vacates) claims.vacate(from);
  }
  // Such a change gets no preview, which is where other renames are recorded for the resources that follow.
  if (isBlind && isObject(former)) renames.record({ ...former, name: to.name, renamedFrom });
}

/**
 * Terraform applies an update before it destroys the resource's deposed copy, but says nothing of a resource that
 * has no change. So the resource is given one, and the apply then knows that the object is still declared.
 */
export function withUpdate({ state, diagnostics }: Planned, { name }: Claim): Planned {
  const detail =
    `The state has ${formatName(name)} twice. If one entry is deposed or no longer declared, it is forgotten and ` +
    'the object stays. If two resources declare this name, remove one of them.';
  return {
    state: { ...state, in_sync: UNKNOWN },
    diagnostics: [...diagnostics, warning('One object is in the state twice', detail)],
  };
}
