import {
  DateTime,
  expectInteger,
  isNumeric,
  method,
  methodTable,
  numberOf,
  toJson,
  toText,
} from '../../jinja';
import type { Value } from '../../jinja';
import { DataType } from './cells';
import type { ResultTable } from './table';

const limitOf = (value: Value | undefined, byDefault: number): number =>
  value === undefined ? byDefault : value === null ? Infinity : expectInteger(value, 'the limit');

/** The cells of one column as text. Numbers that are not whole get commas, and all the same number of decimals. */
function textsOf(cells: readonly Value[], precision: number): string[] {
  const decimals = cells.reduce<number>(
    (most, cell) => Math.max(most, /\.(\d*[1-9])/.exec(toText(cell))?.[1]?.length ?? 0),
    0,
  );
  const digits = Math.min(decimals, precision, 20);
  const format = new Intl.NumberFormat('en-US', {
    minimumFractionDigits: digits,
    maximumFractionDigits: digits,
  });
  const isDecimal = new DataType(cells).typeName === 'Number';
  return cells.map((cell) => {
    if (isDecimal && isNumeric(cell)) return format.format(numberOf(cell)) + (decimals > digits ? '…' : '');
    return cell === null ? '' : toText(cell).replaceAll('\n', '↵');
  });
}

function tableText(
  table: ResultTable,
  limits: Record<'rows' | 'columns' | 'width' | 'precision', number>,
): string {
  const shorten = (text: string): string =>
    text.length > limits.width ? `${text.slice(0, limits.width - 3)}...` : text;
  const more = table.rows.length > limits.rows ? ['...'] : [];
  const columns = table.names.slice(0, limits.columns).map((name, at) => {
    const cells = table.cellsOf(at).slice(0, limits.rows);
    const texts = [name, ...textsOf(cells, limits.precision), ...more].map(shorten);
    const width = texts.reduce((widest, text) => Math.max(widest, text.length), 0);
    const isText = new DataType(cells).typeName === 'Text';
    return texts
      .toSpliced(1, 0, '-'.repeat(width))
      .map((text) => (isText ? text.padEnd(width) : text.padStart(width)));
  });
  const ending = (line: number): string =>
    table.names.length <= limits.columns ? '' : line === 1 ? ' --- |' : ' ... |';
  return (columns[0] ?? [])
    .map((_, line) => `| ${columns.map((texts) => texts[line]).join(' | ')} |${ending(line)}`)
    .join('\n');
}

const plainCell = (cell: Value): Value => (cell instanceof DateTime ? cell.toJSON() : cell);

function csvLine(cells: readonly Value[]): string {
  const texts = cells.map((cell) => toText(plainCell(cell) ?? ''));
  return texts.map((text) => (/[",\r\n]/.test(text) ? `"${text.replaceAll('"', '""')}"` : text)).join(',');
}

function printing(table: ResultTable, text: string): null {
  table.print(text);
  return null;
}

export const PRINTING = methodTable<ResultTable>({
  print_table: method(
    ['max_rows?', 'max_columns?', 'output?', 'max_column_width?', 'locale?', 'max_precision?'],
    (self, rows, columns, _output, width, _locale, precision) =>
      printing(
        self,
        tableText(self, {
          rows: limitOf(rows, 20),
          columns: limitOf(columns, 6),
          width: limitOf(width, 20),
          precision: limitOf(precision, 3),
        }),
      ),
  ),
  print_csv: method([], (self) =>
    printing(self, [self.names, ...self.rows.map((row) => row.values)].map(csvLine).join('\n')),
  ),
  print_json: method(['indent?'], (self, indent = null) => {
    const records = self.rows.map(
      (row) => new Map(row.keys.map((key, at) => [key, plainCell(row.values[at] ?? null)])),
    );
    return printing(
      self,
      toJson(records, indent === null ? {} : { indent: ' '.repeat(expectInteger(indent, 'the indent')) }),
    );
  }),
});
