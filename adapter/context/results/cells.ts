import { DateTime, HostObject, float, integer, isNumeric, parseIsoDate } from '../../jinja';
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
};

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
