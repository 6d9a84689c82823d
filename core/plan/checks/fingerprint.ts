import { createHash } from 'node:crypto';
import type { Catalog } from '../../catalog/catalog';
import type { LiveObject } from '../../catalog/live';
import { sortedBy } from '../../collections';
import { RefusedError } from '../../errors';
import { keyOf } from '../../model';
import type { Plan } from '../plan-types';

export function digest(value: unknown): string {
  return createHash('sha256').update(JSON.stringify(value)).digest('hex').slice(0, 16);
}

/** What a plan rests on: the live objects that it touches, and their readers. */
export function fingerprint(
  touched: readonly LiveObject[],
  catalog: Catalog,
): Pick<Plan, 'fingerprint' | 'basis'> {
  const objects = new Set([...touched, ...touched.flatMap(({ name }) => catalog.readersOf(name))]);
  // Stored SQL is left out, since the server prints it anew at each boot. The parsed definition is in.
  const basis = Object.fromEntries(
    sortedBy(objects, keyOf).map(({ createSql, upstreamTables, ...live }) => [keyOf(live), digest(live)]),
  );
  return { fingerprint: digest(basis), basis };
}

/** As much of a plan as it takes to tell whether it still holds. */
export interface EarlierPlan {
  readonly basis: Plan['basis'];
  readonly steps: readonly {
    readonly action: string;
    readonly name: string;
    readonly sql: readonly string[];
  }[];
}

/** The views in which a run records its own progress follow from the other steps, and differ between versions. */
const BOOKKEEPING = /__hw_(memo|hooks)\d*"?$/;

/** Refuses a plan that was shown or saved earlier, if it no longer says what would happen. */
export function checkNotStale(earlier: EarlierPlan, current: Plan): void {
  const keys = new Set([...Object.keys(earlier.basis), ...Object.keys(current.basis)]);
  const changed = [...keys]
    .filter((key) => earlier.basis[key] !== current.basis[key])
    .map((key) => key.replace(/^\S+ /, ''));
  const onlyIn = ({ steps }: EarlierPlan, other: EarlierPlan): string[] => {
    const identity = ({ action, name, sql }: EarlierPlan['steps'][number]): string =>
      JSON.stringify([action, name, sql]);
    const known = new Set(other.steps.map(identity));
    return steps
      .filter((step) => step.action !== 'deferred')
      .filter((step) => !known.has(identity(step)) && !BOOKKEEPING.test(step.name))
      .map(({ name }) => name);
  };
  const stale = new Set([...changed, ...onlyIn(earlier, current), ...onlyIn(current, earlier)]);
  if (stale.size === 0) return;
  throw new RefusedError(
    `The plan is stale, so it was not applied. Since it was made, these have changed on the server or in the project: ${[...stale].join(', ')}. Plan again.`,
  );
}
