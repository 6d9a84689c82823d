import { groupBy, sortedBy } from '../collections';
import { messageOf } from '../errors';
import {
  type CatalogObject,
  formatName,
  itemKey,
  itemName,
  type Name,
  resourcesOf,
  retarget,
  sameName,
  withLeftOut,
} from '../model';
import { type CreateStatement, mapItemNames, type Option, parseStatement } from '../sql';
import type { Directory } from './directory';
import type { LiveColumn, LiveFacts, LiveObject } from './live';
import type { CatalogRows, Row } from './rows';
import { withDocsApart } from './sink-docs';

/** The objects in schemas, parsed back from their stored SQL, with every reference resolved by id. */
export function readItems(rows: CatalogRows, directory: Directory): LiveObject[] {
  const shown = rows.shown.filter(({ type }) => type !== 'cluster');
  const definitions = new Map([...rows.definitions, ...shown].map((row) => [row.id, row.create_sql]));
  const columns = new Map(rows.columns.map((row) => [row.id, row.list]));
  const dependencies = groupBy(rows.dependencies, (row) => row.object_id);
  const upstreamTables = groupBy(rows.upstreamTables, (row) => row.source_id);

  const items = rows.items.flatMap((row): LiveObject[] => {
    const reads = (dependencies.get(row.id) ?? []).map((edge) =>
      directory.name('item', edge.referenced_object_id),
    );
    const upstream = upstreamTables
      .get(row.id)
      ?.map(({ namespace, name }) => (namespace ? [namespace, name] : [name]));
    const facts = {
      ...directory.describe('item', row),
      reads: sortedBy(reads, formatName).filter((name) => name.length === 3),
      shape: parseColumns(columns.get(row.id)),
      createSql: definitions.get(row.id),
      ...(upstream && { upstreamTables: sortedBy(upstream, formatName) }),
    };
    const [cluster] = directory.name('cluster', row.cluster_id);
    try {
      const [object, primary] = parseItem(row, facts, cluster, directory);
      if (!object) return [];
      if (object.kind === 'export') return [withLeftOut({ ...object, ...facts })];
      if (object.kind === 'sink')
        return [
          { ...withDocsApart(object, repeatsComment(dependencies.get(row.id) ?? [], directory)), ...facts },
        ];
      if (primary?.kind !== 'export') return [{ ...object, ...facts }];
      const livePrimary = { ...primary, ...facts };
      return [{ ...object, ...facts, primary: livePrimary }, livePrimary];
    } catch (error) {
      return [{ kind: 'unreadable', ...facts, cluster, itemType: row.type, reason: messageOf(error) }];
    }
  });
  return linkProgress(sortedBy(items, ({ name }) => formatName(name)));
}

function parseItem(
  row: Row<'items'>,
  { name, createSql = '' }: LiveFacts & { readonly name: Name },
  cluster: string | undefined,
  directory: Directory,
): CatalogObject[] {
  if (row.type === 'secret') return [{ kind: 'secret', name }];
  const current = (parts: Name, id?: string): Name =>
    id?.startsWith('u') ? directory.name('item', id) : parts;
  const stored = parseStatement(createSql, { unknownOptions: true }) as CreateStatement;
  if (stored.type === 'create-subsource' && !stored.source) {
    return [{ kind: 'progress', name, form: 'subsource', source: [] }];
  }
  const statement = {
    ...mapItemNames(stored, (reference) => ({ ...reference, parts: current(reference.parts, reference.id) })),
    name,
    ...(cluster !== undefined && { cluster: { name: cluster } }),
  };
  const [database = '', schema = ''] = name;
  return resourcesOf(statement, { database, schema }).map((object) =>
    'query' in object ? retarget(object, current) : mapItemNames(object, ({ parts }) => itemName(parts)),
  );
}

/** Whether a `DOC ON` says what a comment on its item, or on one of that item's columns, says. */
function repeatsComment(
  inputs: readonly Row<'dependencies'>[],
  directory: Directory,
): (doc: Option) => boolean {
  return ({ on, value }) =>
    inputs
      .map((edge) => edge.referenced_object_id)
      .filter((id) => sameName(directory.name('item', id), on?.item.parts))
      .flatMap((id) => directory.comments('item', id))
      .some(({ comment }) => value?.type === 'string' && value.value === comment);
}

function parseColumns(list = '[]'): LiveColumn[] {
  return (JSON.parse(list) as [string, string, string, boolean][])
    .sort(([a], [b]) => Number(a) - Number(b))
    .map(([, name, type, nullable]) => ({ name, type, nullable }));
}

/** The whole query of the view that the server's migration leaves where a progress collection was. */
const PROGRESS_VIEW = /^CREATE VIEW (?:"(?:[^"]|"")*"\.?)+ AS TABLE \[\w+ AS (?:"(?:[^"]|"")*"\.?)+\]$/;

/** Makes each progress collection or view belong to its source. */
function linkProgress(items: readonly LiveObject[]): LiveObject[] {
  const sources = new Map(
    items.flatMap((live) => (live.kind === 'source' ? [[itemKey(live.name), live]] : [])),
  );
  const sourceByProgress = new Map<string, Name>();
  const progressBySource = new Map<string, Name>();
  const link = (source: Name, progress: Name): void => {
    sourceByProgress.set(itemKey(progress), source);
    progressBySource.set(itemKey(source), progress);
  };
  for (const source of sources.values()) if (source.progress) link(source.name, source.progress);
  for (const { kind, name, reads, createSql = '' } of items) {
    const [read = []] = reads;
    const isUnlinkedSource =
      kind === 'view' && sources.has(itemKey(read)) && !progressBySource.has(itemKey(read));
    if (isUnlinkedSource && PROGRESS_VIEW.test(createSql)) link(read, name);
  }

  return items.map((live): LiveObject => {
    const source = sourceByProgress.get(itemKey(live.name));
    if (source && live.kind === 'progress') return { ...live, source, reads: [source] };
    if (source && live.kind === 'view') {
      const { query, columnNames, ...rest } = live;
      return { ...rest, kind: 'progress', form: 'view', source };
    }
    const progress = progressBySource.get(itemKey(live.name));
    if (!progress) return live;
    const reads = live.reads.filter((name) => itemKey(name) !== itemKey(progress));
    return live.kind === 'source' ? { ...live, progress, reads } : { ...live, reads };
  });
}
