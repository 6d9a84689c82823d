import type { CommandModule } from 'yargs';
import type { RunCommand, RunOptions } from '../../workflows/dbt/run';
import { EXIT } from '../failure';
import { ALLOW_OPTION, TARGET_OPTIONS, TIMEOUT_OPTION } from '../options';
import { showProgress } from '../progress';
import { stopSignal } from '../signals';
import { dbtCommand } from './dbt-command';
import { dbtReporter } from './dbt-log';
import type { LogFlags } from './dbt-log';
import {
  DBT_COMMON_OPTIONS,
  DBT_SELECTION_OPTIONS,
  FULL_REFRESH_OPTION,
  NODE_TYPE_OPTIONS,
  RUN_OPTIONS,
} from './dbt-options';

const OPTIONS = {
  ...DBT_COMMON_OPTIONS,
  ...TARGET_OPTIONS,
  ...DBT_SELECTION_OPTIONS,
  ...NODE_TYPE_OPTIONS,
  ...FULL_REFRESH_OPTION,
  ...RUN_OPTIONS,
  ...ALLOW_OPTION,
  ...TIMEOUT_OPTION,
  empty: { type: 'boolean', describe: 'Build and test on no rows of each ref() and source()' },
  'store-failures': { type: 'boolean', describe: 'Keep the rows that break a test in a view' },
} as const;

export async function runNodes(name: RunCommand, flags: RunOptions & LogFlags): Promise<void> {
  if (flags.vars?.includes('deploy')) {
    const { runAsDeploy } = await import('./deploy-dbt.js');
    if (await runAsDeploy(name, flags)) return;
  }
  const { runDbt } = await import('../../workflows/dbt/run.js');
  const { resultEvents, summaryEvents } = await import('./dbt-events.js');
  const reporter = dbtReporter(flags);
  const stream = reporter.streamOr(process.stderr);
  const progress = stream && showProgress(stream);
  let count = 0;
  const { results, notes } = await runDbt(
    name,
    { ...flags, signal: stopSignal },
    {
      ...reporter,
      onResult: (result) => resultEvents(result, ++count).forEach(reporter.emit),
      onEvent: (event) => {
        if (event.type === 'started') event.step.sql.forEach(reporter.debug);
        progress?.onEvent(event);
      },
    },
  ).finally(() => progress?.stop());
  for (const { object, message } of notes) reporter.info(`Note: ${object}: ${message}`);
  summaryEvents(results).forEach(reporter.emit);
  if (results.some(({ status }) => status === 'error' || status === 'fail')) process.exitCode = EXIT.failed;
}

function runCommand(name: RunCommand, describe: string): CommandModule {
  return dbtCommand(name, describe, OPTIONS, (flags) => runNodes(name, flags));
}

export const dbtRunCommands = [
  runCommand('run', 'Build the models of a dbt project that are missing or edited'),
  runCommand('build', 'Load seeds, build models and run tests, each after what it depends on'),
  runCommand('test', 'Run data tests and unit tests'),
  runCommand('seed', 'Bring the tables of seeds up to date with their files'),
];
