import { existsSync, readdirSync } from 'node:fs';
import { basename, join, resolve } from 'node:path';
import { errorAt } from '../files';
import { readRequirements } from './requirements';
import type { Render, Requirement } from './requirements';

export interface PackageOptions {
  /** The project's `packages-install-path`. */
  readonly installPath?: string | undefined;
  readonly render?: Render | undefined;
}

export const PROJECT_FILE = 'dbt_project.yml';

export function installFolder(projectDir: string, { installPath = 'dbt_packages' }: PackageOptions): string {
  return resolve(projectDir, installPath);
}

export function packageFolders(folder: string): string[] {
  const names = existsSync(folder) ? readdirSync(folder).filter((name) => !name.startsWith('.')) : [];
  return names
    .sort()
    .map((name) => join(folder, name))
    .filter((path) => existsSync(join(path, PROJECT_FILE)));
}

/** The name that a package most likely has: the last part of its location. */
export function likelyName({ location, subdirectory }: Requirement): string {
  return basename(subdirectory ?? location, '.git').replaceAll('-', '_');
}

/** The folders of the installed packages. As in dbt, there must be as many as the project lists. */
export function installedPackages(projectDir: string, options: PackageOptions = {}): string[] {
  const folders = packageFolders(installFolder(projectDir, options));
  const requirements = readRequirements(projectDir, '', options.render);
  const missing = requirements.find(
    (requirement) => !folders.some((folder) => basename(folder) === likelyName(requirement)),
  );
  if (missing && folders.length < requirements.length) {
    throw errorAt(missing.place, `the package '${missing.written}' is not installed. Run 'headwater deps'.`);
  }
  return folders;
}
