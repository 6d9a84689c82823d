import { chmodSync, existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { decodeText } from '../../core/text';
import { ENTRY_FILE, LAUNCHER, LAUNCHER_NAME, PROVIDER_SOURCE, PROVIDER_VERSION } from './launcher';
import { lockFileForCdktf, type RequiredProvider } from './lock-file';

export { PROVIDER_SOURCE, PROVIDER_VERSION } from './launcher';
export type { RequiredProvider } from './lock-file';

/** The launcher is the same everywhere, so one install and one lock hash serve a whole team. */
const PLATFORMS = ['linux_amd64', 'linux_arm64', 'darwin_amd64', 'darwin_arm64'];

/** Writes the launcher into a filesystem mirror, and returns the provider's folder there. */
export function installIntoMirror(mirror: string): string {
  const folder = join(mirror, PROVIDER_SOURCE, PROVIDER_VERSION);
  for (const platform of PLATFORMS) {
    const launcher = join(folder, platform, LAUNCHER_NAME);
    writeIfChanged(launcher, LAUNCHER);
    chmodSync(launcher, 0o755);
  }
  return folder;
}

/** Makes `terraform init` in `directory` find the provider with no registry and no CLI configuration. */
export function installProvider(directory: string): string {
  const entry = join(dirname(require.resolve('headwater/package.json')), 'dist', 'cli', 'main.js');
  writeIfChanged(join(directory, ENTRY_FILE), entry);
  return installIntoMirror(join(directory, 'terraform.d', 'plugins'));
}

/** For synth: installs into a stack's working directory. `required` is every provider of that stack. */
export function installIntoStack(directory: string, required: readonly RequiredProvider[]): void {
  installProvider(directory);
  const lockFile = join(directory, '.terraform.lock.hcl');
  writeIfChanged(lockFile, lockFileForCdktf(readIfThere(lockFile) ?? '', required));
}

function readIfThere(path: string): string | undefined {
  return existsSync(path) ? decodeText(readFileSync(path), path) : undefined;
}

function writeIfChanged(path: string, content: string): void {
  if (readIfThere(path) === content) return;
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, content);
}
