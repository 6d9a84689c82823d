import { createHash } from 'node:crypto';
import { existsSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { stringify } from 'yaml';
import { z } from 'zod';
import { errorAt, readYaml } from '../files';
import { fromPlain, toJson } from '../jinja';
import type { Requirement } from './requirements';

/** The file is dbt's own, so that either tool installs what the other has pinned. */
const FILE = 'package-lock.yml';
const LOCK = z.object({
  packages: z.array(z.record(z.string(), z.unknown())),
  sha1_hash: z.string().optional(),
});

export type Pin = Readonly<Record<string, unknown>>;

/** The fields that dbt adds to an entry before it hashes it. */
const DEFAULTS: Partial<Record<Requirement['kind'], Pin>> = {
  git: { revision: null, 'warn-unpinned': null, subdirectory: null },
  package: { install_prerelease: false },
};

function fingerprint(requirements: readonly Requirement[]): string {
  const entries = requirements.map(({ kind, entry, rendered }) =>
    toJson(fromPlain({ ...DEFAULTS[kind], ...rendered, unrendered: entry }), { sortKeys: true }),
  );
  return createHash('sha1').update(entries.sort().join('\n')).digest('hex');
}

/** The pins, and whether they were made for these requirements. */
export function readLock(
  projectDir: string,
  requirements: readonly Requirement[],
): { pins: readonly Pin[]; isCurrent: boolean } {
  const path = join(projectDir, FILE);
  if (!existsSync(path)) return { pins: [], isCurrent: false };
  const document = readYaml(path, FILE);
  const lock = LOCK.safeParse(document.value);
  if (!lock.success)
    throw errorAt(
      document.placeOf(lock.error.issues[0]?.path ?? []),
      "this is not a lock file. Delete it, and run 'headwater deps' again.",
    );
  return { pins: lock.data.packages, isCurrent: lock.data.sha1_hash === fingerprint(requirements) };
}

export function writeLock(
  projectDir: string,
  requirements: readonly Requirement[],
  pins: readonly Pin[],
): void {
  const lock = { packages: pins, sha1_hash: fingerprint(requirements) };
  writeFileSync(join(projectDir, FILE), stringify(lock, { version: '1.1', lineWidth: 0 }));
}
