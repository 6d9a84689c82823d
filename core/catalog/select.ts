import type { Session } from '../client/session';

/** What is read of a relation. A column is named by the last word of its expression. */
export interface Read {
  readonly columns: readonly string[];
  readonly from: string;
  /** The first version that has the relation. */
  readonly since?: number;
}

export type ColumnName<Expression> = Expression extends `${string} AS ${infer Alias}` ? Alias : Expression;

export type TextRows = readonly Readonly<Record<string, string>>[];

/** Reads in one query, so that all of it is from one moment. */
export async function select<Name extends string>(
  session: Session,
  reads: Readonly<Record<Name, Read>>,
): Promise<Record<Name, TextRows>> {
  const entries = Object.entries<Read>(reads);
  const selects = entries
    .filter(([, { since = 0 }]) => session.version >= since)
    .map(([relation, { columns, from }]) => {
      const fields = columns.map((column) => `${column.replace(/ AS \w+$/, '')}::text`).join(', ');
      return `SELECT '${relation}' AS relation, jsonb_build_array(${fields})::text AS fields FROM ${from}`;
    });
  const found = await session.query<{ relation: string; fields: string }>(selects.join('\nUNION ALL '));

  const relations = new Map(
    entries.map(([relation, { columns }]) => [
      relation,
      { names: columns.map((column) => column.replace(/^.* AS /, '')), rows: [] as Record<string, string>[] },
    ]),
  );
  for (const { relation, fields } of found) {
    const values = JSON.parse(fields) as (string | null)[];
    const { names = [], rows } = relations.get(relation) ?? {};
    const row: Record<string, string> = {};
    names.forEach((name, index) => (row[name] = values[index] ?? ''));
    rows?.push(row);
  }
  const byName = [...relations].map(([relation, { rows }]) => [relation, rows]);
  return Object.fromEntries(byName) as Record<Name, Record<string, string>[]>;
}
