import { parseStatement, printName, SqlSyntaxError } from '../../core/sql';
import type { Catalog } from '../catalog/catalog';
import { clusterIdOf, isOpaque, referencesOf, UNKNOWN_BUILTIN } from '../catalog/definition';
import { byId, isBuiltin, keyOf, PUBLIC_ROLE } from '../catalog/entries';
import type { Entry, ItemEntry, Kind, Update } from '../catalog/entries';
import { qualifiedName } from '../catalog/names';
import { SqlError } from '../catalog/sql-error';
import { replaceReferences } from '../catalog/stored-sql';
import { FIRST_USER_OID } from '../ddl/allocate';
import { newRole } from '../ddl/roles';
import { CatalogStore, StoreError } from '../log/store';
import { emptyCatalog } from '../system/builtins';
import { CaptureError } from './capture';
import type { Capture } from './capture';
import { loadAccess, loadContainers, loadParameters } from './containers';
import { loadAttachments, loadItems } from './items';

/** An item that is in the clone with its id, columns and stored SQL, and whose definition is not understood. */
export interface OpaqueItem {
  readonly id: string;
  readonly name: readonly string[];
  readonly type: string;
  readonly reason: string;
}

const ADMINISTRATOR = 'materialize';
const NUMBERED = ['database', 'schema', 'item', 'cluster', 'replica', 'role', 'network-policy'] as const;

/** Writes a capture as the first transaction of a new log. Starting the sandbox then replays it like any other. */
export async function cloneInto(dir: string, capture: Capture): Promise<OpaqueItem[]> {
  const catalog = load(capture);
  const store = await CatalogStore.open(dir);
  try {
    if (store.position > 0)
      throw new StoreError(`${dir} already holds a sandbox. Name a new folder, or delete it.`);
    await store.commit(catalog.changes());
  } finally {
    await store.close();
  }
  return catalog
    .all('item')
    .filter(isOpaque)
    .sort(byId)
    .map((item) => ({
      id: item.id,
      name: qualifiedName(catalog, item),
      type: item.type,
      reason: whyOpaque(item),
    }));
}

function load(capture: Capture): Catalog {
  const catalog = emptyCatalog().fork();
  try {
    loadAccess(catalog, capture);
    loadContainers(catalog, capture);
    loadItems(catalog, capture);
    loadAttachments(catalog, capture);
    loadParameters(catalog, capture.parameters);
  } catch (error) {
    throw error instanceof SqlError || error instanceof SqlSyntaxError
      ? new CaptureError(error.message)
      : error;
  }
  const loaded = catalog.changes();
  checkWhole(catalog, loaded);
  continueNumbering(catalog);

  // The URL that a sandbox prints is this role's. Materialize Cloud has none by that name.
  const administrator = catalog.named('role', ADMINISTRATOR) ?? newRole(catalog, ADMINISTRATOR);
  catalog.put({ ...administrator, login: true, superuser: true });
  return catalog;
}

function checkWhole(catalog: Catalog, loaded: readonly Update[]): void {
  for (const entry of loaded.flatMap(({ after }) => after ?? [])) {
    const missing = needsOf(entry).find(([kind, id]) => id && id !== PUBLIC_ROLE && !catalog.find(kind, id));
    if (missing)
      throw new CaptureError(
        `${keyOf(entry).replace(':', ' ')} needs ${missing.join(' ')}, which is missing`,
      );
  }
}

type Need = readonly [kind: Kind, id: string | undefined];

function needsOf(entry: Entry): Need[] {
  if (entry.kind === 'role') return entry.memberOf.map(({ role }) => ['role', role]);
  if (!('owner' in entry)) return [];
  const roles = [entry.owner, ...entry.privileges.flatMap(({ grantee, grantor }) => [grantee, grantor])];
  const needs = roles.map((id): Need => ['role', id]);
  if (entry.kind === 'schema') needs.push(['database', entry.databaseId]);
  if (entry.kind === 'replica') needs.push(['cluster', entry.clusterId]);
  if (entry.kind === 'item')
    needs.push(['cluster', clusterIdOf(entry)], ...referencesOf(entry).map((id): Need => ['item', id]));
  return needs;
}

/** What is created in the clone must not take an id or an oid that came with it. */
function continueNumbering(catalog: Catalog): void {
  let lastOid = FIRST_USER_OID;
  for (const kind of NUMBERED) {
    let last = 0;
    for (const entry of catalog.all(kind)) {
      if (!isBuiltin(entry)) last = Math.max(last, Number(entry.id.slice(1)));
      if ('oid' in entry) lastOid = Math.max(lastOid, entry.oid);
    }
    catalog.put({ kind: 'counter', id: kind, last });
  }
  catalog.put({ kind: 'counter', id: 'oid', last: lastOid - FIRST_USER_OID });
}

function whyOpaque({ createSql }: ItemEntry): string {
  const unknown = new Set<string>();
  replaceReferences(createSql, (id, parts) => {
    if (id === UNKNOWN_BUILTIN) unknown.add(printName(parts));
    return undefined;
  });
  if (unknown.size > 0) return `it uses ${[...unknown].join(', ')}, which the sandbox does not have`;
  try {
    parseStatement(createSql);
  } catch (error) {
    if (error instanceof SqlSyntaxError) return `its SQL is new to the sandbox: ${error.message}`;
    throw error;
  }
  return 'its SQL is not a CREATE statement';
}
