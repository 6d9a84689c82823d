import type { ParsedStatement } from '../../core/sql';
import type { Description } from '../engine/description';
import type { TextRow } from '../engine/engine';
import type { Field } from '../engine/types';

export interface Rows {
  readonly fields: readonly Field[];
  readonly rows: readonly TextRow[];
}

/** What a statement gives its client. */
export type Outcome =
  | { readonly type: 'done'; readonly tag: string }
  /** Its tag is `verb` and the number of rows. */
  | ({ readonly type: 'rows'; readonly verb: string } & Rows)
  | { readonly type: 'copy-out'; readonly columns: number; readonly lines: readonly string[] }
  | {
      readonly type: 'copy-in';
      readonly columns: number;
      readonly load: (data: Uint8Array) => Promise<number>;
    };

export interface Prepared extends Description {
  /** Absent for an empty query. */
  readonly parsed?: ParsedStatement;
}

/** The arguments of a statement's `$1`, `$2`, … */
export interface Arguments {
  readonly oids?: readonly number[];
  readonly values?: TextRow;
}

export function done(tag: string): Outcome {
  return { type: 'done', tag };
}

export function selected({ fields, rows }: Rows, verb = 'SELECT'): Outcome {
  return { type: 'rows', verb, fields, rows };
}
