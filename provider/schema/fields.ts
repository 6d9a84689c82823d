import { z } from 'zod';

/** What Terraform and SQL need to know of a field, beyond what zod says. */
export interface Traits {
  readonly description?: string;
  readonly computed?: 'always' | 'when-omitted';
  readonly sensitive?: boolean;
  readonly writeOnly?: boolean;
  readonly unreadable?: boolean;
  readonly extra?: boolean;
  readonly env?: string;
  readonly fallback?: string | number | boolean;
  readonly choices?: readonly string[];
  readonly set?: boolean;
  readonly minItems?: number;
  readonly maxItems?: number;
  readonly reference?: 'item' | 'secret';
  /** The SQL option that holds the field. */
  readonly option?: string;
  readonly spelling?: Spelling;
}

/** How SQL writes an option's value, where the field's type does not say. `alone` is a flag with no value. */
export type Spelling = 'alone' | 'duration' | 'columns' | 'expression' | 'sensitive' | 'privatelink';

const registry = new WeakMap<z.core.$ZodType, Traits>();

export function mark<Field extends z.ZodType>(field: Field, traits: Traits): Field {
  const copy = field.clone();
  registry.set(copy, { ...registry.get(field), ...traits });
  return copy;
}

/** A field without its optionality and default, and the traits of all its layers. */
export function unwrap(field: z.core.$ZodType): { core: z.core.$ZodType; traits: Traits; required: boolean } {
  const own = registry.get(field);
  if (!(field instanceof z.ZodOptional || field instanceof z.ZodDefault)) {
    return { core: field, traits: own ?? {}, required: true };
  }
  const { core, traits } = unwrap(field.unwrap());
  return { core, traits: { ...traits, ...own }, required: false };
}

export const text = (description: string): z.ZodString => mark(z.string(), { description });

export const identifier = (description: string): z.ZodString =>
  mark(z.string().min(1, 'must not be empty'), { description });

export const integer = (description: string): z.ZodNumber => mark(z.number().int(), { description });

export const decimal = (description: string): z.ZodNumber => mark(z.number(), { description });

export const port = (description: string): z.ZodNumber =>
  mark(z.number().int().min(0).max(65535), { description });

/** Offsets and timestamps may pass 2^53. */
export const longInteger = (description: string): z.ZodUnion<[z.ZodInt, z.ZodBigInt]> =>
  mark(z.union([z.int(), z.bigint()], 'must be a whole number'), { description });

export const flag = (description: string): z.ZodOptional<z.ZodBoolean> =>
  mark(z.boolean(), { description }).optional();

export const texts = (description: string): z.ZodArray<z.ZodString> =>
  mark(z.array(z.string()), { description });

export const textMap = (description: string): z.ZodRecord<z.ZodString, z.ZodString> =>
  mark(z.record(z.string(), z.string()), { description });

/** One of some words, in any case. */
export function choice(choices: readonly string[], description: string): z.ZodString {
  const allowed = new Set(choices.map((word) => word.toUpperCase()));
  const field = z.string().refine((word) => allowed.has(word.toUpperCase()), {
    error: (issue) => `must be one of ${choices.join(', ')}, not ${JSON.stringify(issue.input)}`,
  });
  return mark(field, { description, choices });
}

export type Strict<Shape extends z.ZodRawShape> = z.ZodObject<Shape, z.core.$strict>;

/** A block that appears once. */
export function block<Shape extends z.ZodRawShape>(
  description: string,
  shape: Shape,
  ...rules: readonly z.core.$ZodCheck<object>[]
): Strict<Shape> {
  return mark(z.strictObject(shape).check(...(rules as z.core.$ZodCheck<unknown>[])), { description });
}

/** A block that may be repeated. */
export function repeated<Field extends z.ZodType>(field: Field, limits: Traits = {}): z.ZodArray<Field> {
  const { minItems = 0, maxItems = Infinity } = limits;
  const list = z
    .array(field)
    .min(minItems, `needs at least ${minItems}`)
    .max(maxItems, `takes at most ${maxItems}`);
  return mark(list, { description: unwrap(field).traits.description, ...limits });
}

export function withDefault<Field extends z.ZodType<string | number | boolean | undefined>>(
  field: Field,
  fallback: string | number | boolean,
  env?: string,
): z.ZodDefault<Field> {
  const current = (): unknown => (env === undefined ? undefined : process.env[env]) || fallback;
  return mark(field.default(current as () => never), { fallback, env });
}

/** Exists only as a type, by which constructs leave such a field out of their props. */
export interface ServerSet {
  readonly serverSet: true;
}

/** Set by the server alone. */
export const computed = <Field extends z.ZodType>(field: Field): z.ZodOptional<Field> & ServerSet =>
  mark(field.optional(), { computed: 'always' }) as z.ZodOptional<Field> & ServerSet;

/** May be omitted, and is then whatever the server has. */
export const inferred = <Field extends z.ZodType>(field: Field): z.ZodOptional<Field> =>
  mark(field.optional(), { computed: 'when-omitted' });

export const sensitive = <Field extends z.ZodType>(field: Field): Field => mark(field, { sensitive: true });

export const unreadable = <Field extends z.ZodType>(field: Field): Field => mark(field, { unreadable: true });

export const writeOnly = <Field extends z.ZodType>(field: Field): Field =>
  mark(field, { writeOnly: true, sensitive: true, unreadable: true });

/** Not in the official provider. */
export const extra = <Field extends z.ZodType>(field: Field): Field => mark(field, { extra: true });

/** Held by the SQL option of that name. See options.ts. */
export const option = <Field extends z.ZodType>(name: string, field: Field, spelling?: Spelling): Field =>
  mark(field, { option: name, spelling });
