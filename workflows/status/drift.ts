import { groupBy } from '../../core/collections';
import { formatName, isSetting, keyOf, type Project, type Resource } from '../../core/model';
import type { Difference, Plan, Scope, Step } from '../../core/plan/plan-types';
import { isScratchStep } from '../../core/plan/scratch';
import type { Catalog } from '../../core/catalog/catalog';
import { UnreadableError } from '../../core/plan/compare/changes';
import { plan } from '../../core/plan/plan';

/** One way in which the server is not the project. `stray` is an object that the project does not declare. */
export interface Drift {
  readonly name: string;
  readonly drift: 'missing' | 'differs' | 'stray';
  readonly differences: readonly Difference[];
}

export function findDrift(project: Project, catalog: Catalog, scope: Scope = {}): Drift[] {
  try {
    return driftOf(plan(project, catalog, scope));
  } catch (error) {
    if (!(error instanceof UnreadableError)) throw error;
    const keys = new Set(error.objects.map(keyOf));
    const select = (resource: Resource): boolean =>
      (isSetting(resource) || !keys.has(keyOf(resource))) && (scope.select?.(resource) ?? true);
    const unreadable = error.objects.map(({ name, reason }): Drift => ({
      name: formatName(name),
      drift: 'differs',
      differences: [{ property: 'stored SQL', live: `cannot be read: ${reason}` }],
    }));
    return [...unreadable, ...driftOf(plan(project, catalog, { ...scope, select }))];
  }
}

/** A plan also has steps for readers that are rebuilt as they stand, which have not drifted. */
function driftOf({ steps, notes }: Plan): Drift[] {
  const causes = steps.filter((step) => isCause(step) && !isScratchStep(step));
  const planned = [...groupBy(causes, ({ name }) => name)].map(([name, own]): Drift => {
    const isMissing = own.some((step) => step.action === 'create' && !isSetting(step));
    return isMissing
      ? { name, drift: 'missing', differences: [] }
      : { name, drift: 'differs', differences: own.flatMap(({ differences = [] }) => differences) };
  });
  const strays = notes.filter(({ code }) => code === 'stray');
  return [
    ...planned,
    ...strays.map(({ object }): Drift => ({ name: object, drift: 'stray', differences: [] })),
  ];
}

function isCause({ action, differences = [] }: Step): boolean {
  return action === 'create' || action === 'alter' || (action === 'replace' && differences.length > 0);
}
