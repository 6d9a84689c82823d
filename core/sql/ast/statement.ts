import type { AccessStatement } from './access';
import type { Alter, AlterSystem, Comment, Drop } from './alter';
import type { CreateStatement } from './create';
import type { ItemName, Option } from './parts';
import type { SessionStatement } from './session';
import type { ShowStatement } from './show';

/** `SELECT`, `VALUES`, `TABLE` or `WITH`. */
export interface Select {
  readonly type: 'select';
  /** The query, without `AS OF`. */
  readonly sql: string;
  /** A SQL expression. */
  readonly asOf?: string;
}

export interface Write {
  readonly type: 'insert' | 'update' | 'delete';
  readonly table: ItemName;
  /** The whole statement. */
  readonly sql: string;
}

export interface Subscribe {
  readonly type: 'subscribe';
  /** A relation, or the text of a query. */
  readonly to: ItemName | string;
  readonly options: readonly Option[];
  readonly sql: string;
}

export interface Copy {
  readonly type: 'copy';
  readonly direction: 'from' | 'to';
  readonly relation: ItemName | Select | Subscribe;
  readonly columns: readonly string[];
  /** A SQL expression; absent for `STDIN` and `STDOUT`. */
  readonly target?: string;
  readonly options: readonly Option[];
  readonly sql: string;
}

export interface Explain {
  readonly type: 'explain';
  readonly sql: string;
  /** Absent where it is no plan that is asked for, as in `EXPLAIN TIMESTAMP`. */
  readonly plan?: {
    /** As written: `LOCALLY OPTIMIZED PLAN`. */
    readonly stage?: string;
    readonly options: readonly Option[];
    readonly format?: string;
    readonly subject: Explainee;
  };
}

export type Explainee =
  | {
      readonly type: 'existing';
      readonly kind: 'VIEW' | 'MATERIALIZED VIEW' | 'INDEX';
      readonly name: ItemName;
    }
  | CreateStatement
  | Select
  | Subscribe;

/** `DECLARE name CURSOR FOR …` and `PREPARE name AS …`; `sql` is the text of the inner statement. */
export interface NamedStatement {
  readonly type: 'declare' | 'prepare';
  readonly name: string;
  readonly statement: Statement;
  readonly sql: string;
}

export interface ValidateConnection {
  readonly type: 'validate-connection';
  readonly connection: ItemName;
}

export type Statement =
  | CreateStatement
  | Alter
  | AlterSystem
  | Drop
  | Comment
  | AccessStatement
  | ShowStatement
  | SessionStatement
  | ValidateConnection
  | Select
  | Write
  | Subscribe
  | Copy
  | Explain
  | NamedStatement;

/** One statement of a batch, with its own text and where that starts. */
export interface ParsedStatement {
  readonly statement: Statement;
  readonly sql: string;
  readonly offset: number;
}

export function isCreate(statement: Statement): statement is CreateStatement {
  return statement.type.startsWith('create-');
}
