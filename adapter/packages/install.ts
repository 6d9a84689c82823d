import { mkdir, mkdtemp, rename, rm, symlink } from 'node:fs/promises';
import { dirname, join, relative } from 'node:path';
import { errorAt } from '../files';
import { fetchPackage } from './fetch';
import type { Fetched, Job } from './fetch';
import { Hub } from './hub';
import { installFolder, likelyName } from './installed';
import type { PackageOptions } from './installed';
import { readLock, writeLock } from './lock';
import { readRequirements } from './requirements';
import type { Requirement } from './requirements';

export interface InstallOptions extends PackageOptions {
  /** Ignores the commits and versions that package-lock.yml pins. */
  readonly upgrade?: boolean | undefined;
  /** Writes package-lock.yml, and installs nothing. */
  readonly lock?: boolean | undefined;
  /** Whether a release of the hub must allow the version of dbt that we follow. By default it must. */
  readonly versionCheck?: boolean | undefined;
}

export type InstalledPackage = Pick<Fetched, 'name' | 'source'>;

/** Installs the project's packages and theirs. What is installed stays untouched until all have been fetched. */
export async function installPackages(
  projectDir: string,
  options: InstallOptions = {},
): Promise<InstalledPackage[]> {
  const requirements = readRequirements(projectDir, '', options.render);
  if (requirements.length === 0) return [];
  const target = installFolder(projectDir, options);
  const { pins, isCurrent } = readLock(projectDir, requirements);
  await mkdir(target, { recursive: true });
  const job = {
    projectDir,
    target,
    pins,
    keepsPins: isCurrent && !options.upgrade,
    staging: await mkdtemp(join(target, '.staging-')),
    hub: new Hub(options.versionCheck ?? true),
    unpacked: new Map<string, string>(),
  };
  try {
    const packages = await fetchAll(requirements, job, options);
    for (const fetched of options.lock ? [] : packages) await put(fetched, join(target, fetched.name));
    writeLock(
      projectDir,
      requirements,
      packages.map(({ name, pin }) => ({ name, ...pin })),
    );
    return packages.map(({ name, source }) => ({ name, source }));
  } finally {
    await rm(job.staging, { recursive: true, force: true });
  }
}

/** Breadth first, so that the project's own choice of a package wins over a package's. */
async function fetchAll(
  requirements: readonly Requirement[],
  job: Job,
  options: PackageOptions,
): Promise<Fetched[]> {
  const packages = new Map<string, Fetched>();
  const queue = requirements.map((requirement) => ({ requirement, base: job.projectDir }));
  for (const { requirement, base } of queue) {
    const isOnHub = (other: Fetched | undefined): boolean =>
      other?.requirement.kind === 'package' && other.requirement.location === requirement.location;
    const namesake = requirement.kind === 'package' ? packages.get(likelyName(requirement)) : undefined;
    if (namesake && !isOnHub(namesake)) continue;
    const fetched = await fetchPackage(requirement, base, job);
    const rival = packages.get(fetched.name);
    if (rival && isOnHub(rival)) {
      // This range calls for another version, which may need other packages. The hub remembers the range.
      if (rival.folder !== fetched.folder) return fetchAll(requirements, job, options);
      continue;
    }
    if (rival && requirements.includes(requirement)) {
      throw errorAt(
        requirement.place,
        `this package and '${rival.requirement.written}' are both named '${fetched.name}'`,
      );
    }
    if (rival) continue;
    packages.set(fetched.name, fetched);
    const prefix = `${relative(job.projectDir, join(job.target, fetched.name))}/`;
    const needs = readRequirements(fetched.folder, prefix, options.render);
    queue.push(...needs.map((need) => ({ requirement: need, base: fetched.folder })));
  }
  return [...packages.values()];
}

/** A local package is linked, so that edits to it count at once. */
async function put({ folder, requirement }: Fetched, destination: string): Promise<void> {
  if (folder === destination) return;
  if (!relative(destination, folder).startsWith('..'))
    throw errorAt(
      requirement.place,
      'this package lies inside the folder that it would be installed in. Move it.',
    );
  await rm(destination, { recursive: true, force: true });
  if (requirement.kind === 'local')
    await symlink(relative(dirname(destination), folder), destination, 'junction');
  else await rename(folder, destination);
}
