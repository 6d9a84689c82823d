import { groupBy } from '../../collections';
import { formatName, optionNamed } from '../../model';
import {
  canonicalDataType,
  canonicalExpression,
  type Option,
  type OptionValue,
  printDataType,
  printOption,
} from '../../sql';
import type { Sql } from '../steps/step';
import { canonicalDuration } from '../../sql/duration';
import type { Mismatch } from './kind';

export interface OptionRules {
  /** The meaning of leaving an option out, in canonical spelling. */
  readonly defaults?: Readonly<Record<string, string>>;
  /** Options that are not declared are left alone. */
  readonly declaredOnly?: boolean;
  /** The statement that sets an option, or resets it when it is no longer declared. */
  readonly alter?: (name: string, declared: Option | undefined) => Sql | undefined;
}

const DURATION = /INTERVAL$|DURATION$|^RETAIN HISTORY$/;
const ANY_CASE =
  /^(SSL MODE|SECURITY PROTOCOL|SASL MECHANISMS|COMPRESSION TYPE|CATALOG TYPE|\w+ COMPATIBILITY LEVEL)$/;
const ANY_ORDER = /^(BROKERS?|AVAILABILITY ZONES|EXCLUDE CONSTRAINTS)$/;

export function compareOptions(
  declared: readonly Option[],
  live: readonly Option[],
  rules: OptionRules = {},
): Mismatch[] {
  const [wanted, found] = [byName(declared), byName(comparable(live, declared))];
  const names = new Set([...wanted.keys(), ...(rules.declaredOnly ? [] : found.keys())]);
  return [...names].flatMap((name): Mismatch[] => {
    const [ours, theirs] = [wanted.get(name), found.get(name)];
    const meaning = (options?: Option[]): string | undefined =>
      options?.map(canonicalOption).sort().join() ?? rules.defaults?.[name];
    if (meaning(ours) === meaning(theirs)) return [];
    const hidden = ours?.some(({ value }) => value?.type === 'sensitive');
    const spelling = (options?: Option[]): string | undefined =>
      options && (hidden ? '<sensitive>' : options.map(spellValue).join(', '));
    const alter = rules.alter?.((ours ?? theirs)?.[0]?.name ?? name, ours?.[0]);
    return [{ property: name.toLowerCase(), declared: spelling(ours), live: spelling(theirs), alter }];
  });
}

/** An unknown option may be one that the server adds by itself, so it is a difference only where it is declared. */
export function comparable(live: readonly Option[], declared: readonly Option[]): readonly Option[] {
  return live.filter(({ name, unknown }) => !unknown || optionNamed(declared, name));
}

/** An option may repeat (`REFRESH`, `ASSERT NOT NULL`), and one broker is a list of one. */
function byName(options: readonly Option[]): Map<string, Option[]> {
  return groupBy(options, ({ name }) => (name === 'BROKER' ? 'BROKERS' : name));
}

function spellValue(option: Option): string {
  return (
    printOption(option)
      .slice(option.name.length)
      .replace(/^\s*=?\s*/, '') || 'true'
  );
}

export function canonicalOptions(options: readonly Option[]): string {
  return JSON.stringify(options.map((option) => [option.name, canonicalOption(option)]).sort());
}

function canonicalOption({ name, value }: Option): string {
  if (value === undefined) return 'true';
  if (value.type === 'list') {
    const values = value.values.map((element) => canonicalOption({ name, value: element }));
    return values.length === 1
      ? values.join()
      : JSON.stringify(ANY_ORDER.test(name) ? values.sort() : values);
  }
  const text = canonicalValue(value);
  if (DURATION.test(name)) return canonicalDuration(text);
  return ANY_CASE.test(name) ? text.toLowerCase().replaceAll('_', '-') : text;
}

/** The server takes `5432` for `'5432'` and `mz` for `'mz'`, so scalars compare as text. */
function canonicalValue(value: OptionValue): string {
  switch (value.type) {
    case 'string':
      return value.value;
    case 'number':
      return value.value.includes('.') ? String(Number(value.value)) : value.value;
    case 'boolean':
      return String(value.value);
    case 'sensitive':
      return value.value.reveal();
    case 'name':
      return value.parts.join('.');
    case 'item':
      return formatName(value.parts);
    case 'secret':
      return `\0secret ${formatName(value.secret.parts)}`;
    case 'list':
      return JSON.stringify(value.values.map(canonicalValue));
    case 'data-type':
      return printDataType(canonicalDataType(value.dataType));
    case 'for':
      return value.duration;
    case 'refresh':
      if (value.on === 'time') return `at ${canonicalExpression(value.at)}`;
      if (value.on !== 'interval') return value.on;
      return `every ${canonicalDuration(value.every)} ${value.alignedTo ? canonicalExpression(value.alignedTo) : ''}`;
    case 'schedule':
      return value.on === 'manual' ? value.on : canonicalDuration(value.hydrationTimeEstimate ?? '0');
    case 'scaling':
      return canonicalOptions(value.policies);
    case 'broker': {
      const { address = '', tunnel } = value;
      return tunnel
        ? `${address} ${formatName(tunnel.connection.parts)} ${canonicalOptions(tunnel.options)}`
        : address;
    }
    case 'definition':
      return `${value.name} ${canonicalOptions(value.options)}`;
    case 'map':
      return JSON.stringify(value.entries.map(([key, entry]) => [key, canonicalValue(entry)]).sort());
    case 'expression':
      return value.sql;
  }
}

/** For the options that `ALTER … SET` and `RESET` reach. */
export function alterOptions(
  target: string,
  alterable: (name: string) => boolean,
  suffix = '',
): OptionRules['alter'] {
  return (name, declared) => {
    if (!alterable(name)) return undefined;
    if (!declared) return `ALTER ${target} RESET (${name})${suffix}`;
    return (reveal) => `ALTER ${target} SET (${printOption(declared, { reveal })})${suffix}`;
  };
}

/** `WITH (…)` of the kinds whose history can be changed in place. */
export function compareRetaining(
  target: string,
  declared: readonly Option[],
  live: readonly Option[],
): Mismatch[] {
  return compareOptions(declared, live, {
    defaults: { 'TIMESTAMP INTERVAL': '1000ms', REFRESH: 'commit' },
    alter: alterOptions(target, (name) => name === 'RETAIN HISTORY' || name === 'TIMESTAMP INTERVAL'),
  });
}
