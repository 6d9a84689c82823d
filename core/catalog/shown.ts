import { ServerError, type Session } from '../client/session';
import { sortedBy } from '../collections';
import { isCreate, mapItemNames, parseStatement, printStatement, quoteName, SqlSyntaxError } from '../sql';

type Rows<Column extends string> = readonly Readonly<Record<Column, string>>[];

/** What has been read of the catalog's relations. */
export interface Listed {
  readonly clusters: Rows<'id' | 'name' | 'managed'>;
  readonly databases: Rows<'id' | 'name'>;
  readonly schemas: Rows<'id' | 'name' | 'database_id'>;
  readonly items: Rows<'id' | 'name' | 'type' | 'schema_id'>;
  readonly definitions: Rows<'id'>;
}

interface Showable {
  readonly id: string;
  /** As in `mz_objects.type`, or `cluster`. */
  readonly type: string;
  readonly name: readonly string[];
}

/** A definition that no catalog relation holds, or holds in full. */
export interface Shown {
  readonly id: string;
  readonly type: string;
  readonly create_sql: string;
}

/** The first version whose clusters have options that `mz_clusters` does not show. */
const CLUSTERS_SHOWN_SINCE = 2603400;

/** The definitions of the users' managed clusters, and of every item but a secret whose statement is in no relation. */
export async function readShown(session: Session, listed: Listed): Promise<Shown[]> {
  const defined = new Set(listed.definitions.map(({ id }) => id));
  const clusters = (session.version >= CLUSTERS_SHOWN_SINCE ? listed.clusters : [])
    .filter(({ id, managed }) => managed === 'true' && id.startsWith('u'))
    .map(({ id, name }) => ({ id, type: 'cluster', name: [name] }));
  const items = listed.items
    .filter(({ id, type }) => type !== 'secret' && !defined.has(id))
    .map((row) => ({ id: row.id, type: row.type, name: wholeName(row, listed) }));
  const shown = await show(
    session,
    sortedBy([...clusters, ...items], ({ type, id }) => `${type} ${id}`),
  );
  return shown.map((row) =>
    row.type === 'cluster' ? row : { ...row, create_sql: withIds(row.create_sql, listed) },
  );
}

/**
 * Asks for all the definitions in one round trip. `SHOW CREATE` runs no query, so it costs the server little.
 * An object is left out if it has gone meanwhile, or if it is an item that the server will not show to this role.
 */
async function show(session: Session, objects: readonly Showable[]): Promise<Shown[]> {
  const [first] = objects;
  if (!first) return [];
  const statements = objects.map(
    ({ type, name }) => `SHOW CREATE ${type.toUpperCase().replaceAll('-', ' ')} ${quoteName(name)}`,
  );
  try {
    const rows = await session.query<{ create_sql: string }>(statements.join('; '));
    return objects.map(({ id, type }, index) => ({ id, type, create_sql: rows[index]?.create_sql ?? '' }));
  } catch (error) {
    if (!(error instanceof ServerError)) throw error;
    if (objects.length === 1) {
      if (first.type === 'cluster' && !error.message.includes('unknown cluster')) throw error;
      return [];
    }
    // One refusal ends the whole message, so each is asked for alone.
    const shown: Shown[] = [];
    for (const object of objects) shown.push(...(await show(session, [object])));
    return shown;
  }
}

function wholeName({ name, schema_id }: Listed['items'][number], { schemas, databases }: Listed): string[] {
  const schema = schemas.find(({ id }) => id === schema_id);
  return [databases.find(({ id }) => id === schema?.database_id)?.name ?? '', schema?.name ?? '', name];
}

/** `SHOW CREATE` refers to other objects by name. With their ids, as in stored SQL, it stays true after a rename. */
function withIds(sql: string, listed: Listed): string {
  try {
    const statement = parseStatement(sql, { unknownOptions: true });
    if (!isCreate(statement)) return sql;
    const bound = mapItemNames(statement, (reference) => {
      const named = listed.items.filter(({ name }) => name === reference.parts.at(-1));
      const found = named.find((row) => quoteName(wholeName(row, listed)) === quoteName(reference.parts));
      return { ...reference, id: reference.id ?? found?.id };
    });
    const written =
      'cluster' in bound && bound.cluster && 'name' in bound.cluster ? bound.cluster.name : undefined;
    const id = listed.clusters.find(({ name }) => name === written)?.id;
    return printStatement({ ...bound, ...(id !== undefined && { cluster: { id } }) }, { style: 'stored' });
  } catch (error) {
    // The reader of items reports it.
    if (error instanceof SqlSyntaxError) return sql;
    throw error;
  }
}
