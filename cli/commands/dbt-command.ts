import type { ArgumentsCamelCase, CommandModule, InferredOptionTypes, Options } from 'yargs';
import { DBT_VERSION } from '../../adapter/invocation';
import { HeadwaterError } from '../../core/errors';
import { EXIT, printFailuresWith, reportFailure } from '../failure';
import { flagsFromEnvironment } from './dbt-environment';
import { dbtReporter } from './dbt-log';
import type { LogFlags } from './dbt-log';

/** dbt keeps 1 for a node that failed, and has 2 for a command that could not proceed. */
const COULD_NOT_PROCEED = 2;

function reportAsDbt(error: unknown): void {
  reportFailure(error);
  if (process.exitCode === EXIT.failed) process.exitCode = COULD_NOT_PROCEED;
}

/** A command with dbt's exit codes. */
export function dbtCommand<Flags extends Record<string, Options>>(
  command: string | readonly string[],
  describe: string | false,
  options: Flags,
  run: (flags: ArgumentsCamelCase<InferredOptionTypes<Flags>>) => Promise<void>,
): CommandModule {
  return {
    command,
    describe,
    builder: (yargs) =>
      yargs
        .options(options)
        .epilogue(
          'Exit codes: 0 done, 1 a model or test failed, 2 the command could not proceed, 3 refused for lack of consent.',
        )
        .fail((message: string | null, error: Error | undefined) => {
          reportAsDbt(
            new HeadwaterError(
              `${message ?? error?.message ?? ''}\nSee \`headwater ${[command].flat()[0]?.split(' ')[0] ?? ''} --help\`.`,
            ),
          );
          // yargs would go on to run the command.
          process.exit();
        }),
    handler: async (given) => {
      try {
        const flags = { ...given, ...flagsFromEnvironment(options, given) };
        if (flags.useColors === false) process.env.NO_COLOR = '1';
        await logged(flags, () => run(flags as ArgumentsCamelCase<InferredOptionTypes<Flags>>));
      } catch (error) {
        reportAsDbt(error);
      }
    },
  };
}

/** Begins and ends the log as dbt does, and puts into it the error that the command may end with. */
async function logged(
  flags: LogFlags & Pick<ArgumentsCamelCase, '_'>,
  work: () => Promise<void>,
): Promise<void> {
  const { emit, isJson } = dbtReporter(flags);
  const version = { version: `=${DBT_VERSION}`, log_version: 3 };
  emit({
    name: 'MainReportVersion',
    level: 'info',
    msg: `Running headwater as dbt ${DBT_VERSION}`,
    data: version,
    isJsonOnly: true,
  });
  if (isJson || flags.logPath !== undefined)
    printFailuresWith((msg) =>
      emit({ name: 'MainEncounteredError', level: 'error', msg, data: { exc: msg } }),
    );
  await work().catch(reportAsDbt);
  const data = {
    command: `headwater ${flags._.join(' ')}`,
    success: !process.exitCode,
    completed_at: new Date(),
    elapsed: process.uptime(),
  };
  emit({ name: 'CommandCompleted', level: 'debug', msg: `Finished ${data.command}`, data, isJsonOnly: true });
}
