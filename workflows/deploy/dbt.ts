import {
  Rollout,
  Runner,
  catalogName,
  deployState,
  isFailure,
  parseMapping,
  relocating,
} from '../../adapter';
import type { Database, Node, NodeResult, Reporter } from '../../adapter';
import { fromPlain, isTruthy } from '../../adapter/jinja';
import { HeadwaterError } from '../../core/errors';
import { type Address, itemKey, keyOf, type Name } from '../../core/model';
import type { Green } from '../../core/plan/strategies/deploy/green';
import { type DbtOptions, Workspace, settingsOf, withDatabase } from '../dbt/workspace';
import type { Deployable } from './deployable';

export interface DbtDeployOptions extends DbtOptions {
  readonly threads?: number;
  readonly failFast?: boolean;
  readonly signal?: AbortSignal;
  /** The kinds of node to stage. */
  readonly builds?: readonly Node['resourceType'][];
  readonly onTested?: (results: readonly NodeResult[]) => void;
}

export class TestsFailed extends HeadwaterError {
  override name = 'TestsFailed';
}

/** Whether `--vars` has dbt-materialize's `deploy: true`. */
export function asksForDeploy(vars: string | undefined): boolean {
  return isTruthy(fromPlain(parseMapping('--vars', vars).deploy));
}

/** Loads a project under production's names: the var `deploy` would have its naming macros add a suffix. */
export function deployWorkspace(options: DbtOptions, reporter: Reporter): Workspace {
  const { deploy, ...vars } = parseMapping('--vars', options.vars);
  return new Workspace(
    'build',
    deploy === undefined ? options : { ...options, vars: JSON.stringify(vars) },
    reporter,
  );
}

export function deployableDbt(workspace: Workspace, options: DbtDeployOptions): Deployable {
  const { project, artifacts } = workspace;
  const onGreen = (
    nodes: readonly Node[],
    green: Green,
    database: Database,
    allow: readonly string[],
  ): Rollout => {
    const locate = (address: Address): Name => green.locate(address);
    const catalog = green.asPromoted();
    const compiler = workspace.compilerFor(nodes, catalog, locate);
    return new Rollout(
      { compiler, database: relocating(database, project, locate), catalog, allow, locate },
      nodes,
    );
  };

  return {
    name: `${project.root.name}_${project.profile.schema}`,
    settings: settingsOf(project),
    declare: (session, green, allow) =>
      withDatabase(session.target, (database) => {
        const nodes = withStaged(
          workspace,
          workspace.select(options.builds ?? ['model', 'seed', 'snapshot']),
          green,
        );
        const { catalog } = green;
        const production = new Rollout(
          { compiler: workspace.compilerFor(nodes, catalog), database, catalog, allow },
          nodes,
        );
        const staged = onGreen(nodes, green, database, allow);
        const state = deployState(production, staged);
        artifacts.writeManifest(staged.setting.compiler.compiled);
        return state;
      }),
    test: (session, green) =>
      withDatabase(session.target, async (database) => {
        const { failFast = false, warnError = false, signal } = options;
        const threads = Math.max(1, options.threads ?? Number(project.profile.visible.threads));
        const rollout = onGreen(workspace.select(['test', 'unit_test']), green, database, []);
        const runner = new Runner(rollout, session, { threads, failFast, warnError, signal, hooks: [] });
        await runner.run();
        artifacts.writeRunResults(runner.results, rollout.setting.compiler.compiled);
        options.onTested?.(runner.results);
        const failed = runner.results.filter(isFailure).length;
        if (failed === 0) return;
        throw new TestsFailed(
          `${failed} of the tests failed on the staged side, which is not promoted. Stage a fix, or discard it with \`headwater deploy cleanup\`.`,
        );
      }),
  };
}

/** Stagings with different selections add up, as in a pipeline that runs `seed` and then `run`. */
function withStaged({ project }: Workspace, selected: readonly Node[], { members }: Green): Node[] {
  const staged = new Set(members.filter(({ isSelected }) => isSelected).map(keyOf));
  const chosen = new Set(selected);
  return [...project.graph.nodes.values()].filter(
    (node) =>
      chosen.has(node) ||
      ((node.resourceType === 'model' || node.resourceType === 'seed') &&
        staged.has(itemKey(catalogName(node.relation)))),
  );
}
