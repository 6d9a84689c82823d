import type { Option, OptionValue } from '../../core/sql';

export function optionValue(options: readonly Option[], name: string): OptionValue | undefined {
  return options.find((option) => option.name === name)?.value;
}

export function textOf(value: OptionValue | undefined): string | undefined {
  switch (value?.type) {
    case 'string':
    case 'number':
      return value.value;
    case 'name':
      return value.parts.join('.');
    case 'broker':
      return value.address;
    default:
      return undefined;
  }
}

export function optionText(options: readonly Option[], name: string): string | undefined {
  return textOf(optionValue(options, name));
}

export function optionNumber(options: readonly Option[], name: string): number | undefined {
  const text = optionText(options, name);
  return text === undefined ? undefined : Number(text);
}

export function optionList(options: readonly Option[], name: string): string[] {
  const value = optionValue(options, name);
  return (value?.type === 'list' ? value.values : [value]).flatMap((item) => textOf(item) ?? []);
}

const UNITS: readonly (readonly [RegExp, number])[] = [
  [/^(us|usecs?|microseconds?)$/, 0.001],
  [/^(ms|msecs?|milliseconds?)$/, 1],
  [/^(|s|secs?|seconds?)$/, 1000],
  [/^(m|mins?|minutes?)$/, 60_000],
  [/^(h|hrs?|hours?)$/, 3_600_000],
  [/^(d|days?)$/, 86_400_000],
];

/** An interval such as `1m 30s` or `00:01:30`. NaN when it is none. */
export function millisecondsOf(interval: string): number {
  const spelledOut = interval.toLowerCase().replace(/(\d+):(\d+)(?::([\d.]+))?/, '$1h $2m 0$3s');
  const terms = [...spelledOut.matchAll(/(-?[\d.]+)\s*([a-z]*)/g)].map(
    ([, amount, unit = '']) => Number(amount) * (UNITS.find(([names]) => names.test(unit))?.[1] ?? NaN),
  );
  return terms.length === 0 ? NaN : terms.reduce((sum, term) => sum + term);
}
