import { ProjectError } from '../../core/errors';
import { itemKey } from '../../core/model';
import type { Name } from '../../core/model';
import { valueLists } from '../../core/plan/steps/seed-rows';
import { catalogName } from '../project/nodes';
import type { Node, RelationName } from '../project/nodes';
import type { DesiredState } from './desired-state';
import { isBuilt } from './rollout';
import type { Rollout } from './rollout';

/**
 * What a deploy is to stage. Templates and contracts are answered by `staged`, which sees the green side in
 * production's place. A model that needs inputs that are not staged yet is `waiting`. Only reads.
 */
export function deployState(production: Rollout, staged: Rollout): DesiredState & { waiting: Name[] } {
  const { declarations, errors } = staged.gather(new Set(staged.nodes));
  if (errors.size > 0) throw new ProjectError([...errors.values()].map(({ message }) => message));
  const waiting = staged.nodes.filter(isBuilt).filter((node) => !declarations.has(node));
  const { project, scope, allow } = production.desiredState([
    ...declarations.values(),
    ...production.storedFailuresOf(declarations.keys()),
  ]);

  // A seed with other rows gets a table of its own, so that its readers change at the swap and can change back.
  const seeds = [...declarations.values()].filter(
    (declaration) => declaration.rows && !production.differs(declaration),
  );
  const rows = new Map(seeds.map((seed) => [itemKey(seed.main.name), valueLists(seed.rows ?? [])]));
  const edited = seeds.filter((seed) => production.hasOtherRows(seed));
  return {
    project: {
      resources: project.resources.map((resource) =>
        resource.kind === 'table' ? { rows: rows.get(itemKey(resource.name)), ...resource } : resource,
      ),
    },
    scope: { ...scope, force: [...(scope.force ?? []), ...edited.map(({ main }) => main.name)] },
    allow,
    waiting: waiting.flatMap(relationsOf).map(catalogName),
  };
}

function relationsOf(node: Node): RelationName[] {
  if (node.resourceType === 'seed') return [node.relation];
  return node.resourceType === 'model' ? [node.relation, node.pointer ?? []].flat() : [];
}
