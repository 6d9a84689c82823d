import type { Argv, CommandModule } from 'yargs';

export const migrateCommand: CommandModule = {
  command: 'migrate',
  describe: 'Move from subsources to tables',
  builder: (yargs: Argv) => yargs.demandCommand(1, 'Name a migrate command.'),
  handler: () => undefined,
};
