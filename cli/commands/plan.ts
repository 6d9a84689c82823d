import type { CommandModule, InferredOptionTypes } from 'yargs';
import { EXIT } from '../failure';
import {
  ALLOW_OPTION,
  JSON_OPTION,
  PROJECT_OPTIONS,
  SCOPE_OPTIONS,
  TARGET_OPTIONS,
  VERBOSE_OPTION,
  TIMEOUT_OPTION,
} from '../options';
import { showProgress } from '../progress';
import { printJson } from '../terminal';
import { DBT_PLAN_OPTIONS } from './dbt-options';

const OPTIONS = {
  ...PROJECT_OPTIONS,
  ...TARGET_OPTIONS,
  ...SCOPE_OPTIONS,
  ...ALLOW_OPTION,
  ...TIMEOUT_OPTION,
  ...JSON_OPTION,
  ...VERBOSE_OPTION,
  sql: { type: 'boolean', conflicts: 'json', describe: 'Print the statements alone' },
  markdown: { type: 'boolean', conflicts: ['json', 'sql'], describe: 'Print Markdown, for a pull request' },
  out: { type: 'string', requiresArg: true, describe: 'Save the plan, for `headwater apply FILE`' },
  'detailed-exitcode': { type: 'boolean', describe: 'Exit with 2 if there are changes' },
  ...DBT_PLAN_OPTIONS,
} as const;

export const planCommand: CommandModule<object, InferredOptionTypes<typeof OPTIONS>> = {
  command: 'plan',
  describe: 'Show what an apply would do; sends no DDL',
  builder: OPTIONS,
  async handler(flags) {
    const { planProject } = await import('../../workflows/plan/plan.js');
    const { consentFlags, renderSql } = await import('../../core/index.js');
    const { onEvent, stop } = showProgress(process.stderr);
    const preview = await planProject({ ...flags, onTarget: console.error, onEvent }).finally(stop);
    const { plan, pending, missingConsent, target } = preview;

    if (flags.json) printJson({ ...plan, ...(pending.length > 0 && { pending }) });
    else if (flags.sql) process.stdout.write(renderSql(plan));
    else if (flags.markdown) {
      const { renderMarkdown } = await import('../../core/plan/render/markdown.js');
      process.stdout.write(renderMarkdown(plan, preview));
    } else {
      (await import('../preview.js')).printPreview(preview, flags);
      if (missingConsent.length > 0)
        console.log(`\nApplying this needs consent:\n  ${consentFlags(missingConsent)}`);
    }
    if (flags.out !== undefined) {
      const { savePlan } = await import('../../workflows/plan/saved-plan.js');
      savePlan(flags.out, plan, target, flags);
      console.error(`\nSaved the plan. To run exactly this: headwater apply ${flags.out}`);
    }
    if (flags.detailedExitcode && plan.steps.length + pending.length > 0)
      process.exitCode = EXIT.changesPending;
  },
};
