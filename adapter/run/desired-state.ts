import { isAllowed } from '../../core';
import type { Catalog, Scope } from '../../core';
import { uniqueBy } from '../../core/collections';
import { formatName, isObject, keyOf, parentOf, settingKey } from '../../core/model';
import type { CatalogObject, Name, Project, Resource } from '../../core/model';
import { replacementHazards } from '../../core/plan/kinds/traits';
import { valueLists } from '../../core/plan/steps/seed-rows';
import type { DeclaredNode } from '../resources/declare';

/** All that core's `plan` and `apply` need. */
export interface DesiredState {
  readonly project: Project;
  readonly scope: Scope;
  readonly allow: readonly string[];
}

export interface Request {
  /** What is to be built. */
  readonly selected: readonly DeclaredNode[];
  /** What is declared too, but stays as it is. */
  readonly context: readonly DeclaredNode[];
  /** Nothing of the project is left out, so what the server has besides is a stray. */
  readonly isWhole: boolean;
  readonly isDeclared: (name: Name) => boolean;
  readonly fullRefresh: boolean;
  readonly allow: readonly string[];
}

export function desiredState(request: Request, catalog: Catalog): DesiredState {
  const { selected, context, fullRefresh, allow } = request;
  const own = selected.flatMap((declaration) => withRows(declaration, request, catalog));
  const schemas = own
    .filter(isObject)
    .map(({ name }): Resource => ({ kind: 'schema', name: parentOf(name) }));
  const chosen = new Set([...schemas, ...own].map(keyOfResource));
  const resources = [...schemas, ...own, ...context.flatMap((declaration) => declaration.resources)];
  const refreshed = selected.filter(({ node }) => Boolean(node.config.full_refresh ?? fullRefresh));
  return {
    project: { resources: uniqueBy(resources.reverse(), keyOfResource).reverse() },
    scope: {
      select: request.isWhole ? undefined : (resource) => chosen.has(keyOfResource(resource)),
      declared: request.isDeclared,
      force: fullRefresh
        ? refreshed
            .flatMap(({ resources: all }) =>
              all.filter(isObject).filter((object) => mayRefresh(object, allow)),
            )
            .map(({ name }) => name)
        : [],
    },
    allow,
  };
}

/**
 * The planner fills a table that comes with its rows, and replaces it unasked. But the table that is there may hold
 * more than a seed, so as in dbt, giving it other columns takes `--full-refresh`, or else consent.
 */
function withRows(
  { node, main, resources, rows }: DeclaredNode,
  request: Request,
  catalog: Catalog,
): readonly Resource[] {
  if (!rows || main.kind !== 'table') return resources;
  const mayReplace =
    catalog.item(main.name)?.kind !== 'table' ||
    Boolean(node.config.full_refresh ?? request.fullRefresh) ||
    isAllowed(request.allow, { type: 'drops-data', object: formatName(main.name) });
  return resources.map((resource) =>
    resource === main && mayReplace ? { ...main, rows: valueLists(rows) } : resource,
  );
}

/** Settings may be stated by several models, and count once. Objects that clash are left for the planner to name. */
function keyOfResource(resource: Resource): string {
  if (!isObject(resource)) return settingKey(resource);
  return resource.kind === 'schema'
    ? keyOf(resource)
    : `${resource.kind} ${keyOf(resource)} ${resource.origin ?? ''}`;
}

/** `--full-refresh` rebuilds the views. It reaches what would lose data only where consent names it. */
function mayRefresh(object: CatalogObject, allow: readonly string[]): boolean {
  // A seed's table is replaced only for other columns, which `withRows` sees to.
  const [type] = object.kind === 'table' ? [] : replacementHazards(object);
  return type ? isAllowed(allow, { type, object: formatName(object.name) }) : 'query' in object;
}
