import { mapItemNames, quoteIdentifier } from '../../core/sql';
import type { ClusterName, Column, CreateStatement } from '../../core/sql';
import { isRelation, referencesOf, replacementTargetOf, storedSql } from '../catalog/definition';
import { isBuiltin, SYSTEM_ROLE, TEMPORARY_SCHEMA } from '../catalog/entries';
import type { ItemEntry, ItemType } from '../catalog/entries';
import {
  fullName,
  minimalName,
  resolveCluster,
  resolveItem,
  storedName,
  typeInWords,
} from '../catalog/names';
import { firstRepeat } from '../catalog/options';
import { flag } from '../catalog/parameters';
import { requirePrivilege, requireUsage } from '../catalog/privileges';
import { resolveDataType } from '../catalog/queries';
import { fail } from '../catalog/sql-error';
import { nextId, nextOid, ownership } from './allocate';
import type { Draft } from './context';
import { occupant } from './places';
import type { Place } from './places';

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
