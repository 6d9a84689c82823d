import type { ConnectionOptions } from 'node:tls';
import { Client, DatabaseError } from 'pg';
import { HeadwaterError, messageOf } from '../errors';
import { describeTarget, printStartupOptions, type Target } from './target';
import { tlsAttempts } from './tls';

/** The server refused a statement. The connection is still good. */
export class ServerError extends HeadwaterError {
  override name = 'ServerError';

  constructor(
    message: string,
    readonly sqlState: string,
  ) {
    super(message);
  }
}

/** No answer came, so the statement may or may not have run. */
export class ConnectionError extends HeadwaterError {
  override name = 'ConnectionError';
}

/** An answer as the server spelled it. */
export interface TextResult {
  readonly columns: readonly { readonly name: string; readonly typeOid: number }[];
  readonly rows: readonly (readonly (string | null)[])[];
  readonly command: string;
  readonly rowCount: number;
}

export interface Session {
  readonly target: Target;
  /** As `mz_version_num()` gives it: v26.41.0 is 2604100. */
  readonly version: number;
  query<Row = Record<string, unknown>>(sql: string, params?: readonly unknown[]): Promise<Row[]>;
  /** For one statement whose columns are not known beforehand. */
  queryText(sql: string): Promise<TextResult>;
  close(): Promise<void>;
}

const SESSION_DEFAULTS = {
  welcome_message: 'off',
  current_object_missing_warnings: 'off',
  // Catalog reads then need no cluster of the user's, and see all finished DDL.
  auto_route_catalog_queries: 'on',
  transaction_isolation: 'strict serializable',
};

export async function connect(target: Target): Promise<Session> {
  const { client, mzVersion } = await open(target, tlsAttempts(target.ssl));
  const close = (): Promise<void> => client.end().catch(() => undefined);
  const [, major, minor, patch] = /^v(\d+)\.(\d+)\.(\d+)/.exec(mzVersion ?? '') ?? [];
  if (major === undefined) {
    await close();
    throw new HeadwaterError(
      `${describeTarget(target)} speaks the Postgres protocol but is not Materialize. ` +
        'Check the host and port: Materialize listens on 6875, and an upstream database belongs in a connection.',
    );
  }
  const explain = (error: unknown): never => {
    if (error instanceof DatabaseError && error.severity !== 'FATAL') throw serverError(error);
    throw new ConnectionError(
      `The connection to ${describeTarget(target)} broke (${messageOf(error)}). Run the command again.`,
    );
  };
  return {
    target,
    version: Number(major) * 100_000 + Number(minor) * 100 + Number(patch),
    query: async <Row>(sql: string, params?: readonly unknown[]) =>
      (await client.query(sql, params && [...params]).catch(explain)).rows as Row[],
    async queryText(sql) {
      const query = { text: sql, rowMode: 'array', types: { getTypeParser: () => String } } as const;
      const { fields, rows, command, rowCount } = await client.query<(string | null)[]>(query).catch(explain);
      const columns = fields.map(({ name, dataTypeID }) => ({ name, typeOid: dataTypeID }));
      return { columns, rows, command, rowCount: rowCount ?? 0 };
    },
    close,
  };
}

export async function withSession<T>(target: Target, use: (session: Session) => Promise<T>): Promise<T> {
  const session = await connect(target);
  try {
    return await use(session);
  } finally {
    await session.close();
  }
}

async function open(
  target: Target,
  [ssl, ...fallbacks]: readonly (ConnectionOptions | false)[],
): Promise<{ client: Client; mzVersion?: string }> {
  const { host, port, user, database } = target;
  const client = new Client({
    ...{ host, port, user, database, ssl },
    // A function, so that PGPASSWORD and ~/.pgpass, which are meant for other servers, are not consulted.
    password: () => target.password ?? '',
    application_name: target.options.application_name ?? 'headwater',
    options: printStartupOptions({ ...SESSION_DEFAULTS, ...target.options }),
    connectionTimeoutMillis: (target.connectTimeoutSeconds ?? 10) * 1000,
    keepAlive: true,
  });
  let mzVersion: string | undefined;
  client.connection.on('parameterStatus', (status: { parameterName: string; parameterValue: string }) => {
    if (status.parameterName === 'mz_version') mzVersion = status.parameterValue;
  });
  // A broken connection also fails the next query, which is where it is reported.
  client.on('error', () => undefined);
  try {
    await client.connect();
    return { client, mzVersion };
  } catch (error) {
    if (fallbacks.length > 0 && messageOf(error).includes('does not support SSL'))
      return open(target, fallbacks);
    // Materialize answers a setting that it does not know with a notice. Only other servers refuse one.
    if (error instanceof DatabaseError && error.code === '42704') return { client };
    throw new ConnectionError(
      `Cannot connect to ${describeTarget(target)}: ${causeOf(error)}. ${adviceFor(error)}`,
    );
  }
}

function causeOf(error: unknown): string {
  const { errors } = error as { errors?: unknown[] };
  return messageOf(errors?.[0] ?? error);
}

function adviceFor(error: unknown): string {
  if (error instanceof DatabaseError)
    return 'Check the user, the password and the database, and that this is Materialize.';
  if (/ssl|tls|certificate/i.test(messageOf(error))) return 'Check sslmode and sslrootcert.';
  return 'Check the host and port, and that the server is running.';
}

function serverError({ message, detail, hint, code }: DatabaseError): ServerError {
  const lines = [message, detail && `DETAIL: ${detail}`, hint && `HINT: ${hint}`];
  return new ServerError(lines.filter(Boolean).join('\n'), code ?? 'XX000');
}
