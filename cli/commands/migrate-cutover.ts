import type { Argv, CommandModule, InferredOptionTypes } from 'yargs';
import {
  ALLOW_OPTION,
  JSON_OPTION,
  NEW_COLUMNS_OPTION,
  PROJECT_OPTIONS,
  TARGET_OPTIONS,
  TIMEOUT_OPTION,
  VERBOSE_OPTION,
} from '../options';
import { showProgress } from '../progress';
import { printJson, usesColor } from '../terminal';

const OPTIONS = {
  ...PROJECT_OPTIONS,
  ...TARGET_OPTIONS,
  ...ALLOW_OPTION,
  ...TIMEOUT_OPTION,
  ...JSON_OPTION,
  ...VERBOSE_OPTION,
  ...NEW_COLUMNS_OPTION,
  'new-source': {
    type: 'boolean',
    describe: 'Make the tables on a new source; the default, unless there is mixed-syntax consent',
  },
  verify: {
    type: 'boolean',
    default: true,
    describe: 'Compare the rows of each table before it takes the name',
  },
  finish: {
    type: 'boolean',
    conflicts: 'abort',
    describe: 'Drop what a cutover has replaced',
  },
  abort: { type: 'boolean', describe: 'Go back to what a cutover has replaced' },
  'dry-run': { type: 'boolean', describe: 'Print the plan, and send no DDL' },
} as const;

const WAITING_IS_FREE =
  "Waiting for the server's own migration costs nothing: it makes tables of subsources with no new snapshot.\n" +
  'A cutover makes them now, and reads each table from the upstream again.';

const NEXT_STEP = {
  start:
    'The names are now tables. What they replaced goes on ingesting until `migrate cutover --finish`; `--abort` goes back.',
  finish: 'The cutover is finished.',
  abort: 'The cutover is undone.',
};

export const cutoverCommand: CommandModule<
  object,
  InferredOptionTypes<typeof OPTIONS> & { sources: string[] }
> = {
  command: 'cutover [sources..]',
  describe: 'Make real tables of subsources now, on a new source',
  builder: (yargs: Argv) =>
    yargs
      .positional('sources', {
        type: 'string',
        array: true,
        default: [],
        describe: 'By default, every old-syntax source that loses no rows by it',
      })
      .options(OPTIONS),
  async handler(flags) {
    const { cutover } = await import('../../workflows/cutover/cutover.js');
    const { consentFlags, renderPlan } = await import('../../core/index.js');
    const phase = flags.finish ? 'finish' : flags.abort ? 'abort' : 'start';
    const say = flags.json ? console.error : console.log;
    if (phase === 'start') say(`${WAITING_IS_FREE}\n`);

    const progress = showProgress(flags.json ? process.stderr : process.stdout);
    const { plan, steps } = await cutover({
      ...flags,
      phase,
      timeoutSeconds: flags.timeout,
      onTarget: console.error,
      onEvent: progress.onEvent,
      onPlan(planned, missing) {
        if (flags.json) return;
        say(
          `\n${renderPlan(planned, { color: usesColor(), verbose: flags.verbose, whenEmpty: `There is nothing to ${phase === 'start' ? 'cut over' : phase}.` })}`,
        );
        if (flags.dryRun && missing.length > 0)
          say(`Running this needs consent:\n  ${consentFlags(missing)}`);
      },
    }).finally(progress.stop);

    if (flags.json) printJson(flags.dryRun ? plan : { ...plan, steps });
    else if (steps.length > 0) say(`\n${NEXT_STEP[phase]}`);
  },
};
