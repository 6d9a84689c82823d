// How other processes find a running sandbox, and ask its follower to take over.
import { existsSync, readFileSync, renameSync, rmSync, unlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { StoreError } from './log/records';

const SERVER_FILE = 'server.json';
const PROMOTION_FILE = 'promote';
const CLAIM_MS = 10_000;
const TAKEOVER_MS = 90_000;

export interface ServerFile {
  readonly formatVersion: 1;
  readonly pid: number;
  readonly url: string;
}

export function readServerFile(dir: string): ServerFile | undefined {
  try {
    const found = JSON.parse(readFileSync(join(dir, SERVER_FILE), 'utf8')) as Partial<ServerFile>;
    return found.formatVersion === 1 ? (found as ServerFile) : undefined;
  } catch {
    return undefined;
  }
}

export function writeServerFile(dir: string, url: string): void {
  const path = join(dir, SERVER_FILE);
  const content: ServerFile = { formatVersion: 1, pid: process.pid, url };
  writeFileSync(`${path}.new`, `${JSON.stringify(content)}\n`);
  renameSync(`${path}.new`, path);
}

export function removeServerFile(dir: string): void {
  if (readServerFile(dir)?.pid === process.pid) rmSync(join(dir, SERVER_FILE), { force: true });
}

/** Of several followers, the one that removes the request has it. */
export function claimPromotion(dir: string): boolean {
  try {
    unlinkSync(join(dir, PROMOTION_FILE));
    return true;
  } catch {
    return false;
  }
}

/** Asks a follower of `dir` to become its writer, and gives that writer once it serves. */
export async function promoteFollower(dir: string): Promise<ServerFile> {
  if (!existsSync(dir)) throw new StoreError(`${dir} holds no sandbox.`);
  const former = readServerFile(dir)?.pid;
  const request = join(dir, PROMOTION_FILE);
  writeFileSync(request, '');
  const asked = Date.now();
  while (Date.now() - asked < TAKEOVER_MS) {
    await sleep(50);
    const writer = readServerFile(dir);
    if (writer && writer.pid !== former && !existsSync(request)) return writer;
    if (Date.now() - asked > CLAIM_MS && claimPromotion(dir)) {
      throw new StoreError(
        `No sandbox is following ${dir}. Start one with: headwater sandbox start --follow ${dir} --port 0`,
      );
    }
  }
  throw new StoreError(`The follower of ${dir} has not taken over. Its output says why.`);
}
