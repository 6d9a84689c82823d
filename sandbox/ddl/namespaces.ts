import type { CreateDatabase, CreateSchema } from '../../core/sql';
import { changeAcl } from '../catalog/acl';
import type { Catalog } from '../catalog/catalog';
import { PUBLIC_ROLE } from '../catalog/entries';
import type { DatabaseEntry, SchemaEntry } from '../catalog/entries';
import { requirePrivilege } from '../catalog/privileges';
import { fail } from '../catalog/sql-error';
import { nextId, nextOid, ownership, requireUnreserved } from './allocate';
import type { Draft } from './context';
import { skipExisting } from './places';

export function createDatabase(draft: Draft, { name: [name = ''], ifExists }: CreateDatabase): void {
  const { catalog, scope } = draft;
  requirePrivilege(catalog, scope.roleId, 'system', 'CREATEDB');
  if (!catalog.named('database', name)) addDatabase(catalog, scope.roleId, name);
  else if (ifExists) skipExisting(draft, 'database', name);
  else fail(`database '${name}' already exists`);
}

/** A database comes with a schema `public` that everyone may use. */
export function addDatabase(catalog: Catalog, owner: string, name: string): [DatabaseEntry, SchemaEntry] {
  const id = nextId(catalog, 'database');
  const database: DatabaseEntry = {
    kind: 'database',
    id,
    oid: nextOid(catalog),
    name,
    ...ownership(catalog, owner, 'database'),
  };
  catalog.put(database);
  const schema = newSchema(catalog, owner, id, 'public');
  const privileges = changeAcl(schema.privileges, 'grant', {
    grantee: PUBLIC_ROLE,
    grantor: owner,
    privileges: 'U',
  });
  catalog.put({ ...schema, privileges });
  return [database, { ...schema, privileges }];
}

export function createSchema(draft: Draft, { name: parts, ifExists }: CreateSchema): void {
  const { catalog, scope } = draft;
  if (parts.length > 2) fail(`schema name ${parts.join('.')} has more than two components`);
  const name = parts.at(-1) ?? '';
  const database =
    catalog.named('database', parts.at(-2) ?? scope.database) ??
    fail(
      parts.length === 2
        ? `invalid database ${parts[0] ?? ''}`
        : 'no database specified and no active database',
    );
  requirePrivilege(catalog, scope.roleId, database, 'CREATE');
  requireUnreserved('schema', name);
  if (!catalog.named('schema', name, database.id))
    catalog.put(newSchema(catalog, scope.roleId, database.id, name));
  else if (ifExists) skipExisting(draft, 'schema', name);
  else fail(`schema '${name}' already exists`);
}

function newSchema(catalog: Catalog, owner: string, databaseId: string, name: string): SchemaEntry {
  const id = nextId(catalog, 'schema');
  return {
    kind: 'schema',
    id,
    oid: nextOid(catalog),
    databaseId,
    name,
    ...ownership(catalog, owner, 'schema', { databaseId }),
  };
}
