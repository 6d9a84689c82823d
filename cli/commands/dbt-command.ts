import type { ArgumentsCamelCase, CommandModule, InferredOptionTypes, Options } from 'yargs';
import { HeadwaterError } from '../../core/errors';
import { EXIT, reportFailure } from '../failure';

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
    handler: (flags) => run(flags as ArgumentsCamelCase<InferredOptionTypes<Flags>>).catch(reportAsDbt),
  };
}
