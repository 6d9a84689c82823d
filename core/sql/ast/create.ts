import type {
  ClusterName,
  Column,
  ConnectionType,
  DataType,
  Decoding,
  ForClause,
  Ingestion,
  ItemName,
  KeyConstraint,
  Option,
  OptionValue,
  SinkOutput,
  WebhookRequest,
} from './parts';

interface Creates<Type extends string> {
  readonly type: Type;
  /** As written: one to three parts for an item, fewer for the rest. A replica is `[cluster, replica]`. */
  readonly name: readonly string[];
  readonly ifExists?: 'skip' | 'replace';
}

export type CreateDatabase = Creates<'create-database'>;

export type CreateSchema = Creates<'create-schema'>;

export interface CreateCluster extends Creates<'create-cluster'> {
  readonly options: readonly Option[];
  readonly features?: readonly Option[];
}

export interface CreateReplica extends Creates<'create-replica'> {
  readonly options: readonly Option[];
}

export interface CreateNetworkPolicy extends Creates<'create-network-policy'> {
  readonly options: readonly Option[];
}

/** `LOGIN`, `SUPERUSER` and `INHERIT` are boolean options (`NOLOGIN` is false); `PASSWORD NULL` has no value. */
export interface CreateRole extends Creates<'create-role'> {
  readonly options: readonly Option[];
}

export interface CreateSecret extends Creates<'create-secret'> {
  /** A string, a sensitive string, or an expression. */
  readonly value: OptionValue;
}

export interface CreateConnection extends Creates<'create-connection'> {
  readonly connectionType: ConnectionType;
  readonly options: readonly Option[];
  readonly withOptions: readonly Option[];
}

export interface CreateSource extends Creates<'create-source'> {
  readonly cluster?: ClusterName;
  readonly columnNames: readonly string[];
  /** `PRIMARY KEY (…) NOT ENFORCED` */
  readonly key?: readonly string[];
  readonly ingestion: Ingestion;
  readonly decoding: Decoding;
  readonly for?: ForClause;
  readonly progress?: ItemName;
  readonly withOptions: readonly Option[];
}

/** Only ever stored. A progress collection has no `source`. */
export interface CreateSubsource extends Creates<'create-subsource'> {
  readonly columns: readonly Column[];
  readonly constraints: readonly KeyConstraint[];
  readonly source?: ItemName;
  readonly withOptions: readonly Option[];
}

export interface CreateTableFromSource extends Creates<'create-table-from-source'> {
  /** Users may give names; the server stores typed columns for databases and multi-output generators. */
  readonly columnNames: readonly string[];
  readonly columns: readonly Column[];
  readonly constraints: readonly KeyConstraint[];
  readonly source: ItemName;
  readonly reference?: readonly string[];
  readonly decoding: Decoding;
  readonly withOptions: readonly Option[];
}

export interface CreateWebhook extends Creates<'create-webhook'> {
  readonly form: 'source' | 'table';
  readonly cluster?: ClusterName;
  readonly request: WebhookRequest;
}

export interface CreateTable extends Creates<'create-table'> {
  readonly temporary?: boolean;
  readonly columns: readonly Column[];
  readonly constraints: readonly KeyConstraint[];
  readonly withOptions: readonly Option[];
}

export interface CreateView extends Creates<'create-view'> {
  readonly temporary?: boolean;
  readonly columnNames: readonly string[];
  /** The text of the query, from its first token to its last. */
  readonly query: string;
}

export interface CreateMaterializedView extends Creates<'create-materialized-view'> {
  readonly columnNames: readonly string[];
  readonly replacementFor?: ItemName;
  readonly cluster?: ClusterName;
  readonly replica?: string;
  readonly withOptions: readonly Option[];
  readonly query: string;
  /** The trailing `AS OF n` that the server adds. */
  readonly asOf?: string;
}

/** `name` is empty when the server is to choose it. */
export interface CreateIndex extends Creates<'create-index'> {
  readonly cluster?: ClusterName;
  readonly on: ItemName;
  /** SQL expressions; absent for `CREATE DEFAULT INDEX`. */
  readonly keys?: readonly string[];
  readonly withOptions: readonly Option[];
}

export interface CreateSink extends Creates<'create-sink'> {
  readonly cluster?: ClusterName;
  readonly from: ItemName;
  readonly output: SinkOutput;
  readonly withOptions: readonly Option[];
}

export interface CreateMetricSink extends Creates<'create-metric-sink'> {
  readonly cluster?: ClusterName;
  readonly from: ItemName;
  readonly withOptions: readonly Option[];
}

/** A list or map type has options (`ELEMENT TYPE`, `KEY TYPE`, `VALUE TYPE`); a row type has fields. */
export interface CreateType extends Creates<'create-type'> {
  readonly category: 'list' | 'map' | 'row';
  readonly options: readonly Option[];
  readonly fields: readonly { readonly name: string; readonly dataType: DataType }[];
}

export type CreateStatement =
  | CreateDatabase
  | CreateSchema
  | CreateCluster
  | CreateReplica
  | CreateNetworkPolicy
  | CreateRole
  | CreateSecret
  | CreateConnection
  | CreateSource
  | CreateSubsource
  | CreateTableFromSource
  | CreateWebhook
  | CreateTable
  | CreateView
  | CreateMaterializedView
  | CreateIndex
  | CreateSink
  | CreateMetricSink
  | CreateType;
