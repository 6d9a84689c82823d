import type { Export } from './resources';

/*
 * Stored SQL cannot say who excluded a column. So the columns that headwater left out, and the project did not, are
 * named in the last line of the export's comment, which goes wherever the export goes.
 */
const LEAD = 'headwater left out these upstream columns: ';
const LAST_LINE = new RegExp(String.raw`(?:^|\n)${LEAD}(\[.*\])$`);
const QUOTED = /"(?:[^"]|"")*"/g;
const LONGEST_COMMENT_BYTES = 1024;

/** Every column that the export's statement excludes. */
export function excludedColumns({ excludeColumns, leftOut = [] }: Export): string[] {
  return [...new Set([...excludeColumns, ...leftOut])];
}

/** The comment as the server is to store it. Where the list does not fit, the next plan shows it as a difference. */
export function storedComment(
  comment: string | undefined,
  leftOut: readonly string[] = [],
): string | undefined {
  if (leftOut.length === 0) return comment;
  const list = leftOut.map((column) => `"${column.replaceAll('"', '""')}"`).join(', ');
  const stored = `${comment === undefined ? '' : `${comment}\n`}${LEAD}[${list}]`;
  return Buffer.byteLength(stored) <= LONGEST_COMMENT_BYTES ? stored : comment;
}

/** Undoes `storedComment` for an export as the catalog has it. */
export function withLeftOut<T extends Export>(live: T): T {
  const line = LAST_LINE.exec(live.comment ?? '');
  const named = (line?.[1]?.match(QUOTED) ?? []).map((quoted) => quoted.slice(1, -1).replaceAll('""', '"'));
  const leftOut = named.filter((column) => live.excludeColumns.includes(column));
  if (!line || leftOut.length === 0) return live;
  return {
    ...live,
    comment: line[0].startsWith('\n') ? live.comment?.slice(0, line.index) : null,
    excludeColumns: live.excludeColumns.filter((column) => !leftOut.includes(column)),
    leftOut,
  };
}
