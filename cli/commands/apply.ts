import type { Argv, CommandModule, InferredOptionTypes } from 'yargs';
import { HeadwaterError } from '../../core/errors';
import {
  ALLOW_OPTION,
  JSON_OPTION,
  PROJECT_OPTIONS,
  SCOPE_OPTIONS,
  TARGET_OPTIONS,
  TIMEOUT_OPTION,
  VERBOSE_OPTION,
} from '../options';
import { showProgress } from '../progress';
import { confirm, printJson } from '../terminal';
import { DBT_PLAN_OPTIONS } from './dbt-options';

const OPTIONS = {
  ...PROJECT_OPTIONS,
  ...TARGET_OPTIONS,
  ...SCOPE_OPTIONS,
  ...ALLOW_OPTION,
  ...TIMEOUT_OPTION,
  ...JSON_OPTION,
  ...VERBOSE_OPTION,
  'auto-approve': { type: 'boolean', describe: 'Do not ask before applying; this is not consent' },
  ...DBT_PLAN_OPTIONS,
} as const;

export const applyCommand: CommandModule<object, InferredOptionTypes<typeof OPTIONS> & { file?: string }> = {
  command: 'apply [file]',
  describe: 'Bring the server in line with the project',
  builder: (yargs: Argv) =>
    yargs.positional('file', { type: 'string', describe: 'A plan saved with `plan --out`' }).options(OPTIONS),
  async handler(flags) {
    const { applyProject } = await import('../../workflows/plan/plan.js');
    const { printPreview } = await import('../preview.js');
    const { countChanges } = await import('../../core/index.js');
    const saved =
      flags.file === undefined
        ? undefined
        : (await import('../../workflows/plan/saved-plan.js')).readSavedPlan(flags.file);
    const asks = !flags.autoApprove && !saved;
    if (asks && flags.json)
      throw new HeadwaterError(
        'With --json there is no plan to read before approving. Add --auto-approve, or apply a saved plan.',
      );

    const progress = showProgress(flags.json ? process.stderr : process.stdout);
    const result = await applyProject({
      ...saved?.request.flags,
      ...flags,
      saved,
      timeoutSeconds: flags.timeout,
      onTarget: console.error,
      onPlan: flags.json ? undefined : (preview) => printPreview(preview, flags),
      onEvent: progress.onEvent,
      async approve() {
        if (!flags.json) console.log();
        return !asks || (await confirm('Do you want to perform these actions?'));
      },
    }).finally(progress.stop);

    if (!result)
      throw new HeadwaterError('Nothing was applied. To apply without being asked, add --auto-approve.');
    if (flags.json) {
      printJson({ ...result.plan, steps: result.steps });
      return;
    }
    if (result.steps.length === 0) return;
    const { add, change, replace, destroy } = countChanges(result);
    console.log(
      `\nApply complete! ${add} added, ${change} changed, ${replace} replaced, ${destroy} destroyed.`,
    );
  },
};
