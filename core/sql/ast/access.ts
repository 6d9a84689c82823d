import type { ObjectKind } from '../kinds';

export type Privilege =
  | 'SELECT'
  | 'INSERT'
  | 'UPDATE'
  | 'DELETE'
  | 'USAGE'
  | 'CREATE'
  | 'CREATEROLE'
  | 'CREATEDB'
  | 'CREATECLUSTER'
  | 'CREATENETWORKPOLICY';

/** The kind `table` stands for every relation: the grammar has no `ON VIEW` or `ON SOURCE`. */
export type GrantTarget =
  | { readonly type: 'system' }
  | { readonly type: 'objects'; readonly kind: ObjectKind; readonly names: readonly (readonly string[])[] }
  /** `ALL TABLES [IN SCHEMA … | IN DATABASE …]` */
  | { readonly type: 'all'; readonly kind: ObjectKind; readonly within?: GrantScope };

export interface GrantScope {
  readonly kind: 'database' | 'schema';
  readonly names: readonly (readonly string[])[];
}

/** In every statement here, the pseudo-role `PUBLIC` is the name `public`. */
export interface ChangePrivileges {
  readonly type: 'grant' | 'revoke';
  readonly privileges: readonly Privilege[] | 'all';
  readonly target: GrantTarget;
  readonly roles: readonly string[];
}

export interface ChangeMembership {
  readonly type: 'grant-role' | 'revoke-role';
  readonly roles: readonly string[];
  readonly members: readonly string[];
}

export interface AlterDefaultPrivileges {
  readonly type: 'alter-default-privileges';
  /** `FOR ROLE …`, or `FOR ALL ROLES`. */
  readonly owners: readonly string[] | 'all';
  readonly within?: GrantScope;
  readonly action: 'grant' | 'revoke';
  readonly privileges: readonly Privilege[] | 'all';
  readonly kind: ObjectKind;
  readonly roles: readonly string[];
}

export interface DropOwned {
  readonly type: 'drop-owned';
  readonly roles: readonly string[];
  readonly cascade: boolean;
}

export interface ReassignOwned {
  readonly type: 'reassign-owned';
  readonly roles: readonly string[];
  readonly to: string;
}

export type AccessStatement =
  ChangePrivileges | ChangeMembership | AlterDefaultPrivileges | DropOwned | ReassignOwned;
