import { applicablePrivileges, changeAcl } from '../catalog/acl';
import type { Catalog } from '../catalog/catalog';
import { PUBLIC_ROLE } from '../catalog/entries';
import type { Acl, Kind } from '../catalog/entries';
import { fail } from '../catalog/sql-error';

export const FIRST_USER_OID = 20_000;

export function nextNumber(catalog: Catalog, counter: Kind | 'oid'): number {
  const last = (catalog.find('counter', counter)?.last ?? 0) + 1;
  catalog.put({ kind: 'counter', id: counter, last });
  return last;
}

export function nextId(catalog: Catalog, kind: Kind): string {
  return `u${nextNumber(catalog, kind)}`;
}

export function nextOid(catalog: Catalog): number {
  return FIRST_USER_OID + nextNumber(catalog, 'oid');
}

/** Default privileges, like `GRANT`, know every relation as a table. */
export function grantedAs(objectType: string): string {
  return applicablePrivileges(objectType).includes('r') ? 'table' : objectType;
}

/** A new object's owner and privileges: all for the owner, and the default privileges that apply there. */
export function ownership(
  catalog: Catalog,
  owner: string,
  objectType: string,
  place: { readonly databaseId?: string; readonly schemaId?: string } = {},
): { owner: string; privileges: Acl[] } {
  const applicable = applicablePrivileges(objectType);
  const defaults = catalog
    .all('default-privilege')
    .filter(
      (entry) =>
        entry.objectType === grantedAs(objectType) &&
        [owner, PUBLIC_ROLE].includes(entry.role) &&
        [undefined, place.databaseId].includes(entry.databaseId) &&
        [undefined, place.schemaId].includes(entry.schemaId),
    );
  const privileges = [{ grantee: owner, privileges: applicable }, ...defaults].reduce<Acl[]>(
    (acls, { grantee, privileges: letters }) =>
      changeAcl(acls, 'grant', {
        grantee,
        grantor: owner,
        privileges: letters.replace(new RegExp(`[^${applicable}]`, 'g'), ''),
      }),
    [],
  );
  return { owner, privileges };
}

const RESERVED = /^(mz_|pg_|external_)/;

export function requireUnreserved(
  kind: 'schema' | 'role' | 'cluster' | 'replica' | 'network policy',
  name: string,
): void {
  if (!RESERVED.test(name) && !(kind === 'role' && name.toLowerCase() === 'public')) return;
  fail(kind === 'schema' ? `unacceptable schema name '${name}'` : `${kind} name "${name}" is reserved`, {
    detail:
      kind === 'role'
        ? 'The role "public" and the prefixes "mz_" and "pg_" are reserved for system roles.'
        : `The prefixes "mz_" and "pg_" are reserved for system ${kind === 'network policy' ? 'policies' : `${kind}s`}.`,
  });
}
