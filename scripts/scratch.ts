import { type ChildProcess, spawn, type SpawnOptions } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { HeadwaterError } from '../core/errors';

/** Processes and folders that last until `clear`. */
export class Scratch {
  readonly #children: ChildProcess[] = [];
  readonly #folders: string[] = [];

  folder(): string {
    const folder = mkdtempSync(join(tmpdir(), 'headwater-'));
    this.#folders.push(folder);
    return folder;
  }

  /** Gives the first group of `ready`, once the program has printed it. */
  start(
    program: string,
    args: readonly string[],
    ready: RegExp,
    options: SpawnOptions = {},
  ): Promise<string> {
    const child = spawn(program, args, { ...options, stdio: ['ignore', 'pipe', 'pipe'] });
    this.#children.push(child);
    return new Promise((resolve, reject) => {
      let output = '';
      const watch = (chunk: Buffer): void => {
        output = (output + String(chunk)).slice(-4000);
        const found = ready.exec(output)?.[1];
        if (found) resolve(found);
      };
      child.stdout.on('data', watch);
      child.stderr.on('data', watch);
      child
        .on('error', reject)
        .on('close', () => reject(new HeadwaterError(`${program} did not start:\n${output}`)));
    });
  }

  /** SIGQUIT is Postgres's quickest clean exit, and takes its own children along. */
  async clear(): Promise<void> {
    for (const child of this.#children.toReversed()) {
      const running = child.exitCode === null && child.signalCode === null;
      if (running && child.kill(child.spawnfile === process.execPath ? 'SIGKILL' : 'SIGQUIT'))
        await once(child, 'exit');
    }
    for (const folder of this.#folders) rmSync(folder, { recursive: true, force: true, maxRetries: 5 });
  }
}
