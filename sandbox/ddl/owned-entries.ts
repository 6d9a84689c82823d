import type { Catalog } from '../catalog/catalog';
import type { OwnedEntry } from '../catalog/entries';

const KINDS = ['database', 'schema', 'item', 'cluster', 'replica', 'network-policy'] as const;

/** A scan of the whole catalog, for the few statements that are about all of it. */
export function ownedEntries(catalog: Catalog): OwnedEntry[] {
  return KINDS.flatMap((kind): OwnedEntry[] => catalog.all(kind));
}
