import type { CommandModule, InferredOptionTypes } from 'yargs';
import { groupBy } from '../../core/collections';
import { JSON_OPTION, PROJECT_OPTIONS, TARGET_OPTIONS } from '../options';
import { printJson } from '../terminal';
import { printList, printNextSteps, printWritten } from '../written';

const OPTIONS = {
  to: { choices: ['cdktf', 'hcl', 'dbt'], demandOption: true, describe: 'The kind of project to write' },
  models: {
    choices: ['dbt'],
    describe: 'Write the stack in OUT/infra, and its views and sinks as a dbt project in OUT/models',
  },
  out: { type: 'string', requiresArg: true, demandOption: true, describe: 'The folder to write it in' },
  only: { type: 'string', array: true, nargs: 1, describe: 'Take only this DATABASE or DATABASE.SCHEMA' },
  'system-parameter': { type: 'string', array: true, nargs: 1, describe: 'Take this system parameter too' },
  ...TARGET_OPTIONS,
  ...PROJECT_OPTIONS,
  ...JSON_OPTION,
} as const;

export const importCommand: CommandModule<object, InferredOptionTypes<typeof OPTIONS>> = {
  command: 'import',
  describe: 'Write a project that declares what a server has; sends no DDL',
  builder: OPTIONS,
  async handler(flags) {
    const { importProject } = await import('../../workflows/import/import.js');
    const imported = await importProject({ ...flags, onTarget: console.error });
    for (const warning of imported.warnings) console.error(`Warning: ${warning}`);
    if (flags.json) {
      printJson({ formatVersion: 1, ...imported });
      return;
    }
    printWritten(imported);
    for (const [reason, all] of groupBy(imported.leftOut, (one) => one.reason)) {
      printList(
        `Left out, since ${reason}:`,
        all.map(({ what }) => what),
      );
    }
    printNextSteps(imported);
  },
};
