import { join } from 'node:path';
import { HeadwaterError, messageOf, type Name, readCatalog, type Resource, withSession } from '../../core';
import type { LeftOut } from '../../core/emit';
import { parseName } from '../../core/sql';
import { INFRASTRUCTURE_KINDS, managedElsewhereFile, MODEL_KINDS, SETTINGS_FILE } from '../project/ownership';
import { openProject, projectKind, type ProjectKind, type ProjectOptions } from '../project/project';
import { chooseTarget, type TargetFlags } from '../project/target';
import { type Draft, draftModels, draftStack, type Origin } from './drafts';
import { checkRoom, enterSteps, projectName, writeProject, type Written } from './files';
import { inventoryOf } from './inventory';
import { modelNamesIn, modelsAmong, restOf } from './split';

export interface ImportOptions
  extends Pick<ProjectOptions, 'projectDir' | 'stack' | 'app' | 'provider'>, TargetFlags {
  readonly to: ProjectKind;
  /** Puts the views and sinks of a stack's import into a dbt project of their own. */
  readonly models?: 'dbt';
  readonly out: string;
  /** Databases and schemas, as in SQL. */
  readonly only?: readonly string[];
  readonly systemParameter?: readonly string[];
  readonly onTarget?: (announcement: string) => void;
}

export interface Imported extends Written {
  readonly leftOut: readonly LeftOut[];
  readonly warnings: readonly string[];
}

/** Writes a project that declares what the server has. It sends no DDL. */
export async function importProject(options: ImportOptions): Promise<Imported> {
  const { projectDir, to, models, out } = options;
  if (models && to === 'dbt')
    throw new HeadwaterError('--models goes with --to cdktf or --to hcl, which holds all but the models.');
  const only = (options.only ?? []).map((written) => nameInFlag('--only', written));
  const systemParameters = (options.systemParameter ?? []).map((name) => name.toLowerCase());
  for (const dir of models ? [out, join(out, 'infra'), join(out, 'models')] : [out]) checkRoom(dir);
  const asksProject = options.url === undefined && projectKind(projectDir);
  const chosen = await chooseTarget(
    options,
    asksProject ? (await openProject(options)).settings : { projectDir },
  );
  options.onTarget?.(chosen.announcement);

  return withSession(chosen.target, async (session) => {
    const wanted = systemParameters.map((parameter): Resource => ({
      kind: 'parameter',
      parameter,
      value: '',
    }));
    const catalog = await readCatalog(session, wanted);
    const inventory = inventoryOf(catalog, { only, systemParameters });
    const origin = { chosen, session, catalog };
    const imported = await (models && to !== 'dbt'
      ? importBoth(to, out, inventory.resources, origin)
      : importOne(to, out, inventory.resources, origin));
    const serverless = chosen.isSandbox
      ? ["The project names no server, since a sandbox's address does not last."]
      : [];
    return {
      ...imported,
      leftOut: [...inventory.leftOut, ...imported.leftOut],
      warnings: [...imported.warnings, ...serverless],
    };
  });
}

export function nameInFlag(flag: string, written: string): Name {
  try {
    return parseName(written);
  } catch (error) {
    throw new HeadwaterError(
      `${flag}: ${written} is not a name as in SQL (${messageOf(error)}). Put odd parts in double quotes.`,
    );
  }
}

function passwordSteps({ chosen }: Origin): string[] {
  return chosen.target.password === undefined ? [] : ['export MZ_PASSWORD=…'];
}

async function importOne(
  to: ProjectKind,
  out: string,
  resources: readonly Resource[],
  origin: Origin,
): Promise<Imported> {
  const draft = await (to === 'dbt'
    ? draftModels(out, resources, origin)
    : draftStack(to, out, resources, origin));
  const written = writeProject(out, draft.files);
  const { setUp, warnings } = await draft.finish(written.kept);
  const nextSteps = [...enterSteps(out), ...setUp, ...passwordSteps(origin), 'headwater plan'];
  return { ...written, nextSteps, leftOut: draft.leftOut, warnings };
}

/** A stack in `infra` and a dbt project in `models`, which declare each object once between them. */
async function importBoth(
  to: 'cdktf' | 'hcl',
  out: string,
  resources: readonly Resource[],
  origin: Origin,
): Promise<Imported> {
  const name = projectName(out);
  const forModels = modelsAmong(resources);
  const models = await draftModels(join(out, 'models'), forModels, origin, name);
  const rest = restOf(resources, forModels, models.leftOut);
  const stack = await draftStack(to, join(out, 'infra'), rest, origin, name);
  const within = (folder: string, { files }: Draft, settings: string): [string, string][] =>
    Object.entries({ ...files, [SETTINGS_FILE]: settings }).map(([path, text]) => [
      `${folder}/${path}`,
      text,
    ]);
  const written = writeProject(
    out,
    Object.fromEntries([
      ...within('infra', stack, managedElsewhereFile('../models', MODEL_KINDS, [])),
      ...within('models', models, managedElsewhereFile('../infra', INFRASTRUCTURE_KINDS, modelNamesIn(rest))),
    ]),
  );
  const { setUp } = await stack.finish([]);
  const { warnings } = await models.finish([]);
  const nextSteps = [
    ...enterSteps(out),
    ...setUp.map((step) => `(cd infra && ${step})`),
    ...passwordSteps(origin),
    'headwater plan --project-dir infra',
    'headwater plan --project-dir models',
  ];
  return { ...written, nextSteps, leftOut: stack.leftOut, warnings };
}
