import { readFileSync } from 'node:fs';
import type { Node, Parser } from 'web-tree-sitter';

export type HclNode = Node;

let loading: Promise<Parser> | undefined;

async function loadParser(): Promise<Parser> {
  const { Language, Parser } = await import('web-tree-sitter');
  await Parser.init();
  const grammar = readFileSync(require.resolve('@tree-sitter-grammars/tree-sitter-hcl/tree-sitter-hcl.wasm'));
  return new Parser().setLanguage(await Language.load(grammar));
}

/** A file's syntax tree, in which every node has its exact place in `text`. Mistakes are nodes too. */
export async function parseHcl(text: string): Promise<HclNode> {
  const tree = (await (loading ??= loadParser())).parse(text);
  if (!tree) throw new Error('the HCL parser has no grammar');
  return tree.rootNode;
}

/** The attributes and blocks of a file or of a block, or those of one name. */
export function itemsOf(parent: HclNode, name?: string): HclNode[] {
  const items = parent.children.find(({ type }) => type === 'body')?.children ?? [];
  return items.filter((item) => item.type !== 'comment' && (name === undefined || nameOf(item) === name));
}

export function nameOf(item: HclNode): string {
  return item.firstChild?.text ?? '';
}

export function labelsOf(block: HclNode): string[] {
  const labels = block.children.slice(1).filter(({ type }) => type === 'string_lit' || type === 'identifier');
  return labels.map(({ text }) => text.replace(/^"|"$/g, ''));
}

/** The expression of a block's attribute. */
export function valueOf(block: HclNode, name: string): HclNode | undefined {
  return itemsOf(block, name)[0]?.children.find(({ type }) => type === 'expression');
}
