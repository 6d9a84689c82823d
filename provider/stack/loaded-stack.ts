import { resolve } from 'node:path';
import type { Catalog } from '../../core/catalog/catalog';
import { ProjectError } from '../../core/errors';
import type { Project } from '../../core/model';
import {
  type ProviderSettings,
  type ResourceDescription,
  type Values,
  declaredBy,
  formatProblem,
  providerSettings,
  resourceOfType,
  withDefaults,
} from '../schema';
import { comparedAmong, type Ignored, liveValues } from './ignored';
import type { State } from './state';

export interface LoadedStack {
  readonly project: Project;
  /** Where `ignore_changes` matters: the project with those attributes as the server has them. */
  readonly projectOn?: (catalog: Catalog) => Project;
  /** The aliases of the provider blocks whose resources are not loaded. */
  readonly otherAliases: readonly string[];
  /** `project_dir` is absolute. */
  readonly settings: ProviderSettings;
  /** Whether Terraform tracks resources of this provider. A remote backend that cannot be asked is taken to. */
  readonly hasState: boolean;
  /** Of a cdktf stack, where it is in a local file. */
  readonly state?: State;
  /** The addresses of what only Terraform applies: other providers' resources, and model runs. */
  readonly others: readonly string[];
}

/** A resource of this provider, with every value known. */
export interface Configured {
  readonly type: string;
  readonly origin: string;
  readonly values: Values;
  readonly ignored: Ignored;
}

export interface Evaluated {
  readonly provider: Values;
  readonly resources: readonly Configured[];
  readonly otherAliases: readonly string[];
  readonly others: readonly string[];
}

export const isOurs = (type: string): boolean =>
  type.startsWith('materialize_') && resourceOfType(type) !== undefined;

/** `base` is the folder that Terraform would run in. */
export function assemble(
  { provider, resources, others, otherAliases }: Evaluated,
  base: string,
  hasState: boolean,
): LoadedStack {
  const settings = providerSettings(provider);
  const described = resources.flatMap((resource) => {
    const description = resourceOfType(resource.type);
    return description
      ? [{ ...resource, description, ignored: comparedAmong(resource.ignored, description) }]
      : [];
  });
  const problems = described.flatMap(({ description, origin, values }) =>
    description.validate(values).map((problem) => `${origin}: ${formatProblem(problem)}`),
  );
  if (problems.length > 0) throw new ProjectError(problems);
  const { exportsOf } = declaredBy(settings);
  const projectOn = (catalog?: Catalog): Project => ({
    resources: described.flatMap(({ description, origin, values, ignored }) => {
      const declaration = description.toModel(values, { origin, exportsOf });
      if (!catalog || ignored.length === 0) return declaration;
      const live = liveValues(ignored, description, declaration, catalog);
      return description.toModel({ ...values, ...live }, { origin, exportsOf });
    }),
  });
  return {
    project: projectOn(),
    projectOn: described.some(({ ignored }) => ignored.length > 0) ? projectOn : undefined,
    otherAliases,
    settings: { ...settings, project_dir: resolve(base, settings.project_dir ?? '.') },
    hasState,
    others,
  };
}

/** A configuration with the computed attributes that follow from it alone, such as `qualified_sql_name`. */
export function withDerived(description: ResourceDescription, config: Values): Values {
  const values = withDefaults(description.block, config);
  if (description.validate(config).length > 0) return values;
  const derived = description.fromModel(description.toModel(config));
  const computed = Object.entries(description.block.attributes).filter(
    ([name, { computed }]) => computed && values[name] === null,
  );
  return { ...values, ...Object.fromEntries(computed.map(([name]) => [name, derived[name] ?? null])) };
}
