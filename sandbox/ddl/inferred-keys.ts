import type { Catalog } from '../catalog/catalog';
import { queryOf, referencesOf } from '../catalog/definition';
import { byId } from '../catalog/entries';
import type { ItemEntry, Update } from '../catalog/entries';
import { exportOf, soleReference, sourceOf } from '../catalog/sources';
import { infer, withFacts } from '../inference';
import { decodedShape, UpstreamError } from '../upstream';

/** The export of a topic or a single-output generator, with the keys that its envelope gives it. */
export function withDecodedKeys(catalog: Catalog, item: ItemEntry): ItemEntry {
  const exported = exportOf(item);
  const source = exported && sourceOf(catalog.get('item', exported.sourceId));
  if (!exported || !source || source.key || !soleReference(source.ingestion)) return item;
  const { columns, keys } = decodedShape(source.ingestion, exported.decoding);
  return {
    ...item,
    keys: keys.map((key) => key.map((name) => columns.findIndex((column) => column.name === name))),
  };
}

/** Items from a clone, or from a version of the sandbox that inferred nothing, have no keys yet. */
export function inferMissingKeys(catalog: Catalog): Update[] {
  const draft = catalog.fork();
  const done = new Set<string>();
  const pending = catalog
    .all('item')
    .filter((item) => item.createSql !== '' && !item.keys)
    .sort(byId)
    .reverse();
  // A loop, since a chain of views can be deeper than the stack.
  for (let item = pending.at(-1); item; item = pending.at(-1)) {
    const inputs = queryOf(item) === undefined ? [] : referencesOf(item).map((id) => catalog.get('item', id));
    const waiting = inputs.filter((input) => input.createSql !== '' && !input.keys && !done.has(input.id));
    if (waiting.length > 0) pending.push(...waiting);
    else {
      if (!done.has(item.id)) draft.put(withKeys(draft, item));
      done.add(item.id);
      pending.pop();
    }
  }
  return draft.changes();
}

function withKeys(catalog: Catalog, item: ItemEntry): ItemEntry {
  const query = queryOf(item);
  if (query !== undefined) {
    const { columns, keys } = withFacts(item.columns, infer(catalog, query));
    // A clone's columns are the real server's word.
    return { ...item, keys, columns: item.cloned ? item.columns : columns };
  }
  try {
    return withDecodedKeys(catalog, item);
  } catch (error) {
    if (error instanceof UpstreamError) return { ...item, keys: [] };
    throw error;
  }
}
