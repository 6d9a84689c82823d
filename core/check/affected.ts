import type { Catalog } from '../catalog/catalog';
import { definitionOf, type LiveObject } from '../catalog/live';
import {
  type CatalogObject,
  formatName,
  inputsOf,
  itemKey,
  keyOf,
  type Name,
  namespaceOf,
  type Project,
  type Resource,
} from '../model';
import { findChanges } from '../plan/compare/changes';
import { Context, declaresObject } from '../plan/context';
import { inDependencyOrder } from '../plan/order';
import { alignProject } from '../plan/plan';
import type { Plan, Scope } from '../plan/plan-types';
import { isScratch } from '../plan/scratch';

/** An item that a plan builds, or one that reads such an item. */
export interface Affected {
  /** As it will be, with whole names. */
  readonly object: CatalogObject;
  readonly inputs: readonly Name[];
  readonly live?: LiveObject;
  /** It is new, or its own definition changes. */
  readonly isEdited: boolean;
  /** It is rebuilt as it stands, and may stay on its old input until its own edit comes. */
  readonly mayStayBehind: boolean;
  /** What the project says of it, if anything. */
  readonly written?: Resource;
}

/** In dependency order, with the catalog as it will be after the plan's renames. */
export function findAffected(
  project: Project,
  before: Catalog,
  scope: Scope,
  { steps }: Plan,
  staysBehind?: (name: Name) => boolean,
): { affected: Affected[]; catalog: Catalog } {
  const context = new Context(before, scope);
  const objects = alignProject(project, context).declarations.filter(declaresObject);
  const { builds, kept } = findChanges(objects, context);
  const { catalog } = context;
  const written = new Map(objects.map((entry) => [keyOf(entry.resource), entry.written]));
  const found = new Map<string, Affected>();
  const add = (object: CatalogObject, live: LiveObject | undefined, isEdited: boolean): void => {
    const key = keyOf(object);
    const isDeclared = written.has(key) || scope.declared?.(object.name) === true || object.kind === 'index';
    const mayStayBehind =
      !isEdited &&
      !kept.has(key) &&
      (staysBehind?.(object.name) ?? (scope.leaveFailingReaders === true && isDeclared));
    const inputs = inputsOf(object);
    found.set(key, { object, inputs, live, isEdited, mayStayBehind, written: written.get(key) });
  };

  for (const { object, old } of builds.values())
    if (namespaceOf(object.kind) === 'item') add(object, old, true);
  for (const { object, live, mismatches } of kept.values())
    if (object.kind === 'sink' && mismatches.length > 0) add(object, live, true);

  const spared = new Set([
    ...steps.filter(({ action, kind }) => action === 'drop' && kind !== 'grant').map(({ name }) => name),
    ...(scope.leave ?? []).map(formatName),
  ]);
  // Entries added during the walk are visited too.
  for (const { live } of found.values()) {
    for (const reader of live ? catalog.readersOf(live.name) : []) {
      const key = itemKey(reader.name);
      if (found.has(key) || reader.kind === 'unreadable') continue;
      if (isScratch(reader.name) || spared.has(formatName(reader.name))) continue;
      add(kept.get(key)?.object ?? definitionOf(reader), reader, false);
    }
  }
  const affected = inDependencyOrder(
    found.values(),
    ({ object }) => object,
    ({ inputs }) => inputs,
  );
  return { affected, catalog };
}
