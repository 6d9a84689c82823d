import type { Catalog } from '../../../core/catalog/catalog';
import { COMMENT_NAMESPACES, Directory } from '../../../core/catalog/directory';
import { formatName, type Namespace } from '../../../core/model';
import { replaceReferences } from '../../../sandbox/clone';
import type { TextRow } from '../../clone/snapshot';

export type NameOf = (namespace: Namespace, id: string) => string;

const ID_COLUMNS: Readonly<Partial<Record<string, Namespace>>> = {
  object_id: 'item',
  referenced_object_id: 'item',
  source_id: 'item',
  progress_id: 'item',
  connection_id: 'item',
  on_id: 'item',
  cluster_id: 'cluster',
  database_id: 'database',
  owner_id: 'role',
  role_id: 'role',
  member: 'role',
  grantor: 'role',
};

export function namesIn({ rows }: Catalog): NameOf {
  const directory = new Directory(rows);
  return (namespace, id) => formatName(directory.name(namespace, id)) || id;
}

/** A row with a qualified name in the place of every id, those in grants and in stored SQL included. */
export function named(row: TextRow, own: Namespace, nameOf: NameOf): TextRow {
  const spell = (column: string, value: string): string => {
    if (column === 'privileges')
      return usersGrants(value).replace(/\b[su]\d+\b/g, (id) => nameOf('role', id));
    if (column === 'sql')
      return replaceReferences(value, (id, parts) =>
        id.startsWith('u') ? nameOf('item', id) : formatName(parts),
      );
    const namespace =
      column === 'id' ? (COMMENT_NAMESPACES[row.object_type ?? ''] ?? own) : ID_COLUMNS[column];
    return namespace ? nameOf(namespace, value) : value;
  };
  return Object.fromEntries(
    Object.entries(row).map(([column, value]) => [column, value && spell(column, value)]),
  );
}

/** Of `{s2=r/u1,u1=r/u1}`, leaves out the grants to the system's own roles, which no user can act on. */
function usersGrants(acl: string): string {
  const grants = acl.slice(1, -1).split(',');
  return `{${grants.filter((grant) => !/^[sg]\d+=/.test(grant)).join(',')}}`;
}
