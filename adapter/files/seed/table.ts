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

const OTHER_DELIMITERS = [';', '\t', '|'];
const firstLine = (text: string): string => /\S.*/.exec(text)?.[0] ?? '';
const isBlank = (cell: string): boolean => cell.trim() === '';

export function errorOnLine(file: string, line: number, reason: string): HeadwaterError {
  return new HeadwaterError(`${file}:${line}: ${reason}`);
}

/** The header and the rows of a CSV text, without the blank rows and columns that spreadsheets leave. */
export function parseTable(
  text: string,
  file: string,
  configured: string,
  warn: (line: number, message: string) => void,
): Table {
  if (configured.length !== 1)
    throw new HeadwaterError(`${file}: 'delimiter' must be one character, not '${configured}'`);
  // Excel reads and writes this first line.
  const announced = /^sep=(.)\n/.exec(text);
  const body = announced ? text.slice('sep=;'.length) : text;
  const delimiter = announced?.[1] ?? chooseDelimiter(body, configured);
  const [header, ...rows] = parseRows(body, file, delimiter).filter(({ cells }) => !cells.every(isBlank));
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
