import { installDependencies, loadSettings, parseMapping, runMacro } from '../../adapter';
import type { Reporter } from '../../adapter';
import { HeadwaterError, readCatalog, withSession } from '../../core';
import { invocationOf } from './invocation';
import { Workspace, targetOf, withDatabase } from './workspace';
import type { DbtOptions } from './workspace';
import type { TargetFlags } from '../project/target';

/** `deps` */
export function installDbtPackages(
  options: DbtOptions & { readonly upgrade?: boolean },
  reporter: Reporter,
): Promise<{ name: string; source: string }[]> {
  return installDependencies(
    options.projectDir,
    invocationOf('deps', options, reporter),
    options.upgrade ?? false,
  );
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

export interface OperationOptions extends DbtOptions, TargetFlags {
  readonly macro: string;
  /** A mapping in YAML. */
  readonly args?: string;
}

/** `run-operation`. Gives the error that the macro ended with, if any; what keeps it from starting is thrown. */
export async function runDbtOperation(
  options: OperationOptions,
  reporter: Reporter,
): Promise<HeadwaterError | undefined> {
  const args = parseMapping('--args', options.args);
  const workspace = new Workspace('run-operation', options, reporter);
  const { target } = await targetOf(workspace.project, options, reporter);
  const catalog = options.defer ? await withSession(target, (session) => readCatalog(session)) : undefined;
  const compiler = workspace.compilerFor([], catalog);
  try {
    await withDatabase(target, (database) => runMacro(compiler, database, options.macro, args));
    return undefined;
  } catch (error) {
    if (error instanceof HeadwaterError) return error;
    throw error;
  }
}
