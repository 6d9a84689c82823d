import { HeadwaterError } from '../errors';

export const SSL_MODES = ['disable', 'allow', 'prefer', 'require', 'verify-ca', 'verify-full'] as const;

export type SslMode = (typeof SSL_MODES)[number];

/** libpq's settings, with their meanings. The certificates and the key are file paths. */
export interface Ssl {
  readonly mode: SslMode;
  readonly rootCert?: string;
  readonly cert?: string;
  readonly key?: string;
}

/** Where to connect, and as whom. Plain data, so that it can be handed to a worker. */
export interface Target {
  readonly host: string;
  readonly port: number;
  readonly user: string;
  readonly password?: string;
  readonly database: string;
  readonly ssl: Ssl;
  /** Session variables, such as `cluster` and `search_path`. */
  readonly options: Readonly<Record<string, string>>;
  readonly connectTimeoutSeconds?: number;
  /** How many more times to try a connection that fails. */
  readonly connectRetries?: number;
  /** How long a connection may be quiet before the operating system checks that the server is still there. */
  readonly keepalivesIdleSeconds?: number;
  /** The deadline of every statement, in place of the usual ones. */
  readonly queryTimeoutSeconds?: number;
}

export const DEFAULT_PORT = 6875;

const URL_SHAPE = `postgres://USER:PASSWORD@HOST:${DEFAULT_PORT}/DATABASE`;

export function parseSslMode(text: string): SslMode {
  const mode = SSL_MODES.find((known) => known === text);
  if (!mode) throw new HeadwaterError(`sslmode "${text}" is not known. Use one of ${SSL_MODES.join(', ')}.`);
  return mode;
}

/** Errors never repeat the URL, since it may hold a password. */
export function parseTargetUrl(text: string): Target {
  const malformed = new HeadwaterError(
    `The server's URL is malformed. Write it as ${URL_SHAPE}, with special characters percent-encoded.`,
  );
  const url = URL.canParse(text) ? new URL(text) : undefined;
  if (!url || !/^postgres(ql)?:$/.test(url.protocol) || url.hostname === '' || url.hash !== '')
    throw malformed;
  const decode = (part: string): string => {
    try {
      return decodeURIComponent(part);
    } catch {
      throw malformed;
    }
  };
  const { sslmode, sslrootcert, sslcert, sslkey, options, user, password, ...rest } = Object.fromEntries(
    url.searchParams,
  );
  const { connect_timeout, keepalives_idle, query_timeout, ...variables } = rest;
  return {
    host: decode(url.hostname).replace(/^\[|\]$/g, ''),
    port: url.port === '' ? DEFAULT_PORT : Number(url.port),
    user: user ?? (decode(url.username) || 'materialize'),
    password: password ?? (decode(url.password) || undefined),
    database: decode(url.pathname.slice(1)) || 'materialize',
    ssl: { mode: parseSslMode(sslmode ?? 'prefer'), rootCert: sslrootcert, cert: sslcert, key: sslkey },
    options: { ...parseStartupOptions(options ?? ''), ...variables },
    connectTimeoutSeconds: Number(connect_timeout) || undefined,
    keepalivesIdleSeconds: Number(keepalives_idle) || undefined,
    queryTimeoutSeconds: Number(query_timeout) || undefined,
  };
}

/** Reads libpq's `options`: `--name=value` or `-c name=value`, with spaces escaped by a backslash. */
function parseStartupOptions(text: string): Record<string, string> {
  const settings = text.matchAll(/(?:--|-c\s*)([\w.-]+)=((?:\\.|[^\s\\])*)/g);
  return Object.fromEntries(
    [...settings].map(([, name = '', value = '']) => [name, value.replace(/\\(.)/g, '$1')]),
  );
}

export function printStartupOptions(options: Target['options']): string {
  return Object.entries(options)
    .map(([name, value]) => `--${name}=${value}`.replace(/[\\\s]/g, '\\$&'))
    .join(' ');
}

/** The target without its password, for people to read. */
export function describeTarget({ user, host, port, database }: Target): string {
  return `postgres://${user}@${host.includes(':') ? `[${host}]` : host}:${port}/${database}`;
}
