import { tempFolder } from '../../support/folders';
import { startSandbox, type Sandbox, type SandboxOptions } from '../../support/sandbox';

const UPSTREAM = `
version: 1
tables:
  public.orders:
    columns: { id: integer not null, state: order_state, notes: text }
    primary_key: [id]
  public.items:
    columns: { id: bigint, tags: "text[]" }
  other.items:
    columns: { id: bigint }
  public.partial:
    columns: { id: bigint }
    replica_identity: default
publications:
  pub: [public.orders, public.items]
  wide: [public.orders, public.items, other.items, public.partial]
  nothing: []
topics:
  web.clicks: { partitions: 1 }
`;

/** A sandbox whose hosts `db` and `broker` are fixtures. */
export function startShop(options: SandboxOptions = {}) {
  const folder = tempFolder({ 'upstream.yml': UPSTREAM });
  return startSandbox({ upstreams: { db: folder, broker: folder }, ...options });
}

export const CONNECTIONS = [
  "CREATE CONNECTION pg TO POSTGRES (HOST 'db', DATABASE shop, USER mz)",
  "CREATE CONNECTION k TO KAFKA (BROKER 'broker:9092')",
];

let databases = 0;

/** A connection to a new database that holds the connections. `DB` in an error stands for its name. */
export async function freshDatabase(sandbox: Sandbox) {
  const database = `db${++databases}`;
  await sandbox.query(`CREATE DATABASE ${database}`);
  const client = await sandbox.connect({ database });
  const run = async (...statements: string[]) => {
    let rows: unknown[][] = [];
    for (const text of statements) ({ rows } = await client.query({ text, rowMode: 'array' }));
    return rows;
  };
  const refusal = (sql: string) =>
    run(sql).then(
      () => 'accepted',
      (error) => error.message.replaceAll(database, 'DB'),
    );
  await run(...CONNECTIONS);
  return { database, client, run, refusal };
}
