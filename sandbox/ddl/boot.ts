import { applicablePrivileges, changeAcl } from '../catalog/acl';
import type { Catalog } from '../catalog/catalog';
import { PUBLIC_ROLE, SYSTEM_ROLE, TEMPORARY_SCHEMA } from '../catalog/entries';
import type { OwnedEntry, Update } from '../catalog/entries';
import { flag } from '../catalog/parameters';
import type { CatalogStore } from '../log/store';
import { auditAs } from './audit';
import { addCluster, DEFAULT_CONFIG } from './clusters';
import { changeDefaultPrivileges, changeSystemPrivileges } from './grants';
import { inferMissingKeys } from './inferred-keys';
import { migrate } from './migrate';
import { addDatabase } from './namespaces';
import { addNetworkPolicy } from './network-policies';
import { removeWithDependents } from './remove';
import { newRole } from './roles';

/** What a writer does before it serves anyone. Gives warnings to print. */
export async function boot(store: CatalogStore): Promise<string[]> {
  const { catalog } = store;
  if (store.position === 0) await store.commit(initialUpdates(catalog));
  await store.commit(dropTemporaryItems(catalog));
  await store.commit(inferMissingKeys(catalog));
  if (!flag(catalog, 'force_source_table_syntax')) return [];
  const { updates, obstacles } = migrate(catalog);
  await store.commit(updates);
  return obstacles.map(
    (obstacle) =>
      `Materialize would not boot here, so the sandbox has left its sources unmigrated: ${obstacle}`,
  );
}

/** Those of one connection, or without one, all: no connection of an earlier writer is left. */
export function dropTemporaryItems(catalog: Catalog, connectionId?: number): Update[] {
  const draft = catalog.fork();
  const items = catalog.within({ kind: 'schema', id: TEMPORARY_SCHEMA }, 'item');
  removeWithDependents(
    draft,
    items.filter((item) => connectionId === undefined || item.connectionId === connectionId),
  );
  return draft.changes();
}

/** As on the real server, a user's first login creates the role. */
export function ensureRole(catalog: Catalog, name: string): Update[] {
  const draft = catalog.fork();
  if (!catalog.named('role', name)) draft.put({ ...newRole(draft, name), login: true });
  auditAs('mz_system', draft, catalog);
  return draft.changes();
}

/** A new environment, with `materialize` as its administrator. */
function initialUpdates(empty: Catalog): Update[] {
  const catalog = empty.fork();
  const admin = { ...newRole(catalog, 'materialize'), login: true, superuser: true };
  catalog.put(admin);
  for (const id of [SYSTEM_ROLE, admin.id])
    changeSystemPrivileges(catalog, 'grant', id, applicablePrivileges('system'));
  changeDefaultPrivileges(catalog, 'grant', {
    role: PUBLIC_ROLE,
    objectType: 'type',
    grantee: PUBLIC_ROLE,
    privileges: 'U',
  });

  const everywhere = { name: 'open_ingress', action: 'allow', direction: 'ingress', address: '0.0.0.0/0' };
  const shared: OwnedEntry[] = [
    ...addDatabase(catalog, SYSTEM_ROLE, 'materialize'),
    addCluster(catalog, SYSTEM_ROLE, 'quickstart', { ...DEFAULT_CONFIG, size: '25cc' }),
    addNetworkPolicy(catalog, SYSTEM_ROLE, 'default', [everywhere]),
  ];
  for (const entry of shared) {
    const usable = changeAcl(entry.privileges, 'grant', {
      grantee: PUBLIC_ROLE,
      grantor: SYSTEM_ROLE,
      privileges: 'U',
    });
    const all = { grantee: admin.id, grantor: SYSTEM_ROLE, privileges: applicablePrivileges(entry.kind) };
    catalog.put({ ...entry, privileges: changeAcl(usable, 'grant', all) });
  }
  return catalog.changes();
}
