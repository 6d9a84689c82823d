import { groupBy, sortedBy } from '../collections';
import { messageOf } from '../errors';
import { KeptForms } from '../kept-forms';
import {
  type CatalogObject,
  formatName,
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

/** Views are the most, and the dearest to parse. The other kinds may name hosts and users, and are not kept. */
const keptViews = new KeptForms<CreateStatement>('stored');

/** Parses the objects in schemas back from their stored SQL, with every reference resolved by id. */
export class ItemReader {
  readonly #definitions: ReadonlyMap<string, string>;
  readonly #columns: ReadonlyMap<string, string>;
  readonly #dependencies: ReadonlyMap<string, readonly Row<'dependencies'>[]>;
  readonly #upstreamTables: ReadonlyMap<string, readonly Row<'upstreamTables'>[]>;

  constructor(
    rows: CatalogRows,
    private readonly directory: Directory,
  ) {
    const shown = rows.shown.filter(({ type }) => type !== 'cluster');
    this.#definitions = new Map([...rows.definitions, ...shown].map((row) => [row.id, row.create_sql]));
    this.#columns = new Map(rows.columns.map((row) => [row.id, row.list]));
    this.#dependencies = groupBy(rows.dependencies, (row) => row.object_id);
    this.#upstreamTables = groupBy(rows.upstreamTables, (row) => row.source_id);
  }

  definitionOf(id: string): string | undefined {
    return this.#definitions.get(id);
  }

  /** An old Kafka or counter source gives its primary export too. */
  read(row: Row<'items'>): LiveObject[] {
    const { directory } = this;
    const reads = (this.#dependencies.get(row.id) ?? []).map((edge) =>
      directory.name('item', edge.referenced_object_id),
    );
    const upstream = this.#upstreamTables
      .get(row.id)
      ?.map(({ namespace, name }) => (namespace ? [namespace, name] : [name]));
    const facts = {
      ...directory.describe('item', row),
      reads: sortedBy(reads, formatName).filter((name) => name.length === 3),
      shape: parseColumns(this.#columns.get(row.id)),
      createSql: this.definitionOf(row.id),
      ...(upstream && { upstreamTables: sortedBy(upstream, formatName) }),
    };
    const [cluster] = directory.name('cluster', row.cluster_id);
    try {
      const [object, primary] = parseItem(row, facts, cluster, directory);
      if (!object) return [];
      if (object.kind === 'export') return [withLeftOut({ ...object, ...facts })];
      if (object.kind === 'sink')
        return [
          {
            ...withDocsApart(object, repeatsComment(this.#dependencies.get(row.id) ?? [], directory)),
            ...facts,
          },
        ];
      if (primary?.kind !== 'export') return [{ ...object, ...facts }];
      const livePrimary = { ...primary, ...facts };
      return [{ ...object, ...facts, primary: livePrimary }, livePrimary];
    } catch (error) {
      return [{ kind: 'unreadable', ...facts, cluster, itemType: row.type, reason: messageOf(error) }];
    }
  }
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
  const parse = (): CreateStatement => parseStatement(createSql, { unknownOptions: true }) as CreateStatement;
  const stored = row.type.endsWith('view') ? keptViews.remember(createSql, parse) : parse();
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
