// Which columns of a query cannot be NULL, and which are keys. The server learns both from its optimizer, and
// shows them in the catalog, in default indexes, and in what it accepts as a replacement or as a sink's key.
import { parseQuery, type Column } from '../../core/sql';
import type { Catalog } from '../catalog/catalog';
import type { ItemEntry } from '../catalog/entries';
import { keysOf } from '../catalog/keys';
import { asBuiltinType } from '../catalog/types';
import { outline } from './outline';
import { queryFacts } from './query';
import type { Facts } from './rows';

export interface Inferred extends Facts {
  readonly hasBadTemporalFilter: boolean;
}

/** `query` is in its stored form, and valid. */
export function infer(catalog: Catalog, query: string): Inferred {
  let hasBadTemporalFilter = false;
  const facts = queryFacts(outline(parseQuery(query).phrase), {
    relation(id) {
      const item = catalog.get('item', id);
      return { columns: item.columns, keys: keysOf(item) };
    },
    subquery: queryFacts,
    ctes: new Map(),
    ranges: [],
    onBadTemporalFilter() {
      hasBadTemporalFilter = true;
    },
  });
  return { ...facts, hasBadTemporalFilter };
}

/** The described columns, with what is inferred. Where the two disagree on their number, nothing is known. */
export function withFacts(
  columns: readonly Column[],
  facts: Facts,
): Pick<ItemEntry, 'columns'> & Pick<Facts, 'keys'> {
  if (facts.columns.length !== columns.length) return { columns, keys: [] };
  const known = columns.map((column, index) => {
    const { notNull = false, dataType } = facts.columns[index] ?? {};
    // The engine describes a user's list or map type as the plain list or map that it stands for.
    const isUsers = dataType?.type === 'named' && !asBuiltinType(dataType);
    return { ...column, notNull: column.notNull || notNull, dataType: isUsers ? dataType : column.dataType };
  });
  return { columns: known, keys: facts.keys };
}
