import { HeadwaterError } from '../../core/errors';
import { predicateOf } from './methods';
import { isTest } from './node';
import type { SelectableNode, SelectionFacts } from './node';
import type { Selectors } from './selectors-file';
import { parseArguments, parseCriterion } from './syntax';
import type { Combination, Criterion, IndirectSelection, Spec } from './syntax';

export interface SelectionRequest extends SelectionFacts {
  readonly select?: readonly string[] | undefined;
  readonly exclude?: readonly string[] | undefined;
  /** The name of one of `selectors`. As in dbt, it overrides `select` and `exclude`. */
  readonly selector?: string | undefined;
  readonly selectors?: Selectors | undefined;
  readonly indirectSelection?: IndirectSelection | undefined;
}

export interface Selection {
  /** Of every resource type: each command keeps those that it works on. */
  readonly ids: Set<string>;
  readonly warnings: readonly string[];
}

type Nodes = ReadonlySet<SelectableNode>;

/** `reached` adds the tests of chosen nodes that are still waiting for their other parents to be chosen. */
interface Outcome {
  readonly chosen: Nodes;
  readonly reached: Nodes;
}

export function selectNodes(nodes: readonly SelectableNode[], request: SelectionRequest): Selection {
  const selector = new Selector(nodes, request);
  const { chosen } = selector.evaluate(specOf(request));
  return {
    ids: new Set(nodes.filter((node) => chosen.has(node)).map(({ id }) => id)),
    warnings: selector.warnings,
  };
}

function specOf({ select = [], exclude = [], selector, selectors }: SelectionRequest): Spec {
  const name = selector ?? (select.length + exclude.length === 0 ? selectors?.defaultName : undefined);
  if (name === undefined) {
    const everything: Spec = { kind: 'union', parts: ['fqn:*', 'source:*'].map(parseCriterion) };
    return {
      kind: 'difference',
      parts: [select.length > 0 ? parseArguments(select) : everything, parseArguments(exclude)],
    };
  }
  const spec = selectors?.byName.get(name);
  if (spec) return spec;
  const known = [...(selectors?.byName.keys() ?? [])];
  throw new HeadwaterError(
    `selectors.yml has no selector named '${name}'.${known.length > 0 ? ` It has ${known.join(', ')}.` : ''}`,
  );
}

class Selector {
  readonly warnings: string[] = [];
  private readonly parents = new Map<SelectableNode, SelectableNode[]>();
  private readonly children = new Map<SelectableNode, SelectableNode[]>();

  constructor(
    private readonly nodes: readonly SelectableNode[],
    private readonly request: SelectionRequest,
  ) {
    const byId = new Map(nodes.map((node) => [node.id, node]));
    for (const node of nodes) this.children.set(node, []);
    for (const node of nodes) {
      const parents = node.dependsOn.flatMap((id) => byId.get(id) ?? []);
      this.parents.set(node, parents);
      for (const parent of parents) this.children.get(parent)?.push(node);
    }
  }

  evaluate(spec: Spec): Outcome {
    const mode = this.request.indirectSelection ?? 'eager';
    return spec.kind === 'criterion' ? this.match(spec, spec.indirect ?? mode) : this.combine(spec, mode);
  }

  private match(criterion: Criterion, mode: IndirectSelection): Outcome {
    const matched = this.nodes.filter(predicateOf(criterion, this.request));
    const selected = new Set([
      ...walk(matched, this.parents, criterion.parents),
      ...walk(matched, this.children, criterion.children),
      ...(criterion.childrensParents ? walk(walk(matched, this.children), this.parents) : []),
    ]);
    const tests = mode === 'empty' ? [] : [...walk(selected, this.children, 1)].filter(isTest);
    const reached = new Set([...selected, ...tests]);
    if (mode === 'eager') return { chosen: reached, reached };
    const sources =
      mode === 'buildable' ? this.nodes.filter(({ resourceType }) => resourceType === 'source') : [];
    return { chosen: this.withReadyTests(selected, tests, mode, sources), reached };
  }

  private combine({ kind, parts, typed }: Combination, mode: IndirectSelection): Outcome {
    const outcomes = parts.map((part) => this.evaluate(part));
    const [direct, reached] = [
      merge(
        kind,
        outcomes.map((one) => one.chosen),
      ),
      merge(
        kind,
        outcomes.map((one) => one.reached),
      ),
    ];
    // dbt looks again at waiting tests only where the command line joins criteria.
    const isTyped = typed !== undefined || (kind === 'union' && parts.some((part) => 'typed' in part));
    const chosen = isTyped && mode !== 'eager' ? this.withReadyTests(direct, [...reached], mode, []) : direct;
    if (typed !== undefined && chosen.size === 0)
      this.warnings.push(`The selection '${typed}' matches no enabled node.`);
    return { chosen, reached: new Set([...chosen, ...reached]) };
  }

  private withReadyTests(
    selected: Nodes,
    tests: readonly SelectableNode[],
    mode: IndirectSelection,
    given: readonly SelectableNode[],
  ): Nodes {
    const available = new Set([
      ...walk(selected, this.parents, mode === 'buildable' ? Infinity : 0),
      ...given,
    ]);
    return new Set([
      ...selected,
      ...tests.filter((test) => this.parents.get(test)?.every((parent) => available.has(parent))),
    ]);
  }
}

/** The nodes, and those up to `depth` edges away. */
function walk(
  start: Iterable<SelectableNode>,
  edges: ReadonlyMap<SelectableNode, readonly SelectableNode[]>,
  depth = Infinity,
): Nodes {
  const seen = new Set(start);
  for (let level = 0, frontier = [...seen]; level < depth && frontier.length > 0; level++) {
    frontier = [...new Set(frontier.flatMap((node) => edges.get(node) ?? []))].filter(
      (node) => !seen.has(node),
    );
    for (const node of frontier) seen.add(node);
  }
  return seen;
}

function merge(kind: Combination['kind'], sets: readonly Nodes[]): Nodes {
  if (kind === 'union') return new Set(sets.flatMap((set) => [...set]));
  const [first = [], ...others] = sets;
  return new Set(
    [...first].filter((node) => others.every((other) => other.has(node) === (kind === 'intersection'))),
  );
}
