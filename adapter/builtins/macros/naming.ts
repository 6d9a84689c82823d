import type { Macros } from './definitions';

export const NAMING: Macros = {
  'generate_database_name(custom_database_name=none, node=none)':
    '{{ target.database if custom_database_name is none else custom_database_name }}',
  'generate_schema_name(custom_schema_name=none, node=none)': `
    {{- target.schema }}{{ '_' ~ custom_schema_name | trim if custom_schema_name is not none }}
    {{- '_dbt_deploy' if var('deploy', false) }}`,
  'generate_alias_name(custom_alias_name=none, node=none)': `
    {{- custom_alias_name | trim if custom_alias_name else node.name ~ ('_v' ~ node.version | replace('.', '_') if node.version) }}`,
  'generate_latest_version_pointer_alias(custom_alias_name=none, node=none)':
    '{{ (custom_alias_name or node.name) | trim }}',
};

export const PLAIN_NAMING: Macros = {
  'generate_schema_name_for_env(custom_schema_name, node)':
    "{{ custom_schema_name | trim if target.name == 'prod' and custom_schema_name is not none else target.schema }}",
  'generate_cluster_name(custom_cluster_name)': `
    {%- if not custom_cluster_name and var('deploy', false) %}
      {{- exceptions.raise_compiler_error("A deployment needs a cluster. Set 'cluster' in the profile or in the model's config.") }}
    {%- endif %}{{ custom_cluster_name or '' }}`,
  'generate_deploy_cluster_name(custom_cluster_name)': '{{ custom_cluster_name }}_dbt_deploy',
};
