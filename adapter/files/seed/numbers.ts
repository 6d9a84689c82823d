import type { Column } from './column';

const PLAIN = /^[-+]?(?:\d+(?:\.\d*)?|\.\d+)(?:e[-+]?\d{1,3})?$/i;
const GROUPED = /^[-+]?[1-9]\d{0,2}(?:,\d{3})+(?:\.\d*)?$/;
/** Decimal commas, other group marks, and the ways that accountants write a minus. */
const FOREIGN =
  /^[-+\u2212(]?\d(?:[\d.]*,\d+|\d{0,2}(?:[\s'’]\d{3})+(?:[.,]\d+)?)\)?$|^(?:\u2212[\d.]+|\([\d.,]+\)|[\d.]+-)$/;

/** dbt reads a number through its currency or percent sign. */
const withoutUnit = (text: string): string => text.replace(/^(-?)\p{Sc}\s?|\s?\p{Sc}$|%$/gu, '$1');

/** The cell as a plain number; nothing if it is none, or if its comma could be a decimal one. */
export function readNumber(text: string, delimiter: string): string | undefined {
  const bare = withoutUnit(text);
  if (PLAIN.test(bare)) return bare.replace(/^\+/, '');
  const isClear = delimiter === ',' || /,.*[,.]/.test(bare);
  return GROUPED.test(bare) && isClear ? bare.replace(/^\+|,/g, '') : undefined;
}

export function looksLikeNumber(text: string): boolean {
  return readNumber(text, ',') !== undefined || FOREIGN.test(withoutUnit(text));
}

/** The column's numbers, in one spelling. One that can be read in two ways is refused. */
export function readNumbers(column: Column): (string | null)[] {
  return column.map((text, line) => {
    const number = readNumber(text, column.delimiter);
    if (number === undefined) {
      column.refuse(
        line,
        `'${text}' is not a plain number. Write it like -1234.5, or set the column's type to text in 'column_types'.`,
      );
    }
    return canonical(number);
  });
}

function canonical(number: string): string {
  const [, sign = '', whole = '', fraction = '', exponent = '0'] =
    /^(-?)(\d*)\.?(\d*)(?:e(.+))?$/i.exec(number) ?? [];
  const point = whole.length + Number(exponent);
  const digits = '0'.repeat(Math.max(0, -point)) + (whole + fraction).padEnd(point, '0');
  const before = digits.slice(0, Math.max(0, point)).replace(/^0+/, '') || '0';
  const after = digits.slice(Math.max(0, point)).replace(/0+$/, '');
  return (before === '0' && !after ? '' : sign) + before + (after && `.${after}`);
}

/** dbt says `integer` for all whole numbers, and then fails to load the large ones. */
export function numberType(numbers: readonly (string | null)[]): string {
  const present = numbers.filter((number) => number !== null);
  if (present.some((number) => number.includes('.'))) return 'float8';
  const fit = (bits: number): boolean =>
    present.every((number) => BigInt.asIntN(bits, BigInt(number)) === BigInt(number));
  return fit(32) ? 'integer' : fit(64) ? 'bigint' : 'numeric';
}
