import { installDependencies, loadSettings } from '../../adapter';
import type { Reporter } from '../../adapter';
import { HeadwaterError, readCatalog, withSession } from '../../core';
import { invocationOf } from './invocation';
import { targetOf } from './workspace';
import type { DbtOptions } from './workspace';
import type { TargetFlags } from '../project/target';

/** `deps` */
export function installDbtPackages(
  options: DbtOptions & Readonly<Partial<Record<'upgrade' | 'lock' | 'versionCheck', boolean>>>,
  reporter: Reporter,
): Promise<{ name: string; source: string }[]> {
  return installDependencies(options.projectDir, invocationOf('deps', options, reporter), options);
}

/** `debug`: reports the settings in use, then tries them. Throws at the first thing that does not work. */
export async function debugDbt(options: DbtOptions & TargetFlags, reporter: Reporter): Promise<void> {
  const { root, profile } = loadSettings(options, invocationOf('debug', options, reporter));
  reporter.info(`Project: ${root.name} in ${root.dir}`);
  reporter.info(`Profile: ${profile.name}, target ${profile.targetName}, from ${profile.file}`);
  reporter.info(`Models go to: database ${profile.database}, schema ${profile.schema}`);
  const { target } = await targetOf({ root, profile }, options, reporter);
  const catalog = await withSession(target, (session) => readCatalog(session));
  reporter.info(
    `Connection: OK, as role ${catalog.session.role}, with the default cluster ${catalog.session.cluster}`,
  );
  if (!catalog.find({ namespace: 'database', name: [profile.database] })) {
    throw new HeadwaterError(
      `The server has no database "${profile.database}". Create it, or name another in ${profile.file}.`,
    );
  }
}
