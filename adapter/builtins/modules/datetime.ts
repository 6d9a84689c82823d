import {
  DATE_TIME_MEMBERS,
  DateTime,
  LOCAL_ZONE,
  UTC,
  defineFunction,
  durationOf,
  expectDateTime,
  expectInteger,
  expectNumeric,
  expectText,
  fail,
  fixedZone,
  namedZone,
  namespaceOf,
  numberOf,
  optionalZone,
  parseIsoDate,
  strptime,
  withArguments,
} from '../../jinja';
import type { DateKind, TimeZone, Value } from '../../jinja';

const MICROS = [86_400e6, 1e6, 1, 1e3, 60e6, 3600e6, 7 * 86_400e6];

/** A moment as templates see it, in UTC. */
export function dateTimeOf(date: Date, zone: TimeZone = UTC): DateTime {
  return DateTime.at(BigInt(date.getTime()) * 1000n, zone);
}

/** As in Python, without a zone it is the local time, and does not say so. */
function inZone(date: Date, given?: Value): DateTime {
  const zone = optionalZone(given);
  return zone ? dateTimeOf(date, zone) : dateTimeOf(date, LOCAL_ZONE).as('datetime');
}

function fromIso(value: Value): DateTime {
  const text = expectText(value, 'the date');
  return parseIsoDate(text) ?? fail(`'${text}' is not a date in ISO form, like 2024-01-31`);
}

function classOf(kind: DateKind, members: Record<string, Value>): Value {
  return namespaceOf(`${kind} class`, members, {
    call: (args, kwargs) => withArguments(kind, undefined, args, kwargs),
    unsupported: DATE_TIME_MEMBERS,
  });
}

const dateTimeClass = classOf('datetime', {
  now: defineFunction('now', ['tz?'], (zone) => inZone(new Date(), zone)),
  today: () => inZone(new Date()),
  utcnow: () => dateTimeOf(new Date()).as('datetime'),
  fromtimestamp: defineFunction('fromtimestamp', ['timestamp', 'tz?'], (seconds, zone) =>
    inZone(new Date(numberOf(expectNumeric(seconds, 'the timestamp')) * 1000), zone),
  ),
  fromisoformat: defineFunction('fromisoformat', ['text'], (text) => {
    const value = fromIso(text);
    return value.as('datetime', value.zone);
  }),
  strptime: defineFunction('strptime', ['text', 'format'], (value, layout) => {
    const [text, format] = [expectText(value, 'the date'), expectText(layout, 'the format')];
    return strptime(text, format) ?? fail(`'${text}' does not match the format '${format}'`);
  }),
  strftime: defineFunction('strftime', ['value', 'format'], (value, format) =>
    expectDateTime(value).format(expectText(format, 'the format')),
  ),
  combine: defineFunction('combine', ['date', 'time'], (date, time) => {
    const { year, month, day } = expectDateTime(date).fields;
    const { fields, zone } = expectDateTime(time);
    return DateTime.of('datetime', { ...fields, year, month, day }, zone);
  }),
});

const timedelta = defineFunction(
  'timedelta',
  ['days?', 'seconds?', 'microseconds?', 'milliseconds?', 'minutes?', 'hours?', 'weeks?'],
  (...amounts) =>
    durationOf(
      MICROS.reduce(
        (sum, unit, index) => sum + unit * numberOf(expectNumeric(amounts[index] ?? 0, 'each amount')),
        0,
      ),
    ),
);

export const DATETIME = namespaceOf(
  'datetime module',
  {
    datetime: dateTimeClass,
    date: classOf('date', {
      today: () => inZone(new Date()).as('date'),
      fromisoformat: defineFunction('fromisoformat', ['text'], (text) => fromIso(text).as('date')),
    }),
    time: classOf('time', {}),
    timedelta: namespaceOf(
      'timedelta class',
      {},
      { call: timedelta, unsupported: 'days max microseconds min resolution seconds total_seconds' },
    ),
  },
  { unsupported: 'tzinfo' },
);

export const PYTZ = namespaceOf(
  'pytz module',
  {
    utc: UTC,
    UTC,
    timezone: defineFunction('timezone', ['zone'], (name) => namedZone(expectText(name, 'the time zone'))),
    FixedOffset: defineFunction('FixedOffset', ['offset'], (minutes) =>
      fixedZone(expectInteger(minutes, 'the offset')),
    ),
  },
  {
    unsupported: `AmbiguousTimeError BaseTzInfo InvalidTimeError NonExistentTimeError UnknownTimeZoneError
      all_timezones all_timezones_set common_timezones common_timezones_set country_names country_timezones`,
  },
);
