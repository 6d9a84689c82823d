import type {
  Column,
  ConnectionType,
  CreateStatement,
  Decoding,
  Ingestion,
  Option,
  OuterKind,
  Sensitive,
  SinkOutput,
  WebhookRequest,
} from '../sql';
import type { Name } from './name';

/**
 * What every object has. The project and the catalog share these types, so comparing them needs no connection.
 * In a project, what is left undefined is not declared: it is left alone, or takes the session's default.
 */
interface Described<Kind extends string> {
  readonly kind: Kind;
  readonly name: Name;
  readonly owner?: string;
  /** `null` declares that there is no comment. */
  readonly comment?: string | null;
  /** Where it is declared, for messages: a file and line, or a resource address. */
  readonly origin?: string;
  /** An earlier name. If only that one is live, the object is renamed and not created. */
  readonly renamedFrom?: Name;
  /** Statements that run whenever the object is built, and only then. */
  readonly hooks?: { readonly before: readonly string[]; readonly after: readonly string[] };
}

export type Database = Described<'database'>;

export type Schema = Described<'schema'>;

/** Only the declared options are compared. With none, the cluster is unmanaged and starts with no replicas. */
export interface Cluster extends Described<'cluster'> {
  readonly options: readonly Option[];
  /** The `WITH (…)` of a resize, such as `WAIT UNTIL READY`. */
  readonly alterOptions?: readonly Option[];
}

export interface Replica extends Described<'replica'> {
  readonly options: readonly Option[];
}

export interface NetworkPolicy extends Described<'network-policy'> {
  readonly rules: readonly {
    readonly name: string;
    readonly action: string;
    readonly direction: string;
    readonly address: string;
  }[];
}

export interface Role extends Described<'role'> {
  readonly login?: boolean;
  readonly superuser?: boolean;
  /** Cannot be read back: set at creation, and when the scope rotates it. */
  readonly password?: Sensitive;
}

export interface Secret extends Described<'secret'> {
  /** Cannot be read back: set at creation, and when the scope rotates it. */
  readonly value?: Sensitive;
}

export interface Connection extends Described<'connection'> {
  readonly connectionType: ConnectionType;
  readonly options: readonly Option[];
  /** Whether the server tries the connection when it is created or altered. Not stored. */
  readonly validate?: boolean;
}

/** An ingestion. Its data is in its exports, whatever their form. */
export interface Source extends Described<'source'> {
  readonly cluster?: string;
  /** Without `TEXT COLUMNS` and `EXCLUDE COLUMNS`, which belong to exports. */
  readonly ingestion: Ingestion;
  readonly withOptions: readonly Option[];
  /** `legacy` has a progress collection, and subsources or a primary export. */
  readonly syntax: 'legacy' | 'tables';
  /** `EXPOSE PROGRESS AS`. Live: also the view that the server's migration leaves in its place. */
  readonly progress?: Name;
  /** `FOR ALL TABLES` or `FOR SCHEMAS`: the upstream tables as at creation. */
  readonly selection?: Selection;
  /** Exports that are declared out of this plan's sight. A Kafka or counter source is found through them. */
  readonly exportNames?: readonly Name[];
}

export interface Selection {
  /** Absent for all tables. */
  readonly schemas?: readonly string[];
  /** Columns qualified by their upstream table. */
  readonly textColumns: readonly Name[];
  readonly excludeColumns: readonly Name[];
}

/** A `primary` export is the data of an old Kafka or counter source, and has that source's name. */
export type Form = 'subsource' | 'table' | 'primary';

/** One upstream table or topic, under one name. Its form is never compared. */
export interface Export extends Described<'export'> {
  readonly form: Form;
  readonly source: Name;
  /** The upstream table, as far as it is qualified. Empty where the source has a single output. */
  readonly reference: Name;
  readonly textColumns: readonly string[];
  readonly excludeColumns: readonly string[];
  /** Never declared: columns that a replacement excluded besides, since its predecessor did not have them. */
  readonly leftOut?: readonly string[];
  readonly columnNames: readonly string[];
  readonly decoding: Decoding;
  /** The rest of `WITH (…)`, such as `PARTITION BY` and `RETAIN HISTORY`. */
  readonly withOptions: readonly Option[];
}

/** Live only: the progress collection of an old source, or the view that stands for it after the migration. */
export interface Progress extends Described<'progress'> {
  readonly form: 'subsource' | 'view';
  readonly source: Name;
}

export interface Webhook extends Described<'webhook'> {
  readonly form: 'source' | 'table';
  readonly cluster?: string;
  readonly request: WebhookRequest;
}

export interface Table extends Described<'table'> {
  readonly columns: readonly Column[];
  readonly withOptions: readonly Option[];
  /**
   * A seed's `VALUES` lists, inserted when the table is built and never compared.
   * The project holds the data of such a table, so replacing it loses none.
   */
  readonly rows?: readonly string[];
}

export interface View extends Described<'view'> {
  readonly columnNames: readonly string[];
  /** In a project, partly qualified names resolve as they would in the session. Live, names are whole and current. */
  readonly query: string;
}

export interface MaterializedView extends Described<'materialized-view'> {
  readonly cluster?: string;
  readonly columnNames: readonly string[];
  readonly query: string;
  readonly withOptions: readonly Option[];
  /** Never declared: this is a replacement view, waiting to be applied to that one. */
  readonly replaces?: Name;
}

/** An index lives in the schema of its relation. */
export interface Index extends Described<'index'> {
  readonly on: Name;
  readonly cluster?: string;
  /** SQL expressions, in order. Absent for a default index. */
  readonly keys?: readonly string[];
  readonly withOptions: readonly Option[];
  /** The project gave no name, and `name` is `defaultIndexName`'s: an equal index under any name will do. */
  readonly unnamed?: boolean;
}

export interface Sink extends Described<'sink'> {
  readonly cluster?: string;
  readonly from: Name;
  readonly output: SinkOutput;
  readonly withOptions: readonly Option[];
}

type Modelled =
  | Database
  | Schema
  | Cluster
  | Replica
  | NetworkPolicy
  | Role
  | Secret
  | Connection
  | Source
  | Export
  | Progress
  | Webhook
  | Table
  | View
  | MaterializedView
  | Index
  | Sink;

/** An object whose model is no more than its statement: the same fields, with its cluster and its input by name. */
type AsStated<Statement> = Statement extends { readonly type: `create-${infer Kind}` }
  ? Described<Kind> &
      Omit<Statement, 'type' | 'name' | 'ifExists' | 'cluster' | 'from'> &
      ('from' extends keyof Statement ? { readonly from: Name } : unknown) &
      ('cluster' extends keyof Statement ? { readonly cluster?: string } : unknown)
  : never;

/** Every statement that has no model above is its own, so a new kind of item needs no line in this file. */
export type StatedObject = AsStated<
  Exclude<CreateStatement, { type: `create-${Modelled['kind'] | 'subsource' | 'table-from-source'}` }>
>;

export type CatalogObject = Modelled | StatedObject;

export type UserType = ObjectOf<'type'>;

export type Kind = CatalogObject['kind'];

export type ObjectOf<K extends Kind> = Extract<CatalogObject, { kind: K }>;

/** Kinds that live in a schema share the namespace `item`. */
export type Namespace = 'item' | OuterKind;

/** Names an object without saying what kind of item it is, which the server's migration may change. */
export interface Address {
  readonly namespace: Namespace;
  readonly name: Name;
}

interface Stated<Kind extends string> {
  readonly kind: Kind;
  readonly origin?: string;
}

/** One privilege of one role (or `PUBLIC`), in SQL's words: `SELECT`, `USAGE`, `CREATEROLE`. */
export interface Grant extends Stated<'grant'> {
  readonly on: Address | 'system';
  readonly role: string;
  readonly privilege: string;
}

export interface Membership extends Stated<'membership'> {
  readonly role: string;
  readonly member: string;
}

export interface DefaultPrivilege extends Stated<'default-privilege'> {
  /** Whose new objects it covers; `PUBLIC` for all roles. */
  readonly creator: string;
  /** `[]`, `[database]` or `[database, schema]`. */
  readonly within: Name;
  readonly objectType: 'TABLE' | 'TYPE' | 'SECRET' | 'CONNECTION' | 'DATABASE' | 'SCHEMA' | 'CLUSTER';
  readonly role: string;
  readonly privilege: string;
}

export interface ColumnComment extends Stated<'column-comment'> {
  readonly on: Name;
  readonly column: string;
  readonly text: string;
  /** A relation that lacks the column is no error. */
  readonly ifExists?: boolean;
}

/** A role's default for a session variable, or without a role, a system parameter. */
export interface Parameter extends Stated<'parameter'> {
  readonly role?: string;
  readonly parameter: string;
  readonly value: string;
}

/** What is true of objects without being one: it has no name, and nothing depends on it. */
export type Setting = Grant | Membership | DefaultPrivilege | ColumnComment | Parameter;

export type Resource = CatalogObject | Setting;

/** What a front end loads. Order does not matter. */
export interface Project {
  readonly resources: readonly Resource[];
}
