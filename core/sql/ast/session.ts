import type { VariableValue } from './alter';

/** `SET TIME ZONE`, `SET NAMES` and `SET SCHEMA` arrive as `timezone`, `client_encoding` and `search_path`. */
export interface SetVariable {
  readonly type: 'set';
  readonly variable: string;
  readonly value: VariableValue;
  readonly local: boolean;
}

export interface ResetVariable {
  readonly type: 'reset';
  readonly variable: string;
}

export interface Discard {
  readonly type: 'discard';
  readonly target: 'all' | 'plans' | 'sequences' | 'temp';
}

export interface TransactionModes {
  readonly access?: 'read only' | 'read write';
  /** In lower case, such as `strict serializable`. */
  readonly isolation?: string;
}

export interface Begin {
  readonly type: 'begin';
  readonly modes: TransactionModes;
}

export interface SetTransaction {
  readonly type: 'set-transaction';
  readonly modes: TransactionModes;
  /** False for `SET SESSION CHARACTERISTICS AS TRANSACTION`. */
  readonly local: boolean;
}

export interface EndTransaction {
  readonly type: 'commit' | 'rollback';
  readonly chain: boolean;
}

export interface Fetch {
  readonly type: 'fetch';
  readonly cursor: string;
  readonly count?: number | 'all';
  readonly timeout?: string;
}

export interface Close {
  readonly type: 'close';
  readonly cursor: string;
}

export interface Execute {
  readonly type: 'execute';
  readonly name: string;
  /** SQL expressions. */
  readonly parameters: readonly string[];
}

/** No name means `ALL`. */
export interface Deallocate {
  readonly type: 'deallocate';
  readonly name?: string;
}

export interface Raise {
  readonly type: 'raise';
  readonly severity: 'debug' | 'info' | 'log' | 'notice' | 'warning';
}

export type SessionStatement =
  | SetVariable
  | ResetVariable
  | Discard
  | Begin
  | SetTransaction
  | EndTransaction
  | Fetch
  | Close
  | Execute
  | Deallocate
  | Raise;
