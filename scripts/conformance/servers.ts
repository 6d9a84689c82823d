import { existsSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { HeadwaterError } from '../../core/errors';
import { preparePostgres } from '../postgres';
import { Scratch } from '../scratch';
import { Connection } from './connection';
import type { Servers } from './harness';

const DIST = join(__dirname, '..', '..');
const POSTGRES = join(DIST, '..', '.tools', 'conda', 'bin', 'postgres');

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
  if (!existsSync(POSTGRES)) {
    throw new HeadwaterError('Postgres is not installed: run scripts/install-tools, or pass --upstream-url.');
  }
  const folder = scratch.folder();
  // Scripts expect this password, and that a wrong one is refused.
  writeFileSync(join(folder, 'password'), 'postgres', { mode: 0o644 });
  const authentication = ['--auth=password', '--pwfile=password'];
  const { program, args, options, port } = await preparePostgres(POSTGRES, folder, authentication);
  const settings = ['--max_replication_slots=50', '--max_wal_senders=50', '--timezone=UTC'];
  await scratch.start(program, [...args, ...settings], /(ready to accept)/, options);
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
