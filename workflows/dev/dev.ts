import { userInfo } from 'node:os';
import { Rollout, Runner, devState, loadSettings, relocating } from '../../adapter';
import type { DevState, Locate, NodeResult } from '../../adapter';
import { apply, readCatalog, withSession } from '../../core';
import type { Catalog, Plan, Session } from '../../core';
import { formatName } from '../../core/model';
import type { RunOptions, RunReporter } from '../dbt/run';
import { invocationOf } from '../dbt/invocation';
import { Workspace, targetOf, withDatabase } from '../dbt/workspace';
import { DevEnvironment } from './environment';

export interface DevOptions extends RunOptions {
  /** Whose environment it is: by default, the user's on this machine. */
  readonly name?: string;
  /** The database for its schemas, if not production's. It is made if it is missing. */
  readonly database?: string;
  /** The cluster for its materialized views and indexes. Without one, it has only views. */
  readonly cluster?: string;
  /** Also run the tests of what is copied. */
  readonly test?: boolean;
}

export interface DevReport {
  readonly name: string;
  /** The relations that the environment now holds. */
  readonly relations: readonly string[];
  readonly plan: Plan;
  readonly tests: readonly NodeResult[];
}

/** `dev`: builds what differs from the target, with its readers, in schemas of the developer's own. */
export async function devUp(options: DevOptions, reporter: RunReporter): Promise<DevReport> {
  const workspace = new Workspace('build', options, reporter);
  const { project } = workspace;
  const { cluster, failFast = false, warnError = false, signal } = options;
  const environment = environmentOf(project.root.name, options);
  const selected = workspace.select(['model', 'seed']);
  const { target, allow } = await targetOf(project, options, reporter);
  return withSession(target, (session) =>
    withDatabase(target, async (database) => {
      const catalog = await readCatalog(session);
      const setting = { compiler: workspace.compilerFor(selected, catalog), database, catalog, allow: [] };
      const state = devState(new Rollout(setting, selected), { nameOf: environment.nameOf, cluster });
      for (const warning of state.warnings) reporter.warn(warning);
      const consent = [...allow, ...(options.allow ?? [])];
      const plan = await hold(session, environment, state, catalog, { ...options, allow: consent }, reporter);

      const locate: Locate = ({ namespace, name }) =>
        namespace === 'cluster' ? (cluster === undefined ? name : [cluster]) : state.locate(name);
      const tests = (options.test ? workspace.select(['test', 'unit_test']) : []).filter((test) =>
        project.graph.parentsOf(test).some((parent) => state.nodes.has(parent)),
      );
      const compiler = workspace.compilerFor(tests, catalog, locate);
      const onCopies = { ...setting, compiler, database: relocating(database, project, locate), locate };
      const threads = Math.max(1, options.threads ?? Number(project.profile.visible.threads));
      const settings = { threads, failFast, warnError, signal, hooks: [], onResult: reporter.onResult };
      const runner = new Runner(new Rollout(onCopies, tests), session, settings);
      await runner.run();
      const relations = state.objects
        .filter(({ kind }) => kind !== 'index')
        .map(({ name }) => formatName(name));
      return { name: environment.name, relations, plan, tests: runner.results };
    }),
  );
}

/** `dev --down`. It reads only the project's name and profile, so it works on a branch whose models are broken. */
export async function devDown(options: DevOptions, reporter: RunReporter): Promise<DevReport> {
  const project = loadSettings(options, invocationOf('build', options, reporter));
  const environment = environmentOf(project.root.name, options);
  const { target, allow } = await targetOf(project, options, reporter);
  return withSession(target, async (session) => {
    const consent = [...allow, ...(options.allow ?? [])];
    const [nothing, catalog] = [{ objects: [], scope: {} }, await readCatalog(session)];
    const plan = await hold(session, environment, nothing, catalog, { ...options, allow: consent }, reporter);
    return { name: environment.name, relations: [], plan, tests: [] };
  });
}

function environmentOf(project: string, { name, database }: DevOptions): DevEnvironment {
  return new DevEnvironment(project, name ?? userInfo().username, database);
}

async function hold(
  session: Session,
  environment: DevEnvironment,
  state: Pick<DevState, 'objects' | 'scope'>,
  catalog: Catalog,
  { allow = [], signal }: DevOptions,
  { onEvent }: RunReporter,
): Promise<Plan> {
  const wanted = environment.holding(state.objects, catalog);
  const scope = { ...wanted.scope, ...state.scope };
  const options = { scope, allow: [...wanted.allow, ...allow], signal, onEvent };
  return (await apply(session, wanted.project, options)).plan;
}
