import { canonicalDataType, storedExpression, storedQuery } from '../../core/sql';
import type { DataType, ItemName, Resolver } from '../../core/sql';
import type { Catalog } from './catalog';
import { isRelation } from './definition';
import type { ItemEntry } from './entries';
import { fullName, qualifiedName, resolveItem, storedName, typeInWords } from './names';
import type { Scope } from './names';
import { fail } from './sql-error';

export interface ResolvedQuery {
  /** In the stored form. */
  readonly sql: string;
  /** The relations and types that it names. */
  readonly items: readonly ItemEntry[];
}

export function resolveQuery(catalog: Catalog, scope: Scope, sql: string): ResolvedQuery {
  const items = new Set<ItemEntry>();
  return { sql: storedQuery(sql, resolverFor(catalog, scope, items)), items: [...items] };
}

export function resolveExpression(catalog: Catalog, scope: Scope, sql: string): string {
  return storedExpression(sql, resolverFor(catalog, scope, new Set()));
}

export function resolveDataType(catalog: Catalog, scope: Scope, dataType: DataType): DataType {
  return resolverFor(catalog, scope, new Set()).type(dataType);
}

/** Names the things that it is asked for in their stored form, and adds them to `found`. */
function resolverFor(catalog: Catalog, scope: Scope, found: Set<ItemEntry>): Required<Resolver> {
  const bound = (item: ItemEntry): ItemName => {
    found.add(item);
    return storedName(catalog, item);
  };
  const bindType = (dataType: DataType): DataType => {
    switch (dataType.type) {
      case 'named':
        return { ...dataType, name: bound(resolveItem(catalog, scope, dataType.name, 'type')) };
      case 'list':
        return { ...dataType, element: bindType(dataType.element) };
      case 'map':
        return { ...dataType, key: bindType(dataType.key), value: bindType(dataType.value) };
      case 'array': {
        // The array of a builtin has a name of its own by now, and no other type has an array.
        const element = bindType(dataType.element);
        return fail(
          `type "${element.type === 'named' ? element.name.parts.join('.') : element.type}[]" does not exist`,
        );
      }
    }
  };
  return {
    relation(name) {
      const item = resolveItem(catalog, scope, name);
      if (isRelation(item)) return bound(item);
      return fail(
        `catalog item '${fullName(catalog, item)}' is ${item.type === 'index' ? 'an' : 'a'} ${typeInWords(item)} and so cannot be depended upon`,
      );
    },
    type: (dataType) => bindType(canonicalDataType(dataType)),
    function: (name) => qualifiedName(catalog, resolveItem(catalog, scope, name, 'function')),
  };
}
