import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { z } from 'zod';
import { reachable } from '../../core/collections';
import { HeadwaterError, messageOf } from '../../core/errors';
import { nodeData } from '../context/node-data';
import { readText } from '../files';
import { hookTexts, isRecord, listOf, overlayConfigs } from '../project/config';
import type { Config } from '../project/config';
import type { LoadedProject } from '../project/load';
import type { Node, RelationName } from '../project/nodes';
import { mapping } from '../project/yaml-file';
import { macroData } from './write';

const section = z.record(z.string(), mapping).default({});
const manifestSchema = z.object({
  metadata: z.object({
    dbt_schema_version: z.string().regex(/manifest\/v([7-9]|1[0-2])\.json$/, 'versions 7 to 12 can be read'),
  }),
  ...{ nodes: section, sources: section, exposures: section, unit_tests: section, macros: section },
});
const resultsSchema = z.object({ results: z.array(z.object({ unique_id: z.string(), status: z.string() })) });

const ASPECTS = ['body', 'configs', 'relation', 'persisted_descriptions', 'macros', 'contract'];
const NAMING = ['database', 'schema', 'alias'];

/** The artifacts of an earlier run, of ours or of dbt's: what `--state` names. */
export class PreviousState {
  readonly #nodes: ReadonlyMap<string, Config>;
  readonly #changedMacros: ReadonlySet<string>;

  constructor(
    private readonly project: LoadedProject,
    private readonly dir: string,
  ) {
    const { nodes, sources, exposures, unit_tests, macros } = readJson(
      join(dir, 'manifest.json'),
      manifestSchema,
    );
    this.#nodes = new Map(Object.entries({ ...nodes, ...sources, ...exposures, ...unit_tests }));
    this.#changedMacros = changedMacros(Object.values(macroData(project)), macros);
  }

  get results(): ReadonlyMap<string, string> | undefined {
    const path = join(this.dir, 'run_results.json');
    return existsSync(path)
      ? new Map(readJson(path, resultsSchema).results.map(({ unique_id, status }) => [unique_id, status]))
      : undefined;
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
    const now = JSON.parse(JSON.stringify(nodeData(node, this.project.graph))) as Config;
    return aspects.some((aspect) =>
      aspect === 'macros'
        ? this.#usesChangedMacro(node)
        : !isDeepStrictEqual(aspectOf(node, now, aspect), aspectOf(node, before, aspect)),
    );
  }

  #usesChangedMacro(node: Node): boolean {
    const code = [
      'code' in node ? node.code : '',
      ...hookTexts(node.config['pre-hook']),
      ...hookTexts(node.config['post-hook']),
    ];
    return calledIn(code.join('\n')).some((name) => this.#changedMacros.has(name));
  }
}

function aspectOf(node: Node, data: Config, aspect: string): unknown {
  const unrendered = overlayConfigs([isRecord(data.unrendered_config) ? data.unrendered_config : {}]);
  const columns = (key: string): unknown =>
    Object.entries(data.columns ?? {}).map(([name, column]) => [name, (column as Config)[key] ?? null]);
  const persisted = isRecord(node.config.persist_docs) ? node.config.persist_docs : {};
  switch (aspect) {
    case 'body':
      // A generic test is all in its id.
      if (node.resourceType === 'test' && node.generic) return undefined;
      if (node.resourceType !== 'unit_test')
        return node.resourceType === 'seed' ? data.checksum : data.raw_code;
      return [
        [...listOf(data.given), data.expect].map(
          (fixture) => isRecord(fixture) && [fixture.input, fixture.rows],
        ),
        Object.entries(data.overrides ?? {}).filter(([, value]) => isSet(value)),
      ];
    case 'configs':
      return Object.fromEntries(
        Object.entries(unrendered)
          .filter(([key, value]) => isSet(value) && ![...NAMING, 'tags', 'group'].includes(key))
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

/** dbt writes out empty settings that nobody gave. */
function isSet(value: unknown): boolean {
  return value !== null && (typeof value !== 'object' || Object.keys(value).length > 0);
}

/** The names of the macros that were edited or added, and of those that call or dispatch to one. */
function changedMacros(macros: readonly Config[], before: Record<string, Config>): Set<string> {
  const plainName = (macro: Config): string =>
    String(macro.name).replace(/^(materialize|postgres|default)__/, '');
  const edited = macros.filter((macro) => before[String(macro.unique_id)]?.macro_sql !== macro.macro_sql);
  const calls = macros.map((macro) => ({
    name: plainName(macro),
    called: calledIn(String(macro.macro_sql)),
  }));
  return reachable(edited.map(plainName), (name) =>
    calls.filter(({ called }) => called.includes(name)).map((caller) => caller.name),
  );
}

function calledIn(template: string): string[] {
  return [...template.matchAll(/\{[{%][^]*?[%}]\}/g)].flatMap(([tag]) => tag.match(/\w+(?=\s*\()/g) ?? []);
}

function readJson<T>(path: string, schema: z.ZodType<T>): T {
  if (!existsSync(path))
    throw new HeadwaterError(`There is no ${path}. Give --state the target folder of an earlier run.`);
  try {
    return schema.parse(JSON.parse(readText(path, path)));
  } catch (error) {
    const reason = error instanceof z.ZodError ? z.prettifyError(error) : messageOf(error);
    throw new HeadwaterError(`${path} is not an artifact of dbt or headwater: ${reason}`);
  }
}
