import { privilegeNames } from '../catalog/acl';
import type { Catalog } from '../catalog/catalog';
import { isBuiltin } from '../catalog/entries';
import type { Acl, OwnedEntry } from '../catalog/entries';
import { kindInWords, objectType, qualifiedName, roleName } from '../catalog/names';
import { systemAcls } from '../catalog/privileges';

export type TextRecord = Readonly<Record<string, string | undefined>>;

const KINDS = ['database', 'schema', 'item', 'cluster', 'network-policy'] as const;

/** One row for each privilege that is held, by name. */
export function privilegeRows(catalog: Catalog): TextRecord[] {
  const exploded = (acls: readonly Acl[], object: TextRecord): TextRecord[] =>
    acls.flatMap(({ grantor, grantee, privileges }) =>
      privilegeNames(privileges).map((name) => ({
        grantor: roleName(catalog, grantor),
        grantee: roleName(catalog, grantee),
        ...object,
        privilege_type: name,
      })),
    );
  const onObjects = KINDS.flatMap((kind): OwnedEntry[] => catalog.all(kind))
    .filter((entry) => !isBuiltin(entry))
    .flatMap((entry) => {
      const [database, schema] = qualifiedName(catalog, entry).slice(0, -1);
      return exploded(entry.privileges, {
        database,
        schema,
        name: entry.name,
        object_type: objectType(entry),
      });
    });
  return [...exploded(systemAcls(catalog), { object_type: 'system' }), ...onObjects];
}

export function defaultPrivilegeRows(catalog: Catalog): TextRecord[] {
  return catalog.all('default-privilege').flatMap((entry) =>
    privilegeNames(entry.privileges).map((name) => ({
      object_owner: roleName(catalog, entry.role),
      database: catalog.find('database', entry.databaseId ?? '')?.name,
      schema: catalog.find('schema', entry.schemaId ?? '')?.name,
      object_type: kindInWords(entry.objectType),
      grantee: roleName(catalog, entry.grantee),
      privilege_type: name,
    })),
  );
}
