import type { Attribute, AttributeType, Block, Value, Values } from './description';

/** Attributes as the descriptions see them: what is unset is absent, and a single block is an object. */
export type Plain = Readonly<Record<string, unknown>>;

export function isPlain(value: unknown): value is Plain {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}

/** Attributes leave out what is empty or off. */
export const unlessEmpty = <Item>(items: readonly Item[]): Item[] | undefined =>
  items.length > 0 ? [...items] : undefined;

export const ifTrue = (condition: boolean | undefined): true | undefined => (condition ? true : undefined);

/** `map(value)`, unless there is no value. */
export const given = <From, To>(value: From | undefined, map: (value: From) => To): To | undefined =>
  value === undefined ? undefined : map(value);

export function mapValues<From, To>(
  record: Readonly<Record<string, From>>,
  change: (value: From, key: string) => To,
): Record<string, To> {
  // Terraform's every call comes here dozens of times, and a copy keeps the record's layout.
  const changed: Record<string, From | To> = { ...record };
  for (const key of Object.keys(record)) changed[key] = change(record[key] as From, key);
  return changed as Record<string, To>;
}

/** Leaves whatever does not fit the schema as it is, for validation to name. */
export function toPlain(block: Block, values: Plain): Plain {
  const entries = Object.entries(values).map(([name, value]): [string, unknown] => {
    const attribute = block.attributes[name];
    const nested = block.blocks[name];
    if (attribute?.blankIsUnset && value === '') return [name, undefined];
    if (attribute) return [name, convert(attribute.type, value)];
    if (!nested || !(Array.isArray(value) || isPlain(value))) return [name, value];
    const items = [value].flat().map((item: unknown) => (isPlain(item) ? toPlain(nested, item) : item));
    if (items.length === 0) return [name, undefined];
    return [name, nested.single && items.length === 1 ? items[0] : items];
  });
  return Object.fromEntries(entries.filter(([, value]) => value !== null && value !== undefined));
}

/** Terraform's conversions between strings and the other primitives. */
function convert(type: AttributeType | undefined, value: unknown): unknown {
  if (type === 'string' && (typeof value === 'number' || typeof value === 'boolean')) return String(value);
  if (type === 'bool' && (value === 'true' || value === 'false')) return value === 'true';
  if (type === 'number' && typeof value === 'string' && /^-?\d+(\.\d+)?$/.test(value)) {
    return value.includes('.') || Number.isSafeInteger(Number(value)) ? Number(value) : BigInt(value);
  }
  if (typeof type !== 'object' || type[0] === 'object') return value;
  if (Array.isArray(value)) return value.map((item) => convert(type[1], item));
  return isPlain(value) ? mapValues(value, (item) => convert(type[1], item)) : value;
}

/** Every attribute and block of the schema, with defaults where `plain` has nothing. */
export function toValues(block: Block, plain: Plain): Values {
  return {
    ...mapValues(block.attributes, (attribute, name) => (plain[name] ?? defaultOf(attribute)) as Value),
    ...mapValues(block.blocks, (nested, name) =>
      [plain[name] ?? []].flat().map((item) => (isPlain(item) ? toValues(nested, item) : (item as Value))),
    ),
  };
}

export function defaultOf({ env, default: fallback }: Attribute): Value {
  return (env === undefined ? undefined : process.env[env]) || (fallback ?? null);
}

/** Rewrites each attribute, at every depth. Blocks that are unknown as a whole stay as they are. */
export function mapAttributes(
  block: Block,
  values: Plain,
  change: (attribute: Attribute, value: Value) => Value,
): Values {
  return {
    ...mapValues(block.attributes, (attribute, name) => change(attribute, (values[name] ?? null) as Value)),
    ...mapValues(block.blocks, (nested, name) => {
      const items = (values[name] ?? []) as Value;
      if (!Array.isArray(items)) return items;
      return items.map((item: Value) => (isPlain(item) ? mapAttributes(nested, item, change) : item));
    }),
  };
}

export function withDefaults(block: Block, values: Values): Values {
  return mapAttributes(block, values, (attribute, value) => value ?? defaultOf(attribute));
}

/** The official provider's state has `""`, `0`, `false` or `[]` for much that was never set. */
export function fromOfficialState(block: Block, state: Plain): Values {
  return mapAttributes(block, state, (attribute, value) => {
    const blank = !value || (typeof value === 'object' && Object.keys(value).length === 0);
    if (!blank || (attribute.required && value !== null)) return value;
    const meant = attribute.computed && value !== null && value !== '';
    return meant ? value : defaultOf(attribute);
  });
}
