import { NotYet, readOnly } from '../database/database';
import type { Database } from '../database/database';
import { isMistake } from '../problems';
import type { Problems } from '../problems';
import { NO_SNAPSHOTS } from '../project/graph';
import { isEphemeral } from '../project/nodes';
import type { Node } from '../project/nodes';
import { modelObjects } from '../resources/declare';
import { buildConfigOf } from '../resources/model-config';
import { InvalidQuery } from '../resources/views';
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
      if (node.resourceType !== 'model' || isEphemeral(node)) compiler.compile(node, reading);
      else modelObjects(compiler, node, buildConfigOf(node), reading);
    } catch (error) {
      if (error instanceof NotYet) waiting.push(node);
      // People compile a query to see what is wrong with it, and some macros print a placeholder when compiled.
      else if (error instanceof InvalidQuery) compiler.project.invocation.reporter.warn(error.message);
      else if (isMistake(error)) problems.record(error);
      else throw error;
    }
  }
  return waiting;
}
