import {
  Problems,
  UNREACHABLE,
  compileAll,
  compileHooks,
  inlineNode,
  labelOf,
  nodeData,
  toJsonText,
} from '../../adapter';
import type { Node, Reporter } from '../../adapter';
import { readCatalog, withSession } from '../../core';
import type { Target } from '../../core';
import { sortedBy } from '../../core/collections';
import { Workspace, targetOf, withDatabase } from './workspace';
import type { DbtOptions } from './workspace';
import type { TargetFlags } from '../project/target';

/** `parse`: checks the project and writes its manifest. */
export function parseDbt(options: DbtOptions, reporter: Reporter): { nodes: Node[]; targetDir: string } {
  const { project, artifacts } = new Workspace('parse', options, reporter);
  artifacts.writeManifest();
  return { nodes: [...project.graph.nodes.values()], targetDir: artifacts.dir };
}

export interface CompileOptions extends DbtOptions, TargetFlags {
  /** Whether templates may query the server. By default they may. */
  readonly introspect?: boolean;
  /** SQL with Jinja, in place of a selection. */
  readonly inline?: string;
}

interface Compiled {
  readonly compiled: ReadonlyMap<Node, string>;
  readonly targetDir: string;
}

/** `compile`: writes the SQL of the selected nodes. It connects only if a template asks the server something. */
export async function compileDbt(options: CompileOptions, reporter: Reporter): Promise<Compiled> {
  return await compileSelection(new Workspace('compile', options, reporter), options, reporter);
}

export async function compileSelection(
  workspace: Workspace,
  options: CompileOptions,
  reporter: Reporter,
): Promise<Compiled> {
  const { project, artifacts } = workspace;
  const { inline } = options;
  const selected =
    inline === undefined
      ? workspace.select(['model', 'test', 'analysis', 'snapshot'])
      : [inlineNode(project, inline)];
  let chosen: Promise<Target> | undefined;
  const target = (): Promise<Target> =>
    (chosen ??= targetOf(project, options, reporter).then((choice) => choice.target));
  const catalog =
    options.defer && !options.favorState
      ? await withSession(await target(), (session) => readCatalog(session))
      : undefined;
  const compiler = workspace.compilerFor(selected, catalog);
  const problems = new Problems();
  const waiting = compileAll(compiler, selected, UNREACHABLE, problems);
  if (options.introspect === false)
    for (const { place } of waiting)
      problems.add(place, 'this template queries the server, which --no-introspect forbids');
  else if (waiting.length > 0)
    await withDatabase(await target(), (database) => compileAll(compiler, waiting, database, problems));
  if ((options.select ?? options.selector ?? inline) === undefined) compileHooks(compiler);

  const all: ReadonlyMap<Node, string> = compiler.compiled;
  const compiled = new Map(
    selected.flatMap((node) => (all.has(node) ? [[node, all.get(node) ?? ''] as const] : [])),
  );
  const times = { startedAt: project.invocation.startedAt, endedAt: new Date() };
  artifacts.writeCompiled(all);
  artifacts.writeManifest(all);
  const failed = problems.hasErrors ? selected.filter((node) => !all.has(node)) : [];
  artifacts.writeRunResults(
    [...compiled.keys(), ...failed].map((node) => ({
      node,
      status: all.has(node) ? 'success' : 'error',
      ...times,
    })),
    all,
  );
  problems.throwIfAny();
  return { compiled, targetDir: artifacts.dir };
}

export interface ListOptions extends DbtOptions {
  readonly output?: 'selector' | 'name' | 'path' | 'json';
  readonly outputKeys?: readonly string[];
}

const JSON_KEYS = [
  'name',
  'resource_type',
  'package_name',
  'original_file_path',
  'unique_id',
  'alias',
  'source_name',
  'config',
  'tags',
  'depends_on',
];

/** `ls`: one line for each selected node, in dbt's order and spelling. */
export function listDbt(options: ListOptions, reporter: Reporter): string[] {
  const workspace = new Workspace('list', options, reporter);
  const analyses = options.resourceType?.length ? (['analysis'] as const) : [];
  const nodes = workspace.select([
    'model',
    'seed',
    'snapshot',
    'test',
    'unit_test',
    'source',
    'exposure',
    'metric',
    'semantic_model',
    'saved_query',
    ...analyses,
  ]);
  if (nodes.length === 0)
    workspace.project.invocation.reporter.warn('No nodes are selected.', 'NoNodesSelected');
  workspace.artifacts.writeManifest();
  const keys = options.outputKeys ?? JSON_KEYS;
  const lineOf = {
    selector: selectorOf,
    name: labelOf,
    path: (node: Node) => node.file,
    json: (node: Node) => toJsonText(picked(nodeData(node, workspace.project.graph), keys)),
  }[options.output ?? 'selector'];
  return sortedBy(nodes, ({ id }) => id).map(lineOf);
}

/** A key such as `config.materialized` reaches into the data. */
function picked(data: Readonly<Record<string, unknown>>, keys: readonly string[]): Record<string, unknown> {
  const inside = (value: unknown, key: string): unknown => (value as typeof data | null | undefined)?.[key];
  return Object.fromEntries(keys.map((key) => [key, key.split('.').reduce(inside, data)]));
}

function selectorOf(node: Node): string {
  const { resourceType, packageName, id } = node;
  if (['source', 'exposure', 'metric', 'semantic_model', 'saved_query'].includes(resourceType))
    return `${resourceType}:${packageName}.${labelOf(node)}`;
  return resourceType === 'unit_test'
    ? `unit_test:${packageName}.${id.split('.').slice(3).join('.')}`
    : node.fqn.join('.');
}
