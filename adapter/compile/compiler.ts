import { uniqueBy } from '../../core/collections';
import { HeadwaterError } from '../../core/errors';
import { splitStatements } from '../../core/sql';
import { databaseMembers } from '../context/adapter';
import { TemplateContext } from '../context/context';
import type { Members } from '../context/context';
import { graphData, modelValue, templateData } from '../context/graph-data';
import { codeMembers, configObject, referenceFunctions, renderingMembers } from '../context/node-members';
import { CTE_PREFIX, Relation } from '../context/relation';
import { divertingWrites } from '../database/database';
import type { Database, Locate } from '../database/database';
import { fail, fromPlain } from '../jinja';
import type { Value } from '../jinja';
import { atPlace, errorAt } from '../problems';
import { hookTexts } from '../project/config';
import { TEST_ARGUMENTS, renderArguments } from '../project/generic-tests';
import { configDigest, digestOf, keptRender } from '../project/kept-renders';
import type { LoadedProject } from '../project/load';
import { isEphemeral, labelOf } from '../project/nodes';
import type { Model, Node, RelationName, RelationNode, Seed, TemplatedNode } from '../project/nodes';
import { compileHook } from '../project/parse-node';
import { hasJinja } from '../project/yaml-file';
import { withCtes } from './ctes';
import type { Cte } from './ctes';

export interface CompilerSettings {
  /** The ids of the selected nodes. */
  readonly selected?: Iterable<string>;
  /** By id, the relations of another environment that stand in for nodes (`--defer`). */
  readonly deferred?: ReadonlyMap<string, RelationName>;
  /** With `--defer`: a node's relation in that environment, whether or not it stands in. */
  readonly earlier?: (node: Node) => RelationName | undefined;
  readonly locate?: Locate;
}

export interface Hooks {
  readonly before: readonly string[];
  readonly after: readonly string[];
}

interface Rendered {
  readonly sql: string;
  /** The ephemeral models that it reads, each after those that it reads itself. */
  readonly ctes: readonly Cte[];
}

/** Renders templates with `execute` true. Each node is rendered once. */
export class Compiler {
  readonly #rendered = new Map<TemplatedNode, Rendered>();
  #graph: Value | undefined;
  #names: string | undefined;

  constructor(
    readonly project: LoadedProject,
    private readonly settings: CompilerSettings = {},
  ) {}

  compile(node: TemplatedNode, database: Database): string {
    const { sql, ctes } = this.#render(node, database);
    return withCtes(sql, ctes);
  }

  /** The SQL of every node that has been compiled so far. */
  get compiled(): ReadonlyMap<TemplatedNode, string> {
    return new Map([...this.#rendered].map(([node, { sql, ctes }]) => [node, withCtes(sql, ctes)]));
  }

  /** A hook's statements are those that it prints, after those that it hands to `run_query` to change something. */
  hooksOf(node: Model | Seed, database: Database): Hooks {
    const statementsOf = (kind: string): string[] =>
      hookTexts(node.config[kind]).flatMap((hook) => {
        const queued: string[] = [];
        const context = this.contextOf(
          node,
          divertingWrites(database, (statement) => queued.push(statement)),
        );
        const printed = hasJinja(hook) ? compileHook(hook, kind, node.place).render(context) : hook;
        return [...queued, ...atPlace(node.place, `in the ${kind}`, () => splitStatements(printed))];
      });
    return { before: statementsOf('pre-hook'), after: statementsOf('post-hook') };
  }

  relationOf(node: RelationNode): Relation {
    if (isEphemeral(node)) return Relation.cte(node.relation.identifier);
    return Relation.of(this.settings.deferred?.get(node.id) ?? node.relation);
  }

  /** The context of a node's template, or without a node, of a macro run on its own. */
  contextOf(
    node: TemplatedNode | Seed | undefined,
    database: Database,
    {
      relationOf = (target) => this.relationOf(target),
      members = {},
    }: { relationOf?: (target: RelationNode) => Relation; members?: Members } = {},
  ): TemplateContext {
    const { project } = this;
    const { graph, profile } = project;
    // The hooks of `on-run-start` share a session, and so do those of `on-run-end`.
    database.handTo?.(node?.resourceType === 'operation' ? node.when : (node?.id ?? ''));
    const pkg = project.packages.get(node?.packageName ?? '') ?? project.root;
    const { ref, source } = referenceFunctions((reference) => relationOf(graph.find(reference, pkg.name)));
    const rendered = node && node.resourceType !== 'seed' ? this.#rendered.get(node) : undefined;
    const sql = rendered && withCtes(rendered.sql, rendered.ctes);
    return new TemplateContext(project, pkg, {
      ...databaseMembers(project.namer, database, this.settings.locate),
      ...renderingMembers(false),
      ref: () => ref,
      source: () => source,
      config: () => configObject(node?.config ?? {}, () => ''),
      database: () => node?.relation.database ?? profile.database,
      schema: () => node?.relation.schema ?? profile.schema,
      graph: () => (this.#graph ??= fromPlain(graphData(project))),
      selected_resources: () => [...(this.settings.selected ?? [])],
      mz_generate_name: () => () =>
        fail("mz_generate_name is outdated; write {{ this }}, or for another model {{ ref('…') }}"),
      ...codeMembers(sql, node?.config ?? {}),
      defer_relation: () => {
        const earlier = node && this.settings.earlier?.(node);
        return earlier ? Relation.of(earlier) : null;
      },
      ...(node && {
        this: () => (node.resourceType === 'operation' ? null : Relation.of(node.relation)),
        model: () =>
          modelValue({
            ...templateData(node, graph),
            ...(sql !== undefined && { compiled: true, compiled_code: sql, compiled_sql: sql }),
          }),
      }),
      ...(node?.resourceType === 'operation' && {
        results: () => [],
        schemas: () => [],
        database_schemas: () => [],
      }),
      ...members,
    });
  }

  #render(node: TemplatedNode, database: Database): Rendered {
    const known = this.#rendered.get(node);
    if (known) return known;
    if (node.refusal !== undefined) throw new HeadwaterError(node.refusal);
    // Only a view's SQL is kept, which every role can read on the server anyway.
    const isView = node.resourceType === 'model' && /view$/.test(String(node.config.materialized));
    const render = (): { outcome: Rendered; mayKeep: boolean } => this.#renderAfresh(node, database);
    const inputs = (): unknown => [
      'compile',
      (this.#names ??= this.#digestNames()),
      node.id,
      node.code,
      configDigest(node.config),
    ];
    const rendered =
      isView && node.template && !this.settings.locate
        ? keptRender(this.project, inputs, render)
        : render().outcome;
    this.#rendered.set(node, rendered);
    return rendered;
  }

  /** All that decides what a `ref` or a `source` gives. */
  #digestNames(): string {
    const names = [...this.project.graph.nodes.values()].map((node) => [
      node.id,
      this.settings.deferred?.get(node.id),
      'relation' in node && node.relation,
      node.resourceType === 'model' && [isEphemeral(node), node.version, node.latestVersion, node.pointer],
    ]);
    return digestOf(names);
  }

  #renderAfresh(node: TemplatedNode, server: Database): { outcome: Rendered; mayKeep: boolean } {
    let hasAsked = false;
    const database: Database = {
      handTo: (owner) => server.handTo?.(owner),
      query: (sql) => {
        hasAsked = true;
        return server.query(sql);
      },
    };
    if (!node.template)
      throw errorAt(node.place, `'${labelOf(node)}' cannot be compiled until its errors are fixed`);
    const inlined = new Set<Model>();
    // The statement of a source or a sink takes a name, where a query could take a subquery.
    const isEmpty =
      this.project.invocation.empty === true &&
      !/^(source|source_table|sink)$/.test(String(node.config.materialized));
    const context = this.contextOf(node, database, {
      relationOf: (target) => {
        if (target.resourceType === 'model' && isEphemeral(target) && target !== node) inlined.add(target);
        return isEmpty ? this.relationOf(target).with({ isEmpty }) : this.relationOf(target);
      },
    });
    if (node.resourceType === 'test' && node.generic) {
      context.define({ [TEST_ARGUMENTS]: renderArguments(node.generic.arguments, node.place, context) });
    }
    const sql = node.template.render(context);
    const ctes = [...inlined].flatMap((model) => {
      const inner = this.#render(model, database);
      return [...inner.ctes, { name: CTE_PREFIX + model.relation.identifier, sql: inner.sql }];
    });
    const isRepeatable = context.isRepeatable && this.project.namer.isRepeatable && !hasAsked;
    return {
      outcome: { sql, ctes: uniqueBy(ctes, ({ name }) => name) },
      mayKeep: isRepeatable && inlined.size === 0,
    };
  }
}
