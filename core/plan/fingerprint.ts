import { createHash } from 'node:crypto';
import type { Catalog } from '../catalog/catalog';
import type { LiveObject } from '../catalog/live';
import { sortedBy } from '../collections';
import { keyOf } from '../model';
import type { Plan, Step } from './plan-types';

function digest(value: unknown): string {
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

/** The objects for which a plan that was shown or saved earlier no longer says what would happen. */
export function staleObjects(earlier: Pick<Plan, 'basis' | 'steps'>, current: Plan): string[] {
  const keys = new Set([...Object.keys(earlier.basis), ...Object.keys(current.basis)]);
  const changed = [...keys]
    .filter((key) => earlier.basis[key] !== current.basis[key])
    .map((key) => key.replace(/^\S+ /, ''));
  const identity = ({ action, name, sql }: Step): string => JSON.stringify([action, name, sql]);
  const onlyIn = (steps: readonly Step[], others: readonly Step[]): string[] => {
    const known = new Set(others.map(identity));
    return steps.filter((step) => !known.has(identity(step))).map(({ name }) => name);
  };
  return [
    ...new Set([
      ...changed,
      ...onlyIn(earlier.steps, current.steps),
      ...onlyIn(current.steps, earlier.steps),
    ]),
  ];
}
