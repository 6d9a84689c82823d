import { existsSync, lstatSync, mkdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { basename, dirname, join, relative, resolve, sep } from 'node:path';
import { type Files, slug } from '../../core/emit';
import { HeadwaterError, messageOf } from '../../core/errors';
import { shellWord } from '../../core/plan/checks/consent';
import { projectKind } from '../project/project';

/** A folder that was made ready for the project has these already, and they stay as they are. */
const KEPT = ['.gitignore', 'package.json', 'tsconfig.json'];

const PACKAGE_ROOT = dirname(require.resolve('headwater/package.json'));

export interface Written {
  readonly dir: string;
  readonly files: readonly string[];
  readonly kept: readonly string[];
  /** Shell commands that take the user from here to a first plan or run. */
  readonly nextSteps: readonly string[];
}

export function projectName(dir: string): string {
  const name = slug(basename(resolve(dir)));
  // A project's name is the namespace of its macros, and these are dbt's own.
  return /^dbt(_materialize|_postgres)?$/.test(name) ? `${name}_project` : name;
}

export function checkRoom(dir: string): void {
  if (!existsSync(dir)) return;
  if (!statSync(dir).isDirectory()) throw new HeadwaterError(`${dir} is a file. Name a folder.`);
  const kind = projectKind(dir);
  if (kind)
    throw new HeadwaterError(
      `${dir} holds a project already (${kind}), so nothing was written. Name another folder.`,
    );
}

/** Writes all of the files or none, and never over one that is there. */
export function writeProject(dir: string, files: Files): Pick<Written, 'dir' | 'files' | 'kept'> {
  const paths = Object.keys(files).sort();
  try {
    const there = paths.filter((path) => lstatSync(join(dir, path), { throwIfNoEntry: false }));
    const clashes = there.filter((path) => !KEPT.includes(path));
    if (clashes.length > 0)
      throw new HeadwaterError(
        `${dir} has ${clashes.join(', ')} already, so nothing was written. Name another folder.`,
      );
    const fresh = paths.filter((path) => !there.includes(path));
    for (const path of fresh) mkdirSync(dirname(join(dir, path)), { recursive: true });
    for (const path of fresh) writeFileSync(join(dir, path), files[path] ?? '', { flag: 'wx' });
    return { dir, files: fresh, kept: there };
  } catch (error) {
    if (error instanceof HeadwaterError) throw error;
    throw new HeadwaterError(`Could not write to ${dir}: ${messageOf(error)}`);
  }
}

export function enterSteps(dir: string): string[] {
  if (resolve(dir) === process.cwd()) return [];
  return [`cd ${shellWord(dir.startsWith('-') ? `./${dir}` : dir)}`];
}

/** A cdktf app imports packages, so it runs only where they are installed. */
export function installSteps({ dir, kept }: Pick<Written, 'dir' | 'kept'>): string[] {
  const isInstalled = (name: string): boolean => {
    for (let folder = resolve(dir); ; folder = dirname(folder)) {
      if (existsSync(join(folder, 'node_modules', name))) return true;
      if (folder === dirname(folder)) return false;
    }
  };
  const missing = Object.entries(appDependencies(dir)).filter(([name]) => !isInstalled(name));
  if (missing.length === 0) return [];
  const specs = kept.includes('package.json')
    ? missing.map(([name, spec]) => shellWord(`${name}@${spec}`))
    : [];
  return [['npm install', ...specs].join(' ')];
}

interface Manifest {
  readonly dependencies?: Readonly<Record<string, string>>;
  readonly devDependencies?: Readonly<Record<string, string>>;
  readonly peerDependencies?: Readonly<Record<string, string>>;
}

function manifestIn(folder: string): Manifest {
  try {
    return JSON.parse(readFileSync(join(folder, 'package.json'), 'utf8')) as Manifest;
  } catch {
    return {};
  }
}

/** The new app gets headwater from where this copy came from: a registry, a git URL, a tarball or a checkout. */
export function appDependencies(dir: string): Record<string, string> {
  const installer = dirname(dirname(PACKAGE_ROOT));
  const manifest = basename(dirname(PACKAGE_ROOT)) === 'node_modules' ? manifestIn(installer) : {};
  const spec =
    manifest.dependencies?.headwater ?? manifest.devDependencies?.headwater ?? `file:${PACKAGE_ROOT}`;
  const path =
    spec.startsWith('file:') && relative(resolve(dir), resolve(installer, spec.slice('file:'.length)));
  return {
    ...manifestIn(PACKAGE_ROOT).peerDependencies,
    headwater: path === false ? spec : `file:${path.replaceAll(sep, '/') || '.'}`,
  };
}
