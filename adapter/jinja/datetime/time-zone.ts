import { fail } from '../errors';
import { spend } from '../limits';
import { defineFunction } from '../values/functions';
import { HostObject } from '../values/value';
import type { Value } from '../values/value';
import { expectDateTime } from './date-time';
import { padded } from './duration';

/** A zone as it stands at one moment. */
export interface Offset {
  readonly minutes: number;
  readonly name: string;
}

export function formatOffset(minutes: number, separator = ':'): string {
  const size = Math.abs(minutes);
  return `${minutes < 0 ? '-' : '+'}${padded(Math.floor(size / 60))}${separator}${padded(size % 60)}`;
}

/** Minutes east of UTC, from text that ends in `Z`, `+2`, `-0530` or `+05:30`. */
export function parseOffset(text: string): number {
  const [, sign = '', hours = '0', minutes = '0'] = /([+-])(\d\d?)(?::?(\d\d))?(?::\d\d)?$/.exec(text) ?? [];
  return (sign === '-' ? -1 : 1) * (Number(hours) * 60 + Number(minutes));
}

export class TimeZone extends HostObject {
  readonly typeName = 'tzinfo';
  override readonly unsupported = 'dst fromutc normalize tzname utcoffset';

  constructor(
    readonly name: string,
    readonly offsetAt: (epochMillis: number) => Offset,
    /** The offset that a value gets when it is given this zone as `tzinfo`, whatever its date. */
    readonly attached: Offset = offsetAt(0),
  ) {
    super();
  }

  override attribute(name: string): Value | undefined {
    if (name === 'localize')
      return defineFunction(name, ['dt'], (value) => expectDateTime(value).as('datetime', this));
    return name === 'zone' ? this.name : undefined;
  }

  override equals(other: Value): boolean {
    return other instanceof TimeZone && other.name === this.name;
  }

  override toString(): string {
    return this.name;
  }
}

export function fixedZone(minutes: number): TimeZone {
  const name = minutes === 0 ? 'UTC' : `UTC${formatOffset(minutes)}`;
  return new TimeZone(name, () => ({ minutes, name }));
}

export const UTC = fixedZone(0);

export const LOCAL_ZONE = new TimeZone('local', (millis) => ({
  minutes: -new Date(millis).getTimezoneOffset(),
  name: '',
}));

const BEFORE_TIME_ZONES = Date.UTC(1800, 0);

/** A zone of the IANA database, such as `Europe/Berlin`. */
export function namedZone(timeZone: string): TimeZone {
  spend(500);
  const namer = (timeZoneName: 'short' | 'longOffset'): ((millis: number) => string) => {
    const format = new Intl.DateTimeFormat('en-US', { timeZone, timeZoneName });
    return (millis) => format.formatToParts(millis).find(({ type }) => type === 'timeZoneName')?.value ?? '';
  };
  try {
    const [short, long] = [namer('short'), namer('longOffset')];
    const offsetAt = (millis: number): Offset => ({
      minutes: parseOffset(long(millis)),
      name: short(millis),
    });
    // pytz attaches a zone's earliest offset, its local mean time, rounded to minutes: -07:53 for Los Angeles.
    const [, seconds] = /:\d\d:(\d\d)$/.exec(long(BEFORE_TIME_ZONES)) ?? [];
    const { minutes, name } = offsetAt(BEFORE_TIME_ZONES);
    const earliest = seconds
      ? { minutes: minutes + (Number(seconds) >= 30 ? Math.sign(minutes) : 0), name: 'LMT' }
      : { minutes, name };
    return new TimeZone(timeZone, offsetAt, earliest);
  } catch {
    return fail(`there is no time zone named '${timeZone}'`);
  }
}
