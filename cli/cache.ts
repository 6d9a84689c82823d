import { readdirSync, rmSync, statSync } from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';

const WEEK_MS = 7 * 24 * 60 * 60 * 1000;

/** `code` has V8's compiled code for each command, and `forms` what was parsed and rendered for each project. */
export function cacheFolder(kind: 'code' | 'forms'): string {
  return join(process.env.XDG_CACHE_HOME || join(homedir(), '.cache'), 'headwater', kind);
}

export function removeOldFiles(folder: string): void {
  for (const file of readdirSync(folder).map((name) => join(folder, name)))
    if (Date.now() - statSync(file).mtimeMs > WEEK_MS) rmSync(file);
}

/** A cache is only a short cut, so nothing about it may stop a command. */
export function attempt<Result>(work: () => Result): Result | undefined {
  try {
    return work();
  } catch {
    return undefined;
  }
}
