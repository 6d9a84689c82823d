import type { Column, DataType, KeyConstraint } from '../../core/sql';

/** The upstream, or its fixtures, refused or could not be reached. Worded as the server would word it. */
export class UpstreamError extends Error {
  override name = 'UpstreamError';

  constructor(
    message: string,
    readonly detail?: string,
    readonly hint?: string,
  ) {
    super(message);
  }
}

export type DatabaseConnector = 'postgres' | 'mysql' | 'sql-server';

/** What a connection names, with its secrets resolved. */
export interface Endpoint {
  readonly connector: DatabaseConnector | 'kafka' | 'schema-registry';
  /** `host:port`. Only Kafka has more than one. */
  readonly addresses: readonly string[];
  readonly database: string;
  readonly user: string;
  readonly password?: string;
}

export interface UpstreamColumn {
  readonly name: string;
  /** Postgres's `attnum`, which tells a column from a later one of the same name. Fixtures have none. */
  readonly number?: number;
  /** The type in the upstream's own words. */
  readonly upstreamType: string;
  /** Real Postgres only. */
  readonly typeOid?: number;
  /** Absent where Materialize has no such type: the column must be read as text or excluded. */
  readonly dataType?: DataType;
  readonly notNull: boolean;
}

export interface UpstreamTable {
  /** The whole reference, as an export stores it. */
  readonly reference: readonly string[];
  readonly schema: string;
  readonly name: string;
  readonly oid: number;
  readonly columns: readonly UpstreamColumn[];
  /** The primary key comes first. */
  readonly keys: readonly KeyConstraint[];
  /** By name. They tell a key from a later one just like it. Real Postgres only. */
  readonly keyOids?: Readonly<Record<string, number>>;
  /** The checks below can fail only for Postgres. */
  readonly replicaIdentityFull: boolean;
  readonly lacks?: 'usage' | 'select' | 'bypassrls';
}

/** The columns of a collection, and the sets of them that are unique. */
export interface Shape {
  readonly columns: readonly Column[];
  readonly keys: readonly (readonly string[])[];
}

/** Postgres's words, and the server's, for a publication that is not there. */
export class MissingPublicationError extends UpstreamError {
  constructor(publication: string) {
    super(`publication ${JSON.stringify(publication)} does not exist`);
  }
}

export function reasonOf(error: unknown): string {
  // Node reports a refused connection to a name with several addresses as one error for each.
  if (error instanceof AggregateError) return reasonOf(error.errors[0]);
  return typeof error === 'object' && error !== null && 'message' in error
    ? String(error.message)
    : String(error);
}
