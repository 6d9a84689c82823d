import { spend } from '../limits';
import type { DateTime } from './date-time';
import { padded } from './duration';
import { formatOffset } from './time-zone';

export const MONTHS =
  'January February March April May June July August September October November December'.split(' ');
const WEEKDAYS = 'Sunday Monday Tuesday Wednesday Thursday Friday Saturday'.split(' ');
const DAY_MILLIS = 86_400_000;

function dayOfYear(date: Date): number {
  return Math.round((date.getTime() - new Date(date).setUTCMonth(0, 1)) / DAY_MILLIS) + 1;
}

/** An ISO week belongs to the year of its Thursday. */
export function isoCalendar(date: Date): { year: number; week: number; weekday: number } {
  const weekday = date.getUTCDay() || 7;
  const thursday = new Date(date.getTime() + (4 - weekday) * DAY_MILLIS);
  return { year: thursday.getUTCFullYear(), week: Math.ceil(dayOfYear(thursday) / 7), weekday };
}

/** C's `strftime`, in English. An unknown directive stays as it is. */
export function strftime(value: DateTime, format: string): string {
  return format.replace(/%(-?)(.)/g, (whole, unpadded: string, letter: string) => {
    spend(20);
    const text = directive(value, letter) ?? whole;
    return unpadded ? text.replace(/^[0 ]+(?=.)/, '') : text;
  });
}

function directive(value: DateTime, letter: string): string | undefined {
  const { fields, calendar, offset } = value;
  const iso = isoCalendar(calendar);
  const weekSince = (daysIntoWeek: number): string =>
    padded(Math.floor((dayOfYear(calendar) + 6 - daysIntoWeek) / 7));
  const texts: Record<string, () => string | undefined> = {
    Y: () => String(fields.year),
    y: () => padded(fields.year % 100),
    m: () => padded(fields.month),
    B: () => MONTHS[fields.month - 1],
    b: () => MONTHS[fields.month - 1]?.slice(0, 3),
    d: () => padded(fields.day),
    e: () => String(fields.day).padStart(2),
    j: () => padded(dayOfYear(calendar), 3),
    A: () => WEEKDAYS[calendar.getUTCDay()],
    a: () => WEEKDAYS[calendar.getUTCDay()]?.slice(0, 3),
    w: () => String(calendar.getUTCDay()),
    u: () => String(iso.weekday),
    G: () => String(iso.year),
    V: () => padded(iso.week),
    U: () => weekSince(calendar.getUTCDay()),
    W: () => weekSince(iso.weekday - 1),
    H: () => padded(fields.hour),
    I: () => padded(fields.hour % 12 || 12),
    p: () => (fields.hour < 12 ? 'AM' : 'PM'),
    M: () => padded(fields.minute),
    S: () => padded(fields.second),
    f: () => padded(fields.microsecond, 6),
    s: () => String(value.epochMicros / 1_000_000n),
    z: () => (offset ? formatOffset(offset.minutes, '') : ''),
    Z: () => offset?.name ?? '',
    F: () => strftime(value, '%Y-%m-%d'),
    D: () => strftime(value, '%m/%d/%y'),
    x: () => strftime(value, '%D'),
    T: () => strftime(value, '%H:%M:%S'),
    X: () => strftime(value, '%T'),
    c: () => strftime(value, '%a %b %e %T %Y'),
    '%': () => '%',
  };
  return texts[letter]?.();
}
