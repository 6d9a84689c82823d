import type { Name } from '../../core/model/name';
import { quoteIdentifier, quoteString } from '../../core/sql/quote';
import type { Database } from './database';

export interface TypedColumn {
  readonly name: string;
  readonly type: string;
}

export function relationsIn(
  database: Database,
  databaseName: string,
  schema: string,
): { database: string; schema: string; identifier: string; type: string }[] {
  const { rows } = database.query(
    `SELECT o.name, o.type FROM mz_catalog.mz_objects o
     JOIN mz_catalog.mz_schemas s ON o.schema_id = s.id JOIN mz_catalog.mz_databases d ON s.database_id = d.id
     WHERE d.name = ${quoteString(databaseName)} AND s.name = ${quoteString(schema)}
       AND o.type IN ('table', 'source', 'view', 'materialized-view', 'sink')
     ORDER BY o.name`,
  );
  return rows.map(([identifier, type]) => ({
    database: databaseName,
    schema,
    identifier: identifier ?? '',
    type: (type ?? '').replace('-', '_'),
  }));
}

/** Empty if there is no such relation. */
export function columnsOfRelation(
  database: Database,
  [catalog = '', schema = '', table = '']: Name,
): (TypedColumn & { length?: number; precision?: number; scale?: number })[] {
  const { rows } = database.query(
    `SELECT column_name, data_type, character_maximum_length, numeric_precision, numeric_scale
     FROM information_schema.columns
     WHERE table_catalog = ${quoteString(catalog)} AND table_schema = ${quoteString(schema)} AND table_name = ${quoteString(table)}
     ORDER BY ordinal_position`,
  );
  return rows.map(([name, type, ...sizes]) => {
    const [length, precision, scale] = sizes.map((size) => (size === null ? undefined : Number(size)));
    return { name: name ?? '', type: type ?? '', length, precision, scale };
  });
}

/** The columns of a query, found without DDL and without computing a row of it. */
export function describeQuery(database: Database, query: string): TypedColumn[] {
  const empty = `SELECT * FROM (\n${query}\n) AS described WHERE false LIMIT 0`;
  const names = database.query(empty).columns.map(({ name }) => name);
  if (names.length === 0) return [];
  const types = names.map((name) => `pg_typeof(empty.${quoteIdentifier(name)})::text`).join(', ');
  const [row] = database.query(
    `SELECT ${types} FROM (SELECT 1) AS one LEFT JOIN (${empty}) AS empty ON true`,
  ).rows;
  return names.map((name, index) => ({ name, type: row?.[index] ?? '' }));
}

export function schemaExists(database: Database, databaseName: string, schema: string): boolean {
  const { rows } = database.query(
    `SELECT 1 FROM mz_catalog.mz_schemas s JOIN mz_catalog.mz_databases d ON s.database_id = d.id
     WHERE d.name = ${quoteString(databaseName)} AND s.name = ${quoteString(schema)}`,
  );
  return rows.length > 0;
}
