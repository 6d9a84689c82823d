/** One statement for the worker. The steps of a request share a transaction. */
export interface Step {
  readonly sql: string;
  /** Type oids of the first parameters; 0 leaves one to be inferred. */
  readonly types?: readonly number[];
  /** Bytes are in the binary format. */
  readonly values?: readonly (string | Uint8Array | null)[];
  /** What a `COPY … FROM STDIN` reads. */
  readonly input?: Uint8Array;
  /** `describe` prepares it under the name `described` and runs nothing; `binary` gives values in base64. */
  readonly mode?: 'describe' | 'binary';
}

export interface StepResult {
  readonly columns: { readonly name: string; readonly size: number; readonly modifier: number }[];
  readonly rows: (string | null)[][];
  /** Of the rows that it returned or changed. */
  count: number;
}

export interface PostgresError {
  readonly code: string;
  readonly message: string;
}

export type Request = readonly Step[] | 'close';

export type Reply =
  | { readonly type: 'results'; readonly results: readonly StepResult[] }
  | { readonly type: 'error'; readonly error: PostgresError };

export interface WorkerSettings {
  /** Absent for an engine that keeps nothing. */
  readonly folder?: string;
}
