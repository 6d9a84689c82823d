import { createHash } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { hookTexts } from '../project/config';
import type { Config } from '../project/config';
import type { Graph } from '../project/graph';
import { isEphemeral } from '../project/nodes';
import type { Node } from '../project/nodes';
import type { Configured, Draft } from '../project/parse-node';
import type { Fixture } from '../project/property-schemas';
import { Relation } from './relation';

/** A node in dbt's words, as far as it is known before it has a name: what the naming macros see. */
export function draftData(node: Draft & Omit<Configured, 'unrenderedConfig'>): Config {
  return {
    resource_type: node.resourceType,
    unique_id: node.id,
    name: node.name,
    package_name: node.packageName,
    fqn: node.fqn,
    path: node.path,
    original_file_path: node.file,
    config: node.config,
    tags: node.tags,
    meta: node.config.meta,
    ...(node.resourceType === 'model' && {
      version: node.version ?? null,
      latest_version: node.latestVersion ?? null,
    }),
  };
}

/** A node in dbt's words: what templates see as `model` and in `graph`, and what manifest.json holds. */
export function nodeData(node: Node, graph: Graph): Config {
  return {
    ...draftData(node),
    config: withHookMappings(node.config),
    unrendered_config: node.unrenderedConfig,
    description: node.description,
    depends_on: { macros: [], nodes: graph.parentsOf(node).map(({ id }) => id) },
    refs: node.references.flatMap((to) =>
      to.type === 'ref' ? { name: to.name, package: to.package ?? null, version: to.version ?? null } : [],
    ),
    sources: node.references.flatMap((to) => (to.type === 'source' ? [[to.source, to.name]] : [])),
    ...('relation' in node && {
      database: node.relation.database,
      schema: node.relation.schema,
      [node.resourceType === 'source' ? 'identifier' : 'alias']: node.relation.identifier,
      relation_name: hasRelation(node) ? Relation.of(node.relation).toString() : null,
    }),
    ...('code' in node && { language: 'sql', raw_code: node.code, checksum: checksumOf(node.code) }),
    ...('columns' in node && {
      patch_path: node.patchFile === undefined ? null : `${node.packageName}://${node.patchFile}`,
      columns: Object.fromEntries(
        node.columns.map(({ tests, data_tests, ...column }) => [column.name, column]),
      ),
    }),
    ...particularsOf(node),
  };
}

function particularsOf(node: Node): Config {
  switch (node.resourceType) {
    case 'model': {
      const { access, group, contract } = node.config;
      return {
        access,
        group,
        contract,
        constraints: node.constraints,
        deprecation_date: node.deprecationDate?.toISOString() ?? null,
      };
    }
    case 'seed':
      return { raw_code: '', checksum: checksumOf(readFileSync(node.absolutePath, 'utf8').trim()) };
    case 'source':
      return { source_name: node.sourceName };
    case 'unit_test':
      return {
        model: node.references[0]?.name,
        given: node.given.map(({ written, fixture }) => ({ input: written, ...fixtureData(fixture) })),
        expect: fixtureData(node.expect),
        overrides: node.overrides,
      };
    case 'test': {
      if (!node.generic) return {};
      const { name, namespace = null, arguments: kwargs, column = null, subject } = node.generic;
      return {
        test_metadata: { name, namespace, kwargs },
        column_name: column,
        attached_node: subject.startsWith('source.') ? null : subject,
      };
    }
    default:
      return {};
  }
}

function fixtureData(fixture: Fixture): Config {
  return 'sql' in fixture ? { format: 'sql', rows: fixture.sql } : { format: 'dict', rows: fixture.rows };
}

function hasRelation(node: Node): boolean {
  if (node.resourceType === 'test')
    return Boolean(node.config.store_failures ?? node.config.store_failures_as);
  return !isEphemeral(node) && node.resourceType !== 'operation' && node.resourceType !== 'analysis';
}

function withHookMappings(config: Config): Config {
  const mapped = (kind: string): Config[] =>
    hookTexts(config[kind]).map((sql) => ({ sql, transaction: true, index: null }));
  return 'pre-hook' in config
    ? { ...config, 'pre-hook': mapped('pre-hook'), 'post-hook': mapped('post-hook') }
    : config;
}

function checksumOf(text: string): Config {
  return { name: 'sha256', checksum: createHash('sha256').update(text).digest('hex') };
}

const SECTIONS: Partial<Record<Node['resourceType'], string>> = {
  source: 'sources',
  exposure: 'exposures',
  unit_test: 'unit_tests',
};

/** Every node by id, in the sections that dbt sorts them into. */
export function graphData(
  graph: Graph,
  dataOf = (node: Node) => nodeData(node, graph),
): Record<string, Record<string, Config>> {
  const sections: Record<string, Record<string, Config>> = {};
  for (const name of [
    'nodes',
    'metrics',
    'groups',
    'semantic_models',
    'saved_queries',
    ...Object.values(SECTIONS),
  ])
    sections[name] = {};
  for (const node of graph.nodes.values())
    (sections[SECTIONS[node.resourceType] ?? 'nodes'] ??= {})[node.id] = dataOf(node);
  return sections;
}
