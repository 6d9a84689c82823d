import { resolve } from 'node:path';
import { loadFolders, readRunResults, targetDirOf } from '../../adapter';
import type { Reporter } from '../../adapter';
import { HeadwaterError } from '../../core';
import type { TargetFlags } from '../project/target';
import { flagsIn, invocationOf } from './invocation';
import type { DbtOptions } from './invocation';

const COMMANDS = ['run', 'build', 'test', 'seed', 'compile', 'run-operation'] as const;

/** These say where things are on this machine, or how to log. */
const LOCAL = /^(projectDir|profilesDir|targetPath|log.*|quiet|debug|print|useColors)$/;

export interface Retry<Options> {
  readonly command: (typeof COMMANDS)[number];
  /** The earlier run's flags, but for those that are given now, and the nodes that did not succeed. */
  readonly options: Options & { readonly nodeIds: ReadonlySet<string>; readonly macro: string };
}

/** `retry`: what is left of the last run, ours or dbt's. Nothing if all of it succeeded. */
export function findRetry<Options extends DbtOptions & TargetFlags>(
  given: Options,
  reporter: Reporter,
): Retry<Options> | undefined {
  const invocation = invocationOf('retry', given, reporter);
  const root = loadFolders(given.projectDir, invocation);
  const dir = given.state === undefined ? targetDirOf({ root, invocation }) : resolve(root.dir, given.state);
  const earlier = readRunResults(dir);
  if (!earlier)
    throw new HeadwaterError(
      `There is no run_results.json in ${dir}, so there is nothing to retry. Name the folder of the earlier run with --state.`,
    );
  const { which, server_flag: serverFlag } = earlier.args;
  const command = COMMANDS.find((candidate) => candidate === which);
  if (!command)
    throw new HeadwaterError(
      `The last run was \`${String(which)}\`. Only ${COMMANDS.join(', ')} can be retried.`,
    );
  if (serverFlag === 'url' && given.url === undefined)
    throw new HeadwaterError(
      'The last run named its server with --url, which is not recorded. Give the same --url again.',
    );

  const unfinished = ['error', 'fail', 'skipped', 'runtime error', ...(given.warnError ? ['warn'] : [])];
  const left = earlier.results.filter(
    ({ status, unique_id }) => unfinished.includes(status) && !unique_id.startsWith('operation.'),
  );
  if (left.length === 0) return undefined;
  const before = Object.entries(flagsIn(earlier.args)).filter(([flag]) => !LOCAL.test(flag));
  // Here --state names the run to retry. What that run compared with, or deferred to, stays as it was.
  const now = Object.entries(given).filter(([flag, value]) => value !== undefined && flag !== 'state');
  const options = {
    ...(serverFlag === 'sandbox' && given.url === undefined && { sandbox: true }),
    ...Object.fromEntries([...before, ...now]),
    nodeIds: new Set(left.map(({ unique_id }) => unique_id)),
  };
  return { command, options: options as unknown as Retry<Options>['options'] };
}
