// The engine holds no views. Each query carries the ones that it reads as common table expressions,
// so DDL costs the engine nothing, and nothing in it can disagree with the catalog.
import { quoteIdentifier } from '../../core/sql';
import type { Catalog } from '../catalog/catalog';
import { isBuiltin, type ItemEntry } from '../catalog/entries';
import { asBuiltinType } from '../catalog/types';
import { physicalColumn } from './storage';
import { relationName, storedType, translateView, type Translation } from './translation';

export interface Assembly {
  readonly sql: string;
  /** The row types that must exist before it is sent. */
  readonly types: readonly ItemEntry[];
}

/** Everything that these relations read, and themselves, with each after its own inputs. */
export function upstreamOf(
  catalog: Catalog,
  inputs: readonly ItemEntry[],
  expands: (view: ItemEntry) => boolean = () => true,
): ItemEntry[] {
  const ordered = new Map<string, ItemEntry>();
  // A loop, since a chain of views can be deeper than the stack.
  const pending = inputs.map(({ id }) => ({ id, visited: false }));
  for (let next = pending.pop(); next; next = pending.pop()) {
    if (ordered.has(next.id)) continue;
    const item = catalog.get('item', next.id);
    if (next.visited || !expands(item)) {
      ordered.set(item.id, item);
    } else {
      const own = translateView(catalog, item)?.inputs ?? [];
      pending.push({ id: item.id, visited: true }, ...own.map(({ id }) => ({ id, visited: false })));
    }
  }
  return [...ordered.values()];
}

/** The statement over real rows. `tableFor` says where a collection's are, if it has any. */
export function assembleToRun(
  catalog: Catalog,
  statement: Translation,
  tableFor: (collection: ItemEntry) => string | undefined,
): Assembly {
  return assemble(catalog, statement, () => true, tableFor);
}

/** The statement over empty relations, which is enough to learn its types. */
export function assembleToDescribe(catalog: Catalog, statement: Translation): Assembly {
  // The fields of a record are known only from the query that makes it.
  const holdsRecords = ({ columns }: ItemEntry): boolean =>
    columns.some(({ dataType }) => asBuiltinType(dataType)?.name.endsWith('record'));
  return assemble(catalog, statement, holdsRecords, () => undefined);
}

function assemble(
  catalog: Catalog,
  statement: Translation,
  expands: (view: ItemEntry) => boolean,
  tableFor: (collection: ItemEntry) => string | undefined,
): Assembly {
  const types = [...statement.types];
  const body = (item: ItemEntry): string => {
    const view = expands(item) ? translateView(catalog, item) : undefined;
    types.push(...(view?.types ?? []));
    if (view) return `(${view.sql}\n)`;
    const table = tableFor(item);
    const values = item.columns.map(({ name, dataType }) => {
      if (!table) return `NULL::${storedType(catalog, dataType, types)}`;
      return isBuiltin(item) ? quoteIdentifier(name) : physicalColumn(name);
    });
    return `NOT MATERIALIZED (SELECT ${values.join()} ${table ? `FROM ${table}` : 'WHERE false'})`;
  };
  const definitions = upstreamOf(catalog, statement.inputs, expands).map((item) => {
    const names = item.columns.map(({ name }) => quoteIdentifier(name));
    return `${relationName(item)} ${names.length > 0 ? `(${names.join()})` : ''} AS ${body(item)}`;
  });
  if (definitions.length === 0) return { sql: statement.sql, types };
  const last = statement.target ? statement.sql : `SELECT * FROM (${statement.sql}\n) AS "#query"`;
  return { sql: `WITH ${definitions.join(',\n')}\n${last}`, types };
}
