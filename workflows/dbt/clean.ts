import { existsSync, realpathSync, rmSync } from 'node:fs';
import { basename, dirname, isAbsolute, join, relative, resolve, sep } from 'node:path';
import { loadFolders, targetDirOf } from '../../adapter';
import type { Reporter } from '../../adapter';
import { HeadwaterError } from '../../core';
import { invocationOf } from './invocation';
import type { DbtOptions } from './invocation';

const SOURCE_FOLDERS = [
  'model',
  'macro',
  'seed',
  'test',
  'analysis',
  'snapshot',
  'docs',
  'function',
] as const;

function holds(folder: string, path: string): boolean {
  const way = relative(folder, path);
  return way.split(sep)[0] !== '..' && !isAbsolute(way);
}

/** `clean`: deletes the project's `clean-targets`, and gives those that were there. If one may not go, none does. */
export function cleanDbt(
  options: DbtOptions & { readonly cleanProjectFilesOnly?: boolean },
  reporter: Reporter,
): string[] {
  const invocation = invocationOf('clean', options, reporter);
  const root = loadFolders(options.projectDir, invocation);
  const { settings } = root;
  const dir = realpathSync(root.dir);
  // A link is deleted itself, but one among the folders above it would lead elsewhere.
  const paths = (settings['clean-targets'] ?? [targetDirOf({ root, invocation })])
    .map((path) => resolve(dir, path))
    .filter((path) => existsSync(path))
    .map((path) => join(realpathSync(dirname(path)), basename(path)));
  const sources = SOURCE_FOLDERS.flatMap((type) => settings[`${type}-paths`])
    .concat('dbt_project.yml')
    .map((path) => resolve(dir, path));
  for (const path of paths) {
    if (sources.some((source) => holds(path, source) || (source !== dir && holds(source, path))))
      throw new HeadwaterError(
        `${path} holds files of the project itself, so nothing was deleted. Take it out of clean-targets.`,
      );
    if (!holds(dir, path) && options.cleanProjectFilesOnly !== false)
      throw new HeadwaterError(
        `${path} is outside the project, so nothing was deleted. To delete it, add --no-clean-project-files-only.`,
      );
  }
  for (const path of paths) rmSync(path, { recursive: true, force: true });
  return paths;
}
