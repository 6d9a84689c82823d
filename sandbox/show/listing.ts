import type { DdlContext } from '../ddl/context';

export type ShowContext = Pick<DdlContext, 'catalog' | 'scope' | 'version'>;

export type Cell = string | boolean | readonly string[] | undefined;

export interface Listing {
  /** `name`, or `name type` where it is not text. */
  readonly columns: readonly string[];
  readonly rows: readonly (readonly Cell[])[];
}
