import type { ConnectionOptions } from 'node:tls';
import { Client, DatabaseError } from 'pg';
import { HeadwaterError, messageOf } from '../errors';
import { type DescribedColumn, describeOn } from './describe';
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
  /** The columns of a query, which the server plans but does not run. */
  describe(sql: string): Promise<DescribedColumn[]>;
  /** Replaces a broken connection, with its cluster, database and search path as they were. */
  reconnect(): Promise<void>;
  close(): Promise<void>;
}

const SESSION_DEFAULTS = {
  welcome_message: 'off',
  current_object_missing_warnings: 'off',
  // Catalog reads then need no cluster of the user's, and see all finished DDL.
  auto_route_catalog_queries: 'on',
  transaction_isolation: 'strict serializable',
};

/** Its catalog relations are the oldest that the reader knows. */
const OLDEST_VERSION = 2600000;

/** What a `SET` may have changed that decides where things are built. The server reports each change. */
const CARRIED_OVER = ['cluster', 'search_path', 'database'];

export async function connect(target: Target): Promise<Session> {
  let link = await identify(target);
  const close = (): Promise<void> => link.client.end().catch(() => undefined);
  const explain = (error: unknown): never => {
    if (error instanceof DatabaseError && error.severity !== 'FATAL') throw serverError(error);
    throw new ConnectionError(
      `The connection to ${describeTarget(target)} broke (${messageOf(error)}). Run the command again.`,
    );
  };
  return {
    target,
    get version() {
      return link.version;
    },
    query: async <Row>(sql: string, params?: readonly unknown[]) =>
      // A message with several statements has a result for each.
      [await link.client.query(sql, params && [...params]).catch(explain)]
        .flat()
        .flatMap(({ rows }) => rows as Row[]),
    async queryText(sql) {
      const query = { text: sql, rowMode: 'array', types: { getTypeParser: () => String } } as const;
      const { fields, rows, command, rowCount } = await link.client
        .query<(string | null)[]>(query)
        .catch(explain);
      const columns = fields.map(({ name, dataTypeID }) => ({ name, typeOid: dataTypeID }));
      return { columns, rows, command, rowCount: rowCount ?? 0 };
    },
    describe: (sql) => describeOn(link.client, sql).catch(explain),
    async reconnect() {
      await close();
      const { database = target.database, ...settings } = Object.fromEntries(
        [...link.reported].filter(([name]) => CARRIED_OVER.includes(name)),
      );
      link = await identify({ ...target, database, options: { ...target.options, ...settings } });
    },
    close,
  };
}

interface Link {
  readonly client: Client;
  /** The variables that the server reports, as they are now. */
  readonly reported: ReadonlyMap<string, string>;
}

/** Connects, and makes sure that the server is a Materialize that we can work with. */
async function identify(target: Target): Promise<Link & { readonly version: number }> {
  const link = await open(target, tlsAttempts(target.ssl));
  const [name, major, minor, patch] =
    /^v(\d+)\.(\d+)\.(\d+)/.exec(link.reported.get('mz_version') ?? '') ?? [];
  const version = Number(major) * 100_000 + Number(minor) * 100 + Number(patch);
  if (version >= OLDEST_VERSION) return { ...link, version };
  await link.client.end().catch(() => undefined);
  throw new HeadwaterError(
    name === undefined
      ? `${describeTarget(target)} speaks the Postgres protocol but is not Materialize. ` +
          'Check the host and port: Materialize listens on 6875, and an upstream database belongs in a connection.'
      : `${describeTarget(target)} runs Materialize ${name}, and headwater needs v26 or later. Upgrade the server first.`,
  );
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
): Promise<Link> {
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
  const reported = new Map<string, string>();
  client.connection.on('parameterStatus', (status: { parameterName: string; parameterValue: string }) => {
    reported.set(status.parameterName, status.parameterValue);
  });
  // A broken connection also fails the next query, which is where it is reported.
  client.on('error', () => undefined);
  try {
    await client.connect();
    return { client, reported };
  } catch (error) {
    if (fallbacks.length > 0 && messageOf(error).includes('does not support SSL'))
      return open(target, fallbacks);
    // Materialize answers a setting that it does not know with a notice. Only other servers refuse one.
    if (error instanceof DatabaseError && error.code === '42704') return { client, reported };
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
