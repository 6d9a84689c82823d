import { itemNames, mapItemNames, queryReferences, retargetQuery } from '../sql';
import type { Name } from './name';
import { itemName } from './options';
import type { CatalogObject } from './resources';

/** The user items that an object reads, by whole name. Builtins have fewer parts. */
export function inputsOf(object: CatalogObject): Name[] {
  return namesIn(object).filter((name) => name.length === 3);
}

function namesIn(object: CatalogObject): Name[] {
  switch (object.kind) {
    case 'view':
    case 'materialized-view':
      return queryReferences(object.query).map(({ parts }) => parts);
    case 'progress':
      return [object.source];
    case 'index':
      return [object.on];
    case 'export':
      return [...(object.form === 'primary' ? [] : [object.source]), ...partsIn(object.decoding)];
    default:
      return [...('from' in object ? [object.from] : []), ...partsIn(object)];
  }
}

function partsIn(node: object): Name[] {
  return itemNames(node).map(({ parts }) => parts);
}

/** The same object, reading what `rename` gives in place of each name. Its own name stays. */
export function retarget<T extends CatalogObject>(object: T, rename: (name: Name, id?: string) => Name): T {
  const inside = (): T => mapItemNames(object, ({ parts, id }) => itemName(rename(parts, id)));
  switch (object.kind) {
    case 'view':
    case 'materialized-view':
      return { ...object, query: retargetQuery(object.query, ({ parts, id }) => rename(parts, id)) };
    case 'progress':
    case 'export':
      return { ...inside(), source: rename(object.source) };
    case 'index':
      return { ...object, on: rename(object.on) };
    default:
      return 'from' in object ? { ...inside(), from: rename(object.from) } : inside();
  }
}

export function clusterOf(object: CatalogObject): string | undefined {
  if (object.kind === 'replica') return object.name[0];
  return 'cluster' in object ? object.cluster : undefined;
}
