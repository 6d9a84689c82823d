import { type Catalog, observe } from '../../core';
import { item, itemKey, type Name, type Resource } from '../../core/model';
import { canRename, renameBlockers } from '../../core/plan/kinds/renaming';
import { type Graph, isTest } from '../project/graph';
import { catalogName, type Model, sameVersion } from '../project/nodes';
import { compareVersions } from '../project/versions';
import type { DeclaredNode } from '../resources/declare';

/**
 * The versions that are past their deprecation date and that nothing reads, in the project or on the server.
 * They are no longer declared: what is left of one is a stray, and once pruned it is not built again.
 */
export function retiredVersions(graph: Graph, catalog: Catalog, now: Date): Set<Model> {
  const ours = new Set(
    [
      ...graph
        .ofType('model')
        .flatMap(({ relation, pointer }) => (pointer ? [relation, pointer] : [relation])),
      ...graph.ofType('test').map(({ relation }) => relation),
    ].map((relation) => itemKey(catalogName(relation))),
  );
  const retired = new Set<Model>();
  // Readers first, since a version that only retired ones read is retired too.
  for (const model of graph.ofType('model').reverse()) {
    if (
      !model.deprecationDate ||
      model.deprecationDate > now ||
      sameVersion(model.version, model.latestVersion)
    )
      continue;
    const isReadHere = graph
      .childrenOf(model)
      .some((child) => !isTest(child) && !(child.resourceType === 'model' && retired.has(child)));
    const isReadThere = catalog
      .readersOf(catalogName(model.relation))
      .some(({ kind, name }) => kind !== 'index' && !ours.has(itemKey(name)));
    if (!isReadHere && !isReadThere) retired.add(model);
  }
  return retired;
}

/**
 * When a model first gets versions, one of them inherits the object that has the bare name, so that nothing is
 * read or computed again: the version that equals it, or else the oldest. Its readers may then read the pointer.
 */
export function withInheritance(
  declarations: readonly DeclaredNode[],
  graph: Graph,
  catalog: Catalog,
): DeclaredNode[] {
  const changed = new Map<DeclaredNode, readonly Resource[]>();
  for (const latest of declarations) {
    const { node } = latest;
    if (node.resourceType !== 'model' || !node.pointer) continue;
    const bare = catalogName(node.pointer);
    const versions = graph
      .ofType('model')
      .filter(({ name, packageName }) => name === node.name && packageName === node.packageName);
    const live = catalog.item(bare);
    if (!live || versions.some(({ relation }) => catalog.item(catalogName(relation)))) continue;

    const candidates = versions
      .sort((a, b) => compareVersions(a.version, b.version))
      .flatMap((version) => declarations.find((declaration) => declaration.node === version) ?? [])
      .filter(({ main }) => canRename(live, bare, main.name));
    const heir = candidates.find((candidate) => equalsLive(candidate, bare, catalog)) ?? candidates[0];
    // A view is simply built again where the server would refuse to rename it.
    if (
      !heir ||
      ('query' in heir.main &&
        renameBlockers(live, heir.main.name, catalog).some(({ isCurable }) => !isCurable))
    )
      continue;
    const grants = catalog
      .attachedTo(item(bare))
      .filter((setting) => setting.kind === 'grant' && setting.privilege === 'SELECT');
    changed.set(latest, [...latest.resources, ...grants]);
    changed.set(
      heir,
      (changed.get(heir) ?? heir.resources).map((resource) =>
        resource === heir.main ? { ...heir.main, renamedFrom: bare } : resource,
      ),
    );
  }
  return declarations.map((declaration) => ({
    ...declaration,
    resources: changed.get(declaration) ?? declaration.resources,
  }));
}

function equalsLive({ main }: DeclaredNode, name: Name, catalog: Catalog): boolean {
  const [seen] = observe({ resources: [{ ...main, name, comment: undefined }] }, catalog);
  return seen?.live !== undefined && seen.differences.length === 0;
}
