import {
  type Catalog,
  formatName,
  hasSingleOutput,
  HeadwaterError,
  type LiveObject,
  type Name,
  type Resource,
  sameName,
} from '../../core';
import { parseName } from '../../core/sql';
import { type DeclaredResources, declarationOf, type ResourceDescription, type Values } from '../schema';
import type { ResourceContext } from './context';
import { identifies, idOf, splitId } from './ids';
import { checkRegion } from './region';

const EXAMPLES: readonly (readonly [RegExp, string])[] = [
  [/_default_privilege$/, 'GRANT DEFAULT|TYPE|GRANTEE|TARGET ROLE|DATABASE|DATABASE.SCHEMA|PRIVILEGE'],
  [/_system_privilege$/, 'GRANT SYSTEM|ROLE|PRIVILEGE'],
  [/_role_grant$/, 'ROLE MEMBER|ROLE|MEMBER'],
  [/_grant$/, 'GRANT|TYPE|OBJECT|ROLE|PRIVILEGE'],
  [/_column_comment$/, 'RELATION|COLUMN'],
  [/_role_parameter$/, 'ROLE|VARIABLE'],
];

/** The state of what `terraform import` names. The refresh that follows adds the computed attributes. */
export async function importState(
  type: ResourceDescription,
  written: string,
  context: ResourceContext,
): Promise<Values> {
  const { region = context.region, id } = splitId(written);
  checkRegion(region, context.region);
  const parameter: Resource = { kind: 'parameter', parameter: id, value: '' };
  const catalog = await context.connection.snapshot(type.accepts(parameter) ? [parameter] : []);

  const found = findById(type, id, catalog) ?? findObject(type, catalog, isNamed(id, catalog));
  if (!found) {
    const form =
      EXAMPLES.find(([pattern]) => pattern.test(type.type))?.[1] ?? 'its qualified name, or REGION:ID';
    throw new HeadwaterError(`There is no ${type.type} ${JSON.stringify(written)} to import.\nGive ${form}.`);
  }
  return { ...type.fromModel(found), id: `${region}:${idOf(found[0], catalog)}`, region };
}

/** The object of a state that says too little to declare one: by its name, or failing that by its id. */
export function findByState(
  type: ResourceDescription,
  state: Values,
  catalog: Catalog,
): DeclaredResources | undefined {
  const name = [state.database_name, state.schema_name, state.name].filter(
    (part) => typeof part === 'string',
  );
  const id = typeof state.id === 'string' ? splitId(state.id).id : '';
  return findObject(type, catalog, (object) => sameName(object.name, name)) ?? findById(type, id, catalog);
}

function findById(type: ResourceDescription, id: string, catalog: Catalog): DeclaredResources | undefined {
  const setting = catalog.settings.find((live) => type.accepts(live) && identifies(id, live, catalog));
  return setting ? [setting] : findObject(type, catalog, (object) => object.id === id);
}

function findObject(
  type: ResourceDescription,
  catalog: Catalog,
  matches: (object: LiveObject) => boolean,
): DeclaredResources | undefined {
  const found = catalog.objects.filter(matches);
  const readable = found.filter((object) => object.kind !== 'unreadable');
  const direct = readable.find((object) => type.accepts(object));
  if (direct) return declarationOf(direct, catalog);

  // After the server's migration, a source's old id belongs to its progress view, or with its old name to its one table.
  for (const heir of readable.filter((object) => 'source' in object)) {
    const source = catalog.item(heir.source);
    if (source?.kind !== 'source' || !type.accepts(source)) continue;
    if (heir.kind === 'progress') return declarationOf(source, catalog);
    if (hasSingleOutput(source.ingestion)) return [source, heir];
  }

  const unreadable = found.find((object) => object.kind === 'unreadable');
  if (!unreadable) return undefined;
  throw new HeadwaterError(
    `The definition of ${formatName(unreadable.name)} cannot be read.\n${unreadable.reason}`,
  );
}

/** A name that is not whole is completed as the session would complete it. */
function isNamed(written: string, { session }: Catalog): (object: LiveObject) => boolean {
  const parts = nameParts(written);
  const outer = [session.database, session.searchPath[0] ?? 'public'];
  return ({ name }) =>
    name.length >= parts.length && sameName(name, [...outer.slice(0, name.length - parts.length), ...parts]);
}

function nameParts(written: string): Name {
  try {
    return parseName(written);
  } catch {
    return written.split('.');
  }
}
