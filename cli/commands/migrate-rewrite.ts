import colors from 'picocolors';
import type { Argv, CommandModule, InferredOptionTypes } from 'yargs';
import { JSON_OPTION, PROJECT_OPTIONS, TARGET_OPTIONS } from '../options';
import { printJson, usesColor } from '../terminal';
import { DBT_PROFILE_OPTIONS } from './dbt-options';

const OPTIONS = {
  write: { type: 'boolean', describe: 'Change the files, and check that the plan stays the same' },
  'terraform-state': {
    type: 'string',
    requiresArg: true,
    describe: "A file with a cdktf stack's remote state",
  },
  ...PROJECT_OPTIONS,
  ...TARGET_OPTIONS,
  ...JSON_OPTION,
  ...DBT_PROFILE_OPTIONS,
} as const;

function painted(diff: string): string {
  const { bold, cyan, green, red } = colors.createColors(usesColor());
  return diff.replace(/^[-+@].*/gm, (line) => {
    if (/^(--- (a\/|\/dev\/null)|\+\+\+ b\/)/.test(line)) return bold(line);
    return (line.startsWith('@') ? cyan : line.startsWith('+') ? green : red)(line);
  });
}

export const rewriteCommand: CommandModule<
  object,
  InferredOptionTypes<typeof OPTIONS> & { sources: string[] }
> = {
  command: 'rewrite [sources..]',
  describe: "Restate a project's legacy sources in the table form; sends no DDL",
  builder: (yargs: Argv) =>
    yargs
      .positional('sources', {
        type: 'string',
        array: true,
        default: [],
        describe: 'By default, every legacy source',
      })
      .options(OPTIONS),
  async handler(flags) {
    const { rewriteProject } = await import('../../workflows/rewrite/rewrite.js');
    const result = await rewriteProject({ ...flags, onTarget: console.error });
    if (flags.json) {
      printJson({ formatVersion: 1, ...result });
      return;
    }

    // Stdout is a patch, or a program.
    const { sources, files, diff, code, written, notes } = result;
    process.stdout.write(code ?? painted(diff));
    for (const note of notes) console.error(`\nNote: ${note}`);
    if (sources.length === 0)
      console.error(`\nThere is no ${notes.length > 0 ? 'other ' : ''}legacy source to rewrite.`);
    else if (code !== undefined)
      console.error('\nPut these in your app. `headwater plan` then shows no new change.');
    else if (written)
      console.error(`\nWrote ${files.length} files. They add no DDL of their own to the plan.`);
    else console.error('\nNothing was written. Add --write to apply this.');
  },
};
