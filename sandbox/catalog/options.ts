import type { Option, OptionValue } from '../../core/sql';
import { DAY, durationOf } from '../../core/sql/duration';
import { fail } from './sql-error';

export function findOption(options: readonly Option[], name: string): Option | undefined {
  return options.find((option) => option.name === name);
}

export function withoutOptions(options: readonly Option[], ...names: string[]): Option[] {
  return options.filter((option) => !names.includes(option.name));
}

export function textOption(name: string, value: string): Option {
  return { name, value: { type: 'string', value } };
}

export function listOption(name: string, values: readonly OptionValue[]): Option {
  return { name, value: { type: 'list', values } };
}

export function valueText(value: OptionValue | undefined): string | undefined {
  switch (value?.type) {
    case 'string':
    case 'number':
      return value.value;
    case 'name':
    case 'item':
      return value.parts.join('.');
    case 'for':
      return value.duration;
    default:
      return undefined;
  }
}

export function optionText(options: readonly Option[], name: string): string | undefined {
  const option = findOption(options, name);
  if (!option) return undefined;
  if (!option.value) fail(`invalid ${name}: option value cannot be empty`);
  return valueText(option.value) ?? fail(`invalid ${name}: cannot use value as string`);
}

export function optionNumber(options: readonly Option[], name: string): number | undefined {
  const option = findOption(options, name);
  if (!option) return undefined;
  if (option.value?.type !== 'number') fail(`invalid ${name}: cannot use value as number`);
  return Number(option.value.value);
}

export function optionUnsigned(options: readonly Option[], name: string): number | undefined {
  const number = optionNumber(options, name);
  if (number === undefined || (Number.isInteger(number) && number >= 0)) return number;
  return fail(`invalid ${name}: invalid unsigned numeric value: invalid digit found in string`);
}

/** An option written alone is true. */
export function optionFlag(options: readonly Option[], name: string): boolean | undefined {
  const option = findOption(options, name);
  if (!option?.value) return option && true;
  return option.value.type === 'boolean'
    ? option.value.value
    : fail(`invalid ${name}: cannot use value as boolean`);
}

export function optionList(options: readonly Option[], name: string): readonly OptionValue[] {
  const value = findOption(options, name)?.value;
  if (!value) return [];
  return value.type === 'list' ? value.values : fail(`invalid ${name}: cannot use value as array`);
}

export function optionTexts(options: readonly Option[], name: string): string[] {
  return optionList(options, name).map(
    (value) => valueText(value) ?? fail(`invalid ${name}: cannot use value as string`),
  );
}

/** In milliseconds. */
export function optionDuration(options: readonly Option[], name: string): number | undefined {
  const text = optionText(options, name);
  const duration = text === undefined ? undefined : parseInterval(text);
  return duration !== undefined && duration < 0
    ? fail(`invalid ${name}: cannot convert negative interval to duration`)
    : duration;
}

export function requireDistinctOptions(options: readonly Option[]): void {
  const repeated = firstRepeat(options.map((option) => option.name));
  if (repeated) fail(`${repeated} specified more than once`);
}

export function firstRepeat(names: readonly string[]): string | undefined {
  const seen = new Set<string>();
  return names.find((name) => seen.size === seen.add(name).size);
}

export function parseInterval(text: string): number {
  return durationOf(text) ?? fail(`invalid input syntax for type interval: "${text}"`);
}

/** As the server prints an interval: `1 day 02:00:00`. */
export function formatInterval(milliseconds: number): string {
  const days = Math.floor(milliseconds / DAY);
  const time = new Date(milliseconds % DAY)
    .toISOString()
    .slice(11, 23)
    .replace(/\.?0{0,3}$/, '');
  if (days === 0) return time;
  return `${days} ${days === 1 ? 'day' : 'days'}${milliseconds % DAY === 0 ? '' : ` ${time}`}`;
}
