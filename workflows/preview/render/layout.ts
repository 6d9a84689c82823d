import { groupBy, reachable } from '../../../core/collections';
import type { LineageNode } from '../report';
import { byName } from './document';

/** Past these, objects share a box, so that a graph stays readable whatever its source feeds. */
const MOST_ROWS = 18;
const MOST_COLUMNS = 6;

export interface Box {
  /** One object, or all those of a column that did not fit. */
  readonly nodes: readonly LineageNode[];
  readonly column: number;
  readonly row: number;
}

export interface Layout {
  readonly boxes: readonly Box[];
  /** By the boxes' positions in `boxes`. */
  readonly edges: readonly (readonly [from: number, to: number])[];
}

/** One side of the migration, from which the graph of each source is laid out. */
export class Lineage {
  readonly #nodes: ReadonlyMap<string, LineageNode>;
  readonly #readers: ReadonlyMap<string, readonly LineageNode[]>;

  constructor(nodes: readonly LineageNode[]) {
    this.#nodes = new Map(nodes.map((node) => [node.name, node]));
    this.#readers = groupBy(nodes, ({ reads }) => reads);
  }

  /** A source and all that it feeds, left to right. The `pinned` names come first in their columns. */
  layOut(source: string, pinned: readonly string[]): Layout {
    const root = this.#nodes.get(source);
    const fed = reachable(root ? [root] : [], ({ name }) => this.#readers.get(name) ?? []);
    const inputsOf = (node: LineageNode): LineageNode[] =>
      node.reads.flatMap((name) => this.#nodes.get(name) ?? []).filter((input) => fed.has(input));

    const boxes: Box[] = [];
    const places = new Map<LineageNode, number>();
    for (const [column, nodes] of this.#columns(root, inputsOf).entries()) {
      // Level with its first input where there is room, which keeps lines short and apart.
      const wanted = (node: LineageNode): number =>
        Math.min(
          MOST_ROWS,
          ...inputsOf(node).map((input) => boxes[places.get(input) ?? -1]?.row ?? MOST_ROWS),
        );
      const rank = (node: LineageNode): number =>
        pinned.includes(node.name) ? -1 : column === 0 ? 0 : wanted(node);
      const ordered = nodes.toSorted((a, b) => rank(a) - rank(b) || byName(a, b));
      const alone = column === MOST_COLUMNS ? 0 : ordered.length > MOST_ROWS ? MOST_ROWS - 1 : ordered.length;
      const groups = ordered.slice(0, alone).map((node) => [node]);
      if (alone < ordered.length) groups.push(ordered.slice(alone));

      let row = -1;
      for (const [index, group] of groups.entries()) {
        const lowest = MOST_ROWS - (groups.length - index);
        row = Math.max(row + 1, Math.min(group[0] ? rank(group[0]) : 0, lowest));
        for (const node of group) places.set(node, boxes.length);
        boxes.push({ nodes: group, column, row });
      }
    }

    const edges = boxes.flatMap(({ nodes }, to) => {
      const from = new Set(nodes.flatMap(inputsOf).map((input) => places.get(input) ?? to));
      return [...from].filter((index) => index !== to).map((index) => [index, to] as const);
    });
    return { boxes, edges };
  }

  /** Each object goes one column to the right of its last input. The last column takes all that lie deeper. */
  #columns(root: LineageNode | undefined, inputsOf: (node: LineageNode) => LineageNode[]): LineageNode[][] {
    const columns: LineageNode[][] = [];
    const placed = new Set<LineageNode>();
    for (let depth = 0, layer = root ? [root] : []; layer.length > 0; depth++) {
      (columns[Math.min(depth, MOST_COLUMNS)] ??= []).push(...layer);
      for (const node of layer) placed.add(node);
      const readers = new Set(layer.flatMap(({ name }) => this.#readers.get(name) ?? []));
      layer = [...readers].filter(
        (node) => !placed.has(node) && inputsOf(node).every((input) => placed.has(input)),
      );
    }
    return columns;
  }
}
