import type { ItemName, Option, OptionValue } from '../sql';
import type { Name } from './name';

export function itemName(parts: Name): ItemName {
  return { type: 'item', parts };
}

export function optionNamed(options: readonly Option[], name: string): Option | undefined {
  return options.find((option) => option.name === name);
}

export function withoutOptions(options: readonly Option[], ...names: readonly string[]): Option[] {
  return options.filter((option) => !names.includes(option.name));
}

/** The dotted names that an option lists, such as `TEXT COLUMNS (a, t.b)`. */
export function namesIn(options: readonly Option[], name: string): Name[] {
  const flatten = (value: OptionValue | undefined): Name[] => {
    if (value?.type === 'list') return value.values.flatMap(flatten);
    if (value?.type === 'string') return [[value.value]];
    return value?.type === 'name' || value?.type === 'item' ? [value.parts] : [];
  };
  return flatten(optionNamed(options, name)?.value);
}

/** Nothing for an empty list, which crashes servers before v26.29. */
export function nameListOption(name: string, names: readonly Name[]): Option[] {
  if (names.length === 0) return [];
  return [{ name, value: { type: 'list', values: names.map((parts) => ({ type: 'name', parts })) } }];
}

export function stringOption(name: string, value: string): Option {
  return { name, value: { type: 'string', value } };
}
