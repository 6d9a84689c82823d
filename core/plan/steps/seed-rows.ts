import type { Table } from '../../model';
import { printDataType, printName, quoteIdentifier, quoteString } from '../../sql';
import type { PhaseInput } from '../phases/phase';
import type { Row, RowChanges, Step } from '../plan-types';
import { step, type Transactions } from './step';

/** The server takes statements of up to a megabyte. */
const BATCH_CHARACTERS = 200_000;
const BATCH_ITEMS = 1000;

/** The steps that bring the tables of seeds up to date, where they stay. */
export function rowSteps({ context: { scope, catalog }, transactions }: PhaseInput): Step[] {
  return (scope.findings?.rows ?? []).flatMap((changes) =>
    stepsFor(changes, catalog.session.cluster, transactions),
  );
}

/**
 * Materialize cannot delete and insert in one transaction. So the new rows go in first, all or none, and the
 * outdated ones go after them: a bad cell changes nothing, and a reader never finds the table emptied.
 */
function stepsFor(changes: RowChanges, sessionCluster: string, transactions: Transactions): Step[] {
  const { seed, added, surplus, kept, removedCount } = changes;
  const { table, cluster = sessionCluster } = seed;
  const columns = table.columns.map(({ name }) => quoteIdentifier(name)).join(', ');
  const inserts = (rows: readonly Row[]): string[] =>
    valueLists(rows).map((values) => `INSERT INTO ${printName(table.name)} (${columns}) VALUES ${values}`);
  const deletes = batches(surplus.map(quoteString)).map(
    (digests) => `DELETE FROM ${printName(table.name)} WHERE ${rowDigest(table)} IN (${digests})`,
  );
  const stepOf = (sql: readonly string[], added: number, removed: number, reason: string): Step[] =>
    sql.length > 0 ? [step('alter', table, sql, { reason, rows: { added, removed } })] : [];
  const onCluster =
    cluster === sessionCluster || deletes.length === 0
      ? deletes
      : [setCluster(cluster), ...deletes, setCluster(sessionCluster)];
  return [
    ...transactions.together(stepOf(inserts(added), added.length, 0, `rows +${added.length}`)),
    ...stepOf(onCluster, 0, removedCount, `rows -${removedCount}`),
    ...transactions.together(stepOf(inserts(kept), 0, 0, 'the copies of those rows that are to stay')),
  ];
}

export function setCluster(cluster: string): string {
  return `SET cluster = ${quoteString(cluster)}`;
}

/** A digest of a whole row, in which NULL and the borders between cells count. */
export function rowDigest({ columns }: Table): string {
  const cells = columns.map(
    ({ name, dataType }) =>
      `coalesce(md5(${comparableText(quoteIdentifier(name), printDataType(dataType))}), '-')`,
  );
  return `md5(concat(${cells.join(', ')}))`;
}

/** A value as a text that equal values share. A numeric may keep trailing zeros, or lose them when it is stored. */
export function comparableText(expression: string, type: string): string {
  const text = `${expression}::text`;
  if (!/^(pg_catalog\.)?(numeric|decimal|dec)(\(.*\))?$/i.test(type)) return text;
  return `CASE WHEN ${text} LIKE '%.%' THEN rtrim(rtrim(${text}, '0'), '.') ELSE ${text} END`;
}

/** The rows as lists for `VALUES`, each short enough for one statement. */
export function valueLists(rows: readonly Row[]): string[] {
  return batches(
    rows.map((row) => `(${row.map((cell) => (cell === null ? 'NULL' : quoteString(cell))).join(', ')})`),
  );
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
