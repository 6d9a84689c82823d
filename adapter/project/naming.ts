import { databaseMembers } from '../context/adapter';
import { TemplateContext } from '../context/context';
import type { Environment } from '../context/environment';
import { draftData } from '../context/node-data';
import { renderingMembers } from '../context/node-members';
import { fromPlain, isTruthy, toText } from '../jinja';
import type { Value } from '../jinja';
import type { Problems } from '../problems';
import { configDigest, keptRender } from './kept-renders';
import type { RelationName } from './nodes';
import type { Configured, Draft } from './parse-node';
import type { Package } from './project-file';

/** Names relations and clusters through dbt's `generate_…_name` macros, which a project may override. */
export class Namer {
  readonly #contexts = new Map<Package, TemplateContext>();

  constructor(
    private readonly environment: Environment,
    private readonly problems: Problems,
  ) {}

  /** See `TemplateContext`. */
  get isRepeatable(): boolean {
    return [...this.#contexts.values()].every((context) => context.isRepeatable);
  }

  relationOf(pkg: Package, draft: Draft, configured: Configured): RelationName {
    const { environment, problems } = this;
    const { id, name, fqn, file, path, version, latestVersion } = draft;
    const parts = keptRender(
      environment,
      () => [
        'name',
        pkg.name,
        id,
        name,
        fqn,
        file,
        path,
        version,
        latestVersion,
        configDigest(configured.config),
      ],
      () => {
        const outcome = this.#partsOf(pkg, draft, configured);
        return { outcome, mayKeep: this.isRepeatable && !problems.hasErrors };
      },
    );
    return { ...parts, quoting: environment.root.settings.quoting };
  }

  #partsOf(pkg: Package, draft: Draft, configured: Configured): Omit<RelationName, 'quoting'> {
    const { profile } = this.environment;
    const defaults = {
      database: profile.database,
      schema: profile.schema,
      alias: draft.name,
      identifier: draft.name,
    };
    const node = fromPlain(Object.assign(draftData({ ...draft, ...configured }), defaults));
    const part = (key: 'database' | 'schema' | 'alias', fallback: string): string => {
      const args = [fromPlain(configured.config[key]), node];
      return this.problems.attempt(() => this.#generate(pkg, `generate_${key}_name`, args)) ?? fallback;
    };
    return {
      database: part('database', profile.database),
      schema: part('schema', profile.schema),
      identifier: part('alias', draft.name),
    };
  }

  pointerAlias(pkg: Package, node: Draft & Configured, alias: string | undefined): string {
    const args = [alias ?? null, fromPlain(draftData(node))];
    return this.#generate(pkg, 'generate_latest_version_pointer_alias', args);
  }

  /** A cluster's name as SQL text, or nothing for the role's default. */
  cluster(configured: string | undefined, forceDeploySuffix = false): string | undefined {
    const { root, invocation } = this.environment;
    const name = this.#generate(root, 'generate_cluster_name', [configured ?? null]);
    const isDeploy = forceDeploySuffix || isTruthy(fromPlain(invocation.vars.deploy));
    return (isDeploy ? this.#generate(root, 'generate_deploy_cluster_name', [name]) : name) || undefined;
  }

  #generate(pkg: Package, macro: string, args: readonly Value[]): string {
    const context =
      this.#contexts.get(pkg) ??
      new TemplateContext(this.environment, pkg, {
        ...databaseMembers(this, undefined),
        ...renderingMembers(false),
      });
    this.#contexts.set(pkg, context);
    return toText(context.callMacro(macro, args) ?? '').trim();
  }
}
