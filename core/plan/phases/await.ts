import type { LiveObject } from '../../catalog/live';
import { reachable } from '../../collections';
import { addressOf, inputsOf, itemKey, keyOf, type Name, readsDatabase } from '../../model';
import type { PhaseInput } from './phase';
import type { Build, Desired } from '../context';
import type { Step } from '../plan-types';
import { step } from '../steps/step';
import { awaitedOf } from '../kinds/traits';

/** A successor takes the name only when it can answer, which it cannot while a new input is still loading. */
export function awaitSteps({ builds, interrupted, staging, context }: PhaseInput): Step[] {
  const byKey = new Map(builds.map((build) => [keyOf(build.object), build]));
  const needed = reachable(
    builds.filter(({ old }) => old),
    ({ object }) => inputsOf(object).flatMap((name) => byKey.get(itemKey(name)) ?? []),
  );
  const awaited = builds.filter((build) => needed.has(build) && !interrupted.has(keyOf(build.object)));
  return [
    ...awaited.flatMap(({ object }) => waitFor(object, staging.nameOf(addressOf(object)))),
    ...(context.strategy.verifies
      ? awaited.flatMap((build) => verifySteps(build, { staging, context }))
      : []),
  ];
}

const UNTIL = { snapshot: 'until its snapshot is complete', hydration: 'until it is hydrated' };

/** Nothing, for a kind that answers at once. */
export function waitFor(object: Desired | LiveObject, awaits: Name): Step[] {
  const awaited = awaitedOf(object);
  return awaited ? [step('wait', object, [], { awaits, reason: UNTIL[awaited] })] : [];
}

/** Two exports hold the same rows if they share a source, or if each has read the same database in full. */
function verifySteps(
  { object, old }: Build,
  { staging, context }: Pick<PhaseInput, 'staging' | 'context'>,
): Step[] {
  if (object.kind !== 'export' || old?.kind !== 'export') return [];
  const source = context.catalog.item(old.source);
  if (source?.kind !== 'source' || (staging.has(source) && !readsDatabase(source.ingestion))) return [];
  const compares = [old.name, staging.nameOf(addressOf(object))] as const;
  return [step('verify', old, [], { compares, reason: 'until its successor has the same columns and rows' })];
}
