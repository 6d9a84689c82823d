import { HeadwaterError } from '../../core/errors';

const text = { type: 'string', requiresArg: true } as const;
const list = { ...text, array: true } as const;

/** As in dbt, a variable gives a flag its default. */
function fromEnvironment(name: string): { default?: string; defaultDescription: string } {
  const value = process.env[name];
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

/** Switches of dbt's that scripts often pass, and that have nothing to switch here. */
const IDLE = [
  'partial-parse',
  'static-parser',
  'version-check',
  'send-anonymous-usage-stats',
  'populate-cache',
  'use-colors',
];

export const DBT_COMMON_OPTIONS = {
  ...DBT_PROJECT_DIR_OPTION,
  ...DBT_PROFILE_OPTIONS,
  'target-path': { ...text, ...fromEnvironment('DBT_TARGET_PATH'), describe: 'Where the artifacts go' },
  'warn-error': { type: 'boolean', describe: "Fail on the project's warnings, and on a test that warns" },
  quiet: { type: 'boolean', alias: 'q', describe: 'Print only errors, and what was asked for' },
  ...(Object.fromEntries(IDLE.map((name) => [name, { type: 'boolean', hidden: true }])) as object),
} as const;
