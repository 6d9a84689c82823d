import { isDeepStrictEqual } from 'node:util';
import type { Catalog } from '../../core';
import {
  type DeclaredResources,
  mapAttributes,
  type ResourceDescription,
  UNKNOWN,
  type Values,
  withDefaults,
} from '../schema';
import { findOption, textOf } from '../schema/options';
import { mapValues } from '../schema/values';
import type { ResourceContext } from './context';
import type { Twin } from './declarations';
import { idOf } from './ids';

const NAME_ATTRIBUTES = ['name', 'schema_name', 'database_name'];

/** What the plan knows of a change that is going to happen. */
export interface PlannedChange {
  /** Absent while some of the configuration is unknown. */
  readonly declaration?: DeclaredResources;
  readonly sendsSql: boolean;
}

/** The configuration with its defaults, and with computed attributes known wherever they can be. */
export function plannedValues(
  type: ResourceDescription,
  prior: Values | null,
  config: Values,
  outlook: PlannedChange,
): Values {
  const { attributes } = type.block;
  const given = mapAttributes(type.block, withDefaults(type.block, config), ({ writeOnly }, value) =>
    writeOnly ? null : value,
  );
  const derived = outlook.declaration && type.fromModel(outlook.declaration);
  const keepsName = prior && NAME_ATTRIBUTES.every((name) => !given[name] || given[name] === prior[name]);
  const movesCluster = given.cluster_name !== null && given.cluster_name !== prior?.cluster_name;
  const namesUnknown = !derived && !keepsName;

  const planned = mapValues(given, (value, name) => {
    const attribute = attributes[name];
    if (value !== null || !attribute?.computed) return value;
    if (!prior) return attribute.optional ? UNKNOWN : (derived?.[name] ?? UNKNOWN);
    if (name === 'id' || name === 'region') return prior[name] ?? null;
    if (name === 'create_sql') return outlook.sendsSql ? UNKNOWN : (prior[name] ?? null);
    if (attribute.optional) return prior[name] ?? null;
    const stale =
      name === 'qualified_sql_name'
        ? namesUnknown
        : (name === 'url' && !keepsName) || (name === 'size' && movesCluster);
    return stale ? UNKNOWN : (derived?.[name] ?? prior[name] ?? null);
  });
  return outlook.sendsSql && isDeepStrictEqual(planned, prior) ? { ...planned, in_sync: UNKNOWN } : planned;
}

/** Fills in what only the server knows. An `id` is given once, and then stays whatever the catalog's ids do. */
export async function withComputed(
  type: ResourceDescription,
  values: Values,
  { object, definition }: Twin,
  catalog: Catalog,
  { connection, region, catalogIds }: ResourceContext,
): Promise<Values> {
  const live: Values = {
    ...(definition && type.fromModel(definition)),
    ...(object && (await type.details?.(connection.query, object.id))),
    create_sql: object?.createSql ?? null,
    in_sync: true,
    ...(object && 'cluster' in object && { size: sizeOf(object.cluster, catalog) }),
  };
  const filled = mapValues(values, (value, name) => {
    const { computed, optional } = type.block.attributes[name] ?? {};
    const known = value === UNKNOWN ? null : value;
    if (computed && !optional) return live[name] ?? known;
    return value === UNKNOWN ? (live[name] ?? null) : value;
  });
  const id = filled.id ?? `${region}:${idOf(object ?? definition?.[0], catalog)}`;
  if (typeof id === 'string' && object?.name.length === 3) catalogIds.set(id, object.id);
  return { ...filled, id, region: filled.region ?? region };
}

function sizeOf(cluster: string | undefined, catalog: Catalog): string | null {
  const live = catalog.find({ namespace: 'cluster', name: [cluster ?? ''] });
  return (live?.kind === 'cluster' ? textOf(findOption(live.options, 'SIZE')) : undefined) ?? null;
}
