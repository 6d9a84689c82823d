import type { Excerpt } from '../../core';
import { locate } from '../compile/locate';
import type { TemplatedNode } from '../project/nodes';

/** The line of a node's file that gave rise to a place in its compiled SQL. */
export function excerptIn(node: TemplatedNode, compiled: string, offset: number): Excerpt {
  const place = locate(node, compiled, offset);
  return { ...place, text: node.code.split('\n')[place.line - node.place.line] ?? '' };
}
