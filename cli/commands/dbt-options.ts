import { HeadwaterError } from '../../core/errors';
import { LOG_FORMATS, LOG_LEVELS } from './dbt-log';

const text = { type: 'string', requiresArg: true } as const;
const list = { ...text, array: true } as const;

/** As in dbt, a variable gives a flag its default. */
function fromEnvironment(name: string): { default?: string; defaultDescription: string } {
  const value = process.env[name.replace('DBT_', 'DBT_ENGINE_')] ?? process.env[name];
  return { ...(value && { default: value }), defaultDescription: `$${name}` };
}

export const DBT_PROJECT_DIR_OPTION = {
  'project-dir': {
    ...text,
    ...fromEnvironment('DBT_PROJECT_DIR'),
    describe: 'The folder with dbt_project.yml; by default the nearest one',
  },
} as const;

export const DBT_PROFILE_OPTIONS = {
  'profiles-dir': {
    ...text,
    ...fromEnvironment('DBT_PROFILES_DIR'),
    describe: 'dbt: the folder with profiles.yml',
  },
  profile: {
    ...text,
    ...fromEnvironment('DBT_PROFILE'),
    describe: 'dbt: the profile, in place of the one in dbt_project.yml',
  },
  target: {
    ...text,
    ...fromEnvironment('DBT_TARGET'),
    alias: 't',
    describe: "dbt: which of the profile's outputs to use",
  },
  vars: { ...text, describe: "dbt: values for var(), as YAML: '{name: value}'" },
} as const;

export const DBT_SELECTION_OPTIONS = {
  select: {
    ...list,
    alias: ['s', 'models', 'm'],
    describe: 'dbt: the nodes to work on, such as +orders or tag:hourly',
  },
  exclude: { ...list, describe: 'dbt: the nodes to leave out' },
  selector: { ...text, describe: 'dbt: a selection of selectors.yml' },
  state: {
    ...text,
    ...fromEnvironment('DBT_STATE'),
    describe: 'dbt: the target folder of an earlier run, for state: and --defer',
  },
  defer: {
    type: 'boolean',
    describe: 'dbt: read what is neither selected nor on the server from where the earlier run built it',
  },
  'defer-state': { ...text, describe: 'dbt: the folder to defer to, if not that of --state' },
  'favor-state': {
    type: 'boolean',
    describe: 'dbt: with --defer, also where the server has the unselected node',
  },
} as const;

export const FULL_REFRESH_OPTION = {
  'full-refresh': {
    type: 'boolean',
    alias: 'f',
    describe: 'dbt: rebuild the selected views, and sources or tables that --allow names',
  },
} as const;

/** What `plan` and `apply` take for a dbt project. */
export const DBT_PLAN_OPTIONS = {
  ...DBT_PROFILE_OPTIONS,
  ...DBT_SELECTION_OPTIONS,
  ...FULL_REFRESH_OPTION,
} as const;

const RESOURCE_TYPES = [
  'model',
  'seed',
  'test',
  'unit_test',
  'source',
  'exposure',
  'analysis',
  'snapshot',
  'metric',
  'semantic_model',
  'saved_query',
  'function',
] as const;

export const NODE_TYPE_OPTIONS = {
  'resource-type': {
    ...list,
    alias: 'resource-types',
    choices: [...RESOURCE_TYPES, 'default', 'all'],
    describe: 'Only nodes of these types',
  },
  'exclude-resource-type': {
    ...list,
    alias: 'exclude-resource-types',
    choices: RESOURCE_TYPES,
    describe: 'No nodes of these types',
  },
  'indirect-selection': {
    choices: ['eager', 'cautious', 'buildable', 'empty'],
    describe: 'Which tests come along with the selected nodes',
  },
} as const;

export const RUN_OPTIONS = {
  'fail-fast': { type: 'boolean', alias: 'x', describe: 'Stop at the first failure' },
  threads: {
    type: 'number',
    requiresArg: true,
    describe: 'How many data tests run at once',
    coerce(count: number): number {
      if (Number.isInteger(count) && count > 0) return count;
      throw new HeadwaterError('--threads takes a whole number above 0.');
    },
  },
} as const;

const hidden = (type: 'boolean' | 'string', names: string): object =>
  Object.fromEntries(names.split(/\s+/).map((name) => [name, { type, hidden: true }]));

/** Flags of dbt's that scripts pass, and that have nothing to change here. */
const IDLE = {
  ...hidden(
    'boolean',
    `cache-selected-only log-cache-events macro-debugging partial-parse partial-parse-file-diff populate-cache
     send-anonymous-usage-stats show-all-deprecations show-resource-report single-threaded static-parser
     use-colors-file use-experimental-parser use-fast-test-edges`,
  ),
  ...hidden(
    'string',
    'event-time-end event-time-start log-file-max-bytes partial-parse-file-path printer-width',
  ),
  'record-timing-info': { ...text, alias: 'r', hidden: true },
};

const LOG_OPTIONS = {
  quiet: { type: 'boolean', alias: 'q', describe: 'Print only errors, and what was asked for' },
  debug: { type: 'boolean', alias: 'd', describe: 'Also print each statement, and all that templates log' },
  'log-format': {
    choices: LOG_FORMATS,
    requiresArg: true,
    describe: "json prints dbt's events, one to a line",
  },
  'log-level': { choices: LOG_LEVELS, requiresArg: true, describe: 'The least that is printed' },
  'log-path': { ...text, describe: 'Also log to dbt.log in this folder' },
  'log-format-file': { choices: LOG_FORMATS, requiresArg: true, hidden: true },
  'log-level-file': { choices: LOG_LEVELS, requiresArg: true, hidden: true },
  print: { type: 'boolean', hidden: true },
  'use-colors': { type: 'boolean', hidden: true },
} as const;

/** dbt's global flags. A command that has no use for one of the hidden ones takes it all the same, as in dbt. */
export const DBT_COMMON_OPTIONS = {
  ...DBT_PROJECT_DIR_OPTION,
  ...DBT_PROFILE_OPTIONS,
  ...LOG_OPTIONS,
  'target-path': { ...text, ...fromEnvironment('DBT_TARGET_PATH'), describe: 'Where the artifacts go' },
  'write-json': {
    type: 'boolean',
    describe: 'Write manifest.json and run_results.json; --no-write-json does not',
  },
  'warn-error': { type: 'boolean', describe: "Fail on the project's warnings, and on a test that warns" },
  'warn-error-options': {
    ...text,
    describe: "Which warnings fail or are silent, as YAML: '{error: all, warn: [NAME]}'",
  },
  'version-check': { type: 'boolean', hidden: true },
  'fail-fast': { type: 'boolean', alias: 'x', hidden: true },
  sample: {
    ...text,
    hidden: true,
    coerce(): never {
      throw new HeadwaterError("headwater does not have dbt's --sample. --empty builds on no rows.");
    },
  },
  ...hidden('boolean', 'defer favor-state'),
  ...hidden('string', 'state defer-state'),
  'indirect-selection': { ...NODE_TYPE_OPTIONS['indirect-selection'], hidden: true },
  ...(IDLE as object),
} as const;
