import type { Construct } from 'constructs';
import { type DataSourceOptions, Listing, MaterializeDataSource } from './data-source';
import type { Named } from './prop-types';
import type { Arguments } from './resource';

interface InDatabase {
  readonly database?: Named | string;
}

interface InSchema extends InDatabase {
  readonly schema?: Named | string;
}

type Own = 'id' | 'name';
type Placed = Own | 'schema_name' | 'database_name';
type Running = Placed | 'type' | 'size' | 'envelope_type' | 'connection_name' | 'cluster_name';

function listing<Field extends string, Filters = object>(
  type: string,
  list = `${type}s`,
): new (scope: Construct, id: string, ...props: Arguments<Filters & DataSourceOptions>) => Listing<Field> {
  return class extends Listing<Field> {
    constructor(scope: Construct, id: string, props: object = {}) {
      super(scope, id, type, list, props);
    }
  };
}

export class DataDatabases extends listing<Own>('database') {}
export class DataSchemas extends listing<Own | 'database_name', InDatabase>('schema') {}
export class DataRoles extends listing<Own, { readonly likePattern?: string }>('role') {}
export class DataClusters extends listing<Own | 'managed' | 'size' | 'replication_factor' | 'disk'>(
  'cluster',
) {}
export class DataClusterReplicas extends listing<Own | 'cluster' | 'size' | 'availability_zone' | 'disk'>(
  'cluster_replica',
) {}
export class DataNetworkPolicies extends listing<Own | 'comment'>('network_policy', 'network_policies') {}

export class DataSecrets extends listing<Placed, InSchema>('secret') {}
export class DataConnections extends listing<Placed | 'type', InSchema & { readonly connectionId?: string }>(
  'connection',
) {}
export class DataSources extends listing<Running, InSchema>('source') {}
export class DataSinks extends listing<Running, InSchema>('sink') {}
export class DataTables extends listing<Placed, InSchema>('table') {}
export class DataViews extends listing<Placed, InSchema>('view') {}
export class DataMaterializedViews extends listing<Placed, InSchema>('materialized_view') {}
export class DataTypes extends listing<Placed | 'category', InSchema>('type') {}
export class DataIndexes extends listing<Own | 'obj_name' | 'obj_schema' | 'obj_database', InSchema>(
  'index',
  'indexes',
) {}
export class DataSourceTables extends listing<
  Placed | 'source_type' | 'upstream_name' | 'upstream_schema_name' | 'comment' | 'owner_name',
  InSchema
>('source_table', 'tables') {}
export class DataSourceReferences extends listing<
  | 'namespace'
  | 'name'
  | 'updated_at'
  | 'source_name'
  | 'source_schema_name'
  | 'source_database_name'
  | 'source_type',
  { readonly sourceId: string }
>('source_reference', 'references') {}
export class DataSystemParameters extends listing<
  'name' | 'setting' | 'description',
  { readonly name?: string }
>('system_parameter', 'parameters') {}

export class DataCurrentCluster extends MaterializeDataSource {
  constructor(scope: Construct, id: string, props: DataSourceOptions = {}) {
    super(scope, id, 'current_cluster', props);
  }

  get name(): string {
    return this.getStringAttribute('name');
  }
}

export class DataCurrentDatabase extends MaterializeDataSource {
  constructor(scope: Construct, id: string, props: DataSourceOptions = {}) {
    super(scope, id, 'current_database', props);
  }

  get name(): string {
    return this.getStringAttribute('name');
  }
}

export class DataEgressIps extends MaterializeDataSource {
  constructor(scope: Construct, id: string, props: DataSourceOptions = {}) {
    super(scope, id, 'egress_ips', props);
  }

  get addresses(): string[] {
    return this.getListAttribute('egress_ips');
  }
}
