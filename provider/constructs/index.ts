export { type DataSourceOptions, Listing, MaterializeDataSource } from './data-source';
export * from './data-sources';
export { SourceTable, type SourceTableProps, Subsource, type SubsourceProps } from './exports';
export * from './kinds';
export { ModelRun, type ModelRunProps } from './model-run';
export type { Named, Reference, ResourceOptions } from './prop-types';
export { MaterializeProvider, type MaterializeProviderProps } from './provider';
export { MaterializeResource } from './resource';
export { Secret, type SecretProps } from './secrets';
export {
  KafkaSource,
  LoadGeneratorSource,
  MySqlSource,
  PostgresSource,
  Source,
  SqlServerSource,
} from './sources';
export { WebhookSource, WebhookTable } from './webhooks';
