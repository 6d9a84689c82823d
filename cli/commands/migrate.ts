import type { Argv, CommandModule } from 'yargs';
import { cutoverCommand } from './migrate-cutover';
import { previewCommand } from './migrate-preview';
import { rewriteCommand } from './migrate-rewrite';

export const migrateCommand: CommandModule = {
  command: 'migrate',
  describe: 'Move from subsources to tables',
  builder: (yargs: Argv) =>
    yargs
      .command(previewCommand)
      .command(rewriteCommand)
      .command(cutoverCommand)
      .demandCommand(1, 'Name a migrate command.'),
  handler: () => undefined,
};
