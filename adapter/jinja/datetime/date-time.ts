import { fail } from '../errors';
import { spend } from '../limits';
import { boundMethod, method, methodTable } from '../values/functions';
import { HostObject, Tuple, expectInteger, expectText, float, refuse } from '../values/value';
import type { Value } from '../values/value';
import { DAY, Duration, SECOND, floorTo, padded } from './duration';
import { isoCalendar, strftime } from './strftime';
import { LOCAL_ZONE, TimeZone, formatOffset } from './time-zone';
import type { Offset } from './time-zone';

export const DATE_FIELDS = ['year', 'month', 'day'] as const;
export const TIME_FIELDS = ['hour', 'minute', 'second', 'microsecond'] as const;
const ALL_FIELDS = [...DATE_FIELDS, ...TIME_FIELDS];

export type DateKind = 'date' | 'time' | 'datetime';
export type Fields = Readonly<Record<(typeof ALL_FIELDS)[number], number>>;

const NO_DATE = { year: 1900, month: 1, day: 1 };
const MIDNIGHT = { hour: 0, minute: 0, second: 0, microsecond: 0 };
const MINUTE = 60n * SECOND;

/** Of Python's `datetime`, whose class and values have the same members. Those that one of ours lacks are refused. */
export const DATE_TIME_MEMBERS = `astimezone combine ctime date day dst fold fromisocalendar fromisoformat fromordinal
  fromtimestamp hour isocalendar isoformat isoweekday max microsecond min minute month now replace resolution second
  strftime strptime time timestamp timetuple timetz today toordinal tzinfo tzname utcfromtimestamp utcnow utcoffset
  utctimetuple weekday year`;

/** A date has no hour in Python either, and templates tell the kinds apart by that. */
const without = (fields: readonly string[]): string =>
  DATE_TIME_MEMBERS.replace(/\w+/g, (name) => (fields.includes(name) ? '' : name));
const UNSUPPORTED = { datetime: DATE_TIME_MEMBERS, date: without(TIME_FIELDS), time: without(DATE_FIELDS) };

/** Python's `date`, `time` and `datetime`. */
export class DateTime extends HostObject {
  override readonly unsupported: string;
  /** Its UTC fields are this value's. */
  readonly calendar: Date;
  readonly fields: Fields;

  private constructor(
    readonly typeName: DateKind,
    /** Microseconds from 1970 to what the wall clock shows. */
    private readonly wall: bigint,
    readonly zone?: TimeZone,
    readonly offset?: Offset,
  ) {
    super();
    spend(zone ? 50 : 10);
    this.unsupported = UNSUPPORTED[typeName];
    const whole = floorTo(wall, SECOND);
    const date = (this.calendar = new Date(Number(whole / 1000n)));
    this.fields = {
      year: date.getUTCFullYear(),
      month: date.getUTCMonth() + 1,
      day: date.getUTCDate(),
      hour: date.getUTCHours(),
      minute: date.getUTCMinutes(),
      second: date.getUTCSeconds(),
      microsecond: Number(wall - whole),
    };
  }

  /** Nothing if the calendar has no such day or time. */
  static tryOf(kind: DateKind, given: Partial<Fields>, zone?: TimeZone): DateTime | undefined {
    const fields = {
      ...NO_DATE,
      ...MIDNIGHT,
      ...given,
      ...{ date: MIDNIGHT, time: NO_DATE, datetime: {} }[kind],
    };
    const date = new Date(0);
    date.setUTCFullYear(fields.year, fields.month - 1, fields.day);
    const millis = date.setUTCHours(fields.hour, fields.minute, fields.second);
    if (Number.isNaN(millis) || fields.year < 1 || fields.year > 9999) return undefined;
    const offset = zone?.offsetAt(millis - zone.offsetAt(millis).minutes * 60_000);
    const made = new DateTime(kind, BigInt(millis) * 1000n + BigInt(fields.microsecond), zone, offset);
    return ALL_FIELDS.every((field) => made.fields[field] === fields[field]) ? made : undefined;
  }

  static of(kind: DateKind, fields: Partial<Fields>, zone?: TimeZone): DateTime {
    return (
      DateTime.tryOf(kind, fields, zone) ??
      fail(`there is no such ${kind}: ${Object.values(fields).join(', ')}`)
    );
  }

  /** What the clocks of a zone show, so many microseconds after 1970 began in UTC. */
  static at(epochMicros: bigint, zone: TimeZone): DateTime {
    const offset = zone.offsetAt(Number(epochMicros / 1000n));
    return new DateTime('datetime', epochMicros + BigInt(offset.minutes) * MINUTE, zone, offset);
  }

  get epochMicros(): bigint {
    return this.offset
      ? this.wall - BigInt(this.offset.minutes) * MINUTE
      : this.as('datetime', LOCAL_ZONE).epochMicros;
  }

  /** The same fields, as another kind or in another zone. */
  as(kind: DateKind, zone?: TimeZone): DateTime {
    return DateTime.of(kind, this.fields, zone);
  }

  /** The same fields in a zone, with this offset whether or not the zone has it then. */
  attach(zone: TimeZone | undefined, offset: Offset | undefined): DateTime {
    return new DateTime(this.typeName, this.wall, zone, offset);
  }

  format(layout: string): string {
    return strftime(this, layout);
  }

  isoFormat(separator: string, timespec = 'auto'): string {
    const { year, month, day, hour, minute, second, microsecond } = this.fields;
    const date = `${padded(year, 4)}-${padded(month)}-${padded(day)}`;
    if (this.typeName === 'date') return date;
    const lengths = {
      auto: microsecond ? 15 : 8,
      hours: 2,
      minutes: 5,
      seconds: 8,
      milliseconds: 12,
      microseconds: 15,
    };
    const length = new Map(Object.entries(lengths)).get(timespec) ?? fail(`unknown timespec '${timespec}'`);
    const clock = `${padded(hour)}:${padded(minute)}:${padded(second)}.${padded(microsecond, 6)}`.slice(
      0,
      length,
    );
    return (
      (this.typeName === 'time' ? '' : date + separator) +
      clock +
      (this.offset ? formatOffset(this.offset.minutes) : '')
    );
  }

  override toString(): string {
    return this.isoFormat(' ');
  }

  toJSON(): string {
    return this.isoFormat('T');
  }

  override repr(): string {
    const shown = fieldsOf(this.typeName).map((field) => this.fields[field]);
    while (shown.at(-1) === 0 && shown.length > fieldsOf(this.typeName).length - 2) shown.pop();
    return `datetime.${this.typeName}(${shown.join(', ')}${this.zone ? `, tzinfo=<${this.zone.name}>` : ''})`;
  }

  override attribute(name: string): Value | undefined {
    const field = fieldsOf(this.typeName).find((candidate) => candidate === name);
    if (field) return this.fields[field];
    if (name !== 'tzinfo') return boundMethod(METHODS, this, name);
    return this.zone ? new TimeZone(this.zone.name, this.zone.offsetAt, this.offset) : null;
  }

  override equals(other: Value): boolean {
    return this.compare(other) === 0;
  }

  override compare(other: Value): number | undefined {
    const distance = this.since(other);
    return distance && Number(distance.micros);
  }

  override operate(operator: string, other: Value, flipped: boolean): Value | undefined {
    if (operator !== '+' && (operator !== '-' || flipped)) return undefined;
    if (!(other instanceof Duration)) return operator === '-' ? this.since(other) : undefined;
    const span = this.typeName === 'date' ? floorTo(other.micros, DAY) : other.micros;
    const moved = new DateTime(
      this.typeName,
      this.wall + (operator === '+' ? span : -span),
      this.zone,
      this.offset,
    );
    return moved.fields.year >= 1 && moved.fields.year <= 9999 ? moved : fail('the date is out of range');
  }

  private since(other: Value): Duration | undefined {
    if (!(other instanceof DateTime) || other.typeName !== this.typeName || !other.zone !== !this.zone)
      return undefined;
    return new Duration(this.zone ? this.epochMicros - other.epochMicros : this.wall - other.wall);
  }
}

export function fieldsOf(kind: DateKind): readonly (keyof Fields)[] {
  return { date: DATE_FIELDS, time: TIME_FIELDS, datetime: ALL_FIELDS }[kind];
}

export function expectDateTime(value: Value): DateTime {
  return value instanceof DateTime ? value : refuse(value, 'expected a date or a time');
}

export function optionalZone(value: Value | undefined): TimeZone | undefined {
  if (value === undefined || value === null) return undefined;
  return value instanceof TimeZone ? value : refuse(value, 'expected a time zone');
}

/** `base` with the fields that a call such as `date(2024, month=1, day=31)` gives. */
export function withArguments(
  kind: DateKind,
  base: DateTime | undefined,
  args: readonly Value[],
  kwargs: ReadonlyMap<string, Value>,
): DateTime {
  const names: readonly string[] = kind === 'date' ? DATE_FIELDS : [...fieldsOf(kind), 'tzinfo'];
  const given = new Map([
    ...args.map((value, index) => [names[index] ?? `#${index + 1}`, value] as const),
    ...kwargs,
  ]);
  for (const name of given.keys()) if (!names.includes(name)) fail(`a ${kind} has no argument '${name}'`);
  if (!base && kind !== 'time' && !DATE_FIELDS.every((name) => given.has(name)))
    fail(`a ${kind} needs a year, a month and a day`);
  const zone = given.has('tzinfo') ? optionalZone(given.get('tzinfo')) : base?.zone;
  const offset = given.delete('tzinfo') ? zone?.attached : base?.offset;
  const fields = Object.fromEntries(
    [...given].map(([name, value]) => [name, expectInteger(value, `the ${name}`)]),
  );
  return DateTime.of(kind, { ...base?.fields, ...fields }).attach(zone, offset);
}

const METHODS = methodTable<DateTime>({
  strftime: method(['format'], (self, format) => self.format(expectText(format, 'the format'))),
  isoformat: method(['sep?', 'timespec?'], (self, separator = 'T', timespec = 'auto') =>
    self.isoFormat(expectText(separator, 'the separator'), expectText(timespec, 'the timespec')),
  ),
  date: method([], (self) => self.as('date')),
  time: method([], (self) => self.as('time')),
  replace: (self, args, kwargs) => withArguments(self.typeName, self, args, kwargs),
  astimezone: method(['tz?'], (self, zone) =>
    DateTime.at(self.epochMicros, optionalZone(zone) ?? LOCAL_ZONE),
  ),
  timestamp: method([], (self) => float(Number(self.epochMicros) / 1e6)),
  utcoffset: method([], ({ offset }) => (offset ? new Duration(BigInt(offset.minutes) * MINUTE) : null)),
  tzname: method([], ({ offset }) => offset?.name ?? null),
  toordinal: method([], (self) => Math.floor(self.calendar.getTime() / 86_400_000) + 719_163),
  weekday: method([], (self) => isoCalendar(self.calendar).weekday - 1),
  isoweekday: method([], (self) => isoCalendar(self.calendar).weekday),
  isocalendar: method([], (self) => {
    const parts = isoCalendar(self.calendar);
    return new Tuple(Object.values(parts), Object.keys(parts));
  }),
});
