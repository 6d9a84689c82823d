import { isDeepStrictEqual } from 'node:util';
import type { Session } from '../client/session';
import { HeadwaterError } from '../errors';
import type { Resource } from '../model';
import { Catalog } from './catalog';
import { catchUp, readChanges, type Reading } from './changes';
import { selectWithPosition } from './position';
import { FORCE_TABLES, READS, readVariables } from './rows';
import { readShown } from './shown';

const lastRead = new WeakMap<Session, Reading & { readonly catalog: Catalog }>();

/**
 * The catalog as it is now. A session's first call reads all of it in one query. Later calls ask what has changed,
 * read only that, and give the same object if nothing has. A failed read throws: it never looks empty.
 * System parameters are in no relation, so each one among `resources` costs one more query.
 */
export function readCatalog(session: Session, resources: readonly Resource[] = []): Promise<Catalog> {
  return readCatalogVia(session, session, resources);
}

/** As `readCatalog`, for a session that cannot read just now, as in a transaction. `other` does the asking. */
export async function readCatalogVia(
  session: Session,
  other: Session,
  resources: readonly Resource[] = [],
): Promise<Catalog> {
  const last = lastRead.get(session);
  const reading = (last && (await catchUp(other, last))) ?? (await readWhole(other));
  const parameters = resources.flatMap((resource) =>
    resource.kind === 'parameter' && resource.role === undefined ? resource.parameter : [],
  );
  const variables = await readVariables(other, [FORCE_TABLES, ...parameters]);
  const rows = { ...reading.rows, version: other.version, variables };
  const catalog = last && isDeepStrictEqual(last.catalog.rows, rows) ? last.catalog : new Catalog(rows);
  lastRead.set(session, { ...reading, catalog });
  return catalog;
}

/** Whether anyone has changed the catalog since `session` last read it. `other` does the asking. */
export async function hasChangedSince(session: Session, other: Session): Promise<boolean> {
  const last = lastRead.get(session);
  return last !== undefined && (await readChanges(other, last.position)).events.length > 0;
}

async function readWhole(session: Session): Promise<Reading> {
  const { rows, position } = await selectWithPosition(session, READS);
  // Every server has roles: an answer without them is not a catalog, and must not pass for an empty one.
  if (rows.session.length !== 1 || rows.roles.length === 0 || !position.started) {
    throw new HeadwaterError(
      'The server gave an incomplete catalog, so nothing was planned. Run the command again.',
    );
  }
  const read = rows as Omit<Reading['rows'], 'shown'>;
  const shown = await readShown(session, read);
  return { rows: { ...read, shown }, position };
}
