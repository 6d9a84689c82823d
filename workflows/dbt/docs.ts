import { catalogData } from '../../adapter';
import type { Reporter } from '../../adapter';
import { withSession } from '../../core';
import type { TargetFlags } from '../project/target';
import { compileSelection } from './inspect';
import { Workspace, targetOf } from './workspace';
import type { DbtOptions } from './workspace';

export interface DocsOptions extends DbtOptions, TargetFlags {
  /** Whether the manifest gets each node's compiled SQL. By default it does. */
  readonly compile?: boolean;
  /** Asks the server nothing about its relations. */
  readonly emptyCatalog?: boolean;
}

/** `docs generate`: writes manifest.json and catalog.json. Gives the path of the latter. */
export async function generateDocs(options: DocsOptions, reporter: Reporter): Promise<string> {
  const workspace = new Workspace('generate', { ...options, writeJson: true }, reporter);
  const { project, artifacts } = workspace;
  if (options.compile === false) artifacts.writeManifest();
  else await compileSelection(workspace, options, reporter);
  const nodes = workspace.select(['model', 'seed', 'snapshot', 'source']);
  const content = options.emptyCatalog
    ? { nodes: {}, sources: {} }
    : await withSession((await targetOf(project, options, reporter)).target, (session) =>
        catalogData(session, nodes),
      );
  return artifacts.write('catalog.json', { ...content, errors: null });
}
