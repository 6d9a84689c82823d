import { type Catalog, HeadwaterError, messageOf, planLive, readCatalog, withSession } from '../../core';
import type { Name, Resource, Session } from '../../core';
import type { LeftOut } from '../../core/emit';
import { parseName } from '../../core/sql';
import { appDependencies, checkRoom, enterSteps, installSteps, projectName, writeProject } from './files';
import type { Written } from './files';
import { type Inventory, inventoryOf } from './inventory';
import { openProject, projectKind, type ProjectKind, type ProjectOptions } from '../project/project';
import { type ChosenTarget, chooseTarget, type TargetFlags } from '../project/target';

export interface ImportOptions extends Pick<ProjectOptions, 'projectDir' | 'stack' | 'app'>, TargetFlags {
  readonly to: ProjectKind;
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
  const { projectDir, to, out } = options;
  const only = (options.only ?? []).map((written) => nameInFlag('--only', written));
  const systemParameters = (options.systemParameter ?? []).map((name) => name.toLowerCase());
  checkRoom(out);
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
    const imported = await (to === 'dbt'
      ? importModels(out, inventory, catalog, chosen, session)
      : importStack(to, out, inventory, catalog, chosen));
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

function passwordSteps({ target }: ChosenTarget): string[] {
  return target.password === undefined ? [] : ['export MZ_PASSWORD=…'];
}

async function importStack(
  to: 'cdktf' | 'hcl',
  out: string,
  { resources }: Inventory,
  catalog: Catalog,
  chosen: ChosenTarget,
): Promise<Imported> {
  const { Outline, emitCdktf, emitHcl } = await import('../../provider/emit/index.js');
  const { host, port, user, ssl } = chosen.target;
  const server = chosen.isSandbox ? {} : { host, port, username: user, sslmode: ssl.mode };
  const choices = { name: projectName(out), provider: { ...server, database: catalog.session.database } };
  const outline = new Outline(resources, catalog, to);
  const { files, leftOut, variables } =
    to === 'hcl'
      ? emitHcl(outline, choices)
      : emitCdktf(outline, { ...choices, dependencies: appDependencies(out) });
  const written = writeProject(out, files);
  if (to === 'hcl') (await import('../../provider/install/index.js')).installProvider(out);
  const nextSteps = [
    ...enterSteps(out),
    ...(to === 'hcl' ? ['terraform init'] : installSteps(written)),
    ...passwordSteps(chosen),
    ...variables.map((variable) => `export TF_VAR_${variable}=…`),
    'headwater plan',
  ];
  return { ...written, nextSteps, leftOut, warnings: [] };
}

async function importModels(
  out: string,
  { resources }: Inventory,
  catalog: Catalog,
  chosen: ChosenTarget,
  session: Session,
): Promise<Imported> {
  const { asTemplate, emitDbt } = await import('../../adapter/emit/index.js');
  const { host, port, user, ssl } = chosen.target;
  const password = "{{ env_var('MZ_PASSWORD', '') }}";
  const output = chosen.isSandbox
    ? {}
    : { host: asTemplate(host), port, user: asTemplate(user), password, sslmode: ssl.mode };
  const choices = { name: projectName(out), database: catalog.session.database, target: 'imported', output };
  const { files, leftOut } = emitDbt(resources, choices, catalog);
  const written = writeProject(out, files);
  const nextSteps = [...enterSteps(out), ...passwordSteps(chosen), 'headwater plan'];
  return { ...written, nextSteps, leftOut, warnings: await changesOf(out, session) };
}

/** What a model means shows only when it is compiled, so the new project is held to the server. */
async function changesOf(projectDir: string, session: Session): Promise<string[]> {
  try {
    const declared = await (await openProject({ projectDir })).declare(session, []);
    const { plan } = await planLive(session, declared.project, declared.scope, { check: false });
    const names = [...new Set(plan.steps.map(({ name }) => name))];
    return names.length === 0
      ? []
      : [`The models do not quite match ${names.join(', ')}. Read the plan before you run them.`];
  } catch (error) {
    if (!(error instanceof HeadwaterError)) throw error;
    return [`The project needs an edit before it can be planned:\n${error.message}`];
  }
}
