import yargs from 'yargs';
import { limitProcess } from '../core/client/limits';
import { HeadwaterError } from '../core/errors';
import { applyCommand } from './commands/apply';
import { commandFirst } from './commands/dbt-environment';
import { dbtJobCommands } from './commands/dbt-jobs';
import { dbtRunCommands } from './commands/dbt-run';
import { dbtShowCommands } from './commands/dbt-show';
import { dbtToolCommands } from './commands/dbt-tools';
import { deployCommand } from './commands/deploy';
import { devCommand } from './commands/dev';
import { doctorCommand } from './commands/doctor';
import { importCommand } from './commands/import';
import { initCommand } from './commands/init';
import { migrateCommand } from './commands/migrate';
import { planCommand } from './commands/plan';
import { providerCommand } from './commands/provider';
import { sandboxCommand } from './commands/sandbox';
import { statusCommand } from './commands/status';
import { reportFailure } from './failure';
import { keepFormsOf } from './kept-forms';
import { catchSignals, stopSignal } from './signals';

// A reader that has seen enough, such as `head`, closes the pipe.
process.stdout.once('error', (error: NodeJS.ErrnoException) => {
  if (error.code !== 'EPIPE') process.once('exit', () => reportFailure(error));
});
process.stdout.on('error', () => undefined);

/** Taken for a file, a source or a selector, it would be repeated with its password. */
function refuseStrayUrl(): void {
  const { argv } = process;
  if (argv.some((word, index) => /^postgres(ql)?:\/\//.test(word) && !argv[index - 1]?.startsWith('--')))
    throw new HeadwaterError(
      "A server's URL must follow --url. It is not repeated here, since it may hold a password.",
    );
}

async function main(): Promise<void> {
  refuseStrayUrl();
  await yargs(commandFirst(process.argv.slice(2)))
    .scriptName('headwater')
    .usage('$0 <command>\n\nDeploys sources and models to Materialize, by planning against its live catalog.')
    .middleware(({ _: [command], timeout, projectDir }) => {
      if (command !== 'sandbox') keepFormsOf(typeof projectDir === 'string' ? projectDir : '.');
      const timeoutSeconds = typeof timeout === 'number' ? timeout : undefined;
      limitProcess({ signal: stopSignal, timeoutSeconds, catchSignals });
    })
    .command(planCommand)
    .command(applyCommand)
    .command([...dbtRunCommands, ...dbtShowCommands, devCommand, ...dbtToolCommands, ...dbtJobCommands])
    .command(deployCommand)
    .command(statusCommand)
    .command(doctorCommand)
    .command(migrateCommand)
    .command(importCommand)
    .command(initCommand)
    .command(providerCommand)
    .command(sandboxCommand)
    .completion('completion', 'Print a script that completes commands and flags in bash or zsh')
    .demandCommand(1, 'Name a command.')
    .recommendCommands()
    .strict()
    .detectLocale(false)
    .epilogue(
      'Exit codes: 0 done, 1 failed, 2 changes pending (with --detailed-exitcode), 3 refused or stale.',
    )
    .fail((message: string | null, error: Error | undefined) => {
      throw message === null && error
        ? error
        : new HeadwaterError(`${message ?? ''}\nSee \`headwater --help\`.`);
    })
    .parseAsync();
}

main().catch(reportFailure);
