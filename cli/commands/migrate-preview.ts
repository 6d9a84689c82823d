import { writeFileSync } from 'node:fs';
import { setFlagsFromString } from 'node:v8';
import type { CommandModule, InferredOptionTypes } from 'yargs';
import { HeadwaterError, messageOf } from '../../core/errors';
import { EXIT } from '../failure';
import { CAPTURE_OPTIONS, JSON_OPTION, PROJECT_OPTIONS, TARGET_OPTIONS } from '../options';
import { listenForSignals, stopSignal } from '../signals';
import { printJson, usesColor } from '../terminal';
import { DBT_PLAN_OPTIONS } from './dbt-options';

const OPTIONS = {
  ...TARGET_OPTIONS,
  ...CAPTURE_OPTIONS,
  ...JSON_OPTION,
  markdown: { type: 'boolean', conflicts: 'json', describe: 'Print Markdown, for a pull request' },
  html: { type: 'string', requiresArg: true, describe: 'Also write the report to this file, as one page' },
  'detailed-exitcode': { type: 'boolean', describe: 'Exit with 2 if there are findings' },
  ...PROJECT_OPTIONS,
  ...DBT_PLAN_OPTIONS,
} as const;

export const previewCommand: CommandModule<object, InferredOptionTypes<typeof OPTIONS>> = {
  command: 'preview',
  describe: "Show what the server's own migration will do; only reads the server",
  builder: OPTIONS,
  async handler(flags) {
    const { previewMigration } = await import('../../workflows/preview/preview.js');
    const { renderHtml, renderMarkdown, renderText } =
      await import('../../workflows/preview/render/index.js');
    // The clone's engine answers a few dozen queries. Optimising its WASM would cost more than it saves.
    setFlagsFromString('--no-wasm-dynamic-tiering');
    setFlagsFromString('--no-wasm-tier-up');
    const report = await previewMigration({
      ...flags,
      signal: stopSignal,
      onTarget: console.error,
      // From here on there is a clone to delete.
      onCaptured: listenForSignals,
    });

    if (flags.json) printJson(report);
    else
      process.stdout.write(
        flags.markdown ? renderMarkdown(report) : renderText(report, { color: usesColor() }),
      );
    if (flags.html !== undefined) writePage(flags.html, renderHtml(report));
    if (flags.detailedExitcode && report.findings.length > 0) process.exitCode = EXIT.changesPending;
  },
};

function writePage(file: string, html: string): void {
  try {
    writeFileSync(file, html);
  } catch (error) {
    throw new HeadwaterError(`Cannot write the page: ${messageOf(error)}. Check --html.`);
  }
  console.error(`Wrote the page to ${file}`);
}
