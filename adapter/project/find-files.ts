import { existsSync, readdirSync, statSync } from 'node:fs';
import { extname, join, posix } from 'node:path';
import picomatch from 'picomatch';
import { readText } from '../files';
import type { Package } from './project-file';

export interface ProjectFile {
  readonly package: Package;
  /** Relative to the package. */
  readonly file: string;
  /** Relative to the folder that was searched. */
  readonly path: string;
  readonly absolutePath: string;
  /** Relative to the root project, for messages. */
  readonly shown: string;
  /** The file's name without its extension. */
  readonly stem: string;
}

/** The files under `folders`, in a fixed order, without hidden ones and those that .dbtignore names. */
export function findFiles(
  pkg: Package,
  folders: readonly string[],
  extensions: readonly string[],
): ProjectFile[] {
  const isIgnored = ignoreRules(pkg);
  const found = folders
    .flatMap((folder) =>
      walk(join(pkg.dir, folder), '').map((path) => ({ path, file: posix.join(folder, path) })),
    )
    .filter(({ file }) => extensions.includes(extname(file).toLowerCase()) && !isIgnored(file));
  return [...new Map(found.map((entry) => [entry.file, entry])).values()].map(({ path, file }) => ({
    package: pkg,
    file,
    path,
    absolutePath: join(pkg.dir, file),
    shown: pkg.shown(file),
    stem: posix.basename(path, extname(path)),
  }));
}

export function textOf(file: ProjectFile): string {
  return readText(file.absolutePath, file.shown);
}

/** The package, the folders above the file, and then `names`. */
export function fqnOf(file: Pick<ProjectFile, 'package' | 'path'>, ...names: string[]): string[] {
  return [file.package.name, ...file.path.split('/').slice(0, -1), ...names];
}

function walk(root: string, prefix: string): string[] {
  const dir = join(root, prefix);
  if (!statSync(dir, { throwIfNoEntry: false })?.isDirectory()) return [];
  return readdirSync(dir, { withFileTypes: true })
    .filter(({ name }) => !/^[.#~]/.test(name))
    .sort((a, b) => (a.name < b.name ? -1 : 1))
    .flatMap((entry) =>
      entry.isDirectory() ? walk(root, `${prefix}${entry.name}/`) : [prefix + entry.name],
    );
}

/** As in .gitignore: the last pattern that matches decides, and one without a slash matches at any depth. */
function ignoreRules(pkg: Package): (file: string) => boolean {
  const path = join(pkg.dir, '.dbtignore');
  const lines = existsSync(path) ? readText(path, pkg.shown('.dbtignore')).split('\n') : [];
  const rules = lines
    .map((line) => line.trim())
    .filter((line) => line !== '' && !line.startsWith('#'))
    .map((line) => {
      const pattern = line.replace(/^!/, '').replace(/\/$/, '');
      const glob = pattern.includes('/') ? pattern.replace(/^\//, '') : `**/${pattern}`;
      return { ignores: !line.startsWith('!'), matches: picomatch([glob, `${glob}/**`], { dot: true }) };
    });
  return (file) => rules.findLast(({ matches }) => matches(file))?.ignores ?? false;
}
