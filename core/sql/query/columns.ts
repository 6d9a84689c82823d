// What a query's own text tells of its columns, without the catalog.
import type { ColumnReference } from '../ast/phrase';
import { findRange, type Range, type Scope } from './scope';

/** Names in order. `undefined` stands for any number of columns whose names only the server knows. */
export type Columns = readonly (string | undefined)[];

const known = new WeakMap<Scope, Columns>();

export function columnsOf(select: Scope | undefined): Columns {
  if (!select?.outputs) return [undefined];
  const found = known.get(select);
  if (found) return found;
  // In `SELECT t.* FROM (SELECT t.*) AS t`, which the server refuses, a list would ask for its own columns.
  known.set(select, [undefined]);
  const columns = select.outputs.flatMap((output): Columns => {
    if (output === 'expression') return [undefined];
    if (output === 'star') return starColumns(select.ranges ?? []);
    if ('alias' in output) return [output.alias];
    return output.column === undefined
      ? columnsOf(findRange(select, output.qualifier)?.select)
      : [output.column];
  });
  // Chains of CTEs that each join the last to itself would double the list at every step.
  const bounded = columns.length > MAX_COLUMNS ? [undefined, ...new Set(columns)] : columns;
  known.set(select, bounded);
  return bounded;
}

const MAX_COLUMNS = 2000;

/** A join with `USING` puts its columns in another order, so over several ranges the positions are unknown. */
function starColumns(ranges: readonly Range[]): Columns {
  return [...(ranges.length === 1 ? [] : [undefined]), ...ranges.flatMap(({ select }) => columnsOf(select))];
}

/** Whether a reference is certain to be to a column of a CTE or subquery in its own `FROM` list. */
export function isLocalColumn({ qualifier, column, scope }: ColumnReference): boolean {
  const ranges = qualifier.length > 0 ? [findRange(scope, qualifier)] : (scope.ranges ?? []);
  return ranges.some((range) => columnsOf(range?.select).includes(column));
}
