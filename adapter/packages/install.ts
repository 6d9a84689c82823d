import { existsSync } from 'node:fs';
import { mkdir, mkdtemp, rename, rm, symlink } from 'node:fs/promises';
import { dirname, join, relative, resolve } from 'node:path';
import { z } from 'zod';
import { errorAt, readYaml } from '../files';
import { checkOut } from './git';
import { PROJECT_FILE, installFolder, likelyName } from './installed';
import type { PackageOptions } from './installed';
import { readLock, writeLock } from './lock';
import type { Pin } from './lock';
import { readRequirements } from './requirements';
import type { Requirement } from './requirements';

export interface InstallOptions extends PackageOptions {
  /** Ignores the commits that package-lock.yml pins. */
  readonly upgrade?: boolean | undefined;
}

export interface InstalledPackage {
  readonly name: string;
  /** Where it came from, in words for the user. */
  readonly source: string;
}

interface Fetched extends InstalledPackage {
  readonly requirement: Requirement;
  /** Where its files are now. */
  readonly folder: string;
  readonly pin: Pin;
}

interface Job {
  readonly projectDir: string;
  readonly target: string;
  readonly staging: string;
  readonly pins: readonly Pin[];
  readonly keepsCommits: boolean;
}

/** The name becomes a folder, so it may not be a path. */
const NAMED = z.object({ name: z.string().regex(/^[A-Za-z_]\w*$/) });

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
    keepsCommits: isCurrent && !options.upgrade,
    staging: await mkdtemp(join(target, '.staging-')),
  };
  try {
    const packages = await fetchAll(requirements, job, options);
    for (const fetched of packages) await put(fetched, join(target, fetched.name));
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
  { render }: PackageOptions,
): Promise<Fetched[]> {
  const packages = new Map<string, Fetched>();
  const queue = requirements.map((requirement) => ({ requirement, base: job.projectDir }));
  for (const { requirement, base } of queue) {
    const isHubCopy = requirement.kind === 'package' && packages.has(likelyName(requirement));
    if (isHubCopy) continue;
    const fetched = await fetchOne(requirement, base, job);
    const rival = packages.get(fetched.name);
    if (rival && requirements.includes(requirement)) {
      throw errorAt(
        requirement.place,
        `this package and '${rival.requirement.written}' are both named '${fetched.name}'`,
      );
    }
    if (rival) continue;
    packages.set(fetched.name, fetched);
    const needs = readRequirements(
      fetched.folder,
      `${relative(job.projectDir, join(job.target, fetched.name))}/`,
      render,
    );
    queue.push(...needs.map((need) => ({ requirement: need, base: fetched.folder })));
  }
  return [...packages.values()];
}

async function fetchOne(requirement: Requirement, base: string, job: Job): Promise<Fetched> {
  const { kind, location, written, subdirectory, entry, place } = requirement;
  const pinned = job.pins.find(
    (pin) => pin[kind] === entry[kind] && (pin.subdirectory ?? undefined) === subdirectory,
  );
  const found = (folder: string, source: string, pin: Pin): Fetched => ({
    requirement,
    folder,
    source,
    pin,
    name: nameOf(folder, requirement),
  });
  if (kind === 'local') {
    const folder = resolve(base, location);
    if (folder.startsWith(job.staging))
      throw errorAt(
        place,
        "a package from git cannot have a 'local' package. List it in the project, with 'subdirectory'.",
      );
    return found(folder, written, {
      local: base === job.projectDir ? entry.local : relative(job.projectDir, folder),
    });
  }
  if (kind === 'git') {
    const clone = await mkdtemp(join(job.staging, 'git-'));
    const revision =
      job.keepsCommits && typeof pinned?.revision === 'string'
        ? pinned.revision
        : (requirement.revision ?? 'HEAD');
    const commit = await checkOut(requirement, revision, clone, job.projectDir);
    const folder = join(clone, subdirectory ?? '');
    if (relative(clone, folder).startsWith('..'))
      throw errorAt(place, "'subdirectory' must lie inside the repository");
    return found(folder, `${written} at ${commit.slice(0, 12)}`, {
      git: entry.git,
      revision: commit,
      subdirectory,
    });
  }
  const name =
    NAMED.safeParse(pinned).data?.name ?? NAMED.safeParse(entry).data?.name ?? likelyName(requirement);
  const folder = join(job.target, name);
  if (existsSync(join(folder, PROJECT_FILE)))
    return found(folder, `${written}, already there`, pinned ?? entry);
  throw errorAt(
    place,
    `headwater installs only 'local' and 'git' packages. List '${written}' by its 'git' address and 'revision', ` +
      `or put it in ${relative(job.projectDir, folder)}, as 'dbt deps' does.`,
  );
}

function nameOf(folder: string, { written, place }: Requirement): string {
  const path = join(folder, PROJECT_FILE);
  if (!existsSync(path)) throw errorAt(place, `'${written}' is not a dbt package: it has no ${PROJECT_FILE}`);
  const project = NAMED.safeParse(readYaml(path, `${written}/${PROJECT_FILE}`).value);
  if (!project.success)
    throw errorAt(
      place,
      `the 'name' in the ${PROJECT_FILE} of '${written}' must be made of letters, digits and underscores`,
    );
  return project.data.name;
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
