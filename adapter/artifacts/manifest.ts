import { createHash } from 'node:crypto';
import { columnsData, modelConstraintsData } from '../context/column-data';
import { graphData } from '../context/graph-data';
import { nodeData } from '../context/node-data';
import { isReferenceCall, referenceIn } from '../context/parsing';
import { Relation } from '../context/relation';
import { isRecord } from '../project/config';
import type { Config } from '../project/config';
import type { Graph } from '../project/graph';
import type { LoadedProject } from '../project/load';
import { macrosNamedIn } from '../project/macro-calls';
import { BUILTIN_PACKAGE } from '../project/macros';
import type { Model, Node } from '../project/nodes';
import type { Constraint } from '../project/property-schemas';
import { whenWritten } from './json';

/** manifest.json without its metadata. `compiledOf` gives a node's further fields, if it has been compiled. */
export function manifestOf(project: LoadedProject, compiledOf: (node: Node) => Config | undefined): Config {
  const { graph, groups } = project;
  const edges = (next: (node: Node) => readonly Node[]): Config =>
    Object.fromEntries(
      graph.declared.map((node) => [
        node.id,
        next(node)
          .map(({ id }) => id)
          .sort(),
      ]),
    );
  const dataOf = (node: Node): Config => {
    const compiled = compiledOf(node);
    return Object.assign(
      nodeData(node, graph),
      compiled,
      compiled && node.resourceType === 'model' && namedKeys(node, graph),
    );
  };
  const disabled: Record<string, Config[]> = {};
  for (const node of graph.disabled) (disabled[node.id] ??= []).push(dataOf(node));
  const members = (group: string): string[] =>
    graph.declared.filter(({ config }) => config.group === group).map(({ id }) => id);
  return {
    ...graphData(project, (node) => whenWritten(() => dataOf(node))),
    macros: macroData(project),
    docs: docsData(project),
    selectors: {},
    group_map: Object.fromEntries(groups.map(({ value: { name } }) => [name, members(name)])),
    disabled,
    parent_map: edges((node) => graph.parentsOf(node)),
    child_map: edges((node) => graph.childrenOf(node)),
  };
}

/** Once a model is compiled, its foreign keys name their relations in place of a `ref()`. */
function namedKeys(model: Model, graph: Graph): Config | undefined {
  const hasCalls = [model, ...model.columns].some(({ constraints }) =>
    constraints.some(({ to }) => isReferenceCall(to)),
  );
  if (!hasCalls) return undefined;
  const named = (constraint: Constraint): Constraint => {
    if (!isReferenceCall(constraint.to)) return constraint;
    const { relation } = graph.resolve(referenceIn(constraint.to, model.place), model.packageName);
    return { ...constraint, to: Relation.of(relation).toString() };
  };
  return {
    constraints: modelConstraintsData(model.constraints.map(named)),
    columns: columnsData(
      model.columns.map((column) => ({ ...column, constraints: column.constraints.map(named) })),
    ),
  };
}

export function manifestMetadata({ root }: LoadedProject): Config {
  return {
    project_name: root.name,
    project_id: createHash('md5').update(root.name).digest('hex'),
    adapter_type: 'materialize',
    user_id: null,
    send_anonymous_usage_stats: false,
    quoting: { database: true, schema: true, identifier: true, column: null, ...root.settings.quoting },
  };
}

function macroData(project: LoadedProject): Record<string, Config> {
  const { macros, packages, macroProperties } = project;
  const described = new Map(
    macroProperties.map((entry) => [`macro.${entry.file.package.name}.${entry.value.name}`, entry]),
  );
  const entries = [...macros].flatMap(([pkg, definitions]) => {
    const prefix = packages.get(pkg)?.shown('') ?? '';
    return [...definitions].map(([name, { place, source }]): [string, Config] => {
      const unique_id = `macro.${pkg}.${name}`;
      const { value, file } = described.get(unique_id) ?? {};
      const path = place.file.slice(prefix.length);
      const meta = { ...value?.meta, ...(isRecord(value?.config.meta) && value.config.meta) };
      const docs = {
        show: true,
        node_color: null,
        ...value?.docs,
        ...(isRecord(value?.config.docs) && value.config.docs),
      };
      const data = {
        ...{ resource_type: 'macro', unique_id, name, package_name: pkg, path, original_file_path: path },
        ...{
          meta,
          docs,
          config: { meta, docs },
          description: value?.description ?? '',
          supported_languages: null,
        },
        macro_sql: source,
        depends_on: { macros: macrosNamedIn(source, project, pkg) },
        arguments: value?.arguments.map((argument) => ({ ...argument, type: argument.type ?? null })) ?? [],
        patch_path: file ? `${pkg}://${file.file}` : null,
      };
      return [unique_id, data];
    });
  });
  return Object.fromEntries(entries);
}

/** The first page of dbt's docs site, unless the project has a block `__overview__`. The site needs one. */
const OVERVIEW = 'Choose a model or a source on the left to see its columns, its SQL and what it depends on.';

function docsData({ docs }: LoadedProject): Config {
  const dataOf = (pkg: string, name: string, path: string, file: string, text: string): [string, Config] => {
    const unique_id = `doc.${pkg}.${name}`;
    return [
      unique_id,
      {
        resource_type: 'doc',
        unique_id,
        name,
        package_name: pkg,
        path,
        original_file_path: file,
        block_contents: text,
      },
    ];
  };
  return Object.fromEntries([
    dataOf(BUILTIN_PACKAGE, '__overview__', 'overview.md', 'overview.md', OVERVIEW),
    ...[...docs.values()].map(({ name, file, text }) =>
      dataOf(file.package.name, name, file.path, file.file, text),
    ),
  ]);
}
