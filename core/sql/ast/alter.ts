import type { ObjectKind } from '../kinds';
import type { ClusterName, Column, ItemName, Option, TableSelection } from './parts';

/** What follows `SET variable =`: the values as plain text, or none for `DEFAULT`. */
export type VariableValue = readonly string[] | 'default';

export type ConnectionChange =
  | { readonly type: 'set'; readonly option: Option }
  /** `DROP (OPTION)` and `RESET (OPTION)` are the same. */
  | { readonly type: 'drop'; readonly name: string }
  | { readonly type: 'rotate-keys' };

export type AlterAction =
  | { readonly type: 'rename'; readonly to: string }
  | { readonly type: 'swap'; readonly with: string }
  | { readonly type: 'owner'; readonly role: string }
  /** Clusters, sources, sinks, tables, indexes, materialized views and network policies; also a role's attributes. */
  | {
      readonly type: 'set-options';
      readonly options: readonly Option[];
      /** A cluster's `WITH (WAIT …)`. */
      readonly withOptions?: readonly Option[];
    }
  | { readonly type: 'reset-options'; readonly names: readonly string[] }
  | { readonly type: 'set-cluster'; readonly cluster: ClusterName }
  | {
      readonly type: 'change-connection';
      readonly changes: readonly ConnectionChange[];
      readonly withOptions: readonly Option[];
    }
  /** `ALTER SECRET … AS`; the value is a string or an expression. */
  | { readonly type: 'set-secret'; readonly value: NonNullable<Option['value']> }
  | { readonly type: 'set-from'; readonly from: ItemName }
  | {
      readonly type: 'add-subsources';
      readonly tables: readonly TableSelection[];
      readonly withOptions: readonly Option[];
    }
  /** Parsed only for the server to refuse it. */
  | { readonly type: 'drop-subsources'; readonly names: readonly (readonly string[])[] }
  | { readonly type: 'refresh-references' }
  | { readonly type: 'apply-replacement'; readonly replacement: readonly string[] }
  | { readonly type: 'add-column'; readonly column: Column; readonly ifNotExists: boolean }
  /** A role's default for a session variable. */
  | { readonly type: 'set-variable'; readonly variable: string; readonly value: VariableValue }
  | { readonly type: 'reset-variable'; readonly variable: string };

export interface Alter {
  readonly type: 'alter';
  readonly kind: ObjectKind;
  /** As written. A replica is `[cluster, replica]`. */
  readonly name: readonly string[];
  readonly ifExists: boolean;
  readonly action: AlterAction;
}

/** `SET` has both fields, `RESET` a variable alone, `RESET ALL` neither. */
export interface AlterSystem {
  readonly type: 'alter-system';
  readonly variable?: string;
  readonly value?: VariableValue;
}

export interface Drop {
  readonly type: 'drop';
  readonly kind: ObjectKind;
  readonly names: readonly (readonly string[])[];
  readonly ifExists: boolean;
  /** As the server reads it: true for `DROP DATABASE` unless it says `RESTRICT`. */
  readonly cascade: boolean;
}

export interface Comment {
  readonly type: 'comment';
  readonly kind: ObjectKind | 'column';
  /** For a column, the name of its relation. */
  readonly name: readonly string[];
  readonly column?: string;
  /** Absent for `IS NULL`. */
  readonly comment?: string;
}
