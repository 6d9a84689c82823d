import { printName } from '../../core/sql';
import type { ClusterName, ItemName } from '../../core/sql';
import type { Catalog } from './catalog';
import { PUBLIC_ROLE, TEMPORARY_SCHEMA } from './entries';
import type {
  ClusterEntry,
  DatabaseEntry,
  ItemEntry,
  ItemType,
  NamedEntry,
  RoleEntry,
  SchemaEntry,
} from './entries';
import { fail } from './sql-error';
import { itemScope } from './tags';

export const TEMPORARY_SCHEMA_NAME = 'mz_temp';

/** What a session brings to the meaning of a name. */
export interface Scope {
  readonly roleId: string;
  readonly connectionId: number;
  readonly database: string;
  readonly searchPath: readonly string[];
  readonly cluster: string;
}

export function resolveDatabase(catalog: Catalog, name: string): DatabaseEntry {
  return catalog.named('database', name) ?? fail(`unknown database '${name}'`);
}

export function findSchema(
  catalog: Catalog,
  scope: Scope,
  parts: readonly string[],
): SchemaEntry | undefined {
  if (parts.length > 2) fail(`schema name '${printName(parts)}' cannot have more than two components`);
  const name = parts.at(-1) ?? '';
  const database = catalog.named('database', parts.at(-2) ?? scope.database);
  if (!database && parts.length === 2) return undefined;
  return (database && catalog.named('schema', name, database.id)) ?? catalog.named('schema', name);
}

export function resolveSchema(catalog: Catalog, scope: Scope, parts: readonly string[]): SchemaEntry {
  const schema = findSchema(catalog, scope, parts);
  if (!schema && parts.length === 2) resolveDatabase(catalog, parts[0] ?? '');
  return schema ?? fail(`unknown schema '${parts.at(-1) ?? ''}'`);
}

/** The schemas of the search path that exist. */
export function searchSchemas(catalog: Catalog, scope: Scope): SchemaEntry[] {
  return scope.searchPath.flatMap((name) => findSchema(catalog, scope, [name]) ?? []);
}

function schemaIdsFor(catalog: Catalog, scope: Scope, qualifier: readonly string[]): string[] {
  if (qualifier.at(-1) === TEMPORARY_SCHEMA_NAME) return [TEMPORARY_SCHEMA];
  if (qualifier.length > 0) return [findSchema(catalog, scope, qualifier)?.id ?? []].flat();
  const implicit = ['mz_catalog', 'pg_catalog'].filter((name) => !scope.searchPath.includes(name));
  const schemas = searchSchemas(catalog, { ...scope, searchPath: [...implicit, ...scope.searchPath] });
  return [TEMPORARY_SCHEMA, ...schemas.map((schema) => schema.id)];
}

type Reference = Pick<ItemName, 'parts' | 'id'>;

/** `type` matters only for types and functions, whose names are apart from the others'. */
export function findItem(
  catalog: Catalog,
  scope: Scope,
  name: Reference,
  type?: ItemType,
): ItemEntry | undefined {
  const { parts, id } = name;
  if (id !== undefined) return catalog.find('item', id);
  if (parts.length > 3) fail(`qualified name did not have between 1 and 3 components: ${printName(parts)}`);
  for (const schemaId of schemaIdsFor(catalog, scope, parts.slice(0, -1))) {
    if (schemaId === TEMPORARY_SCHEMA && (type === 'type' || type === 'function')) continue;
    const item = catalog.named('item', parts.at(-1) ?? '', itemScope(schemaId, type, scope.connectionId));
    if (item) return item;
  }
  return undefined;
}

export function resolveItem(catalog: Catalog, scope: Scope, name: Reference, type?: ItemType): ItemEntry {
  const item = findItem(catalog, scope, name, type);
  if (item) return item;
  if (name.id !== undefined) fail(`invalid id ${name.id}`);
  const qualifier = name.parts.slice(0, -1);
  if (qualifier.length > 0 && qualifier.at(-1) !== TEMPORARY_SCHEMA_NAME)
    resolveSchema(catalog, scope, qualifier);
  const written = name.parts.join('.');
  return fail(
    type === 'type' || type === 'function'
      ? `${type} "${written}" does not exist`
      : `unknown catalog item '${written}'`,
  );
}

/** Without a name, the session's cluster. */
export function resolveCluster(
  catalog: Catalog,
  scope: Scope,
  name: ClusterName = { name: scope.cluster },
): ClusterEntry {
  if ('id' in name) return catalog.find('cluster', name.id) ?? fail(`unknown cluster '${name.id}'`);
  return catalog.named('cluster', name.name) ?? fail(`unknown cluster '${name.name}'`);
}

export function resolveRole(catalog: Catalog, name: string): RoleEntry {
  return catalog.named('role', name) ?? fail(`unknown role '${name}'`);
}

/** A role's id, where `PUBLIC` is allowed too. */
export function resolveGrantee(catalog: Catalog, name: string): string {
  return name === 'public' ? PUBLIC_ROLE : resolveRole(catalog, name).id;
}

export function roleName(catalog: Catalog, id: string): string {
  return id === PUBLIC_ROLE ? 'PUBLIC' : catalog.get('role', id).name;
}

export function qualifiedName(catalog: Catalog, entry: NamedEntry): string[] {
  const parent = parentOf(catalog, entry);
  if (parent) return [...qualifiedName(catalog, parent), entry.name];
  return entry.kind === 'item' ? [TEMPORARY_SCHEMA_NAME, entry.name] : [entry.name];
}

export function parentOf(
  catalog: Catalog,
  entry: NamedEntry,
): DatabaseEntry | SchemaEntry | ClusterEntry | undefined {
  if (entry.kind === 'item') return catalog.find('schema', entry.schemaId);
  if (entry.kind === 'schema') return catalog.find('database', entry.databaseId ?? '');
  return entry.kind === 'replica' ? catalog.find('cluster', entry.clusterId) : undefined;
}

/** As messages give it: dotted, and never quoted. */
export function fullName(catalog: Catalog, entry: NamedEntry): string {
  return qualifiedName(catalog, entry).join('.');
}

/** The shortest name that means this item to this session. */
export function minimalName(catalog: Catalog, scope: Scope, item: ItemEntry): string {
  const parts = qualifiedName(catalog, item);
  const shortest = [parts.slice(-1), parts.slice(-2)].find(
    (short) => findItem(catalog, scope, { parts: short }, item.type)?.id === item.id,
  );
  return (shortest ?? parts).join('.');
}

/** A reference in its stored form. */
export function storedName(catalog: Catalog, item: ItemEntry): ItemName {
  return { type: 'item', parts: qualifiedName(catalog, item), id: item.id };
}

/** The kind, as the `mz_*` relations spell it: `materialized-view`. */
export function objectType(entry: NamedEntry): string {
  if (entry.kind === 'item') return entry.type;
  return entry.kind === 'replica' ? 'cluster-replica' : entry.kind;
}

/** The kind, as messages spell it: `materialized view`. */
export function kindInWords(kind: string): string {
  return kind === 'replica' ? 'cluster replica' : kind.replace('-', ' ');
}

export function typeInWords(entry: NamedEntry): string {
  return kindInWords(objectType(entry));
}
