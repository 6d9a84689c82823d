import { z } from 'zod';
import { renderYamlValue } from '../builtins';
import { bootContext } from '../context/settings';
import type { Invocation } from '../invocation';
import { toText } from '../jinja';
import type { Place } from '../jinja';
import type { InstallOptions, InstalledPackage } from '../packages';
import type { Profile } from './profile';
import { findProjectDir, readProjectFile } from './project-file';
import { check, optional, renderYaml } from './yaml-file';

/** Renders a value of packages.yml. */
export function packageRenderer(
  invocation: Invocation,
  profile?: Profile,
): (text: string, place: Place) => string {
  const globals = bootContext(invocation, { profile, secrets: true });
  return (text, place) => toText(renderYamlValue(text, place, globals));
}

const KEY = 'packages-install-path';

/** `deps`, which needs no profile. */
export async function installDependencies(
  projectDir: string | undefined,
  invocation: Invocation,
  choices: Pick<InstallOptions, 'upgrade' | 'lock' | 'versionCheck'>,
): Promise<InstalledPackage[]> {
  const { upgrade, lock, versionCheck } = choices;
  const dir = findProjectDir(projectDir);
  const rendered = renderYaml(readProjectFile(dir), bootContext(invocation), ([key = KEY]) => key !== KEY);
  const installPath = check(z.object({ [KEY]: optional(z.string(), undefined) }), rendered)[KEY];
  // Only `deps` needs tar and git.
  const { installPackages } = await import('../packages/index.js');
  return installPackages(dir, {
    upgrade,
    lock,
    versionCheck,
    installPath,
    render: packageRenderer(invocation),
  });
}
