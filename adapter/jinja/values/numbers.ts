import { fail } from '../errors';
import { LIMITS, spend } from '../limits';
import { WholeFloat, float, refuse, typeName } from './value';
import type { Value } from './value';

export type Numeric = boolean | number | bigint | WholeFloat;
export type ArithmeticOperator = '+' | '-' | '*' | '/' | '//' | '%' | '**';

export function isNumeric(value: Value): value is Numeric {
  const type = typeof value;
  return type === 'number' || type === 'boolean' || type === 'bigint' || value instanceof WholeFloat;
}

export function isFloat(value: Value): value is number | WholeFloat {
  return value instanceof WholeFloat || (typeof value === 'number' && !Number.isInteger(value));
}

export function numberOf(value: Numeric): number {
  return value instanceof WholeFloat ? value.value : Number(value);
}

export function expectNumeric(value: Value, what: string): Numeric {
  return isNumeric(value) ? value : refuse(value, `${what} must be a number, not ${typeName(value)}`);
}

const INTEGER_BOUND = 10n ** BigInt(LIMITS.integerDigits);
const tooLarge = (): never => fail(`an integer has more than ${LIMITS.integerDigits} digits`);

/** An int in its usual form: a number wherever that is exact. */
export function integer(value: bigint): number | bigint {
  if (value >= INTEGER_BOUND || value <= -INTEGER_BOUND) tooLarge();
  return Number.isSafeInteger(Number(value)) ? Number(value) : value;
}

/** The int that is left without the fraction. */
export function truncate(value: Numeric): number | bigint {
  if (typeof value === 'bigint') return value;
  const number = numberOf(value);
  if (!Number.isFinite(number)) fail('an infinite or undefined number cannot become an integer');
  return integer(BigInt(Math.trunc(number)));
}

export function arithmetic(operator: ArithmeticOperator, left: Numeric, right: Numeric): Value {
  const [a, b] = [numberOf(left), numberOf(right)];
  const divides = operator === '/' || operator === '//' || operator === '%';
  if ((divides && b === 0) || (operator === '**' && a === 0 && b < 0)) fail('division by zero');
  const result = calculate(operator, a, b);
  if (isFloat(left) || isFloat(right) || operator === '/' || (operator === '**' && b < 0))
    return float(result);
  // Adding zero turns -0, which no int is, into 0.
  if (Number.isSafeInteger(result) && typeof left !== 'bigint' && typeof right !== 'bigint')
    return result + 0;
  spend(20);
  return integer(calculateExactly(operator, BigInt(truncate(left)), BigInt(truncate(right))));
}

function calculate(operator: ArithmeticOperator, a: number, b: number): number {
  switch (operator) {
    case '+':
      return a + b;
    case '-':
      return a - b;
    case '*':
      return a * b;
    case '/':
      return a / b;
    case '//':
      return Math.round((a - calculate('%', a, b)) / b);
    case '%':
      return a % b === 0 ? 0 * b : (a % b) + (a < 0 === b < 0 ? 0 : b);
    case '**':
      return a ** b;
  }
}

function calculateExactly(operator: Exclude<ArithmeticOperator, '/'>, a: bigint, b: bigint): bigint {
  switch (operator) {
    case '+':
      return a + b;
    case '-':
      return a - b;
    case '*':
      return a * b;
    case '//':
      return (a - calculateExactly('%', a, b)) / b;
    case '%':
      return ((a % b) + b) % b;
    case '**':
      return Math.log10(Math.abs(Number(a))) * Number(b) > LIMITS.integerDigits ? tooLarge() : a ** b;
  }
}

/** `toFixed` of a number that is not negative, with a tie going to the even digit as in Python. */
export function fixed(size: number, digits: number): string {
  if (digits > 100) fail('a number can be shown with at most 100 decimals');
  if (size >= 1e21) return `${BigInt(size)}${(0).toFixed(digits).slice(1)}`;
  const exact = size.toFixed(100);
  const end = exact.indexOf('.') + 1 + digits;
  const kept = exact.slice(0, end).replace(/\.$/, '');
  return /^50*$/.test(exact.slice(end)) && /[02468]$/.test(kept) ? kept : size.toFixed(digits);
}

/** Python's `round(value, digits)`. */
export function roundTo(value: number, digits: number): number {
  if (!Number.isFinite(value) || digits > 100) return value;
  const scale = 10 ** Math.max(0, Math.min(-digits, 308));
  return Math.sign(value) * Number(fixed(Math.abs(value) / scale, Math.max(digits, 0))) * scale;
}

const RADIX_PREFIXES = new Map([
  [2, '0b'],
  [8, '0o'],
  [16, '0x'],
]);

/** Python's `int(text, base)`; nothing if the text is not one. */
export function parseInteger(text: string, base = 10): number | bigint | undefined {
  const match = /^([+-]?)([\da-z]+(?:_[\da-z]+)*)$/.exec(text.trim().toLowerCase());
  if (!match || text.length > LIMITS.integerDigits) return undefined;
  const digits = (match[2] ?? '').replaceAll('_', '');
  const prefix = RADIX_PREFIXES.get(base);
  let total = 0n;
  for (const character of prefix && digits.startsWith(prefix) ? digits.slice(2) : digits) {
    const digit = parseInt(character, base);
    if (Number.isNaN(digit)) return undefined;
    total = total * BigInt(base) + BigInt(digit);
  }
  return integer(match[1] === '-' ? -total : total);
}

/** Python's `float(text)`; nothing if the text is not one. */
export function parseDecimal(text: string): number | undefined {
  const plain = text
    .trim()
    .toLowerCase()
    .replace(/(?<=\d)_(?=\d)/g, '');
  if (/^[+-]?inf(inity)?$/.test(plain)) return plain.startsWith('-') ? -Infinity : Infinity;
  if (/^[+-]?nan$/.test(plain)) return NaN;
  return /^[+-]?(\d+(\.\d*)?|\.\d+)(e[+-]?\d+)?$/.test(plain) ? Number(plain) : undefined;
}
