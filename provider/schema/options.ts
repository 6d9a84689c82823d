import { z } from 'zod';
import { type Option, type OptionValue, Sensitive } from '../../core/sql';
import { type Spelling, block, extra, option, sensitive, text, texts, unwrap } from './fields';
import { type NameAttributes, itemName, referenceTo, secretReference } from './names';
import { exactlyOne } from './rules';
import type { Plain } from './values';

/** The SQL options of those `fields` that are marked with `option`, and have a value. */
export function optionsOf(fields: z.ZodRawShape, attributes: Plain): Option[] {
  return Object.entries(fields).flatMap(([key, field]): Option[] => {
    const { traits, required } = unwrap(field);
    const value = attributes[key];
    const omitted = value === undefined || (!required && Array.isArray(value) && value.length === 0);
    if (traits.option === undefined || omitted) return [];
    if (traits.spelling === 'alone') return value ? [{ name: traits.option }] : [];
    return [{ name: traits.option, value: write(field, value, traits.spelling) }];
  });
}

/** The inverse of `optionsOf`. */
export function attributesOf(fields: z.ZodRawShape, options: readonly Option[]): object {
  const entries = Object.entries(fields).flatMap(([key, field]) => {
    const found = options.find(({ name }) => name === unwrap(field).traits.option);
    return found ? [[key, read(field, found.value ?? { type: 'boolean', value: true })] as const] : [];
  });
  return Object.fromEntries(entries);
}

export function findOption(options: readonly Option[], name: string): OptionValue | undefined {
  return options.find((candidate) => candidate.name === name)?.value;
}

export function listed(value: OptionValue | undefined): readonly OptionValue[] {
  if (value === undefined) return [];
  return value.type === 'list' ? value.values : [value];
}

/** The server takes most scalars as a string, a number or a bare word alike. */
export function textOf(value: OptionValue | undefined): string | undefined {
  switch (value?.type) {
    case 'string':
    case 'number':
    case 'boolean':
      return String(value.value);
    case 'name':
    case 'item':
      return value.parts.join('.');
    case 'for':
      return value.duration;
    case 'expression':
      return value.sql;
    case 'sensitive':
      return value.value.reveal();
    default:
      return undefined;
  }
}

function write(field: z.core.$ZodType, value: unknown, spelling?: Spelling): OptionValue {
  const { core, traits } = unwrap(field);
  if (spelling === 'privatelink') {
    return {
      type: 'broker',
      tunnel: { through: 'AWS PRIVATELINK', connection: itemName(value as NameAttributes), options: [] },
    };
  }
  if (traits.reference === 'item') return itemName(value as NameAttributes);
  if (traits.reference === 'secret') return { type: 'secret', secret: itemName(value as NameAttributes) };
  if (core instanceof z.ZodArray) {
    return {
      type: 'list',
      values: (value as unknown[]).map((entry) => write(core.element, entry, spelling)),
    };
  }
  if (core instanceof z.ZodRecord) {
    const keys = Object.keys(value as Plain).sort();
    return { type: 'map', entries: keys.map((key) => [key, write(core.valueType, (value as Plain)[key])]) };
  }
  if (core instanceof z.ZodObject) {
    const { secret, text: written = '' } = value as z.output<TextOrSecret>;
    return secret ? { type: 'secret', secret: itemName(secret) } : writeText(written, spelling);
  }
  if (typeof value === 'boolean') return { type: 'boolean', value };
  if (typeof value !== 'string') return { type: 'number', value: String(value) };
  return writeText(
    traits.choices?.find((word) => word.toUpperCase() === value.toUpperCase()) ?? value,
    spelling,
  );
}

function writeText(value: string, spelling: Spelling | undefined): OptionValue {
  switch (spelling) {
    case 'duration':
      return { type: 'for', duration: value };
    case 'columns':
      return { type: 'name', parts: [value] };
    case 'expression':
      return { type: 'expression', sql: value };
    case 'sensitive':
      return { type: 'sensitive', value: new Sensitive(value) };
    default:
      return { type: 'string', value };
  }
}

function read(field: z.core.$ZodType, value: OptionValue): unknown {
  const { core, traits } = unwrap(field);
  if (core instanceof z.ZodArray) return listed(value).map((entry) => read(core.element, entry));
  if (value.type === 'map')
    return Object.fromEntries(value.entries.map(([key, entry]) => [key, textOf(entry)]));
  if (value.type === 'secret') {
    return traits.reference ? referenceTo(value.secret) : { secret: referenceTo(value.secret) };
  }
  if (value.type === 'broker') return value.tunnel && referenceTo(value.tunnel.connection);
  if (traits.reference) return value.type === 'item' ? referenceTo(value) : undefined;
  const written = textOf(value);
  if (written === undefined || core instanceof z.ZodString) return written;
  if (core instanceof z.ZodObject) return { text: written };
  if (core instanceof z.ZodBoolean) return written === 'true';
  return /^-?\d+$/.test(written) && !Number.isSafeInteger(Number(written))
    ? BigInt(written)
    : Number(written);
}

const TEXT_OR_SECRET = {
  text: sensitive(text('The value itself.')).optional(),
  secret: secretReference('A secret that holds the value.').optional(),
};

type TextOrSecret = z.ZodObject<typeof TEXT_OR_SECRET, z.core.$strict>;

export const textOrSecret = (description: string): TextOrSecret =>
  block(description, TEXT_OR_SECRET, exactlyOne('text', 'secret'));

export const RETENTION = {
  retain_history: extra(
    option('RETAIN HISTORY', text('How much history to keep, such as `1h`.'), 'duration'),
  ).optional(),
};

/** The `WITH (…)` of whatever is stored. */
export const STORAGE = {
  ...RETENTION,
  partition_by: extra(
    option('PARTITION BY', texts('The columns that order its storage.'), 'columns'),
  ).optional(),
};
