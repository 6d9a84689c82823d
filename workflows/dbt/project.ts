import { BlockingClient, Rollout, preview } from '../../adapter';
import type { Reporter } from '../../adapter';
import { readCatalog } from '../../core';
import { Workspace, settingsOf } from './workspace';
import type { DbtOptions } from './workspace';
import type { OpenProject } from '../project/project';

/** A dbt project for `headwater plan` and `headwater apply`, which work on its models and seeds and only read while they plan. */
export function openDbtProject(options: DbtOptions, reporter: Reporter): OpenProject {
  const workspace = new Workspace('run', options, reporter);
  const selected = workspace.select(['model', 'seed', 'snapshot']);
  return {
    kind: 'dbt',
    settings: settingsOf(workspace.project),
    hasTerraformState: false,
    async declare(session, allow) {
      const catalog = await readCatalog(session);
      // It connects only when asked, so it may be closed here and used again by `finish`.
      const database = new BlockingClient(session.target);
      try {
        const seen = preview(
          new Rollout(
            { compiler: workspace.compilerFor(selected, catalog), database, catalog, allow },
            selected,
          ),
          session,
        );
        return { ...seen, justRead: catalog, finish: () => seen.finish().finally(() => database.close()) };
      } finally {
        await database.close();
      }
    },
  };
}
