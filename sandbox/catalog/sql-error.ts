export interface SqlErrorFields {
  /** The SQLSTATE. Materialize gives nearly every planning error the default, `XX000`. */
  readonly code?: string;
  readonly detail?: string;
  readonly hint?: string;
  /** Counted from 1, as on the wire. */
  readonly position?: number;
}

/** An error that is sent to the client, in the real server's words. */
export class SqlError extends Error {
  override name = 'SqlError';
  readonly code: string;
  readonly detail?: string;
  readonly hint?: string;
  readonly position?: number;

  constructor(message: string, { code = 'XX000', detail, hint, position }: SqlErrorFields = {}) {
    super(message);
    this.code = code;
    this.detail = detail;
    this.hint = hint;
    this.position = position;
  }
}

export interface Notice extends Omit<SqlErrorFields, 'position'> {
  readonly message: string;
  readonly severity?: 'NOTICE' | 'WARNING';
}

/** For use in expressions: `found ?? fail('…')`. */
export function fail(message: string, fields?: SqlErrorFields): never {
  throw new SqlError(message, fields);
}
