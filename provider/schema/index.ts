import { SESSION_DATA_SOURCES } from './data-sources';
import type { DataSourceDescription } from './description';
import { CATALOG_DATA_SOURCES } from './listings';

export * from './description';
export { RESOURCES, declarationOf, descriptionOf, resourceOfType } from './lookup';
export {
  type ProviderSettings,
  declaredBy,
  providerBlock,
  providerSettings,
  stackTarget,
} from './provider-block';
export { formatProblem, holdsUnknown } from './validate';
export { defaultOf, fromOfficialState, mapAttributes, withDefaults } from './values';

export const DATA_SOURCES: readonly DataSourceDescription[] = [
  ...CATALOG_DATA_SOURCES,
  ...SESSION_DATA_SOURCES,
];
