import { mapItemNames, quoteIdentifier } from '../../core/sql';
import type { ClusterName, Column, CreateStatement } from '../../core/sql';
import { isRelation, referencesOf, replacementTargetOf, storedSql } from '../catalog/definition';
import { isBuiltin, SYSTEM_ROLE, TEMPORARY_SCHEMA } from '../catalog/entries';
import type { ItemEntry, ItemType } from '../catalog/entries';
import {
  fullName,
  kindInWords,
  minimalName,
  qualifiedName,
  resolveCluster,
  resolveItem,
  resolveSchema,
  searchSchemas,
  storedName,
  TEMPORARY_SCHEMA_NAME,
  typeInWords,
} from '../catalog/names';
import { firstRepeat } from '../catalog/options';
import { flag } from '../catalog/parameters';
import { requirePrivilege, requireUsage } from '../catalog/privileges';
import { resolveDataType } from '../catalog/queries';
import { fail } from '../catalog/sql-error';
import { itemScope } from '../catalog/tags';
import { nextId, nextOid, ownership } from './allocate';
import type { Draft } from './context';

/** Where a new item goes. */
export interface Place {
  readonly schemaId: string;
  readonly name: string;
  /** The whole name, as its stored SQL has it. */
  readonly parts: readonly string[];
}

export function placeOf(draft: Draft, parts: readonly string[], temporary = false): Place {
  const { catalog, scope } = draft;
  const place = resolvePlace(draft, parts, temporary);
  const schema = catalog.find('schema', place.schemaId);
  if (schema) requirePrivilege(catalog, scope.roleId, schema, 'CREATE');
  return place;
}

/** Like `placeOf`, for the few statements that take no privilege on the schema. */
export function resolvePlace({ catalog, scope }: Draft, parts: readonly string[], temporary = false): Place {
  if (parts.length > 3) fail(`qualified name did not have between 1 and 3 components: ${parts.join('.')}`);
  const name = parts.at(-1) ?? '';
  const qualifier = parts.slice(0, -1);
  if (temporary || qualifier.at(-1) === TEMPORARY_SCHEMA_NAME) {
    if (qualifier.length > 0 && qualifier.at(-1) !== TEMPORARY_SCHEMA_NAME) {
      fail('cannot create temporary item in non-temporary schema');
    }
    if (!temporary) fail(`system schema '${TEMPORARY_SCHEMA_NAME}' cannot be modified`);
    return { schemaId: TEMPORARY_SCHEMA, name, parts: [TEMPORARY_SCHEMA_NAME, name] };
  }
  const schema =
    qualifier.length > 0
      ? resolveSchema(catalog, scope, qualifier)
      : (searchSchemas(catalog, scope)[0] ?? fail('no valid schema selected', { code: '3F000' }));
  if (isBuiltin(schema)) fail(`system schema '${schema.name}' cannot be modified`);
  return { schemaId: schema.id, name, parts: [...qualifiedName(catalog, schema), name] };
}

export function beside(place: Place, name: string): Place {
  return { ...place, name, parts: [...place.parts.slice(0, -1), name] };
}

/** The item that keeps one of this type from taking the name. A type clashes only with relations and indexes. */
export function occupant({ catalog, scope }: Draft, place: Place, type: ItemType): ItemEntry | undefined {
  const [item, userType] = [undefined, 'type' as const].map((kind) =>
    catalog.named('item', place.name, itemScope(place.schemaId, kind, scope.connectionId)),
  );
  const clashes = (other: ItemType): boolean =>
    !['sink', 'metric-sink', 'secret', 'connection'].includes(other);
  if (type === 'type') return userType ?? (item && clashes(item.type) ? item : undefined);
  return item ?? (clashes(type) ? userType : undefined);
}

/** The name itself, or else the name with the lowest number after it that is free. */
export function freePlace(draft: Draft, place: Place, type: ItemType): Place {
  let candidate = place;
  for (let n = 1; occupant(draft, candidate, type); n++) candidate = beside(place, `${place.name}${n}`);
  return candidate;
}

/** False, with a notice, where `IF NOT EXISTS` leaves nothing to do. */
export function claim(draft: Draft, place: Place, type: ItemType, ifExists?: 'skip' | 'replace'): boolean {
  const taken = occupant(draft, place, type);
  if (!taken) return true;
  if (ifExists !== 'skip')
    fail(`${typeInWords(taken)} ${quoteIdentifier(place.parts.join('.'))} already exists`);
  return skipExisting(draft, kindInWords(type), place.name);
}

export function skipExisting(draft: Draft, kind: string, name: string): false {
  draft.notices.push({ message: `${kind} ${quoteIdentifier(name)} already exists, skipping`, code: '42710' });
  return false;
}

/** Binds every name in a statement, or in a part of one, to an id. Those that are bound already take no privilege. */
export function bindNames<Node>({ catalog, scope }: Draft, node: Node): Node {
  return mapItemNames(node, (name) => {
    const item = resolveItem(catalog, scope, name);
    if (name.id === undefined) requireUsage(catalog, scope.roleId, [item]);
    return storedName(catalog, item);
  });
}

export function bindCluster({ catalog, scope }: Draft, name: ClusterName | undefined): { id: string } {
  const cluster = resolveCluster(catalog, scope, name);
  requirePrivilege(catalog, scope.roleId, cluster, 'CREATE');
  if (isBuiltin(cluster) && scope.roleId !== SYSTEM_ROLE)
    fail(`system cluster '${cluster.name}' cannot be modified`);
  return { id: cluster.id };
}

/** Gives columns the names that the user listed after the object's own. */
export function nameColumns(what: string, columns: readonly Column[], names: readonly string[]): Column[] {
  if (names.length > columns.length) refuseColumnCount(what, columns, names);
  const named = columns.map((column, index) => ({ ...column, name: names[index] ?? column.name }));
  const repeated = firstRepeat(named.map((column) => column.name));
  return repeated === undefined
    ? named
    : fail(`column ${quoteIdentifier(repeated)} specified more than once`);
}

export function refuseColumnCount(what: string, columns: readonly Column[], names: readonly string[]): never {
  const count = ({ length }: readonly unknown[]): string => `${length} column${length === 1 ? '' : 's'}`;
  return fail(`${what} definition names ${count(names)}, but ${what} has ${count(columns)}`);
}

/** `statement` has its names bound, and takes its own from `place`. */
export function addItem(
  draft: Draft,
  place: Place,
  type: ItemType,
  statement: CreateStatement,
  columns: readonly Column[] = [],
): ItemEntry {
  const { catalog, scope } = draft;
  if (occupant(draft, place, type)) fail(`catalog item '${place.name}' already exists`);
  const { schemaId } = place;
  const typed = (list: readonly Column[]): Column[] =>
    list.map((column) => ({ ...column, dataType: resolveDataType(catalog, scope, column.dataType) }));
  const bound = 'columns' in statement ? { ...statement, columns: typed(statement.columns) } : statement;
  const item: ItemEntry = {
    kind: 'item',
    id: nextId(catalog, 'item'),
    oid: nextOid(catalog),
    schemaId,
    name: place.name,
    type,
    createSql: storedSql({ ...bound, name: type === 'index' ? [place.name] : place.parts }),
    columns: typed(columns),
    connectionId: schemaId === TEMPORARY_SCHEMA ? scope.connectionId : undefined,
    ...ownership(catalog, scope.roleId, type, {
      schemaId,
      databaseId: catalog.find('schema', schemaId)?.databaseId,
    }),
  };
  requireUsage(
    catalog,
    scope.roleId,
    referencesOf(item).map((id) => catalog.get('item', id)),
  );
  return putItem(draft, item);
}

/** Stores an item whose definition is new, once what it names may be depended on. */
export function putItem(draft: Draft, item: ItemEntry): ItemEntry {
  const { catalog, scope } = draft;
  const used = referencesOf(item).map((id) => catalog.get('item', id));

  const replacement = used.find((other) => replacementTargetOf(other));
  if (replacement) {
    fail(`replacement materialized view ${minimalName(catalog, scope, replacement)} cannot be depended upon`);
  }
  if (item.schemaId !== TEMPORARY_SCHEMA) requireLasting(draft, item, used);
  catalog.put(item);
  return item;
}

function requireLasting({ catalog }: Draft, item: ItemEntry, used: readonly ItemEntry[]): void {
  const temporary = used.find((other) => other.schemaId === TEMPORARY_SCHEMA);
  if (temporary) fail(`non-temporary items cannot depend on temporary item '${temporary.name}'`);
  const unstable = used.filter(
    (other) =>
      isBuiltin(other) &&
      isRelation(other) &&
      /^mz_(internal|introspection)\./.test(fullName(catalog, other)),
  );
  if (unstable.length > 0 && !flag(catalog, 'unsafe_enable_unstable_dependencies')) {
    fail(`cannot create ${typeInWords(item)} with unstable dependencies`, {
      detail: `The object depends on the following unstable objects:\n    ${unstable.map(({ name }) => name).join('\n    ')}`,
    });
  }
}
