// The parser keeps a query as the phrase that prints it. This gives it back enough shape to be walked.
import { isList, isTerm, type Phrase, type Term } from '../../core/sql';

/** What stands between parentheses, or between `CASE` and `END`. */
export type Enclosure =
  { readonly type: 'brackets'; readonly nodes: Node[] } | { readonly type: 'case'; readonly nodes: Node[] };

/** A string is one keyword, or a comma. */
export type Node = string | Term | Enclosure;

const OPENERS: Partial<Record<string, Enclosure['type']>> = { '(': 'brackets', CASE: 'case' };

export function outline(phrase: Phrase): Node[] {
  const top: Node[] = [];
  const open = [top];
  const addWord = (word: string): void => {
    const type = OPENERS[word];
    const nodes: Node[] = [];
    if (word === ')' || word === 'END') open.pop();
    else open.at(-1)?.push(type ? { type, nodes } : word);
    if (type) open.push(nodes);
  };
  const pending = [phrase];
  for (let next = pending.pop(); next !== undefined; next = pending.pop()) {
    if (typeof next === 'string') next.match(/[(),]|[^\s(),]+/g)?.forEach(addWord);
    else if (isList(next)) for (const part of next.toReversed()) pending.push(part);
    else if (isTerm(next)) open.at(-1)?.push(next);
    else if (next.type !== 'break') pending.push(next.content);
  }
  return top;
}

export function is<Type extends Exclude<Node, string>['type']>(
  node: Node | undefined,
  type: Type,
): node is Extract<Node, { type: Type }> {
  return typeof node === 'object' && node.type === type;
}

/** The nodes before the first of these words, and then each word with the nodes that follow it. */
export function sections(nodes: readonly Node[], words: readonly string[]): [word: string, nodes: Node[]][] {
  const found: [string, Node[]][] = [['', []]];
  for (const node of nodes) {
    if (typeof node === 'string' && words.includes(node)) found.push([node, []]);
    else found.at(-1)?.[1].push(node);
  }
  return found;
}

export function split(nodes: readonly Node[], word = ','): Node[][] {
  return nodes.length === 0 ? [] : sections(nodes, [word]).map(([, part]) => part);
}

/** The names in a list of identifiers, such as the `(a, b)` after an alias. */
export function namesIn(node: Node | undefined): string[] {
  return is(node, 'brackets') ? node.nodes.flatMap((name) => (is(name, 'identifier') ? name.name : [])) : [];
}

/** An expression's own nodes, without the parentheses around it. */
export function unwrapped(nodes: readonly Node[]): readonly Node[] {
  const [first] = nodes;
  if (nodes.length !== 1) return nodes;
  const isWrapper = is(first, 'compound') || (is(first, 'parentheses') && !first.subquery);
  return isWrapper ? unwrapped(outline(first.content)) : nodes;
}
