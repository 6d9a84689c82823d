import type { ConnectionOptions } from 'node:tls';
import { Client, DatabaseError } from 'pg';
import { HeadwaterError, messageOf } from '../errors';
import { ConnectionError } from './errors';
import { checkNotStopped, currentLimits, pause, settles } from './limits';
import { describeTarget, printStartupOptions, type Target } from './target';
import { tlsAttempts } from './tls';

const SESSION_DEFAULTS = {
  welcome_message: 'off',
  current_object_missing_warnings: 'off',
  // Catalog reads then need no cluster of the user's, and see all finished DDL.
  auto_route_catalog_queries: 'on',
  transaction_isolation: 'strict serializable',
};

/** Its catalog relations are the oldest that the reader knows. */
const OLDEST_VERSION = 2600000;

const CONNECT_SECONDS = 10;
const KEEPALIVE_IDLE_SECONDS = 60;
const GOODBYE_SECONDS = 1;

/** One connection to a Materialize. */
export interface Link {
  readonly client: Client;
  /** The variables that the server reports, as they are now. */
  readonly reported: ReadonlyMap<string, string>;
  readonly version: number;
}

/** As in dbt, the pause before another attempt is the square of its number, in seconds. */
export async function openLink(target: Target): Promise<Link> {
  for (let attempt = 0; ; attempt++) {
    try {
      return await identify(target);
    } catch (error) {
      if (!(error instanceof ConnectionError) || attempt >= (target.connectRetries ?? 0)) throw error;
    }
    await pause(attempt ** 2 * 1000);
  }
}

export async function closeLink({ client }: Pick<Link, 'client'>): Promise<void> {
  await settles(client.end(), GOODBYE_SECONDS);
  client.connection.stream.destroy();
}

/** Connects, and makes sure that the server is a Materialize that we can work with. */
async function identify(target: Target): Promise<Link> {
  const link = await open(target, tlsAttempts(target.ssl));
  const [name, major, minor, patch] =
    /^v(\d+)\.(\d+)\.(\d+)/.exec(link.reported.get('mz_version') ?? '') ?? [];
  const version = Number(major) * 100_000 + Number(minor) * 100 + Number(patch);
  if (version >= OLDEST_VERSION) return { ...link, version };
  await closeLink(link);
  throw new HeadwaterError(
    name === undefined
      ? `${describeTarget(target)} speaks the Postgres protocol but is not Materialize. ` +
          'Check the host and port: Materialize listens on 6875, and an upstream database belongs in a connection.'
      : `${describeTarget(target)} runs Materialize ${name}, and headwater needs v26 or later. Upgrade the server first.`,
  );
}

async function open(
  target: Target,
  [ssl, ...fallbacks]: readonly (ConnectionOptions | false)[],
): Promise<Omit<Link, 'version'>> {
  checkNotStopped();
  const { host, port, user, database } = target;
  const client = new Client({
    ...{ host, port, user, database, ssl },
    // A function, so that PGPASSWORD and ~/.pgpass, which are meant for other servers, are not consulted.
    password: () => target.password ?? '',
    application_name: target.options.application_name ?? 'headwater',
    options: printStartupOptions({ ...SESSION_DEFAULTS, ...target.options }),
    connectionTimeoutMillis: (target.connectTimeoutSeconds ?? CONNECT_SECONDS) * 1000,
    keepAlive: true,
    keepAliveInitialDelayMillis: (target.keepalivesIdleSeconds || KEEPALIVE_IDLE_SECONDS) * 1000,
  });
  const reported = new Map<string, string>();
  client.connection.on('parameterStatus', (status: { parameterName: string; parameterValue: string }) => {
    reported.set(status.parameterName, status.parameterValue);
  });
  // A broken connection also fails the next query, which is where it is reported.
  client.on('error', () => undefined);
  try {
    const connected = client.connect();
    if (!(await settles(connected, Infinity, currentLimits().signal))) client.connection.stream.destroy();
    await connected;
    return { client, reported };
  } catch (error) {
    checkNotStopped();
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
