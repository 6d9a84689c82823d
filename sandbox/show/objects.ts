import type { ShowColumns, ShowObjects } from '../../core/sql';
import { commentOn } from '../catalog/comments';
import { definitionOf, indexedId, isRelation, referencesOf } from '../catalog/definition';
import { isBuiltin } from '../catalog/entries';
import type { ItemEntry, NamedEntry } from '../catalog/entries';
import {
  fullName,
  kindInWords,
  resolveCluster,
  resolveDatabase,
  resolveItem,
  resolveRole,
  resolveSchema,
  roleName,
  searchSchemas,
  typeInWords,
} from '../catalog/names';
import { requireSchemaUsage, rolesOf } from '../catalog/privileges';
import { exportOf, sourceType } from '../catalog/sources';
import { fail } from '../catalog/sql-error';
import { columnOf, listedExpression } from '../catalog/stored-sql';
import { connectionType, listedClusterId, typeLabel } from '../system/item-facts';
import { defaultPrivilegeRows, privilegeRows } from '../system/privilege-rows';
import type { TextRecord } from '../system/privilege-rows';
import type { Cell, Listing, ShowContext } from './listing';

type Cells<E> = Readonly<Record<string, (entry: E) => Cell>>;

export function listColumns({ on }: ShowColumns, { catalog, scope }: ShowContext): Listing {
  const item = resolveItem(catalog, scope, on);
  requireSchemaUsage(catalog, scope.roleId, item);
  if (!isRelation(item))
    fail(`'${fullName(catalog, item)}' is a ${typeInWords(item)} and so does not have columns`);
  return {
    columns: ['name', 'nullable bool', 'type', 'comment'],
    rows: item.columns.map(({ name, notNull, dataType }, index) => [
      name,
      !notNull,
      typeLabel(dataType),
      commentOn(catalog, item, index + 1) ?? '',
    ]),
  };
}

export function listObjects(statement: ShowObjects, context: ShowContext): Listing {
  const { catalog, scope } = context;
  const name = (entry: NamedEntry): string => entry.name;
  const comment = (entry: NamedEntry): string => commentOn(catalog, entry) ?? '';
  switch (statement.kind) {
    case 'database':
      return list(catalog.all('database'), { name, comment });
    case 'schema': {
      const { id } = resolveDatabase(catalog, statement.from?.[0] ?? scope.database);
      return list(
        catalog.all('schema').filter(({ databaseId = id }) => databaseId === id),
        { name, comment },
      );
    }
    case 'role':
      return list(
        catalog.all('role').filter((role) => !isBuiltin(role)),
        { name, comment },
      );
    case 'network-policy':
      return list(catalog.all('network-policy'), {
        name,
        rules: ({ rules }) => rules.map((rule) => rule.name).join(','),
        comment,
      });
    case 'cluster':
      return list(catalog.all('cluster'), {
        name,
        replicas: (cluster) =>
          catalog
            .within(cluster, 'replica')
            .map((r) => `${r.name} (${r.size})`)
            .sort()
            .join(', ') || undefined,
        comment,
      });
    case 'replica':
      return list(catalog.all('replica'), {
        cluster: ({ clusterId }) => catalog.get('cluster', clusterId).name,
        replica: name,
        size: ({ size }) => size,
        'ready bool': () => true,
        comment,
      });
    case 'privileges':
    case 'default-privileges':
    case 'role-membership':
      return listAccess(statement, context);
    default:
      return list(itemsFor(statement, context), {
        name,
        ...itemCells(statement, context),
        ...(!['subsource', 'metric-sink'].includes(statement.kind) && { comment }),
      });
  }
}

function list<E>(entries: readonly E[], cells: Cells<E>): Listing {
  const rows = entries.map((entry) => Object.values(cells).map((cell) => cell(entry)));
  return { columns: Object.keys(cells), rows: rows.sort((a, b) => (a.join('\0') < b.join('\0') ? -1 : 1)) };
}

function itemsFor({ kind, from, on, cluster }: ShowObjects, { catalog, scope }: ShowContext): ItemEntry[] {
  const parent = on && resolveItem(catalog, scope, on);
  const clusterId = cluster && resolveCluster(catalog, scope, cluster).id;
  if (parent && (kind === 'index' ? !isRelation(parent) : parent.type !== 'source')) {
    fail(
      `cannot show ${kind === 'index' ? 'indexes' : `${kind}s`} on ${fullName(catalog, parent)} because it is a ${typeInWords(parent)}`,
    );
  }
  let candidates: ItemEntry[];
  if (parent) {
    const progress = kind === 'subsource' ? referencesOf(parent).map((id) => catalog.get('item', id)) : [];
    candidates = [...catalog.dependents(parent.id), ...progress];
  } else if (clusterId && !from && kind === 'index') {
    candidates = catalog.within({ kind: 'cluster', id: clusterId }, 'item');
  } else {
    const schema = from
      ? resolveSchema(catalog, scope, from)
      : (searchSchemas(catalog, scope)[0] ?? fail('no valid schema selected'));
    candidates = catalog.within(schema, 'item');
  }
  return candidates.filter((item) => {
    if (clusterId && listedClusterId(catalog, item) !== clusterId) return false;
    if (kind === 'subsource')
      return item.type === 'source' && ['subsource', 'progress'].includes(sourceType(item));
    if (kind === 'table' && parent) return exportOf(item)?.form === 'table';
    return kind === 'object' || item.type === kind;
  });
}

function itemCells({ kind }: ShowObjects, { catalog }: ShowContext): Cells<ItemEntry> {
  const cluster = (item: ItemEntry): Cell =>
    catalog.find('cluster', listedClusterId(catalog, item) ?? '')?.name;
  switch (kind) {
    case 'object':
      return { type: (item) => item.type };
    case 'connection':
      return { type: connectionType };
    case 'source':
      return { type: sourceType, cluster };
    case 'subsource':
      return { type: sourceType };
    case 'materialized-view':
      return { cluster };
    case 'sink':
      return {
        type(item) {
          const definition = definitionOf(item);
          return definition?.type === 'create-sink' ? definition.output.connector : undefined;
        },
        cluster,
      };
    case 'metric-sink':
      return { relation: (item) => catalog.get('item', referencesOf(item)[0] ?? '').name, cluster };
    case 'index':
      return {
        on: (item) => catalog.get('item', indexedId(item)).name,
        cluster,
        'key text[]'(item) {
          const definition = definitionOf(item);
          const keys = definition?.type === 'create-index' ? definition.keys : undefined;
          const { columns } = catalog.get('item', indexedId(item));
          const named = (key: string): string =>
            columns[Number(key) - 1]?.name ?? columnOf(key) ?? listedExpression(key);
          return keys?.length ? keys.map(named) : '{}';
        },
      };
    default:
      return {};
  }
}

function listAccess({ kind, role, privilegesOn }: ShowObjects, { catalog }: ShowContext): Listing {
  const holders =
    role === undefined
      ? undefined
      : [...rolesOf(catalog, resolveRole(catalog, role).id)].map((id) => roleName(catalog, id));
  const memberships = (): TextRecord[] =>
    catalog.all('role').flatMap((member) =>
      member.memberOf.map((of) => ({
        role: roleName(catalog, of.role),
        member: member.name,
        grantor: roleName(catalog, of.grantor),
      })),
    );
  const [rows, columns] =
    kind === 'role-membership'
      ? [memberships(), 'role member grantor']
      : kind === 'privileges'
        ? [privilegeRows(catalog), 'grantor grantee database schema name object_type privilege_type']
        : [defaultPrivilegeRows(catalog), 'object_owner database schema object_type grantee privilege_type'];
  const wanted = rows
    .filter((row) => !holders || holders.includes(row.grantee ?? row.member ?? ''))
    .filter(({ object_type: type = '' }) => !privilegesOn || kindInWords(type) === kindInWords(privilegesOn));
  return list(
    wanted,
    Object.fromEntries(columns.split(' ').map((column) => [column, (row: TextRecord) => row[column]])),
  );
}
