export const DAY = 86_400_000;

const UNITS: readonly (readonly [RegExp, number])[] = [
  [/^(us|usecs?|microseconds?)$/, 0.001],
  [/^(ms|msecs?|milliseconds?)$/, 1],
  [/^(|s|secs?|seconds?)$/, 1000],
  [/^(m|mins?|minutes?)$/, 60_000],
  [/^(h|hrs?|hours?)$/, 3_600_000],
  [/^(d|days?)$/, DAY],
  [/^(w|weeks?)$/, 7 * DAY],
  [/^(mons?|months?)$/, 30 * DAY],
  [/^(y|yrs?|years?)$/, 360 * DAY],
];

/** The milliseconds of an interval such as `1h 30 minutes` or `01:30:00`, if the text is one. */
export function durationOf(text: string): number | undefined {
  let milliseconds = 0;
  const rest = text
    .toLowerCase()
    .replace(/(-?)(\d+):(\d+):(\d+(?:\.\d+)?)/, '$1$2h $1$3m $1$4s')
    .replace(/(-?)(\d+):(\d+)/, '$1$2h $1$3m')
    .replace(/(-?[\d.]+)\s*([a-z]*)/g, (_, amount: string, unit: string) => {
      milliseconds += Number(amount) * (UNITS.find(([pattern]) => pattern.test(unit))?.[1] ?? NaN);
      return '';
    });
  if (rest.trim() !== '' || text.trim() === '' || Number.isNaN(milliseconds)) return undefined;
  // The server counts whole microseconds.
  return Math.round(milliseconds * 1000) / 1000;
}

/** One spelling for equal intervals: `1h`, `60 minutes` and `01:00:00`. Text that is no interval stays as it is. */
export function canonicalDuration(text: string): string {
  const milliseconds = durationOf(text);
  return milliseconds === undefined ? text : `${milliseconds}ms`;
}
