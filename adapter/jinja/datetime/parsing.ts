import { fail } from '../errors';
import { DateTime } from './date-time';
import { MONTHS } from './strftime';
import { fixedZone, parseOffset } from './time-zone';

const OFFSET = String.raw`Z|[+-]\d\d?(?::?\d\d)?`;
const ISO = new RegExp(
  String.raw`^(?<Y>\d{4})-(?<m>\d\d?)-(?<d>\d\d?)` +
    String.raw`(?:(?:[Tt]|[ \t]+)(?<H>\d\d?):(?<M>\d\d)(?::(?<S>\d\d)(?:\.(?<f>\d*))?)?[ \t]*(?<z>${OFFSET})?)?$`,
);
const PATTERNS = new Map(
  Object.entries({ Y: '\\d{4}', y: '\\d\\d', f: '\\d{1,6}', z: OFFSET, p: '[AP]M' }).concat(
    Array.from('mdHIMS', (letter) => [letter, '\\d\\d?']),
    Array.from('aAbBZ', (letter) => [letter, '[a-z]+']),
  ),
);

/** What each `strftime` directive matched. */
type Parts = Partial<Record<string, string>>;

/** A date, or a date and a time, in ISO 8601's extended form; nothing if the text is neither. */
export function parseIsoDate(text: string): DateTime | undefined {
  const parts: Parts | undefined = ISO.exec(text)?.groups;
  return parts && assemble(parts.H === undefined ? 'date' : 'datetime', parts);
}

/** Python's `strptime`; nothing if the text does not match. */
export function strptime(text: string, format: string): DateTime | undefined {
  const letters: string[] = [];
  const pattern = format.replace(/%(.)|\s+|\W/g, (whole, letter?: string) => {
    if (letter === undefined || letter === '%') return whole.trim() ? `\\${whole.charAt(0)}` : '\\s+';
    letters.push(letter);
    return `(${PATTERNS.get(letter) ?? fail(`strptime does not support %${letter}`)})`;
  });
  const match = new RegExp(`^${pattern}$`, 'i').exec(text);
  return match
    ? assemble('datetime', Object.fromEntries(letters.map((letter, index) => [letter, match[index + 1]])))
    : undefined;
}

function assemble(kind: 'date' | 'datetime', parts: Parts): DateTime | undefined {
  const monthName = (parts.B ?? parts.b)?.toLowerCase();
  const isNamed = (name: string): boolean => (parts.B ? name : name.slice(0, 3)).toLowerCase() === monthName;
  const fields = {
    year: parts.y ? Number(parts.y) + (Number(parts.y) < 69 ? 2000 : 1900) : Number(parts.Y ?? 1900),
    month: monthName ? MONTHS.findIndex(isNamed) + 1 : Number(parts.m ?? 1),
    day: Number(parts.d ?? 1),
    hour: parts.I
      ? (Number(parts.I) % 12) + (parts.p?.toUpperCase() === 'PM' ? 12 : 0)
      : Number(parts.H ?? 0),
    minute: Number(parts.M ?? 0),
    second: Number(parts.S ?? 0),
    microsecond: Number((parts.f ?? '').padEnd(6, '0').slice(0, 6)),
  };
  return DateTime.tryOf(kind, fields, parts.z ? fixedZone(parseOffset(parts.z)) : undefined);
}
