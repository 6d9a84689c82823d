import { reachable } from '../../core/collections';
import { isObject, itemKey, parentOf, sameName } from '../../core/model';
import type { CatalogObject, Name } from '../../core/model';
import { queryReferences } from '../../core/sql';
import { isTest } from '../project/graph';
import type { LoadedProject } from '../project/load';
import { catalogName, isEphemeral } from '../project/nodes';
import type { Node } from '../project/nodes';
import { wholeName } from '../resources/names';
import type { DeclaredNode } from '../resources/declare';

/**
 * What must be done before what. That goes by the compiled SQL as well as by `ref`, since a `source()` or a plain
 * name may denote another model, or one of its subsources.
 */
export class Prerequisites {
  readonly #producers = new Map<string, Node>();
  /** Source models whose tables only the upstream knows, such as those with FOR ALL TABLES. */
  readonly #openSources: { schema: Name; node: Node }[] = [];
  readonly #parents = new Map<Node, readonly Node[]>();
  readonly #all = new Map<Node, readonly Node[]>();
  readonly #ancestors = new Map<Node, ReadonlySet<Node>>();

  constructor(
    private readonly project: LoadedProject,
    private readonly declarations: ReadonlyMap<Node, DeclaredNode>,
  ) {
    for (const node of [...project.graph.ofType('seed'), ...project.graph.ofType('model')]) {
      if (isEphemeral(node)) continue;
      const pointer = node.resourceType === 'model' && node.pointer ? [node.pointer] : [];
      const declared = declarations.get(node)?.resources.filter(isObject) ?? [];
      const names = [...[node.relation, ...pointer].map(catalogName), ...declared.map(({ name }) => name)];
      for (const name of names) this.#producers.set(itemKey(name), node);
      if (declared.some((object) => object.kind === 'source' && object.selection)) {
        this.#openSources.push({ schema: parentOf(catalogName(node.relation)), node });
      }
    }
  }

  /** The model or seed that declares an item. */
  producerOf(name: Name): Node | undefined {
    return this.#producers.get(itemKey(name));
  }

  /** A unit test runs before its model, so it needs that model's inputs and not the model. */
  ancestorsOf(node: Node): ReadonlySet<Node> {
    let found = this.#ancestors.get(node);
    if (!found) {
      const parents = this.#parentsOf(node);
      const start =
        node.resourceType === 'unit_test' ? parents.flatMap((model) => this.#parentsOf(model)) : parents;
      const all = reachable(start, (parent) => this.#parentsOf(parent));
      all.delete(node);
      this.#ancestors.set(node, (found = all));
    }
    return found;
  }

  /** The ancestors, and for what is built also the tests that guard it: its unit tests, and the tests of its ancestors. */
  of(node: Node): readonly Node[] {
    const found = this.#all.get(node) ?? this.#findAll(node);
    this.#all.set(node, found);
    return found;
  }

  #findAll(node: Node): Node[] {
    const { graph } = this.project;
    const ancestors = this.ancestorsOf(node);
    if (isTest(node)) return [...ancestors];
    const guards = [...ancestors]
      .flatMap((ancestor) => graph.childrenOf(ancestor))
      .filter(
        (child) =>
          child.resourceType === 'test' && graph.parentsOf(child).every((parent) => ancestors.has(parent)),
      );
    return [
      ...ancestors,
      ...guards,
      ...graph.childrenOf(node).filter((child) => child.resourceType === 'unit_test'),
    ];
  }

  #parentsOf(node: Node): readonly Node[] {
    let parents = this.#parents.get(node);
    if (!parents) {
      const main = this.declarations.get(node)?.main;
      const names =
        node.resourceType === 'source' ? [catalogName(node.relation)] : main ? namesReadBy(main) : [];
      const producers = names.flatMap((written) => {
        const name = wholeName(this.project, written);
        return (
          this.producerOf(name) ??
          this.#openSources.filter(({ schema }) => sameName(schema, parentOf(name))).map((open) => open.node)
        );
      });
      this.#parents.set(node, (parents = [...this.project.graph.parentsOf(node), ...producers]));
    }
    return parents;
  }
}

function namesReadBy(object: CatalogObject): Name[] {
  if (object.kind === 'view' || object.kind === 'materialized-view')
    return queryReferences(object.query).map(({ parts }) => parts);
  if (object.kind === 'export') return [object.source];
  return object.kind === 'sink' ? [object.from] : [];
}
