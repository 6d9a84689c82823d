import { fail } from '../errors';
import { arithmetic, integer, isNumeric, numberOf } from '../values/numbers';
import { HostObject, float } from '../values/value';
import type { Value } from '../values/value';

export const SECOND = 1_000_000n;
export const DAY = 86_400n * SECOND;

export const floorTo = (micros: bigint, unit: bigint): bigint => micros - (((micros % unit) + unit) % unit);
export const padded = (value: number | bigint, width = 2): string => String(value).padStart(width, '0');

/** Python's `timedelta`. */
export class Duration extends HostObject {
  readonly typeName = 'timedelta';
  override readonly unsupported = 'max min resolution';

  constructor(readonly micros: bigint) {
    super();
  }

  private get parts(): { days: number; seconds: number; microseconds: number } {
    const rest = this.micros - floorTo(this.micros, DAY);
    return {
      days: Number((this.micros - rest) / DAY),
      seconds: Number(rest / SECOND),
      microseconds: Number(rest % SECOND),
    };
  }

  override attribute(name: string): Value | undefined {
    if (name === 'total_seconds') return () => float(Number(this.micros) / 1e6);
    return name === 'days' || name === 'seconds' || name === 'microseconds' ? this.parts[name] : undefined;
  }

  override toString(): string {
    const { days, seconds, microseconds } = this.parts;
    const clock = `${Math.floor(seconds / 3600)}:${padded(Math.floor(seconds / 60) % 60)}:${padded(seconds % 60)}`;
    const whole = days === 0 ? clock : `${days} ${Math.abs(days) === 1 ? 'day' : 'days'}, ${clock}`;
    return microseconds === 0 ? whole : `${whole}.${padded(microseconds, 6)}`;
  }

  override isTruthy(): boolean {
    return this.micros !== 0n;
  }

  override equals(other: Value): boolean {
    return this.compare(other) === 0;
  }

  override compare(other: Value): number | undefined {
    return other instanceof Duration ? Number(this.micros - other.micros) : undefined;
  }

  override operate(operator: string, other: Value, flipped: boolean): Value | undefined {
    if (other instanceof Duration) {
      if (operator === '/' || operator === '//')
        return arithmetic(operator, integer(this.micros), integer(other.micros));
      if (operator === '+' || operator === '-')
        return new Duration(this.micros + (operator === '+' ? other.micros : -other.micros));
    }
    if (!isNumeric(other)) return undefined;
    if (operator === '*') return durationOf(Number(this.micros) * numberOf(other));
    return operator === '/' && !flipped ? durationOf(Number(this.micros) / numberOf(other)) : undefined;
  }
}

export function durationOf(micros: number): Duration {
  return Number.isFinite(micros)
    ? new Duration(BigInt(Math.round(micros)))
    : fail('the time span is out of range');
}
