import type { z } from 'zod';
import { defaultIndexName, sibling } from '../../../core/model';
import { asWritten, type Option, type OptionValue } from '../../../core/sql';
import { resource } from '../define';
import {
  block,
  choice,
  computed,
  extra,
  flag,
  identifier,
  inferred,
  repeated,
  text,
  texts,
  withDefault,
} from '../fields';
import {
  COMMENTED,
  IN_CLUSTER,
  item,
  ITEM,
  itemAttributes,
  nameAttributes,
  nameOf,
  object,
  qualifiedSqlName,
  reference,
  RENAMED,
} from '../names';
import { attributesOf, optionsOf, RETENTION, STORAGE, textOf } from '../options';
import { atLeastOne, atMostOne, exactlyOne, needs } from '../rules';
import { ifTrue, unlessEmpty } from '../values';

const QUERY = {
  ...ITEM,
  statement: identifier('The query. Names that are not whole resolve as they would in the session.'),
  column_names: extra(texts('Other names for the columns, in order.')).optional(),
  create_sql: computed(text('The statement as the server stores it.')),
};

/** The official provider puts the query last in its statement, so a semicolon after it does no harm there. */
const queryOf = (statement: string): string => statement.trim().replace(/[;\s]+$/, '');

export const view = resource({
  type: 'view',
  kind: 'view',
  summary: 'A view. Editing it is an update: what reads it is rebuilt, and nothing is dropped first.',
  attributes: QUERY,
  toModel: (attributes) => ({
    kind: 'view',
    ...item(attributes),
    columnNames: attributes.column_names ?? [],
    query: queryOf(attributes.statement),
  }),
  fromModel: (live) => ({
    ...itemAttributes(live),
    column_names: unlessEmpty(asWritten(live).columnNames),
    statement: asWritten(live).query,
  }),
});

const refresh = block(
  'When to refresh, if not on every commit.',
  {
    at_creation: flag('Once, when it is created.'),
    at: text('Once, at this time: a SQL expression.').optional(),
    every: text('At this interval, such as `1 day`.').optional(),
    aligned_to: text('The time that the intervals count from: a SQL expression.').optional(),
  },
  exactlyOne('at_creation', 'at', 'every'),
  needs('aligned_to', 'every'),
);

function refreshOf({ at, every, aligned_to }: z.output<typeof refresh>): OptionValue {
  if (every !== undefined) return { type: 'refresh', on: 'interval', every, alignedTo: aligned_to };
  return at === undefined ? { type: 'refresh', on: 'creation' } : { type: 'refresh', on: 'time', at };
}

function refreshBlocks({ value }: Option): z.input<typeof refresh>[] {
  if (value?.type !== 'refresh' || value.on === 'commit') return [];
  if (value.on === 'interval') return [{ every: value.every, aligned_to: value.alignedTo }];
  return [value.on === 'time' ? { at: value.at } : { at_creation: true }];
}

export const materializedView = resource({
  type: 'materialized_view',
  kind: 'materialized-view',
  summary: 'A materialized view. An edit is built beside it, and takes its name once it has hydrated.',
  attributes: {
    ...QUERY,
    cluster_name: IN_CLUSTER.cluster_name,
    not_null_assertion: texts('Columns that must never be null.').optional(),
    refresh: extra(repeated(refresh)).optional(),
    ...STORAGE,
  },
  toModel: (attributes) => ({
    kind: 'materialized-view',
    ...item(attributes),
    cluster: attributes.cluster_name,
    columnNames: attributes.column_names ?? [],
    query: queryOf(attributes.statement),
    withOptions: [
      ...(attributes.not_null_assertion ?? []).map((column): Option => ({
        name: 'ASSERT NOT NULL',
        value: { type: 'name', parts: [column] },
      })),
      ...(attributes.refresh ?? []).map((entry) => ({ name: 'REFRESH', value: refreshOf(entry) })),
      ...optionsOf(STORAGE, attributes),
    ],
  }),
  fromModel: (live) => ({
    ...itemAttributes(live),
    ...attributesOf(STORAGE, live.withOptions),
    cluster_name: live.cluster,
    column_names: unlessEmpty(asWritten(live).columnNames),
    statement: asWritten(live).query,
    not_null_assertion: unlessEmpty(
      live.withOptions.flatMap(({ name, value }) =>
        name === 'ASSERT NOT NULL' ? (textOf(value) ?? []) : [],
      ),
    ),
    refresh: live.withOptions.flatMap(refreshBlocks),
  }),
});

export const index = resource({
  type: 'index',
  kind: 'index',
  summary: 'An index. It lives in the schema of its relation.',
  attributes: {
    name: inferred(identifier('The name. If omitted, an equal index under any name will do.')),
    schema_name: computed(text('The schema of its relation.')),
    database_name: computed(text('The database of its relation.')),
    qualified_sql_name: qualifiedSqlName,
    ...COMMENTED,
    ...RENAMED,
    obj_name: reference('The relation to index.'),
    cluster_name: IN_CLUSTER.cluster_name,
    default: flag("Index by the relation's key, or else by all its columns."),
    col_expr: repeated(
      block('A key, in order.', { field: identifier('A column, or a SQL expression.') }),
    ).optional(),
    method: withDefault(choice(['ARRANGEMENT'], 'The only method there is.'), 'ARRANGEMENT'),
    ...RETENTION,
  },
  rules: [atLeastOne('name', 'default', 'col_expr'), atMostOne('default', 'col_expr')],
  toModel: (attributes) => {
    const on = nameOf(attributes.obj_name);
    const keys = attributes.default ? undefined : (attributes.col_expr ?? []).map(({ field }) => field);
    const name = attributes.name === undefined ? defaultIndexName(on, keys) : sibling(on, attributes.name);
    return {
      kind: 'index',
      ...object(name, attributes),
      on,
      keys,
      cluster: attributes.cluster_name,
      withOptions: optionsOf(RETENTION, attributes),
      unnamed: ifTrue(attributes.name === undefined),
    };
  },
  fromModel: (live) => ({
    ...itemAttributes(live),
    ...attributesOf(RETENTION, live.withOptions),
    obj_name: nameAttributes(live.on),
    cluster_name: live.cluster,
    default: ifTrue(live.keys === undefined),
    col_expr: live.keys?.map((field) => ({ field })),
  }),
});
