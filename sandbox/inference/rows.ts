import type { DataType } from '../../core/sql';

export interface ColumnFacts {
  readonly name: string;
  readonly notNull: boolean;
  /** Known where the column is one of a relation's, unchanged. */
  readonly dataType?: DataType;
  /** Whether it is computed from `mz_now()`. */
  readonly isTemporal?: boolean;
}

/** The positions of columns that no two rows share. An empty key means that there is at most one row. */
export type Key = readonly number[];

/** What is known of a query or a relation without running it. */
export interface Facts {
  readonly columns: readonly ColumnFacts[];
  readonly keys: readonly Key[];
}

export interface Value extends ColumnFacts {
  /** The same for two values that are equal in every row. */
  readonly id: string;
  /** The columns whose being NULL makes it NULL. */
  readonly nullWith: readonly string[];
  /** A column that it can stand for in a key. */
  readonly uniqueWith?: string;
}

export interface RangeColumn extends Value {
  /** The name that qualifies it in a `FROM` list. */
  readonly range?: string;
  /** `USING` has merged it into another, so it needs its qualifier. */
  readonly isMerged?: boolean;
}

/** A `FROM` list: its columns, and the relations that are joined to give them. */
export interface Rows {
  readonly columns: readonly RangeColumn[];
  readonly inputs: readonly {
    readonly ids: readonly string[];
    readonly keys: readonly (readonly string[])[];
  }[];
}

export const CONSTANT = '=';

export function isConstant(id: string): boolean {
  return id.startsWith(CONSTANT);
}

let lastId = 0;

export function newId(): string {
  return `#${++lastId}`;
}

/** One use of a relation. Two uses share no ids, since their rows need not be the same. */
export function rowsOf({ columns, keys }: Facts, range?: string, names: readonly string[] = []): Rows {
  const values = columns.map((column, index) => {
    const id = newId();
    return { ...column, name: names[index] ?? column.name, id, nullWith: [id], range };
  });
  const ids = values.map(({ id }) => id);
  return {
    columns: values,
    inputs: [{ ids, keys: keys.map((key) => key.map((index) => ids[index] ?? '')) }],
  };
}

export function product(left: Rows, right: Rows): Rows {
  return { columns: [...left.columns, ...right.columns], inputs: [...left.inputs, ...right.inputs] };
}

export function withNotNull(rows: Rows, ids: readonly string[]): Rows {
  return {
    ...rows,
    columns: rows.columns.map((column) => (ids.includes(column.id) ? { ...column, notNull: true } : column)),
  };
}

/** The rows in which a column equals another, or a constant. */
export function equated({ columns, inputs }: Rows, id: string, other: string): Rows {
  const renamed = (ids: readonly string[]): string[] => ids.map((one) => (one === id ? other : one));
  return {
    columns: columns.map((column) =>
      column.id === id ? { ...column, id: other, nullWith: [other] } : column,
    ),
    inputs: inputs.map(({ ids, keys }) => ({ ids: renamed(ids), keys: keys.map(renamed) })),
  };
}

/** As the server sees it: the keys of the first input, if each later one is matched on a key of its own. */
export function keysOfJoin({ inputs: [first, ...others] }: Rows): (readonly string[])[] {
  if (!first) return [[]];
  const known = new Set(first.ids);
  for (const { ids, keys } of others) {
    if (!keys.some((key) => key.every((id) => known.has(id) || isConstant(id)))) return [];
    for (const id of ids) known.add(id);
  }
  return first.keys.map(varying);
}

export function varying(ids: readonly string[]): string[] {
  return [...new Set(ids)].filter((id) => !isConstant(id));
}

/** The keys of rows that are made distinct on `ids`. A key that they already have is kept instead. */
export function keysOfGroups(
  keys: readonly (readonly string[])[],
  ids: readonly string[],
): (readonly string[])[] {
  const kept = keys.filter((key) => key.every((id) => ids.includes(id)));
  return kept.length > 0 ? kept : [varying(ids)];
}

/** The smallest keys that survive in a select list, in the server's order. */
export function projected(outputs: readonly Value[], keys: readonly (readonly string[])[]): Facts {
  const positionOf = (id: string): number => {
    const exact = outputs.findIndex((output) => output.id === id);
    return exact >= 0 ? exact : outputs.findIndex(({ uniqueWith }) => uniqueWith === id);
  };
  const found = keys
    .map((key) => key.map(positionOf).sort((a, b) => a - b))
    .filter((key) => !key.includes(-1));
  const positions = found.filter(
    (key) => !found.some((other) => other.length < key.length && other.every((index) => key.includes(index))),
  );
  const byText = new Map(positions.map((key) => [String.fromCharCode(...key), key]));
  return {
    columns: outputs.map(({ name, notNull, dataType, isTemporal }) => ({
      name,
      notNull,
      dataType,
      isTemporal,
    })),
    keys: [...byText].sort(([a], [b]) => (a < b ? -1 : 1)).map(([, key]) => key),
  };
}
