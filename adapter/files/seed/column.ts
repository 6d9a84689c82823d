import { errorOnLine } from './table';
import type { Table } from './table';

export interface Cell {
  readonly text: string;
  readonly line: number;
}

const isNull = (text: string): boolean => text === '' || text.toLowerCase() === 'null';

/** One column of a seed. As in dbt, a cell that is blank or says `null` is NULL. */
export class Column {
  /** The cells that are not NULL, trimmed. */
  readonly present: readonly Cell[];
  readonly delimiter: string;
  private readonly cells: readonly Cell[];

  constructor(
    private readonly file: string,
    readonly name: string,
    private readonly table: Table,
  ) {
    const index = table.names.indexOf(name);
    this.cells = table.rows.map(({ cells, line }) => ({ text: cells[index]?.trim() ?? '', line }));
    this.present = this.cells.filter(({ text }) => !isNull(text));
    this.delimiter = table.delimiter;
  }

  every(test: (text: string) => unknown): boolean {
    return this.present.every(({ text }) => test(text));
  }

  /** Converts each cell that is not NULL. */
  map<T>(convert: (text: string, line: number, index: number) => T): (T | null)[] {
    return this.cells.map(({ text, line }, index) => (isNull(text) ? null : convert(text, line, index)));
  }

  /** The cells with their spaces. */
  asWritten(): (string | null)[] {
    const position = this.table.names.indexOf(this.name);
    return this.map((_text, _line, index) => this.table.rows[index]?.cells[position] ?? null);
  }

  refuse(line: number, reason: string): never {
    throw errorOnLine(this.file, line, `column '${this.name}': ${reason}`);
  }
}
