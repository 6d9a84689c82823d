import type { z } from 'zod';
import { type Name, formatName, lastPart } from '../../core/model/name';
import type { CatalogObject } from '../../core/model/resources';
import { type ItemName, parseName, printName, quoteName } from '../../core/sql';
import type { Attributes, Strict } from './define';
import { block, computed, extra, identifier, inferred, mark, text, unreadable, withDefault } from './fields';

export const databaseName = withDefault(identifier('The database.'), 'materialize', 'MZ_DATABASE');

const ITEM_NAME = {
  name: identifier('The name.'),
  schema_name: withDefault(identifier('The schema.'), 'public'),
  database_name: databaseName,
};

export type NameAttributes = Attributes<typeof ITEM_NAME>;

export const reference = (description: string): Strict<typeof ITEM_NAME> =>
  mark(block(description, ITEM_NAME), { reference: 'item' });

export const secretReference = (description: string): Strict<typeof ITEM_NAME> =>
  mark(block(description, ITEM_NAME), { reference: 'secret' });

export const qualifiedSqlName = computed(text('The whole name, quoted for use in SQL.'));

export const COMMENTED = {
  comment: text('A comment. If omitted, any comment that the object has is left alone.').optional(),
};

export const OWNED = {
  ...COMMENTED,
  ownership_role: inferred(identifier('The role that owns it.')),
};

export const RENAMED = {
  renamed_from: extra(
    unreadable(
      text('An earlier name, as in SQL. If only that one exists, the object is renamed.').optional(),
    ),
  ),
};

/** What everything that lives in a schema has. */
export const ITEM = { ...ITEM_NAME, qualified_sql_name: qualifiedSqlName, ...OWNED, ...RENAMED };

export const IN_CLUSTER = {
  cluster_name: inferred(identifier("The cluster that runs it. If omitted, the session's.")),
  size: computed(text('The size of its cluster, if that has one.')),
};

export function nameOf({ database_name, schema_name, name }: NameAttributes): Name {
  return [database_name, schema_name, name];
}

export function nameAttributes(name: Name): NameAttributes {
  return {
    name: lastPart(name),
    schema_name: name.at(-2) ?? 'public',
    database_name: name.at(-3) ?? 'materialize',
  };
}

export function itemName(attributes: NameAttributes): ItemName {
  return { type: 'item', parts: nameOf(attributes) };
}

export function referenceTo(target: ItemName): NameAttributes {
  return nameAttributes(target.parts);
}

/** Where the official provider puts an attribute into SQL as it is, it is an identifier: folded unless quoted. */
export function sqlIdentifier(written: string): string {
  return parseName(written).join('.');
}

export function writtenIdentifier(name: string): string {
  return printName([name]);
}

/** Completes a name that is written in part with the outer parts of another. */
export function completeName(written: string, like: Name): Name {
  const parts = parseName(written);
  return [...like.slice(0, Math.max(0, like.length - parts.length)), ...parts];
}

type Shared = Pick<CatalogObject, 'name' | 'owner' | 'comment' | 'renamedFrom'>;

type SharedAttributes = Partial<z.output<Strict<typeof OWNED & typeof RENAMED>>>;

/** The part of the model that all objects share. The server stores an empty comment as none. */
export function object(name: Name, { ownership_role, comment, renamed_from }: SharedAttributes): Shared {
  return {
    name,
    owner: ownership_role,
    comment: comment === '' ? null : comment,
    renamedFrom: renamed_from === undefined ? undefined : completeName(renamed_from, name),
  };
}

export function objectAttributes({
  name,
  owner,
  comment,
  renamedFrom,
}: Shared): SharedAttributes & { name: string } {
  const shown = { name: lastPart(name), qualified_sql_name: quoteName(name) };
  return {
    ...shown,
    ownership_role: owner,
    comment: comment ?? undefined,
    renamed_from: renamedFrom && formatName(renamedFrom),
  };
}

export const item = (attributes: NameAttributes & SharedAttributes): Shared =>
  object(nameOf(attributes), attributes);

export const itemAttributes = (shared: Shared): NameAttributes & SharedAttributes => ({
  ...objectAttributes(shared),
  ...nameAttributes(shared.name),
});
