import type { DataType } from '../../core/sql';

/** A row in Postgres's text format, one value for each column of its relation. */
export type TextRow = readonly (string | null)[];

/** A value of a system relation. An array fills an array or a list; any other object is JSON. */
export type SystemValue = string | number | bigint | boolean | Date | object | null | undefined;

/**
 * A row of a system relation, by column name. A column that is left out is NULL.
 * One that has a database's id as `onlyInDatabase` is seen only by the sessions in that database.
 */
export type SystemRow = Readonly<Record<string, SystemValue>>;

export interface RelationColumn {
  readonly name: string;
  readonly dataType: DataType;
}

/** A change to the rows of the collection `id`: a table, source, subsource or progress collection. */
export type Change = { readonly id: string } & (
  | { readonly type: 'insert'; readonly rows: readonly TextRow[] }
  /** Removes one copy of each row. */
  | { readonly type: 'delete'; readonly rows: readonly TextRow[] }
  /** Whole lines of `COPY … TO STDOUT` in text format. */
  | { readonly type: 'copy'; readonly data: Uint8Array }
  | { readonly type: 'clear' }
);

/** How far the ingestion of the item `id` has come. It is forgotten when that item is dropped. */
export interface Cursor {
  readonly id: string;
  readonly position: string;
}

/** Reads of a collection, and of whatever reads it, wait while it is snapshotting and fail once it is broken. */
export type CollectionState =
  | { readonly type: 'ready' }
  | { readonly type: 'snapshotting' }
  | { readonly type: 'broken'; readonly message: string };

/**
 * Where rows live. Everything is addressed by catalog id, so a rename, a swap or the server's
 * migration moves no data. Storage for a collection appears with its first row and goes with its item.
 */
export interface Engine {
  /**
   * Applies the changes in order and stores the cursors, all in one durable transaction.
   * Whatever names an id that has been dropped is ignored.
   */
  write(changes: readonly Change[], cursors?: readonly Cursor[]): Promise<void>;

  /** The stored position of each id that has one. */
  cursors(): Promise<ReadonlyMap<string, string>>;

  /** Takes effect at once and is not stored: after a start, every collection is ready until told otherwise. */
  setState(id: string, state: CollectionState): void;

  /** Adds rows to a system relation, such as `mz_source_statuses`. `rows` is called whenever a query reads it. */
  publish(relation: string, rows: () => Iterable<SystemRow>): void;

  /** Evaluates a query that reads no relation, such as a webhook's `CHECK`. `parameters` fill `$1`, `$2`, … */
  evaluate(query: string, parameters?: TextRow): Promise<readonly TextRow[]>;

  /**
   * Validates a query in its stored form, whose references are `[id AS name]`, and gives its columns.
   * It reads no rows, and what it refuses it refuses in the server's words.
   */
  describeQuery(storedQuery: string): Promise<readonly RelationColumn[]>;
}
