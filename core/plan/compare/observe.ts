import type { Catalog } from '../../catalog/catalog';
import type { LiveObject } from '../../catalog/live';
import { addressOf, isSetting, type Project, type Resource, type Setting } from '../../model';
import { align } from '../align/align';
import { attachmentDifferences } from '../steps/attachments';
import { shown } from './changes';
import { Context, type Desired } from '../context';
import { compare } from '../kinds';
import type { Difference, Scope } from '../plan-types';
import { resolve } from '../resolve/resolve';
import { liveSettings, sameValue, valueOf } from '../steps/settings';
import { withInputsMoved } from '../dependents/in-transit';

export interface Observation {
  readonly resource: Resource;
  /** What the resource is on the server, perhaps under another name or in another form. Absent if it is not there. */
  readonly live?: LiveObject | Setting;
  /** The differences that a plan would act on. */
  readonly differences: readonly Difference[];
}

/** Finds each resource of a project in the catalog, as the planner would, without planning anything. */
export function observe(
  project: Project,
  catalog: Catalog,
  { declared }: Pick<Scope, 'declared'> = {},
): Observation[] {
  // With nothing selected, nothing is restated as its own successor.
  const context = new Context(catalog, { declared, select: () => false });
  const { declarations } = align(resolve(project, context), context);
  const aligned = new Map(declarations.map(({ written, resource }) => [written, resource]));
  const folded = (resource: Resource): Desired | undefined =>
    resource.kind === 'export'
      ? { ...resource, source: catalog.export(resource.name)?.source ?? resource.source }
      : undefined;

  return project.resources.map((resource): Observation => {
    const wanted = aligned.get(resource) ?? folded(resource);
    if (!wanted) return { resource, differences: [] };
    if (isSetting(wanted)) {
      const [live] = liveSettings(wanted, catalog);
      const differs = live && !sameValue(wanted, live);
      return {
        resource,
        live,
        differences: differs ? [{ property: 'value', live: valueOf(live), declared: valueOf(wanted) }] : [],
      };
    }
    const live =
      (wanted.kind === 'export' ? catalog.export(wanted.name) : undefined) ?? catalog.find(addressOf(wanted));
    if (!live || live.kind === 'unreadable') return { resource, live, differences: [] };
    const mismatches = compare({ ...wanted, primary: undefined }, withInputsMoved(live, catalog), catalog);
    return {
      resource,
      live,
      differences: [...mismatches.map(shown), ...attachmentDifferences(wanted, live, catalog)],
    };
  });
}
