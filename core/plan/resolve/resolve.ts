import { groupBy } from '../../collections';
import { messageOf } from '../../errors';
import {
  type CatalogObject,
  formatName,
  isObject,
  isSetting,
  itemKey,
  keyOf,
  lastPart,
  type Name,
  type Project,
  type Resource,
  retarget,
  type Setting,
} from '../../model';
import { canonicalDataType, type DataType } from '../../sql';
import type { Context, Declaration } from '../context';
import { isScratch } from '../scratch';
import { progressNames } from '../align/source-layout';

const SYSTEM_SCHEMA = /^(mz_|pg_|information_schema$)/;
const MAX_NAME_BYTES = 255;

/** Completes partly qualified names as the server would for this session, and checks what needs no planning. */
export function resolve({ resources }: Project, context: Context): Declaration[] {
  const objects = resources.filter(isObject);
  checkNames(objects, context);
  const progress = objects.flatMap((object) => (object.kind === 'source' ? progressNames(object) : []));
  const known = new Set([...objects.map(keyOf), ...progress.map(itemKey)]);

  const { catalog, scope } = context;
  const { database, searchPath } = catalog.session;
  const qualify = (name: Name): Name => {
    if (name.length >= 3 || (name.length === 2 && SYSTEM_SCHEMA.test(name[0] ?? ''))) return name;
    if (name.length === 2) return [database, ...name];
    const candidates = searchPath.map((schema) => [database, schema, ...name]);
    const found = candidates.find((candidate) => known.has(itemKey(candidate)) || catalog.item(candidate));
    return found ?? (SYSTEM_SCHEMA.test(lastPart(name)) ? name : (candidates[0] ?? name));
  };

  const declarations = resources.flatMap((written): Declaration[] => {
    const selected = scope.select?.(written) ?? true;
    if (isSetting(written)) return [{ resource: normalizeSetting(written), written, selected }];
    try {
      return [{ resource: retarget(withCanonicalTypes(written), qualify), written, selected }];
    } catch (error) {
      context.problem(written, `The SQL of ${formatName(written.name)} cannot be read: ${messageOf(error)}`);
      return [];
    }
  });
  context.check();
  return declarations;
}

/** Builtin types gain their schema, so that they are not looked for among the user's items. */
function withCanonicalTypes(object: CatalogObject): CatalogObject {
  const canonical = <T extends { readonly dataType: DataType }>(holder: T): T => ({
    ...holder,
    dataType: canonicalDataType(holder.dataType),
  });
  if (object.kind === 'table') return { ...object, columns: object.columns.map(canonical) };
  if (object.kind !== 'type') return object;
  const options = object.options.map(({ name, value }) => ({
    name,
    value: value?.type === 'data-type' ? canonical(value) : value,
  }));
  return { ...object, options, fields: object.fields.map(canonical) };
}

export function normalizeSetting(setting: Setting): Setting {
  const role = (name: string): string => (name.toUpperCase() === 'PUBLIC' ? 'PUBLIC' : name);
  if (setting.kind !== 'grant' && setting.kind !== 'default-privilege') return setting;
  const normal = { ...setting, role: role(setting.role), privilege: setting.privilege.toUpperCase() };
  return normal.kind === 'grant' ? normal : { ...normal, creator: role(normal.creator) };
}

function checkNames(objects: readonly CatalogObject[], context: Context): void {
  for (const object of objects) {
    const name = formatName(object.name);
    if (
      object.name.some(
        (part) => part === '' || part.includes('\0') || Buffer.byteLength(part) > MAX_NAME_BYTES,
      )
    ) {
      context.problem(
        object,
        `${name} is not a valid name. Each part needs 1 to ${MAX_NAME_BYTES} bytes, none of them NUL.`,
      );
    } else if (isScratch(object.name)) {
      context.problem(
        object,
        `${name} ends like the names that headwater gives to objects in transit. Choose another name.`,
      );
    }
  }
  // A primary export is meant to have its source's name.
  const groups = groupBy(objects, (object) => keyOf(object) + (isPrimary(object) ? ' primary' : ''));
  for (const [first, second] of groups.values()) {
    if (!first || !second) continue;
    const other = first.origin === undefined ? '' : ` The other is at ${first.origin}.`;
    context.problem(
      second,
      `${formatName(second.name)} is declared twice.${other} Rename or remove one of them.`,
    );
  }
}

export function isPrimary(resource: Resource): boolean {
  return resource.kind === 'export' && resource.form === 'primary';
}
