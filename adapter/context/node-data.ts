import { hash } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { fromPlain, repr } from '../jinja';
import { type Config, hookMappings, isRecord } from '../project/config';
import type { Graph } from '../project/graph';
import {
  isEphemeral,
  isPython,
  type Node,
  type Seed,
  type SourceTable,
  type TemplatedNode,
  type UnitTest,
} from '../project/nodes';
import type { Configured, Draft } from '../project/parse-node';
import type { Fixture } from '../project/property-schemas';
import { columnsData, modelConstraintsData, primaryKeyOf } from './column-data';
import { Relation } from './relation';

type Named = Draft & Pick<Configured, 'packageName' | 'config'>;

// A large project has thousands of nodes, and Object.assign joins their fields several times as fast as spreading.

function commonData(node: Named): Record<string, unknown> {
  const { config } = node;
  const hasHooks = ['pre-hook', 'post-hook'].some((kind) => hookMappings(config[kind]).length > 0);
  return {
    resource_type: node.resourceType,
    unique_id: node.id,
    name: node.name,
    package_name: node.packageName,
    fqn: node.fqn,
    path: node.path,
    original_file_path: node.file,
    config: hasHooks
      ? {
          ...config,
          'pre-hook': hookMappings(config['pre-hook']),
          'post-hook': hookMappings(config['post-hook']),
        }
      : config,
  };
}

/** A node in dbt's words, as far as it is known before it has a name: what the naming macros see. */
export function draftData(node: Named & Pick<Configured, 'tags'>): Record<string, unknown> {
  const { meta, group = null, access, docs = { show: true, node_color: null } } = node.config;
  return Object.assign(
    commonData(node),
    { tags: node.tags, meta, group, docs, description: '', columns: {} },
    node.resourceType === 'model' && {
      access,
      version: node.version ?? null,
      latest_version: node.latestVersion ?? null,
    },
  );
}

const LOADED_AT = Date.now() / 1000;

/** A node in dbt's words: what manifest.json holds of it. */
export function nodeData(node: Node, graph: Graph): Record<string, unknown> {
  const base = 'configCalls' in node ? parsedData(node) : commonData(node);
  const data: Record<string, unknown> = base;
  Object.assign(data, 'code' in node && codeData(node, graph), particularsOf(node, graph), node.details);
  data.created_at = LOADED_AT;
  for (const key in data) data[key] ??= null;
  return data;
}

/** What every node of the section `nodes` has. */
function parsedData(node: TemplatedNode | Seed): Record<string, unknown> {
  const { database, schema, identifier } = node.relation;
  return Object.assign(draftData(node), {
    database,
    schema,
    alias: identifier,
    description: node.description,
    relation_name: hasRelation(node) ? Relation.of(node.relation).toString() : null,
    columns: 'columns' in node ? columnsData(node.columns) : {},
    doc_blocks: node.docBlocks ?? [],
    patch_path: 'patchFile' in node && node.patchFile ? `${node.packageName}://${node.patchFile}` : null,
    build_path: null,
    unrendered_config: node.unrenderedConfig,
  });
}

function codeData(node: TemplatedNode, graph: Graph): Config {
  const { contract } = node.config;
  return Object.assign(parentsData(node, graph), {
    metrics: [],
    functions: [],
    compiled_path: null,
    language: isPython(node) ? 'python' : 'sql',
    raw_code: node.code,
    checksum:
      node.resourceType === 'test' && node.generic ? { name: 'none', checksum: '' } : checksumOf(node.code),
    contract: { enforced: false, alias_types: true, ...(isRecord(contract) && contract), checksum: null },
  });
}

function parentsData(node: Node, graph: Graph): Record<'depends_on' | 'refs' | 'sources', unknown> {
  return {
    depends_on: {
      macros: 'macros' in node ? node.macros : [],
      nodes: graph.parentsOf(node).map(({ id }) => id),
    },
    refs: node.references.flatMap((to) =>
      to.type === 'ref' ? { name: to.name, package: to.package ?? null, version: to.version ?? null } : [],
    ),
    sources: node.references.flatMap((to) => (to.type === 'source' ? [[to.source, to.name]] : [])),
  };
}

function particularsOf(node: Node, graph: Graph): Config {
  const { config, tags, description, unrenderedConfig: unrendered_config } = node;
  const { meta, group } = config;
  switch (node.resourceType) {
    case 'model':
      return {
        constraints: modelConstraintsData(node.constraints),
        deprecation_date: node.deprecationDate?.toISOString().replace(/(\.000)?Z$/, '+00:00'),
        primary_key: primaryKeyOf(node, graph),
      };
    case 'snapshot':
    case 'analysis':
      return {};
    case 'operation':
      return { index: node.index };
    case 'test': {
      if (!node.generic) return {};
      const { name, namespace = null, arguments: kwargs, column, subject } = node.generic;
      return {
        test_metadata: { name, namespace, kwargs },
        column_name: column,
        attached_node: subject.startsWith('source.') ? null : subject,
      };
    }
    case 'seed':
      return {
        raw_code: '',
        checksum: checksumOf(stripped(readFileSync(node.absolutePath, 'utf8'))),
        depends_on: { macros: node.macros },
      };
    case 'source':
      return sourceData(node);
    case 'unit_test':
      return { ...unitTestData(node), depends_on: parentsData(node, graph).depends_on };
    case 'exposure':
      return { ...parentsData(node, graph), description, meta, tags, unrendered_config };
    case 'metric':
      return { ...parentsData(node, graph), meta, tags, group, unrendered_config, metrics: [] };
    default: {
      const { depends_on, refs } = parentsData(node, graph);
      return { group, unrendered_config, depends_on, refs };
    }
  }
}

function sourceData(node: SourceTable): Config {
  const { database, schema, identifier, quoting } = node.relation;
  const { meta, loaded_at_field, loaded_at_query, freshness } = node.config;
  return {
    ...{ database, schema, identifier, meta, loaded_at_field, loaded_at_query, freshness },
    source_name: node.sourceName,
    description: node.description,
    tags: node.tags,
    unrendered_config: node.unrenderedConfig,
    quoting: { database: null, schema: null, identifier: null, column: null, ...quoting },
    relation_name: Relation.of(node.relation).toString(),
    columns: columnsData(node.columns),
    doc_blocks: node.docBlocks,
    patch_path: null,
  };
}

function unitTestData(node: UnitTest): Config {
  const fixtureData = (fixture: Fixture): Config => ({
    format: fixture.format,
    rows: 'sql' in fixture ? fixture.sql : fixture.rows,
    fixture: fixture.file ?? null,
  });
  const given = node.given.map(({ written, fixture }) => ({ input: written, ...fixtureData(fixture) }));
  const expect = fixtureData(node.expect);
  const overrides = Object.values(node.overrides).some((set) => Object.keys(set).length > 0)
    ? node.overrides
    : null;
  const { checksum } = checksumOf(repr(fromPlain([given, expect, overrides])));
  return {
    model: node.references[0]?.name,
    description: node.description,
    given,
    expect,
    overrides,
    checksum,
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
  return { name: 'sha256', checksum: hash('sha256', text) };
}
