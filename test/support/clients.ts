import { Client, type ClientConfig } from 'pg';

/** Plain `pg` connections to the server on a port of loopback, apart from the client under test. */
export function clientsOf(port: number) {
  const shared = new Map<string, Promise<Client>>();

  async function connect(config: ClientConfig = {}) {
    const client = new Client({
      host: '127.0.0.1',
      port,
      user: 'materialize',
      database: 'materialize',
      ...config,
    });
    client.on('error', () => undefined);
    await client.connect();
    return client;
  }

  /** Runs on the user's one shared connection, and gives the rows of the last statement. */
  async function queryAs(user: string, sql: string, params?: unknown[]) {
    const client = shared.get(user) ?? connect({ user });
    shared.set(user, client);
    return [await (await client).query(sql, params)].flat().at(-1)!.rows;
  }

  return { connect, queryAs, forget: () => shared.clear() };
}

/** Runs `work` on a connection of its own to `url`. A query gives the rows of its last statement. */
export async function withClient<Result>(url: string, work: (query) => Promise<Result>) {
  const client = new Client(url).on('error', () => undefined);
  await client.connect();
  try {
    return await work(
      async (sql: string, params?: unknown[]) => [await client.query(sql, params)].flat().at(-1)?.rows ?? [],
    );
  } finally {
    await client.end();
  }
}
