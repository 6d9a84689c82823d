import type { z } from 'zod';
import { HeadwaterError } from '../../../core/errors';
import {
  type Export,
  type Name,
  type Resource,
  type Source,
  columnsOfTable,
  defaultProgressName,
  formatName,
  lastPart,
  plainExport,
  sameName,
} from '../../../core/model';
import { type Ingestion, type ItemName, parseName, printName } from '../../../core/sql';
import type { Attributes, Strict } from '../define';
import { block, extra, flag, identifier, inferred, option, repeated, text } from '../fields';
import {
  COMMENTED,
  IN_CLUSTER,
  ITEM,
  item,
  itemAttributes,
  nameAttributes,
  nameOf,
  reference,
} from '../names';
import { RETENTION, attributesOf, optionsOf } from '../options';
import { given, unlessEmpty } from '../values';

const WITH = {
  ...RETENTION,
  timestamp_interval: extra(
    option('TIMESTAMP INTERVAL', text('How often it advances, such as `1s`.')),
  ).optional(),
};

export const SOURCE = {
  ...ITEM,
  ...IN_CLUSTER,
  ...WITH,
  expose_progress: reference('Another name for the progress collection of a legacy source.').optional(),
};

export const noTables = extra(flag('The source has no tables of its own. Declare them as source tables.'));

export const table = repeated(
  block(
    'An upstream table to ingest as a subsource. Removing the block releases the subsource and does not drop it.',
    {
      upstream_name: identifier('The upstream table.'),
      upstream_schema_name: inferred(
        identifier("Its schema. If omitted, `dbo` for SQL Server, and otherwise the source's."),
      ),
      name: inferred(identifier("The subsource's name. If omitted, the upstream table's.")),
      schema_name: inferred(identifier("Its schema. If omitted, the source's.")),
      database_name: inferred(identifier("Its database. If omitted, the source's.")),
      comment: extra(COMMENTED.comment),
    },
  ),
  { set: true },
).optional();

export type TableBlock = NonNullable<z.output<typeof table>>[number];

export function sourceOf(
  attributes: Attributes<typeof SOURCE>,
  ingestion: Ingestion,
  legacy: boolean,
): Source {
  const progress = given(attributes.expose_progress, nameOf);
  return {
    kind: 'source',
    ...item(attributes),
    cluster: attributes.cluster_name,
    ingestion,
    withOptions: optionsOf(WITH, attributes),
    syntax: legacy || progress ? 'legacy' : 'tables',
    progress,
  };
}

/** `primary` is the export that has the declared name, which the source loses in the server's migration. */
export function sourceAttributes(source: Source, primary?: Export): Partial<z.input<Strict<typeof SOURCE>>> {
  const name = primary?.name ?? source.name;
  const progress = sameName(name, source.name) ? source.progress : source.name;
  const usual = sameName(progress, defaultProgressName(name));
  return {
    ...itemAttributes({ ...source, name, comment: primary?.comment ?? source.comment }),
    ...attributesOf(WITH, source.withOptions),
    cluster_name: source.cluster,
    expose_progress: usual ? undefined : given(progress, nameAttributes),
  };
}

export function connectionOf({ ingestion }: Source): ItemName {
  return 'connection' in ingestion ? ingestion.connection : { type: 'item', parts: [] };
}

export function subsourceOf(source: Name, entry: TableBlock, upstreamSchema: string | undefined): Export {
  const { database_name, schema_name } = nameAttributes(source);
  const name = [
    entry.database_name ?? database_name,
    entry.schema_name ?? schema_name,
    entry.name ?? entry.upstream_name,
  ];
  const upstream = [entry.upstream_schema_name ?? upstreamSchema ?? [], entry.upstream_name].flat();
  const comment = entry.comment === '' ? null : entry.comment;
  return { ...plainExport(name, source, upstream, 'subsource'), ...(comment !== undefined && { comment }) };
}

export function tableBlock({ name, reference: upstream, comment }: Export): TableBlock {
  return {
    upstream_name: lastPart(upstream),
    upstream_schema_name: upstream.at(-2),
    ...nameAttributes(name),
    comment: comment ?? undefined,
  };
}

export function exportsAmong(parts: readonly Resource[]): Export[] {
  return parts.filter((part) => part.kind === 'export');
}

/** Hands the columns that a legacy source lists to the subsources that they belong to. */
export function withColumns(
  exports: readonly Export[],
  textColumns: readonly Name[],
  excludeColumns: readonly Name[],
): Export[] {
  const stray = [...textColumns, ...excludeColumns].find((column) =>
    exports.every((one) => columnsOfTable([column], one.reference).length === 0),
  );
  if (stray) {
    throw new HeadwaterError(
      `the column ${formatName(stray)} is in none of this source's tables. Write it as table.column, or move it to its source table`,
    );
  }
  return exports.map((one) => ({
    ...one,
    textColumns: columnsOfTable(textColumns, one.reference),
    excludeColumns: columnsOfTable(excludeColumns, one.reference),
  }));
}

export function columnNames(written: readonly string[] = []): Name[] {
  return written.map((column) => parseName(column));
}

export function writtenColumns(
  source: Source,
  exports: readonly Export[],
  list: 'textColumns' | 'excludeColumns',
): string[] | undefined {
  const columns =
    source.selection?.[list] ??
    exports.flatMap((one) => one[list].map((column) => [...one.reference.slice(-2), column]));
  return unlessEmpty(columns.map((column) => printName(column)));
}
