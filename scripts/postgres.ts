import { execFile, type SpawnOptions } from 'node:child_process';
import { once } from 'node:events';
import { chownSync, realpathSync } from 'node:fs';
import { type AddressInfo, createServer } from 'node:net';
import { dirname, join } from 'node:path';
import { promisify } from 'node:util';

/** Postgres refuses to run as root. */
const NOBODY = process.getuid?.() === 0 ? { uid: 65534, gid: 65534 } : undefined;

export interface PreparedPostgres {
  readonly program: string;
  readonly args: readonly string[];
  readonly options: SpawnOptions;
  readonly port: number;
}

/** Makes a database in `folder`, and says how to start it on loopback with logical WAL. */
export async function preparePostgres(
  installed: string,
  folder: string,
  authentication: readonly string[],
): Promise<PreparedPostgres> {
  // Not through the link in .tools, which the account may be unable to reach.
  const program = realpathSync(installed);
  if (NOBODY) chownSync(folder, NOBODY.uid, NOBODY.gid);
  const options = { ...NOBODY, cwd: folder };
  const init = ['--pgdata=data', '--username=postgres', '--encoding=UTF8', '--no-locale', '--no-sync'];
  await promisify(execFile)(join(dirname(program), 'initdb'), [...init, ...authentication], options);
  const port = await freePort();
  const listening = [`--port=${port}`, '--listen_addresses=127.0.0.1', '--unix_socket_directories='];
  const args = ['-D', 'data', ...listening, '--wal_level=logical', '--fsync=off'];
  return { program, args, options, port };
}

async function freePort(): Promise<number> {
  const probe = createServer().listen(0, '127.0.0.1');
  await once(probe, 'listening');
  const { port } = probe.address() as AddressInfo;
  await once(probe.close(), 'close');
  return port;
}
