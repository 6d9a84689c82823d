import { fromPlain, type Value } from '../jinja';
import { type Config, layersAlong, mergeConfigs } from '../project/config';
import type { Graph } from '../project/graph';
import type { LoadedProject } from '../project/load';
import type { Node } from '../project/nodes';
import { nodeData } from './node-data';

/** A node as templates see it, which is with a few fields that dbt's manifest has no place for. */
export function templateData(node: Node, graph: Graph): Config {
  return Object.assign(
    nodeData(node, graph),
    'configCalls' in node && { config_call_dict: node.configCalls, unrendered_config_call_dict: {} },
    ['model', 'seed', 'snapshot'].includes(node.resourceType) && { defer_relation: null },
    node.resourceType === 'model' && { batch: null },
  );
}

/** `model`. Unlike in `graph`, dbt leaves out the fields that are None, so they print as nothing. */
export function modelValue(data: Config): Value {
  const pruned = (fields: Config): Config =>
    Object.fromEntries(Object.entries(fields).filter(([, value]) => value !== null));
  const columns = Object.entries(data.columns ?? {}).map(
    ([name, column]) => [name, pruned(column as Config)] as const,
  );
  return fromPlain({
    ...pruned(data),
    config: pruned(data.config as Config),
    columns: Object.fromEntries(columns),
  });
}

const SECTIONS: Partial<Record<Node['resourceType'], string>> = {
  source: 'sources',
  exposure: 'exposures',
  unit_test: 'unit_tests',
  metric: 'metrics',
  semantic_model: 'semantic_models',
  saved_query: 'saved_queries',
};

export const SECTION_NAMES = ['nodes', 'groups', 'functions', ...Object.values(SECTIONS)];

/** Every node by id, in the sections that dbt sorts them into. */
export function graphData(
  { graph, groups }: LoadedProject,
  dataOf = (node: Node) => templateData(node, graph),
): Record<string, Record<string, Config>> {
  const sections = Object.fromEntries(
    SECTION_NAMES.map((name): [string, Record<string, Config>] => [name, {}]),
  );
  for (const node of graph.declared)
    (sections[SECTIONS[node.resourceType] ?? 'nodes'] ??= {})[node.id] = dataOf(node);
  const groupData: Record<string, Config> = {};
  sections.groups = groupData;
  for (const { file, value } of groups) {
    const unique_id = `group.${file.package.name}.${value.name}`;
    groupData[unique_id] = {
      ...value,
      ...{
        resource_type: 'group',
        unique_id,
        package_name: file.package.name,
        path: file.path,
        original_file_path: file.file,
      },
      description: value.description ?? null,
      config: {
        meta: mergeConfigs([
          { meta: {} },
          ...layersAlong(file.package.settings.models, [file.package.name]),
          value.config,
        ]).meta,
      },
    };
  }
  return sections;
}
