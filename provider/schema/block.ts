import { z } from 'zod';
import type { Attribute, AttributeType, Block, NestedBlock } from './description';
import { unwrap } from './fields';

/** The Terraform schema of a zod object. */
export function blockOf(shape: z.ZodObject): Block {
  const attributes: Record<string, Attribute> = {};
  const blocks: Record<string, NestedBlock> = {};
  for (const [name, field] of Object.entries<z.core.$ZodType>(shape.shape)) {
    const nested = nestedBlockOf(field);
    if (nested) blocks[name] = nested;
    else attributes[name] = attributeOf(field);
  }
  return { attributes, blocks };
}

function nestedBlockOf(field: z.core.$ZodType): NestedBlock | undefined {
  const { core, traits, required } = unwrap(field);
  const element = core instanceof z.ZodArray ? core.element : core;
  // Terraform has no computed blocks: those are attributes that hold objects.
  if (!(element instanceof z.ZodObject) || traits.computed === 'always') return undefined;
  const single = element === core;
  return {
    ...blockOf(element),
    description: traits.description ?? '',
    nesting: traits.set ? 'set' : 'list',
    minItems: required ? 1 : 0,
    maxItems: single ? 1 : (traits.maxItems ?? 0),
    single,
    reference: traits.reference !== undefined,
    unreadable: traits.unreadable ?? false,
    extra: traits.extra ?? false,
  };
}

function attributeOf(field: z.core.$ZodType): Attribute {
  const { core, traits, required } = unwrap(field);
  const omissible = !required && traits.fallback === undefined;
  return {
    type: typeOf(field),
    description: traits.description ?? '',
    required,
    optional: !required && traits.computed !== 'always',
    computed: traits.computed !== undefined || traits.fallback !== undefined,
    sensitive: traits.sensitive ?? false,
    writeOnly: traits.writeOnly ?? false,
    unreadable: traits.unreadable ?? false,
    default: traits.fallback,
    env: traits.env,
    choices: traits.choices,
    blankIsUnset: omissible && core instanceof z.ZodString && core.minLength === 1,
    extra: traits.extra ?? false,
  };
}

function typeOf(field: z.core.$ZodType): AttributeType {
  const { core } = unwrap(field);
  if (core instanceof z.ZodString) return 'string';
  if (core instanceof z.ZodBoolean) return 'bool';
  if (core instanceof z.ZodArray) return ['list', typeOf(core.element)];
  if (core instanceof z.ZodRecord) return ['map', typeOf(core.valueType)];
  if (core instanceof z.ZodObject) {
    const fields = Object.entries<z.core.$ZodType>(core.shape);
    return ['object', Object.fromEntries(fields.map(([name, inner]) => [name, typeOf(inner)]))];
  }
  return 'number';
}
