import { quoteIdentifier, quoteString, rewriteQuery } from '../../core/sql';
import type { ShowColumns, ShowCreate, ShowFilter, ShowObjects, Statement } from '../../core/sql';
import { showCreate } from './create';
import type { Listing, ShowContext } from './listing';
import { listColumns, listObjects } from './objects';

export type CatalogShow = ShowObjects | ShowColumns | ShowCreate;

export function isCatalogShow(statement: Statement): statement is CatalogShow {
  return ['show-objects', 'show-columns', 'show-create'].includes(statement.type);
}

/** As on the real server, a `SHOW` is a query, so that its `WHERE` may be any expression. */
export function showQuery(statement: CatalogShow, context: ShowContext): string {
  if (statement.type === 'show-create') return queryOf(showCreate(statement, context));
  const listing =
    statement.type === 'show-columns' ? listColumns(statement, context) : listObjects(statement, context);
  return queryOf(listing, statement.filter);
}

/** A query with each `SHOW` inside it, as in `SELECT name FROM (SHOW SOURCES)`, replaced by its own query. */
export function expandShows(sql: string, context: ShowContext): string {
  if (!/\(\s*show\b/i.test(sql)) return sql;
  return rewriteQuery(sql, (term) =>
    term.type === 'show' && isCatalogShow(term.statement) ? showQuery(term.statement, context) : undefined,
  );
}

function queryOf({ columns, rows }: Listing, filter?: ShowFilter): string {
  const typed = columns.map((column) => column.split(' '));
  const names = typed.map(([name = '']) => quoteIdentifier(name));
  const literal = (value: Listing['rows'][number][number]): string => {
    if (value === undefined) return 'NULL';
    return typeof value === 'object'
      ? `ARRAY[${value.map(quoteString).join(', ')}]`
      : quoteString(String(value));
  };
  // The first row gives the columns their types even when there is no other.
  const template = typed.map(([, type = 'text']) => `NULL::${type}`);
  const values = [template, ...rows.map((row) => row.map(literal))].map(
    (row, index) => `(${index}, ${row.join(', ')})`,
  );
  const subject = names.includes('"name"') ? '"name"' : (names[0] ?? '');
  const condition =
    filter && ('like' in filter ? `${subject} LIKE ${quoteString(filter.like)}` : filter.where);
  return (
    `SELECT ${names.join(', ')} FROM (VALUES ${values.join(', ')}) AS q ("position", ${names.join(', ')}) ` +
    `WHERE "position" > 0${condition ? ` AND (${condition})` : ''} ORDER BY "position"`
  );
}
