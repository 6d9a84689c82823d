import { type Catalog, observe, ProjectError } from '../../core';
import { groupBy, sortedBy } from '../../core/collections';
import { Labels, type LeftOut, leftOut } from '../../core/emit';
import {
  type Address,
  addressKey,
  formatName,
  inputsOf,
  isObject,
  item,
  itemKey,
  keyOf,
  lastPart,
  type Resource,
  subjectOf,
} from '../../core/model';
import { rankOf } from '../../core/plan/order';
import { printName, quoteName } from '../../core/sql';
import { idOf } from '../plugin/ids';
import { type DeclaredResources, descriptionOf, formatProblem, type ResourceDescription } from '../schema';
import type { Finder } from '../schema/lookup';
import type { Plain } from '../schema/values';
import { statedAttributes } from './attributes';

/** One Terraform resource that is to be written, in HCL or as a construct. */
export interface Entry {
  readonly description: ResourceDescription;
  readonly declaration: DeclaredResources;
  /** No other entry of its type has it. */
  readonly label: string;
  /** Only what needs saying. Every block is in a list. */
  readonly attributes: Plain;
  /** What `import` takes for it, where it is live. */
  readonly importId?: string;
}

export function entryOf(
  description: ResourceDescription,
  declaration: DeclaredResources,
  label: string,
): Entry {
  const { block } = description;
  const [main, ...parts] = declaration;
  const isBare = main.kind === 'source' && main.syntax === 'tables' && parts.length === 0;
  const values = { ...description.fromModel(declaration), ...(isBare && { no_tables: true }) };
  return { description, declaration, label, attributes: statedAttributes(block, values) };
}

/** A model as Terraform resources. With a catalog, it keeps only those that would plan no change there. */
export class Outline {
  readonly entries: Entry[] = [];
  readonly leftOut: LeftOut[] = [];
  readonly #declarers = new Map<string, Entry>();

  constructor(resources: readonly Resource[], catalog?: Catalog, language?: 'cdktf' | 'hcl') {
    const objects = new Map(resources.filter(isObject).map((object) => [keyOf(object), object]));
    const finder: Finder = catalog ?? { find: (address) => objects.get(addressKey(address)) };
    const parts = groupBy(resources, (resource) => ownerOf(resource, finder) ?? []);
    const labels = new Map<string, Labels>();

    for (const resource of sortedBy(resources, rankKey).filter((one) => !ownerOf(one, finder))) {
      const description = descriptionOf(resource, finder);
      if (!description) {
        this.leftOut.push(leftOut(resource, 'the provider has no resource for it'));
        continue;
      }
      const ofType = labels.get(description.type) ?? new Labels();
      labels.set(description.type, ofType);
      const own = isObject(resource) ? (parts.get(keyOf(resource)) ?? []) : [];
      const entry = entryOf(description, [resource, ...own], ofType.take(...wishesOf(resource)));
      const misfit = catalog && misfitOf(entry, catalog, language === 'cdktf');
      if (misfit) this.leftOut.push(leftOut(resource, misfit));
      else this.#add({ ...entry, importId: catalog && importIdOf(resource, catalog) });
    }
  }

  /** The entry that makes an object: its own, or for a subsource or a progress collection, its source's. */
  declarerOf(address: Address): Entry | undefined {
    return this.#declarers.get(addressKey(address));
  }

  /** The entry that stands for the object itself. */
  entryFor(address: Address): Entry | undefined {
    const entry = this.declarerOf(address);
    const main = entry?.declaration[0];
    return main && isObject(main) && keyOf(main) === addressKey(address) ? entry : undefined;
  }

  /** The entries that make the items that an entry reads, or is about. */
  inputsOf(entry: Entry): Entry[] {
    const addresses = entry.declaration.flatMap((resource) =>
      isObject(resource) ? inputsOf(resource).map(item) : (subjectOf(resource) ?? []),
    );
    const inputs = new Set(addresses.flatMap((address) => this.declarerOf(address) ?? []));
    return [...inputs].filter((input) => input !== entry);
  }

  #add(entry: Entry): void {
    const [main] = entry.declaration;
    const progress = main.kind === 'source' && main.progress ? [itemKey(main.progress)] : [];
    this.entries.push(entry);
    for (const key of [...entry.declaration.filter(isObject).map(keyOf), ...progress])
      this.#declarers.set(key, entry);
  }
}

/** The key of the object whose Terraform resource declares this one too. */
function ownerOf(resource: Resource, finder: Finder): string | undefined {
  if (resource.kind === 'export') return resource.form === 'table' ? undefined : itemKey(resource.source);
  const isOnTable = resource.kind === 'column-comment' && finder.find(item(resource.on))?.kind === 'table';
  return isOnTable ? itemKey(resource.on) : undefined;
}

function rankKey(resource: Resource): string {
  return isObject(resource) ? String(rankOf(resource.kind)).padStart(2) + keyOf(resource) : resource.kind;
}

function wishesOf(resource: Resource): string[] {
  if (isObject(resource)) return [lastPart(resource.name), resource.name.slice(-2).join('_')];
  switch (resource.kind) {
    case 'grant':
      return [
        [
          resource.role,
          resource.privilege,
          ...(resource.on === 'system' ? [] : resource.on.name.slice(-1)),
        ].join('_'),
      ];
    case 'membership':
      return [`${resource.member}_in_${resource.role}`];
    case 'default-privilege':
      return [`${resource.role}_${resource.privilege}_new_${resource.objectType}s`];
    case 'parameter':
      return [[resource.role ?? [], resource.parameter].flat().join('_')];
    case 'column-comment':
      return [`${lastPart(resource.on)}_${resource.column}`];
  }
}

/** Declaring an object as other than it is would have the first apply change it. */
function misfitOf(
  { description, attributes }: Entry,
  catalog: Catalog,
  inCdktf: boolean,
): string | undefined {
  const texts = JSON.stringify(attributes, (_, value: unknown) => (typeof value === 'bigint' ? '' : value));
  if (/[^\0-\x7f]/.test(texts) && texts.split(/\\\w/).some((text) => text !== text.normalize()))
    return 'it has text that is not in Unicode NFC, and Terraform would convert that';
  if (inCdktf && /[$#&]\{TfToken\[/.test(texts))
    return 'it has text that spells a cdktf token, and cdktf would evaluate that';
  if (description.kind === 'secret') return undefined;
  const values = attributes as Parameters<typeof description.validate>[0];
  const [problem] = description.validate(values);
  if (problem) return `${description.type} cannot hold it (${formatProblem(problem)})`;
  try {
    const observed = observe({ resources: description.toModel(values) }, catalog);
    const [difference] = observed.flatMap(({ differences }) => differences);
    return difference && `${description.type} cannot hold its ${difference.property}`;
  } catch (error) {
    if (error instanceof ProjectError) return error.message;
    throw error;
  }
}

export function importIdOf(resource: Resource, catalog: Catalog): string {
  if (!isObject(resource)) return idOf(resource, catalog);
  // A bare `u1` would be taken for a catalog id.
  return (/^[su]\d+$/.test(formatName(resource.name)) ? quoteName : printName)(resource.name);
}
