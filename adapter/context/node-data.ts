import { createHash } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { fromPlain } from '../jinja';
import type { Value } from '../jinja';
import { hookMappings, isRecord, layersAlong, mergeConfigs } from '../project/config';
import type { Config } from '../project/config';
import type { Graph } from '../project/graph';
import type { LoadedProject } from '../project/load';
import { isEphemeral, isPython } from '../project/nodes';
import type { Node, Seed, TemplatedNode } from '../project/nodes';
import type { Configured, Draft } from '../project/parse-node';
import type { Fixture } from '../project/property-schemas';
import { columnsData, constraintData, primaryKeyOf } from './column-data';
import { Relation } from './relation';

type Named = Draft & Pick<Configured, 'packageName' | 'config'>;

function commonData(node: Named): Config {
  const { config } = node;
  const hooks = 'pre-hook' in config && {
    'pre-hook': hookMappings(config['pre-hook']),
    'post-hook': hookMappings(config['post-hook']),
  };
  return {
    resource_type: node.resourceType,
    unique_id: node.id,
    name: node.name,
    package_name: node.packageName,
    fqn: node.fqn,
    path: node.path,
    original_file_path: node.file,
    config: { ...config, ...hooks },
  };
}

/** A node in dbt's words, as far as it is known before it has a name: what the naming macros see. */
export function draftData(node: Named & Pick<Configured, 'tags'>): Config {
  const { meta, group = null, access, docs = { show: true, node_color: null } } = node.config;
  return {
    ...commonData(node),
    ...{ tags: node.tags, meta, group, docs, description: '', columns: {} },
    ...(node.resourceType === 'model' && {
      access,
      version: node.version ?? null,
      latest_version: node.latestVersion ?? null,
    }),
  };
}

/** A node in dbt's words: what templates see as `model` and in `graph`, and what manifest.json holds. */
export function nodeData(node: Node, graph: Graph): Config {
  const data: Record<string, unknown> = {};
  // A manifest has thousands of these, and spreading so many keys is several times as slow.
  for (const part of [commonData(node), { created_at: LOADED_AT }, particularsOf(node, graph), node.details])
    for (const key in part) data[key] = part[key] ?? null;
  return data;
}

const LOADED_AT = Date.now() / 1000;

function particularsOf(node: Node, graph: Graph): Config {
  const { config, tags, description, unrenderedConfig: unrendered_config } = node;
  const { meta, group } = config;
  const depends_on = {
    macros: 'macros' in node ? node.macros : [],
    nodes: graph.parentsOf(node).map(({ id }) => id),
  };
  const refs = node.references.flatMap((to) =>
    to.type === 'ref' ? { name: to.name, package: to.package ?? null, version: to.version ?? null } : [],
  );
  const sources = node.references.flatMap((to) => (to.type === 'source' ? [[to.source, to.name]] : []));
  const compilable = (templated: TemplatedNode): Config => ({
    ...parsedData(templated),
    ...{ depends_on, refs, sources, metrics: [], functions: [], compiled_path: null },
    language: isPython(node) ? 'python' : 'sql',
    raw_code: templated.code,
    checksum: checksumOf(templated.code),
    contract: {
      enforced: false,
      alias_types: true,
      ...(isRecord(config.contract) && config.contract),
      checksum: null,
    },
  });
  switch (node.resourceType) {
    case 'model':
      return {
        ...compilable(node),
        constraints: node.constraints.map((constraint) => ({
          ...constraintData(constraint),
          columns: constraint.columns,
        })),
        deprecation_date: node.deprecationDate?.toISOString().replace(/(\.000)?Z$/, '+00:00'),
        batch: null,
        primary_key: primaryKeyOf(node, graph),
        defer_relation: null,
      };
    case 'snapshot':
      return { ...compilable(node), defer_relation: null };
    case 'analysis':
      return compilable(node);
    case 'operation':
      return { ...compilable(node), index: node.index };
    case 'test': {
      if (!node.generic) return compilable(node);
      const { name, namespace = null, arguments: kwargs, column, subject } = node.generic;
      return {
        ...compilable(node),
        checksum: { name: 'none', checksum: '' },
        test_metadata: { name, namespace, kwargs },
        column_name: column,
        attached_node: subject.startsWith('source.') ? null : subject,
      };
    }
    case 'seed':
      return {
        ...parsedData(node),
        raw_code: '',
        checksum: checksumOf(stripped(readFileSync(node.absolutePath, 'utf8'))),
        depends_on: { macros: node.macros },
        defer_relation: null,
      };
    case 'source': {
      const { database, schema, identifier, quoting } = node.relation;
      const { loaded_at_field, loaded_at_query, freshness } = config;
      return {
        ...{
          database,
          schema,
          identifier,
          description,
          tags,
          meta,
          unrendered_config,
          loaded_at_field,
          loaded_at_query,
          freshness,
        },
        source_name: node.sourceName,
        quoting: { database: null, schema: null, identifier: null, column: null, ...quoting },
        relation_name: Relation.of(node.relation).toString(),
        columns: columnsData(node.columns),
        doc_blocks: node.docBlocks,
        patch_path: null,
      };
    }
    case 'unit_test': {
      const given = node.given.map(({ written, fixture }) => ({ input: written, ...fixtureData(fixture) }));
      const expect = fixtureData(node.expect);
      const overrides = Object.values(node.overrides).some((set) => Object.keys(set).length > 0)
        ? node.overrides
        : null;
      const { checksum } = checksumOf(
        JSON.stringify([given, expect, overrides], (_key, value: unknown) =>
          typeof value === 'bigint' ? String(value) : value,
        ),
      );
      return { model: node.references[0]?.name, description, depends_on, given, expect, overrides, checksum };
    }
    case 'exposure':
      return { description, meta, tags, unrendered_config, depends_on, refs, sources };
    case 'metric':
      return { meta, tags, group, unrendered_config, depends_on, refs, sources, metrics: [] };
    default:
      return { group, unrendered_config, depends_on, refs };
  }
}

/** What every node of the section `nodes` has. */
function parsedData(node: TemplatedNode | Seed): Config {
  const { database, schema, identifier } = node.relation;
  return {
    ...draftData(node),
    ...{ database, schema, alias: identifier, description: node.description, build_path: null },
    relation_name: hasRelation(node) ? Relation.of(node.relation).toString() : null,
    columns: 'columns' in node ? columnsData(node.columns) : {},
    doc_blocks: node.docBlocks ?? [],
    patch_path: 'patchFile' in node && node.patchFile ? `${node.packageName}://${node.patchFile}` : null,
    unrendered_config: node.unrenderedConfig,
    config_call_dict: node.configCalls,
    unrendered_config_call_dict: {},
  };
}

function fixtureData(fixture: Fixture): Config {
  return {
    format: fixture.format,
    rows: 'sql' in fixture ? fixture.sql : fixture.rows,
    fixture: fixture.file ?? null,
  };
}

function hasRelation(node: Node): boolean {
  if (node.resourceType === 'test') return Boolean(node.config.store_failures);
  return !isEphemeral(node) && node.resourceType !== 'operation' && node.resourceType !== 'analysis';
}

/** As Python strips a text, which keeps a byte order mark. */
function stripped(text: string): string {
  return text.startsWith('\uFEFF') ? text.trimEnd() : text.trim();
}

function checksumOf(text: string): { name: string; checksum: string } {
  return { name: 'sha256', checksum: createHash('sha256').update(text).digest('hex') };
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
  dataOf = (node: Node) => nodeData(node, graph),
): Record<string, Record<string, Config>> {
  const sections = Object.fromEntries(
    SECTION_NAMES.map((name): [string, Record<string, Config>] => [name, {}]),
  );
  for (const node of graph.declared)
    (sections[SECTIONS[node.resourceType] ?? 'nodes'] ??= {})[node.id] = dataOf(node);
  for (const { file, value } of groups) {
    const unique_id = `group.${file.package.name}.${value.name}`;
    (sections.groups ??= {})[unique_id] = {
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
