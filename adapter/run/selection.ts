import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { fresherSources } from '../artifacts/read';
import type { PreviousState } from '../artifacts/state';
import { targetDirOf } from '../artifacts/write';
import { readYaml } from '../files';
import type { LoadedProject } from '../project/load';
import type { Node } from '../project/nodes';
import { settingsContext } from '../context/settings';
import { renderYaml } from '../project/yaml-file';
import { parseSelectors, selectNodes } from '../select';
import type { IndirectSelection, SelectableNode, Selectors } from '../select';

export interface SelectionChoice {
  readonly select?: readonly string[];
  readonly exclude?: readonly string[];
  readonly selector?: string;
  readonly indirectSelection?: IndirectSelection;
}

/** The nodes that dbt's selection syntax names, of any type, parents first. */
export function select(
  project: LoadedProject,
  choice: SelectionChoice,
  state: PreviousState | undefined,
): Node[] {
  const { graph, root, invocation } = project;
  const nodes = [...graph.nodes.values()].filter(({ resourceType }) => resourceType !== 'operation');
  const { ids, warnings } = selectNodes(
    nodes.map((node) => selectable(project, node)),
    {
      ...choice,
      projectName: root.name,
      selectors: readSelectors(project),
      results: state?.results,
      fresher: state && (() => fresherSources(targetDirOf(project), state.dir)),
      state:
        state &&
        (({ id }, kind) => {
          const node = graph.nodes.get(id);
          return node !== undefined && state.matches(node, kind);
        }),
    },
  );
  for (const warning of warnings) invocation.reporter.warn(warning, 'NoNodesForSelectionCriteria');
  return nodes.filter(({ id }) => ids.has(id));
}

function readSelectors(project: LoadedProject): Selectors | undefined {
  const path = join(project.root.dir, 'selectors.yml');
  if (!existsSync(path)) return undefined;
  const document = readYaml(path, 'selectors.yml');
  return parseSelectors({
    ...document,
    value: renderYaml(document, settingsContext(project, project.root)).value,
  });
}

function selectable({ graph }: LoadedProject, node: Node): SelectableNode {
  const { id, resourceType, name, packageName, fqn, tags, config } = node;
  const text = (value: unknown): string | undefined => (typeof value === 'string' ? value : undefined);
  return {
    id,
    resourceType,
    name,
    packageName,
    fqn,
    tags,
    config,
    path: node.file,
    dependsOn: graph.parentsOf(node).map((parent) => parent.id),
    group: text(config.group ?? node.details?.group),
    access: text(config.access),
    patchPath: 'patchFile' in node ? node.patchFile : undefined,
    ...(node.resourceType === 'source' && { sourceName: node.sourceName }),
    ...(node.resourceType === 'model' && { version: node.version, latestVersion: node.latestVersion }),
    ...(node.resourceType === 'test' && { testName: node.generic?.name }),
  };
}
