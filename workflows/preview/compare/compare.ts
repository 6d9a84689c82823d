import { groupBy } from '../../../core/collections';
import type { TextRow } from '../../clone/snapshot';
import type { Dump } from './dump';
import { named, type NameOf, namesIn } from './naming';
import { type OldSource, oldSources } from './old-sources';
import { ANYTHING, RELATIONS, type RowsOf } from './relations';

/** Without a column it is about the whole row, and `null` is a row that is not there. */
interface Place {
  readonly row: string;
  readonly column?: string;
}

export interface Difference extends Place {
  readonly before: string | null;
  readonly after: string | null;
}

/** A change that was not expected, or an expected one that did not come. */
export interface Surprise extends Place {
  readonly expected: string | null;
  readonly found: string | null;
}

export interface RelationReport {
  readonly relation: string;
  /** How many it has afterwards. */
  readonly rows: number;
  readonly expectation: string;
  /** All of them, expected or not. */
  readonly differences: readonly Difference[];
  readonly unexpected: readonly Surprise[];
}

/** Compares by name, and holds `after` to what the migration should have made of `before`. */
export function compareDumps(before: Dump, after: Dump): RelationReport[] {
  const migrating = oldSources(before.catalog);
  const [namesBefore, namesAfter] = [namesIn(before.catalog), namesIn(after.catalog)];
  const namesExpected = withSwaps(namesBefore, migrating);
  const migratingIds = new Set(migrating.flatMap((old) => [old.source, old.progress, ...old.subsources]));
  const subjectOf = (relation: string, row: TextRow): string =>
    row[RELATIONS[relation]?.key?.[0] ?? 'id'] ?? '';
  const byId = new Map(
    [...before.relations].map(([relation, rows]) => [
      relation,
      groupBy(rows, (row) => subjectOf(relation, row)),
    ]),
  );

  return Object.entries(RELATIONS).map(([relation, description]) => {
    const { key = ['id'], namespace = 'item', expectation = 'None.', predict } = description;
    const [was = [], is = []] = [before.relations.get(relation), after.relations.get(relation)];
    const rowsOf: RowsOf = (ids, from = relation) =>
      [ids].flat().flatMap((id) => byId.get(from)?.get(id) ?? []);
    const predicted = predict
      ? [
          ...was.filter((row) => !migratingIds.has(subjectOf(relation, row))),
          ...migrating.flatMap((old) => predict(old, rowsOf)),
        ]
      : was;
    const keyed = (rows: readonly TextRow[], nameOf: NameOf): Map<string, TextRow> =>
      new Map(
        rows
          .map((row) => named(row, namespace, nameOf))
          .map((row) => [key.flatMap((column) => row[column] ?? []).join(' / '), row]),
      );
    const found = keyed(is, namesAfter);
    return {
      relation,
      rows: is.length,
      expectation,
      differences: differences(keyed(was, namesBefore), found),
      unexpected: differences(keyed(predicted, namesExpected), found)
        .filter((each) => each.before !== ANYTHING || each.after === null)
        .map(({ before: expected, after: found, ...place }) => ({ ...place, expected, found })),
    };
  });
}

/** A multi-output source and its progress are to trade their whole names. */
function withSwaps(nameOf: NameOf, migrating: readonly OldSource[]): NameOf {
  const twins = new Map<string, string>();
  for (const { source, progress } of migrating.filter(({ holdsData }) => !holdsData))
    twins.set(source, progress).set(progress, source);
  return (namespace, id) => nameOf(namespace, namespace === 'item' ? (twins.get(id) ?? id) : id);
}

function differences(
  first: ReadonlyMap<string, TextRow>,
  second: ReadonlyMap<string, TextRow>,
): Difference[] {
  return [...new Set([...first.keys(), ...second.keys()])].sort().flatMap((row): Difference[] => {
    const [before, after] = [first.get(row), second.get(row)];
    if (!before || !after) return [{ row, before: wholeRow(before), after: wholeRow(after) }];
    return Object.keys({ ...before, ...after })
      .map((column) => ({ row, column, before: before[column] ?? null, after: after[column] ?? null }))
      .filter((each) => each.before !== each.after);
  });
}

function wholeRow(row: TextRow | undefined): string | null {
  if (!row) return null;
  return Object.entries(row)
    .flatMap(([column, value]) => (value === null ? [] : `${column} = ${value}`))
    .join(', ');
}
