import type { ObjectKind } from '../kinds';
import type { ClusterName, ItemName } from './parts';

/** `where` is a SQL expression over the columns of the listing. */
export type ShowFilter = { readonly like: string } | { readonly where: string };

export interface ShowObjects {
  readonly type: 'show-objects';
  readonly kind:
    ObjectKind | 'object' | 'subsource' | 'privileges' | 'default-privileges' | 'role-membership';
  /** `FROM schema`, or `FROM database` when listing schemas. */
  readonly from?: readonly string[];
  /** `ON source` for subsources and tables, `ON relation` for indexes. */
  readonly on?: ItemName;
  readonly cluster?: ClusterName;
  /** `SHOW [DEFAULT] PRIVILEGES ON TABLES` */
  readonly privilegesOn?: ObjectKind | 'system';
  /** `FOR role` */
  readonly role?: string;
  readonly filter?: ShowFilter;
}

export interface ShowColumns {
  readonly type: 'show-columns';
  readonly on: ItemName;
  readonly filter?: ShowFilter;
}

export interface ShowCreate {
  readonly type: 'show-create';
  readonly kind: ObjectKind;
  readonly name: readonly string[];
  readonly redacted: boolean;
}

/** `SHOW ALL` has the variable `all`. */
export interface ShowVariable {
  readonly type: 'show-variable';
  readonly variable: string;
}

export type ShowStatement = ShowObjects | ShowColumns | ShowCreate | ShowVariable;
