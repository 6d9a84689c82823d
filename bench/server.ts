import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { type AddressInfo, connect, createServer } from 'node:net';
import { join } from 'node:path';
import { parseTargetUrl, type Session, withSession } from '../core';
import type { Scratch } from '../scripts/scratch';
import { CLI } from './programs';

export const DELAY_MS = 20;

export interface Server {
  readonly port: number;
  /** The same server, with `DELAY_MS` added to each round trip. */
  readonly slowPort: number;
  session<T>(use: (session: Session) => Promise<T>, port?: number): Promise<T>;
  /** What the server received while `work` ran. */
  statementsDuring(work: () => Promise<unknown>): Promise<string[]>;
}

export async function startServer(scratch: Scratch): Promise<Server> {
  const dir = scratch.folder();
  const log = join(dir, 'statements.jsonl');
  const args = [CLI, 'sandbox', 'start', '--dir', join(dir, 'store'), '--port', '0', '--statement-log', log];
  const target = parseTargetUrl(await scratch.start(process.execPath, args, /listening on (\S+)\n/));
  await withSession({ ...target, user: 'mz_system' }, (session) =>
    session.query('ALTER SYSTEM SET max_objects_per_schema = 100000'),
  );
  return {
    port: target.port,
    slowPort: await startDelayingProxy(target.port),
    session: (use, port = target.port) => withSession({ ...target, port }, use),
    async statementsDuring(work) {
      const start = readFileSync(log).length;
      await work();
      const lines = readFileSync(log).subarray(start).toString().split('\n').slice(0, -1);
      return lines.map((line) => (JSON.parse(line) as { sql: string }).sql);
    },
  };
}

/** Holds back all that a client sends, as distance does: what is sent without waiting for an answer pays once. */
async function startDelayingProxy(port: number): Promise<number> {
  const proxy = createServer({ noDelay: true }, (client) => {
    const server = connect({ host: '127.0.0.1', port, noDelay: true });
    server.on('error', () => client.destroy()).pipe(client);
    client
      .on('data', (bytes) => setTimeout(() => server.write(bytes), DELAY_MS))
      .on('close', () => setTimeout(() => server.end(), DELAY_MS))
      .on('error', () => undefined);
  });
  await once(proxy.listen(0, '127.0.0.1').unref(), 'listening');
  return (proxy.address() as AddressInfo).port;
}
