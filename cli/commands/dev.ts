import { EXIT } from '../failure';
import { ALLOW_OPTION, TARGET_OPTIONS, TIMEOUT_OPTION } from '../options';
import { showProgress } from '../progress';
import { dbtCommand } from './dbt-command';
import { dbtReporter } from './dbt-log';
import { DBT_COMMON_OPTIONS, DBT_SELECTION_OPTIONS, RUN_OPTIONS } from './dbt-options';

const text = { type: 'string', requiresArg: true } as const;
const { select, exclude, selector } = DBT_SELECTION_OPTIONS;

const OPTIONS = {
  ...DBT_COMMON_OPTIONS,
  ...TARGET_OPTIONS,
  ...{ select, exclude, selector },
  name: { ...text, defaultDescription: 'your user name', describe: 'Whose schemas: SCHEMA_dev_NAME' },
  database: { ...text, describe: "Put the schemas into this database, and not into production's" },
  cluster: {
    ...text,
    describe: 'Build materialized views and indexes here; without it, all are plain views',
  },
  test: { type: 'boolean', describe: 'Run the tests of what is built' },
  down: { type: 'boolean', conflicts: 'test', describe: 'Remove the schemas, with all that they hold' },
  ...RUN_OPTIONS,
  ...ALLOW_OPTION,
  ...TIMEOUT_OPTION,
} as const;

export const devCommand = dbtCommand(
  'dev',
  'Build what differs from production, with its readers, in schemas of your own',
  OPTIONS,
  async (flags) => {
    const { devDown, devUp } = await import('../../workflows/dev/dev.js');
    const { resultEvents, summaryEvents } = await import('./dbt-events.js');
    const reporter = dbtReporter(flags);
    const stream = reporter.streamOr(process.stderr);
    const progress = stream && showProgress(stream);
    let count = 0;
    const { name, relations, plan, tests } = await (flags.down ? devDown : devUp)(flags, {
      ...reporter,
      onResult: (result) => resultEvents(result, ++count).forEach(reporter.emit),
      onEvent: progress?.onEvent,
    }).finally(() => progress?.stop());

    for (const { object, message } of plan.notes) reporter.info(`Note: ${object}: ${message}`);
    if (flags.down)
      reporter.info(
        plan.steps.length > 0 ? `Removed '${name}'.` : `There is nothing of '${name}' to remove.`,
      );
    else if (relations.length === 0)
      reporter.info('Nothing differs from production, so there is nothing to build.');
    else {
      reporter.info(
        `These differ from production, or read what does:\n${relations.map((it) => `  ${it}`).join('\n')}`,
      );
      reporter.info(`Remove them when you are done: headwater dev --down --name ${name}`);
    }
    if (flags.test) summaryEvents(tests).forEach(reporter.emit);
    if (tests.some(({ status }) => status === 'error' || status === 'fail')) process.exitCode = EXIT.failed;
  },
);
