import { types } from 'pg';
import { fromJson } from '../../builtins';
import {
  DateTime,
  HostObject,
  WholeFloat,
  float,
  fromPlain,
  integer,
  isNumeric,
  parseIsoDate,
  toJson,
} from '../../jinja';
import type { Value } from '../../jinja';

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
  jsonb: 3802,
};

/** Arrays of booleans, integers and text. */
const ARRAYS = [1000, 1005, 1007, 1009, 1015];

const parserOf = types.getTypeParser as (oid: number) => (text: string) => unknown;

/** A number that computes as a float, and prints with every digit that the server sent. */
class Decimal extends WholeFloat {
  constructor(private readonly digits: string) {
    super(Number(digits));
  }

  override toString(): string {
    return this.digits;
  }
}

/** What the server sent as text, as the value that a template sees. */
export function valueOf(cell: string | null, oid: number | undefined): Value {
  if (cell === null) return null;
  switch (oid) {
    case OIDS.boolean:
      return cell === 't';
    case OIDS.bigint:
    case OIDS.smallint:
    case OIDS.integer:
    case OIDS.numeric:
      return /^-?\d+$/.test(cell) ? integer(BigInt(cell)) : new Decimal(cell);
    case OIDS.real:
    case OIDS.double:
      return float(Number(cell));
    case OIDS.date:
    case OIDS.timestamp:
    case OIDS.timestamptz:
      return parseIsoDate(cell) ?? cell;
    // dbt gives these as the JSON that Python would write.
    case OIDS.jsonb: {
      const value = fromJson(cell);
      return value instanceof Map || Array.isArray(value) ? toJson(value) : value;
    }
    default:
      return oid !== undefined && ARRAYS.includes(oid) ? toJson(fromPlain(parserOf(oid)(cell))) : cell;
  }
}

/** The type of a result's column. As in dbt, it follows from the values, and a column of NULLs holds integers. */
export class DataType extends HostObject {
  override readonly unsupported = 'cast cast_nulls csvify jsonify null_values test';
  readonly typeName: string;

  constructor(cells: readonly Value[]) {
    super();
    const known = cells.filter((cell) => cell !== null);
    const [first] = known;
    if (typeof first === 'boolean') this.typeName = 'Boolean';
    else if (known.every((cell) => typeof cell === 'bigint' || Number.isInteger(cell)))
      this.typeName = 'Integer';
    else if (known.every(isNumeric)) this.typeName = 'Number';
    else if (first instanceof DateTime) this.typeName = first.typeName === 'date' ? 'Date' : 'DateTime';
    else this.typeName = 'Text';
  }
}
