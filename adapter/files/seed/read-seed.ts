import { readText } from '../text';
import { Column } from './column';
import type { Cell } from './column';
import { inferredDateType, looksLikeDate, readDates } from './dates';
import { looksLikeNumber, numberType, readNumbers } from './numbers';
import { parseTable } from './table';
import type { Warn } from './table';

export interface SeedOptions {
  readonly delimiter?: string;
  /** SQL types by column name, in place of the inferred ones. */
  readonly columnTypes?: Readonly<Record<string, string>>;
}

export interface SeedColumn {
  readonly name: string;
  /** A SQL type. */
  readonly type: string;
}

export interface Seed {
  readonly columns: readonly SeedColumn[];
  /** Text that casts to each column's type. */
  readonly rows: readonly (readonly (string | null)[])[];
  /** What was read as dbt reads it, but may not be what was meant. */
  readonly warnings: readonly string[];
}

interface Typed {
  readonly type: string;
  readonly values: readonly (string | null)[];
}

const NUMBER_TYPE =
  /^(?:(?:small|big)?int(?:eger|[248])?|uint[248]|numeric|decimal|real|float[48]?|double(?: precision)?)\b(?!.*(?:\[|list))/i;
const DATE_TYPE = /^(?:(date)|timestamp(?: without time zone)?)$/i;
const MISSING_MARK = /^(?:#?n\/?a|nan|none|nil|-+|\?|\\N|#[A-Z/0]+[!?])$/i;
const DATE_NAME = /(?:^|[_ ])(?:date|day|at|on|since|until)$/i;
const SPREADSHEET_DAY = /^[34]\d{4}(?:\.\d+)?$/;
const isBoolean = (text: string): boolean => /^(?:true|false)$/i.test(text);

/** Reads a CSV file with dbt's inference of column types. */
export function readSeed(
  path: string,
  file: string,
  { delimiter = ',', columnTypes = {} }: SeedOptions = {},
): Seed {
  const warnings: string[] = [];
  const warn: Warn = (line, message) => warnings.push(`${file}:${line}: ${message}`);
  const table = parseTable(readText(path, file), file, delimiter, warn);
  const declared = new Map(Object.entries(columnTypes));
  for (const name of declared.keys()) {
    if (!table.names.includes(name))
      warn(1, `'column_types' names '${name}', but the file has no such column`);
  }
  const columns = table.names.map((name) => {
    const column = new Column(file, name, table);
    const type = declared.get(name);
    const warnOfColumn: Warn = (line, message) => warn(line, `column '${name}': ${message}`);
    return {
      name,
      ...(type === undefined ? infer(column, warnOfColumn) : { type, values: readAs(column, type.trim()) }),
    };
  });
  return {
    columns: columns.map(({ name, type }) => ({ name, type })),
    rows: table.rows.map((_, index) => columns.map(({ values }) => values[index] ?? null)),
    warnings,
  };
}

function readAs(column: Column, type: string): (string | null)[] {
  const date = DATE_TYPE.exec(type);
  if (date && column.every(looksLikeDate)) return readDates(column, date[1] ? 'date' : 'timestamp');
  // Whatever else the type admits, such as 'infinity', is for the server to judge.
  return NUMBER_TYPE.test(type) && column.every(looksLikeNumber) ? readNumbers(column) : column.asWritten();
}

function infer(column: Column, warn: Warn): Typed {
  const warnOfFirst = (test: (cell: Cell) => boolean, message: string): void => {
    const cell = column.present.find(test);
    if (cell) warn(cell.line, `'${cell.text}' ${message}`);
  };
  if (column.every(looksLikeNumber)) {
    warnOfFirst(
      ({ text }) => /^0\d|[%\p{Sc}]/u.test(text),
      "is read as a bare number. To keep it as written, set the type to text in 'column_types'.",
    );
    if (DATE_NAME.test(column.name) && column.every((text) => SPREADSHEET_DAY.test(text))) {
      warnOfFirst(
        () => true,
        "looks like a spreadsheet's count of days. For a date, write it like 2024-01-31.",
      );
    }
    const values = readNumbers(column);
    return { type: numberType(values), values };
  }
  if (column.every(isBoolean)) return { type: 'boolean', values: column.map((text) => text.toLowerCase()) };
  if (column.every((text) => inferredDateType(text) === 'date'))
    return { type: 'date', values: readDates(column, 'date') };
  if (column.every((text) => inferredDateType(text) === 'timestamp')) {
    return { type: 'timestamp without time zone', values: readDates(column, 'timestamp') };
  }
  if (column.every(looksLikeDate)) {
    const foreign = column.present.find(({ text }) => !/^\d{4}-/.test(text));
    if (foreign) {
      column.refuse(
        foreign.line,
        `'${foreign.text}' looks like a date, but would be loaded as text. Write it like 2024-01-31, or set the type to date or text in 'column_types'.`,
      );
    }
    warnOfFirst(
      ({ text }) => inferredDateType(text) !== 'date',
      "makes the column text. For timestamps, set its type in 'column_types'.",
    );
  }
  warnOfStrayCell(column, warn);
  return { type: 'text', values: column.asWritten() };
}

/** A total, a unit or an `N/A` among numbers turns the whole column into text. */
function warnOfStrayCell({ present }: Column, warn: Warn): void {
  for (const isTyped of [looksLikeNumber, isBoolean, inferredDateType]) {
    const strays = present.filter(({ text }) => !isTyped(text));
    const [first] = strays;
    if (!first || strays.length === present.length) continue;
    const areMarks = strays.every(({ text }) => MISSING_MARK.test(text));
    if (areMarks || (strays.length === 1 && present.length > 2)) {
      const advice = areMarks
        ? 'For NULL, leave the cell empty.'
        : "If that is meant, say so in 'column_types'.";
      warn(first.line, `'${first.text}' makes the column text. ${advice}`);
    }
  }
}
