import { existsSync, mkdirSync, readFileSync, renameSync, writeFileSync } from 'node:fs';
import { dirname, join, posix } from 'node:path';
import { graphData, nodeData } from '../context/node-data';
import { Relation } from '../context/relation';
import { DBT_VERSION } from '../invocation';
import { HostObject } from '../jinja';
import type { Config } from '../project/config';
import type { LoadedProject } from '../project/load';
import { BUILTIN_PACKAGE } from '../project/macros';
import type { Node } from '../project/nodes';
import type { NodeResult } from '../run/results';

export const MANIFEST_VERSION = 'https://schemas.getdbt.com/dbt/manifest/v12.json';
export const RUN_RESULTS_VERSION = 'https://schemas.getdbt.com/dbt/run-results/v6.json';

type Compiled = ReadonlyMap<Node, string>;

/** Writes dbt's artifacts into the project's target folder. */
export class Artifacts {
  readonly #folders = new Set<string>();

  constructor(
    private readonly project: LoadedProject,
    readonly dir: string,
  ) {}

  writeCompiled(compiled: Compiled): void {
    for (const [node, sql] of compiled) {
      const path = this.#prepare(compiledPath(node));
      // Overwriting a file costs several times as much as reading it.
      if (!existsSync(path) || readFileSync(path, 'utf8') !== sql) writeFileSync(path, sql);
    }
  }

  writeManifest(compiled: Compiled = new Map()): void {
    const { graph, root } = this.project;
    const nodes = [...graph.nodes.values()];
    const edges = (next: (node: Node) => readonly Node[]): Config =>
      Object.fromEntries(
        nodes.map((node) => [
          node.id,
          next(node)
            .map(({ id }) => id)
            .sort(),
        ]),
      );
    const dataOf = (node: Node): Config =>
      compiled.has(node)
        ? {
            ...nodeData(node, graph),
            compiled: true,
            compiled_code: compiled.get(node),
            compiled_path: join(this.dir, compiledPath(node)),
          }
        : nodeData(node, graph);
    this.#writeJson('manifest.json', {
      metadata: { ...this.#metadata(MANIFEST_VERSION), project_name: root.name, adapter_type: 'materialize' },
      ...graphData(graph, dataOf),
      macros: macroData(this.project),
      docs: {},
      selectors: {},
      group_map: {},
      disabled: Object.fromEntries(graph.disabled.map((node) => [node.id, [nodeData(node, graph)]])),
      parent_map: edges((node) => graph.parentsOf(node)),
      child_map: edges((node) => graph.childrenOf(node)),
    });
  }

  writeRunResults(results: readonly NodeResult[], compiled: Compiled): void {
    const { startedAt, command, vars } = this.project.invocation;
    this.#writeJson('run_results.json', {
      metadata: this.#metadata(RUN_RESULTS_VERSION),
      results: results.map((result) => resultData(result, compiled.get(result.node))),
      elapsed_time: (Date.now() - startedAt.getTime()) / 1000,
      args: { which: command, vars },
    });
  }

  #metadata(version: string): Config {
    const { id, startedAt } = this.project.invocation;
    return {
      dbt_schema_version: version,
      dbt_version: DBT_VERSION,
      generated_at: new Date(),
      invocation_id: id,
      invocation_started_at: startedAt,
      env: {},
    };
  }

  /** By way of another name, so that a killed run leaves the old file whole. */
  #writeJson(name: string, data: Config): void {
    const path = this.#prepare(name);
    const plain = (_key: string, value: unknown): unknown => {
      if (value instanceof Map) return Object.fromEntries(value);
      return value instanceof HostObject || typeof value === 'bigint' ? value.toString() : value;
    };
    writeFileSync(`${path}.${process.pid}`, JSON.stringify(data, plain));
    renameSync(`${path}.${process.pid}`, path);
  }

  #prepare(file: string): string {
    const path = join(this.dir, file);
    if (!this.#folders.has(dirname(path))) mkdirSync(dirname(path), { recursive: true });
    this.#folders.add(dirname(path));
    return path;
  }
}

/** A node that has no file of its own goes into a folder named like the file that declares it. */
function compiledPath({ packageName, file, path }: Node): string {
  const isOwnFile = posix.basename(file) === posix.basename(path);
  return posix.join('compiled', packageName, file, isOwnFile ? '' : path.replaceAll('..', '_'));
}

export function macroData({ macros }: LoadedProject): Record<string, Config> {
  const entries = [...macros]
    .filter(([pkg]) => pkg !== BUILTIN_PACKAGE)
    .flatMap(([pkg, definitions]) =>
      [...definitions].map(([name, { place, source }]) => ({
        resource_type: 'macro',
        unique_id: `macro.${pkg}.${name}`,
        name,
        package_name: pkg,
        path: place.file,
        original_file_path: place.file,
        macro_sql: source,
        depends_on: { macros: [] },
      })),
    );
  return Object.fromEntries(entries.map((macro) => [macro.unique_id, macro]));
}

function resultData(
  { node, status, message, failures, startedAt, endedAt }: NodeResult,
  sql: string | undefined,
): Config {
  return {
    unique_id: node.id,
    status,
    message: message ?? null,
    failures: failures ?? null,
    timing: [{ name: 'execute', started_at: startedAt, completed_at: endedAt }],
    thread_id: 'main',
    execution_time: (endedAt.getTime() - startedAt.getTime()) / 1000,
    adapter_response: {},
    compiled: sql !== undefined,
    compiled_code: sql ?? null,
    relation_name: 'columns' in node ? Relation.of(node.relation).toString() : null,
    batch_results: null,
  };
}
