import { quoteIdentifier } from '../../core/sql/quote';
import {
  HostObject,
  boundMethod,
  defineFunction,
  fail,
  fromPlain,
  method,
  methodTable,
  namespaceOf,
  toText,
} from '../jinja';
import type { Value } from '../jinja';
import { textOrNothing } from './relation';

const STRINGS = ['text', 'character varying', 'character', 'varchar'];
const FLOATS = ['real', 'float4', 'float', 'double precision', 'float8', 'double'];
const INTEGERS = ['smallint', 'integer', 'bigint', 'int2', 'int4', 'int8'].concat([
  'smallserial',
  'serial',
  'bigserial',
  'serial2',
  'serial4',
  'serial8',
]);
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
    const isUnlimited = this.isAmong(length === undefined ? ['text', 'character varying'] : ['text']);
    if (this.isAmong(STRINGS) && !isUnlimited) return `character varying(${stringSize(this)})`;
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
      case 'expanded_data_type':
        return this.dataType;
      case 'char_size':
        return this.sizes.length ?? null;
      case 'numeric_precision':
        return this.sizes.precision ?? null;
      case 'numeric_scale':
        return this.sizes.scale ?? null;
      default:
        return boundMethod(METHODS, this, name) ?? COLUMN_CLASS.attribute(name);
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

const sizeOf = (value: Value | undefined): number | undefined =>
  textOrNothing(value) === undefined ? undefined : Number(textOrNothing(value));

const construct = defineFunction(
  'Column',
  ['column', 'dtype', 'char_size?', 'numeric_precision?', 'numeric_scale?'],
  (name, type, length, precision, scale) =>
    new Column(toText(name), toText(type), {
      length: sizeOf(length),
      precision: sizeOf(precision),
      scale: sizeOf(scale),
    }),
);

/** Reads a type with its sizes, such as `varchar(8)` or `numeric(10,2)`. */
function fromDescription(name: Value, written: Value): Column {
  const [, type = '', first, second] =
    /^([^(]+)(?:\(\s*(\d+)\s*(?:,\s*(\d+)\s*)?\)|$)/.exec(toText(written)) ??
    fail(`'${toText(written)}' is not a data type`);
  const sizes = second ? { precision: sizeOf(first), scale: sizeOf(second) } : { length: sizeOf(first) };
  return new Column(toText(name), type, sizes);
}

/** `api.Column` */
export const COLUMN_CLASS: HostObject = namespaceOf(
  'Column class',
  {
    TYPE_LABELS: fromPlain({ STRING: 'TEXT' }),
    create: defineFunction(
      'create',
      ['name', 'label_or_dtype'],
      (name, type) => new Column(toText(name), translateType(toText(type))),
    ),
    from_description: defineFunction('from_description', ['name', 'raw_data_type'], fromDescription),
    translate_type: defineFunction('translate_type', ['dtype'], (type) => translateType(toText(type))),
    string_type: defineFunction('string_type', ['size'], (size) => `character varying(${toText(size)})`),
    numeric_type: defineFunction('numeric_type', ['dtype', 'precision', 'scale'], (type, precision, scale) =>
      numericType(toText(type), textOrNothing(precision), textOrNothing(scale)),
    ),
  },
  {
    call: construct,
    unsupported: `${[...METHODS.keys()].join(' ')} char_size data_type expanded_data_type name numeric_precision numeric_scale quoted`,
  },
);
