export * from './catalog/catalog';
export * from './catalog/live';
export type { CatalogRows } from './catalog/rows';
export * from './client/session';
export * from './client/target';
export * from './errors';
export * from './model';
export * from './plan/plan-types';
