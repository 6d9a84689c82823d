// The commands that a scheduler runs around a build.
import { HeadwaterError } from '../../core/errors';
import { EXIT } from '../failure';
import { ALLOW_OPTION, TARGET_OPTIONS, TIMEOUT_OPTION } from '../options';
import { dbtCommand } from './dbt-command';
import { dbtReporter } from './dbt-log';
import { DBT_COMMON_OPTIONS, DBT_SELECTION_OPTIONS, FULL_REFRESH_OPTION, RUN_OPTIONS } from './dbt-options';
import { runNodes } from './dbt-run';
import { compileNodes, runOperation } from './dbt-tools';

const CONNECTING = { ...DBT_COMMON_OPTIONS, ...TARGET_OPTIONS, ...TIMEOUT_OPTION } as const;
const SELECTING = {
  ...CONNECTING,
  ...DBT_SELECTION_OPTIONS,
  threads: { ...RUN_OPTIONS.threads, hidden: true },
} as const;

const retry = dbtCommand(
  'retry',
  'Run again what failed or was skipped in the last run',
  {
    ...CONNECTING,
    ...FULL_REFRESH_OPTION,
    ...RUN_OPTIONS,
    ...ALLOW_OPTION,
    state: {
      ...DBT_SELECTION_OPTIONS.state,
      describe: 'The target folder of the run to retry, if it is not the usual one',
    },
  },
  async (flags) => {
    const { findRetry } = await import('../../workflows/dbt/retry.js');
    const reporter = dbtReporter(flags);
    const found = findRetry(flags, reporter);
    if (!found) {
      reporter.info('Nothing to do: everything succeeded in the last run.');
      return undefined;
    }
    const { command, options } = found;
    if (command === 'run-operation') return runOperation(options);
    return command === 'compile' ? compileNodes(options) : runNodes(command, options);
  },
);

const clean = dbtCommand(
  'clean',
  "Delete the folders that a dbt project's clean-targets name",
  {
    ...DBT_COMMON_OPTIONS,
    'clean-project-files-only': {
      type: 'boolean',
      describe: 'Refuse a folder outside the project; --no-… allows it',
    },
  } as const,
  async (flags) => {
    const { cleanDbt } = await import('../../workflows/dbt/clean.js');
    const reporter = dbtReporter(flags);
    const deleted = cleanDbt(flags, reporter);
    reporter.info(deleted.map((path) => `Deleted ${path}`).join('\n') || 'There is nothing to delete.');
  },
);

const source = dbtCommand(
  'source <action>',
  "`source freshness`: check how old the newest rows of a dbt project's sources are",
  {
    ...SELECTING,
    action: { choices: ['freshness', 'snapshot-freshness'], demandOption: true, hidden: true },
    output: {
      type: 'string',
      alias: 'o',
      requiresArg: true,
      describe: 'The file for the results; by default target/sources.json',
    },
  } as const,
  async (flags) => {
    const { checkSources } = await import('../../workflows/dbt/freshness.js');
    const { freshnessEvent } = await import('./dbt-events.js');
    const reporter = dbtReporter(flags);
    let count = 0;
    const { failed } = await checkSources(flags, {
      ...reporter,
      onResult: (result) => reporter.emit(freshnessEvent(result, ++count)),
    });
    if (failed) process.exitCode = EXIT.failed;
  },
);

const docs = dbtCommand(
  'docs <action>',
  "`docs generate`: write the manifest and the catalog that dbt's docs site reads",
  {
    ...SELECTING,
    action: { choices: ['generate', 'serve'], demandOption: true, hidden: true },
    compile: { type: 'boolean', describe: 'Put compiled SQL into the manifest; --no-compile does not' },
    'empty-catalog': { type: 'boolean', describe: 'Do not ask the server for columns' },
    static: { type: 'boolean', hidden: true },
  } as const,
  async (flags) => {
    if (flags.action === 'serve' || flags.static)
      throw new HeadwaterError(
        'The docs site is a part of dbt. Run `headwater docs generate`, and then `dbt docs serve`.',
      );
    const { generateDocs } = await import('../../workflows/dbt/docs.js');
    const reporter = dbtReporter(flags);
    reporter.info(`Wrote ${await generateDocs(flags, reporter)} and the manifest beside it.`);
  },
);

export const dbtJobCommands = [retry, clean, source, docs];
