import { applyEdits, type Edit, insertion } from '../../core/emit';
import type { Span } from '../../core/sql';
import { type HclNode, itemsOf, labelsOf, nameOf, parseHcl, valueOf } from '../stack/hcl-tree';

export function spanOf({ startIndex, endIndex }: HclNode): Span {
  return { start: startIndex, end: endIndex };
}

export function replacement(node: HclNode, text: string): Edit {
  return { ...spanOf(node), text };
}

/** The name of an attribute or a block. That of a `dynamic` block is its label. */
export function subjectOf(item: HclNode): string {
  return nameOf(item) === 'dynamic' ? (labelsOf(item)[0] ?? '') : nameOf(item);
}

/** An attribute's value, if it is a string with nothing to evaluate or unescape. */
export function literalOf(block: HclNode, name: string): string | undefined {
  return /^"([^"\\$%]*)"$/.exec(valueOf(block, name)?.text ?? '')?.[1];
}

/** The space before a node on its line. */
export function indentOf(node: HclNode, text: string): string {
  return (
    /^[ \t]*/.exec(text.slice(text.lastIndexOf('\n', node.startIndex - 1) + 1, node.startIndex))?.[0] ?? ''
  );
}

/** One level of indentation, as a top-level block has it. */
export function unitOf(block: HclNode, text: string): string {
  const [first] = itemsOf(block);
  return (first && indentOf(first, text)) || '  ';
}

/** An item of a block, with the comments on the lines above it and the one after it. */
export function extentOf(item: HclNode, block: HclNode, text: string): Span {
  const comments = block.descendantsOfType('comment');
  let { start, end } = spanOf(item);
  for (const comment of comments.toReversed()) {
    const isAbove = comment.endIndex <= start && /^[ \t]*\n[ \t]*$/.test(text.slice(comment.endIndex, start));
    if (isAbove && indentOf(comment, text).length === comment.startPosition.column)
      start = comment.startIndex;
  }
  for (const comment of comments) {
    if (comment.startIndex >= end && /^[ \t]*$/.test(text.slice(end, comment.startIndex)))
      end = comment.endIndex;
  }
  return { start, end };
}

export function commentsIn({ start, end }: Span, block: HclNode): HclNode[] {
  return block.descendantsOfType('comment').filter((one) => one.startIndex >= start && one.endIndex <= end);
}

/** Adds a paragraph at the end of a top-level block, which may have been written on one line. */
export function appended(block: HclNode, paragraph: string, text: string): Edit[] {
  const unit = unitOf(block, text);
  const lines = paragraph.replace(/^(?: {2})*/gm, (space) => unit.repeat(space.length / 2 + 1));
  const [first] = itemsOf(block);
  const closing = block.endIndex - 1;
  const end = text.slice(0, closing).trimEnd().length;
  const opening = block.children.find(({ type }) => type === 'block_start');
  const isInline = first && opening?.endPosition.row === first.startPosition.row;
  return [
    ...(isInline ? [{ start: opening.endIndex, end: first.startIndex, text: `\n${unit}` }] : []),
    { start: end, end: closing, text: `${first ? '\n' : ''}\n${lines}\n` },
  ];
}

/** Adds elements to a list or a map that is written out. */
export function extended(collection: HclNode, elements: readonly string[], text: string): Edit {
  const inner = collection.firstChild?.firstChild;
  const last = inner?.children.findLast(({ type }) => type === 'expression' || type === 'object_elem');
  if (!last) return insertion(collection.startIndex + 1, elements.join(', '));
  const isSpread = last.startPosition.row > collection.startPosition.row;
  const separator = isSpread ? `,\n${indentOf(last, text)}` : ', ';
  // In front, so that a comment after the last element stays with it.
  return insertion(last.startIndex, elements.map((element) => element + separator).join(''));
}

/** A top-level block with the signs of its attributes aligned, as `terraform fmt` has them. */
export async function realigned(text: string): Promise<string> {
  const [block] = itemsOf(await parseHcl(text));
  const runs: HclNode[][] = [];
  for (const item of block ? itemsOf(block) : []) {
    const { row } = item.startPosition;
    if (item.type !== 'attribute' || item.endPosition.row > row) continue;
    const run = runs.at(-1);
    if (run?.at(-1)?.endPosition.row === row - 1) run.push(item);
    else runs.push([item]);
  }
  const edits = runs.flatMap((run) => {
    const width = Math.max(...run.map((item) => nameOf(item).length));
    return run.map((item): Edit => {
      const end = item.startIndex + item.text.indexOf('=');
      return { start: item.startIndex, end, text: nameOf(item).padEnd(width + 1) };
    });
  });
  return applyEdits(text, edits);
}

/** A use of `root.name`, such as a resource's address, and the attribute that follows. */
export interface Use extends Span {
  readonly name: string;
  readonly attribute?: string;
  readonly node: HclNode;
}

export function usesOf(root: string, within: HclNode): Use[] {
  const stepAfter = (node: HclNode | null): string | undefined =>
    node?.nextSibling?.type === 'get_attr' ? node.nextSibling.lastChild?.text : undefined;
  return within.descendantsOfType('variable_expr').flatMap((node) => {
    const name = node.text === root ? stepAfter(node) : undefined;
    const next = node.nextSibling;
    if (name === undefined || !next) return [];
    return { start: node.startIndex, end: next.endIndex, name, attribute: stepAfter(next), node };
  });
}

/** The blocks around a node, outermost first. */
export function blocksAround(node: HclNode): HclNode[] {
  const { parent } = node;
  return parent ? [...blocksAround(parent), ...(parent.type === 'block' ? [parent] : [])] : [];
}
