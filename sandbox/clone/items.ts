import { quoteName } from '../../core/sql';
import type { Column, DataType } from '../../core/sql';
import type { Catalog } from '../catalog/catalog';
import { commentId } from '../catalog/comments';
import { definitionOf, UNKNOWN_BUILTIN } from '../catalog/definition';
import { isBuiltin, keyOf } from '../catalog/entries';
import type { ItemEntry, ItemType, NamedEntry } from '../catalog/entries';
import { qualifiedName, storedName } from '../catalog/names';
import { replaceReferences } from '../catalog/stored-sql';
import { itemScope } from '../catalog/tags';
import { builtinType, findBuiltinType } from '../catalog/types';
import { materializeType } from '../engine/types';
import { CaptureError } from './capture';
import type { Capture, CapturedRow } from './capture';
import { ownedBy, parseTexts, rowsBy } from './values';

/** Items keep their ids and their stored SQL, in which only the ids of builtins become the sandbox's own. */
export function loadItems(catalog: Catalog, { relations, shown }: Capture): void {
  const statements = [...relations.create_sql, ...shown.filter(({ type }) => type !== 'cluster')];
  const definitions = new Map(statements.map((row) => [row.id, row.create_sql]));
  const columnsOf = rowsBy(relations.mz_columns, (row) => row.id);
  const types = new Map<string, ItemEntry>();
  const isType = (row: CapturedRow<'mz_objects'>): number => Number(row.type === 'type');

  for (const row of relations.mz_objects.toSorted((a, b) => isType(b) - isType(a))) {
    const schema = catalog.find('schema', row.schema_id);
    if (!schema) throw new CaptureError(`${row.id} is in schema ${row.schema_id}, which is missing`);
    const sql = definitions.get(row.id) ?? standIn(row.type, [...qualifiedName(catalog, schema), row.name]);
    const columns: Column[] = [];
    const item: ItemEntry = {
      kind: 'item',
      ...ownedBy(row),
      oid: Number(row.oid),
      schemaId: row.schema_id,
      type: row.type as ItemType,
      createSql: withOwnBuiltins(catalog, sql),
      columns,
      cloned: true,
    };
    // Filled in afterwards, because the parsed definition is remembered for this very object.
    const definition = definitionOf(item);
    const declared = definition && 'columns' in definition ? definition.columns : [];
    for (const column of columnsOf(row.id).sort((a, b) => Number(a.position) - Number(b.position))) {
      const stated = declared.find(({ name }) => name === column.name);
      const dataType = stated?.dataType ?? typeOf(catalog, column, types.get(column.type_oid));
      columns.push({ ...stated, name: column.name, dataType, notNull: column.nullable === 'false' });
    }
    if (item.type === 'type') types.set(row.oid, item);
    const namesake = catalog.named('item', item.name, itemScope(item.schemaId, item.type));
    if (namesake) throw new CaptureError(`${namesake.id} and ${item.id} have the same name`);
    catalog.put(item);
  }
  const unlisted = [...definitions.keys()].find((id) => !catalog.find('item', id));
  if (unlisted) throw new CaptureError(`${unlisted} has stored SQL, and is missing from mz_objects`);
}

/** A secret's statement is in no relation. Any other item without one is of a kind that stays opaque. */
function standIn(type: string, name: readonly string[]): string {
  const head = `CREATE ${type.toUpperCase().replaceAll('-', ' ')} ${quoteName(name)}`;
  return type === 'secret' ? `${head} AS '********'` : head;
}

function withOwnBuiltins(catalog: Catalog, sql: string): string {
  return replaceReferences(sql, (id, parts) => {
    if (!isBuiltin({ id })) return undefined;
    const [schemaName = '', name = ''] = parts;
    const schemaId = catalog.named('schema', schemaName)?.id ?? '';
    const own =
      catalog.named('item', name, itemScope(schemaId, 'type')) ?? catalog.named('item', name, schemaId);
    return `[${own?.id ?? UNKNOWN_BUILTIN} AS ${quoteName(parts)}]`;
  });
}

/** `mz_columns` does not say what a list or a map holds, so they are taken to hold text. */
function typeOf(catalog: Catalog, column: CapturedRow<'mz_columns'>, userType?: ItemEntry): DataType {
  if (userType) return { type: 'named', name: storedName(catalog, userType), modifiers: [] };
  const text = builtinType('text');
  if (column.type === 'list') return { type: 'list', element: text };
  if (column.type === 'map') return { type: 'map', key: text, value: text };
  const builtin = findBuiltinType(Number(column.type_oid));
  return builtin ? materializeType(catalog, builtin.name, Number(column.type_mod)) : text;
}

const COMMENTED: Partial<Record<string, NamedEntry['kind']>> = {
  database: 'database',
  schema: 'schema',
  cluster: 'cluster',
  'cluster-replica': 'replica',
  'network-policy': 'network-policy',
  role: 'role',
};

/** Comments, and the upstream tables that each source has seen. */
export function loadAttachments(catalog: Catalog, { relations, capturedAt }: Capture): void {
  for (const { id, object_type: objectType, object_sub_id, comment: text } of relations.mz_comments) {
    const on = catalog.find(COMMENTED[objectType] ?? 'item', id);
    const column = object_sub_id === null ? undefined : Number(object_sub_id);
    // One that is on nothing was on a temporary item.
    if (on)
      catalog.put({ kind: 'comment', id: commentId(on, column), on: keyOf(on), objectType, column, text });
  }
  const referencesOf = rowsBy(relations.mz_source_references, (row) => row.source_id);
  for (const id of new Set(relations.mz_source_references.map((row) => row.source_id))) {
    const references = referencesOf(id).map(({ namespace, name, columns }) => ({
      namespace: namespace ?? undefined,
      name,
      columns: parseTexts(columns),
    }));
    catalog.put({ kind: 'source-references', id, updatedAt: capturedAt, references });
  }
}
