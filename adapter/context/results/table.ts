import type { TextResult } from '../../../core/client/session';
import { didYouMean } from '../../../core/suggest';
import {
  HostObject,
  Tuple,
  boundMethod,
  callValue,
  fail,
  isCallable,
  isTruthy,
  iterate,
  method,
  methodTable,
  repr,
  slice,
  toText,
} from '../../jinja';
import type { Value } from '../../jinja';
import { DataType, valueOf } from './cells';
import { PRINTING } from './printing';
import { ResultColumn, Sequence, compareCells, distinctBy } from './sequence';

const ANALYSES = `aggregate bar_chart bins column_chart compute denormalize from_csv from_json homogenize join line_chart
  merge normalize pivot print_structure scatterplot to_csv to_json`;

type Cells = readonly Value[];

/** What `run_query` returns: a table of agate, the library that dbt uses for results. */
export class ResultTable extends HostObject {
  readonly typeName = 'Table';
  override readonly unsupported = `${ANALYSES} from_fixed from_object print_bars print_html`;
  readonly rows: readonly Sequence[];

  constructor(
    readonly names: readonly string[],
    rows: readonly Cells[],
    readonly print: (text: string) => void,
  ) {
    super();
    this.rows = rows.map((cells) => new Sequence('Row', cells, names));
  }

  static of({ columns, rows }: TextResult, print: (text: string) => void): ResultTable {
    // As in dbt, the second column of a name is NAME_2.
    const names = columns.map(({ name }, index) => {
      const earlier = columns.slice(0, index).filter((other) => other.name === name).length;
      return earlier === 0 ? name : `${name}_${earlier + 1}`;
    });
    const values = rows.map((row) => row.map((cell, index) => valueOf(cell, columns[index]?.typeOid)));
    return new ResultTable(names, values, print);
  }

  cellsOf(position: number): Value[] {
    return this.rows.map((row) => row.values[position] ?? null);
  }

  withRows(rows: readonly Sequence[], names = this.names): ResultTable {
    return new ResultTable(
      names,
      rows.map((row) => row.values),
      this.print,
    );
  }

  override attribute(name: string): Value | undefined {
    const { names } = this;
    switch (name) {
      case 'rows':
        return new Sequence('MappedSequence', this.rows);
      case 'columns':
        return new Sequence(
          'MappedSequence',
          names.map((key, at) => new ResultColumn(key, at, this.cellsOf(at))),
          names,
        );
      case 'column_names':
        return new Tuple(names);
      case 'column_types':
        return new Tuple(names.map((_, at) => new DataType(this.cellsOf(at))));
      case 'row_names':
        return null;
      default:
        return boundMethod(METHODS, this, name) ?? boundMethod(PRINTING, this, name);
    }
  }

  override item(key: Value): Value | undefined {
    return typeof key === 'number' ? this.rows.at(key) : undefined;
  }

  override items(): readonly Value[] {
    return this.rows;
  }
}

/** What `group_by` returns: a table for each key. */
class TableSet extends Sequence {
  override readonly unsupported = `${ANALYSES} column_names column_types distinct exclude find group_by having key_name
    key_type limit order_by select where`;
}

/** One column or several, by name or position. */
function positionsOf({ names }: ResultTable, key: Value): number[] {
  return (typeof key === 'string' || typeof key === 'number' ? [key] : iterate(key)).map((one) => {
    const position = typeof one === 'number' ? one : names.indexOf(toText(one));
    return position in names
      ? position
      : fail(`the result has no column ${repr(one)}.${didYouMean(toText(one), names)}`);
  });
}

function keeping(table: ResultTable, positions: readonly number[]): ResultTable {
  const rows = table.rows.map((row) => positions.map((at) => row.values[at] ?? null));
  return new ResultTable(
    positions.map((at) => table.names[at] ?? ''),
    rows,
    table.print,
  );
}

/** A row's key: the cells of some columns, or what a macro makes of the row. */
function keyFunction(table: ResultTable, key: Value): (row: Sequence) => Value[] {
  if (isCallable(key)) return (row) => [callValue(key, [row])];
  const positions = key === null ? [...table.names.keys()] : positionsOf(table, key);
  return (row) => positions.map((at) => row.values[at] ?? null);
}

const METHODS = methodTable<ResultTable>({
  select: method(['key'], (self, key) => keeping(self, positionsOf(self, key))),
  exclude: method(['key'], (self, key) => {
    const excluded = positionsOf(self, key);
    return keeping(
      self,
      [...self.names.keys()].filter((at) => !excluded.includes(at)),
    );
  }),
  rename: method(['column_names'], (self, given) =>
    self.withRows(
      self.rows,
      self.names.map((name, at) =>
        toText((given instanceof Map ? given.get(name) : iterate(given)[at]) ?? name),
      ),
    ),
  ),
  where: method(['test'], (self, test) =>
    self.withRows(self.rows.filter((row) => isTruthy(callValue(test, [row])))),
  ),
  find: method(['test'], (self, test) => self.rows.find((row) => isTruthy(callValue(test, [row]))) ?? null),
  distinct: method(['key?'], (self, key = null) =>
    self.withRows(distinctBy(self.rows, keyFunction(self, key))),
  ),
  limit: method(['start_or_stop?', 'stop?', 'step?'], (self, first = null, stop = null, step = null) => {
    const rows = [...self.rows];
    const kept =
      isTruthy(stop) || isTruthy(step) ? slice(rows, first, stop, step) : slice(rows, null, first, null);
    return self.withRows(kept as Sequence[]);
  }),
  order_by: method(['key', 'reverse?'], (self, key, reverse) => {
    const keyOf = keyFunction(self, key);
    const order = (a: Cells, b: Cells): number =>
      a.map((cell, at) => compareCells(cell, b[at] ?? null)).find(Boolean) ?? 0;
    return self.withRows(
      self.rows.toSorted((a, b) => order(keyOf(a), keyOf(b)) * (isTruthy(reverse) ? -1 : 1)),
    );
  }),
  group_by: method(['key', 'key_name?'], (self, key) => {
    const keyOf = keyFunction(self, key);
    const groups = new Map<string, { key: Value; rows: Sequence[] }>();
    for (const row of self.rows) {
      const [value = null] = keyOf(row);
      const group = groups.get(repr(value)) ?? { key: value, rows: [] };
      groups.set(repr(value), group);
      group.rows.push(row);
    }
    const all = [...groups.values()];
    return new TableSet(
      'TableSet',
      all.map(({ rows }) => self.withRows(rows)),
      all.map((group) => group.key),
    );
  }),
});
