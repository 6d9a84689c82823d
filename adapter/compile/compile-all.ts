import { NotYet, UNREACHABLE, readOnly } from '../database/database';
import type { Database } from '../database/database';
import { errorAt, isMistake } from '../problems';
import type { Problems } from '../problems';
import { NO_SNAPSHOTS } from '../project/graph';
import type { LoadedProject } from '../project/load';
import { isEphemeral, isPython } from '../project/nodes';
import type { Node, TemplatedNode } from '../project/nodes';
import { MATERIALIZATIONS, modelObjects } from '../resources/declare';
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
    if (!('template' in node) || !(node.template ?? node.refusal) || node.resourceType === 'operation')
      continue;
    const obstacle = whyNotBuilt(compiler.project, node);
    if (obstacle) compiler.project.invocation.reporter.warn(obstacle);
    if (isPython(node)) continue;
    try {
      if (node.resourceType !== 'model' || isEphemeral(node) || obstacle) compiler.compile(node, reading);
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

/** The `on-run` hooks, for the manifest. One that needs the server or a run's results is left as it is. */
export function compileHooks(compiler: Compiler): void {
  for (const hook of compiler.project.graph.ofType('operation')) {
    try {
      compiler.compile(hook, UNREACHABLE);
    } catch (error) {
      if (!(error instanceof NotYet || isMistake(error))) throw error;
    }
  }
}

/** For a node that is right by dbt's rules and cannot be built here. Compiling it is no mistake. */
function whyNotBuilt({ macros }: LoadedProject, node: TemplatedNode): string | undefined {
  if (isPython(node)) return node.refusal;
  if (node.resourceType === 'snapshot') return errorAt(node.place, NO_SNAPSHOTS).message;
  const kind = String(node.config.materialized);
  const isCustom = (): boolean =>
    [...macros.values()].some((defined) =>
      ['default', 'postgres', 'materialize'].some((adapter) =>
        defined.has(`materialization_${kind}_${adapter}`),
      ),
    );
  if (
    node.resourceType !== 'model' ||
    MATERIALIZATIONS.includes(kind) ||
    !(kind === 'incremental' || isCustom())
  )
    return undefined;
  return errorAt(
    node.place,
    `a model that is materialized as '${kind}' cannot be built. Use materialized='materialized_view'`,
  ).message;
}
