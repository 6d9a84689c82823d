import { Client, type ClientConfig } from 'pg';
import { reasonOf, UpstreamError, type Endpoint } from '../upstream';

export interface PostgresServer {
  readonly host: string;
  readonly port: number;
}

/** A snapshot and the stream must spell a value alike, whatever the upstream's defaults are. */
const SETTINGS = [
  'DateStyle=ISO',
  'IntervalStyle=postgres',
  'TimeZone=UTC',
  'bytea_output=hex',
  'extra_float_digits=3',
  'row_security=off',
  'statement_timeout=0',
  'idle_in_transaction_session_timeout=0',
];

export async function connectPostgres(
  server: PostgresServer,
  { database, user, password = '' }: Endpoint,
  mode: 'sql' | 'replication' = 'sql',
): Promise<Client> {
  const config: ClientConfig & { replication?: string } = {
    ...server,
    database,
    user,
    // As a function, so that an empty one does not fall back to PGPASSWORD or ~/.pgpass.
    password: () => password,
    ssl: false,
    application_name: 'headwater sandbox',
    connectionTimeoutMillis: 30_000,
    options: SETTINGS.map((setting) => `-c ${setting}`).join(' '),
    ...(mode === 'replication' && { replication: 'database' }),
  };
  // A lost connection also fails the query that is running, or the next one.
  const client = new Client(config).on('error', () => undefined);
  try {
    await client.connect();
  } catch (error) {
    await client.end();
    throw new UpstreamError(`error connecting to server: ${reasonOf(error)}`);
  }
  return client;
}

export async function withPostgres<Result>(
  server: PostgresServer,
  endpoint: Endpoint,
  use: (client: Client) => Promise<Result>,
): Promise<Result> {
  const client = await connectPostgres(server, endpoint);
  try {
    return await use(client);
  } catch (error) {
    throw error instanceof UpstreamError ? error : new UpstreamError(`db error: ERROR: ${reasonOf(error)}`);
  } finally {
    await client.end();
  }
}
