import { z } from 'zod';
import { quotingSchema } from './project-file';
import { mapping, optional, scalarText } from './yaml-file';

export const list = <T>(item: z.ZodType<T>): z.ZodType<T[]> => optional(z.array(item), []);
export const text = optional(scalarText, undefined);
const NOTHING: Record<string, unknown> = {};
export const config = optional(mapping, NOTHING);
export const names = z.union([z.string().transform((name) => [name]), z.array(scalarText)]);
const version = z.union([z.int(), scalarText]);

const date = scalarText.transform((written, context) => {
  const hasZone = /:\d\d.*(Z|[+-]\d\d(:?\d\d)?)$/.test(written);
  const parsed = new Date(written.includes(':') && !hasZone ? `${written}Z` : written);
  if (/^\d{4}-\d\d-\d\d/.test(written) && !Number.isNaN(parsed.getTime())) return parsed;
  context.issues.push({ code: 'custom', input: written, message: `write '${written}' as YYYY-MM-DD` });
  return z.NEVER;
});

const test = z.union([z.string(), mapping], {
  error: "expected a test's name, or a mapping from it to arguments",
});

const tested = {
  description: optional(scalarText, ''),
  doc_blocks: list(z.string()),
  config,
  meta: config,
  tags: optional(names, []),
  tests: list(test),
  data_tests: list(test),
};

const constraint = z.looseObject({ type: z.string(), columns: list(scalarText), to: text });

/** As in dbt, templates also see keys of the project's own. */
const column = z.looseObject({
  ...tested,
  name: scalarText,
  data_type: text,
  quote: optional(z.boolean(), undefined),
  constraints: list(constraint),
});

/** In a version: which of the model's columns it inherits. */
const inheritance = z.object({
  name: z.undefined().optional(),
  include: optional(names, ['all']),
  exclude: list(scalarText),
});

export const modelSchema = z.object({
  ...tested,
  name: scalarText,
  access: text,
  group: text,
  docs: config,
  time_spine: optional(mapping, undefined),
  columns: list(column),
  constraints: list(constraint),
  deprecation_date: optional(date, undefined),
  latest_version: optional(version, undefined),
  versions: list(
    z.object({
      ...tested,
      tests: optional(z.array(test), undefined),
      data_tests: optional(z.array(test), undefined),
      v: version,
      defined_in: text,
      access: text,
      columns: list(z.union([column, inheritance])),
      constraints: list(constraint),
      deprecation_date: optional(date, undefined),
    }),
  ),
});

/** For these, a key that says null differs from one that is absent: it switches off what would be inherited. */
const freshness = {
  freshness: mapping.nullish(),
  loaded_at_field: scalarText.nullish(),
  loaded_at_query: scalarText.nullish(),
};

export const sourceSchema = z.object({
  ...tested,
  ...freshness,
  loader: optional(scalarText, ''),
  overrides: text,
  name: scalarText,
  database: text,
  schema: text,
  quoting: quotingSchema,
  tables: list(
    z.object({
      ...tested,
      name: scalarText,
      ...freshness,
      identifier: text,
      external: optional(mapping, undefined),
      quoting: quotingSchema,
      columns: list(column),
    }),
  ),
});

const fixture = z.object({
  format: optional(z.enum(['dict', 'csv', 'sql']), 'dict' as const),
  rows: optional(z.union([z.string(), z.array(mapping)]), undefined),
  fixture: text,
});

export const unitTestSchema = z.object({
  name: scalarText,
  model: scalarText,
  description: optional(scalarText, ''),
  config,
  given: list(fixture.extend({ input: z.string() })),
  expect: fixture,
  overrides: optional(z.object({ macros: config, vars: config, env_vars: config }), {
    macros: {},
    vars: {},
    env_vars: {},
  }),
  versions: optional(z.object({ include: optional(z.array(version), undefined), exclude: list(version) }), {
    include: undefined,
    exclude: [] as (string | number)[],
  }),
});

const owner = optional(mapping, NOTHING).transform((given) => ({ email: null, name: null, ...given }));

export const exposureSchema = z.object({
  ...tested,
  ...{ type: text, label: text, maturity: text, url: text, owner },
  name: scalarText,
  depends_on: list(z.string()),
});

export const groupSchema = z.object({ name: scalarText, description: text, owner, config });

export const macroSchema = z.object({
  name: scalarText,
  description: optional(scalarText, ''),
  ...{ config, meta: config, docs: config },
  arguments: list(z.object({ name: scalarText, type: text, description: optional(scalarText, '') })),
});

export type ModelProperties = z.infer<typeof modelSchema>;
export type VersionProperties = ModelProperties['versions'][number];
export type ColumnProperties = z.infer<typeof column>;
export type Constraint = z.infer<typeof constraint>;
export type TestProperties = z.infer<typeof test>;
export type SourceProperties = z.infer<typeof sourceSchema>;
export type UnitTestProperties = z.infer<typeof unitTestSchema>;
export type FixtureProperties = z.infer<typeof fixture>;
export type GroupProperties = z.infer<typeof groupSchema>;
export type MacroProperties = z.infer<typeof macroSchema>;
export type ExposureProperties = z.infer<typeof exposureSchema>;

/** The rows that a unit test gives or expects: a query, or values by column. */
export type Fixture = { readonly format: string; readonly file: string | undefined } & (
  { readonly sql: string } | { readonly rows: readonly Readonly<Record<string, unknown>>[] }
);
