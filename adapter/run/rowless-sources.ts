import { catalogName, labelOf } from '../project/nodes';
import type { Node } from '../project/nodes';
import type { Rollout } from './rollout';

/** Adds the likely cause to the error of a node that misses a column of a source which has only its progress to show. */
export function withRowlessSources(rollout: Rollout, node: Node, message: string): string {
  if (!/column .* does not exist/.test(message)) return message;
  const { catalog } = rollout.setting;
  const hints = rollout.project.graph.parentsOf(node).flatMap((parent) => {
    if (parent.resourceType !== 'model' && parent.resourceType !== 'source') return [];
    const name = catalogName(parent.relation);
    const declared = parent.resourceType === 'model' ? rollout.declareOffline(parent) : undefined;
    const isSource = (declared?.main ?? catalog.item(name))?.kind === 'source';
    const hasRows =
      catalog.export(name) ??
      declared?.resources.some((part) => part.kind === 'export' && part.form === 'primary');
    if (!isSource || hasRows) return [];
    const call =
      parent.resourceType === 'model'
        ? `ref('${parent.name}')`
        : `source('${parent.sourceName}', '${parent.name}')`;
    return (
      `The source '${labelOf(parent)}' has no rows of its own: its name shows only how far it has read. Read a table of it, ` +
      `which is a model that says {{ config(materialized='source_table') }} FROM SOURCE {{ ${call} }}, ` +
      'followed by (REFERENCE name) if the source has several.'
    );
  });
  return [message, ...hints].join('\n');
}
