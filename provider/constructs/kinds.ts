import * as kinds from '../schema/kinds';
import { constructFor } from './resource';

export class Database extends constructFor(kinds.database) {}
export class Schema extends constructFor(kinds.schema) {}
export class Cluster extends constructFor(kinds.cluster) {}
export class ClusterReplica extends constructFor(kinds.clusterReplica) {}
export class NetworkPolicy extends constructFor(kinds.networkPolicy) {}

export class Table extends constructFor(kinds.table) {}
export class View extends constructFor(kinds.view) {}
export class MaterializedView extends constructFor(kinds.materializedView) {}
export class Index extends constructFor(kinds.index) {}
export class Type extends constructFor(kinds.userType) {}
export class ColumnComment extends constructFor(kinds.columnComment) {}
export class KafkaSink extends constructFor(kinds.kafkaSink) {}
export class IcebergSink extends constructFor(kinds.icebergSink) {}
export class MetricSink extends constructFor(kinds.metricSink) {}

export class AwsConnection extends constructFor(kinds.awsAccountConnection) {}
export class GcpConnection extends constructFor(kinds.gcpConnection) {}
export class GlueSchemaRegistryConnection extends constructFor(kinds.glueRegistryConnection) {}
export class IcebergCatalogConnection extends constructFor(kinds.icebergCatalogConnection) {}
export class KafkaConnection extends constructFor(kinds.kafkaConnection) {}
export class MySqlConnection extends constructFor(kinds.mysqlConnection) {}
export class PostgresConnection extends constructFor(kinds.postgresConnection) {}
export class PrivateLinkConnection extends constructFor(kinds.privateLinkConnection) {}
export class SchemaRegistryConnection extends constructFor(kinds.schemaRegistryConnection) {}
export class SqlServerConnection extends constructFor(kinds.sqlServerConnection) {}
export class SshTunnelConnection extends constructFor(kinds.sshTunnelConnection) {}

export class Role extends constructFor(kinds.role) {}
export class RoleGrant extends constructFor(kinds.roleGrant) {}
export class RoleParameter extends constructFor(kinds.roleParameter) {}
export class SystemParameter extends constructFor(kinds.systemParameter) {}
export class SystemGrant extends constructFor(kinds.systemGrant) {}

export class ClusterGrant extends constructFor(kinds.clusterGrant) {}
export class ConnectionGrant extends constructFor(kinds.connectionGrant) {}
export class DatabaseGrant extends constructFor(kinds.databaseGrant) {}
export class MaterializedViewGrant extends constructFor(kinds.materializedViewGrant) {}
export class SchemaGrant extends constructFor(kinds.schemaGrant) {}
export class SecretGrant extends constructFor(kinds.secretGrant) {}
export class SourceGrant extends constructFor(kinds.sourceGrant) {}
export class TableGrant extends constructFor(kinds.tableGrant) {}
export class TypeGrant extends constructFor(kinds.typeGrant) {}
export class ViewGrant extends constructFor(kinds.viewGrant) {}

export class ClusterDefaultPrivilege extends constructFor(kinds.clusterDefaultPrivilege) {}
export class ConnectionDefaultPrivilege extends constructFor(kinds.connectionDefaultPrivilege) {}
export class DatabaseDefaultPrivilege extends constructFor(kinds.databaseDefaultPrivilege) {}
export class SchemaDefaultPrivilege extends constructFor(kinds.schemaDefaultPrivilege) {}
export class SecretDefaultPrivilege extends constructFor(kinds.secretDefaultPrivilege) {}
export class TableDefaultPrivilege extends constructFor(kinds.tableDefaultPrivilege) {}
export class TypeDefaultPrivilege extends constructFor(kinds.typeDefaultPrivilege) {}
