import type { Catalog } from '../../core/catalog/catalog';
import { groupBy } from '../../core/collections';
import { HeadwaterError } from '../../core/errors';
import type { Name } from '../../core/model';
import { planCutover } from '../../core/plan/strategies/cutover';
import type { Capture } from '../../sandbox/clone';
import type { CutoverCost } from './report';

/** Sums up the plan that `migrate cutover` would make for one source, with no project. */
export function cutoverCost(source: Name, catalog: Catalog, sizes: Capture['sizes']): CutoverCost {
  const exports = catalog.exportsOf(source);
  const total = (amounts: Readonly<Record<string, number>>): number | undefined =>
    exports.every(({ id }) => id in amounts)
      ? exports.reduce((sum, { id }) => sum + (amounts[id] ?? 0), 0)
      : undefined;
  try {
    const { steps } = planCutover('start', [source], catalog);
    const hazards = groupBy(
      steps.flatMap((step) => step.hazards),
      ({ type }) => type,
    );
    return {
      statements: steps.flatMap(({ sql }) => sql).length,
      records: total(sizes.records),
      bytes: total(sizes.bytes),
      hazards: Object.fromEntries(
        [...hazards].map(([type, group]) => [type, [...new Set(group.map(({ object }) => object))].sort()]),
      ),
    };
  } catch (error) {
    if (error instanceof HeadwaterError) return { refused: error.message };
    throw error;
  }
}
