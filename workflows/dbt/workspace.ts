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
  parseMapping,
  select,
  startInvocation,
} from '../../adapter';
import type {
  Database,
  Invocation,
  LoadedProject,
  Locate,
  Node,
  ProjectChoice,
  RelationName,
  Reporter,
  SelectionChoice,
} from '../../adapter';
import { HeadwaterError, ProjectError } from '../../core';
import type { Catalog, Target } from '../../core';
import type { ChosenTarget, TargetFlags, TargetSettings } from '../project/target';

/** dbt's flags that say which project is meant, and which part of it. */
export interface DbtOptions extends ProjectChoice, SelectionChoice {
  readonly vars?: string;
  readonly targetPath?: string;
  readonly state?: string;
  readonly defer?: boolean;
  readonly deferState?: string;
  readonly favorState?: boolean;
  readonly resourceType?: readonly string[];
  readonly excludeResourceType?: readonly string[];
  readonly fullRefresh?: boolean;
  readonly storeFailures?: boolean;
  /** What warns while the project is loaded, or in a test, fails instead. */
  readonly warnError?: boolean;
}

export function invocationOf(command: string, options: DbtOptions, reporter: Reporter): Invocation {
  const { fullRefresh = false, storeFailures = false } = options;
  // A template is rendered more than once, and says the same each time.
  const said = new Set<string>();
  const warn = (message: string): void => {
    if (!said.has(message)) reporter.warn(message);
    said.add(message);
  };
  return startInvocation({
    command,
    vars: parseMapping('--vars', options.vars),
    fullRefresh,
    storeFailures,
    reporter: { ...reporter, warn },
  });
}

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

  constructor(
    command: string,
    private readonly options: DbtOptions,
    reporter: Reporter,
  ) {
    const project = (this.project = loadProject(options, invocationOf(command, options, reporter)));
    const { problems, graph, root } = project;
    // Mistakes that show only when a template is compiled belong in the same report.
    if (problems.errors.length > 0)
      compileAll(new Compiler(project), graph.nodes.values(), UNREACHABLE, problems);
    if (options.warnError && problems.warnings.length > 0)
      throw new ProjectError([...problems.errors, ...problems.warnings]);
    for (const warning of problems.warnings) reporter.warn(warning);
    problems.throwIfAny();
    this.artifacts = new Artifacts(
      project,
      resolve(root.dir, options.targetPath ?? root.settings['target-path']),
    );
  }

  /** The selected nodes among those of the types that a command works on. */
  select(types: readonly Node['resourceType'][]): Node[] {
    const { state, resourceType = [], excludeResourceType = [] } = this.options;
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
    return new Compiler(this.project, { selected: ids, deferred, locate });
  }

  #stateIn(dir: string | undefined): PreviousState | undefined {
    return dir === undefined
      ? undefined
      : new PreviousState(this.project, resolve(this.project.root.dir, dir));
  }
}
