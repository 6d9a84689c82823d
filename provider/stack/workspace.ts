import {
  cpSync,
  existsSync,
  mkdirSync,
  readFileSync,
  readdirSync,
  realpathSync,
  rmSync,
  symlinkSync,
  writeFileSync,
} from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { decodeText } from '../../core/text';
import { PROVIDER_SOURCE, PROVIDER_VERSION, installProvider } from '../install';
import { withoutOurImports } from './imports';

/** What Terraform writes to, and so gets no link. */
const WRITTEN = /^(\.terraform.*|terraform\.d|terraform\.tfstate.*)$/;

const OVERRIDE = {
  terraform: {
    backend: { local: {} },
    required_providers: { materialize: { source: PROVIDER_SOURCE, version: PROVIDER_VERSION } },
  },
};

export function configurationFiles(folder: string): string[] {
  return readdirSync(folder).filter((name) => /^[^.].*\.(tf|tofu)(\.json)?$/.test(name));
}

export function configurationIn(folder: string): string[] {
  return configurationFiles(folder).map((name) => decodeText(readFileSync(join(folder, name)), name));
}

/**
 * A stand-in for `folder` inside `scratch`, where Terraform can run and leave the user's state, lock file and
 * backend alone. It links to their files, and to those of as many parent folders as the configuration climbs.
 */
export async function mirror(folder: string, scratch: string): Promise<string> {
  const climbs = configurationIn(folder).flatMap((text) => text.match(/(\.\.\/)+/g) ?? []);
  const depth = Math.max(0, ...climbs.map((path) => path.length / '../'.length));
  const work = link(realpathSync(folder), depth, join(scratch, 'mirror'), (name) => WRITTEN.test(name));

  for (const name of configurationFiles(work)) {
    const text = await withoutOurImports(name, decodeText(readFileSync(join(work, name)), name));
    if (text === undefined) continue;
    // It is a link to the user's file.
    rmSync(join(work, name));
    writeFileSync(join(work, name), text);
  }
  for (const copied of ['.terraform.lock.hcl', '.terraform/modules']) {
    if (existsSync(join(folder, copied)))
      cpSync(join(folder, copied), join(work, copied), { recursive: true });
  }
  installProvider(work);
  // Providers that the user has installed are a mirror too, so that nothing is downloaded again.
  for (const installed of ['.terraform/providers', 'terraform.d/plugins'].map((path) => join(folder, path))) {
    for (const provider of descendants(installed, 3)) {
      const target = join(work, 'terraform.d', 'plugins', provider);
      if (existsSync(target)) continue;
      mkdirSync(target, { recursive: true });
      for (const build of descendants(join(installed, provider), 2)) {
        mkdirSync(dirname(join(target, build)), { recursive: true });
        symlinkSync(join(installed, provider, build), join(target, build));
      }
    }
  }
  writeFileSync(join(work, 'zzz_headwater_override.tf.json'), JSON.stringify(OVERRIDE));
  return work;
}

function link(real: string, depth: number, root: string, skip: (name: string) => boolean): string {
  const isTop = depth === 0 || dirname(real) === real;
  const parent = isTop ? root : link(dirname(real), depth - 1, root, (name) => name === basename(real));
  const copy = join(parent, basename(real));
  mkdirSync(copy, { recursive: true });
  for (const name of readdirSync(real)) if (!skip(name)) symlinkSync(join(real, name), join(copy, name));
  return copy;
}

/** The paths that are exactly `depth` levels below a folder. */
function descendants(folder: string, depth: number): string[] {
  if (depth === 0) return [''];
  const entries = existsSync(folder) ? readdirSync(folder, { withFileTypes: true }) : [];
  return entries
    .filter((entry) => !entry.isFile())
    .flatMap(({ name }) => descendants(join(folder, name), depth - 1).map((path) => join(name, path)));
}
