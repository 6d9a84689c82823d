import type { Sensitive } from '../sensitive';

/** A reference to a catalog item. In stored SQL it is `[id AS name]`, where the id binds and the name may be stale. */
export interface ItemName {
  readonly type: 'item';
  readonly parts: readonly string[];
  readonly id?: string;
}

/** A cluster as written (`IN CLUSTER c`) or as stored (`IN CLUSTER [u1]`). */
export type ClusterName = { readonly name: string } | { readonly id: string };

export type DataType =
  | { readonly type: 'named'; readonly name: ItemName; readonly modifiers: readonly number[] }
  | { readonly type: 'array' | 'list'; readonly element: DataType }
  | { readonly type: 'map'; readonly key: DataType; readonly value: DataType };

export type OptionValue =
  | ItemName
  | { readonly type: 'string'; readonly value: string }
  /** Kept as written, since offsets and sizes pass 2^53. */
  | { readonly type: 'number'; readonly value: string }
  | { readonly type: 'boolean'; readonly value: boolean }
  /** Identifiers that name nothing in the catalog: a column, an upstream table, a mode. */
  | { readonly type: 'name'; readonly parts: readonly string[] }
  | { readonly type: 'secret'; readonly secret: ItemName }
  /** A string that is printed only on request. The parser never yields one. */
  | { readonly type: 'sensitive'; readonly value: Sensitive }
  | { readonly type: 'list'; readonly values: readonly OptionValue[] }
  | { readonly type: 'data-type'; readonly dataType: DataType }
  /** `RETAIN HISTORY FOR '1h'` */
  | { readonly type: 'for'; readonly duration: string }
  /** `REFRESH …`; `at` and `alignedTo` are SQL expressions. */
  | { readonly type: 'refresh'; readonly on: 'commit' | 'creation' }
  | { readonly type: 'refresh'; readonly on: 'time'; readonly at: string }
  | { readonly type: 'refresh'; readonly on: 'interval'; readonly every: string; readonly alignedTo?: string }
  /** `SCHEDULE = MANUAL | ON REFRESH (HYDRATION TIME ESTIMATE = '…')` */
  | { readonly type: 'schedule'; readonly on: 'manual' | 'refresh'; readonly hydrationTimeEstimate?: string }
  /** `AUTO SCALING STRATEGY = (ON HYDRATION (…))`. With no policy, the cluster does not scale. */
  | { readonly type: 'scaling'; readonly policies: readonly Option[] }
  /** A Kafka broker, a `MATCHING` pattern of brokers, or (without an address) `AWS PRIVATELINK c (PORT 9092)`. */
  | {
      readonly type: 'broker';
      readonly address?: string;
      readonly matching?: boolean;
      readonly tunnel?: Tunnel;
    }
  /** `name (options)`: a replica of a cluster, or a rule of a network policy. `WAIT UNTIL READY` has no name. */
  | { readonly type: 'definition'; readonly name: string; readonly options: readonly Option[] }
  | { readonly type: 'map'; readonly entries: readonly (readonly [string, OptionValue])[] }
  /** Anything else that the grammar allows there, as SQL text. */
  | { readonly type: 'expression'; readonly sql: string };

export interface Tunnel {
  readonly through: 'SSH TUNNEL' | 'AWS PRIVATELINK';
  readonly connection: ItemName;
  readonly options: readonly Option[];
}

/** `name` is in upper case with single spaces, aliases resolved. An option written alone has no value. */
export interface Option {
  readonly name: string;
  readonly value?: OptionValue;
  /** What `DOC ON TYPE` and `DOC ON COLUMN` describe. */
  readonly on?: { readonly item: ItemName; readonly column?: string };
  /** Our grammar does not have it here, so it is kept as written. It may be from a later release. */
  readonly unknown?: true;
}

export interface Column {
  readonly name: string;
  readonly dataType: DataType;
  readonly notNull: boolean;
  /** A SQL expression. */
  readonly default?: string;
}

export interface KeyConstraint {
  readonly kind: 'primary' | 'unique';
  readonly name?: string;
  readonly columns: readonly string[];
  readonly nullsNotDistinct?: boolean;
}

export type ReaderStrategy =
  | { readonly type: 'latest' }
  | { readonly type: 'id'; readonly id: number }
  | { readonly type: 'inline'; readonly schema: string };

/** `USING CONFLUENT SCHEMA REGISTRY CONNECTION …` */
export interface SchemaRegistry {
  /** It is `USING AWS GLUE SCHEMA REGISTRY` instead, which holds Avro alone and has no strategies. */
  readonly glue?: true;
  readonly connection: ItemName;
  readonly options: readonly Option[];
  readonly keyStrategy?: ReaderStrategy;
  readonly valueStrategy?: ReaderStrategy;
  /** The text after `SEED`, which the server adds. */
  readonly seed?: string;
}

export type Format =
  | { readonly type: 'bytes' | 'text' | 'json' | 'json-array' }
  | { readonly type: 'regex'; readonly pattern: string }
  /** `columns` is a count, or the names after `WITH HEADER` (empty when none are given). */
  | { readonly type: 'csv'; readonly columns: number | readonly string[]; readonly delimiter: string }
  | { readonly type: 'avro' | 'protobuf'; readonly registry: SchemaRegistry }
  | { readonly type: 'avro-inline'; readonly schema: string; readonly options: readonly Option[] }
  | { readonly type: 'protobuf-inline'; readonly message: string; readonly schema: string };

/** `FORMAT f`, or `KEY FORMAT k VALUE FORMAT v`. */
export interface Formats {
  readonly key?: Format;
  readonly value: Format;
}

export type Include =
  | { readonly type: 'key' | 'partition' | 'offset' | 'timestamp' | 'headers'; readonly alias?: string }
  | { readonly type: 'header'; readonly key: string; readonly alias: string; readonly bytes: boolean };

export interface Envelope {
  readonly type: 'none' | 'upsert' | 'debezium' | 'materialize';
  /** `(VALUE DECODING ERRORS = INLINE [AS alias])` */
  readonly inlineErrors?: { readonly alias?: string };
}

/** How the bytes of a topic become rows. */
export interface Decoding {
  readonly format?: Formats;
  readonly include: readonly Include[];
  readonly envelope?: Envelope;
}

export interface WebhookCheck {
  readonly fields: readonly {
    readonly field: 'body' | 'headers' | ItemName;
    readonly alias?: string;
    readonly bytes: boolean;
  }[];
  readonly expression: string;
}

export interface WebhookRequest {
  readonly bodyFormat: 'bytes' | 'text' | 'json' | 'json-array';
  readonly includeHeader: readonly {
    readonly key: string;
    readonly alias: string;
    readonly bytes: boolean;
  }[];
  /** `INCLUDE HEADERS [(…)]`: empty when every header is included. */
  readonly includeHeaders?: readonly { readonly key: string; readonly block: boolean }[];
  readonly check?: WebhookCheck;
}

/** An entry of `FOR TABLES (…)` or `ADD SUBSOURCE …`. */
export interface TableSelection {
  readonly reference: readonly string[];
  readonly alias?: readonly string[];
}

/** `none` is `FOR TABLES ()` or `FOR NO TABLES`: ours alone, parsed on request and printed as nothing. */
export type ForClause =
  | { readonly type: 'all' | 'none' }
  | { readonly type: 'schemas'; readonly schemas: readonly string[] }
  | { readonly type: 'tables'; readonly tables: readonly TableSelection[] };

export type Generator = 'AUCTION' | 'CLOCK' | 'COUNTER' | 'DATUMS' | 'KEY VALUE' | 'MARKETING' | 'TPCH';

export type Ingestion =
  | {
      readonly connector: 'postgres' | 'mysql' | 'sql-server' | 'kafka';
      readonly connection: ItemName;
      readonly options: readonly Option[];
    }
  | {
      readonly connector: 'load-generator';
      readonly generator: Generator;
      readonly options: readonly Option[];
    };

export type ConnectionType =
  | 'AWS'
  | 'AWS GLUE SCHEMA REGISTRY'
  | 'AWS PRIVATELINK'
  | 'CONFLUENT SCHEMA REGISTRY'
  | 'GCP'
  | 'ICEBERG CATALOG'
  | 'KAFKA'
  | 'MYSQL'
  | 'POSTGRES'
  | 'SQL SERVER'
  | 'SSH TUNNEL';

/** Everything of a sink between `INTO` and `WITH`. */
export interface SinkOutput {
  readonly connector: 'kafka' | 'iceberg';
  readonly connection: ItemName;
  readonly options: readonly Option[];
  /** Iceberg's `USING AWS CONNECTION`, which newer servers do not need. */
  readonly awsConnection?: ItemName;
  readonly key?: { readonly columns: readonly string[]; readonly notEnforced: boolean };
  readonly headers?: string;
  readonly format?: Formats;
  readonly envelope?: 'upsert' | 'debezium';
  readonly mode?: 'upsert' | 'append';
}
