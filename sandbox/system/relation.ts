import type { Column } from '../../core/sql';
import type { Catalog } from '../catalog/catalog';
import { isBuiltin } from '../catalog/entries';
import type { EntryOf, ItemEntry, ItemType, Kind } from '../catalog/entries';
import { builtinType } from '../catalog/types';
import type { SystemRow } from '../engine/engine';

export type Rows = (catalog: Catalog) => SystemRow[];

export interface SystemRelation {
  readonly id: string;
  readonly schema: string;
  readonly name: string;
  readonly columns: readonly Column[];
  /** Absent where the rows are not the catalog's to give: they are published at run time, or there are none. */
  readonly rows?: Rows;
}

/** Columns are `name [type [list]][?]`, with commas between: text unless typed, and nullable with a `?`. */
export type Definitions = Readonly<Record<string, readonly [columns: string, rows?: Rows]>>;

/** Stored SQL holds these ids, which follow from the order: add new relations at the end of their list. */
export function defineRelations(schema: string, firstId: number, definitions: Definitions): SystemRelation[] {
  return Object.entries(definitions).map(([name, [columns, rows]], index) => ({
    id: `s${firstId + index}`,
    schema,
    name,
    columns: columns.split(', ').map(parseColumn),
    rows,
  }));
}

function parseColumn(text: string): Column {
  const [name = '', type = 'text', list] = text.replace('?', '').split(' ');
  const element = builtinType(type);
  return { name, dataType: list ? { type: 'list', element } : element, notNull: !text.endsWith('?') };
}

export type Derive<E> = (entry: E, catalog: Catalog) => SystemRow | readonly SystemRow[] | undefined | false;

/** Rows that are worked out once for each version of an entry, so they may rest only on what is fixed for its life. */
export function each<K extends Kind>(kind: K, derive: Derive<EntryOf<K>>): Rows {
  const known = new WeakMap<EntryOf<K>, readonly SystemRow[]>();
  return (catalog) =>
    catalog.all(kind).flatMap((entry) => {
      let rows = known.get(entry);
      if (!rows) known.set(entry, (rows = [derive(entry, catalog) || []].flat()));
      return rows;
    });
}

/** Rows that show the names of other entries, and so are worked out afresh. */
export function eachAfresh<K extends Kind>(kind: K, derive: Derive<EntryOf<K>>): Rows {
  return (catalog) => catalog.all(kind).flatMap((entry) => derive(entry, catalog) || []);
}

export function eachItem(type: ItemType, derive: Derive<ItemEntry>): Rows {
  return each('item', (item, catalog) => item.type === type && derive(item, catalog));
}

export function eachUserItem(derive: Derive<ItemEntry>): Rows {
  return each('item', (item, catalog) => !isBuiltin(item) && derive(item, catalog));
}
