import { spawn } from 'node:child_process';
import { closeSync, existsSync, mkdirSync, openSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { lock } from 'proper-lockfile';
import { connect } from '../../core/client/session';
import { parseTargetUrl } from '../../core/client/target';
import { HeadwaterError } from '../../core/errors';
import { readServerFile, type ServerFile } from '../../sandbox/server-file';

const CLI = join(__dirname, '..', '..', 'cli', 'main.js');
const IDLE_SECONDS = process.env.HEADWATER_SANDBOX_IDLE_SECONDS ?? '120';
const POLL_MS = 30;
const STOP_POLLS = 200;

/**
 * The URL of the project's own sandbox. It runs as a process of its own, so that Terraform's launches of the
 * provider share it, and it ends when nobody has been connected for a while.
 */
export async function sharedSandboxUrl(
  projectDir: string,
  upstreams: Readonly<Record<string, string>>,
): Promise<string> {
  const home = join(projectDir, '.headwater');
  const dir = join(home, 'sandbox');
  const flagsFile = join(home, 'upstreams');
  const flags = Object.entries(upstreams).map(
    ([host, target]) => `--upstream=${host}=${absolute(target, projectDir)}`,
  );
  mkdirSync(home, { recursive: true });
  writeFileSync(join(home, '.gitignore'), '*\n');

  const release = await lock(flagsFile, {
    realpath: false,
    retries: { retries: 1200, minTimeout: 100, factor: 1 },
  });
  try {
    const running = await runningSandbox(dir);
    const mapped = existsSync(flagsFile) ? readFileSync(flagsFile, 'utf8').split('\n') : [];
    if (running && flags.every((flag) => mapped.includes(flag))) return running.url;
    if (running) await stop(running);
    writeFileSync(flagsFile, flags.join('\n'));
    return await start(dir, flags, join(home, 'sandbox.log'));
  } finally {
    await release();
  }
}

/** Stops the project's sandbox, if it is running. What it holds stays. */
export async function stopSharedSandbox(projectDir: string): Promise<void> {
  const running = await runningSandbox(join(projectDir, '.headwater', 'sandbox'));
  if (running) await stop(running);
}

function absolute(target: string, projectDir: string): string {
  return /^[^/]+:\d+$/.test(target) ? target : resolve(projectDir, target);
}

/** A killed sandbox leaves its file behind. Connecting tells, and also keeps an idle one from ending just now. */
async function runningSandbox(dir: string): Promise<ServerFile | undefined> {
  const server = readServerFile(dir);
  if (!server || !isAlive(server.pid)) return undefined;
  const session = await connect(parseTargetUrl(server.url)).catch(() => undefined);
  await session?.close();
  return session && server;
}

function isAlive(pid: number): boolean {
  try {
    return process.kill(pid, 0);
  } catch {
    return false;
  }
}

async function stop({ pid }: ServerFile): Promise<void> {
  process.kill(pid, 'SIGTERM');
  // Bounded, since a process that nobody reaps looks alive for good.
  for (let polls = 0; isAlive(pid) && polls < STOP_POLLS; polls++) await sleep(POLL_MS);
}

async function start(
  dir: string,
  flags: readonly string[],
  logFile: string,
  attemptsLeft = 40,
): Promise<string> {
  const log = openSync(logFile, 'w');
  const args = [
    CLI,
    'sandbox',
    'start',
    `--dir=${dir}`,
    '--port=0',
    `--idle-timeout=${IDLE_SECONDS}`,
    ...flags,
  ];
  // Terraform waits for whatever holds the provider's pipes, so the sandbox gets none of them.
  const child = spawn(process.execPath, args, {
    cwd: dirname(dir),
    detached: true,
    stdio: ['ignore', log, log],
  });
  closeSync(log);
  child.unref();
  while (child.exitCode === null && child.signalCode === null) {
    const server = readServerFile(dir);
    if (server && server.pid === child.pid) return server.url;
    await sleep(POLL_MS);
  }
  const output = readFileSync(logFile, 'utf8').trim();
  if (output.includes('in use by another sandbox') && attemptsLeft > 0) {
    await sleep(250);
    return start(dir, flags, logFile, attemptsLeft - 1);
  }
  throw new HeadwaterError(`The sandbox in ${dir} did not start:\n${output}`);
}
