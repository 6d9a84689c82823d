import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import type { Catalog } from '../../core/catalog/catalog';
import { readCatalog } from '../../core/catalog/read';
import { HeadwaterError } from '../../core/errors';
import { quoteName } from '../../core/sql';
import type { Capture } from '../../sandbox/clone';
import { cloneCapture, type OpaqueObject } from '../clone/clone';
import type { OpenProject } from '../project/project';
import { withClone } from './clone-server';
import { type Dump, dumpCatalog } from './compare/dump';
import { findObstacles, type Obstacle } from './obstacles';
import { planOnClone } from './project-plan';
import type { ProjectReport } from './report';

/** What a clone looked like on each side of the server's migration. */
export interface Rehearsal {
  readonly whole: Catalog;
  readonly opaque: readonly OpaqueObject[];
  /** These and their readers are in `whole` alone, so that one of them does not hide what happens to the rest. */
  readonly obstacles: readonly Obstacle[];
  readonly before: Dump;
  readonly after: Dump;
  /** Why the clone did not migrate even so. */
  readonly refusals: readonly string[];
  readonly project?: ProjectReport;
}

/** Migrates a throwaway clone as an operator would the server: sets the flag, and restarts it. */
export async function rehearse(
  capture: Capture,
  project?: OpenProject,
  signal?: AbortSignal,
): Promise<Rehearsal> {
  const dir = mkdtempSync(join(tmpdir(), 'headwater-preview-'));
  const { version } = capture.server;
  try {
    // With the flag already on, the clone would migrate before we had seen it.
    const parameters = { ...capture.parameters, force_source_table_syntax: 'off' };
    const opaque = await cloneCapture({ ...capture, parameters }, dir);

    const { plan, ...first } = await withClone(dir, version, async ({ target, system }) => {
      const whole = await readCatalog(system);
      const plan = project && (await planOnClone(project, target, capture));
      const obstacles = findObstacles(whole, opaque);
      for (const { live, type } of obstacles)
        await system.query(`DROP ${type} IF EXISTS ${quoteName(live.name)} CASCADE`);
      const before = await dumpCatalog(system, obstacles.length === 0 ? whole : undefined);
      await system.query('ALTER SYSTEM SET force_source_table_syntax = true');
      return { whole, obstacles, before, plan };
    });
    if (signal?.aborted) throw new HeadwaterError('The preview was stopped. It had changed nothing.');

    return await withClone(dir, version, async ({ target, system, warnings }) => {
      const after = await dumpCatalog(system);
      const isWhole = first.obstacles.length + warnings.length === 0;
      const planAfter = project && isWhole ? await planOnClone(project, target, capture) : undefined;
      return {
        ...first,
        opaque,
        after,
        refusals: warnings,
        project: project && plan && { kind: project.kind, before: plan, after: planAfter },
      };
    });
  } finally {
    rmSync(dir, { recursive: true, force: true, maxRetries: 5 });
  }
}
