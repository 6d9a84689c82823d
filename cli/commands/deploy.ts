import type { Argv, CommandModule, InferredOptionTypes } from 'yargs';
import { HeadwaterError } from '../../core/errors';
import {
  ALLOW_OPTION,
  JSON_OPTION,
  PROJECT_OPTIONS,
  TARGET_OPTIONS,
  TIMEOUT_OPTION,
  VERBOSE_OPTION,
} from '../options';
import { DBT_PLAN_OPTIONS, RUN_OPTIONS } from './dbt-options';

const PHASES = ['stage', 'await', 'promote', 'rollback', 'cleanup'] as const;

const OPTIONS = {
  ...PROJECT_OPTIONS,
  ...TARGET_OPTIONS,
  ...ALLOW_OPTION,
  ...TIMEOUT_OPTION,
  ...JSON_OPTION,
  ...VERBOSE_OPTION,
  'dry-run': { type: 'boolean', describe: 'Print the plan, and send no DDL' },
  keep: {
    type: 'boolean',
    describe: 'With no phase: leave out the cleanup, so that a rollback stays possible',
  },
  'skip-tests': { type: 'boolean', describe: "Promote without running the project's tests" },
  'max-lag': {
    type: 'number',
    requiresArg: true,
    defaultDescription: '10',
    describe: 'How many seconds the staged side may be behind',
    coerce(seconds: number): number {
      if (seconds >= 0) return seconds;
      throw new HeadwaterError('--max-lag takes a number of seconds.');
    },
  },
  name: {
    type: 'string',
    requiresArg: true,
    describe: "Tells this project's deploys from others in the database",
  },
  ...DBT_PLAN_OPTIONS,
  threads: RUN_OPTIONS.threads,
} as const;

export const deployCommand: CommandModule<
  object,
  InferredOptionTypes<typeof OPTIONS> & { phase?: (typeof PHASES)[number] }
> = {
  command: 'deploy [phase]',
  describe: 'Build changed models beside production, test them, and swap them in',
  builder: (yargs: Argv) =>
    yargs
      .positional('phase', { choices: PHASES, describe: 'By default: stage, await, promote and cleanup' })
      .options(OPTIONS),
  async handler(flags) {
    const { phase, dryRun } = flags;
    if (flags.keep && phase)
      throw new HeadwaterError(
        `--keep is for \`headwater deploy\` alone. Leave it out of \`deploy ${phase}\`.`,
      );
    const { openDeployable, withDeployment } = await import('../../workflows/deploy/open.js');
    const { dbtReporter } = await import('./dbt-log.js');
    const { ACTIONS, DeployOutput } = await import('./deploy-output.js');
    const output = new DeployOutput(flags);
    const options = {
      ...flags,
      ...output.options,
      timeoutSeconds: flags.timeout,
      maxLagSeconds: flags.maxLag,
    };
    const action = ACTIONS[phase ?? (flags.keep ? 'keep' : 'all')];
    const project = await openDeployable(options, dbtReporter({}, process.stderr));
    await withDeployment(project, options, (deployment) => output.perform(action, deployment, dryRun));
  },
};
