import type { Catalog } from '../../catalog/catalog';
import type { LiveExport } from '../../catalog/live';
import {
  excludedColumns,
  type Export,
  formatName,
  item,
  itemKey,
  keyOf,
  type Name,
  optionNamed,
  readsDatabase,
  sameReference,
  type Source,
} from '../../model';
import { type Format, type Ingestion, printOption } from '../../sql';
import { shellWord } from '../checks/consent';
import type { Changes } from '../compare/changes';
import type { Context } from '../context';
import { compareFormats } from '../kinds/formats';

/**
 * A new export gets every column that the upstream has now, and a successor gets its predecessor's grants. Together
 * they would show readers a column that nobody chose to show them. So a successor keeps to the old columns.
 */
export function keepColumns({ builds }: Changes, context: Context): void {
  const { catalog, strategy } = context;
  const sourceNamed = (name: Name): Source | undefined => {
    const source = builds.get(itemKey(name))?.object ?? catalog.item(name);
    return source?.kind === 'source' ? source : undefined;
  };
  for (const [key, build] of builds) {
    const { object } = build;
    const successor = object.kind === 'export' ? object : object.primary;
    const old = build.old && catalog.export(build.old.name);
    const source = successor && sourceNamed(successor.source);
    if (!successor || !old || !source || strategy.filled.has(key)) continue;
    const kept = readsDatabase(source.ingestion)
      ? withOldColumns(successor, old, builds.has(keyOf(source)), context)
      : withOldSchema(successor, old, source.ingestion, context);
    builds.set(key, { ...build, object: object.kind === 'export' ? kept : { ...object, primary: kept } });
  }
}

/** The catalog shows the upstream's present columns only in what was just made from it: a staged source or export. */
function withOldColumns(successor: Export, old: LiveExport, hasNewSource: boolean, context: Context): Export {
  const { catalog, scope, strategy } = context;
  const { reference } = successor;
  if (scope.newColumns) return { ...successor, leftOut: [] };
  if (!sameReference(reference, old.reference)) return successor;
  const staged = catalog.export(strategy.stagedName(item(successor.name)));
  const upstream = [
    ...(old.leftOut ?? []),
    ...(staged && sameReference(reference, staged.reference)
      ? [...namesOf(staged), ...excludedColumns(staged)]
      : []),
    ...(hasNewSource ? upstreamColumns(strategy.stagedName(item(successor.source)), reference, catalog) : []),
  ];
  // To name a column, or to stop excluding one, is to have decided on it.
  const decided = [
    ...namesOf(old),
    ...old.excludeColumns,
    ...successor.excludeColumns,
    ...successor.textColumns,
  ];
  const leftOut = [...new Set(upstream)].filter((column) => !decided.includes(column)).sort();
  noteLeftOut(successor, leftOut, context);
  return { ...successor, leftOut };
}

function namesOf({ shape }: LiveExport): string[] {
  return shape.map(({ name }) => name);
}

function upstreamColumns(source: Name, reference: Name, catalog: Catalog): string[] {
  const id = catalog.item(source)?.id;
  const [only, another] = catalog.rows.upstreamTables.filter(
    ({ source_id, namespace, name }) => source_id === id && sameReference([namespace, name], reference),
  );
  return only?.column_names && !another ? ((JSON.parse(only.column_names) as string[] | null) ?? []) : [];
}

export function noteLeftOut(table: Export, leftOut: readonly string[], context: Context): void {
  const columns = leftOut.filter((column) => !table.excludeColumns.includes(column));
  if (columns.length === 0) return;
  const replace = `headwater apply --replace ${shellWord(formatName(table.name))} --new-columns`;
  context.note(
    'columns-left-out',
    table.name,
    `It leaves out columns that the upstream has gained: ${columns.map((column) => formatName([column])).join(', ')}.\n` +
      `To take them in: ${replace}`,
  );
}

/** A topic has no columns to exclude. Its columns are those of the schema that the server took from the registry. */
function withOldSchema(successor: Export, old: LiveExport, ingestion: Ingestion, context: Context): Export {
  const { catalog, scope } = context;
  const { decoding } = successor;
  const { format } = decoding;
  if (!format || ![format.key, format.value].some((each) => each && 'registry' in each)) return successor;
  if (scope.newColumns) {
    const latest = { ...format, key: format.key && unpinned(format.key), value: unpinned(format.value) };
    return { ...successor, decoding: { ...decoding, format: latest } };
  }
  const oldSource = catalog.item(old.source);
  const isSameTopic = oldSource?.kind === 'source' && topicOf(oldSource.ingestion) === topicOf(ingestion);
  if (!isSameTopic || compareFormats(format, old.decoding.format).length > 0) return successor;
  const message =
    "It keeps its schema, and so leaves out any field added since. For the registry's latest, add --new-columns.";
  context.note('columns-left-out', successor.name, message);
  return { ...successor, decoding: { ...decoding, format: old.decoding.format } };
}

function unpinned(format: Format): Format {
  return 'registry' in format ? { ...format, registry: { ...format.registry, seed: undefined } } : format;
}

function topicOf({ options }: Ingestion): string | undefined {
  const topic = optionNamed(options, 'TOPIC');
  return topic && printOption(topic);
}
