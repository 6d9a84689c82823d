import type { CommandModule, InferredOptionTypes } from 'yargs';
import { EXIT } from '../failure';
import { CAPTURE_OPTIONS, JSON_OPTION, PROJECT_OPTIONS, TARGET_OPTIONS } from '../options';
import { showProgress } from '../progress';
import { printJson } from '../terminal';
import { DBT_PROFILE_OPTIONS } from './dbt-options';

const SHARED = {
  before: {
    type: 'string',
    requiresArg: true,
    demandOption:
      'Save a capture before the migration, with `headwater migrate preview --save-capture FILE`.',
    describe: "A capture of the catalog from before the server's migration",
  },
  ...TARGET_OPTIONS,
  ...JSON_OPTION,
  ...PROJECT_OPTIONS,
  ...DBT_PROFILE_OPTIONS,
} as const;

const VERIFY_OPTIONS = { ...SHARED, ...CAPTURE_OPTIONS } as const;

export const verifyCommand: CommandModule<object, InferredOptionTypes<typeof VERIFY_OPTIONS>> = {
  command: 'verify',
  describe: 'Compare the server with a capture from before its migration; only reads the server',
  builder: VERIFY_OPTIONS,
  async handler(flags) {
    const { verifyMigration } = await import('../../workflows/verify/verify.js');
    const { renderVerification } = await import('../../workflows/verify/render.js');
    const verification = await verifyMigration({ ...flags, onTarget: console.error });
    if (flags.json) printJson(verification);
    else process.stdout.write(renderVerification(verification, flags.before));
    if (verification.verdict !== 'verified') process.exitCode = EXIT.failed;
  },
};

const REPAIR_OPTIONS = {
  ...SHARED,
  'dry-run': { type: 'boolean', describe: 'Print the statements, and send none' },
} as const;

export const repairCommand: CommandModule<object, InferredOptionTypes<typeof REPAIR_OPTIONS>> = {
  command: 'repair',
  describe: "Put back the grants, owners and comments that the server's migration moved to another name",
  builder: REPAIR_OPTIONS,
  async handler(flags) {
    const { repairMigration } = await import('../../workflows/verify/repair.js');
    const { renderSql } = await import('../../core/index.js');
    const progress = showProgress(process.stderr);
    const { plan, steps } = await repairMigration({
      ...flags,
      onTarget: console.error,
      onEvent: progress.onEvent,
      onPlan(planned) {
        if (!flags.json) process.stdout.write(renderSql(planned));
      },
    }).finally(progress.stop);

    if (flags.json) printJson(flags.dryRun ? plan : { ...plan, steps });
    else if (plan.steps.length === 0) console.error('There is nothing to put back.');
    else
      console.error(
        flags.dryRun ? 'This was a dry run, which sent nothing.' : 'They are back on their names.',
      );
  },
};
