import type { CommandModule, InferredOptionTypes } from 'yargs';
import { HeadwaterError } from '../../core/errors';
import { JSON_OPTION, PROJECT_OPTIONS, TARGET_OPTIONS, TIMEOUT_OPTION } from '../options';
import { listenForSignals, stopSignal } from '../signals';
import { printJson, usesColor } from '../terminal';
import { DBT_PROFILE_OPTIONS } from './dbt-options';

const OPTIONS = {
  ...PROJECT_OPTIONS,
  ...TARGET_OPTIONS,
  ...TIMEOUT_OPTION,
  ...JSON_OPTION,
  watch: { type: 'boolean', describe: 'Keep it current until Ctrl-C; with --json, one line for each change' },
  interval: {
    type: 'number',
    requiresArg: true,
    default: 5,
    describe: 'With --watch, the seconds between looks',
    coerce(seconds: number): number {
      if (seconds > 0 && seconds <= 86_400) return seconds;
      throw new HeadwaterError('--interval takes a number of seconds above 0, and at most a day.');
    },
  },
  ...DBT_PROFILE_OPTIONS,
} as const;

const CLEAR_SCREEN = '\x1b[H\x1b[J';

export const statusCommand: CommandModule<object, InferredOptionTypes<typeof OPTIONS>> = {
  command: 'status',
  describe: 'Show the form, health and lag of every source and table, and drift from the project',
  builder: OPTIONS,
  async handler(flags) {
    const { reportStatus } = await import('../../workflows/status/status.js');
    const { renderStatus } = await import('../../workflows/status/render.js');
    let target = '';
    let shown: string | undefined;
    await reportStatus({
      ...flags,
      watchSeconds: flags.watch ? flags.interval : undefined,
      signal: stopSignal,
      onTarget(announcement) {
        console.error((target = announcement));
      },
      onStatus(status) {
        // Ctrl-C is how a watch ends well.
        if (flags.watch) listenForSignals();
        if (flags.json && !flags.watch) {
          printJson(status);
          return;
        }
        const text = flags.json ? `${JSON.stringify(status)}\n` : `\n${renderStatus(status, usesColor())}`;
        const redraws = flags.watch && !flags.json && process.stdout.isTTY;
        if (text !== shown) process.stdout.write(redraws ? `${CLEAR_SCREEN}${target}\n${text}` : text);
        shown = text;
      },
    });
  },
};
