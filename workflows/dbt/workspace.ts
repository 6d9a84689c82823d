import { resolve } from 'node:path';
import {
  Artifacts,
  BlockingClient,
  Compiler,
  PreviousState,
  UNREACHABLE,
  catalogName,
  compileAll,
  loadProject,
  select,
} from '../../adapter';
import type { Database, LoadedProject, Locate, Node, RelationName, Reporter } from '../../adapter';
import { HeadwaterError, ProjectError } from '../../core';
import type { Catalog, Target } from '../../core';
import type { ChosenTarget, TargetFlags, TargetSettings } from '../project/target';
import { invocationOf, policyOf, withProjectFlags } from './invocation';
import type { DbtOptions } from './invocation';

export type { DbtOptions };

export function settingsOf({ root, profile }: Pick<LoadedProject, 'root' | 'profile'>): TargetSettings {
  // A folder of fixtures is named relative to the project.
  const upstreams = Object.entries(profile.upstreams).map(
    ([host, to]) => [host, /:\d+$/.test(to) ? to : resolve(root.dir, to)] as const,
  );
  return {
    projectDir: root.dir,
    target: profile.server,
    sandbox: profile.sandbox,
    upstreams: Object.fromEntries(upstreams),
  };
}

/** Chooses the target, and says which it is. */
export async function targetOf(
  project: Pick<LoadedProject, 'root' | 'profile'>,
  flags: TargetFlags,
  reporter: Reporter,
): Promise<ChosenTarget> {
  const { chooseTarget } = await import('../project/target.js');
  const chosen = await chooseTarget(flags, settingsOf(project));
  reporter.info(chosen.announcement);
  return chosen;
}

export async function withDatabase<T>(
  target: Target,
  use: (database: Database) => T | Promise<T>,
): Promise<T> {
  const client = new BlockingClient(target);
  try {
    return await use(client);
  } finally {
    await client.close();
  }
}

/** A project that has loaded without errors, and what the flags select of it. */
export class Workspace {
  readonly project: LoadedProject;
  readonly artifacts: Artifacts;
  /** The given flags, with the project's own defaults. */
  readonly options: DbtOptions;

  constructor(command: string, given: DbtOptions, reporter: Reporter) {
    const options = (this.options = withProjectFlags(given));
    const project = (this.project = loadProject(options, invocationOf(command, options, reporter)));
    const { problems, graph } = project;
    // Mistakes that show only when a template is compiled belong in the same report.
    if (problems.hasErrors) compileAll(new Compiler(project), graph.nodes.values(), UNREACHABLE, problems);
    const policy = policyOf(options);
    const fatal = problems.warnings.filter(({ name }) => policy.verdictOn(name) === 'error');
    if (fatal.length > 0)
      throw new ProjectError([...problems.errors, ...fatal.map(({ message }) => message)]);
    for (const { message, name } of problems.warnings) project.invocation.reporter.warn(message, name);
    problems.throwIfAny();
    this.artifacts = new Artifacts(project);
  }

  /** The selected nodes among those of the types that a command works on. */
  select(types: readonly Node['resourceType'][]): Node[] {
    const { state, nodeIds, resourceType = [], excludeResourceType = [] } = this.options;
    if (nodeIds)
      return [...this.project.graph.nodes.values()].filter(
        ({ id, resourceType: type }) => nodeIds.has(id) && types.includes(type),
      );
    const isWanted = (type: string): boolean =>
      (resourceType.length === 0 ||
        resourceType.some(
          (given) => [type, 'all'].includes(given) || (given === 'default' && type !== 'analysis'),
        )) &&
      !excludeResourceType.includes(type);
    return select(this.project, this.options, this.#stateIn(state)).filter(
      (node) => types.includes(node.resourceType) && isWanted(node.resourceType),
    );
  }

  /** With `--defer`, a node that is neither selected nor on the server is read from the environment of the earlier run. */
  compilerFor(selected: readonly Node[], catalog: Catalog | undefined, locate?: Locate): Compiler {
    const { defer, deferState, state, favorState } = this.options;
    const earlier = defer ? this.#stateIn(deferState ?? state) : undefined;
    if (defer && !earlier)
      throw new HeadwaterError('--defer needs the manifest to defer to. Name its folder with --state.');
    const ids = new Set(selected.map(({ id }) => id));
    const deferred = new Map<string, RelationName>();
    for (const node of [...this.project.graph.ofType('model'), ...this.project.graph.ofType('seed')]) {
      const relation = ids.has(node.id) ? undefined : earlier?.relationOf(node);
      if (relation && (favorState || !catalog?.item(catalogName(node.relation))))
        deferred.set(node.id, relation);
    }
    return new Compiler(this.project, {
      selected: ids,
      deferred,
      earlier: (node) => earlier?.relationOf(node),
      locate,
    });
  }

  #stateIn(dir: string | undefined): PreviousState | undefined {
    return dir === undefined
      ? undefined
      : new PreviousState(this.project, resolve(this.project.root.dir, dir));
  }
}
