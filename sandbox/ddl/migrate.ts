import { quoteName } from '../../core/sql';
import type { CreateSource, CreateStatement, CreateSubsource, ItemName } from '../../core/sql';
import type { Catalog } from '../catalog/catalog';
import { definitionOf, isOpaque, redefined } from '../catalog/definition';
import { byId, isBuiltin, updatesOf } from '../catalog/entries';
import type { ItemEntry, Update } from '../catalog/entries';
import { fullName, qualifiedName } from '../catalog/names';
import { textOption, withoutOptions } from '../catalog/options';
import {
  exportOf,
  exportsOf,
  isProgress,
  NO_DECODING,
  progressSourceOf,
  soleReference,
  sourceOf,
} from '../catalog/sources';
import { tags } from '../catalog/tags';
import { encodeDetails } from '../upstream';

export interface Migration {
  /** None if there is any obstacle. */
  readonly updates: readonly Update[];
  /** Each thing that would make the real server panic. */
  readonly obstacles: readonly string[];
}

/**
 * The server's `rewrite_sources_to_tables`. It changes names and stored SQL alone: each old source's progress
 * collection becomes the source, and the source's own id becomes its table or a view of its progress.
 */
export function migrate(catalog: Catalog): Migration {
  const items = catalog
    .all('item')
    .filter((item) => !isBuiltin(item))
    .sort(byId);
  const obstacles = items.flatMap((item) => obstacleOf(catalog, item) ?? []);
  if (obstacles.length > 0) return { updates: [], obstacles };
  const draft = catalog.fork();
  for (const item of items) {
    const source = sourceOf(item);
    if (source?.progress)
      for (const migrated of migrateSource(catalog, item, source, source.progress)) draft.put(migrated);
  }
  const clashes = updatesOf('item', draft.changes()).flatMap(
    ({ after }) => (after && clashOf(draft, after)) ?? [],
  );
  return { updates: clashes.length > 0 ? [] : draft.changes(), obstacles: clashes };
}

/** A source and its progress trade names but not schemas, which matters where their schemas differ. */
function clashOf(migrated: Catalog, item: ItemEntry): string | undefined {
  if (migrated.count(tags.name('item', item.schemaId, item.name)) < 2) return undefined;
  return `two objects would be named ${fullName(migrated, item)}. Rename the one that has that name now.`;
}

function obstacleOf(catalog: Catalog, item: ItemEntry): string | undefined {
  const name = (): string => fullName(catalog, item);
  if (item.type === 'source' && isOpaque(item))
    return `the definition of source ${name()} is not understood.`;
  if (isProgress(item) && !progressSourceOf(catalog, item))
    return `progress subsource ${name()} has no source.`;
  const usurper = holderOfProgressName(catalog, item);
  if (usurper) {
    return (
      `source ${name()} still calls its progress subsource by its first name, which is now that of another object, ` +
      `${fullName(catalog, usurper)}. Rename that object, or drop the source.`
    );
  }
  const exported = exportOf(item);
  if (!exported || exported.form === 'primary') return undefined;
  const source = catalog.get('item', exported.sourceId);
  const isOld = sourceOf(source)?.progress !== undefined;
  if (exported.form === 'table' && isOld) {
    return (
      `table ${name()} reads the old-syntax source ${fullName(catalog, source)}, whose id the migration gives to ` +
      'another kind of object ("invalid persisted SQL"). Drop the table, or unset force_source_table_syntax.'
    );
  }
  if (exported.form === 'subsource' && !isOld && !isOpaque(source)) {
    return (
      `subsource ${name()} belongs to the new-syntax source ${fullName(catalog, source)}, which the migration ` +
      'passes over. Drop the subsource, or unset force_source_table_syntax.'
    );
  }
  return undefined;
}

/** A rename does not reach `EXPOSE PROGRESS AS`, and the migration writes a `CREATE` with the name that it finds there. */
function holderOfProgressName(catalog: Catalog, item: ItemEntry): ItemEntry | undefined {
  const { id, parts } = sourceOf(item)?.progress ?? {};
  if (id === undefined) return undefined;
  const holder = catalog.named('item', parts?.at(-1) ?? '', catalog.get('item', id).schemaId);
  return holder?.id === id ? undefined : holder;
}

function migrateSource(
  catalog: Catalog,
  item: ItemEntry,
  old: CreateSource,
  progressName: ItemName,
): ItemEntry[] {
  const progress = catalog.get('item', progressName.id ?? '');
  const name = qualifiedName(catalog, item);
  const options = withoutOptions(old.ingestion.options, 'TEXT COLUMNS', 'EXCLUDE COLUMNS');
  const source: CreateSource = {
    ...old,
    ingestion: { ...old.ingestion, options },
    columnNames: [],
    key: undefined,
    decoding: NO_DECODING,
    progress: undefined,
  };

  const reference = soleReference(old.ingestion);
  if (reference) {
    const table: CreateStatement = {
      type: 'create-table-from-source',
      name,
      columnNames: old.columnNames,
      columns: [],
      constraints: [],
      source: progressName,
      reference,
      decoding: old.decoding,
      withOptions: [textOption('DETAILS', encodeDetails({}))],
    };
    return [
      redefined(progress, { ...source, name: progressName.parts }),
      { ...redefined(item, table), type: 'table' },
    ];
  }

  const query = `TABLE [${progress.id} AS ${quoteName(name)}]`;
  const view = redefined(item, { type: 'create-view', name: progressName.parts, columnNames: [], query });
  return [
    { ...redefined(progress, { ...source, name }), name: item.name },
    { ...view, type: 'view', name: progress.name, columns: progress.columns },
    ...exportsOf(catalog, item.id).flatMap((subsource) => {
      const definition = definitionOf(subsource);
      return definition?.type === 'create-subsource'
        ? [migrateSubsource(subsource, definition, progress.id)]
        : [];
    }),
  ];
}

function migrateSubsource(
  item: ItemEntry,
  { name, columns, constraints, source, withOptions }: CreateSubsource,
  id: string,
): ItemEntry {
  const table = redefined(item, {
    type: 'create-table-from-source',
    name,
    columnNames: [],
    columns,
    constraints,
    source: { type: 'item', parts: source?.parts ?? [], id },
    reference: exportOf(item)?.reference,
    decoding: NO_DECODING,
    withOptions: withoutOptions(withOptions, 'EXTERNAL REFERENCE'),
  });
  return { ...table, type: 'table' };
}
