import { ServerError, type Session } from '../client/session';
import { quoteName } from '../sql';

/** An object with a definition, or part of one, that no catalog relation holds. */
export interface Showable {
  readonly id: string;
  /** As in `mz_objects.type`, or `cluster`. */
  readonly type: string;
  readonly name: readonly string[];
}

/** What `SHOW CREATE` gave. Unlike stored SQL, it refers to other objects by name alone. */
export interface Shown {
  readonly id: string;
  readonly type: string;
  readonly create_sql: string;
}

/** The first version whose clusters have options that `mz_clusters` does not show. */
const CLUSTERS_SHOWN_SINCE = 2603400;

/**
 * Asks for all the definitions in one round trip. `SHOW CREATE` runs no query, so it costs the server little.
 * An object is left out if it has gone meanwhile, or if it is an item that the server will not show to this role.
 */
export async function readShown(session: Session, objects: readonly Showable[]): Promise<Shown[]> {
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
    for (const object of objects) shown.push(...(await readShown(session, [object])));
    return shown;
  }
}

type Rows<Column extends string> = readonly Readonly<Record<Column, string>>[];

/** The users' managed clusters, and every item but a secret whose statement is in no relation. */
export function showables(
  version: number,
  rows: {
    readonly clusters: Rows<'id' | 'name' | 'managed'>;
    readonly databases: Rows<'id' | 'name'>;
    readonly schemas: Rows<'id' | 'name' | 'database_id'>;
    readonly items: Rows<'id' | 'name' | 'type' | 'schema_id'>;
    readonly definitions: Rows<'id'>;
  },
): Showable[] {
  const defined = new Set(rows.definitions.map(({ id }) => id));
  const clusters = rows.clusters
    .filter(({ id, managed }) => version >= CLUSTERS_SHOWN_SINCE && managed === 'true' && id.startsWith('u'))
    .map(({ id, name }) => ({ id, type: 'cluster', name: [name] }));
  const items = rows.items
    .filter(({ id, type }) => type !== 'secret' && !defined.has(id))
    .map(({ id, type, name, schema_id }) => {
      const schema = rows.schemas.find((row) => row.id === schema_id);
      const database = rows.databases.find((row) => row.id === schema?.database_id);
      return { id, type, name: [database?.name ?? '', schema?.name ?? '', name] };
    });
  return [...clusters, ...items].sort((a, b) => (a.type + a.id < b.type + b.id ? -1 : 1));
}
