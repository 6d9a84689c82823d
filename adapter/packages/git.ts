import { execFile } from 'node:child_process';
import { rm } from 'node:fs/promises';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { checkNotStopped, stoppable } from '../../core/client/limits';
import { errorAt } from '../files';
import { withoutCredentials } from './requirements';
import type { Requirement } from './requirements';

/** Puts the files of one revision in `folder`, and gives its commit. A relative address counts from `projectDir`. */
export async function checkOut(
  requirement: Requirement,
  revision: string,
  folder: string,
  projectDir: string,
): Promise<string> {
  const { location, written, place } = requirement;
  const git = async (cwd: string, ...args: string[]): Promise<string> => {
    const env = {
      ...process.env,
      GIT_TERMINAL_PROMPT: '0',
      GIT_DIR: undefined,
      GIT_WORK_TREE: undefined,
      GIT_INDEX_FILE: undefined,
    };
    const { stdout } = await stoppable((signal) => promisify(execFile)('git', args, { cwd, env, signal }));
    return stdout.trim();
  };
  try {
    await git(projectDir, 'clone', '--quiet', '--no-checkout', '--', location, folder);
  } catch (error) {
    checkNotStopped();
    const { code, stderr = '' } = error as { code?: unknown; stderr?: string };
    const reason =
      code === 'ENOENT'
        ? 'git is not installed'
        : withoutCredentials(stderr.replaceAll(location, written)).trim();
    throw errorAt(place, `cannot clone '${written}': ${reason}`);
  }
  const commitOf = (name: string): Promise<string> =>
    git(folder, 'rev-parse', '--verify', '--end-of-options', `${name}^{commit}`);
  const commit = await commitOf(revision)
    .catch(() => commitOf(`origin/${revision}`))
    .catch(() => Promise.reject(errorAt(place, `'${written}' has no branch, tag or commit '${revision}'`)));
  await git(folder, 'checkout', '--quiet', '--detach', commit);
  // Its config holds the address, with any token in it.
  await rm(join(folder, '.git'), { recursive: true, force: true });
  return commit;
}
