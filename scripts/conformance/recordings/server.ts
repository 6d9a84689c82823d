import { Client, escapeIdentifier } from 'pg';
import { HeadwaterError, messageOf } from '../../../core/errors';
import { answerTo } from './answer';
import type { Exchange } from './recording';

export interface Server {
  /** As the role `materialize`. */
  readonly url: string;
  readonly systemUrl: string;
  /** How long an answer may take, and how long `\until` goes on asking. */
  readonly patienceMs: number;
}

/** The statements that remove what scripts can make. Roles come last, when they own nothing. */
const LEFTOVERS = `
  SELECT 1, 'DROP DATABASE % CASCADE', name FROM mz_databases WHERE name <> 'materialize'
  UNION ALL SELECT 2, 'DROP SCHEMA materialize.% CASCADE', s.name FROM mz_schemas s JOIN mz_databases d ON d.id = s.database_id
    WHERE d.name = 'materialize' AND (s.name <> 'public' OR s.id IN (SELECT schema_id FROM mz_objects))
  UNION ALL SELECT 3, 'DROP CLUSTER % CASCADE', name FROM mz_clusters WHERE id LIKE 'u%' AND name <> 'quickstart'
  UNION ALL SELECT 4, 'DROP NETWORK POLICY %', name FROM mz_internal.mz_network_policies WHERE name <> 'default'
  UNION ALL SELECT 5, 'DROP OWNED BY % CASCADE', name FROM mz_roles WHERE id LIKE 'u%' AND name <> 'materialize'
  UNION ALL SELECT 6, 'DROP ROLE %', name FROM mz_roles WHERE id LIKE 'u%' AND name <> 'materialize'
  ORDER BY 1, 3`;

const PUBLIC_SCHEMA = [
  'CREATE SCHEMA IF NOT EXISTS public',
  'GRANT USAGE ON SCHEMA public TO PUBLIC',
  'GRANT ALL ON SCHEMA public TO materialize',
];

/** Sends a script to an empty server, and leaves the server empty. Gives the exchanges with that server's answers. */
export async function run(server: Server, exchanges: readonly Exchange[]): Promise<Exchange[]> {
  const system = await connect(server.systemUrl, server);
  const clients = new Map<string, Client>();
  try {
    const [found] = await leftovers(system);
    if (found) {
      throw new HeadwaterError(
        `${new URL(server.url).host} is not empty, and everything on it is dropped after a script. If nobody needs it, start with: ${found}`,
      );
    }
    try {
      const answered: Exchange[] = [];
      for (const exchange of exchanges) {
        const { user = '' } = exchange;
        const client = clients.get(user) ?? (await connect(urlOf(server, user), server));
        clients.set(user, client);
        answered.push({ ...exchange, answer: await answerTo(client, exchange, server.patienceMs) });
      }
      return answered;
    } finally {
      await Promise.all([...clients.values()].map((client) => client.end()));
      const parameters = exchanges.flatMap(({ sql }) => /^ALTER SYSTEM SET (\w+)/.exec(sql)?.[1] ?? []);
      const resets = parameters.map((name) => `ALTER SYSTEM RESET ${name}`);
      for (const sql of [...(await leftovers(system)), ...PUBLIC_SCHEMA, ...resets]) await system.query(sql);
    }
  } finally {
    await system.end();
  }
}

/** Such as `v26.39.0-dev`. */
export async function versionOf(server: Server): Promise<string> {
  const client = await connect(server.url, server);
  try {
    const { rows } = await client.query<{ version: string }>('SELECT mz_version() AS version');
    return rows[0]?.version.split(' ')[0] ?? '';
  } finally {
    await client.end();
  }
}

async function leftovers(system: Client): Promise<string[]> {
  const { rows } = await system.query<[string, string, string]>({ text: LEFTOVERS, rowMode: 'array' });
  return rows.map(([, statement, name]) => statement.replace('%', () => escapeIdentifier(name)));
}

/** `@second` is another connection of the URL's own role. */
function urlOf({ url, systemUrl }: Server, user: string): string {
  if (user === 'mz_system') return systemUrl;
  return user === '' || user === 'second' ? url : Object.assign(new URL(url), { username: user }).href;
}

async function connect(url: string, { patienceMs }: Server): Promise<Client> {
  const client = new Client({
    connectionString: url,
    query_timeout: patienceMs,
    types: { getTypeParser: () => (text: string) => text },
  });
  client.on('error', () => undefined);
  await client.connect().catch((error: unknown) => {
    throw new HeadwaterError(`cannot connect to ${new URL(url).host}: ${messageOf(error)}`);
  });
  return client;
}
