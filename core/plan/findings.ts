import type { Table } from '../model';

/** What only the server can say. `core/check` asks it, and the planner, which asks nothing, is given the answers. */
export interface Findings {
  /** By `keyOf`, whether a replacement view would fit each edited materialized view. */
  readonly replacements: ReadonlyMap<string, 'fits' | 'differs' | 'unknown'>;
  readonly rows: readonly RowChanges[];
}

/** What an edit does to the columns of a relation, or to those that a sink writes. */
export interface ColumnChange {
  readonly object: string;
  readonly kind: string;
  readonly added: readonly { readonly name: string; readonly type: string }[];
  readonly removed: readonly { readonly name: string; readonly type: string }[];
  readonly retyped: readonly { readonly name: string; readonly from: string; readonly to: string }[];
  /** The columns that stay come in another order. */
  readonly reordered?: true;
  /** These two are looked at only for a materialized view whose names and types stay. */
  readonly nullability?: readonly { readonly name: string; readonly nullable: boolean }[];
  readonly keys?: Readonly<Record<'from' | 'to', readonly (readonly string[])[]>>;
}

/** Each cell is text, or NULL. */
export type Row = readonly (string | null)[];

/** A table whose rows the project holds. */
export interface Seed {
  readonly table: Table;
  readonly rows: readonly Row[];
  /** Where its rows are compared and deleted, if not on the session's cluster. */
  readonly cluster?: string;
}

/** How a seed's table differs from its rows. */
export interface RowChanges {
  readonly seed: Seed;
  readonly added: readonly Row[];
  /** The digests of the rows of which the table has too many, and the copies of them that must stay. */
  readonly surplus: readonly string[];
  readonly kept: readonly Row[];
  readonly removedCount: number;
}

/** One line of a project's file, and a column in it. Both count from 1. */
export interface Excerpt {
  readonly file: string;
  readonly line: number;
  readonly column: number;
  readonly text: string;
}
