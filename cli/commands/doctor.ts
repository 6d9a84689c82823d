import type { CommandModule, InferredOptionTypes } from 'yargs';
import { ACTIVITIES } from '../../workflows/doctor/report';
import { EXIT } from '../failure';
import { JSON_OPTION, PROJECT_OPTIONS, TARGET_OPTIONS, TIMEOUT_OPTION } from '../options';
import { printJson } from '../terminal';
import { DBT_PROFILE_OPTIONS } from './dbt-options';

const OPTIONS = {
  for: { choices: ACTIVITIES, array: true, nargs: 1, describe: 'Check only this, and what it builds on' },
  only: {
    type: 'string',
    array: true,
    nargs: 1,
    describe: 'With no project, check only this DATABASE or DATABASE.SCHEMA',
  },
  sql: { type: 'boolean', conflicts: 'json', describe: "Print the administrator's statements alone" },
  ...JSON_OPTION,
  ...PROJECT_OPTIONS,
  ...TARGET_OPTIONS,
  ...TIMEOUT_OPTION,
  ...DBT_PROFILE_OPTIONS,
} as const;

export const doctorCommand: CommandModule<object, InferredOptionTypes<typeof OPTIONS>> = {
  command: 'doctor',
  describe: 'Say whether this role can plan, apply, deploy and cut over, and print the SQL that would let it',
  builder: OPTIONS,
  async handler(flags) {
    const { diagnose } = await import('../../workflows/doctor/doctor.js');
    const { renderDiagnosis, renderFixes } = await import('../../workflows/doctor/render.js');
    const diagnosis = await diagnose({ ...flags, onTarget: console.error });
    if (flags.json) printJson(diagnosis);
    else if (flags.sql) for (const line of renderFixes(diagnosis)) console.log(line);
    else console.log(renderDiagnosis(diagnosis));
    if (diagnosis.verdicts.some(({ possible }) => !possible)) process.exitCode = EXIT.refused;
  },
};
