import { groupBy } from '../../core/collections';
import type { Table } from '../../core/model';
import { printDataType, quoteIdentifier, quoteName, quoteString } from '../../core/sql';
import type { Database } from '../database/database';
import { comparableText } from '../database/introspection';

type Row = readonly (string | null)[];

/** The server takes statements of up to a megabyte. */
const BATCH_CHARACTERS = 200_000;
const BATCH_ITEMS = 1000;

/** How a seed's table differs from its file. */
export interface RowChanges {
  readonly added: readonly Row[];
  /** The keys of the rows of which the table has too many, and the copies of them that must stay. */
  readonly surplus: readonly string[];
  readonly kept: readonly Row[];
  readonly removedCount: number;
}

/** The server casts and digests both sides, so that `1.50` in the file equals `1.5` in the table. */
export function compareRows(database: Database, table: Table, rows: readonly Row[]): RowChanges {
  const key = keyOf(table);
  const keysIn = (sql: string): string[] => database.query(sql).rows.map(([digest]) => digest ?? '');
  const live = groupBy(keysIn(`SELECT ${key} FROM ${quoteName(table.name)}`), (digest) => digest);
  if (live.size === 0) return { added: rows, surplus: [], kept: [], removedCount: 0 };

  const casts = table.columns.map(
    ({ name, dataType }, index) =>
      `CAST(c${index}::text AS ${printDataType(dataType)}) AS ${quoteIdentifier(name)}`,
  );
  const aliases = table.columns.map((_column, index) => `c${index}`).join(', ');
  const keys = batches(rows.map((row, index) => tupleOf(row, index))).flatMap((values) =>
    keysIn(
      `SELECT ${key} FROM (SELECT n AS "row number", ${casts.join(', ')} FROM (VALUES ${values}) AS file (${aliases}, n)) AS typed ORDER BY "row number"`,
    ),
  );
  const wanted = groupBy(rows.entries(), ([index]) => keys[index] ?? '');
  const copiesOf = (digest: string): Row[] => (wanted.get(digest) ?? []).map(([, row]) => row);
  const countOf = (digest: string): number => live.get(digest)?.length ?? 0;
  const surplus = [...live.keys()].filter((digest) => countOf(digest) > copiesOf(digest).length);
  return {
    added: [...wanted.keys()].flatMap((digest) => copiesOf(digest).slice(countOf(digest))),
    surplus,
    kept: surplus.flatMap(copiesOf),
    removedCount: surplus.reduce((sum, digest) => sum + countOf(digest) - copiesOf(digest).length, 0),
  };
}

/**
 * Materialize cannot delete and insert in one transaction. So the new rows go in first, all or none, and the
 * outdated ones go after them: a bad cell changes nothing, and a reader never finds the table emptied.
 */
export function changeRows(database: Database, table: Table, { added, surplus, kept }: RowChanges): void {
  insert(database, table, added);
  for (const keys of batches(surplus.map(quoteString))) {
    database.query(`DELETE FROM ${quoteName(table.name)} WHERE ${keyOf(table)} IN (${keys})`);
  }
  insert(database, table, kept);
}

export function describeChanges({ added, removedCount }: RowChanges): string | undefined {
  const parts = [added.length > 0 && `+${added.length}`, removedCount > 0 && `-${removedCount}`].filter(
    Boolean,
  );
  return parts.length > 0 ? `rows ${parts.join(' ')}` : undefined;
}

export function valueLists(rows: readonly Row[]): string[] {
  return batches(rows.map((row) => tupleOf(row)));
}

function insert(database: Database, table: Table, rows: readonly Row[]): void {
  if (rows.length === 0) return;
  const columns = table.columns.map(({ name }) => quoteIdentifier(name)).join(', ');
  database.query('BEGIN');
  try {
    for (const values of valueLists(rows)) {
      database.query(`INSERT INTO ${quoteName(table.name)} (${columns}) VALUES ${values}`);
    }
  } catch (error) {
    database.query('ROLLBACK');
    throw error;
  }
  database.query('COMMIT');
}

/** A digest of a whole row, in which NULL and the borders between cells count. */
function keyOf({ columns }: Table): string {
  const cells = columns.map(
    ({ name, dataType }) =>
      `coalesce(md5(${comparableText(quoteIdentifier(name), printDataType(dataType))}), '-')`,
  );
  return `md5(concat(${cells.join(', ')}))`;
}

function tupleOf(row: Row, ...numbers: number[]): string {
  return `(${[...row.map((cell) => (cell === null ? 'NULL' : quoteString(cell))), ...numbers].join(', ')})`;
}

function batches(items: readonly string[]): string[] {
  const groups: string[][] = [];
  let size = Infinity;
  for (const text of items) {
    if (size + text.length > BATCH_CHARACTERS || groups.at(-1)?.length === BATCH_ITEMS) {
      groups.push([]);
      size = 0;
    }
    groups.at(-1)?.push(text);
    size += text.length;
  }
  return groups.map((group) => group.join(', '));
}
