import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, join, posix, relative, resolve } from 'node:path';
import { dateTimeOf } from '../builtins';
import { Relation } from '../context/relation';
import { DBT_VERSION, metadataVariables } from '../invocation';
import type { Config } from '../project/config';
import type { LoadedProject } from '../project/load';
import type { Node } from '../project/nodes';
import type { NodeResult } from '../run/results';
import { VARS_KEY, varDigests } from './changed-inputs';
import { whenWritten, writeJson } from './json';
import { manifestMetadata, manifestOf } from './manifest';

/** Each artifact's schema, as dbt publishes it. */
const SCHEMAS = {
  'manifest.json': 'manifest/v12',
  'run_results.json': 'run-results/v6',
  'sources.json': 'sources/v3',
  'catalog.json': 'catalog/v1',
};

type Compiled = ReadonlyMap<Node, string>;

/** The result of a node, or of the macro of a `run-operation`. */
type Result = NodeResult | (Omit<NodeResult, 'node'> & { readonly macroId: string });

export function targetDirOf({
  root,
  invocation: { args },
}: Pick<LoadedProject, 'root' | 'invocation'>): string {
  return resolve(
    root.dir,
    typeof args.target_path === 'string' ? args.target_path : root.settings['target-path'],
  );
}

/** Writes dbt's artifacts into the project's target folder. */
export class Artifacts {
  readonly dir: string;
  readonly #folders = new Set<string>();

  constructor(private readonly project: LoadedProject) {
    this.dir = targetDirOf(project);
  }

  writeCompiled(compiled: Compiled): void {
    for (const [node, sql] of compiled) {
      const path = this.#prepare(compiledPath(node));
      // Overwriting a file costs several times as much as reading it.
      if (!existsSync(path) || readFileSync(path, 'utf8') !== sql) writeFileSync(path, sql);
    }
  }

  writeManifest(compiled: Compiled = new Map()): void {
    if (!this.#isWanted) return;
    const { project } = this;
    const shownDir = relative(project.root.dir, this.dir);
    const compiledOf = (node: Node): Config | undefined =>
      compiled.has(node)
        ? {
            compiled: true,
            compiled_code: compiled.get(node),
            extra_ctes_injected: true,
            extra_ctes: [],
            compiled_path: join(shownDir, compiledPath(node)),
          }
        : undefined;
    const env = { ...metadataVariables(), [VARS_KEY]: JSON.stringify(varDigests(project)) };
    this.write('manifest.json', manifestOf(project, compiledOf), {
      metadata: { ...manifestMetadata(project), env },
    });
  }

  writeRunResults(results: readonly Result[], compiled: Compiled): void {
    const { startedAt, args } = this.project.invocation;
    if (!this.#isWanted) return;
    this.write('run_results.json', {
      results: results.map((result) =>
        whenWritten(() => resultData(result, 'node' in result ? compiled.get(result.node) : undefined)),
      ),
      elapsed_time: (Date.now() - startedAt.getTime()) / 1000,
      args,
    });
  }

  /** Gives the path. */
  write(
    name: keyof typeof SCHEMAS,
    content: Config,
    { metadata = {}, path: given }: { metadata?: Config; path?: string } = {},
  ): string {
    const { id, startedAt } = this.project.invocation;
    const path = this.#prepare(given ?? name);
    const common = {
      dbt_schema_version: `https://schemas.getdbt.com/dbt/${SCHEMAS[name]}.json`,
      dbt_version: DBT_VERSION,
      generated_at: new Date(),
      invocation_id: id,
      invocation_started_at: startedAt,
      env: metadataVariables(),
    };
    writeJson(path, { metadata: { ...common, ...metadata }, ...content });
    return path;
  }

  get #isWanted(): boolean {
    return this.project.invocation.args.write_json !== false;
  }

  #prepare(file: string): string {
    const path = resolve(this.dir, file);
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

/** A result in dbt's words: an entry of run_results.json, and of `results` in an `on-run-end` hook. */
export function resultData(result: Result, sql: string | undefined): Config {
  const { status, message, failures, startedAt, endedAt } = result;
  const node = 'node' in result ? result.node : undefined;
  return {
    unique_id: 'node' in result ? result.node.id : result.macroId,
    status,
    message: message ?? null,
    failures: failures ?? null,
    timing: [{ name: 'execute', started_at: dateTimeOf(startedAt), completed_at: dateTimeOf(endedAt) }],
    thread_id: 'main',
    execution_time: (endedAt.getTime() - startedAt.getTime()) / 1000,
    adapter_response: {},
    compiled: sql !== undefined,
    compiled_code: sql ?? null,
    relation_name: node && 'columns' in node ? Relation.of(node.relation).toString() : null,
    batch_results: null,
  };
}
