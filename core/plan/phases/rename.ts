import { addressOf } from '../../model';
import type { PhaseInput } from './phase';
import type { Build } from '../context';
import { retiredName } from '../dependents/interruptions';
import type { Step } from '../plan-types';
import { renameSql } from '../kinds/renaming';
import { hazard, step } from '../steps/step';
import type { LiveObject } from '../../catalog/live';

/** Gives successors their names in one transaction. Every old name is vacated first, since a view may mention neither. */
export function renameSteps(
  builds: readonly Build[],
  { staging, transactions, context }: PhaseInput,
  alongside: readonly Step[] = [],
): Step[] {
  const { strategy } = context;
  // Schemas move last, since the items' renames were checked against the schemas' names as they are.
  const renamed = builds
    .filter(({ object }) => !strategy.movesWithSchema(addressOf(object)))
    .toSorted((a, b) => b.object.name.length - a.object.name.length);
  const vacate = (old: LiveObject): Step =>
    step('swap', old, [renameSql(old, retiredName(old, context))], {
      hazards: strategy.hazardsOf(old, 'swap').map((type) => hazard(type, old.name)),
    });
  return transactions.together([
    ...alongside,
    ...renamed.flatMap(({ old }) => (old ? vacate(old) : [])),
    ...renamed.map(({ object }) => step('swap', object, [renameSql(staging.place(object), object.name)])),
  ]);
}
