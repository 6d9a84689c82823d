import { isDeepStrictEqual } from 'node:util';
import {
  addressOf,
  type Catalog,
  type CatalogObject,
  formatName,
  HeadwaterError,
  isObject,
  isSetting,
  type Name,
  observe,
  type Resource,
  sameName,
  type Scope,
} from '../../core';
import { canRename } from '../../core/plan/kinds/renaming';
import type { DeclaredResources, ResourceDescription, Values } from '../schema';
import { declare, declareState, identityOf, type StackType, twinOf } from './declarations';
import type { Renames } from './renames';

/** What Terraform asks of one resource, or of several at once, in the planner's terms. */
export interface Change {
  readonly resources: readonly Resource[];
  readonly drop: readonly Resource[];
  readonly rotate: readonly Name[];
  readonly addsExport: boolean;
  /** Items to build again although they do not differ. */
  readonly force?: readonly Name[];
}

export interface Upsert extends Change {
  readonly resources: DeclaredResources;
  /** Exports that the resource no longer declares. They stay as they are. */
  readonly released: readonly Name[];
  /** It stands for other objects than the state says, even if the server has nothing to do. */
  readonly redeclared: boolean;
  /** The object that the state names is renamed or dropped. */
  readonly vacates?: true;
  /** Its new name belongs to another object. */
  readonly collision?: HeadwaterError;
}

export function merged(changes: readonly Change[]): Change {
  return {
    resources: changes.flatMap(({ resources }) => resources),
    drop: changes.flatMap(({ drop }) => drop),
    rotate: changes.flatMap(({ rotate }) => rotate),
    force: changes.flatMap(({ force = [] }) => force),
    addsExport: changes.some(({ addsExport }) => addsExport),
  };
}

/** With a selection the planner looks for no strays, which here would be every other resource. */
export function scopeOf({ drop, rotate, force }: Change, declared: Scope['declared']): Scope {
  const order = 'refer to its resource in place of the literal name, or add depends_on.';
  const whyMissing = (name: Name): string =>
    declared?.(name)
      ? `which is declared but not made yet. Terraform does not know that it comes first: ${order}`
      : `which is not on the server yet. If it is declared in this configuration, Terraform does not know that it comes first: ${order} Otherwise declare it, or correct the name.`;
  return { drop, rotate, force, declared, whyMissing, select: () => true };
}

/** Drops nothing if the name has passed to an object that this type cannot stand for. */
export function removal(type: ResourceDescription, [main]: DeclaredResources, catalog: Catalog): Change {
  const live = observe({ resources: [main] }, catalog)[0]?.live;
  const isAnother = live !== undefined && live.kind !== 'unreadable' && !type.accepts(live);
  return { resources: [], drop: isAnother ? [] : [main], rotate: [], addsExport: false };
}

/** An omitted comment is left alone, unless the state has one: then omitting it is how it is removed. */
export function declareNext(stackType: StackType, prior: Values | null, next: Values): DeclaredResources {
  return declare(stackType, prior?.comment && next.comment === null ? { ...next, comment: '' } : next);
}

/** The change that only sees to it that the objects are as declared. */
export function keeping(resources: DeclaredResources): Upsert {
  return { resources, drop: [], rotate: [], addsExport: false, released: [], redeclared: false };
}

export function upsert(
  stackType: StackType,
  { prior, next }: { readonly prior: Values | null; readonly next: Values },
  catalog: Catalog,
  renames: Renames,
): Upsert {
  const { type } = stackType;
  const resources = declareNext(stackType, prior, next);
  const [main] = resources;
  const twin = twinOf(type, resources, catalog);
  const plain: Upsert = {
    ...keeping(resources),
    // An adopted secret gets its value too, or the state would hold one that was never sent.
    rotate: twin && isObject(main) && secretsDiffer(type, prior, next) ? [main.name] : [],
    addsExport: main.kind === 'export' && !twin,
  };
  if (!prior) return plain;

  const before = declareState(stackType, prior);
  if (identityOf(before[0]) === identityOf(main))
    return { ...plain, ...partChanges(before, resources, catalog) };

  const moved = { ...plain, redeclared: true };
  const [former] = before;
  if (isSetting(former) || isSetting(main)) return { ...moved, drop: removal(type, before, catalog).drop };
  const from = renames.follow(addressOf(former));
  const formerTwin = twinOf(
    type,
    sameName(from, former.name) ? before : [{ ...former, name: from }],
    catalog,
  );
  if (!formerTwin || formerTwin.object?.id === twin?.object?.id) {
    return { ...moved, released: partChanges(before, resources, catalog).released };
  }
  if (!canRename(main, from, main.name)) {
    return { ...moved, vacates: true, drop: [{ ...former, name: from }] };
  }
  return {
    ...moved,
    vacates: true,
    resources: renamed(resources, main, from),
    rotate: secretsDiffer(type, prior, next) ? [main.name] : [],
    addsExport: false,
    collision: catalog.find(addressOf(main)) && collision(from, main.name),
  };
}

function secretsDiffer({ block }: ResourceDescription, prior: Values | null, next: Values): boolean {
  return Object.entries(block.attributes).some(([name, { unreadable, sensitive, writeOnly }]) => {
    const tracksSecret = (unreadable && sensitive && !writeOnly) || name.endsWith('_wo_version');
    return tracksSecret && next[name] !== null && !isDeepStrictEqual(prior?.[name], next[name]);
  });
}

function partChanges(
  [former, ...formerParts]: DeclaredResources,
  [main, ...parts]: DeclaredResources,
  catalog: Catalog,
): Pick<Upsert, 'drop' | 'released' | 'redeclared'> {
  // A source of all tables has whichever exports it has, listed in the state or not.
  if (main.kind === 'source' && main.selection) return { drop: [], released: [], redeclared: false };
  const hadAll = former.kind === 'source' && former.selection !== undefined;
  const had = hadAll ? catalog.exportsOf(former.name) : formerParts;
  const kept = new Set(parts.map(identityOf));
  const removed = had.filter((part) => !kept.has(identityOf(part)));
  return {
    drop: removed.filter(isSetting),
    released: removed.flatMap((part) =>
      part.kind === 'export' && catalog.export(part.name) ? [part.name] : [],
    ),
    // An import cannot tell whether the tables of a migrated source are its own, so it lists none.
    redeclared: hadAll || removed.length > 0 || (had.length > 0 && parts.length > had.length),
  };
}

/** The primary export of an old Kafka or counter source shares its name, and so its rename. */
function renamed([, ...parts]: DeclaredResources, main: CatalogObject, renamedFrom: Name): DeclaredResources {
  return [
    { ...main, renamedFrom },
    ...parts.map((part) =>
      part.kind === 'export' && part.form === 'primary' ? { ...part, renamedFrom } : part,
    ),
  ];
}

function collision(from: Name, to: Name): HeadwaterError {
  return new HeadwaterError(
    `${formatName(from)} cannot be renamed: ${formatName(to)} exists.\nChoose another name, or remove that object first.`,
  );
}
