import { quoteIdentifier } from '../../core/sql/quote';
import { HostObject, boundMethod, defineFunction, method, methodTable, namespaceOf, toText } from '../jinja';
import type { Value } from '../jinja';
import { textOrNothing } from './relation';

const STRINGS = ['text', 'character varying', 'character', 'varchar'];
const FLOATS = ['real', 'float4', 'float', 'double precision', 'float8', 'double'];
const INTEGERS = ['smallint', 'integer', 'bigint', 'int2', 'int4', 'int8'];
const DECIMALS = ['numeric', 'decimal'];

export interface Sizes {
  readonly length?: number;
  readonly precision?: number;
  readonly scale?: number;
}

/** A column as `adapter.get_columns_in_relation` gives it. */
export class Column extends HostObject {
  readonly typeName = 'Column';

  constructor(
    readonly name: string,
    readonly type: string,
    readonly sizes: Sizes = {},
  ) {
    super();
  }

  isAmong(types: readonly string[]): boolean {
    return types.includes(this.type.toLowerCase());
  }

  get dataType(): string {
    const { length, precision, scale } = this.sizes;
    if (this.isAmong(STRINGS) && length !== undefined) return `character varying(${length})`;
    return this.isAmong(DECIMALS) ? numericType(this.type, precision, scale) : this.type;
  }

  override attribute(name: string): Value | undefined {
    switch (name) {
      case 'name':
      case 'column':
        return this.name;
      case 'quoted':
        return quoteIdentifier(this.name);
      case 'dtype':
        return this.type;
      case 'data_type':
        return this.dataType;
      case 'char_size':
        return this.sizes.length ?? null;
      case 'numeric_precision':
        return this.sizes.precision ?? null;
      case 'numeric_scale':
        return this.sizes.scale ?? null;
      default:
        return boundMethod(METHODS, this, name);
    }
  }

  override toString(): string {
    return `<Column ${this.name} (${this.dataType})>`;
  }

  override equals(other: Value): boolean {
    return other instanceof Column && other.toString() === this.toString();
  }
}

const stringSize = (column: Column): number => column.sizes.length ?? 256;

const METHODS = methodTable<Column>({
  is_string: method([], (self) => self.isAmong(STRINGS)),
  is_float: method([], (self) => self.isAmong(FLOATS)),
  is_integer: method([], (self) => self.isAmong(INTEGERS)),
  is_numeric: method([], (self) => self.isAmong(DECIMALS)),
  is_number: method([], (self) => self.isAmong([...FLOATS, ...INTEGERS, ...DECIMALS])),
  string_size: method([], stringSize),
  literal: method(['value'], (self, value) => `${toText(value)}::${self.dataType}`),
  can_expand_to: method(
    ['other_column'],
    (self, other) =>
      other instanceof Column &&
      self.isAmong(STRINGS) &&
      other.isAmong(STRINGS) &&
      stringSize(other) > stringSize(self),
  ),
});

function numericType(type: string, precision?: string | number, scale?: string | number): string {
  return precision === undefined || scale === undefined ? type : `${type}(${precision},${scale})`;
}

/** dbt's one portable spelling that the server lacks. */
export function translateType(type: string): string {
  return type.toUpperCase() === 'STRING' ? 'TEXT' : type;
}

const create = defineFunction(
  'Column',
  ['column', 'dtype'],
  (name, type) => new Column(toText(name), translateType(toText(type))),
);

/** `api.Column` */
export const COLUMN_CLASS = namespaceOf(
  'Column',
  {
    create,
    translate_type: defineFunction('translate_type', ['dtype'], (type) => translateType(toText(type))),
    string_type: defineFunction('string_type', ['size'], (size) => `character varying(${toText(size)})`),
    numeric_type: defineFunction('numeric_type', ['dtype', 'precision', 'scale'], (type, precision, scale) =>
      numericType(toText(type), textOrNothing(precision), textOrNothing(scale)),
    ),
  },
  create,
);
