import type { Statement } from '../../core/sql';
import type { Catalog } from '../catalog/catalog';
import { TEMPORARY_SCHEMA } from '../catalog/entries';
import type { AuditEventEntry, Entry, NamedEntry, Update } from '../catalog/entries';
import { objectType, qualifiedName, roleName } from '../catalog/names';
import { nextNumber } from './allocate';
import type { Draft } from './context';

type Event = Pick<AuditEventEntry, 'eventType' | 'objectType' | 'details'>;

/** Records in `mz_audit_events` what the draft changes in `base`. */
export function audit({ catalog, scope }: Draft, base: Catalog, statement: Statement): void {
  auditAs(roleName(catalog, scope.roleId), catalog, base, statement);
}

/** For the changes that the server makes by itself, there is no statement. */
export function auditAs(user: string, catalog: Draft['catalog'], base: Catalog, statement?: Statement): void {
  const events = catalog.changes().flatMap((update) => eventOf(update, base, catalog, statement) ?? []);
  const occurredAt = new Date().toISOString();
  for (const event of events) {
    catalog.put({
      kind: 'audit-event',
      id: String(nextNumber(catalog, 'audit-event')),
      ...event,
      user,
      occurredAt,
    });
  }
}

function isAudited(entry: Entry | undefined): entry is NamedEntry {
  return (
    entry !== undefined && 'name' in entry && !(entry.kind === 'item' && entry.schemaId === TEMPORARY_SCHEMA)
  );
}

function eventOf(
  { before, after }: Update,
  base: Catalog,
  catalog: Catalog,
  statement: Statement | undefined,
): Event | undefined {
  const event = (eventType: Event['eventType'], entry: NamedEntry, details: object): Event => ({
    eventType,
    objectType: objectType(entry),
    details: { id: entry.id, ...details },
  });
  const setting = after ?? before;
  if (setting?.kind === 'parameter')
    return { eventType: 'alter', objectType: 'system', details: { name: setting.id } };
  if (setting?.kind === 'system-privilege' || setting?.kind === 'default-privilege') {
    const held = (entry: Entry | undefined): number =>
      entry?.kind === setting.kind ? entry.privileges.length : 0;
    const objectType = setting.kind === 'system-privilege' ? 'system' : setting.objectType;
    return { eventType: held(after) > held(before) ? 'grant' : 'revoke', objectType, details: {} };
  }
  if (statement?.type === 'comment') {
    const comment = after ?? before;
    const entry = comment?.kind === 'comment' ? catalog.byKey(comment.on) : undefined;
    return isAudited(entry) ? event('comment', entry, nameOf(catalog, entry)) : undefined;
  }
  if (!isAudited(after)) return isAudited(before) ? event('drop', before, nameOf(base, before)) : undefined;
  if (!isAudited(before)) return event('create', after, nameOf(catalog, after));
  if (before.name !== after.name)
    return event('alter', after, { old_name: nameOf(base, before), new_name: nameOf(catalog, after) });
  if (statement?.type.startsWith('grant')) return event('grant', after, nameOf(catalog, after));
  if (statement?.type.startsWith('revoke')) return event('revoke', after, nameOf(catalog, after));
  // What a rename rewrites in other items is no event.
  const isRename = statement?.type === 'alter' && ['rename', 'swap'].includes(statement.action.type);
  return isRename ? undefined : event('alter', after, nameOf(catalog, after));
}

function nameOf(catalog: Catalog, entry: NamedEntry): object {
  const [first, second, third] = qualifiedName(catalog, entry);
  if (entry.kind === 'item') return { database: first, schema: second, item: third };
  if (entry.kind === 'replica') return { cluster_name: first, replica_name: second };
  return entry.kind === 'schema' ? { database_name: first, name: second } : { name: first };
}
