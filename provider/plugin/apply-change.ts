import { HeadwaterError } from '../../core';
import type { Values } from '../schema';
import { mapValues } from '../schema/values';
import { upsert } from './change';
import { claimOf } from './claims';
import { withComputed } from './computed';
import type { ResourceContext } from './context';
import { declare, type StackType, twinOf } from './declarations';
import type { Planned } from './plan-change';
import { noteWarnings } from './preview';

interface States {
  readonly prior: Values | null;
  readonly planned: Values;
  readonly config: Values;
}

export async function applyUpsert(
  stackType: StackType,
  states: States,
  context: ResourceContext,
): Promise<Planned> {
  const { type } = stackType;
  const { connection, renames } = context;
  const { prior, planned } = states;
  const next = declaredValues(stackType, states);
  const declaration = declare(stackType, next);
  const change = upsert(stackType, { prior, next }, await connection.snapshot(declaration), renames);
  if (change.collision) throw change.collision;
  const claim = claimOf(type, planned);
  const force = claim && context.claims.isReplaced(claim) ? [claim.name] : [];
  const notes = await context.queue.run({ ...change, force });

  const catalog = await connection.snapshot();
  const twin = twinOf(type, declaration, catalog);
  if (!twin)
    throw new HeadwaterError(
      `This ${type.type} is gone, just after it was applied.\nApply again to create it.`,
    );
  return {
    state: await withComputed(type, planned, twin, catalog, context),
    diagnostics: noteWarnings(notes.filter(({ code }) => code === 'reads-retired')),
  };
}

/**
 * The plan has `ignore_changes` applied, so it and not the configuration says what to build. But it lacks
 * write-only values, and it has filled in attributes that the configuration leaves undeclared.
 */
function declaredValues({ type }: StackType, { planned, config }: States): Values {
  return mapValues(planned, (value, name) => {
    const attribute = type.block.attributes[name];
    const undeclared = attribute?.computed && config[name] === null;
    return attribute?.writeOnly || undeclared ? (config[name] ?? null) : value;
  });
}
