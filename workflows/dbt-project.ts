import { BlockingClient, Rollout, preview } from '../adapter';
import type { Preview, Profile, Reporter } from '../adapter';
import { readCatalog } from '../core';
import type { Session } from '../core';
import { Workspace } from './dbt-workspace';
import type { DbtOptions } from './dbt-workspace';

/** A dbt project for `headwater plan` and `headwater apply`, which work on its models and seeds. */
export interface DbtProject {
  readonly dir: string;
  readonly profile: Profile;
  /** Compiles the selected nodes against the server, which is only read. */
  declare(session: Session, allow?: readonly string[]): Promise<Preview>;
}

export function openDbtProject(options: DbtOptions, reporter: Reporter): DbtProject {
  const workspace = new Workspace('run', options, reporter);
  const selected = workspace.select(['model', 'seed', 'snapshot']);
  return {
    dir: workspace.project.root.dir,
    profile: workspace.project.profile,
    async declare(session, allow = []) {
      const catalog = await readCatalog(session);
      // It connects only when asked, so it may be closed here and used again by `finish`.
      const database = new BlockingClient(session.target);
      try {
        const seen = preview(new Rollout({ compiler: workspace.compilerFor(selected, catalog), database, catalog, allow }, selected), session);
        return { ...seen, finish: () => seen.finish().finally(() => database.close()) };
      } finally {
        await database.close();
      }
    },
  };
}
