import { existsSync } from 'node:fs';
import { mkdtemp } from 'node:fs/promises';
import { join, relative, resolve } from 'node:path';
import { z } from 'zod';
import { errorAt, readYaml } from '../files';
import { DownloadError, unpack } from './download';
import { checkOut } from './git';
import type { Hub } from './hub';
import { PROJECT_FILE, likelyName } from './installed';
import type { Pin } from './lock';
import type { Requirement } from './requirements';

export interface Fetched {
  readonly name: string;
  /** Where it came from, in words for the user. */
  readonly source: string;
  readonly requirement: Requirement;
  /** Where its files are now. */
  readonly folder: string;
  readonly pin: Pin;
}

export interface Job {
  readonly projectDir: string;
  /** The folder that packages are installed in, and one inside it for those that are not installed yet. */
  readonly target: string;
  readonly staging: string;
  readonly pins: readonly Pin[];
  readonly keepsPins: boolean;
  readonly hub: Hub;
  /** The folder of each tarball that has been unpacked, by address. */
  readonly unpacked: Map<string, string>;
}

type Found = Pick<Fetched, 'folder' | 'source' | 'pin'>;

/** The name becomes a folder, so it may not be a path. */
const NAMED = z.object({ name: z.string().regex(/^[A-Za-z_]\w*$/) });

/** Gets a package's files. A local one is looked for from `base`, the folder of the project that lists it. */
export async function fetchPackage(requirement: Requirement, base: string, job: Job): Promise<Fetched> {
  const { kind, subdirectory, entry, written, place } = requirement;
  const pinned = job.pins.find(
    (pin) => pin[kind] === entry[kind] && (pin.subdirectory ?? undefined) === subdirectory,
  );
  const find = async (): Promise<Found> => {
    if (kind === 'local') return fromFolder(requirement, base, job);
    if (kind === 'git') return fromGit(requirement, pinned, job);
    if (kind === 'private') {
      const advice = `List '${written}' by its 'git' address, since only dbt's own service knows where it is.`;
      return alreadyThere(requirement, pinned, job, '') ?? Promise.reject(errorAt(place, advice));
    }
    return fromTarball(requirement, pinned, job).catch((error: unknown) => {
      if (!(error instanceof DownloadError)) throw error;
      // A machine without a network can still use what was put there for it.
      const kept =
        error.status === undefined &&
        alreadyThere(requirement, pinned, job, `; its version is unchecked: ${error.message}`);
      return kept || Promise.reject(errorAt(place, `cannot download '${written}': ${error.message}`));
    });
  };
  const found = await find();
  return { ...found, requirement, name: nameOf(found.folder, requirement) };
}

function fromFolder({ location, written, entry, place }: Requirement, base: string, job: Job): Found {
  const folder = resolve(base, location);
  if (folder.startsWith(job.staging))
    throw errorAt(
      place,
      "a package that is downloaded cannot have a 'local' package. List it in the project, with 'subdirectory'.",
    );
  return {
    folder,
    source: written,
    pin: { local: base === job.projectDir ? entry.local : relative(job.projectDir, folder) },
  };
}

async function fromGit(requirement: Requirement, pinned: Pin | undefined, job: Job): Promise<Found> {
  const { written, subdirectory, entry, place } = requirement;
  const clone = await mkdtemp(join(job.staging, 'git-'));
  const revision =
    job.keepsPins && typeof pinned?.revision === 'string'
      ? pinned.revision
      : (requirement.revision ?? 'HEAD');
  const commit = await checkOut(requirement, revision, clone, job.projectDir);
  const folder = join(clone, subdirectory ?? '');
  if (relative(clone, folder).startsWith('..'))
    throw errorAt(place, "'subdirectory' must lie inside the repository");
  return {
    folder,
    source: `${written} at ${commit.slice(0, 12)}`,
    pin: { git: entry.git, revision: commit, subdirectory },
  };
}

/** A package of the hub, or one that is listed by the address of its tarball. */
async function fromTarball(requirement: Requirement, pinned: Pin | undefined, job: Job): Promise<Found> {
  const { kind, location, written, entry } = requirement;
  const release =
    kind === 'package' ? await job.hub.choose(requirement, job.keepsPins && pinned?.version) : undefined;
  const address = release?.tarball ?? location;
  let folder = job.unpacked.get(address);
  if (folder === undefined) {
    folder = await mkdtemp(join(job.staging, 'tar-'));
    await unpack(address, folder);
    job.unpacked.set(address, folder);
  }
  return release
    ? {
        folder,
        source: `${written} ${release.version}`,
        pin: { package: entry.package, version: release.version },
      }
    : { folder, source: written, pin: { tarball: entry.tarball } };
}

function alreadyThere(
  requirement: Requirement,
  pinned: Pin | undefined,
  job: Job,
  remark: string,
): Found | undefined {
  const { entry, written } = requirement;
  const folder = join(
    job.target,
    NAMED.safeParse(pinned).data?.name ?? NAMED.safeParse(entry).data?.name ?? likelyName(requirement),
  );
  return existsSync(join(folder, PROJECT_FILE))
    ? { folder, source: `${written}, already there${remark}`, pin: pinned ?? entry }
    : undefined;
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
