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

  constructor(
    readonly name: string,
    readonly offsetAt: (epochMillis: number) => Offset,
  ) {
    super();
  }

  override attribute(name: string): Value | undefined {
    if (name === 'localize')
      return defineFunction(name, ['dt'], (value) => expectDateTime(value).as('datetime', this));
    return name === 'zone' ? this.name : undefined;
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

/** A zone of the IANA database, such as `Europe/Berlin`. */
export function namedZone(timeZone: string): TimeZone {
  spend(500);
  const namer = (timeZoneName: 'short' | 'longOffset'): ((millis: number) => string) => {
    const format = new Intl.DateTimeFormat('en-US', { timeZone, timeZoneName });
    return (millis) => format.formatToParts(millis).find(({ type }) => type === 'timeZoneName')?.value ?? '';
  };
  try {
    const [short, long] = [namer('short'), namer('longOffset')];
    return new TimeZone(timeZone, (millis) => ({ minutes: parseOffset(long(millis)), name: short(millis) }));
  } catch {
    return fail(`there is no time zone named '${timeZone}'`);
  }
}
