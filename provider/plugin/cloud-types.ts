import type { Schema } from './protocol/messages';

/**
 * The official provider's cloud-account types, with their arguments. Terraform asks a provider only about the types
 * and arguments in its schema, so they are listed there in order to be refused with advice.
 */
const RESOURCES = {
  app_password: 'name roles type user',
  region: 'region_id',
  scim_config: 'connection_name source',
  scim_group: 'name description',
  scim_group_roles: 'group_id roles',
  scim_group_users: 'group_id users',
  sso_config: 'enabled oidc_client_id oidc_secret public_certificate sign_request sso_endpoint type',
  sso_default_roles: 'roles sso_config_id',
  sso_domain: 'domain sso_config_id',
  sso_group_mapping: 'group roles sso_config_id',
  user: 'email roles send_activation_email',
};

const DATA_SOURCES = { region: '', scim_configs: '', scim_groups: '', sso_config: '', user: 'email' };

export const CLOUD_ADVICE =
  'Cloud-account resources and data sources stay with the provider MaterializeInc/materialize. To use both ' +
  'providers, see "Beside the official provider" in docs/terraform.md.';

export const CLOUD_RESOURCE_SCHEMAS = schemasOf(RESOURCES);

export const CLOUD_DATA_SOURCE_SCHEMAS = schemasOf(DATA_SOURCES);

function schemasOf(types: Readonly<Record<string, string>>): Record<string, Schema> {
  const schemas = Object.entries(types).map(([type, names]): [string, Schema] => {
    const attributes = (names.match(/\w+/g) ?? []).map((name) => ({
      name,
      type: Buffer.from('"dynamic"'),
      description: '',
      required: false,
      optional: true,
      computed: false,
      sensitive: false,
      writeOnly: false,
    }));
    return [
      `materialize_${type}`,
      { version: 0, block: { description: CLOUD_ADVICE, attributes, blockTypes: [] } },
    ];
  });
  return Object.fromEntries(schemas);
}
