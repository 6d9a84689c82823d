import type { DataSourceDescription, Values } from '../schema';
import { mapValues } from '../schema/values';
import type { ResourceContext } from './context';
import { splitId } from './ids';
import { checkRegion } from './region';

export async function readDataSource(
  type: DataSourceDescription,
  config: Values,
  context: ResourceContext,
): Promise<Values> {
  const { region, connection, catalogIds } = context;
  checkRegion(config.region, region);
  // A filter such as `source_id` is usually given a resource's `id`, which does not follow the catalog's.
  const filters = mapValues(config, (value, name) =>
    name.endsWith('_id') && typeof value === 'string' ? (catalogIds.get(value) ?? splitId(value).id) : value,
  );
  const state = await type.read(filters, connection.query);
  return {
    ...mapValues(state, (value, name) => config[name] ?? value),
    id: `${region}:${type.type}`,
    region: config.region ?? region,
  };
}
