import { createHash } from 'node:crypto';
import { closeSync, existsSync, openSync, readSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { closeKeptForms, openKeptForms } from '../core/kept-forms';
import { attempt, cacheFolder, removeOldFiles } from './cache';

/** Keeps what this command parses and renders, for the next one in the same project. */
export function keepFormsOf(projectDir: string): void {
  if (process.env.HEADWATER_NO_CACHE) return;
  attempt(() => {
    const folder = cacheFolder('forms');
    const file = join(folder, createHash('sha256').update(resolve(projectDir)).digest('hex').slice(0, 32));
    const isNew = !existsSync(file);
    openKeptForms(file, ownBuild());
    process.once('exit', () =>
      attempt(() => {
        closeKeptForms();
        if (isNew) removeOldFiles(folder);
      }),
    );
  });
}

/** The bundle starts with the hash of its code. */
function ownBuild(): string {
  const [start, bundle] = [Buffer.alloc(20), openSync(join(__dirname, 'all.bundle.js'), 'r')];
  readSync(bundle, start);
  closeSync(bundle);
  return start.toString();
}
