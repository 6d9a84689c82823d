import type { Catalog } from '../catalog/catalog';
import { ServerError, type Session } from '../client/session';
import { groupBy } from '../collections';
import { formatName, type Table } from '../model';
import { observe } from '../plan/compare/observe';
import type { Plan, Row, RowChanges, Seed } from '../plan/plan-types';
import { rowDigest, setCluster, valueLists } from '../plan/steps/seed-rows';
import { printDataType, quoteIdentifier, quoteName } from '../sql';
import { CheckError, type CheckFailure } from './check-error';

/** How the tables of seeds differ from their files. One that the plan builds gets its rows with that. */
export async function compareSeeds(
  session: Session,
  seeds: readonly Seed[],
  catalog: Catalog,
  { steps }: Plan,
): Promise<RowChanges[]> {
  const built = new Set(
    steps.filter(({ action, kind }) => kind === 'table' && action !== 'alter').map(({ name }) => name),
  );
  const changes: RowChanges[] = [];
  const failures: CheckFailure[] = [];
  for (const seed of seeds.filter(
    ({ table }) => !built.has(formatName(table.name)) && isLive(table, catalog),
  )) {
    const { name, origin = formatName(name) } = seed.table;
    const away = seed.cluster !== catalog.session.cluster ? seed.cluster : undefined;
    if (away !== undefined) await session.query(setCluster(away));
    try {
      const comparison = compareRows(seed);
      let next = comparison.next();
      while (!next.done) next = comparison.next((await session.queryText(next.value)).rows);
      if (next.value) changes.push(next.value);
    } catch (error) {
      if (!(error instanceof ServerError)) throw error;
      const message = `${origin}: the rows could not be loaded: ${error.message}`;
      failures.push({ name, causes: [name], message });
    }
    if (away !== undefined) await session.query(setCluster(catalog.session.cluster));
  }
  if (failures.length > 0) throw new CheckError(failures);
  return changes;
}

function isLive(table: Table, catalog: Catalog): boolean {
  const [seen] = observe({ resources: [{ ...table, comment: undefined }] }, catalog);
  return seen?.live?.kind === 'table' && seen.differences.length === 0;
}

/**
 * Yields queries and takes their rows, so that it serves a session as well as a template's blocking connection.
 * The server casts and digests both sides, so `1.50` in the file equals `1.5` in the table, and only digests come back.
 */
export function* compareRows(seed: Seed): Generator<string, RowChanges | undefined, readonly Row[]> {
  const { table, rows } = seed;
  const digestOf = ([digest]: Row): string => digest ?? '';
  const live = groupBy(yield `SELECT ${rowDigest(table)} FROM ${quoteName(table.name)}`, digestOf);
  const digests: string[] = [];
  for (const values of live.size > 0 ? valueLists(rows.map((row, index) => [...row, String(index)])) : []) {
    const typed = selectRows(table, values, true);
    digests.push(
      ...(yield `SELECT ${rowDigest(table)} FROM (${typed}) AS typed ORDER BY "row number"`).map(digestOf),
    );
  }

  const wanted = groupBy(rows.entries(), ([index]) => digests[index] ?? '');
  const copiesOf = (digest: string): Row[] => (wanted.get(digest) ?? []).map(([, row]) => row);
  const countOf = (digest: string): number => live.get(digest)?.length ?? 0;
  // Sorted, since the server gives rows in any order, and a plan must come out the same each time.
  const surplus = [...live.keys()].filter((digest) => countOf(digest) > copiesOf(digest).length).sort();
  const added = [...wanted.keys()].flatMap((digest) => copiesOf(digest).slice(countOf(digest)));
  if (added.length + surplus.length === 0) return undefined;
  const removedCount = surplus.reduce((sum, digest) => sum + countOf(digest) - copiesOf(digest).length, 0);
  return { seed, added, surplus, kept: surplus.flatMap(copiesOf), removedCount };
}

/** A list of `VALUES` in the table's columns. Numbered rows have their number as a last cell. */
export function selectRows({ columns }: Table, values: string, isNumbered = false): string {
  const casts = columns.map(
    ({ name, dataType }, index) =>
      `CAST(c${index}::text AS ${printDataType(dataType)}) AS ${quoteIdentifier(name)}`,
  );
  const aliases = columns.map((_column, index) => `c${index}`);
  if (isNumbered) {
    casts.push('n::integer AS "row number"');
    aliases.push('n');
  }
  return `SELECT ${casts.join(', ')} FROM (VALUES ${values}) AS file (${aliases.join(', ')})`;
}
