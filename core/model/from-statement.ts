import { HeadwaterError } from '../errors';
import {
  type ClusterName,
  type CreateSource,
  type CreateStatement,
  type CreateSubsource,
  type CreateTableFromSource,
  isOuterKind,
} from '../sql';
import { defaultIndexName } from './indexes';
import { formatName, lastPart, type Name, sibling } from './name';
import { namesIn, withoutOptions } from './options';
import type { CatalogObject, Export, Source, StatedObject } from './resources';
import { columnsOfTable, hasSingleOutput, plainExport, sameReference } from './sources';

export interface NameDefaults {
  readonly database: string;
  readonly schema: string;
}

const COLUMN_OPTIONS = ['TEXT COLUMNS', 'EXCLUDE COLUMNS'];

/**
 * The model of a CREATE statement, written or stored: a legacy source gives its exports too.
 * Names that the statement reads stay as written, for the planner to resolve.
 */
export function resourcesOf(statement: CreateStatement, defaults: NameDefaults): CatalogObject[] {
  const name = qualify(statement.name, defaults);
  switch (statement.type) {
    case 'create-source':
      return sourceOf(statement, name, defaults);
    case 'create-subsource':
    case 'create-table-from-source':
      return [exportOf(statement, name)];
    case 'create-secret':
      return [{ kind: 'secret', name }];
    case 'create-connection':
      return [
        { kind: 'connection', name, connectionType: statement.connectionType, options: statement.options },
      ];
    case 'create-webhook':
      return [
        { kind: 'webhook', name, form: statement.form, request: statement.request, ...placed(statement) },
      ];
    case 'create-table':
      return [{ kind: 'table', name, columns: statement.columns, withOptions: statement.withOptions }];
    case 'create-view':
      return [{ kind: 'view', name, columnNames: statement.columnNames, query: statement.query }];
    case 'create-materialized-view': {
      const { columnNames, query, withOptions } = statement;
      const replaces = statement.replacementFor && { replaces: statement.replacementFor.parts };
      return [
        {
          kind: 'materialized-view',
          name,
          columnNames,
          query,
          withOptions,
          ...placed(statement),
          ...replaces,
        },
      ];
    }
    case 'create-index': {
      const { keys, withOptions } = statement;
      const on = qualify(statement.on.parts, defaults);
      const unnamed = statement.name.length === 0;
      const naming = unnamed
        ? { name: defaultIndexName(on, keys), unnamed }
        : { name: sibling(on, lastPart(name)) };
      return [{ kind: 'index', ...naming, on, keys, withOptions, ...placed(statement) }];
    }
    case 'create-sink': {
      const { from, output } = statement;
      const withOptions = withoutOptions(statement.withOptions, 'VERSION');
      return [{ kind: 'sink', name, from: from.parts, output, withOptions, ...placed(statement) }];
    }
    default:
      return [asStated(statement, name)];
  }
}

function asStated(statement: CreateStatement, name: Name): StatedObject {
  const { type, ifExists, ...fields } = statement;
  const kind = type.slice('create-'.length);
  if (isOuterKind(kind)) {
    throw new HeadwaterError(
      `${formatName(statement.name)} is not an item of a schema, so it cannot be declared here.`,
    );
  }
  const cluster = 'cluster' in statement && { cluster: placed(statement).cluster };
  const input = 'from' in statement && { from: statement.from.parts };
  return { ...fields, kind, name, ...cluster, ...input } as StatedObject;
}

function qualify(name: Name, { database, schema }: NameDefaults): Name {
  return [...[database, schema].slice(0, Math.max(0, 3 - name.length)), ...name];
}

function placed({ cluster }: { readonly cluster?: ClusterName }): { cluster?: string } {
  return cluster && 'name' in cluster ? { cluster: cluster.name } : {};
}

function sourceOf(statement: CreateSource, name: Name, defaults: NameDefaults): CatalogObject[] {
  const { ingestion, decoding, columnNames, progress } = statement;
  const tables = statement.for?.type === 'none' ? undefined : statement.for;
  const decodes =
    decoding.format !== undefined || decoding.envelope !== undefined || decoding.include.length > 0;
  const legacy = decodes || columnNames.length > 0 || (tables ?? progress ?? statement.key) !== undefined;
  const textColumns = namesIn(ingestion.options, 'TEXT COLUMNS');
  const excludeColumns = namesIn(ingestion.options, 'EXCLUDE COLUMNS');
  const source: Source = {
    kind: 'source',
    name,
    ...placed(statement),
    ingestion: { ...ingestion, options: withoutOptions(ingestion.options, 'DETAILS', ...COLUMN_OPTIONS) },
    withOptions: statement.withOptions,
    syntax: legacy ? 'legacy' : 'tables',
    ...(progress && { progress: qualify(progress.parts, defaults) }),
  };

  if (legacy && hasSingleOutput(ingestion)) {
    return [source, { ...plainExport(name, name, [], 'primary'), columnNames, decoding }];
  }
  if (tables?.type === 'all' || tables?.type === 'schemas') {
    const schemas = tables.type === 'schemas' ? { schemas: tables.schemas } : {};
    return [{ ...source, selection: { ...schemas, textColumns, excludeColumns } }];
  }

  const listed = tables?.type === 'tables' ? tables.tables : [];
  // A stored source has a progress name and no list, and keeps column options of subsources that are long gone.
  const unused = [...textColumns, ...excludeColumns].find(
    (column) =>
      column.length < 2 || !listed.some(({ reference }) => sameReference(column.slice(0, -1), reference)),
  );
  if (unused && progress?.id === undefined) {
    throw new HeadwaterError(
      `The column ${formatName(unused)} is of no table that source ${formatName(name)} lists. ` +
        'Write it as table.column and list the table, or move the option to the table that is made from the source.',
    );
  }
  // A bare alias goes into the source's schema, as on the server.
  const exportName = (alias: Name): Name =>
    alias.length === 1 ? sibling(name, lastPart(alias)) : qualify(alias, defaults);
  const exports = listed.map(({ reference, alias }) => ({
    ...plainExport(exportName(alias ?? [lastPart(reference)]), name, reference, 'subsource'),
    textColumns: columnsOfTable(textColumns, reference),
    excludeColumns: columnsOfTable(excludeColumns, reference),
  }));
  return [source, ...exports];
}

function exportOf(statement: CreateSubsource | CreateTableFromSource, name: Name): Export {
  const { withOptions } = statement;
  const source = statement.source?.parts ?? [];
  const options = {
    textColumns: namesIn(withOptions, 'TEXT COLUMNS').map(lastPart),
    excludeColumns: namesIn(withOptions, 'EXCLUDE COLUMNS').map(lastPart),
    withOptions: withoutOptions(withOptions, 'DETAILS', 'EXTERNAL REFERENCE', ...COLUMN_OPTIONS),
  };
  if (statement.type === 'create-subsource') {
    const [reference = []] = namesIn(withOptions, 'EXTERNAL REFERENCE');
    return { ...plainExport(name, source, reference, 'subsource'), ...options };
  }
  const { reference = [], columnNames, decoding } = statement;
  return { ...plainExport(name, source, reference, 'table'), ...options, columnNames, decoding };
}
