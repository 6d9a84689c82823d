import {
  type Address,
  type CatalogObject,
  lastPart,
  type Name,
  type Namespace,
  resourcesOf,
  sibling,
} from '../../../model';
import type { CreateStatement, ObjectKind } from '../../../sql';

const NOT_ITEMS: readonly Namespace[] = [
  'database',
  'schema',
  'cluster',
  'replica',
  'network-policy',
  'role',
];

/** The object that a statement means by a kind and a whole name. */
export function addressIn(kind: ObjectKind | 'column', name: Name): Address {
  return { namespace: NOT_ITEMS.find((namespace) => namespace === kind) ?? 'item', name };
}

/** The other name of a rename or a swap. */
export function beside({ namespace, name }: Address, part: string): Address {
  return { namespace, name: sibling(name, part) };
}

/** What a statement creates outside any schema, if that is what it does. */
export function containerCreatedBy({ type, name }: CreateStatement): Address | undefined {
  const namespace = NOT_ITEMS.find((known) => type === `create-${known}`);
  return namespace && { namespace, name };
}

/** The items that a statement creates. A plan's statements have whole names, so no default is needed. */
export function itemsCreatedBy(statement: CreateStatement): CatalogObject[] {
  return resourcesOf(statement, { database: '', schema: '' }).filter(
    (object) => !(object.kind === 'export' && object.form === 'primary'),
  );
}

/** The progress subsource that an old-syntax source is created with. */
export function progressOf(object: CatalogObject): Name | undefined {
  if (object.kind !== 'source' || object.syntax !== 'legacy') return undefined;
  return object.progress ?? sibling(object.name, `${lastPart(object.name)}_progress`);
}

/** The parser spells the pseudo-role in lower case, and the catalog in upper. */
export function roleIn(written: string): string {
  return written === 'public' ? 'PUBLIC' : written;
}
