import type { Catalog } from '../catalog/catalog';
import { byId, keyOf } from '../catalog/entries';
import type { NamedEntry } from '../catalog/entries';
import { sourceOf } from '../catalog/sources';

/** Removes the entries with all that they hold and all that depends on them. Gives them, dependents first. */
export function removeWithDependents(catalog: Catalog, entries: readonly NamedEntry[]): NamedEntry[] {
  const seen = new Set<string>();
  const removed: NamedEntry[] = [];
  const visit = (entry: NamedEntry): void => {
    if (seen.has(keyOf(entry))) return;
    seen.add(keyOf(entry));
    for (const dependent of dependentsOf(catalog, entry).sort(byId)) visit(dependent);
    removed.push(entry);
    // A source takes its progress collection along, and so that collection's readers, even without CASCADE.
    const progressId = entry.kind === 'item' ? sourceOf(entry)?.progress?.id : undefined;
    if (progressId) visit(catalog.get('item', progressId));
  };
  entries.forEach(visit);
  for (const entry of removed) removeAlone(catalog, entry);
  return removed;
}

function dependentsOf(catalog: Catalog, entry: NamedEntry): NamedEntry[] {
  switch (entry.kind) {
    case 'database':
      return catalog.within(entry, 'schema');
    case 'schema':
      return catalog.within(entry, 'item');
    case 'cluster':
      return [...catalog.within(entry, 'item'), ...catalog.within(entry, 'replica')];
    case 'item':
      return catalog.dependents(entry.id);
    default:
      return [];
  }
}

export function removeAlone(catalog: Catalog, entry: NamedEntry): void {
  for (const attached of [
    ...catalog.within(entry, 'comment'),
    ...catalog.within(entry, 'default-privilege'),
  ]) {
    catalog.remove(attached);
  }
  if (entry.kind === 'item') {
    catalog.remove({ kind: 'secret-value', id: entry.id });
    catalog.remove({ kind: 'source-references', id: entry.id });
  }
  catalog.remove(entry);
}
