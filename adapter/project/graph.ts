import { HeadwaterError } from '../../core/errors';
import { didYouMean } from '../../core/suggest';
import { formatPlace } from '../jinja';
import { atPlace } from '../problems';
import type { Problems } from '../problems';
import { searchOrder } from './project-file';
import type { Package } from './project-file';
import { labelOf, sameVersion } from './nodes';
import type { Node, Reference, RelationNode } from './nodes';

export const NO_SNAPSHOTS =
  'Materialize cannot take snapshots. Keep history with retain_history on a materialized view, or write every change to a sink';

/** The enabled nodes of a project, and who depends on whom. */
export class Graph {
  /** Parents come before their children. */
  readonly nodes: ReadonlyMap<string, Node>;
  /** The same, in the order of their files. */
  readonly declared: readonly Node[];
  readonly disabled: readonly Node[];
  readonly #named = new Map<string, RelationNode[]>();
  readonly #parents = new Map<Node, readonly Node[]>();
  readonly #children = new Map<Node, Node[]>();

  constructor(
    all: readonly Node[],
    private readonly root: Package,
    problems: Problems,
  ) {
    for (const node of all.filter(isReferable)) append(this.#named, keyOf(node), node);
    const enabled = withoutTwins(
      all.filter((node) => node.config.enabled !== false),
      problems,
    );
    const kept = enabled.filter((node) => !isTest(node) || this.#hasSubjects(node, problems));
    const byId = new Map(kept.map((node) => [node.id, node]));
    for (const node of kept) {
      const found = node.references.flatMap(
        (to) => problems.attempt(() => this.resolve(to, node.packageName)) ?? [],
      );
      const linked = (node.parentIds ?? []).flatMap((id) => byId.get(id) ?? []);
      const parents = [...new Set<Node>([...found, ...linked])].filter(
        (parent) => parent !== node || !isOnlyInHooks(node),
      );
      this.#parents.set(node, parents);
      for (const parent of parents) append(this.#children, parent, node);
    }
    this.nodes = new Map(this.#inOrder(kept, problems).map((node) => [node.id, node]));
    this.declared = kept;
    this.disabled = all.filter((node) => !this.#parents.has(node));
  }

  parentsOf(node: Node): readonly Node[] {
    return this.#parents.get(node) ?? [];
  }

  childrenOf(node: Node): readonly Node[] {
    return this.#children.get(node) ?? [];
  }

  ofType<Type extends Node['resourceType']>(type: Type): Extract<Node, { resourceType: Type }>[] {
    return [...this.nodes.values()].filter(
      (node): node is Extract<Node, { resourceType: Type }> => node.resourceType === type,
    );
  }

  resolve(reference: Reference, fromPackage: string): RelationNode {
    return atPlace(reference.place, '', () => this.find(reference, fromPackage));
  }

  /** For a running template, which adds the place to an error itself. */
  find(reference: Reference, fromPackage: string): RelationNode {
    const candidates = this.#candidates(reference, fromPackage);
    const found = candidates.find((node) => node.config.enabled !== false);
    if (found) return found;
    const [disabled] = candidates;
    if (disabled)
      throw new HeadwaterError(`'${labelOf(disabled)}' is disabled; enable it, or stop referring to it`);
    throw new HeadwaterError(this.#explainMissing(reference));
  }

  /** The one that counts comes first. */
  #candidates(reference: Reference, fromPackage: string): RelationNode[] {
    const order = searchOrder(this.root, fromPackage);
    const rank = ({ packageName }: Node): number => [...order, packageName].indexOf(packageName);
    return (this.#named.get(referenceKey(reference)) ?? [])
      .filter((node) => reference.type === 'source' || matches(node, reference))
      .sort((a, b) => rank(a) - rank(b));
  }

  /** As in dbt, a test of something that is disabled or missing is left out, the latter with a warning. */
  #hasSubjects(test: Node, problems: Problems): boolean {
    return test.references.every((to) => {
      const candidates = this.#candidates(to, test.packageName);
      if (candidates.length === 0)
        problems.warn(
          to.place,
          `the test '${test.name}' is left out: ${this.#explainMissing(to)}`,
          'NodeNotFoundOrDisabled',
        );
      return candidates.some((node) => node.config.enabled !== false);
    });
  }

  #explainMissing(reference: Reference): string {
    const key = referenceKey(reference);
    const known = [...this.#named.values()]
      .flat()
      .filter((node) => (node.resourceType === 'source') === (reference.type === 'source'));
    const namesakes = this.#named.get(key) ?? [];
    if (reference.type === 'source')
      return `there is no source '${key}'.${didYouMean(key, known.map(keyOf))}`;
    if (namesakes.length === 0)
      return `there is no model or seed '${key}'.${didYouMean(key, known.map(keyOf))}`;
    const wanted = [
      reference.package,
      key,
      reference.version !== undefined && `v${reference.version}`,
    ].filter(Boolean);
    const existing = namesakes.map(
      (node) => (reference.package ? `${node.packageName}.` : '') + labelOf(node),
    );
    return `there is no '${wanted.join('.')}', only ${existing.join(', ')}`;
  }

  #inOrder(nodes: readonly Node[], problems: Problems): Node[] {
    const waiting = new Map(
      nodes.map((node) => [node, this.parentsOf(node).filter((parent) => this.#parents.has(parent)).length]),
    );
    const ordered = nodes.filter((node) => waiting.get(node) === 0);
    for (const node of ordered) {
      waiting.delete(node);
      for (const child of this.childrenOf(node)) {
        const left = (waiting.get(child) ?? 0) - 1;
        waiting.set(child, left);
        if (left === 0) ordered.push(child);
      }
    }
    const path: Node[] = [];
    let [node] = waiting.keys();
    for (; node && !path.includes(node); node = this.parentsOf(node).find((parent) => waiting.has(parent)))
      path.push(node);
    if (node) {
      const cycle = [...path.slice(path.indexOf(node)), node].map(labelOf).join(' -> ');
      problems.add(
        node.references[0]?.place ?? node.place,
        `these refer to each other in a circle: ${cycle}`,
      );
    }
    return ordered;
  }
}

export function isTest(node: Node): boolean {
  return node.resourceType === 'test' || node.resourceType === 'unit_test';
}

function isReferable(node: Node): node is RelationNode {
  return ['model', 'seed', 'source', 'snapshot'].includes(node.resourceType);
}

/** A hook may name its own model with `ref()`, which is no cycle. */
function isOnlyInHooks(node: Node): boolean {
  return node.references.every(({ name, place }) => name !== node.name || place.file !== node.place.file);
}

function keyOf(node: RelationNode): string {
  return node.resourceType === 'source' ? labelOf(node) : node.name;
}

function referenceKey(reference: Reference): string {
  return reference.type === 'source' ? `${reference.source}.${reference.name}` : reference.name;
}

function matches(node: RelationNode, reference: Extract<Reference, { type: 'ref' }>): boolean {
  if (node.resourceType === 'source' || (reference.package ?? node.packageName) !== node.packageName)
    return false;
  if (node.resourceType !== 'model') return reference.version === undefined;
  return sameVersion(node.version, reference.version ?? node.latestVersion);
}

function withoutTwins(nodes: readonly Node[], problems: Problems): Node[] {
  const seen = new Map<string, Node>();
  for (const node of nodes) {
    // Models and seeds share one set of names.
    const key = node.id.replace(/^seed\./, 'model.');
    const twin = seen.get(key);
    if (twin)
      problems.add(
        node.place,
        `'${labelOf(node)}' is also declared at ${formatPlace(twin.place)}; rename one`,
      );
    else seen.set(key, node);
  }
  return [...seen.values()];
}

function append<Key, Item>(lists: Map<Key, Item[]>, key: Key, item: Item): void {
  const list = lists.get(key);
  if (list) list.push(item);
  else lists.set(key, [item]);
}
