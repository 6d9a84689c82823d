import { lastPart, type Name, sibling } from './name';

const COLUMN = /^\s*(?:"((?:[^"]|"")+)"|([\p{L}_][\p{L}\d_$]*))\s*$/u;

/** The column that an index key names, if it is no more than that. */
export function keyColumn(key: string): string | undefined {
  const match = COLUMN.exec(key);
  return match?.[1]?.replaceAll('""', '"') ?? match?.[2]?.toLowerCase();
}

/** The name that the server would give to an index that has none. */
export function defaultIndexName(on: Name, keys?: readonly string[]): Name {
  const columns = keys?.map((key) => keyColumn(key) ?? 'expr').join('_') ?? 'primary';
  return sibling(on, `${lastPart(on)}_${columns}_idx`);
}
