import { HeadwaterError } from '../core/errors';

export const TARGET_OPTIONS = {
  url: {
    type: 'string',
    requiresArg: true,
    describe: 'The server, as postgres://USER:PASSWORD@HOST:6875/DATABASE',
  },
  sandbox: { type: 'boolean', conflicts: 'url', describe: "Use the project's embedded sandbox" },
} as const;

export const PROJECT_OPTIONS = {
  'project-dir': {
    type: 'string',
    requiresArg: true,
    default: '.',
    describe: 'The folder with cdktf.json, *.tf or dbt_project.yml',
  },
  stack: { type: 'string', requiresArg: true, describe: 'The cdktf stack, where the app has several' },
  provider: {
    type: 'string',
    requiresArg: true,
    describe: "The provider's alias, or `default`, where a stack has several",
  },
  app: { type: 'string', requiresArg: true, describe: 'A command to run in place of the app in cdktf.json' },
} as const;

export const ALLOW_OPTION = {
  allow: {
    type: 'string',
    array: true,
    nargs: 1,
    describe: 'Consent to a hazard, as HAZARD:NAME; NAME may be a glob',
  },
} as const;

export const NEW_COLUMNS_OPTION = {
  'new-columns': {
    type: 'boolean',
    describe: 'Let a replaced table take in the columns that its upstream has gained',
  },
} as const;

export const SCOPE_OPTIONS = {
  ...NEW_COLUMNS_OPTION,
  prune: { type: 'boolean', describe: 'Drop what the project does not declare, with consent' },
  replace: {
    type: 'string',
    array: true,
    nargs: 1,
    describe: 'Build this object again although it does not differ, such as a table that the upstream broke',
  },
} as const;

export const TIMEOUT_OPTION = {
  timeout: {
    type: 'number',
    requiresArg: true,
    describe: 'Give up a statement or a wait after this many seconds; running again goes on from there',
    coerce(seconds: number): number {
      if (seconds >= 0) return seconds;
      throw new HeadwaterError('--timeout takes a number of seconds.');
    },
  },
} as const;

export const JSON_OPTION = {
  json: { type: 'boolean', describe: 'Print JSON, and nothing else, on stdout' },
} as const;

export const VERBOSE_OPTION = {
  verbose: { type: 'boolean', describe: 'Show every step of the plan, with its SQL' },
} as const;

export const CAPTURE_OPTIONS = {
  capture: {
    type: 'string',
    requiresArg: true,
    conflicts: ['url', 'sandbox', 'save-capture'],
    describe: 'Read this saved capture of a catalog, and no server',
  },
  'save-capture': { type: 'string', requiresArg: true, describe: "Save the server's catalog to this file" },
} as const;
