import { isDeepStrictEqual } from 'node:util';
import { type Catalog, ProjectError } from '../../core';
import type { Block, Value, Values } from '../schema';
import { mapValues } from '../schema/values';
import { claimOf } from './claims';
import { withComputed } from './computed';
import type { ResourceContext } from './context';
import { declareState, type StackType, twinOf } from './declarations';
import { findByState } from './import';
import { checkRegion } from './region';

/** The state as the catalog has it now, or `null` if the object is gone. */
export async function refresh(
  stackType: StackType,
  state: Values,
  context: ResourceContext,
): Promise<Values | null> {
  const { type } = stackType;
  checkRegion(state.region, context.region);
  const claim = claimOf(type, state);
  if (claim && context.claims.isSpare(claim)) return null;
  const declaration = unlessInvalid(() => declareState(stackType, state));
  const catalog = await context.connection.snapshot(declaration);

  // The official provider's import leaves out what it cannot read back, such as a publication.
  const usable = declaration && unlessInvalid(() => ({ twin: twinOf(type, declaration, catalog) }));
  const found = usable ? undefined : findByState(type, state, catalog);
  const twin = found ? twinOf(type, found, catalog) : usable?.twin;
  if (!twin) return null;
  if (!twin.definition || (usable && twin.equal)) return withComputed(type, state, twin, catalog, context);

  const live = withUnreadable(type.block, type.fromModel(twin.definition), state);
  const shown = usable ? respelled(stackType, live, state, catalog) : live;
  return withComputed(type, { ...shown, id: state.id ?? null }, twin, catalog, context);
}

function unlessInvalid<T>(attempt: () => T): T | undefined {
  try {
    return attempt();
  } catch (error) {
    if (error instanceof ProjectError) return undefined;
    throw error;
  }
}

function withUnreadable(block: Block, live: Values, state: Values): Values {
  return mapValues(live, (value, name) =>
    (block.attributes[name] ?? block.blocks[name])?.unreadable ? (state[name] ?? value) : value,
  );
}

/**
 * The live values, in the state's spelling wherever that means the same. The planner is the judge: each of
 * the state's values is tried in turn, and stays if the whole is still equal to what is live.
 */
function respelled(stackType: StackType, live: Values, state: Values, catalog: Catalog): Values {
  const parts = unlessInvalid(() => declareState(stackType, live))?.length;
  const isLive = (values: Values): boolean | undefined =>
    unlessInvalid(() => {
      const declaration = declareState(stackType, values);
      return declaration.length === parts && twinOf(stackType.type, declaration, catalog)?.equal;
    });

  let shown = live;
  const attempt = (name: string, value: Value): boolean => {
    if (isDeepStrictEqual(shown[name], value)) return true;
    const candidate: Values = { ...shown, [name]: value };
    if (isLive(candidate)) shown = candidate;
    return shown === candidate;
  };
  for (const [name, value] of Object.entries(state)) {
    if (attempt(name, value) || !(name in stackType.type.block.blocks)) continue;
    for (const written of value as readonly Values[]) {
      const blocks = shown[name] as readonly Values[];
      const index = blocks.findIndex((block) => nameIn(block) === nameIn(written));
      if (index >= 0) attempt(name, blocks.with(index, written));
    }
  }
  return shown;
}

/** What tells one `table`, `column` or `rule` block from the next. */
function nameIn(block: Values): Value | undefined {
  return block.name ?? block.upstream_name ?? block.field_name;
}
