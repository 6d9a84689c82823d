import type { TextResult } from '../../core/client/session';
import {
  HostObject,
  Tuple,
  boundMethod,
  float,
  integer,
  method,
  methodTable,
  namespaceOf,
  parseIsoDate,
  toText,
} from '../jinja';
import type { Value } from '../jinja';

/** A row, a column, or a table's rows or columns: a sequence that can also be read by name, as in agate. */
class Sequence extends HostObject {
  constructor(
    readonly typeName: string,
    readonly values: readonly Value[],
    readonly keys: readonly string[] = [],
    private readonly name?: string,
  ) {
    super();
  }

  override attribute(name: string): Value | undefined {
    return name === 'name' && this.name !== undefined ? this.name : boundMethod(SEQUENCE_METHODS, this, name);
  }

  override item(key: Value): Value | undefined {
    return typeof key === 'number' ? this.values.at(key) : this.values[this.keys.indexOf(toText(key))];
  }

  override items(): readonly Value[] {
    return this.values;
  }

  override toString(): string {
    return `<${this.typeName}: ${toText(new Tuple(this.values))}>`;
  }
}

const pairs = ({ keys, values }: Sequence): [Value, Value][] =>
  keys.map((key, index) => [key, values[index] ?? null]);

const SEQUENCE_METHODS = methodTable<Sequence>({
  values: method([], (self) => new Tuple(self.values)),
  values_distinct: method([], (self) => new Tuple([...new Set(self.values)])),
  values_without_nulls: method([], (self) => new Tuple(self.values.filter((value) => value !== null))),
  keys: method([], (self) => new Tuple(self.keys)),
  items: method([], (self) => new Tuple(pairs(self).map((pair) => new Tuple(pair)))),
  dict: method([], (self) => new Map(pairs(self))),
  get: method(['key', 'default?'], (self, key, fallback) => self.item(key) ?? fallback ?? null),
});

/** What `run_query` returns. */
export class ResultTable extends HostObject {
  readonly typeName = 'Table';
  readonly #names: readonly string[];
  readonly #rows: readonly Sequence[];

  constructor(
    private readonly result: TextResult,
    private readonly print: (text: string) => void,
  ) {
    super();
    this.#names = result.columns.map(({ name }) => name);
    this.#rows = result.rows.map((row) => {
      const values = row.map((cell, index) => valueOf(cell, result.columns[index]?.typeOid));
      return new Sequence('Row', values, this.#names);
    });
  }

  override attribute(name: string): Value | undefined {
    if (name === 'rows') return new Sequence('Rows', this.#rows);
    if (name === 'column_names') return new Tuple(this.#names);
    if (name === 'columns') {
      const cells = (index: number): Value[] => this.#rows.map((row) => row.values[index] ?? null);
      return new Sequence(
        'Columns',
        this.#names.map((key, index) => new Sequence('Column', cells(index), [], key)),
        this.#names,
      );
    }
    if (name !== 'print_table') return undefined;
    return () => {
      this.print([this.#names, ...this.result.rows].map((cells) => `| ${cells.join(' | ')} |`).join('\n'));
      return null;
    };
  }

  override item(key: Value): Value | undefined {
    return typeof key === 'number' ? this.#rows.at(key) : undefined;
  }

  override items(): readonly Value[] {
    return this.#rows;
  }

  get response(): Value {
    const { command, rowCount } = this.result;
    return namespaceOf('AdapterResponse', {
      _message: `${command} ${rowCount}`,
      code: command,
      rows_affected: rowCount,
    });
  }

  /** The rows as tuples. */
  get data(): Value {
    return this.#rows.map((row) => new Tuple(row.values));
  }
}

const OIDS = {
  boolean: 16,
  bigint: 20,
  smallint: 21,
  integer: 23,
  real: 700,
  double: 701,
  date: 1082,
  timestamp: 1114,
  timestamptz: 1184,
  numeric: 1700,
};

function valueOf(cell: string | null, oid: number | undefined): Value {
  if (cell === null) return null;
  switch (oid) {
    case OIDS.boolean:
      return cell === 't';
    case OIDS.bigint:
    case OIDS.smallint:
    case OIDS.integer:
    case OIDS.numeric:
      return /^-?\d+$/.test(cell) ? integer(BigInt(cell)) : float(Number(cell));
    case OIDS.real:
    case OIDS.double:
      return float(Number(cell));
    case OIDS.date:
    case OIDS.timestamp:
    case OIDS.timestamptz:
      return parseIsoDate(cell) ?? cell;
    default:
      return cell;
  }
}
