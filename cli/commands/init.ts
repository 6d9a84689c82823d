import type { Argv, CommandModule } from 'yargs';
import { printNextSteps, printWritten } from '../written';

interface Arguments {
  readonly kind: 'cdktf' | 'dbt';
  readonly 'project-dir': string;
  readonly subsources?: boolean;
}

export const initCommand: CommandModule<object, Arguments> = {
  command: 'init <kind>',
  describe: 'Start a cdktf or dbt project that runs on the sandbox',
  builder: (yargs: Argv) =>
    yargs
      .positional('kind', { choices: ['cdktf', 'dbt'] as const, demandOption: true })
      .option('project-dir', {
        type: 'string',
        requiresArg: true,
        default: '.',
        describe: 'The folder to write it in',
      })
      .option('subsources', {
        type: 'boolean',
        describe: 'Use the old source syntax, to rehearse the move to tables',
      }),
  async handler({ kind, projectDir, subsources }) {
    const { initProject } = await import('../../workflows/init/init.js');
    const written = await initProject(kind, projectDir, { subsources });
    printWritten(written);
    printNextSteps(written);
  },
};
