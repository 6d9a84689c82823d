import { quoteIdentifier } from '../../core/sql';
import { isBuiltin, TEMPORARY_SCHEMA } from '../catalog/entries';
import type { ItemEntry, ItemType } from '../catalog/entries';
import {
  kindInWords,
  qualifiedName,
  resolveSchema,
  searchSchemas,
  TEMPORARY_SCHEMA_NAME,
  typeInWords,
} from '../catalog/names';
import { requirePrivilege } from '../catalog/privileges';
import { fail } from '../catalog/sql-error';
import { itemScope } from '../catalog/tags';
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
