import {
  type Catalog,
  definitionOf,
  isSetting,
  keyOf,
  type LiveObject,
  observe,
  type Resource,
  settingKey,
} from '../../core';
import { type DeclaredResources, mapAttributes, type ResourceDescription, type Values } from '../schema';
import type { Declared } from '../schema/provider-block';

/** A resource type in one stack, which may declare a source's tables in other resources. */
export interface StackType {
  readonly type: ResourceDescription;
  readonly exportsOf: Declared['exportsOf'];
}

export function identityOf(resource: Resource): string {
  return isSetting(resource) ? settingKey(resource) : `${resource.kind} ${keyOf(resource)}`;
}

export function declare({ type, exportsOf }: StackType, values: Values): DeclaredResources {
  return type.toModel(values, { exportsOf });
}

/** What a state declares. Secret values are no part of it: they cannot be compared, and the state may not have them. */
export function declareState(stackType: StackType, state: Values): DeclaredResources {
  const withheld = mapAttributes(
    stackType.type.block,
    state,
    ({ unreadable, writeOnly, sensitive }, value) =>
      unreadable && sensitive && !writeOnly ? 'withheld' : value,
  );
  const known = Object.entries(withheld).filter(([name]) => !/_wo(_version)?$|^renamed_from$/.test(name));
  return declare(stackType, Object.fromEntries(known));
}

/** A declaration's counterpart in the catalog. */
export interface Twin {
  /** Absent for a setting. */
  readonly object?: LiveObject;
  /** Absent where its stored SQL cannot be read. */
  readonly definition?: DeclaredResources;
  /** It is as declared, and so are all its parts. */
  readonly equal: boolean;
}

/** Nothing if it is gone, or if its name now belongs to something that this type cannot stand for. */
export function twinOf(
  type: ResourceDescription,
  declaration: DeclaredResources,
  catalog: Catalog,
): Twin | undefined {
  const observed = observe({ resources: declaration }, catalog);
  const [main, ...parts] = observed.map(({ live }) => live);
  if (!main) return undefined;
  if (main.kind === 'unreadable') return { object: main, equal: true };
  if (!type.accepts(main)) return undefined;
  const liveParts = parts.flatMap((part) => (part && part.kind !== 'unreadable' ? [part] : []));
  return {
    object: isSetting(main) ? undefined : main,
    definition: [isSetting(main) ? main : definitionOf(main), ...liveParts],
    equal: observed.every(({ live, differences }) => live && differences.length === 0),
  };
}
