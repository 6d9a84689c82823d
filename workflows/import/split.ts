import { formatName, isObject, itemKey, type Resource, subjectOf } from '../../core';
import { type LeftOut, leftOut } from '../../core/emit';
import { MODEL_KINDS } from '../project/ownership';

/** What a dbt project takes when a stack has the rest: views and sinks, with their indexes, grants and comments. */
export function modelsAmong(resources: readonly Resource[]): Resource[] {
  const models = new Set(resources.filter(isModel).map(({ name }) => itemKey(name)));
  return resources.filter((resource) => {
    if (isObject(resource) && resource.name.length < 3) return false;
    const subject = isObject(resource) ? resource : subjectOf(resource);
    const name = resource.kind === 'index' ? resource.on : subject?.name;
    return name !== undefined && models.has(itemKey(name));
  });
}

/** What the stack takes: all but the models, and of those, any that dbt could not hold. */
export function restOf(
  resources: readonly Resource[],
  models: readonly Resource[],
  misfits: readonly LeftOut[],
): Resource[] {
  const refused = new Set(misfits.map(({ what }) => what));
  const taken = new Set(models.filter((resource) => !refused.has(leftOut(resource, '').what)));
  return resources.filter((resource) => !taken.has(resource));
}

export function modelNamesIn(resources: readonly Resource[]): string[] {
  return resources.filter(isModel).map(({ name }) => formatName(name));
}

function isModel(resource: Resource): resource is Extract<Resource, { kind: (typeof MODEL_KINDS)[number] }> {
  return MODEL_KINDS.some((kind) => kind === resource.kind);
}
