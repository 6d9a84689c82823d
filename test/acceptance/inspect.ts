// What a database holds, read with plain SQL, so that the runner does not lean on the reader that it tests.
import type { Session } from '../../core';
import { quoteName } from '../../core/sql';

const IN_DATABASE = `
  JOIN mz_schemas s ON s.id = o.schema_id JOIN mz_databases d ON d.id = s.database_id
  WHERE d.name = current_database()`;

const label = ({ schema, name }) => (schema === 'public' ? name : `${schema}.${name}`);

export async function objectsIn(session: Session) {
  const rows = await session.query(`
    SELECT o.id, s.name AS schema, o.name, coalesce(src.type, o.type) AS type, r.name AS owner, o.privileges::text AS acl
    FROM mz_objects o JOIN mz_roles r ON r.id = o.owner_id LEFT JOIN mz_sources src ON src.id = o.id ${IN_DATABASE}`);
  return new Map(rows.map((row) => [label(row), row]));
}

/** Each name with its id. A name whose id is the same afterwards kept its data. */
export async function idsIn(session: Session) {
  return new Map([...(await objectsIn(session))].map(([name, { id }]) => [name, id]));
}

/** What a user of each name would see, whichever form it has. Rows of progress collections are left out. */
export async function contentsOf(session: Session) {
  const objects = await objectsIn(session);
  const columns = await session.query(
    `SELECT c.id, c.name, c.type FROM mz_columns c JOIN mz_objects o ON o.id = c.id ${IN_DATABASE} ORDER BY c.position`,
  );
  const comments = await session.query(
    `SELECT m.id, m.comment FROM mz_internal.mz_comments m JOIN mz_objects o ON o.id = m.id ${IN_DATABASE}
     AND m.object_type NOT IN ('database', 'schema', 'cluster', 'cluster-replica', 'network-policy', 'role') ORDER BY m.comment`,
  );
  // Generated rows depend on the clock.
  const generated = [...objects.values()].some(({ type }) => type === 'load-generator');
  const contents = {};
  for (const [name, object] of objects) {
    const shape = columns
      .filter(({ id }) => id === object.id)
      .map((column) => `${column.name} ${column.type}`);
    const isProgress =
      shape.length > 0 &&
      shape.every((column) => /^(lsn|offset|partition|source_id_\w+|transaction_id) /.test(column));
    const isSource = /postgres|mysql|sql-server|kafka|load-generator/.test(object.type);
    if (isProgress || (isSource && shape.length === 0)) continue;
    const hasRows = !generated && shape.length > 0 && !/index|sink|type/.test(object.type);
    const rows = hasRows
      ? await session.query(`SELECT * FROM ${quoteName([object.schema, object.name])}`)
      : [];
    contents[name] = {
      shape,
      rows: rows.map((row) => JSON.stringify(row)).sort(),
      owner: object.owner,
      readers: [...(object.acl ?? '').matchAll(/(\w*)=\w*r/g)].map(([, role]) => role).sort(),
      comments: comments.filter(({ id }) => id === object.id).map(({ comment }) => comment),
    };
  }
  return contents;
}
