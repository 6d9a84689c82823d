import {
  type Catalog,
  type CatalogObject,
  definitionOf,
  formatName,
  HeadwaterError,
  type LiveObject,
  type Name,
  type Readable,
  readsDatabase,
  type Resource,
  retarget,
  sameName,
  type Setting,
  subjectOf,
} from '../../core';
import { sortedBy } from '../../core/collections';
import { leftOut, type LeftOut, readableExpression, withPlainTypes } from '../../core/emit';
import { canonicalDuration } from '../../core/sql/duration';
import { FROZEN_TIME } from '../../core/plan/kinds/relations';
import { isScratch } from '../../core/plan/scratch';
import { asWritten, type Option } from '../../core/sql';
import { privilegesOf } from '../../core/plan/server-kind';
import { didYouMean } from '../../core/suggest';

export interface Inventory {
  readonly resources: readonly Resource[];
  readonly leftOut: readonly LeftOut[];
}

export interface InventoryChoice {
  /** Databases and schemas. With any, nothing outside them is taken. */
  readonly only: readonly Name[];
  readonly systemParameters: readonly string[];
}

const isSystemRole = (role: string | undefined): boolean => role?.startsWith('mz_') ?? false;

/** What a project would declare to describe the server: all that its users made, as they would write it. */
export function inventoryOf(catalog: Catalog, choice: InventoryChoice): Inventory {
  checkChoice(catalog, choice);
  const isChosen = (name: Name): boolean =>
    choice.only.some((within) => sameName(name.slice(0, within.length), within));
  const isWithin = ({ kind, name }: LiveObject): boolean =>
    choice.only.length === 0 ||
    ((name.length === 3 || kind === 'schema' || kind === 'database') && isChosen(name));
  // A subsource is declared by its source, wherever it lives.
  const isTaken = (live: LiveObject): boolean =>
    isWithin((live.kind === 'export' && live.form !== 'table' && catalog.item(live.source)) || live);

  const resources: Resource[] = [];
  const left: LeftOut[] = [];
  for (const live of catalog.objects.filter((object) => isUsers(object, catalog) && isTaken(object))) {
    if (live.kind === 'unreadable')
      left.push({
        what: `${live.itemType} ${formatName(live.name)}`,
        reason: 'its stored SQL cannot be read',
      });
    else if (isScratch(live.name) || (live.kind === 'materialized-view' && live.replaces))
      left.push(leftOut(live, 'it belongs to a replacement that is under way'));
    else if (live.kind !== 'progress') resources.push(asDeclared(live, catalog));
  }
  for (const setting of sortedBy(catalog.settings, (one) => JSON.stringify(one))) {
    const address = subjectOf(setting);
    const subject = address && catalog.find(address);
    if (setting.kind === 'parameter' && setting.role === undefined) {
      if (choice.systemParameters.includes(setting.parameter)) resources.push(setting);
    } else if (
      isChoice(setting, subject, catalog) &&
      (subject ? isTaken(subject) : choice.only.length === 0)
    ) {
      if (subject?.kind === 'progress') left.push(leftOut(setting, 'it is on the progress of a source'));
      else if (!isScratch(setting.kind === 'default-privilege' ? setting.within : (subject?.name ?? [])))
        resources.push(setting);
    }
  }
  return { resources, leftOut: left };
}

function checkChoice(catalog: Catalog, { only, systemParameters }: InventoryChoice): void {
  const places = catalog.objects.filter(({ kind }) => kind === 'database' || kind === 'schema');
  const missing = only.find((name) => !places.some((place) => sameName(place.name, name)));
  if (missing) {
    const hint = didYouMean(
      formatName(missing),
      places.map(({ name }) => formatName(name)),
    );
    throw new HeadwaterError(
      `--only: the server has no ${formatName(missing)}. Name a DATABASE, or a DATABASE.SCHEMA.${hint}`,
    );
  }
  const unknown = systemParameters.find((name) => !(name in catalog.rows.variables));
  if (unknown !== undefined)
    throw new HeadwaterError(`--system-parameter: the server shows this role no parameter ${unknown}.`);
}

/** Not what the server came with, nor the role that imports: a project must not be able to lock itself out. */
function isUsers(live: LiveObject, catalog: Catalog): boolean {
  if (!live.id.startsWith('u')) return false;
  if (live.kind === 'role') return live.name[0] !== catalog.session.role;
  if (live.kind !== 'replica') return live.name.length === 3 || !isSystemRole(live.owner);
  const cluster = catalog.find({ namespace: 'cluster', name: live.name.slice(0, 1) });
  return cluster?.kind === 'cluster' && cluster.options.length === 0;
}

/** Whether somebody chose it, and it does not just come with the server or with owning something. */
function isChoice(setting: Setting, subject: LiveObject | undefined, { session }: Catalog): boolean {
  if (setting.kind === 'column-comment') return true;
  const holder = setting.kind === 'membership' ? setting.member : setting.role;
  if (isSystemRole(holder) || holder === subject?.owner) return false;
  if (setting.kind === 'default-privilege')
    return !(holder === 'PUBLIC' && setting.creator === 'PUBLIC' && setting.objectType === 'TYPE');
  if (holder === session.role) return false;
  // The server stores what `GRANT ALL` gives on a view, such as INSERT, although it means nothing there.
  if (setting.kind === 'grant' && subject && !privilegesOf(subject).includes(setting.privilege)) return false;
  if (setting.kind !== 'grant' || holder !== 'PUBLIC' || !subject) return true;
  const isOpen = subject.kind === 'type' || (subject.kind === 'schema' && subject.name[1] === 'public');
  return !(setting.privilege === 'USAGE' && isOpen) && !isSystemRole(subject.owner);
}

function asDeclared(live: Readable, catalog: Catalog): CatalogObject {
  const owner = live.owner === catalog.session.role ? undefined : live.owner;
  // A source in the table form has no progress view when it is built afresh, and reading it gives the same rows.
  const defined = retarget<CatalogObject>(definitionOf<CatalogObject>(live), (name) => {
    const read = catalog.item(name);
    return read?.kind === 'progress' && read.form === 'view' ? read.source : name;
  });
  return { ...tidied(defined, catalog), owner, comment: live.comment ?? undefined };
}

/** Without what the server adds to a statement when it stores it. */
function tidied(object: CatalogObject, catalog: Catalog): CatalogObject {
  switch (object.kind) {
    case 'role':
      return { ...object, login: object.login || undefined, superuser: object.superuser || undefined };
    case 'source':
      return object.syntax === 'tables' ? { ...object, progress: undefined } : object;
    case 'export': {
      const source = catalog.item(object.source);
      const hasSchemas = source?.kind === 'source' && readsDatabase(source.ingestion);
      return { ...object, reference: object.reference.slice(hasSchemas ? -2 : -1) };
    }
    case 'index':
      return { ...object, keys: object.keys?.length ? object.keys.map(readableExpression) : undefined };
    case 'table': {
      const columns = object.columns.map((column) => ({
        ...withPlainTypes(column),
        default: column.default && readableExpression(column.default),
      }));
      return { ...object, columns };
    }
    case 'cluster': {
      const isUsual = ({ name, value }: Option): boolean =>
        name === 'INTROSPECTION INTERVAL' &&
        value?.type === 'string' &&
        canonicalDuration(value.value) === canonicalDuration('1s');
      return { ...object, options: object.options.filter((option) => !isUsual(option)) };
    }
    case 'type':
      return withPlainTypes(object);
    case 'view':
      return asWritten(object);
    case 'materialized-view':
      return { ...asWritten(object), withOptions: object.withOptions.flatMap(thawed) };
    case 'webhook': {
      const { check } = object.request;
      const readable = check && { ...check, expression: readableExpression(check.expression) };
      return { ...object, request: { ...object.request, check: readable } };
    }
    default:
      return object;
  }
}

/** The server spells out the default schedule, and stores the time of creation as a number. */
function thawed({ name, value }: Option): Option[] {
  if (value?.type !== 'refresh') return [{ name, value }];
  if (value.on === 'time') {
    const at = readableExpression(value.at);
    return [
      { name, value: FROZEN_TIME.test(value.at) ? { type: 'refresh', on: 'creation' } : { ...value, at } },
    ];
  }
  if (value.on !== 'interval') return value.on === 'commit' ? [] : [{ name, value }];
  const { alignedTo = '' } = value;
  const isChosen = alignedTo !== '' && !FROZEN_TIME.test(alignedTo);
  return [{ name, value: { ...value, alignedTo: isChosen ? readableExpression(alignedTo) : undefined } }];
}
