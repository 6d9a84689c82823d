import { execFile } from 'node:child_process';
import { once } from 'node:events';
import { chownSync, existsSync, realpathSync, writeFileSync } from 'node:fs';
import { type AddressInfo, createServer } from 'node:net';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { HeadwaterError } from '../../core/errors';
import { Scratch } from '../scratch';
import { Connection } from './connection';
import type { Servers } from './harness';

const DIST = join(__dirname, '..', '..');
const POSTGRES_BIN = join(DIST, '..', '.tools', 'conda', 'bin');

/** Postgres refuses to run as root. */
const NOBODY = process.getuid?.() === 0 ? { uid: 65534, gid: 65534 } : undefined;

/** Upstream's harness turns these on for every script. */
const FEATURES = [
  'enable_create_table_from_source',
  'enable_load_generator_counter',
  'enable_logical_compaction_window',
];

export function asSystem(url: string): string {
  return Object.assign(new URL(url), { username: 'mz_system' }).href;
}

async function startUpstream(scratch: Scratch): Promise<string> {
  if (!existsSync(join(POSTGRES_BIN, 'initdb'))) {
    throw new HeadwaterError('Postgres is not installed: run scripts/install-tools, or pass --upstream-url.');
  }
  // Not through the link in .tools, which the account may be unable to reach.
  const bin = realpathSync(POSTGRES_BIN);
  const cwd = scratch.folder();
  if (NOBODY) chownSync(cwd, NOBODY.uid, NOBODY.gid);
  // Scripts expect this password, and that a wrong one is refused.
  writeFileSync(join(cwd, 'password'), 'postgres', { mode: 0o644 });
  const init = [
    '--pgdata=data',
    '--username=postgres',
    '--auth=password',
    '--pwfile=password',
    '--encoding=UTF8',
    '--no-locale',
    '--no-sync',
  ];
  await promisify(execFile)(join(bin, 'initdb'), init, { ...NOBODY, cwd });
  const probe = createServer().listen(0, '127.0.0.1');
  await once(probe, 'listening');
  const { port } = probe.address() as AddressInfo;
  await once(probe.close(), 'close');
  const settings = [
    ...[`--port=${port}`, '--listen_addresses=127.0.0.1', '--unix_socket_directories=', '--fsync=off'],
    ...['--wal_level=logical', '--max_replication_slots=50', '--max_wal_senders=50', '--timezone=UTC'],
  ];
  await scratch.start(join(bin, 'postgres'), ['-D', 'data', ...settings], /(ready to accept)/, {
    ...NOBODY,
    cwd,
  });
  return `postgres://postgres:postgres@127.0.0.1:${port}/postgres`;
}

async function startSandbox(scratch: Scratch, upstreamUrl?: string, version?: string): Promise<string> {
  const upstream = upstreamUrl === undefined ? undefined : new URL(upstreamUrl);
  const args = [
    ...[join(DIST, 'cli', 'main.js'), 'sandbox', 'start', '--dir', scratch.folder(), '--port', '0'],
    ...(version ? ['--server-version', version] : []),
    ...(upstream ? ['--upstream', `postgres=${upstream.hostname}:${upstream.port || '5432'}`] : []),
  ];
  const url = await scratch.start(process.execPath, args, /listening on (\S+)\n/);
  const system = new Connection(asSystem(url), 60_000);
  try {
    for (const feature of FEATURES) await system.value(`ALTER SYSTEM SET ${feature} = true`);
  } finally {
    await system.close();
  }
  return url;
}

/** Runs `use` with a fresh sandbox and, if it needs one and none is given, a fresh Postgres. */
export async function withFreshServers<T>(
  given: { readonly needsUpstream: boolean; readonly upstreamUrl?: string; readonly serverVersion?: string },
  use: (servers: Servers) => Promise<T>,
): Promise<T> {
  const scratch = new Scratch();
  try {
    const upstreamUrl = given.upstreamUrl ?? (given.needsUpstream ? await startUpstream(scratch) : undefined);
    const url = await startSandbox(scratch, upstreamUrl, given.serverVersion);
    return await use({ url, systemUrl: asSystem(url), upstreamUrl });
  } finally {
    await scratch.clear();
  }
}
