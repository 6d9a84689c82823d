import { NotYet, readOnly } from '../database/database';
import type { Database } from '../database/database';
import type { Problems } from '../problems';
import { NO_SNAPSHOTS } from '../project/graph';
import { isEphemeral } from '../project/nodes';
import type { Node } from '../project/nodes';
import { modelObjects } from '../resources/declare';
import { buildConfigOf } from '../resources/model-config';
import type { Compiler } from './compiler';

/**
 * Compiles the nodes, checks that each model's SQL could be planned, and records what is wrong.
 * Returns those whose templates need a server and have none.
 */
export function compileAll(
  compiler: Compiler,
  nodes: Iterable<Node>,
  database: Database,
  problems: Problems,
): Node[] {
  const waiting: Node[] = [];
  const reading = readOnly(database);
  for (const node of nodes) {
    if (node.resourceType === 'snapshot') problems.add(node.place, NO_SNAPSHOTS);
    if (!('template' in node) || !node.template || node.resourceType === 'operation') continue;
    try {
      problems.attempt(() =>
        node.resourceType === 'model' && !isEphemeral(node)
          ? modelObjects(compiler, node, buildConfigOf(node), reading)
          : compiler.compile(node, reading),
      );
    } catch (error) {
      if (!(error instanceof NotYet)) throw error;
      waiting.push(node);
    }
  }
  return waiting;
}
