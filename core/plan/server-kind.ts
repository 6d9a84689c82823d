import type { LiveObject } from '../catalog/live';
import type { CatalogObject } from '../model';
import { factsOf, printName } from '../sql';

type Any = CatalogObject | LiveObject;

/** What the server calls an object, which for an export depends on its form. */
export function serverKind(object: Any): string {
  switch (object.kind) {
    case 'export':
      return object.form === 'primary' ? 'source' : object.form;
    case 'progress':
      return object.form === 'view' ? 'view' : 'progress';
    case 'webhook':
      return object.form;
    case 'replica':
      return 'cluster-replica';
    case 'unreadable':
      return object.itemType;
    default:
      return object.kind;
  }
}

/** The object as ALTER, DROP and COMMENT name it: `MATERIALIZED VIEW db.public.totals`. */
export function sqlTarget(object: Any): string {
  const kind = serverKind(object);
  const keyword = kind === 'subsource' || kind === 'progress' ? 'source' : kind;
  return `${keyword.toUpperCase().replace('-', ' ')} ${printName(object.name)}`;
}

/** The privileges that an object can be granted with. */
export function privilegesOf(object: Any): readonly string[] {
  return factsOf(object.kind === 'replica' ? object.kind : serverKind(object))?.privileges ?? ['SELECT'];
}

/** The object as GRANT names it, where every relation is a table. */
export function grantTarget(object: Any): string {
  return privilegesOf(object).includes('SELECT') ? `TABLE ${printName(object.name)}` : sqlTarget(object);
}

/** A progress subsource comes and goes with its source, and no statement creates or drops it by name. */
export function isProgressSubsource(object: Any): boolean {
  return object.kind === 'progress' && object.form === 'subsource';
}
