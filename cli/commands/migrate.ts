import type { Argv, CommandModule } from 'yargs';
import { cutoverCommand } from './migrate-cutover';
import { previewCommand } from './migrate-preview';
import { rewriteCommand } from './migrate-rewrite';
import { repairCommand, verifyCommand } from './migrate-verify';

export const migrateCommand: CommandModule = {
  command: 'migrate',
  describe: 'Move from subsources to tables',
  builder: (yargs: Argv) =>
    yargs
      .command(previewCommand)
      .command(rewriteCommand)
      .command(verifyCommand)
      .command(repairCommand)
      .command(cutoverCommand)
      .demandCommand(1, 'Name a migrate command.'),
  handler: () => undefined,
};
