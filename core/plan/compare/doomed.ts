import type { LiveObject } from '../../catalog/live';
import { uniqueBy } from '../../collections';
import { keyOf } from '../../model';
import { Context, type Declaration, type Desired } from '../context';
import { type Removal, withParts } from '../steps/removals';
import { findStrays } from './strays';

/** What is to go without a successor: on request, or as a stray. */
export function findDoomed(
  requested: readonly LiveObject[],
  objects: readonly Declaration<Desired>[],
  context: Context,
): Removal[] {
  const { scope } = context;
  const wanted = new Set(objects.filter(({ selected }) => selected).map(({ resource }) => keyOf(resource)));
  const strays = scope.prune === true || !scope.select ? findStrays(objects, context) : [];
  const removals = [
    ...requested.map((live): Removal => ({
      live,
      why: 'drop',
      hazards: context.strategy.hazardsOf(live, 'drop'),
    })),
    ...(scope.prune ? strays : []).map((live): Removal => ({ live, why: 'stray' })),
  ];
  const doomed = uniqueBy(withParts(removals, context), ({ live }) => keyOf(live)).filter(
    ({ live }) => !wanted.has(keyOf(live)),
  );
  const going = new Set(doomed.map(({ live }) => live));
  for (const { name } of strays.filter((live) => !going.has(live))) {
    context.note(
      'stray',
      name,
      'The project does not declare this. It stays until `headwater apply --prune`, with consent.',
    );
  }
  return doomed;
}
