import type { Catalog } from '../catalog/catalog';
import type { Update } from '../catalog/entries';

export interface Transaction {
  /** Counted from 1, without gaps. */
  readonly position: number;
  /** One for each entry that changed. Creations come after what they depend on, and drops before it. */
  readonly updates: readonly Update[];
}

export interface Subscriber {
  /** The position of the last transaction that it has applied and kept: 0 for one that keeps nothing. */
  readonly cursor: number;
  /** Called once for each later transaction, in order, with the catalog as that transaction left it. */
  apply(transaction: Transaction, catalog: Catalog): void | Promise<void>;
}
