import { resolve } from 'node:path';
import { checkFreshness, freshnessData, hasFreshness, hooksOf, runHook } from '../../adapter';
import type { Freshness, Reporter } from '../../adapter';
import { withSession } from '../../core';
import type { TargetFlags } from '../project/target';
import { policyOf } from './invocation';
import { Workspace, targetOf, withDatabase } from './workspace';
import type { DbtOptions } from './workspace';

export interface FreshnessOptions extends DbtOptions, TargetFlags {
  /** Where to write the results, in place of sources.json in the target folder. */
  readonly output?: string;
}

/** `source freshness`: checks each selected source that has a threshold, and writes sources.json. */
export async function checkSources(
  options: FreshnessOptions,
  reporter: Reporter & { readonly onResult?: (result: Freshness) => void },
): Promise<{ results: Freshness[]; failed: boolean }> {
  const workspace = new Workspace('freshness', options, reporter);
  const { project, artifacts } = workspace;
  const sources = workspace.select(['source']).filter(hasFreshness);
  const results: Freshness[] = [];
  if (sources.length === 0) {
    project.invocation.reporter.warn(
      'Nothing to do: no selected source has warn_after or error_after in its freshness.',
      'NothingToDo',
    );
  } else {
    const { target } = await targetOf(project, options, reporter);
    const compiler = workspace.compilerFor(sources, undefined);
    const hooks =
      project.root.settings.flags?.source_freshness_run_project_hooks === false ? [] : hooksOf(project);
    await withSession(target, (session) =>
      withDatabase(target, async (database) => {
        const runHooks = (when: string): void => {
          for (const hook of hooks.filter((candidate) => candidate.when === when))
            runHook(compiler, database, hook, []);
        };
        runHooks('on-run-start');
        for await (const result of checkFreshness(compiler, database, session, sources)) {
          results.push(result);
          reporter.onResult?.(result);
        }
        runHooks('on-run-end');
      }),
    );
  }
  artifacts.writeManifest();
  const elapsed_time = (Date.now() - project.invocation.startedAt.getTime()) / 1000;
  artifacts.write(
    'sources.json',
    { results: results.map(freshnessData), elapsed_time },
    { path: options.output && resolve(options.output) },
  );
  const passing =
    policyOf(workspace.options).verdictOn('LogFreshnessResult') === 'error' ? ['pass'] : ['pass', 'warn'];
  return { results, failed: results.some(({ status }) => !passing.includes(status)) };
}
