import { observe } from '../../core';
import type { Catalog, Excerpt } from '../../core';
import type { HeadwaterError } from '../../core/errors';
import { itemKey, sameName } from '../../core/model';
import type { Name } from '../../core/model';
import type { Compiler } from '../compile/compiler';
import { NotYet, UNREACHABLE, readOnly } from '../database/database';
import type { Database, Locate } from '../database/database';
import { isMistake } from '../problems';
import type { LoadedProject } from '../project/load';
import { catalogName, isEphemeral } from '../project/nodes';
import type { Model, Node } from '../project/nodes';
import { hasContract } from '../resources/contract';
import { declareNode, storesFailures } from '../resources/declare';
import type { Buildable, DeclaredNode } from '../resources/declare';
import { buildConfigOf, clusterFor } from '../resources/model-config';
import { contractBreakers, enforceContract } from './contracts';
import { clusterStatement } from './data-test';
import { desiredState } from './desired-state';
import type { DesiredState } from './desired-state';
import { excerptIn } from './excerpts';
import { retiredVersions, withInheritance } from './lifecycle';
import { Prerequisites } from './prerequisites';
import { rowChangesOf, seedOf } from './seed-rows';

/** Nodes that can go to the planner together. */
export interface Wave {
  readonly declarations: ReadonlyMap<Node, DeclaredNode>;
  readonly errors: ReadonlyMap<Node, HeadwaterError>;
}

export interface RolloutOptions {
  readonly compiler: Compiler;
  readonly database: Database;
  /** As it was before anything ran. */
  readonly catalog: Catalog;
  readonly allow: readonly string[];
  /** Where the tests are to read, if not in production. They then store no failures. */
  readonly locate?: Locate;
}

/** Turns the selected nodes into work for the planner. */
export class Rollout {
  readonly project: LoadedProject;
  /** The selected nodes that there is something to do for, parents first. */
  readonly nodes: readonly Node[];
  readonly retired: ReadonlySet<Model>;
  readonly prerequisites: Prerequisites;
  readonly #declarations = new Map<Node, DeclaredNode>();
  readonly #differs = new Map<Node, boolean>();

  constructor(
    readonly setting: RolloutOptions,
    selected: readonly Node[],
  ) {
    const { graph, invocation } = (this.project = setting.compiler.project);
    this.retired = retiredVersions(graph, setting.catalog, invocation.startedAt);
    const gone = new Set<Node>(this.retired);
    this.nodes = selected.filter(
      (node) => !isEphemeral(node) && ![node, ...graph.parentsOf(node)].some((it) => gone.has(it)),
    );
    const sources = graph
      .ofType('model')
      .filter((model) => model.config.materialized === 'source' && !gone.has(model));
    for (const node of [...sources, ...this.nodes.filter(isBuilt)]) this.declareOffline(node);
    this.prerequisites = new Prerequisites(this.project, this.#declarations);
  }

  /** Nothing if the node needs the server, or has an error. Either shows when its turn comes. */
  declareOffline(node: Buildable): DeclaredNode | undefined {
    try {
      return this.declare(node, UNREACHABLE);
    } catch (error) {
      if (error instanceof NotYet || isMistake(error)) return undefined;
      throw error;
    }
  }

  declare(node: Buildable, database = this.setting.database): DeclaredNode {
    const declaration =
      this.#declarations.get(node) ?? declareNode(this.setting.compiler, node, readOnly(database));
    this.#declarations.set(node, declaration);
    return declaration;
  }

  /** As many of the pending nodes as can be built now. One waits for a pending test, or for answers that its inputs would change. */
  gather(pending: ReadonlySet<Node>): Wave {
    const declarations = new Map<Node, DeclaredNode>();
    const errors = new Map<Node, HeadwaterError>();
    const seen = new Set<Node>();
    const consider = (node: Buildable): void => {
      if (seen.has(node)) return;
      seen.add(node);
      const inputs = this.prerequisites.of(node).filter((other) => pending.has(other));
      inputs.filter(isBuilt).forEach(consider);
      if (!inputs.every((input) => declarations.has(input))) return;
      try {
        declarations.set(
          node,
          this.#declareAfter(
            node,
            inputs.flatMap((input) => declarations.get(input) ?? []),
          ),
        );
      } catch (error) {
        if (isMistake(error)) errors.set(node, error);
        else if (!(error instanceof NotYet)) throw error;
      }
    };
    [...pending].filter(isBuilt).forEach(consider);
    const isBuiltLater = (model: Model): boolean =>
      pending.has(model) &&
      ![model, ...this.prerequisites.ancestorsOf(model)].some((node) => errors.has(node));
    for (const [node, error] of contractBreakers(this, declarations, isBuiltLater)) errors.set(node, error);
    return { declarations, errors };
  }

  /** The stored failures that read these nodes. They are rebuilt with them, since their tests may have changed too. */
  storedFailuresOf(nodes: Iterable<Node>): DeclaredNode[] {
    const { graph } = this.project;
    return [...new Set([...nodes].flatMap((node) => graph.childrenOf(node)))]
      .filter((child) => child.resourceType === 'test')
      .filter(
        (test) => storesFailures(this.project, test) && this.setting.catalog.item(catalogName(test.relation)),
      )
      .flatMap((test) => this.declareOffline(test) ?? []);
  }

  /** Of the other nodes the planner learns the names, and the definitions of sources or of those that `isContext` picks. */
  desiredState(
    selected: readonly DeclaredNode[],
    isContext = ({ main }: DeclaredNode) => main.kind === 'source',
  ): DesiredState {
    const { graph, invocation } = this.project;
    const { catalog, allow } = this.setting;
    const gone = new Set<Node | undefined>([undefined, ...this.retired]);
    const tests = graph
      .ofType('test')
      .filter((test) => !graph.parentsOf(test).some((parent) => gone.has(parent)));
    const storedFailures = new Set(tests.map(({ relation }) => itemKey(catalogName(relation))));
    const nodes = new Set<Node>(selected.map(({ node }) => node));
    const request = {
      selected: withInheritance(selected, graph, catalog),
      context: [...this.#declarations.values()].filter((other) => !nodes.has(other.node) && isContext(other)),
      isWhole: [...graph.ofType('model'), ...graph.ofType('seed')].every(
        (node) => nodes.has(node) || gone.has(node) || isEphemeral(node),
      ),
      isDeclared: (name: Name) =>
        !gone.has(this.prerequisites.producerOf(name)) || storedFailures.has(itemKey(name)),
      fullRefresh: invocation.fullRefresh,
      allow,
    };
    const state = desiredState(request, catalog);
    const seeds = selected.flatMap((declaration) => seedOf(this.project, declaration) ?? []);
    return { ...state, scope: { ...state.scope, seeds, excerptOf: this.excerptOf } };
  }

  /** As `Scope.excerptOf`. It looks in the model's own text, whatever the planner makes of that. */
  readonly excerptOf = (name: Name, find: (query: string) => number | undefined): Excerpt | undefined => {
    const node = this.prerequisites.producerOf(name);
    if (node?.resourceType !== 'model') return undefined;
    const main = this.declareOffline(node)?.main;
    if (!main || !('query' in main) || !sameName(main.name, name)) return undefined;
    const compiled = this.setting.compiler.compile(node, UNREACHABLE);
    const offset = find(main.query);
    return offset === undefined
      ? undefined
      : excerptIn(node, compiled, compiled.indexOf(main.query) + offset);
  };

  /** Whether it is a seed whose table has the right columns, and other rows than its file. */
  hasOtherRows(declaration: DeclaredNode): boolean {
    const seed = seedOf(this.project, declaration);
    if (!seed || this.differs(declaration)) return false;
    return this.onClusterOf(declaration.node, (database) => rowChangesOf(database, seed)) !== undefined;
  }

  onClusterOf<T>(node: Node, work: (database: Database) => T): T {
    const { database } = this.setting;
    database.query(clusterStatement(clusterFor(this.project, buildConfigOf(node).cluster)));
    try {
      return work(database);
    } finally {
      database.query(clusterStatement(undefined));
    }
  }

  /** Whether an object of the declaration is missing from the server, or has another definition there. */
  differs({ node, resources }: DeclaredNode): boolean {
    const differs =
      this.#differs.get(node) ??
      observe(
        {
          resources: resources
            .filter(({ kind }) => DEFINING.has(kind))
            .map((object) => ({ ...object, comment: undefined })),
        },
        this.setting.catalog,
      ).some(({ live, differences }) => !live || differences.length > 0);
    this.#differs.set(node, differs);
    return differs;
  }

  #declareAfter(node: Buildable, inputs: readonly DeclaredNode[]): DeclaredNode {
    const willChange = (input: DeclaredNode): boolean => this.differs(input) || this.hasOtherRows(input);
    let isSettled: boolean | undefined;
    const declaration = this.declare(node, {
      handTo: (owner) => this.setting.database.handTo?.(owner),
      query: (sql) => {
        isSettled ??= !inputs.some(willChange);
        return (isSettled ? this.setting.database : UNREACHABLE).query(sql);
      },
    });
    if (hasContract(node) && 'query' in declaration.main)
      enforceContract(this, node, declaration.main.query, inputs);
    return declaration;
  }
}

const DEFINING = new Set(['source', 'export', 'webhook', 'table', 'view', 'materialized-view']);

export function isBuilt(node: Node): node is Buildable {
  return ['model', 'seed', 'snapshot'].includes(node.resourceType);
}
