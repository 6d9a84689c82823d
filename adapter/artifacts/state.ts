import { join } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { z } from 'zod';
import { HeadwaterError } from '../../core/errors';
import { nodeData } from '../context/node-data';
import { hookTexts, isRecord, listOf, overlayConfigs } from '../project/config';
import type { Config } from '../project/config';
import type { LoadedProject } from '../project/load';
import type { Node, RelationName } from '../project/nodes';
import { mapping } from '../project/yaml-file';
import { ChangedInputs, VARS_KEY, recordedVars } from './changed-inputs';
import { readJson, readRunResults } from './read';
import { toJsonText } from './json';

const section = z.record(z.string(), mapping).default({});
const manifestSchema = z.object({
  metadata: z.object({
    dbt_schema_version: z.string().regex(/manifest\/v([7-9]|1[0-2])\.json$/, 'versions 7 to 12 can be read'),
    env: z.object({ [VARS_KEY]: recordedVars }).optional(),
  }),
  ...{ nodes: section, sources: section, exposures: section, unit_tests: section, macros: section },
  ...{ metrics: section, semantic_models: section, saved_queries: section },
});

const ASPECTS = ['body', 'configs', 'relation', 'persisted_descriptions', 'macros', 'vars', 'contract'];
const NAMING = ['database', 'schema', 'alias'];

/** The artifacts of an earlier run, of ours or of dbt's: what `--state` names. */
export class PreviousState {
  readonly #nodes: ReadonlyMap<string, Config>;
  readonly #inputs: ChangedInputs;

  constructor(
    private readonly project: LoadedProject,
    readonly dir: string,
  ) {
    const { metadata, macros, ...sections } = readJson(join(dir, 'manifest.json'), manifestSchema);
    this.#nodes = new Map(Object.values(sections).flatMap((nodes) => Object.entries(nodes)));
    this.#inputs = new ChangedInputs(project, macros, metadata.env?.[VARS_KEY]);
  }

  get results(): ReadonlyMap<string, string> | undefined {
    const results = readRunResults(this.dir)?.results;
    return results && new Map(results.map(({ unique_id, status }) => [unique_id, status]));
  }

  relationOf(node: Node): RelationName | undefined {
    const { database, schema, alias } = this.#nodes.get(node.id) ?? {};
    if (typeof database !== 'string' || typeof schema !== 'string' || typeof alias !== 'string')
      return undefined;
    return { database, schema, identifier: alias, quoting: this.project.root.settings.quoting };
  }

  /** The selector `state:KIND`. */
  matches(node: Node, kind: string): boolean {
    const before = this.#nodes.get(node.id);
    if (kind === 'new' || kind === 'old') return (before === undefined) === (kind === 'new');
    if (kind === 'unmodified') return !this.matches(node, 'modified');
    const aspects = ASPECTS.filter((aspect) => kind === 'modified' || kind === `modified.${aspect}`);
    if (aspects.length === 0) {
      throw new HeadwaterError(
        `state:${kind} is not known. Use new, old, unmodified, modified, or modified. with one of ${ASPECTS.join(', ')}.`,
      );
    }
    if (!before) return true;
    const now = JSON.parse(toJsonText(nodeData(node, this.project.graph))) as Config;
    return aspects.some((aspect) => {
      if (aspect === 'macros') return this.#inputs.usesChangedMacro(node);
      if (aspect === 'vars') return this.#inputs.usesChangedVar(node);
      return !isDeepStrictEqual(aspectOf(node, now, aspect), aspectOf(node, before, aspect));
    });
  }
}

function aspectOf(node: Node, data: Config, aspect: string): unknown {
  const unrendered = overlayConfigs([isRecord(data.unrendered_config) ? data.unrendered_config : {}]);
  const columns = (key: string): unknown =>
    Object.entries(data.columns ?? {}).map(([name, column]) => [name, (column as Config)[key] ?? null]);
  const persisted = isRecord(node.config.persist_docs) ? node.config.persist_docs : {};
  // What only describes a source, or times it, changes nothing that is built.
  const ignored = [
    ...NAMING,
    'tags',
    'group',
    ...(node.resourceType === 'source' ? ['freshness', 'meta', 'loaded_at_field', 'loaded_at_query'] : []),
  ];
  switch (aspect) {
    case 'body':
      // A generic test is all in its id.
      if (node.resourceType === 'test' && node.generic) return undefined;
      if (['metric', 'semantic_model', 'saved_query'].includes(node.resourceType))
        return Object.keys(node.details ?? {}).map(
          (key) => key !== 'node_relation' && key !== 'exports' && data[key],
        );
      if (node.resourceType !== 'unit_test')
        return node.resourceType === 'seed' ? data.checksum : data.raw_code;
      return [
        [...listOf(data.given), data.expect].map(
          (fixture) => isRecord(fixture) && [fixture.input, inOrder(fixture.rows)],
        ),
        Object.entries(data.overrides ?? {}).filter(([, value]) => isSet(value)),
      ];
    case 'configs':
      return Object.fromEntries(
        Object.entries(unrendered)
          .filter(([key, value]) => isSet(value) && !ignored.includes(key))
          .map(([key, value]) => [key, key.endsWith('-hook') ? hookTexts(value) : value]),
      );
    case 'relation':
      if (node.resourceType === 'source') return [data.database, data.schema, data.identifier];
      return [...NAMING.map((key) => unrendered[key]), data.latest_version ?? null];
    case 'persisted_descriptions':
      return [persisted.relation && data.description, persisted.columns && columns('description')];
    default:
      return isRecord(data.contract) && data.contract.enforced ? columns('data_type') : undefined;
  }
}

/** dbt may move a row of a fixture to the front. */
function inOrder(rows: unknown): unknown {
  return Array.isArray(rows) ? rows.map((row) => JSON.stringify(row)).sort() : rows;
}

/** dbt writes out empty settings that nobody gave. */
function isSet(value: unknown): boolean {
  return value !== null && (typeof value !== 'object' || Object.keys(value).length > 0);
}
