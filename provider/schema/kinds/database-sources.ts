import type { z } from 'zod';
import type { Export, Resource, Source } from '../../../core/model/resources';
import type { Ingestion } from '../../../core/sql';
import { type Attributes, resource } from '../define';
import { extra, flag, option, text, texts, unreadable } from '../fields';
import { itemName, reference, referenceTo } from '../names';
import { attributesOf, optionsOf } from '../options';
import { atMostOne } from '../rules';
import { ifTrue } from '../values';
import {
  SOURCE,
  columnNames,
  connectionOf,
  exportsAmong,
  noTables,
  sourceAttributes,
  sourceOf,
  subsourceOf,
  table,
  tableBlock,
  withColumns,
  writtenColumns,
} from './source-parts';

const allTables = flag('Ingest every table that the upstream has when the source is created, as subsources.');

const excluded = texts('Columns of subsources to leave out, each as `table.column`.').optional();

const SHARED = {
  ...SOURCE,
  table,
  no_tables: noTables,
  text_columns: texts('Columns of subsources to ingest as text, each as `table.column`.').optional(),
};

const rules = [atMostOne('table', 'all_tables', 'no_tables')];

interface Choices {
  readonly all: boolean | undefined;
  readonly exclude: readonly string[] | undefined;
  readonly upstreamSchema: string;
}

function declare(
  attributes: Attributes<typeof SHARED>,
  ingestion: Ingestion,
  choices: Choices,
): [Source, ...Export[]] {
  const { table: tables = [] } = attributes;
  const [textColumns, excludeColumns] = [columnNames(attributes.text_columns), columnNames(choices.exclude)];
  if (choices.all && tables.length === 0) {
    return [{ ...sourceOf(attributes, ingestion, true), selection: { textColumns, excludeColumns } }];
  }
  const source = sourceOf(attributes, ingestion, tables.length > 0);
  const subsources = tables.map((entry) => subsourceOf(source.name, entry, choices.upstreamSchema));
  return [source, ...withColumns(subsources, textColumns, excludeColumns)];
}

function show(
  source: Source,
  parts: readonly Resource[],
  connector: string,
  exclude = 'exclude_columns',
): Partial<z.input<z.ZodObject<typeof SHARED>>> {
  const exports = exportsAmong(parts);
  return {
    ...sourceAttributes(source),
    [`${connector}_connection`]: referenceTo(connectionOf(source)),
    table: exports.map(tableBlock),
    text_columns: writtenColumns(source, exports, 'textColumns'),
    [exclude]: writtenColumns(source, exports, 'excludeColumns'),
  };
}

const PUBLICATION = {
  publication: option('PUBLICATION', text('The upstream publication. Changing it replaces the source.')),
};

export const postgresSource = resource({
  type: 'source_postgres',
  kind: 'source',
  accepts: ({ ingestion }) => ingestion.connector === 'postgres',
  summary: 'A Postgres source: one replication slot. Without `table` blocks it has no tables of its own.',
  attributes: {
    ...SHARED,
    postgres_connection: reference('The connection to read through.'),
    ...PUBLICATION,
    exclude_columns: excluded,
    all_tables: extra(allTables),
  },
  rules,
  toModel: (attributes) =>
    declare(
      attributes,
      {
        connector: 'postgres',
        connection: itemName(attributes.postgres_connection),
        options: optionsOf(PUBLICATION, attributes),
      },
      {
        all: attributes.all_tables,
        exclude: attributes.exclude_columns,
        upstreamSchema: attributes.schema_name,
      },
    ),
  fromModel: (live, parts) => ({
    ...show(live, parts, 'postgres'),
    ...attributesOf(PUBLICATION, live.ingestion.options),
    all_tables: ifTrue(live.selection !== undefined),
  }),
});

export const mysqlSource = resource({
  type: 'source_mysql',
  kind: 'source',
  accepts: ({ ingestion }) => ingestion.connector === 'mysql',
  summary: 'A MySQL source. Without `table` blocks or `all_tables` it has no tables of its own.',
  attributes: {
    ...SHARED,
    mysql_connection: reference('The connection to read through.'),
    ignore_columns: excluded,
    all_tables: allTables,
  },
  rules: [atMostOne('table', 'no_tables'), atMostOne('all_tables', 'no_tables')],
  toModel: (attributes) =>
    declare(
      attributes,
      { connector: 'mysql', connection: itemName(attributes.mysql_connection), options: [] },
      {
        all: attributes.all_tables,
        exclude: attributes.ignore_columns,
        upstreamSchema: attributes.schema_name,
      },
    ),
  fromModel: (live, parts) => ({
    ...show(live, parts, 'mysql', 'ignore_columns'),
    all_tables: ifTrue(live.selection !== undefined),
  }),
});

export const sqlServerSource = resource({
  type: 'source_sqlserver',
  kind: 'source',
  accepts: ({ ingestion }) => ingestion.connector === 'sql-server',
  summary: 'A SQL Server source. Without `table` blocks or `no_tables` it ingests all tables, as subsources.',
  attributes: {
    ...SHARED,
    sqlserver_connection: reference('The connection to read through.'),
    exclude_columns: excluded,
    aws_privatelink: unreadable(
      reference('Has no effect: the server takes a route on the connection alone.'),
    ).optional(),
  },
  rules: [atMostOne('table', 'no_tables')],
  toModel: (attributes) =>
    declare(
      attributes,
      { connector: 'sql-server', connection: itemName(attributes.sqlserver_connection), options: [] },
      { all: !attributes.no_tables, exclude: attributes.exclude_columns, upstreamSchema: 'dbo' },
    ),
  fromModel: (live, parts) => ({
    ...show(live, parts, 'sqlserver'),
    no_tables: ifTrue(parts.length === 0 && !live.selection),
  }),
});
