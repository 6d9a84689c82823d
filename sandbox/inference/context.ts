import type { Node } from './outline';
import type { Facts, RangeColumn } from './rows';

/** What the names in one part of a query stand for. */
export interface QueryScope {
  readonly relation: (id: string) => Facts;
  readonly subquery: (nodes: readonly Node[], context: QueryScope) => Facts;
  readonly ctes: ReadonlyMap<string, Facts>;
  /** The `FROM` lists that are in sight, innermost first. */
  readonly ranges: readonly (readonly RangeColumn[])[];
  /** Told of a filter that uses `mz_now()` as no dataflow can. */
  readonly onBadTemporalFilter: () => void;
  /** Present within a `SELECT`. */
  readonly select?: {
    readonly isGrouped: boolean;
    /** What its expressions have been seen to hold. */
    readonly found: Set<'aggregate' | 'exists' | 'window' | 'table function'>;
  };
}
