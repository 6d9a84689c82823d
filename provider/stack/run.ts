import { spawn } from 'node:child_process';
import { mkdtempSync, readFileSync, realpathSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { currentLimits, stoppable } from '../../core/client/limits';
import { HeadwaterError, messageOf } from '../../core/errors';
import { decodeText } from '../../core/text';

export interface Finished {
  readonly ok: boolean;
  readonly stdout: string;
  readonly stderr: string;
}

interface RunOptions {
  readonly cwd: string;
  readonly env?: NodeJS.ProcessEnv;
  readonly shell?: boolean;
}

export async function run(
  command: string,
  args: readonly string[],
  { env, ...options }: RunOptions,
): Promise<Finished> {
  const child = spawn(command, args, {
    ...options,
    signal: currentLimits().signal,
    env: { ...process.env, ...env },
    stdio: ['ignore', 'pipe', 'pipe'],
  });
  const ended = new Promise<boolean>((resolve, reject) => {
    child.on('close', (code) => resolve(code === 0));
    child.on('error', (error) => reject(new HeadwaterError(`Could not run ${command}: ${error.message}`)));
  });
  const [ok, stdout, stderr] = await Promise.all([ended, text(child.stdout), text(child.stderr)]);
  return { ok, stdout, stderr };
}

/** A folder that only this user can read, since what is synthesized or planned may hold secrets. */
export function withScratch<Result>(use: (folder: string) => Promise<Result>): Promise<Result> {
  return stoppable(async () => {
    const folder = realpathSync(mkdtempSync(join(tmpdir(), 'headwater-stack-')));
    try {
      return await use(folder);
    } finally {
      rmSync(folder, { recursive: true, force: true });
    }
  });
}

export function readJson(path: string): unknown {
  try {
    return JSON.parse(decodeText(readFileSync(path), path));
  } catch (error) {
    // The parser's own message quotes the text, which in a state file may be a secret.
    const reason = error instanceof SyntaxError ? 'it is not valid JSON' : messageOf(error);
    throw new HeadwaterError(`Could not read ${path}: ${reason}.`);
  }
}
