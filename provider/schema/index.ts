import type { DataSourceDescription, ResourceDescription } from './description';
import * as namespaces from './kinds/namespaces';

export * from './description';
export { PROVIDER_SOURCE, type ProviderSettings, declaredBy, providerBlock, providerSettings } from './provider-block';
export { formatProblem, holdsUnknown } from './validate';
export { defaultOf, fromOfficialState, mapAttributes, withDefaults } from './values';

export const RESOURCES: readonly ResourceDescription[] = [namespaces.database, namespaces.schema];

export const DATA_SOURCES: readonly DataSourceDescription[] = [];
