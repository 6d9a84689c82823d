import { fail } from '../errors';

/**
 * What a template computes with: Python's values. `null` is None and an array is a list.
 * A whole `number` is an int, as is a `bigint` beyond the safe range; any other number is a float.
 */
export type Value =
  | null
  | boolean
  | number
  | bigint
  | WholeFloat
  | string
  | Value[]
  | Tuple
  | Dict
  | Undefined
  | HostObject
  | HostFunction;

export type Dict = Map<Value, Value>;
export type Keywords = ReadonlyMap<string, Value>;
export type HostFunction = (args: readonly Value[], kwargs: Keywords) => Value;

export const NO_KEYWORDS: Keywords = new Map();

/** A float such as 2.0, which JavaScript cannot tell from an int. */
export class WholeFloat {
  constructor(readonly value: number) {}

  toString(): string {
    return formatFloat(this.value);
  }

  toJSON(): number {
    return this.value;
  }
}

export function float(value: number): number | WholeFloat {
  return Number.isInteger(value) ? new WholeFloat(value) : value;
}

export function formatFloat(value: number): string {
  if (Number.isNaN(value)) return 'nan';
  if (!Number.isFinite(value)) return value > 0 ? 'inf' : '-inf';
  if (value === 0) return Object.is(value, -0) ? '-0.0' : '0.0';
  const size = Math.abs(value);
  if (size >= 1e16 || size < 1e-4) return value.toExponential().replace(/e([+-])(\d)$/, 'e$10$2');
  return Number.isInteger(value) ? `${value}.0` : String(value);
}

export class Tuple {
  constructor(
    readonly items: readonly Value[],
    /** Names under which the items can also be read. */
    readonly fields: readonly string[] = [],
  ) {}
}

/** A name or attribute that does not exist. It prints as nothing and is false; any other use is an error. */
export class Undefined {
  constructor(
    readonly reason: string,
    /** Whether calling it or looking into it gives another undefined value, and no error. */
    readonly forgiving = false,
  ) {}
}

export function isUndefined(value: Value | undefined): value is Undefined | undefined {
  return value === undefined || value instanceof Undefined;
}

/** An object of the host's. Templates see what these methods return, and never its JavaScript properties. */
export abstract class HostObject {
  abstract readonly typeName: string;
  /** Whether it passes `is mapping`. */
  readonly isMapping: boolean = false;
  /** The members that it has in Python and lacks here, with white space between them. Reading one is an error. */
  readonly unsupported: string = '';

  /** `object.name`, which falls back on `item`. */
  attribute(_name: string): Value | undefined {
    return undefined;
  }

  /** `object[key]`, which falls back on `attribute`. */
  item(_key: Value): Value | undefined {
    return undefined;
  }

  /** What `{{ object }}` prints. */
  toString(): string {
    return `<${this.typeName}>`;
  }

  /** How it prints inside a list or dict. */
  repr(): string {
    return this.toString();
  }

  call?(args: readonly Value[], kwargs: Keywords): Value;
  /** Makes it iterable, gives it a length, and makes it false when empty. */
  items?(): readonly Value[];
  isTruthy?(): boolean;
  equals?(other: Value): boolean;
  /** Below, at or above zero; nothing if the two have no order. */
  compare?(other: Value): number | undefined;
  /** `object OPERATOR other`, or the reverse if `flipped`; nothing if there is no such operation. */
  operate?(operator: string, other: Value, flipped: boolean): Value | undefined;
  /** What `toPlain` gives in its place. */
  toPlain?(): unknown;
}

export function typeName(value: Value): string {
  if (value === null) return 'None';
  if (typeof value === 'string') return 'str';
  if (typeof value === 'boolean') return 'bool';
  if (typeof value === 'function') return 'function';
  if (typeof value === 'bigint' || Number.isInteger(value)) return 'int';
  if (typeof value === 'number' || value instanceof WholeFloat) return 'float';
  if (Array.isArray(value)) return 'list';
  if (value instanceof Map) return 'dict';
  if (value instanceof Tuple) return 'tuple';
  return value instanceof Undefined ? 'undefined' : value.typeName;
}

export function isTruthy(value: Value | undefined): boolean {
  if (typeof value !== 'object' || value === null) return Boolean(value) || Number.isNaN(value);
  if (Array.isArray(value)) return value.length > 0;
  if (value instanceof Map) return value.size > 0;
  if (value instanceof Undefined) return false;
  if (value instanceof Tuple) return value.items.length > 0;
  if (value instanceof WholeFloat) return value.value !== 0;
  return value.isTruthy?.() ?? value.items?.().length !== 0;
}

/** Refuses a value of the wrong type. An undefined one says why it is undefined. */
export function refuse(value: Value, reason: string): never {
  return fail(value instanceof Undefined ? value.reason : reason);
}

export function expectText(value: Value, what: string): string {
  return typeof value === 'string' ? value : refuse(value, `${what} must be text, not ${typeName(value)}`);
}

export function expectInteger(value: Value, what: string): number {
  const isInteger = typeof value === 'boolean' || typeof value === 'bigint' || Number.isInteger(value);
  return isInteger ? Number(value) : refuse(value, `${what} must be an integer, not ${typeName(value)}`);
}
