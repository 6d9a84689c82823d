import { mapItemNames, quoteName, RenameError, renameInQuery, renameSchemaInQuery } from '../../core/sql';
import type { CreateStatement, ItemName } from '../../core/sql';
import type { Catalog } from '../catalog/catalog';
import { definitionOf, redefined } from '../catalog/definition';
import type { ClusterEntry, ItemEntry, OwnedEntry, SchemaEntry } from '../catalog/entries';
import { fullName, parentOf, qualifiedName, resolveCluster } from '../catalog/names';
import { requireFeature } from '../catalog/parameters';
import { requirePrivilege } from '../catalog/privileges';
import { fail } from '../catalog/sql-error';
import { replaceReferences } from '../catalog/stored-sql';
import { requireUnreserved } from './allocate';
import { requireFreeReplicaName, requireUnmanaged } from './clusters';
import { SINCE } from './context';
import type { Draft } from './context';
import { requireControl } from './lookup';
import { occupant } from './places';

export function rename(draft: Draft, entry: OwnedEntry, name: string): void {
  const { catalog, scope } = draft;
  const parent = parentOf(catalog, entry);
  switch (entry.kind) {
    case 'item':
      renameItem(draft, entry, name);
      return;
    case 'schema':
      if (parent) requirePrivilege(catalog, scope.roleId, parent, 'CREATE');
      requireUnreserved('schema', name);
      if (catalog.named('schema', name, entry.databaseId)) fail(`schema '${name}' already exists`);
      renameSchema(catalog, entry.id, name);
      return;
    case 'cluster':
      requireUnreserved('cluster', name);
      if (catalog.named('cluster', name)) fail(`cluster '${name}' already exists`);
      break;
    case 'replica':
      requireUnmanaged(catalog.get('cluster', entry.clusterId));
      requireFreeReplicaName(catalog, catalog.get('cluster', entry.clusterId), name);
      break;
    default:
      fail(`cannot rename ${entry.kind} ${entry.name}`);
  }
  catalog.put({ ...entry, name });
}

/** Items are bound to their schema and cluster by id, so they all change sides. */
export function swap(draft: Draft, first: OwnedEntry, name: string): void {
  const { catalog, scope } = draft;
  requireFeature(catalog, 'enable_alter_swap');
  const second: SchemaEntry | ClusterEntry =
    first.kind === 'schema'
      ? (catalog.named('schema', name, first.databaseId) ?? fail(`unknown schema '${name}'`))
      : resolveCluster(catalog, scope, { name });
  requireControl(draft, second);
  if (first.kind !== 'schema') {
    catalog.put({ ...first, name: second.name });
    catalog.put({ ...second, name: first.name });
    return;
  }
  requirePrivilege(catalog, scope.roleId, catalog.get('database', first.databaseId ?? ''), 'CREATE');
  renameSchema(catalog, first.id, 'mz_schema_swap');
  renameSchema(catalog, second.id, first.name);
  renameSchema(catalog, first.id, second.name);
}

function renameItem(draft: Draft, item: ItemEntry, name: string): void {
  const { catalog } = draft;
  const from = qualifiedName(catalog, item);
  const to = from.with(-1, name);
  if (item.type === 'type') fail(`cannot rename type: ${from.join('.')}`);
  if (occupant(draft, { schemaId: item.schemaId, name, parts: to }, item.type))
    fail(`catalog item '${name}' already exists`);
  if (!definitionOf(item))
    fail(`the sandbox cannot rename ${from.join('.')}, because it does not understand its definition`);

  for (const affected of [item, ...catalog.dependents(item.id)]) {
    const definition = definitionOf(affected);
    if (!definition) continue;
    const where =
      affected === item ? from.join('.') : `${fullName(catalog, affected)}, which uses ${from.join('.')}`;
    const statement = orConflict(where, () => withItemRenamed(draft, definition, item.id, from, name));
    if (affected === item)
      catalog.put({ ...redefined(item, { ...statement, name: statement.name.with(-1, name) }), name });
    else if (statement !== definition) catalog.put(redefined(affected, statement));
  }
}

/** The server updates these references and no others. The rest keep the old name beside the id. */
function withItemRenamed(
  { version }: Draft,
  statement: CreateStatement,
  id: string,
  from: readonly string[],
  name: string,
): CreateStatement {
  const renamed = (reference: ItemName): ItemName =>
    reference.id === id ? { ...reference, parts: from.with(-1, name) } : reference;
  switch (statement.type) {
    case 'create-view':
    case 'create-materialized-view':
      return { ...mapItemNames(statement, renamed), query: renameInQuery(statement.query, from, name) };
    case 'create-index':
      return { ...statement, on: renamed(statement.on) };
    case 'create-sink':
    case 'create-metric-sink':
      return { ...statement, from: renamed(statement.from) };
    case 'create-table-from-source':
      return version >= SINCE.sourceRenameReachesTables
        ? { ...statement, source: renamed(statement.source) }
        : statement;
    default:
      return statement;
  }
}

function renameSchema(catalog: Catalog, id: string, name: string): void {
  const schema = catalog.get('schema', id);
  const from = qualifiedName(catalog, schema);
  const moved = (parts: readonly string[]): readonly string[] =>
    parts.length === 3 && parts[0] === from[0] && parts[1] === from[1] ? parts.with(1, name) : parts;
  const items = catalog.within(schema, 'item');
  for (const item of new Set([...items, ...items.flatMap((held) => catalog.dependents(held.id))])) {
    const definition = definitionOf(item);
    const query = definition &&
      'query' in definition && {
        query: orConflict(`${fullName(catalog, item)}, which uses ${from.join('.')}`, () =>
          renameSchemaInQuery(definition.query, from, name),
        ),
      };
    const { createSql } = definition
      ? redefined(item, { ...definition, name: moved(definition.name), ...query })
      : item;
    catalog.put({
      ...item,
      createSql: replaceReferences(createSql, (used, parts) => `[${used} AS ${quoteName(moved(parts))}]`),
    });
  }
  catalog.put({ ...schema, name });
}

function orConflict<Result>(where: string, rewrite: () => Result): Result {
  try {
    return rewrite();
  } catch (error) {
    if (error instanceof RenameError) fail(`renaming conflict: in ${where}, ${error.message}`);
    throw error;
  }
}
