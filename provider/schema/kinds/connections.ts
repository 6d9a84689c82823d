import { detailsFrom } from '../details';
import {
  choice,
  computed,
  extra,
  identifier,
  option,
  port,
  sensitive,
  text,
  texts,
  withDefault,
} from '../fields';
import { reference, secretReference } from '../names';
import { textOrSecret } from '../options';
import { needs } from '../rules';
import { ROUTE, TLS, connection, password } from './connection';

const host = option('HOST', text('The host name.'));

const database = option('DATABASE', text('The upstream database.'));

const LOGIN = { user: option('USER', textOrSecret('The user to log in as.')), password };

const awsConnection = option(
  'AWS CONNECTION',
  reference('An AWS connection to authenticate with.'),
).optional();

export const postgresConnection = connection({
  type: 'postgres',
  connectionType: 'POSTGRES',
  summary: 'A connection to a Postgres database.',
  attributes: {
    host,
    port: option('PORT', withDefault(port('The port.'), 5432)),
    database,
    ...LOGIN,
    ssl_mode: option('SSL MODE', text('`disable`, `require`, `verify_ca` or `verify_full`.')).optional(),
    ...TLS,
    ...ROUTE,
  },
});

export const mysqlConnection = connection({
  type: 'mysql',
  connectionType: 'MYSQL',
  summary: 'A connection to a MySQL server.',
  attributes: {
    host,
    port: option('PORT', withDefault(port('The port.'), 3306)),
    ...LOGIN,
    aws_connection: extra(awsConnection),
    ssl_mode: option(
      'SSL MODE',
      choice(
        ['disabled', 'required', 'verify-ca', 'verify-identity', 'verify_ca', 'verify_identity'],
        'How to use TLS.',
      ),
    ).optional(),
    ...TLS,
    ...ROUTE,
  },
});

export const sqlServerConnection = connection({
  type: 'sqlserver',
  connectionType: 'SQL SERVER',
  summary: 'A connection to a SQL Server database.',
  attributes: {
    host,
    port: option('PORT', withDefault(port('The port.'), 1433)),
    database,
    ...LOGIN,
    ssl_mode: option(
      'SSL MODE',
      choice(['disabled', 'required', 'verify', 'verify-ca', 'verify_ca'], 'How to use TLS.'),
    ).optional(),
    ssl_certificate_authority: TLS.ssl_certificate_authority,
    ...ROUTE,
  },
});

export const schemaRegistryConnection = connection({
  type: 'confluent_schema_registry',
  connectionType: 'CONFLUENT SCHEMA REGISTRY',
  summary: 'A connection to a Confluent schema registry.',
  attributes: {
    url: option('URL', text("The registry's URL.")),
    username: option('USER', textOrSecret('The user to log in as.')).optional(),
    password,
    ...TLS,
    ...ROUTE,
  },
});

export const glueRegistryConnection = connection({
  type: 'aws_glue_schema_registry',
  connectionType: 'AWS GLUE SCHEMA REGISTRY',
  summary: 'A connection to an AWS Glue schema registry. The official provider has no such resource.',
  attributes: {
    aws_connection: option('AWS CONNECTION', reference('The AWS connection to authenticate with.')),
    registry: option('REGISTRY', identifier('The name of the registry.')),
  },
});

export const gcpConnection = connection({
  type: 'gcp',
  connectionType: 'GCP',
  summary: 'Credentials for Google Cloud. The official provider has no such resource.',
  attributes: {
    service_account_key: option(
      'SERVICE ACCOUNT KEY',
      secretReference("The secret that holds the service account's key, as JSON."),
    ),
  },
});

export const sshTunnelConnection = connection({
  type: 'ssh_tunnel',
  connectionType: 'SSH TUNNEL',
  summary: 'An SSH bastion that other connections go through. Authorize its public keys there.',
  attributes: {
    host,
    port: option('PORT', port('The port.')),
    user: option('USER', text('The user to log in as.')),
    public_key_1: computed(text('The first public key.')),
    public_key_2: computed(text('The second public key.')),
  },
  details: detailsFrom('mz_catalog.mz_ssh_tunnel_connections', 'public_key_1', 'public_key_2'),
});

export const awsAccountConnection = connection({
  type: 'aws',
  connectionType: 'AWS',
  summary: 'Credentials for AWS: keys, or a role to assume.',
  attributes: {
    endpoint: option('ENDPOINT', text("An endpoint other than AWS's own.")).optional(),
    aws_region: option('REGION', text('The AWS region.')).optional(),
    access_key_id: option('ACCESS KEY ID', textOrSecret('The access key id.')).optional(),
    secret_access_key: option(
      'SECRET ACCESS KEY',
      secretReference('The secret that holds the key.'),
    ).optional(),
    session_token: option(
      'SESSION TOKEN',
      textOrSecret('The session token of that key.'),
      'sensitive',
    ).optional(),
    assume_role_arn: option('ASSUME ROLE ARN', text('The role to assume.')).optional(),
    assume_role_session_name: option(
      'ASSUME ROLE SESSION NAME',
      text('The session name to assume it with.'),
    ).optional(),
    external_id: computed(text("The external id for the role's trust policy.")),
  },
  rules: [needs('assume_role_session_name', 'assume_role_arn')],
  details: detailsFrom('mz_internal.mz_aws_connections', 'external_id'),
});

export const privateLinkConnection = connection({
  type: 'aws_privatelink',
  connectionType: 'AWS PRIVATELINK',
  summary: 'An AWS PrivateLink endpoint service that other connections go through.',
  attributes: {
    service_name: option('SERVICE NAME', text('The name of the endpoint service.')),
    availability_zones: option('AVAILABILITY ZONES', texts('The ids of the zones that it is in.')),
    principal: computed(sensitive(text('The AWS principal to allow on the service.'))),
  },
  details: detailsFrom('mz_catalog.mz_aws_privatelink_connections', 'principal'),
});

export const icebergCatalogConnection = connection({
  type: 'iceberg_catalog',
  connectionType: 'ICEBERG CATALOG',
  summary: 'A connection to an Iceberg catalog.',
  attributes: {
    catalog_type: option('CATALOG TYPE', text('`s3tablesrest` or `rest`.')),
    url: option('URL', text("The catalog's URL.")),
    warehouse: option('WAREHOUSE', text('The warehouse, such as the ARN of a table bucket.')).optional(),
    aws_connection: awsConnection,
    gcp_connection: extra(
      option('GCP CONNECTION', reference('A GCP connection to authenticate with.')),
    ).optional(),
    credential: extra(
      option('CREDENTIAL', textOrSecret('The OAuth credential of a REST catalog.'), 'sensitive'),
    ).optional(),
    scope: extra(option('SCOPE', text('The OAuth scope of a REST catalog.'))).optional(),
  },
});
