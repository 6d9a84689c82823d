import { z } from 'zod';
import type { DataType } from '../../../core/sql';
import { builtin, isBuiltin } from '../types';
import { reasonOf, UpstreamError } from '../upstream';
import type { Field } from './fields';
import { byteaText, columnText, unquoted } from './json';

type Schema = string | readonly Schema[] | Definition;

interface Definition {
  readonly type: Schema;
  readonly name?: string;
  readonly logicalType?: string;
  readonly precision?: number;
  readonly scale?: number;
  readonly items?: Schema;
  readonly values?: Schema;
  readonly fields?: readonly { readonly name: string; readonly type: Schema; readonly default?: unknown }[];
}

const schema: z.ZodType<Schema> = z.lazy(() =>
  z.union([
    z.string(),
    z.array(schema),
    z.object({
      type: schema,
      name: z.string().optional(),
      logicalType: z.string().optional(),
      precision: z.int().optional(),
      scale: z.int().optional(),
      items: schema.optional(),
      values: schema.optional(),
      fields: z
        .array(z.object({ name: z.string(), type: schema, default: z.unknown().optional() }))
        .optional(),
    }),
  ]),
);

const TYPES = new Map(
  Object.entries({
    boolean: 'bool',
    int: 'int4',
    long: 'int8',
    float: 'float4',
    double: 'float8',
    bytes: 'bytea',
    fixed: 'bytea',
    string: 'text',
    enum: 'text',
    record: 'jsonb',
    array: 'jsonb',
    map: 'jsonb',
  }),
);

/** Logical types that count from 1970, with the milliseconds in one unit. */
const EPOCH_UNITS = new Map(
  Object.entries({ date: 86_400_000, 'timestamp-millis': 1, 'timestamp-micros': 0.001 }),
);

export function avroFields(text: string): Field[] {
  try {
    const root = schema.safeParse(JSON.parse(text)).data;
    if (root === undefined) throw new Error('not an Avro schema');
    const named = new Map(definitions(root).map((found) => [unqualified(found.name ?? ''), found]));
    const [record, ...others] = variants(root, named);
    if (!record?.fields || others.length > 0) throw new Error('the sandbox reads only a record at the top');
    return fieldsOf(record, named);
  } catch (error) {
    throw new UpstreamError(`validating avro schema: ${reasonOf(error)}`);
  }
}

function isUnion(type: Schema): type is readonly Schema[] {
  return Array.isArray(type);
}

function unqualified(name: string): string {
  return name.slice(name.lastIndexOf('.') + 1);
}

function definitions(type: Schema | undefined): Definition[] {
  if (type === undefined || typeof type === 'string') return [];
  if (isUnion(type)) return type.flatMap(definitions);
  const inner = [type.type, type.items, type.values, ...(type.fields ?? []).map((field) => field.type)];
  return [...(type.name === undefined ? [] : [type]), ...inner.flatMap(definitions)];
}

/** The branches of a union, or the one type, with names resolved. */
function variants(type: Schema, named: ReadonlyMap<string, Definition>): Definition[] {
  if (isUnion(type)) return type.flatMap((branch) => variants(branch, named));
  const definition = typeof type === 'string' ? { type } : type;
  if (typeof definition.type !== 'string') return variants(definition.type, named);
  if (definition.type === 'null' || TYPES.has(definition.type)) return [definition];
  const found = named.get(unqualified(definition.type));
  if (!found) throw new Error(`unknown type ${definition.type}`);
  return [found];
}

/** A union of several types becomes one column for each, numbered from 1. */
function fieldsOf(record: Definition, named: ReadonlyMap<string, Definition>): Field[] {
  return (record.fields ?? []).flatMap((field) => {
    const all = variants(field.type, named);
    const branches = all.filter((branch) => branch.type !== 'null');
    const fallback = field.default === undefined ? 'null' : JSON.stringify(field.default);
    const chosen = (json: string): Definition | undefined =>
      branches.find((branch) => looksLike(json, branch)) ?? branches[0];
    return branches.map((branch, index) => ({
      name: branches.length > 1 ? `${field.name}${index + 1}` : field.name,
      member: field.name,
      dataType: typeOf(branch),
      notNull: all.length === 1,
      read: (json = fallback) => (chosen(json) === branch ? valueOf(json, branch) : null),
      nested: branch.fields && (() => fieldsOf(branch, named)),
    }));
  });
}

function typeOf({ type, logicalType = '', precision = 39, scale = 0 }: Definition): DataType {
  if (logicalType === 'decimal') return builtin('numeric', precision, scale);
  if (logicalType === 'date' || logicalType === 'uuid') return builtin(logicalType);
  if (EPOCH_UNITS.has(logicalType)) return builtin('timestamp');
  return builtin((typeof type === 'string' ? TYPES.get(type) : undefined) ?? 'jsonb');
}

function looksLike(json: string, { type }: Definition): boolean {
  if (type === 'boolean') return /^[tf]/.test(json);
  if (type === 'int' || type === 'long') return /^-?\d+$/.test(json);
  if (type === 'float' || type === 'double') return /^[-\d]/.test(json);
  if (type === 'record' || type === 'map') return json.startsWith('{');
  return json.startsWith(type === 'array' ? '[' : '"');
}

function valueOf(json: string, definition: Definition): string | null {
  if (json === 'null') return null;
  const unit = EPOCH_UNITS.get(definition.logicalType ?? '');
  if (unit !== undefined && /^-?\d+$/.test(json)) {
    const microseconds = BigInt(json) * BigInt(unit * 1000);
    const fraction = ((microseconds % 1000n) + 1000n) % 1000n;
    const time = new Date(Number((microseconds - fraction) / 1000n)).toISOString();
    return time.replace('Z', String(fraction).padStart(3, '0'));
  }
  const dataType = typeOf(definition);
  return isBuiltin(dataType, 'bytea') ? byteaText(Buffer.from(unquoted(json))) : columnText(json, dataType);
}
