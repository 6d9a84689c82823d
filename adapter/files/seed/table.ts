import { CsvError, parse } from 'csv-parse/sync';
import { HeadwaterError } from '../../../core/errors';

export interface Row {
  readonly cells: readonly string[];
  /** Where it ends: a quoted cell may span lines. */
  readonly line: number;
}

export interface Table {
  readonly names: readonly string[];
  /** Each has a cell for every name. */
  readonly rows: readonly Row[];
  readonly delimiter: string;
}

export type Warn = (line: number, message: string) => void;

const OTHER_DELIMITERS = [';', '\t', '|'];
const firstLine = (text: string): string => /\S.*/.exec(text)?.[0] ?? '';
const isBlank = (cell: string): boolean => cell.trim() === '';

export function errorOnLine(file: string, line: number, reason: string): HeadwaterError {
  return new HeadwaterError(`${file}:${line}: ${reason}`);
}

/** The header and the rows of a CSV text, without the blank lines and columns that spreadsheets leave. */
export function parseTable(text: string, file: string, configured: string, warn: Warn): Table {
  if (configured.length !== 1)
    throw new HeadwaterError(`${file}: 'delimiter' must be one character, not '${configured}'`);
  // Excel reads and writes this first line.
  const announced = /^sep=(.)\n/.exec(text);
  const body = announced ? text.slice('sep=;'.length) : text;
  const delimiter = announced?.[1] ?? chooseDelimiter(body, configured);
  const [header, ...rows] = withoutBlankRows(parseRows(body, file, delimiter), warn);
  if (!header)
    throw new HeadwaterError(`${file}: the file is empty. A seed starts with a line of column names.`);
  const names = header.cells.map((cell) => cell.trim());
  checkHeader(names, header.line, rows, file);
  const short = rows.find(({ cells }) => cells.length <= names.findLastIndex(Boolean));
  if (short)
    warn(short.line, `this row has only ${short.cells.length} of ${names.length} cells; the others are NULL`);
  const kept = names.flatMap((name, index) => (name ? [index] : []));
  return {
    names: names.filter(Boolean),
    rows: rows.map(({ cells, line }) => ({ cells: kept.map((index) => cells[index] ?? ''), line })),
    delimiter,
  };
}

/** A row of bare delimiters is a row of NULLs to dbt, and projects use it so. At the end, it is a spreadsheet's leftover. */
function withoutBlankRows(rows: readonly Row[], warn: Warn): Row[] {
  const hasValue = ({ cells }: Row): boolean => !cells.every(isBlank);
  const written = rows.slice(rows.findIndex(hasValue)).filter((row) => row.cells.length > 1 || hasValue(row));
  const kept = written.slice(0, written.findLastIndex(hasValue) + 1);
  const [inside, trailing] = [kept.find((row) => !hasValue(row)), written[kept.length]];
  if (inside) warn(inside.line, 'this row has only delimiters, and is loaded as a row of NULLs');
  if (trailing)
    warn(trailing.line, 'empty rows at the end are left out. For a row of NULLs, write null in a cell.');
  return kept;
}

/** A header that lacks the configured delimiter but has another was saved with that one. */
function chooseDelimiter(text: string, configured: string): string {
  const header = firstLine(text).replace(/"[^"]*"/g, '');
  return [configured, ...OTHER_DELIMITERS, ','].find((candidate) => header.includes(candidate)) ?? configured;
}

function parseRows(text: string, file: string, delimiter: string): Row[] {
  const rows: Row[] = [];
  // A header such as `id, name` shows that the space belongs to the delimiter.
  const [, ...laterNames] = firstLine(text).split(delimiter);
  const ltrim = laterNames.length > 0 && laterNames.every((name) => name.startsWith(' '));
  try {
    parse(text, {
      delimiter,
      ltrim,
      record_delimiter: '\n',
      relax_column_count: true,
      relax_quotes: true,
      on_record: (cells: string[], { lines }) => void rows.push({ cells, line: lines }),
    });
  } catch (error) {
    if (!(error instanceof CsvError)) throw error;
    const reason =
      error.code === 'CSV_QUOTE_NOT_CLOSED' ? 'a quote in this row is never closed' : error.message;
    throw errorOnLine(file, (rows.at(-1)?.line ?? 0) + 1, reason);
  }
  return rows;
}

function checkHeader(names: readonly string[], headerLine: number, rows: readonly Row[], file: string): void {
  const twice = names.find((name, index) => name && names.indexOf(name) < index);
  if (twice) throw errorOnLine(file, headerLine, `two columns are named '${twice}'`);
  for (const { cells, line } of rows) {
    const nameless = cells.findIndex((cell, index) => !names[index] && !isBlank(cell));
    if (nameless >= 0) {
      const advice =
        names.filter(Boolean).length === 1
          ? `If line ${headerLine} is a title or a comment, remove it: a seed starts with its column names.`
          : 'Name the column, or put a value that holds the delimiter in double quotes.';
      throw errorOnLine(
        file,
        line,
        `cell ${nameless + 1} ('${cells[nameless] ?? ''}') has no column name on line ${headerLine}. ${advice}`,
      );
    }
    if (
      names.length > 1 &&
      names.every((name, index) => name === cells[index]?.replace('\ufeff', '').trim())
    ) {
      throw errorOnLine(file, line, 'this row repeats the column names. Remove it.');
    }
  }
}
