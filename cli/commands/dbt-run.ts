import type { CommandModule } from 'yargs';
import type { RunCommand } from '../../workflows/dbt/run';
import { EXIT } from '../failure';
import { ALLOW_OPTION, TARGET_OPTIONS, TIMEOUT_OPTION } from '../options';
import { showProgress } from '../progress';
import { stopSignal } from '../signals';
import { dbtCommand } from './dbt-command';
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
  'store-failures': { type: 'boolean', describe: 'Keep the rows that break a test in a view' },
} as const;

function runCommand(name: RunCommand, describe: string): CommandModule {
  return dbtCommand(name, describe, OPTIONS, async (flags) => {
    if (flags.vars?.includes('deploy')) {
      const { runAsDeploy } = await import('./deploy-dbt.js');
      if (await runAsDeploy(name, flags)) return;
    }
    const { runDbt } = await import('../../workflows/dbt/run.js');
    const { dbtReporter, failureLines, resultLine, summaryLine } = await import('./dbt-output.js');
    const reporter = dbtReporter(flags);
    const progress = flags.quiet ? undefined : showProgress(process.stderr);
    const { results, notes } = await runDbt(
      name,
      { ...flags, signal: stopSignal },
      {
        ...reporter,
        onResult: (result) => reporter.info(resultLine(result)),
        onEvent: progress?.onEvent,
      },
    ).finally(() => progress?.stop());
    for (const { object, message } of notes) reporter.info(`Note: ${object}: ${message}`);
    for (const line of failureLines(results)) console.log(line);
    reporter.info(`\n${summaryLine(results)}`);
    if (results.some(({ status }) => status === 'error' || status === 'fail')) process.exitCode = EXIT.failed;
  });
}

export const dbtRunCommands = [
  runCommand('run', 'Build the models of a dbt project that are missing or edited'),
  runCommand('build', 'Load seeds, build models and run tests, each after what it depends on'),
  runCommand('test', 'Run data tests and unit tests'),
  runCommand('seed', 'Bring the tables of seeds up to date with their files'),
];
